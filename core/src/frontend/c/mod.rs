//! C: all of SysY 2022, and the parts of C that its users type without thinking.
//!
//! The lexer and the parser are our own, because a crate for all of C would add more to the page's
//! first load than this whole front end does. The first error ends the work.

mod ast;
mod detect;
mod emit;
mod lexer;
mod literal;
mod macros;
mod number;
mod parse;
mod types;

pub(super) use detect::{dialect_of, is_c};

use super::Compiled;
use crate::text::{Diagnostic, Severity};

/// Whose rules hold where the two languages differ, which is in the types of literals.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Dialect {
    C,
    SysY,
}

pub(super) fn compile(text: &str, dialect: Dialect) -> Compiled {
    let mut warnings = Vec::new();
    macros::expand(text)
        .and_then(|tokens| parse::program(&tokens, dialect, &mut warnings))
        .and_then(|program| emit::program(text, &program, warnings))
        .unwrap_or_else(|error| Compiled { diagnostics: vec![*error], ..Compiled::default() })
}

/// The error is boxed to keep the frames of the recursive functions small.
type Fallible<T> = Result<T, Box<Diagnostic>>;

/// Byte offsets into the text.
#[derive(Clone, Copy, Debug)]
struct SourceSpan {
    start: usize,
    end: usize,
}

impl SourceSpan {
    fn to(self, last: SourceSpan) -> SourceSpan {
        SourceSpan { start: self.start, end: last.end.max(self.end) }
    }

    fn warning(self, message: String) -> Diagnostic {
        Diagnostic { severity: Severity::Warning, span: self.start..self.end, message }
    }

    fn error<T>(self, message: impl Into<String>) -> Fallible<T> {
        Err(Box::new(Diagnostic::error(self.start..self.end, message)))
    }

    /// The error for what may well be C, but is not in the subset.
    fn outside<T>(self, what: &str) -> Fallible<T> {
        self.error(format!("{what} is outside the C that irstep compiles: {CLANG}"))
    }
}

const CLANG: &str = "`clang -S -emit-llvm -fno-discard-value-names FILE.c` makes IR from any C";
