//! Rewrites of a whole slice, which make it smaller or let it be joined to another.

use crate::ir::{
    Attachments, AttrSet, Attribute, CallSiteData, ConstKind, Declarations, Detail, Field, LOOSE,
    Metadata, Module, Node, NodeData, Opcode, Value,
};
use std::sync::Arc;

/// Removes debug records, source locations and named metadata. Another cut then drops the nodes.
pub fn strip_debug_info(module: &mut Module) {
    let is_debug = |module: &Module, node| module.node(node).is_some_and(|it| it.kind.is_some());
    let strip = |module: &mut Module, attachments: Attachments| {
        let mut kept = module[attachments].to_vec();
        kept.retain(|&(kind, node)| &module[kind] != "dbg" && !is_debug(module, node));
        module.attachments(&kept)
    };
    for (name, function) in module.functions.clone() {
        let mut header = function.header().clone();
        header.attachments = strip(module, header.attachments);
        let stripped = function.rewritten(header, |data, _| {
            data.location = None;
            data.attachments = strip(module, data.attachments);
            data.opcode != Opcode::Debug
        });
        module.functions.insert(name, Arc::new(stripped));
    }
    let mut decls = Declarations { named_metadata: Vec::new(), ..(*module.decls).clone() };
    for global in decls.globals.values_mut() {
        global.attachments = strip(module, global.attachments);
    }
    // A loop's metadata lists its source locations.
    for node in decls.metadata.values_mut() {
        let data = module[*node].clone();
        let fields = data.fields.iter().copied().filter(|field| !is_debug(module, field.value));
        let fields = fields.collect();
        *node = module.intern_node(NodeData { fields, ..data });
    }
    module.decls = Arc::new(decls);
}

/// Adds `by` to every `#N` and `!N` of a module that has no debug information.
pub fn shift_numbers(module: &mut Module, by: u32) {
    let mut shift = Shift { module, by };
    for (name, function) in shift.module.functions.clone() {
        let mut header = function.header().clone();
        header.attrs = shift.attributes(header.attrs);
        header.attachments = shift.attachments(header.attachments);
        let shifted = function.rewritten(header, |data, operands| {
            data.attachments = shift.attachments(data.attachments);
            if let Detail::Call(site) = data.detail {
                let site = shift.module[site].clone();
                let attrs = shift.attributes(site.attrs);
                data.detail = Detail::Call(shift.module.call_site(CallSiteData { attrs, ..site }));
            }
            operands.iter_mut().for_each(|operand| *operand = shift.operand(*operand));
            true
        });
        shift.module.functions.insert(name, Arc::new(shifted));
    }
    let old = shift.module.decls.clone();
    let mut decls = (*old).clone();
    for global in decls.globals.values_mut() {
        global.attrs = shift.attributes(global.attrs);
        global.attachments = shift.attachments(global.attachments);
    }
    let groups = old.attribute_groups.iter();
    decls.attribute_groups = groups.map(|(&number, &set)| (shift.number(number), set)).collect();
    let nodes = old.metadata.iter();
    decls.metadata = nodes.map(|(&it, &node)| (shift.number(it), shift.node(node))).collect();
    let missing = old.missing_metadata.numbers.iter();
    decls.missing_metadata.numbers = missing.map(|&number| shift.number(number)).collect();
    module.decls = Arc::new(decls);
}

struct Shift<'a> {
    module: &'a mut Module,
    by: u32,
}

impl Shift<'_> {
    /// A loose number stands for nothing, so it stays.
    fn number(&self, number: u32) -> u32 {
        if number >= LOOSE { number } else { number.saturating_add(self.by) }
    }

    fn attributes(&mut self, set: AttrSet) -> AttrSet {
        let shifted = self.module[set].iter().map(|&attribute| match attribute {
            Attribute::Group(number) => Attribute::Group(self.number(number)),
            other => other,
        });
        let shifted: Vec<_> = shifted.collect();
        self.module.attr_set(&shifted)
    }

    fn attachments(&mut self, attachments: Attachments) -> Attachments {
        let mut pairs = self.module[attachments].to_vec();
        pairs.iter_mut().for_each(|(_, node)| *node = self.metadata(*node));
        self.module.attachments(&pairs)
    }

    fn operand(&mut self, operand: Value) -> Value {
        let Some(constant) = operand.as_const() else { return operand };
        let ConstKind::Metadata(metadata) = self.module[constant].kind else { return operand };
        let (ty, kind) = (self.module[constant].ty, ConstKind::Metadata(self.metadata(metadata)));
        self.module.constant(ty, kind).into()
    }

    fn metadata(&mut self, metadata: Metadata) -> Metadata {
        match metadata {
            Metadata::Ref(number) => Metadata::Ref(self.number(number)),
            Metadata::Node(node) => Metadata::Node(self.node(node)),
            Metadata::List(node) => Metadata::List(self.node(node)),
            Metadata::Word(_) | Metadata::Value(_) => metadata,
        }
    }

    fn node(&mut self, node: Node) -> Node {
        let data = self.module[node].clone();
        let shifted = |field: &Field| Field { value: self.metadata(field.value), ..*field };
        let fields = data.fields.iter().map(shifted).collect();
        self.module.intern_node(NodeData { fields, ..data })
    }
}
