//! A whole module, as text that LLVM accepts.

use super::{Numbering, Printer, Renumbering, commas, put};
use crate::analysis::Mentions;
use crate::ir::{
    Global, GlobalKind, Header, Metadata, Module, Name, PackedFunction, StructDef, Symbol,
};
use crate::spread;
use rustc_hash::FxHashSet;
use std::sync::Arc;

const PIECE_BYTES: usize = 64 << 10;
const FUNCTIONS_AT_ONCE: usize = 256;
const USUAL_LINE_BYTES: usize = 64;

/// The module as LLVM IR.
pub fn print_module(module: &Module) -> String {
    let mut text = String::new();
    print_module_in_pieces(module, &mut |piece| text.push_str(piece));
    text
}

/// Hands `write` the text of [`print_module`] bit by bit, so that it is never all in memory.
pub fn print_module_in_pieces(module: &Module, write: &mut dyn FnMut(&str)) {
    let export = Renumbering::of(module);
    let printer = Printer { export: Some(&export), ..Printer::new(module) };
    let out = &mut String::new();
    before_functions(module, printer, out);
    // LLVM declares an intrinsic itself, with the right attributes, for each way it is called.
    let is_implied = |header: &Header| header.inferred && module[header.name].starts_with("llvm.");
    let functions: Vec<_> =
        module.functions.values().filter(|it| !is_implied(it.header())).collect();
    let print = |function: &&Arc<PackedFunction>| {
        let mut text = String::with_capacity(USUAL_LINE_BYTES * function.inst_count());
        printer.function(&function.unpack_without_uses(), Numbering::Fresh).whole(&mut text);
        text
    };
    for text in functions.chunks(FUNCTIONS_AT_ONCE).flat_map(|some| spread::map(some, print)) {
        put!(out; (if out.is_empty() { "" } else { "\n" }));
        if out.len() > PIECE_BYTES {
            write(out);
            out.clear();
        }
        out.push_str(&text);
    }
    after_functions(module, printer, out);
    write(out);
}

/// A text from which the parser reads the module's declarations back as they are: with the same
/// numbers, and with the metadata that is incomplete. Functions are there only to be referred to.
pub fn print_declarations(module: &Module) -> String {
    let (printer, mut out) = (Printer::new(module), String::new());
    before_functions(module, printer, &mut out);
    let mut mentions = Mentions::new(module);
    for global in module.decls.globals.values() {
        mentions.names.extend(Mentions::of_global(module, global));
    }
    module.decls.metadata.values().for_each(|&node| mentions.metadata(Metadata::Node(node)));
    let mentioned: FxHashSet<_> = mentions.names.into_iter().collect();
    for (&name, function) in module.functions.iter().filter(|(name, _)| mentioned.contains(*name)) {
        let header = function.header();
        let space = [header.linkage, header.attrs].map(|it| module.attribute_text(it, "addrspace"));
        let addressed: Vec<_> = function.blocks().iter().filter(|it| it.address_taken).collect();
        put!(out; (if addressed.is_empty() { "declare" } else { "define" }) " void ");
        printer.global_name(name, &mut out);
        put!(out; "()");
        if let Some(space) = space.into_iter().flatten().next() {
            put!(out; " addrspace(" (space) ")");
        }
        // A `blockaddress` needs its block.
        if !addressed.is_empty() {
            put!(out; " {\n\"the entry\":\n  unreachable\n");
            for block in addressed {
                printer.name(block.name, &mut out);
                put!(out; ":\n  unreachable\n");
            }
            put!(out; "}");
        }
        put!(out; "\n");
    }
    after_functions(module, printer, &mut out);
    out
}

fn before_functions(module: &Module, printer: Printer, out: &mut String) {
    let decls = &module.decls;
    section(out, &decls.preamble, |&line, out| put!(out; (&module[line])));
    section(out, &decls.structs, |(&name, def), out| printer.struct_definition(name, def, out));
    section(
        out,
        &decls.comdats,
        |(&name, &kind), out| put!(out; "$" (&module[name]) " = comdat " (&module[kind])),
    );
    section(out, &decls.globals, |(&name, global), out| printer.global(name, global, out));
}

fn after_functions(module: &Module, printer: Printer, out: &mut String) {
    let decls = &module.decls;
    section(out, &decls.attribute_groups, |(number, &set), out| {
        put!(out; "attributes #" [number] " = {");
        printer.attributes(set, " ", out);
        put!(out; " }");
    });
    section(out, &decls.named_metadata, |(name, nodes), out| {
        put!(out; "!" (&module[*name]) " = !{");
        commas(out, nodes.iter().filter(|&&node| !printer.omits(node)), |&node, out| {
            printer.metadata(node, out)
        });
        put!(out; "}");
    });
    let complete =
        decls.metadata.iter().filter(|(number, _)| !printer.omits(Metadata::Ref(**number)));
    section(out, complete, |(number, &node), out| {
        put!(out; "!" {*number} " = ");
        printer.metadata(Metadata::Node(node), out);
    });
    section(out, &decls.summary, |&line, out| put!(out; (&module[line])));
}

/// A line for each item, after a blank one.
fn section<T>(
    out: &mut String,
    items: impl IntoIterator<Item = T>,
    mut print: impl FnMut(T, &mut String),
) {
    for (index, item) in items.into_iter().enumerate() {
        put!(out; (if index == 0 && !out.is_empty() { "\n" } else { "" }));
        print(item, out);
        put!(out; "\n");
    }
}

impl Renumbering {
    fn of(module: &Module) -> Renumbering {
        let names = module.decls.globals.keys().chain(module.functions.keys());
        let numbered =
            names.filter(|&&name| module[name].starts_with(|c: char| c.is_ascii_digit()));
        let mut export =
            Renumbering { globals: numbered.copied().zip(0..).collect(), ..Renumbering::default() };
        for (&name, packed) in &module.functions {
            if !packed.blocks().iter().any(|block| block.address_taken) {
                continue;
            }
            let function = packed.unpack();
            let printer = Printer::new(module).function(&function, Numbering::Fresh);
            for block in function.blocks().filter(|&block| function.is_address_taken(block)) {
                if let Name::Number(number) = printer.name_of(block.into()) {
                    export.blocks.insert((name, function.block_name(block)), number);
                }
            }
        }
        export
    }
}

impl Printer<'_> {
    pub fn struct_definition(&self, name: Symbol, def: &StructDef, out: &mut String) {
        put!(out; "%" (&self.pool[name]) " = type ");
        match def.body {
            Some(body) => self.ty(body, out),
            None => put!(out; "opaque"),
        }
        put!(out; (if def.inferred { " ; a stand-in: the input does not define this type" } else { "" }));
    }

    pub fn global(&self, name: Symbol, global: &Global, out: &mut String) {
        self.global_name(name, out);
        put!(out; " =");
        self.attributes(global.linkage, " ", out);
        put!(out; " " (global.kind.keyword()) " ");
        self.ty(global.ty, out);
        match (global.kind, global.value) {
            (_, None) => {}
            (GlobalKind::Variable | GlobalKind::Constant, Some(value)) => {
                put!(out; " ");
                self.constant(value, out);
            }
            (GlobalKind::Alias | GlobalKind::IFunc, Some(target)) => {
                put!(out; ", ");
                // LLVM takes most expressions here only without a type.
                match self.pool[target].kind {
                    crate::ir::ConstKind::Expr(_) => self.constant(target, out),
                    _ => self.typed_constant(target, out),
                }
            }
        }
        self.attributes(global.properties, ", ", out);
        self.attachments(global.attachments, ", ", out);
        self.attributes(global.attrs, " ", out);
    }
}
