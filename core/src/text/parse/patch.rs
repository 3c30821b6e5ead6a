//! Reads a text as a change to a module: what it defines is replaced or added, and the rest stays.

use super::Parser;
use crate::ir::{Declarations, Module, Place};

impl Parser<'_> {
    /// Takes from `base` whatever the text has not defined.
    pub(super) fn fill_in_from(&mut self, base: &Module) {
        for (&name, function) in &base.functions {
            let Some(header) = self.source_map.span(name, Place::Header) else { continue };
            for block in function.blocks().iter().filter(|block| block.address_taken) {
                let wanted = self.mentions.block_addresses.entry(name).or_default();
                wanted.entry(block.name).or_insert(header.clone());
            }
        }
        let own_functions = std::mem::replace(&mut self.functions, base.functions.clone());
        let own = std::mem::replace(&mut self.decls, Declarations::clone(&base.decls));
        let decls = &mut self.decls;
        self.functions.retain(|name, _| !own.globals.contains_key(name));
        decls.globals.retain(|name, _| !own_functions.contains_key(name));
        self.functions.extend(own_functions);
        let is_new = |line: &_| !base.decls.preamble.contains(line);
        decls.preamble.extend(own.preamble.into_iter().filter(is_new));
        decls.named_metadata.extend(own.named_metadata);
        (decls.data_layout, decls.structs) = (own.data_layout, own.structs);
        decls.comdats.extend(own.comdats);
        decls.globals.extend(own.globals);
        decls.attribute_groups.extend(own.attribute_groups);
        decls.metadata.extend(own.metadata);
    }
}
