//! Attributes, and every other word that decorates a global, a function or a call: linkage,
//! calling convention, section and so on. They are carried in the order in which they were written.

use super::{Const, Module, Symbol, Type};

super::id! {
    /// An interned list of attributes.
    AttrSet
}

/// The linkages that a definition may have and a declaration may not.
pub(crate) const DEFINING_LINKAGES: [&str; 7] =
    ["private", "internal", "available_externally", "linkonce", "linkonce_odr", "weak", "weak_odr"];

impl AttrSet {
    pub const EMPTY: AttrSet = AttrSet(0);
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Attribute {
    /// `#0`
    Group(u32),
    /// `#0` in a dump that defines no group, so no module's `#0` is meant. With it is what a
    /// `; Function Attrs:` comment tells of it: all but the attributes in quotes.
    LooseGroup(u32, Option<AttrSet>),
    /// A keyword, or a quoted key, and what follows it.
    Named(Symbol, AttrArg),
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum AttrArg {
    None,
    /// `align 8`, `section ".text"`
    Spaced(Symbol),
    /// `memory(argmem: read)`
    Parens(Symbol),
    /// `"frame-pointer"="all"`
    Equals(Symbol),
    /// `byval(%struct.S)`
    Type(Type),
    /// `personality ptr @f`
    Const(Const),
}

impl Module {
    /// The attributes in `set`, with each group that the module defines opened up.
    pub fn attributes(&self, set: AttrSet) -> impl Iterator<Item = (&str, AttrArg)> {
        let opened = self[set].iter().flat_map(|attribute| match attribute {
            Attribute::Group(number) => {
                &self[self.decls.attribute_groups.get(number).copied().unwrap_or(AttrSet::EMPTY)]
            }
            Attribute::LooseGroup(_, told) => &self[told.unwrap_or(AttrSet::EMPTY)],
            Attribute::Named(..) => std::slice::from_ref(attribute),
        });
        opened.filter_map(|attribute| match *attribute {
            Attribute::Named(name, arg) => Some((&self[name], arg)),
            Attribute::Group(_) | Attribute::LooseGroup(..) => None,
        })
    }

    /// Whether `set` may hold more than [`Module::attributes`] gives.
    pub fn has_undefined_group(&self, set: AttrSet) -> bool {
        self[set].iter().any(|attribute| match attribute {
            Attribute::Group(number) => !self.decls.attribute_groups.contains_key(number),
            Attribute::LooseGroup(..) => true,
            Attribute::Named(..) => false,
        })
    }

    pub fn attribute(&self, set: AttrSet, name: &str) -> Option<AttrArg> {
        self.attributes(set).find(|&(found, _)| found == name).map(|(_, arg)| arg)
    }

    pub fn has_attribute(&self, set: AttrSet, name: &str) -> bool {
        self.attribute(set, name).is_some()
    }

    /// The text that follows the attribute `name`.
    pub fn attribute_text(&self, set: AttrSet, name: &str) -> Option<&str> {
        match self.attribute(set, name)? {
            AttrArg::Spaced(text) | AttrArg::Parens(text) | AttrArg::Equals(text) => {
                Some(&self[text])
            }
            _ => None,
        }
    }
}
