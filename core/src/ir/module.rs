//! A module: functions, and the declarations around them.

use super::{
    Attachments, AttrSet, Const, ConstKind, DataLayout, Function, Header, Metadata,
    MissingMetadata, Node, PackedFunction, Pool, Symbol, Type, TypeData, TypeLayout, Value,
};
use crate::Map;
use std::ops::{Deref, DerefMut};
use std::sync::Arc;

/// A whole program. A clone shares everything until it is changed.
///
/// It dereferences to its [`Pool`], so `module[ty]` reads a type and `module.int(ty, 1)` makes a
/// constant.
#[derive(Clone, Debug, Default)]
pub struct Module {
    #[doc(hidden)]
    pub pool: Arc<Pool>,
    #[doc(hidden)]
    pub decls: Arc<Declarations>,
    /// Definitions and declarations, in the order of the text.
    #[doc(hidden)]
    pub functions: Map<Symbol, Arc<PackedFunction>>,
}

/// All of a module but its functions.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Declarations {
    /// Lines that are only carried along: `source_filename`, `target`, `module asm`.
    pub preamble: Vec<Symbol>,
    pub data_layout: DataLayout,
    pub structs: Map<Symbol, StructDef>,
    /// Each comdat's selection kind.
    pub comdats: Map<Symbol, Symbol>,
    pub globals: Map<Symbol, Global>,
    pub attribute_groups: Map<u32, AttrSet>,
    pub named_metadata: Vec<(Symbol, Vec<Metadata>)>,
    pub metadata: Map<u32, Node>,
    pub missing_metadata: MissingMetadata,
    /// The entries of a ThinLTO summary, as written.
    pub summary: Vec<Symbol>,
    /// The functions and globals that have a definition, which a slice has left out. They look
    /// external, but an optimiser saw into them, so no stand-in may take their place.
    pub left_out: Vec<Symbol>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct StructDef {
    /// A literal struct type; none if the struct is opaque.
    pub body: Option<Type>,
    /// Whether a value of it has a size, if only one that is known at run time.
    pub sized: bool,
    pub layout: Option<TypeLayout>,
    /// The text does not define it. The body is a stand-in that nothing may rely on.
    pub inferred: bool,
}

/// A global variable, an alias or an ifunc.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Global {
    pub kind: GlobalKind,
    /// The words before the kind: linkage, visibility, address space and so on.
    pub linkage: AttrSet,
    pub ty: Type,
    /// The initialiser, the aliasee or the resolver.
    pub value: Option<Const>,
    /// What follows after commas: section, comdat, alignment and so on.
    pub properties: AttrSet,
    pub attachments: Attachments,
    pub attrs: AttrSet,
    /// The text only used this global; the reader made up the declaration.
    pub inferred: bool,
}

super::keywords! {
    GlobalKind { Variable = "global", Constant = "constant", Alias = "alias", IFunc = "ifunc", }
}

impl Deref for Module {
    type Target = Pool;

    #[inline]
    fn deref(&self) -> &Pool {
        &self.pool
    }
}

impl DerefMut for Module {
    fn deref_mut(&mut self) -> &mut Pool {
        Arc::make_mut(&mut self.pool)
    }
}

impl Module {
    /// The function called `name`, which is written without `@` and may be without its quotes.
    pub fn find_function(&self, name: &str) -> Option<Symbol> {
        let known = |name: &str| self.find_symbol(name).filter(|s| self.functions.contains_key(s));
        known(name).or_else(|| known(&super::spell(&super::unescape(name))))
    }

    pub fn function(&self, name: Symbol) -> Option<Function> {
        self.functions.get(&name).map(|packed| packed.unpack())
    }

    /// The names of the functions that have a body, in order.
    pub fn definitions(&self) -> impl Iterator<Item = Symbol> + '_ {
        self.functions.iter().filter(|(_, body)| !body.is_declaration()).map(|(&name, _)| name)
    }

    /// Adds `function`, or replaces the one of its name.
    pub fn set_function(&mut self, function: &Function) {
        let packed = function.pack(self.functions.get(&function.name()).map(Arc::as_ref));
        self.functions.insert(function.name(), Arc::new(packed));
    }

    /// Declares a function unless the name is taken, and gives its address.
    pub fn declare(&mut self, header: Header) -> Const {
        let name = header.name;
        if !self.functions.contains_key(&name) && !self.decls.globals.contains_key(&name) {
            self.set_function(&Function::new(header));
        }
        self.constant(Type::PTR, ConstKind::Global(name))
    }

    /// The name of the global variable or function that `value` is the address of.
    pub fn global_name(&self, value: Value) -> Option<Symbol> {
        match self[value.as_const()?].kind {
            ConstKind::Global(name) => Some(name),
            _ => None,
        }
    }

    /// The function that `callee` names.
    pub fn callee(&self, callee: Value) -> Option<&Header> {
        self.functions.get(&self.global_name(callee)?).map(|function| function.header())
    }

    /// The initialiser of a constant global, if no other can take its place at link or run time.
    pub fn constant_initializer(&self, name: Symbol) -> Option<Const> {
        let global = self.decls.globals.get(&name)?;
        let is_fixed = global.kind == GlobalKind::Constant
            && !self.is_replaceable(global.linkage)
            && !self.has_attribute(global.linkage, "externally_initialized");
        global.value.filter(|_| is_fixed)
    }

    /// Whether the linker or the loader may put a different definition in the place of one with
    /// this linkage.
    pub fn is_replaceable(&self, linkage: AttrSet) -> bool {
        let mut is_local = false;
        for (word, _) in self.attributes(linkage) {
            match word {
                "weak" | "linkonce" | "common" | "extern_weak" | "appending" => return true,
                "dso_local" | "private" | "internal" | "hidden" | "protected" => is_local = true,
                _ => {}
            }
        }
        !is_local && self.allows_interposition()
    }

    /// Whether the module has the flag that `-fsemantic-interposition` sets.
    fn allows_interposition(&self) -> bool {
        let lists = self.decls.named_metadata.iter();
        let lists = lists.filter(|(name, _)| self[*name].ends_with("llvm.module.flags"));
        let mut flags = lists.flat_map(|(_, nodes)| nodes).filter_map(|&node| self.node(node));
        flags.any(|flag| {
            let [_, key, setting] = flag.fields[..] else { return false };
            matches!(key.value, Metadata::Word(key) if &self[key] == "!\"SemanticInterposition\"")
                && matches!(setting.value, Metadata::Value(value) if !self.is_zero(value))
        })
    }
}

impl Declarations {
    /// A named struct's body; any other type itself.
    pub fn resolve(&self, pool: &Pool, ty: Type) -> Type {
        match pool[ty] {
            TypeData::Named(name) => self.structs.get(&name).and_then(|def| def.body).unwrap_or(ty),
            _ => ty,
        }
    }

    /// How many elements an array, a fixed vector or a struct has.
    pub fn element_count(&self, pool: &Pool, ty: Type) -> Option<u64> {
        match &pool[self.resolve(pool, ty)] {
            TypeData::Array { len, .. } => Some(*len),
            TypeData::Vector { len, scalable: false, .. } => Some(u64::from(*len)),
            TypeData::Struct { fields, .. } => Some(fields.len() as u64),
            _ => None,
        }
    }

    /// The type of element `index`. Only a struct's index is checked.
    pub fn element_type(&self, pool: &Pool, ty: Type, index: u64) -> Option<Type> {
        match &pool[self.resolve(pool, ty)] {
            TypeData::Array { element, .. } | TypeData::Vector { element, .. } => Some(*element),
            TypeData::Struct { fields, .. } => fields.get(usize::try_from(index).ok()?).copied(),
            _ => None,
        }
    }

    /// The type that the indices of an `extractvalue` or `insertvalue` lead to.
    pub fn member_type(&self, pool: &Pool, aggregate: Type, indices: &[u32]) -> Option<Type> {
        indices.iter().try_fold(aggregate, |ty, &index| {
            let index = u64::from(index);
            let exists = pool.lanes(ty).is_none() && index < self.element_count(pool, ty)?;
            self.element_type(pool, ty, index).filter(|_| exists)
        })
    }
}
