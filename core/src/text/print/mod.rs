//! Prints IR as LLVM does.
//!
//! On screen a value keeps its number, so renumbering is never a change. What leaves the program
//! is renumbered, and leaves out metadata that the input did not define, so that LLVM accepts it.

mod atoms;
mod function;
mod instruction;
mod module;

pub use function::{FunctionPrinter, Numbering};
pub use module::{print_declarations, print_module, print_module_in_pieces};

use crate::ir::{Declarations, Module, Name, Pool, Symbol};
use rustc_hash::FxHashMap;

/// Prints what does not belong to a function: types, constants, attributes and metadata.
#[derive(Clone, Copy)]
pub struct Printer<'a> {
    pool: &'a Pool,
    decls: &'a Declarations,
    /// Present when the text is for LLVM.
    export: Option<&'a Renumbering>,
    /// The text is for [`parse_function`](super::parse_function), so loose numbers keep their mark.
    is_stored: bool,
}

/// The new numbers of what other functions and globals can name.
#[derive(Default)]
struct Renumbering {
    globals: FxHashMap<Symbol, u32>,
    blocks: FxHashMap<(Symbol, Name), u32>,
}

impl<'a> Printer<'a> {
    pub fn new(module: &'a Module) -> Printer<'a> {
        Printer::of(module, &module.decls)
    }

    pub(crate) fn of(pool: &'a Pool, decls: &'a Declarations) -> Printer<'a> {
        Printer { pool, decls, export: None, is_stored: false }
    }

    pub(crate) fn stored(module: &'a Module) -> Printer<'a> {
        Printer { is_stored: true, ..Printer::new(module) }
    }
}

/// Appends each piece to a `String`: text, an unsigned number in braces, or anything else that can
/// be displayed, in brackets.
macro_rules! put {
    ($out:expr; $($piece:tt)*) => {{ $($crate::text::print::put!(@one $out, $piece);)* }};
    (@one $out:expr, [$shown:expr]) => { _ = std::fmt::Write::write_fmt($out, format_args!("{}", $shown)) };
    (@one $out:expr, {$number:expr}) => { $crate::text::print::number($out, $number.into()) };
    (@one $out:expr, ($text:expr)) => { $out.push_str($text) };
    (@one $out:expr, $text:literal) => { $out.push_str($text) };
}
use put;

/// Numbers are a large part of a function, and this is several times as fast as `Display`.
fn number(out: &mut String, number: u64) {
    match number {
        0..10 => out.push(char::from(b'0' + number as u8)),
        _ => out.push_str(itoa::Buffer::new().format(number)),
    }
}

/// Prints `items` with commas between them.
fn commas<T>(
    out: &mut String,
    items: impl IntoIterator<Item = T>,
    mut print: impl FnMut(T, &mut String),
) {
    for (index, item) in items.into_iter().enumerate() {
        if index > 0 {
            out.push_str(", ");
        }
        print(item, out);
    }
}

/// What `print` appends.
fn text_of(print: impl FnOnce(&mut String)) -> String {
    let mut text = String::new();
    print(&mut text);
    text
}
