//! What attributes let a function do to memory.

use crate::ir::{AttrArg, Module};

bitflags::bitflags! {
    #[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
    pub struct Rights: u8 {
        const READ = 1;
        const WRITE = 2;
    }
}

/// What a function's attributes let it do to memory.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct MemoryEffects {
    pub arguments: Rights,
    /// State that the module cannot reach, such as output.
    pub hidden: Rights,
    pub other: Rights,
}

impl MemoryEffects {
    pub const ANY: MemoryEffects = MemoryEffects::each(Rights::all());

    const fn each(rights: Rights) -> MemoryEffects {
        MemoryEffects { arguments: rights, hidden: rights, other: rights }
    }

    pub fn of<'a>(
        module: &Module,
        attributes: impl Iterator<Item = (&'a str, AttrArg)>,
    ) -> MemoryEffects {
        let (none, all) = (Rights::empty(), Rights::all());
        attributes.fold(MemoryEffects::ANY, |effects, (word, arg)| {
            effects.and(match (word, arg) {
                ("readnone", _) => MemoryEffects::each(none),
                ("readonly", _) => MemoryEffects::each(Rights::READ),
                ("writeonly", _) => MemoryEffects::each(Rights::WRITE),
                ("argmemonly", _) => MemoryEffects { arguments: all, hidden: none, other: none },
                ("inaccessiblememonly", _) => {
                    MemoryEffects { arguments: none, hidden: all, other: none }
                }
                ("inaccessiblemem_or_argmemonly", _) => {
                    MemoryEffects { arguments: all, hidden: all, other: none }
                }
                ("memory", AttrArg::Parens(text)) => MemoryEffects::parse(&module[text]),
                _ => MemoryEffects::ANY,
            })
        })
    }

    fn parse(text: &str) -> MemoryEffects {
        let mut effects = MemoryEffects::each(Rights::empty());
        for part in text.split(',') {
            let (location, access) = part.split_once(':').unwrap_or(("", part));
            let rights = Rights::from_bits_truncate(
                u8::from(access.contains("read")) + 2 * u8::from(access.contains("write")),
            );
            match location.trim() {
                "" => effects = MemoryEffects::each(rights),
                "argmem" => effects.arguments = rights,
                "inaccessiblemem" => effects.hidden = rights,
                _ => effects.hidden |= rights,
            }
        }
        effects
    }

    /// What both allow.
    pub fn and(self, other: MemoryEffects) -> MemoryEffects {
        MemoryEffects {
            arguments: self.arguments & other.arguments,
            hidden: self.hidden & other.hidden,
            other: self.other & other.other,
        }
    }
}
