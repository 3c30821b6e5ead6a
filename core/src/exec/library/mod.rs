//! The functions that a program may declare without defining: the everyday C library, the SysY
//! runtime, and irstep's own runtime calls. They work on the machine's memory and buffers alone.

mod args;
mod decimal;
mod errno;
mod format;
mod known;
mod math;
mod numbers;
mod scan;
mod stdio;
mod stdlib;
mod string;
mod sysy;

pub use known::is_known_to_llvm;
pub use stdio::stream_named;

use super::{Argument, Cell, CellState, Machine, Shape, Step, unsupported};
use crate::ir::{Header, Module, Symbol, Type};
use args::Args;
use std::rc::Rc;

/// A library function. Its result is cut to the type that it is called with.
pub type Routine = fn(&mut Machine, &mut Args) -> Step<Cell>;

/// Takes the output so far, and gives more input.
type Refill = Rc<dyn Fn(Vec<u8>) -> Vec<u8>>;

/// The world outside the program.
#[derive(Clone, Default)]
pub struct Runtime {
    pub stdout: Vec<u8>,
    pub stderr: Vec<u8>,
    stdin: Rc<[u8]>,
    /// How much of `stdin` has been read.
    pub position: usize,
    pub(super) more_input: Option<Refill>,
    has_met_end: bool,
    /// The program has ended by `_exit`.
    pub(super) skips_destructors: bool,
    /// The last numbers of `rand`; empty until it is seeded.
    random: std::collections::VecDeque<u32>,
    /// The library's own variables, by the function that gives their address.
    variables: Vec<(&'static str, Cell)>,
    /// The value of `errno`, until that is one of `variables`.
    errno: Cell,
}

impl Runtime {
    pub fn new(stdin: Rc<[u8]>) -> Runtime {
        Runtime { stdin, ..Runtime::default() }
    }

    fn variable(&self, name: &str) -> Option<Cell> {
        self.variables.iter().find(|&&(known, _)| known == name).map(|&(_, address)| address)
    }

    /// Whether nothing has been read, written or drawn since `earlier`.
    pub(super) fn is_in_state_of(&self, earlier: &Runtime) -> bool {
        let progress =
            |it: &Runtime| (it.stdout.len(), it.stderr.len(), it.position, it.has_met_end);
        progress(self) == progress(earlier)
            && self.errno == earlier.errno
            && self.random == earlier.random
            && self.stdin == earlier.stdin
    }

    /// The next byte of the input, which stays unread.
    fn peek(&mut self) -> Option<u8> {
        if let Some(more) = self.more_input.clone().filter(|_| self.position == self.stdin.len()) {
            let bytes = more(std::mem::take(&mut self.stdout));
            self.more_input = Some(more).filter(|_| !bytes.is_empty());
            (self.stdin, self.position) = (bytes.into(), 0);
        }
        self.has_met_end |= self.position == self.stdin.len();
        self.stdin.get(self.position).copied()
    }

    fn read(&mut self) -> Option<u8> {
        self.peek().inspect(|_| self.position += 1)
    }
}

impl numbers::Source for Runtime {
    fn peek(&mut self) -> Option<u8> {
        Runtime::peek(self)
    }

    fn skip(&mut self) {
        self.read();
    }
}

pub fn find(name: &str) -> Option<Routine> {
    let finders = [stdio::find, string::find, stdlib::find, errno::find, sysy::find, math::find];
    finders.iter().find_map(|find| find(bare_name(name)))
}

/// Without the prefix by which glibc tells the rules of one C standard from another's.
fn bare_name(name: &str) -> &str {
    name.trim_start_matches("__isoc99_").trim_start_matches("__isoc23_")
}

pub fn call(
    machine: &mut Machine,
    routine: Routine,
    name: Symbol,
    args: &[Argument],
    result: &Rc<Shape>,
) -> Step<Vec<Cell>> {
    let program = machine.program.clone();
    let value = routine(machine, &mut Args::new(&program.module[name], args, result.clone()))?;
    match result.single() {
        Some(leaf) => {
            Ok(vec![Cell { bits: value.bits & crate::arith::narrow::mask(leaf.width), ..value }])
        }
        None if result.cells == 0 => Ok(Vec::new()),
        None => unsupported(format!(
            "`@{}` is declared with a result that it does not have",
            &program.module[name]
        )),
    }
}

/// A signed result.
fn number(value: i64) -> Step<Cell> {
    Ok(Cell::plain(value as u64))
}

/// A result that another run or another library would give differently.
fn arbitrary(value: i64) -> Step<Cell> {
    Ok(Cell::plain(value as u64).with(CellState::VAGUE))
}

/// Gives bodies to the library functions that call back into the program, as only IR can do that.
pub fn link_callers(module: &mut Module) {
    let is_wanted =
        module.find_function("qsort").is_some_and(|name| module.functions[&name].is_declaration());
    if is_wanted && let Ok(body) = crate::text::parse_function(module, include_str!("qsort.ll")) {
        module.functions.insert(body.header().name, body.into());
        let memmove = module.symbol("memmove");
        module.declare(Header::new(memmove, Type::PTR, &[Type::PTR, Type::PTR, Type::I64]));
    }
}
