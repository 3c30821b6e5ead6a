//! Some steps of one function as a log of their own, small enough for a link.

use super::cut::{self, Cut, lacks_definitions};
use crate::analysis::Mentions;
use crate::document::{Cursor, StepName};
use crate::ir::{Attribute, Function, Module, Symbol, unescape};
use crate::text::{Printer, Token, tokens};
use crate::trace::{ListingKind, RemarkKind, Trace, Unit};
use crate::view::render::{first_unseen, last_change, listing_at, listings};
use rustc_hash::FxHashSet;

/// How many instructions of callees are kept, so that the checker can run their calls.
const MAX_CALLEE_CODE: usize = 120;

/// A small log that holds one function at some steps.
pub struct Excerpt {
    pub log: String,
    /// The steps of the cursor, as they are named there.
    pub step: StepName,
    pub from: Option<StepName>,
}

/// The steps from `cursor.before()` to `cursor.step` that concern the function.
pub fn excerpt(trace: &Trace, cursor: Cursor) -> Result<Excerpt, String> {
    let name = super::shown_function(trace, cursor)?;
    let (first, last) = (cursor.before().min(cursor.step), cursor.before().max(cursor.step));
    let concerns = |&index: &usize| {
        let step = &trace.steps()[index];
        index == last
            || step.changes.contains_key(&name)
            || step.listings.contains_key(&name)
            || step.remarks.contains_key(&name)
    };
    let steps: Vec<_> = (first + 1..=last).filter(concerns).collect();

    let bodies = bodies(trace, name, [first, last]);
    let mut writer = Writer { trace, name, bodies, log: String::new(), passes: Vec::new() };
    writer.start(first, &steps);
    context(trace, name, first, last).into_iter().for_each(|step| writer.step(step));
    let first_name = writer.last_name();
    steps.iter().for_each(|&step| writer.step(step));
    let last_name = writer.last_name();
    // A last dump with undefined numbers would look cut short.
    writer.log += "*** IR Pass PassManager on [module] ignored ***\n";

    let (from, step) =
        if cursor.step == last { (first_name, last_name) } else { (last_name, first_name) };
    Ok(Excerpt { log: writer.log, step, from: cursor.from.map(|_| from) })
}

/// The listings up to `first` without which the step `last` would not be shown as it is.
fn context(trace: &Trace, name: Symbol, first: usize, last: usize) -> Vec<usize> {
    let since = match listing_at(trace, name, last).map(|(_, listing)| &listing.kind) {
        Some(ListingKind::Machine) => {
            let mut earlier = listings(trace, name, 0, first);
            return Vec::from_iter(
                earlier.rfind(|it| it.1.kind == ListingKind::Machine).map(|it| it.0),
            );
        }
        Some(_) => last_change(trace, name, first).unwrap_or(0),
        None => first_unseen(trace, name, last).unwrap_or(last),
    };
    listings(trace, name, since, first).map(|(step, _)| step).collect()
}

/// The function, and as many of its nearest callees as are small together.
fn bodies(trace: &Trace, name: Symbol, steps: [usize; 2]) -> Vec<Symbol> {
    let (mut bodies, mut room, mut next) = (vec![name], MAX_CALLEE_CODE, 0);
    while let Some(&caller) = bodies.get(next) {
        next += 1;
        for step in steps {
            let Some(function) = trace.function_at(step, caller) else { continue };
            let module = trace.declarations_at(step);
            for callee in Mentions::of_function(&module, &function) {
                let size = trace.packed_at(step, callee).map_or(0, |callee| callee.size());
                let is_loose = |step| loose_state(trace, step, callee).is_some();
                if (1..=room).contains(&size)
                    && !bodies.contains(&callee)
                    && !steps.into_iter().any(is_loose)
                {
                    bodies.push(callee);
                    room -= size;
                }
            }
        }
    }
    bodies
}

/// The function, if it is from a dump that has nothing else.
fn loose_state(trace: &Trace, step: usize, name: Symbol) -> Option<Function> {
    trace.steps()[0].dump.as_ref()?;
    let function = trace.function_at(step, name)?;
    lacks_definitions(&trace.declarations_at(step), &function).then_some(function)
}

struct Writer<'a> {
    trace: &'a Trace,
    name: Symbol,
    bodies: Vec<Symbol>,
    log: String,
    passes: Vec<String>,
}

impl Writer<'_> {
    fn last_name(&self) -> StepName {
        let Some(pass) = self.passes.last() else { return StepName::of(self.trace, 0) };
        let runs = self.passes.iter().filter(|&other| other == pass).count();
        let is_input_too = pass == self.trace.steps()[0].pass();
        StepName { pass: pass.clone(), occurrence: runs as u32 + u32::from(is_input_too) }
    }

    fn start(&mut self, step: usize, later: &[usize]) {
        let (trace, name) = (self.trace, self.name);
        // A dump of a function alone relies on this one for types and globals.
        let mut wanted = String::new();
        for &step in later {
            let Some(function) = loose_state(trace, step, name) else { continue };
            let text = cut::whole(&trace.declarations_at(step), &function);
            let names = tokens(&text).filter(|it| matches!(it.0, Token::Global | Token::Local));
            wanted.extend(names.flat_map(|(_, span)| [&text[span], " "]));
        }
        if !wanted.is_empty() && trace.packed_at(step, name).is_none() {
            return;
        }
        let module = self.module(step, &wanted);
        self.log.extend(["*** IR Dump At Start ***\n", &module]);
        // Only such a dump can say just what its `; Function Attrs:` comment said.
        if let Some(function) = loose_state(trace, step, name) {
            self.header(last_change(trace, name, step).unwrap_or(0), &self.spelling());
            self.log += &alone(&trace.declarations_at(step), &function);
        }
    }

    fn module(&self, step: usize, wanted: &str) -> String {
        let module = self.trace.module_at(step);
        let has_numbers = loose_state(self.trace, step, self.name).is_none();
        let bodies = if has_numbers { &self.bodies } else { &self.bodies[..1] };
        let mut text = format!("source_filename = \"excerpt\"\n{}", cut::target(&module));
        let mut general = String::new();
        for (list, nodes) in module.decls.named_metadata.iter().filter(|_| has_numbers) {
            if let ("llvm.ident", Some(&node)) = (&module[*list], nodes.first()) {
                general += "!llvm.ident = !{";
                Printer::new(&module).metadata(node, &mut general);
                general += "}\n";
            }
        }
        let roots = format!("@{} {wanted} {general}", &module[self.name]);
        text +=
            &Cut { module: &module, bodies, has_numbers }.needs(&roots, &mut FxHashSet::default());
        text + &general
    }

    fn step(&mut self, index: usize) {
        let (trace, name, function) = (self.trace, self.name, self.spelling());
        let step = &trace.steps()[index];
        let remarks = trace.remarks_at(index, name);
        for (remark, text) in &remarks {
            let option = if remark.kind == RemarkKind::Applied { "Rpass" } else { "Rpass-missed" };
            self.log += &format!("<unknown>:0:0: remark: {} [-{option}=]\n", one_line(text));
        }
        let unit = match step.dump.as_ref().map(|dump| dump.unit) {
            Some(Unit::Loop) => format!("loop %<unnamed loop> in function {function}"),
            Some(Unit::Function | Unit::Machine) => function.clone(),
            None if !step.is_module_wide => function.clone(),
            // A remark needs a header that names its function.
            Some(Unit::Module) | None if remarks.is_empty() => "[module]".into(),
            _ => format!("({function})"),
        };
        if let Some(listing) = step.listings.get(&name) {
            self.header(
                index,
                if listing.kind == ListingKind::Fragment { &unit } else { &function },
            );
            self.log.extend([&*listing.text, "\n"]);
        } else if !step.changes.contains_key(&name) {
            self.header(index, &format!("{unit} omitted because no change"));
        } else if let Some(state) = loose_state(trace, index, name) {
            self.header(index, &unit);
            self.log += &alone(&trace.declarations_at(index), &state);
        } else {
            self.header(index, &unit);
            self.log += &self.module(index, "");
        }
    }

    fn header(&mut self, step: usize, unit: &str) {
        // The reader splits at the first " on ", and takes a leading number for LLVM's count.
        let pass = one_line(self.trace.steps()[step].pass()).trim().replace(" on ", " on\u{a0}");
        let count = if pass.starts_with(|c: char| c.is_ascii_digit()) { "0-" } else { "" };
        self.log += &format!("; *** IR Dump After {count}{pass} on {unit} ***\n");
        self.passes.push(pass);
    }

    /// The function's name as a header has it.
    fn spelling(&self) -> String {
        one_line(&String::from_utf8_lossy(&unescape(self.trace.pool().unquoted(self.name))))
    }
}

/// `text`, such that it cannot end a line or start a header.
fn one_line(text: &str) -> String {
    text.replace(char::is_control, " ").replace("*** ", "***\u{a0}")
}

/// The function as LLVM dumps it without its module.
fn alone(module: &Module, function: &Function) -> String {
    let mut text = String::new();
    for attribute in &module[function.header().attrs] {
        if let Attribute::LooseGroup(_, Some(told)) = *attribute
            && !module[told].is_empty()
        {
            text += "; Function Attrs:";
            Printer::new(module).attributes(told, " ", &mut text);
            text += "\n";
        }
    }
    text + &cut::whole(module, function)
}
