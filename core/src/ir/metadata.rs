//! Metadata, as a plain tree. No node is interpreted when it is read.

use super::{Const, Module, Pool, Symbol};
use rustc_hash::FxHashSet;

super::id! {
    /// An interned metadata node.
    Node
}

super::id! {
    /// An interned list of `!kind !node` pairs.
    Attachments
}

impl Attachments {
    pub const EMPTY: Attachments = Attachments(0);
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Metadata {
    /// `!12`
    Ref(u32),
    /// A leaf, as written: `null`, `!"text"`, `42`, `DIFlagPublic | DIFlagVector`.
    Word(Symbol),
    /// `i32 7`
    Value(Const),
    /// `!{...}` or `!DILocation(...)`
    Node(Node),
    /// `{...}`, inside a `!GenericDINode`
    List(Node),
}

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct NodeData {
    pub distinct: bool,
    /// `DILocation` and the like; none for a tuple.
    pub kind: Option<Symbol>,
    pub fields: Box<[Field]>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Field {
    pub name: Option<Symbol>,
    pub value: Metadata,
}

/// Marks the number of a reference in a dump that defines no metadata, so that it means no node of
/// any module. Only stored text shows the mark.
pub const LOOSE: u32 = 1 << 31;

/// The numbers of metadata that the text does not define, or that lead to such.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct MissingMetadata {
    pub(crate) numbers: FxHashSet<u32>,
    /// The text itself has numbers as high as [`LOOSE`], so that bit is no mark.
    pub(crate) has_high_numbers: bool,
}

impl MissingMetadata {
    pub fn contains(&self, number: &u32) -> bool {
        self.is_loose(*number) || self.numbers.contains(number)
    }

    pub fn is_loose(&self, number: u32) -> bool {
        number >= LOOSE && !self.has_high_numbers
    }
}

/// The numbers that are not loose.
impl<'a> IntoIterator for &'a MissingMetadata {
    type Item = &'a u32;
    type IntoIter = std::collections::hash_set::Iter<'a, u32>;

    fn into_iter(self) -> Self::IntoIter {
        self.numbers.iter()
    }
}

impl Module {
    /// Whether the module defines all that `metadata` leads to.
    pub fn is_defined(&self, metadata: Metadata) -> bool {
        let decls = &self.decls;
        !self.any_reference(metadata, &mut |number| {
            decls.missing_metadata.contains(&number) || !decls.metadata.contains_key(&number)
        })
    }

    /// The node that `metadata` is or refers to.
    pub fn node(&self, metadata: Metadata) -> Option<&NodeData> {
        match metadata {
            Metadata::Ref(number) => self.decls.metadata.get(&number).map(|&node| &self[node]),
            Metadata::Node(node) | Metadata::List(node) => Some(&self[node]),
            Metadata::Word(_) | Metadata::Value(_) => None,
        }
    }

    /// The attachment of the given kind, such as `"range"`.
    pub fn attachment(&self, attachments: Attachments, kind: &str) -> Option<Metadata> {
        self[attachments].iter().find(|&&(name, _)| &self[name] == kind).map(|&(_, node)| node)
    }
}

impl Pool {
    /// Whether any `!N` that is written in `metadata` passes `test`. References are not followed.
    pub fn any_reference(&self, metadata: Metadata, test: &mut impl FnMut(u32) -> bool) -> bool {
        match metadata {
            Metadata::Ref(number) => test(number),
            Metadata::Node(node) | Metadata::List(node) => {
                self[node].fields.iter().any(|field| self.any_reference(field.value, test))
            }
            Metadata::Word(_) | Metadata::Value(_) => false,
        }
    }
}
