//! The definitions that some text refers to. Unlike an export, a cut makes nothing up and numbers
//! nothing anew, so cuts of two states differ only where the states do.

use crate::ir::{
    Attachments, AttrSet, Detail, Function, GlobalKind, Header, Metadata, Module, Node, Symbol,
};
use crate::text::{Numbering, Printer, Token, tokens};
use rustc_hash::FxHashSet;

/// Fields of debug information that lead to all types and functions of a program.
const BULKY_FIELDS: [&str; 9] = [
    "type",
    "enums",
    "retainedTypes",
    "globals",
    "imports",
    "macros",
    "retainedNodes",
    "elements",
    "templateParams",
];

const DEFINING_WORDS: [&str; 7] =
    ["private", "internal", "available_externally", "linkonce", "linkonce_odr", "weak", "weak_odr"];

pub struct Cut<'a> {
    pub module: &'a Module,
    /// The functions that keep their bodies. Others are declared.
    pub bodies: &'a [Symbol],
    /// Whether `#N` and `!N` are looked up.
    pub has_numbers: bool,
}

impl Cut<'_> {
    /// The definitions that `text` needs, but for those of the names in `known`, which it adds to.
    pub fn needs(&self, text: &str, known: &mut FxHashSet<String>) -> String {
        let (mut found, mut waiting) = (Vec::new(), vec![text.to_owned()]);
        while let Some(text) = waiting.pop() {
            for (token, span) in tokens(&text) {
                let Some(rank) = ORDER.iter().position(|&kind| kind == token) else { continue };
                let name = &text[span];
                if !known.contains(name)
                    && let Some(definition) = self.definition(token, &name[1..])
                {
                    known.insert(name.to_owned());
                    waiting.push(definition.clone());
                    found.push((rank, name.len(), name.to_owned(), definition));
                }
            }
        }
        found.sort();
        found.into_iter().map(|(.., definition)| definition + "\n").collect()
    }

    fn definition(&self, token: Token, name: &str) -> Option<String> {
        let (module, decls, printer) = (self.module, &self.module.decls, Printer::new(self.module));
        let number = || name.parse::<u32>().ok().filter(|_| self.has_numbers);
        let mut out = String::new();
        match token {
            Token::AttributeGroup => {
                printer.attributes(*decls.attribute_groups.get(&number()?)?, " ", &mut out);
                out = format!("attributes #{name} = {{{out} }}");
            }
            Token::MetadataRef => {
                out = format!("!{name} = {}", self.node(*decls.metadata.get(&number()?)?))
            }
            Token::Local => {
                let name = module.find_symbol(name)?;
                printer.struct_definition(
                    name,
                    decls.structs.get(&name).filter(|it| !it.inferred)?,
                    &mut out,
                );
            }
            Token::Comdat => {
                out = format!(
                    "${name} = comdat {}",
                    &module[*decls.comdats.get(&module.find_symbol(name)?)?]
                );
            }
            _ => {
                let symbol = module.find_symbol(name)?;
                out = self.global(symbol).or_else(|| self.function(symbol))?;
            }
        }
        Some(out)
    }

    fn global(&self, name: Symbol) -> Option<String> {
        let mut global = *self.module.decls.globals.get(&name).filter(|it| !it.inferred)?;
        if matches!(global.kind, GlobalKind::Alias | GlobalKind::IFunc) {
            return Some(format!("@{} = external global i8", &self.module[name]));
        }
        global.attachments = Attachments::EMPTY;
        let mut text = String::new();
        Printer::new(self.module).global(name, &global, &mut text);
        Some(without_comdat(&text))
    }

    fn function(&self, name: Symbol) -> Option<String> {
        let packed = self.module.functions.get(&name).filter(|it| !it.header().inferred)?;
        let printer = Printer::new(self.module);
        if self.bodies.contains(&name) {
            return Some(whole(self.module, &packed.unpack()));
        }
        let header = packed.header();
        let bare =
            Header { attrs: AttrSet::EMPTY, attachments: Attachments::EMPTY, ..header.clone() };
        let mut text = String::new();
        printer.function(&Function::new(bare), Numbering::Kept).header(&mut text);
        let linkage = text.split(' ').nth(1).filter(|word| DEFINING_WORDS.contains(word));
        if let Some(length) = linkage.map(str::len) {
            text.replace_range("declare".len()..="declare".len() + length, "");
        }
        let mut attributes = String::new();
        printer.attributes(header.attrs, " ", &mut attributes);
        let is_defining = |(_, span): &(Token, std::ops::Range<usize>)| {
            matches!(&attributes[span.clone()], "comdat" | "prefix" | "prologue" | "personality")
        };
        let end =
            tokens(&attributes).find(is_defining).map_or(attributes.len(), |(_, it)| it.start);
        // A group that this state lacks must not be taken for another's of the same number.
        let end = if self.module.has_undefined_group(header.attrs) { 0 } else { end };
        Some(text + attributes[..end].trim_end())
    }

    fn node(&self, node: Node) -> String {
        let (data, printer) = (&self.module[node], Printer::new(self.module));
        let mut text = String::new();
        let Some(kind) = data.kind else {
            printer.metadata(Metadata::Node(node), &mut text);
            return text;
        };
        for field in &data.fields {
            let name = field.name.map(|name| &self.module[name]);
            if !name.is_some_and(|name| BULKY_FIELDS.contains(&name)) {
                text.push_str(if text.is_empty() { "" } else { ", " });
                text.extend(name.into_iter().flat_map(|name| [name, ": "]));
                printer.metadata(field.value, &mut text);
            }
        }
        format!("{}!{}({text})", if data.distinct { "distinct " } else { "" }, &self.module[kind])
    }
}

/// The order of definitions in a cut.
const ORDER: [Token; 5] =
    [Token::Local, Token::Comdat, Token::Global, Token::AttributeGroup, Token::MetadataRef];

/// The function as a cut has it.
pub fn whole(module: &Module, function: &Function) -> String {
    let text = Printer::new(module).function(function, Numbering::Fresh).text();
    let (header, body) = text.split_once('\n').unwrap_or((&text, ""));
    format!("{}\n{body}", without_comdat(header))
}

/// Only a linker cares about it.
fn without_comdat(line: &str) -> String {
    let Some((_, word)) = tokens(line).find(|(_, span)| &line[span.clone()] == "comdat") else {
        return line.to_owned();
    };
    let mut rest = &line[word.end..];
    if rest.starts_with('(') {
        let close = tokens(rest).find(|(token, _)| *token == Token::CloseParen);
        rest = &rest[close.map_or(0, |(_, span)| span.end)..];
    }
    line[..word.start].trim_end_matches([' ', ',']).to_owned() + rest
}

/// The `target` lines.
pub fn target(module: &Module) -> String {
    let lines = module.decls.preamble.iter().map(|&line| &module[line]);
    lines.filter(|line| line.starts_with("target")).flat_map(|line| [line, "\n"]).collect()
}

/// Whether it has a `#N` or a `!N` that its text does not define, as in a dump of one function.
pub fn lacks_definitions(module: &Module, function: &Function) -> bool {
    let is_missing = |node: Metadata| module.node(node).is_none();
    let lacks_node =
        |attachments: Attachments| module[attachments].iter().any(|it| is_missing(it.1));
    let header = function.header();
    module.has_undefined_group(header.attrs)
        || lacks_node(header.attachments)
        || function.all_code().map(|inst| &function[inst]).any(|data| {
            data.location.is_some_and(is_missing)
                || lacks_node(data.attachments)
                || matches!(data.detail, Detail::Call(site) if module.has_undefined_group(module[site].attrs))
        })
}
