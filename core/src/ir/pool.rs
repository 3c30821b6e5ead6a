//! The tables that intern text, types, constants and the like.

use super::name_hash::NameHash;
use super::{
    Attachments, AttrSet, Attribute, CallSite, CallSiteData, Const, ConstData, ConstKind,
    DebugRecord, DebugRecordData, IndexList, Metadata, Node, NodeData, Symbol, Type, TypeData,
};
use cranelift_entity::EntityRef;
use indexmap::IndexSet;
use rustc_hash::FxBuildHasher;
use std::hash::{BuildHasher, Hash};
use std::ops::Index;

type Table<T> = IndexSet<T, FxBuildHasher>;

/// Interned data, read by indexing with an id. It only grows, so one pool serves a whole trace.
#[derive(Clone, Debug)]
pub struct Pool {
    symbols: IndexSet<Box<str>, NameHash>,
    types: Table<TypeData>,
    constants: Table<ConstData>,
    attr_sets: Table<Box<[Attribute]>>,
    nodes: Table<NodeData>,
    attachments: Table<Box<[(Symbol, Metadata)]>>,
    call_sites: Table<CallSiteData>,
    debug_records: Table<DebugRecordData>,
    index_lists: Table<Box<[u32]>>,
}

impl Default for Pool {
    fn default() -> Pool {
        Pool {
            symbols: IndexSet::default(),
            types: Table::from_iter(Type::BUILT_IN),
            constants: Table::default(),
            attr_sets: Table::from_iter([Box::default()]),
            nodes: Table::default(),
            attachments: Table::from_iter([Box::default()]),
            call_sites: Table::default(),
            debug_records: Table::default(),
            index_lists: Table::default(),
        }
    }
}

impl Pool {
    pub fn symbol(&mut self, text: &str) -> Symbol {
        intern_borrowed(&mut self.symbols, text)
    }

    pub fn find_symbol(&self, text: &str) -> Option<Symbol> {
        self.symbols.get_index_of(text).map(Symbol::new)
    }

    /// A name as people write it: without its quotes.
    pub fn unquoted(&self, name: Symbol) -> &str {
        let text = &self[name];
        text.strip_prefix('"').and_then(|text| text.strip_suffix('"')).unwrap_or(text)
    }

    pub fn intern_type(&mut self, data: TypeData) -> Type {
        Type::new(self.types.insert_full(data).0)
    }

    pub fn constant(&mut self, ty: Type, kind: ConstKind) -> Const {
        Const::new(self.constants.insert_full(ConstData { ty, kind }).0)
    }

    pub fn attr_set(&mut self, attributes: &[Attribute]) -> AttrSet {
        if attributes.is_empty() {
            return AttrSet::EMPTY;
        }
        intern_borrowed(&mut self.attr_sets, attributes)
    }

    pub fn intern_node(&mut self, data: NodeData) -> Node {
        Node::new(self.nodes.insert_full(data).0)
    }

    pub fn attachments(&mut self, pairs: &[(Symbol, Metadata)]) -> Attachments {
        if pairs.is_empty() {
            return Attachments::EMPTY;
        }
        intern_borrowed(&mut self.attachments, pairs)
    }

    pub fn call_site(&mut self, data: CallSiteData) -> CallSite {
        CallSite::new(self.call_sites.insert_full(data).0)
    }

    pub fn debug_record(&mut self, data: DebugRecordData) -> DebugRecord {
        DebugRecord::new(self.debug_records.insert_full(data).0)
    }

    pub fn index_list(&mut self, indices: &[u32]) -> IndexList {
        intern_borrowed(&mut self.index_lists, indices)
    }
}

/// Interns `value`, and copies it only if it is new.
fn intern_borrowed<Id: EntityRef, T: Hash + Eq + ?Sized>(
    table: &mut IndexSet<Box<T>, impl BuildHasher>,
    value: &T,
) -> Id
where
    Box<T>: for<'a> From<&'a T>,
{
    Id::new(table.get_index_of(value).unwrap_or_else(|| table.insert_full(value.into()).0))
}

macro_rules! index_by {
    ($($id:ty => $table:ident: $data:ty,)*) => {$(
        impl Index<$id> for Pool {
            type Output = $data;

            #[inline]
            fn index(&self, id: $id) -> &$data {
                &self.$table[id.index()]
            }
        }
    )*};
}

index_by! {
    Symbol => symbols: str,
    Type => types: TypeData,
    Const => constants: ConstData,
    AttrSet => attr_sets: [Attribute],
    Node => nodes: NodeData,
    Attachments => attachments: [(Symbol, Metadata)],
    CallSite => call_sites: CallSiteData,
    DebugRecord => debug_records: DebugRecordData,
    IndexList => index_lists: [u32],
}
