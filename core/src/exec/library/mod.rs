//! The functions that a program may declare without defining: the everyday C library, the SysY
//! runtime, and irstep's own runtime calls. They work on the machine's memory and buffers alone.

mod args;
mod format;
mod known;
mod scan;
mod stdio;
mod stdlib;
mod string;
mod sysy;

pub use known::is_known_to_llvm;
pub use stdio::stream_named;

use super::{Argument, Cell, CellState, Machine, Shape, Step, intrinsics, unsupported};
use crate::ir::{Flags, Header, Module, Symbol, Type};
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
    /// The last numbers of `rand`; empty until it is seeded.
    random: std::collections::VecDeque<u32>,
    /// The library's own variables, by the function that gives their address.
    variables: Vec<(&'static str, Cell)>,
}

impl Runtime {
    pub fn new(stdin: Rc<[u8]>) -> Runtime {
        Runtime { stdin, ..Runtime::default() }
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

pub fn find(name: &str) -> Option<Routine> {
    let name = name.trim_start_matches("__isoc99_").trim_start_matches("__isoc23_");
    let finders = [stdio::find, string::find, stdlib::find, sysy::find];
    finders.iter().find_map(|find| find(name)).or(math_family(name).map(|_| math as Routine))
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

/// The intrinsic that does the same as a function of `<math.h>`.
fn math_family(name: &str) -> Option<&str> {
    const EXACT: [&str; 17] = [
        "fabs",
        "copysign",
        "sqrt",
        "floor",
        "ceil",
        "trunc",
        "round",
        "rint",
        "nearbyint",
        "lround",
        "llround",
        "lrint",
        "llrint",
        "fmod",
        "fma",
        "ldexp",
        "roundeven",
    ];
    let family = |name: &'_ str| match name {
        "fmin" => Some("minnum"),
        "fmax" => Some("maxnum"),
        _ => EXACT.into_iter().find(|&exact| exact == name),
    };
    let stems = [Some(name), name.strip_suffix('f')].into_iter().flatten();
    stems
        .filter_map(|stem| family(stem).or(intrinsics::float::approximate(stem).map(|_| stem)))
        .next()
}

fn math(machine: &mut Machine, args: &mut Args) -> Step<Cell> {
    let family = math_family(args.name).expect("it was found by this name");
    match intrinsics::lanewise(machine, family, Flags::empty(), args.rest, &args.result)?.as_deref()
    {
        Some(&[result]) => Ok(result),
        _ => args.misdeclared(),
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
