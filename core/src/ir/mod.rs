//! LLVM's IR as data: modules, functions, instructions, types and constants.
//!
//! Everything that repeats is interned in a [`Pool`]. A [`Function`] is the form that is read and
//! edited, through a [`Builder`]; a [`PackedFunction`] is the form that is stored.

mod attribute;
mod builder;
mod constant;
mod data_layout;
mod dense;
mod draft;
mod edges;
mod effects;
mod function;
mod gc;
mod gist;
mod instruction;
mod int;
mod likeness;
mod links;
mod metadata;
mod module;
mod name_hash;
mod names;
mod opcode;
mod packed;
mod pool;
mod types;
mod typing;

pub(crate) use attribute::DEFINING_LINKAGES;
pub use attribute::{AttrArg, AttrSet, Attribute};
pub use builder::{Builder, Lineage, Position};
pub use constant::{Const, ConstData, ConstExpr, ConstKind};
pub use data_layout::{DataLayout, TypeLayout};
pub(crate) use dense::DenseIds;
pub(crate) use draft::Draft;
pub use effects::Effects;
pub use function::{Block, Function, Header, Inst, LineId, Param, Use, Value};
pub use gc::{GcCall, HEAP_SPACE};
pub use gist::{Describer, Gist, Gists};
pub use instruction::{
    Access, Align, CallSite, CallSiteData, DebugArg, DebugRecord, DebugRecordData, Detail, Flags,
    IndexList, InstData, Ordering, Predicate, RmwOp,
};
pub use int::Int;
pub use likeness::{DifferenceLevel, Likeness};
pub use metadata::{Attachments, Field, LOOSE, Metadata, MissingMetadata, Node, NodeData};
pub use module::{Declarations, Global, GlobalKind, Module, StructDef};
pub(crate) use name_hash::NameMap;
pub use names::{Name, Symbol, escape, spell, unescape};
pub use opcode::{Class, Opcode};
pub use packed::{PackedBlock, PackedFunction};
pub use pool::Pool;
pub use types::{FloatKind, Type, TypeData};
pub use typing::{TypeFault, Typing};

/// Declares a typed 32-bit id.
macro_rules! id {
    ($(#[$doc:meta])* $name:ident) => {
        $(#[$doc])*
        #[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
        pub struct $name(u32);
        cranelift_entity::entity_impl!($name);
    };
}
use id;

/// Declares an enum whose variants are keywords of the text.
macro_rules! keywords {
    ($(#[$doc:meta])* $name:ident { $($variant:ident = $word:literal,)* }) => {
        $(#[$doc])*
        #[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
        pub enum $name { $($variant,)* }

        impl $name {
            pub fn keyword(self) -> &'static str {
                match self { $(Self::$variant => $word,)* }
            }

            pub fn from_keyword(word: &str) -> Option<Self> {
                match word { $($word => Some(Self::$variant),)* _ => None }
            }
        }
    };
}
use keywords;
