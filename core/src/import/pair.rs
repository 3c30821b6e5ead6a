//! A text that defines `@src` and `@tgt`, as LLVM's bug reports do: a step from one to the other.

use crate::ir::{LineId, Module, Symbol};
use crate::trace::{Remark, RemarkKind, Step, Trace};

pub const PAIR_PASS: &str = "tgt";

/// If the last state defines both, adds a step that gives `@src` the header and body of `@tgt`.
pub fn append_pair(trace: &mut Trace) -> bool {
    let mut module = trace.module_at(trace.last());
    let (Some(source), Some(target)) = (defined(&module, "src"), defined(&module, "tgt")) else {
        return false;
    };
    let mut function = module.functions[&target].unpack();
    function.header_mut().name = source;
    module.set_function(&function);
    let mut step = super::step_to(&module, trace, Step::new(PAIR_PASS), super::TextSource::Text);
    // The two are compared with each other, whatever their headers say.
    step.is_module_wide = false;
    let text = "`@src` takes the header and the body of `@tgt`.".to_owned();
    let remark = Remark::from_text(RemarkKind::Applied, text, [LineId::Header]);
    step.remarks.insert(source, [remark].into());
    trace.push(step);
    true
}

fn defined(module: &Module, name: &str) -> Option<Symbol> {
    module.find_function(name).filter(|name| !module.functions[name].is_declaration())
}

/// Whether `text` is meant as a pair. It need not parse.
pub(super) fn looks_like_pair(text: &str) -> bool {
    let defines = |name: &str| {
        text.match_indices(name).any(|(at, _)| {
            let line = text[..at].rsplit('\n').next().unwrap_or_default();
            line.trim_start().starts_with("define")
                && text[at + name.len()..].trim_start().starts_with('(')
        })
    };
    defines("@src") && defines("@tgt")
}
