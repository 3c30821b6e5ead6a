//! Source lines as LLVM's line tables, so that they survive passes, links and exports.

use super::Stretch;
use crate::ir::{Builder, Field, Metadata, Module, NodeData, Symbol, Type};
use rustc_hash::FxHashMap;
use std::ops::Range;
use std::sync::Arc;

pub(super) struct LineTable {
    file: Metadata,
    unit: Metadata,
    signature: Metadata,
    /// Each function's subprogram.
    scopes: FxHashMap<Symbol, Metadata>,
    locations: FxHashMap<(Symbol, u32), Metadata>,
    pub stretches: Vec<Stretch>,
}

/// A field of a node: a word as it is written, or other metadata.
enum NodeField<'a> {
    Word(&'a str),
    Node(Metadata),
}
use NodeField::{Node, Word};

impl LineTable {
    /// `language` is a constant of DWARF, such as `DW_LANG_C99`.
    pub fn new(module: &mut Module, language: &str, file: &str) -> LineTable {
        let name = format!("\"{file}\"");
        let file =
            define(module, "DIFile", &[("filename", Word(&name)), ("directory", Word("\"\""))]);
        let fields = [
            ("language", Word(language)),
            ("file", Node(file)),
            ("producer", Word("\"irstep\"")),
            ("emissionKind", Word("LineTablesOnly")),
        ];
        let unit = define(module, "DICompileUnit", &fields);
        let types = define(module, "", &[]);
        let signature = define(module, "DISubroutineType", &[("types", Node(types))]);
        let [warn, version] = [2, 3].map(|number| Metadata::Value(module.int(Type::I32, number)));
        let flag = [("", Node(warn)), ("", Word("!\"Debug Info Version\"")), ("", Node(version))];
        let flag = define(module, "", &flag);
        for (name, node) in [("llvm.dbg.cu", unit), ("llvm.module.flags", flag)] {
            let name = module.symbol(name);
            Arc::make_mut(&mut module.decls).named_metadata.push((name, vec![node]));
        }
        let (scopes, locations, stretches) = Default::default();
        LineTable { file, unit, signature, scopes, locations, stretches }
    }

    /// Stamps what `builder` emits from now on with `line`, which is written at `span` of the input.
    /// The first line that a function is given counts as that of its definition.
    pub fn stamp(&mut self, builder: &mut Builder, line: u32, span: Range<usize>) {
        let (function, number) = (builder.func.name(), line.to_string());
        let scope = *self.scopes.entry(function).or_insert_with(|| {
            let name = format!("\"{}\"", builder.module.unquoted(function));
            let fields = [
                ("name", Word(&name)),
                ("file", Node(self.file)),
                ("line", Word(&number)),
                ("type", Node(self.signature)),
                ("spFlags", Word("DISPFlagDefinition")),
                ("unit", Node(self.unit)),
            ];
            let scope = define(builder.module, "DISubprogram", &fields);
            let kind = builder.module.symbol("dbg");
            builder.func.header_mut().attachments = builder.module.attachments(&[(kind, scope)]);
            scope
        });
        let location = *self.locations.entry((function, line)).or_insert_with(|| {
            define(builder.module, "DILocation", &[("line", Word(&number)), ("scope", Node(scope))])
        });
        builder.set_location(Some(location));
        let stretch = Stretch { function, line, span };
        if self.stretches.last() != Some(&stretch) {
            self.stretches.push(stretch);
        }
    }
}

/// Adds a numbered node. An empty kind makes a tuple.
fn define(module: &mut Module, kind: &str, fields: &[(&str, NodeField)]) -> Metadata {
    let distinct = matches!(kind, "DICompileUnit" | "DISubprogram");
    let kind = (!kind.is_empty()).then(|| module.symbol(kind));
    let field = |(name, part): &(&str, NodeField)| Field {
        name: kind.map(|_| module.symbol(name)),
        value: match *part {
            Word(word) => Metadata::Word(module.symbol(word)),
            Node(node) => node,
        },
    };
    let fields = fields.iter().map(field).collect();
    let node = module.intern_node(NodeData { distinct, kind, fields });
    let metadata = &mut Arc::make_mut(&mut module.decls).metadata;
    let number = metadata.len() as u32;
    metadata.insert(number, node);
    Metadata::Ref(number)
}
