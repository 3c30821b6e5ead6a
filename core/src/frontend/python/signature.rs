//! A listing has no signatures. This refuses a function unless its code bears out the number of
//! arguments that its calls pass.

use super::facts::Arity;
use super::program::PythonProgram;
use crate::text::Diagnostic;

/// What `*` and `**` parameters are called by custom. Nothing else in a listing tells of one.
const STARRED_NAMES: [&str; 8] =
    ["args", "varargs", "rest", "kwargs", "kwds", "kwarg", "kws", "kw"];

pub fn check(program: &PythonProgram, code: usize, arity: Arity) -> Result<(), Diagnostic> {
    let (name, locals, count) = (program.name(code), program.locals(code), arity.count);
    let refuse = |message: String| Err(program.codes[code].steps[0].error(message));
    let last = count.checked_sub(1).and_then(|last| locals.get(&last));
    if let Some(last) = last.filter(|last| STARRED_NAMES.contains(&last.trim_matches('_'))) {
        return refuse(format!(
            "`{last}` of `{name}` may be a `*` or `**` parameter, which is not supported: if it is a plain one, rename it"
        ));
    }
    let Some(line) = arity.line else { return Ok(()) };
    let read = program.least_arity(code);
    if count > read {
        return refuse(format!(
            "the call in line {line} passes {count} to `{name}`, which never reads argument {count}, so the listing does not show that it has such a parameter: use it or leave it out"
        ));
    }
    // Parameters are the first locals, and only a parameter can be one without being mentioned.
    let end = locals.keys().max().map_or(0, |last| last + 1);
    let has_unmentioned = (count..end).any(|local| !locals.contains_key(&local));
    // Only 3.11 has `PRECALL`, and it reads a local that may be unbound just as it does a parameter.
    let mut steps = program.codes.iter().flat_map(|it| &it.steps);
    if has_unmentioned || (count < read && !steps.any(|step| step.opcode == "PRECALL")) {
        return refuse(format!(
            "the call in line {line} passes {count} to `{name}`, which has more parameters than that"
        ));
    }
    Ok(())
}
