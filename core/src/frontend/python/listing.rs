//! Reads the text that `python -m dis` prints.

use super::opcodes::{BytecodeOp, meaning};
use crate::text::Diagnostic;
use rustc_hash::FxHashMap;
use std::ops::Range;

/// One code object: the module's body, or a function's.
#[derive(Default)]
pub struct CodeObject<'t> {
    /// `<code object f at …>`, as the constant that loads it is written.
    pub title: &'t str,
    pub steps: Vec<BytecodeStep<'t>>,
}

/// One operation. A superinstruction makes two.
#[derive(Clone)]
pub struct BytecodeStep<'t> {
    pub op: BytecodeOp,
    pub opcode: &'t str,
    pub arg: usize,
    /// What the row says in parentheses: a name, a constant, an operator or a jump's target.
    pub detail: &'t str,
    /// The offset or label by which jumps name it.
    pub label: &'t str,
    /// The step that it may jump to.
    pub target: usize,
    pub span: Range<usize>,
    pub line: u32,
    /// The run of rows that have this line of Python.
    pub line_span: Range<usize>,
}

#[derive(Default)]
struct BytecodeRow<'t> {
    /// The line, the offset, or both.
    numbers: Vec<&'t str>,
    label: Option<&'t str>,
    opcode: &'t str,
    arg: usize,
    detail: &'t str,
    span: Range<usize>,
}

const HEADING: &str = "Disassembly";

/// A command line or a fence may stand before the first row.
pub fn is_listing(text: &str) -> bool {
    let head = text.split(['\n', '\r']).filter(|line| !line.trim().is_empty()).take(4);
    head.filter_map(row).any(|row| !row.numbers.is_empty() && !meaning(row.opcode).is_empty())
}

/// The module's body comes first.
pub fn read(text: &str) -> Result<Vec<CodeObject<'_>>, Diagnostic> {
    let mut sections = vec![("", 0..0, Vec::new())];
    let (mut stray, mut in_table) = (None, false);
    for line in text.split(['\n', '\r']).map(trim).filter(|line| !line.is_empty()) {
        let start = line.as_ptr().addr() - text.as_ptr().addr();
        let span = start..start + line.len();
        if line.starts_with(HEADING) {
            let title = line.find('<').map_or(line, |at| line[at..].trim_end_matches(':'));
            sections.push((title, span, Vec::new()));
            in_table = false;
        } else if let Some(row) = row(line) {
            if let Some(span) = stray {
                let message = "this is not a row of a listing: paste what `python -m dis prog.py` prints, unchanged";
                return Err(Diagnostic::error(span, message));
            }
            sections.last_mut().expect("there is a section").2.push(BytecodeRow { span, ..row });
        } else if line == "ExceptionTable:" {
            in_table = true;
        } else if !in_table && !sections[0].2.is_empty() {
            stray = stray.or(Some(span));
        }
    }
    let code = |(title, heading, rows): (_, _, Vec<_>)| match rows.is_empty() {
        true => Err(Diagnostic::error(heading, "the listing lacks the rows that belong here")),
        false => Ok(CodeObject { title, steps: steps(&rows)? }),
    };
    sections.into_iter().map(code).collect()
}

/// What tells code objects apart. A paste may have made some of its spaces no-break ones.
pub fn title_words(title: &str) -> std::str::SplitWhitespace<'_> {
    title.split_whitespace()
}

fn trim(line: &str) -> &str {
    line.trim_matches(|c: char| c.is_whitespace() || c == '\u{feff}')
}

fn row(line: &str) -> Option<BytecodeRow<'_>> {
    let line = trim(line);
    let (head, detail) = match line.split_once('(') {
        Some((head, rest)) => (head, rest.strip_suffix(')')?),
        None => (line, ""),
    };
    let mut row = BytecodeRow { detail, ..BytecodeRow::default() };
    let mut words = head.split_whitespace();
    row.opcode = loop {
        match words.next()? {
            ">>" | "-->" | "--" => {}
            word if word.parse::<u32>().is_ok() => row.numbers.push(word),
            word if word.starts_with('L') && word.ends_with(':') => {
                row.label = word.strip_suffix(':');
            }
            word => break word,
        }
    };
    row.arg = words.next().map_or(Some(0), |word| word.parse::<u32>().ok())? as usize;
    let is_opcode = row.opcode.bytes().all(|b| matches!(b, b'A'..=b'Z' | b'0'..=b'9' | b'_'));
    (is_opcode && words.next().is_none() && row.numbers.len() <= 2).then_some(row)
}

fn steps<'t>(rows: &[BytecodeRow<'t>]) -> Result<Vec<BytecodeStep<'t>>, Diagnostic> {
    let has_offsets = rows.iter().any(|row| row.numbers.len() == 2);
    let line_of = |row: &BytecodeRow| match row.numbers.len() > usize::from(has_offsets) {
        true => row.numbers[0].parse::<u32>().ok(),
        false => None,
    };
    let (mut steps, mut labels) = (Vec::new(), FxHashMap::default());
    for run in rows.chunk_by(|_, next| line_of(next).is_none()) {
        // A module starts at line 0, which to LLVM means no line.
        let line = line_of(&run[0]).unwrap_or(0).max(1);
        let line_span = run[0].span.start..run[run.len() - 1].span.end;
        for row in run {
            let offset = row.numbers.last().copied().filter(|_| has_offsets);
            let label = row.label.or(offset).unwrap_or("");
            labels.insert(label, steps.len());
            let opcode = if row.opcode == "CALL_INTRINSIC_1" { row.detail } else { row.opcode };
            let ops = match meaning(opcode) {
                [] => &[BytecodeOp::Unsupported("")],
                ops => ops,
            };
            for (index, &op) in ops.iter().enumerate() {
                let (mut arg, mut detail) = (row.arg, row.detail);
                if ops.len() == 2 && matches!(op, BytecodeOp::LoadLocal | BytecodeOp::StoreLocal) {
                    arg = if index == 0 { arg >> 4 } else { arg & 15 };
                    detail = trim(detail.split(',').nth(index).unwrap_or(""));
                } else if op == BytecodeOp::LoadGlobal {
                    let mut names = detail.split('+').map(trim);
                    detail = names.find(|&name| name != "NULL").unwrap_or("NULL");
                }
                let (span, line_span) = (row.span.clone(), line_span.clone());
                steps.push(BytecodeStep {
                    op,
                    opcode,
                    arg,
                    detail,
                    label,
                    target: 0,
                    span,
                    line,
                    line_span,
                });
            }
        }
    }
    for step in steps.iter_mut().filter(|step| step.op.jumps()) {
        let target = step.detail.split_whitespace().nth(1).and_then(|label| labels.get(label));
        step.target = *target.ok_or_else(|| step.error("the listing lacks this jump's target"))?;
    }
    Ok(steps)
}

impl BytecodeStep<'_> {
    pub fn error(&self, message: impl AsRef<str>) -> Diagnostic {
        Diagnostic::error(self.span.clone(), format!("{} (line {})", message.as_ref(), self.line))
    }

    pub fn unsupported(&self, purpose: &str) -> Diagnostic {
        self.error(match purpose {
            "" => format!("the opcode `{}` is not supported", self.opcode),
            _ => format!("there is no support for {purpose}, which `{}` is for", self.opcode),
        })
    }
}
