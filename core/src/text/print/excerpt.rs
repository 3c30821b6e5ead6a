//! One function as a module of its own, with what it refers to and nothing else.

use super::{Numbering, Printer, print_module};
use crate::ir::{
    Attachments, AttrArg, AttrSet, Attribute, Function, Global, GlobalKind, Header, Metadata,
    Module, Symbol,
};
use crate::text::{Token, tokens};
use rustc_hash::FxHashSet;
use std::sync::Arc;

/// The function `name` as IR that LLVM accepts. The functions that it calls are only declared.
pub fn print_function_module(module: &Module, name: Symbol) -> String {
    let mut module = module.clone();
    let mut mentioned = FxHashSet::default();
    // What a definition mentions is read off its text, which no kind of reference can escape.
    let mut texts = vec![format!("@{}", &module[name])];
    for &node in module.decls.named_metadata.iter().flat_map(|(_, nodes)| nodes) {
        texts.push(super::text_of(|out| Printer::new(&module).metadata(node, out)));
    }
    while let Some(text) = texts.pop() {
        for (token, span) in tokens(&text) {
            let is_reference = matches!(
                token,
                Token::Global
                    | Token::Local
                    | Token::Comdat
                    | Token::AttributeGroup
                    | Token::MetadataRef
            );
            if is_reference && mentioned.insert(text[span.clone()].to_owned()) {
                texts.extend(definition(&mut module, name, token, &text[span.start + 1..span.end]));
            }
        }
    }
    let pool = module.pool.clone();
    let has = |sigil: char, name: &str| mentioned.contains(&format!("{sigil}{name}"));
    let decls = Arc::make_mut(&mut module.decls);
    decls.structs.retain(|&name, _| has('%', &pool[name]));
    decls.globals.retain(|&name, _| has('@', &pool[name]));
    decls.comdats.retain(|&name, _| has('$', &pool[name]) || has('@', &pool[name]));
    decls.attribute_groups.retain(|number, _| has('#', &number.to_string()));
    decls.metadata.retain(|number, _| has('!', &number.to_string()));
    decls.summary.clear();
    module.functions.retain(|&name, _| has('@', &pool[name]));
    print_module(&module)
}

/// The text that defines `name`, once that is cut down to what the excerpt needs.
fn definition(module: &mut Module, chosen: Symbol, token: Token, name: &str) -> Option<String> {
    if token == Token::Global {
        module
            .find_symbol(name)
            .filter(|&name| name != chosen)
            .inspect(|&name| reduce(module, name));
    }
    let (printer, decls) = (Printer::new(module), &module.decls);
    let mut out = String::new();
    match token {
        Token::AttributeGroup => printer.attributes(
            *decls.attribute_groups.get(&name.parse::<u32>().ok()?)?,
            " ",
            &mut out,
        ),
        Token::MetadataRef => printer
            .metadata(Metadata::Node(*decls.metadata.get(&name.parse::<u32>().ok()?)?), &mut out),
        Token::Local => printer.ty(decls.structs.get(&module.find_symbol(name)?)?.body?, &mut out),
        Token::Global => {
            let name = module.find_symbol(name)?;
            match decls.globals.get(&name) {
                Some(global) => printer.global(name, global, &mut out),
                None => printer.function(&module.function(name)?, Numbering::Kept).whole(&mut out),
            }
        }
        _ => return None,
    }
    Some(out)
}

/// Turns another function, or an alias, into a declaration.
fn reduce(module: &mut Module, name: Symbol) {
    if let Some(function) = module.functions.get(&name).cloned() {
        // A `blockaddress` needs the block.
        if function.is_declaration() || function.blocks().iter().any(|block| block.address_taken) {
            return;
        }
        let header = function.header().clone();
        let (linkage, attrs) =
            (for_declaration(module, header.linkage), for_declaration(module, header.attrs));
        module.set_function(&Function::new(Header {
            linkage,
            attrs,
            attachments: Attachments::EMPTY,
            ..header
        }));
    }
    let Some(&alias) = module
        .decls
        .globals
        .get(&name)
        .filter(|g| matches!(g.kind, GlobalKind::Alias | GlobalKind::IFunc))
    else {
        return;
    };
    let mut words = vec![Attribute::Named(module.symbol("external"), AttrArg::None)];
    if let Some(space @ 1..) =
        alias.value.and_then(|target| module.address_space(module[target].ty))
    {
        words.push(Attribute::Named(
            module.symbol("addrspace"),
            AttrArg::Parens(module.symbol(&space.to_string())),
        ));
    }
    let linkage = module.attr_set(&words);
    let ty = if module.signature(alias.ty).is_some() { crate::ir::Type::I8 } else { alias.ty };
    let variable = Global { kind: GlobalKind::Variable, linkage, ty, value: None, ..alias };
    Arc::make_mut(&mut module.decls).globals.insert(name, variable);
}

/// The linkages that a definition may have and a declaration may not.
pub(crate) const DEFINING_LINKAGES: [&str; 7] =
    ["private", "internal", "available_externally", "linkonce", "linkonce_odr", "weak", "weak_odr"];

/// `set` without the words that only a definition may have.
fn for_declaration(module: &mut Module, set: AttrSet) -> AttrSet {
    let is_defining = |word: &str| {
        DEFINING_LINKAGES.contains(&word)
            || ["comdat", "personality", "prefix", "prologue"].contains(&word)
    };
    let mut words = module[set].to_vec();
    words.retain(|word| !matches!(*word, Attribute::Named(name, _) if is_defining(&module[name])));
    module.attr_set(&words)
}
