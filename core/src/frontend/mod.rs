//! Front ends: programs that are not IR yet.

mod c;
mod lines;
mod python;

use crate::Map;
use crate::ir::{Module, Symbol};
use crate::text::Diagnostic;
use crate::trace::Remark;
use serde::{Deserialize, Serialize};
use std::ops::Range;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum Language {
    C,
    /// What `python -m dis` prints.
    Bytecode,
}

/// What came of a program.
#[derive(Debug, Default)]
pub struct Compiled {
    /// None if there is an error among the diagnostics.
    pub module: Option<Module>,
    pub diagnostics: Vec<Diagnostic>,
    /// What the front end says of each function. They are the remarks of step 0.
    pub remarks: Map<Symbol, Vec<Remark>>,
    pub stretches: Vec<Stretch>,
}

/// The text behind the instructions of one function that have one source line.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Stretch {
    pub function: Symbol,
    pub line: u32,
    pub span: Range<usize>,
}

impl Language {
    /// None for IR, and for whatever the IR's parser can name better.
    pub fn of(text: &str) -> Option<Language> {
        match () {
            _ if python::is_listing(text) => Some(Language::Bytecode),
            _ if c::is_c(text) => Some(Language::C),
            _ => None,
        }
    }

    pub fn compile(self, text: &str) -> Compiled {
        match self {
            Language::C => c::compile(text),
            Language::Bytecode => python::compile(text),
        }
    }
}
