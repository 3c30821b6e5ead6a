//! Finds where two traces of one function part.

use super::mask::{is_debug_line, masked};
use crate::Map;
use crate::document::Hidden;
use crate::ir::{Metadata, Module, Symbol};
use crate::text::{Numbering, Printer, tokens};
use crate::trace::Trace;
use crate::view::Course;

/// How two functions go on; none if they do not start alike.
pub fn course(sides: [(&Trace, Symbol); 2]) -> Option<Course> {
    let ends = sides.map(|(trace, name)| code(trace, trace.last(), name));
    let [mut shown, mut other] = sides.map(|(trace, name)| changes(trace, name));
    if shown.next()?.1 != other.next()?.1 {
        return None;
    }
    loop {
        match (shown.next(), other.next()) {
            (None, None) => return Some(Course::Together),
            (Some((_, one)), Some((_, another))) if one == another => {}
            (one, another) => {
                let [shown, other] = [one, another].map(|state| state.map(|(step, _)| step));
                return Some(Course::Parts { shown, other, same_end: ends[0] == ends[1] });
            }
        }
    }
}

/// The steps that change the function's [`code`], each with that code.
fn changes(trace: &Trace, name: Symbol) -> impl Iterator<Item = (usize, Option<String>)> {
    let mut last = None;
    let states =
        trace.changing_steps(name).iter().map(move |&step| (step, code(trace, step, name)));
    states.filter(move |(_, code)| last.replace(code.clone()).as_ref() != Some(code))
}

/// A text of the function that does not depend on the rest of its module, or on the layout of its
/// source. It has no debug information, and spells out what each `#N` and `!N` stands for.
fn code(trace: &Trace, step: usize, name: Symbol) -> Option<String> {
    let (function, module) = (trace.function_at(step, name)?, trace.declarations_at(step));
    let printed = Printer::new(&module).function(&function, Numbering::Fresh).text();
    let mut code = Renumberer { module: &module, nodes: Map::default(), text: String::new() };
    for line in printed.lines().filter(|line| !is_debug_line(line)) {
        code.add(&masked(line.into(), Hidden { debug_info: true, ..Hidden::default() }));
    }
    // A node may name further ones, which join the list.
    let mut next = 0;
    while let Some((number, ())) = code.nodes.get_index(next) {
        let mut line = String::new();
        if let Some(&node) =
            module.decls.metadata.get(number).filter(|&&it| module[it].kind.is_none())
        {
            Printer::new(&module).metadata(Metadata::Node(node), &mut line);
        }
        code.add(&line);
        next += 1;
    }
    Some(code.text)
}

struct Renumberer<'a> {
    module: &'a Module,
    /// The numbered nodes in the order of their first use, which gives them their new numbers.
    nodes: Map<u32, ()>,
    text: String,
}

impl Renumberer<'_> {
    fn add(&mut self, line: &str) {
        for (_, span) in tokens(line) {
            let word = &line[span];
            let number = |sigil: char| word.strip_prefix(sigil)?.parse::<u32>().ok();
            if let Some(node) = number('!') {
                self.text += &format!("!{}", self.nodes.insert_full(node, ()).0);
            } else if let Some(group) = number('#') {
                if let Some(&set) = self.module.decls.attribute_groups.get(&group) {
                    Printer::new(self.module).attributes(set, " ", &mut self.text);
                }
            } else {
                self.text += word;
            }
            self.text.push(' ');
        }
        self.text.push('\n');
    }
}
