//! One run of one function, as the command line and the page see it.

use super::memory::ObjectExtent;
use super::{
    Argument, Cell, CellState, Ending, Limits, Machine, ObjectKind, Program, Scalar, Step, Stop,
};
use crate::ir::{ConstKind, Module, Symbol, Type};
use crate::text::{Printer, parse_function};
use std::rc::Rc;

/// A run that can be paused, copied and resumed.
#[derive(Clone)]
pub struct Run {
    pub(super) machine: Machine,
    is_program: bool,
    /// How the program has ended, while its destructors run.
    exit: Option<Stop>,
    pub(super) ending: Option<Ending>,
}

impl Run {
    /// Prepares a call of `function`. `args` are constants for its parameters, such as `42` or
    /// `null`; for a `@main(argc, argv)` they are the words of its command line.
    pub fn start(
        module: Module,
        function: Symbol,
        args: &[String],
        stdin: Vec<u8>,
        limits: Limits,
    ) -> Result<Run, String> {
        Run::prepare(module, function, Some(args), stdin, limits)
    }

    /// Without `args`, the function gets small ones that are made up.
    pub(crate) fn prepare(
        mut module: Module,
        function: Symbol,
        args: Option<&[String]>,
        stdin: Vec<u8>,
        limits: Limits,
    ) -> Result<Run, String> {
        let (takes_samples, args) = (args.is_none(), args.unwrap_or_default());
        super::target::adopt_layout(&mut module)?;
        let name = module[function].to_owned();
        let body = module.functions.get(&function).filter(|body| !body.is_declaration());
        let params: Vec<Type> = body
            .ok_or(format!("`@{name}` has no body to run"))?
            .header()
            .params
            .iter()
            .map(|param| param.ty)
            .collect();
        let is_program = name == "main";
        let takes_words = is_program
            && (args.is_empty() || params.is_empty() || params.get(1) == Some(&Type::PTR));
        if !takes_words && !takes_samples && args.len() != params.len() {
            return Err(format!("`@{name}` takes {} arguments, not {}", params.len(), args.len()));
        }
        let literals = args
            .iter()
            .zip(&params)
            .filter(|_| !takes_words)
            .map(|(arg, &ty)| literal(&mut module, ty, arg));
        let literals = literals.collect::<Result<Vec<_>, _>>()?;
        let mut machine = Machine::new(Program::new(module, false), limits, stdin.into());
        let mut begin = || {
            let values = if takes_words {
                machine.command_line(&params, args)?
            } else if takes_samples {
                machine.samples(&params)?
            } else {
                literals.iter().map(|&arg| machine.constant(arg)).collect::<Step<_>>()?
            };
            if is_program {
                machine.start_program(function, &values)
            } else {
                machine.start(function, &values)
            }
        };
        let ending = begin().err().map(|stop| machine.ending(*stop, is_program));
        Ok(Run { machine, is_program, exit: None, ending })
    }

    /// Has `more` called whenever the program wants input that it has not got. It is given the
    /// output so far, to show a prompt, and gives nothing at the end of the input.
    pub fn read_from(&mut self, more: impl Fn(Vec<u8>) -> Vec<u8> + 'static) {
        self.machine.runtime.more_input = Some(Rc::new(more));
    }

    /// Runs about `steps` instructions. None means that there are more.
    pub fn advance(&mut self, steps: u64) -> Option<Ending> {
        self.advance_until(steps, None);
        self.ending.clone()
    }

    pub(super) fn advance_until(&mut self, steps: u64, function: Option<Symbol>) {
        let end = self.machine.executed.saturating_add(steps);
        let is_watched = |running| Some(running) == function;
        let pauses_in: Option<&dyn Fn(Symbol) -> bool> = function.and(Some(&is_watched));
        while self.ending.is_none() {
            let left = end.saturating_sub(self.machine.executed);
            let Err(stop) = self.machine.run_until(left, pauses_in) else { return };
            let stop = self.wind_down(*stop);
            self.ending = stop.map(|stop| self.machine.ending(stop, self.is_program));
        }
    }

    /// What ends the run. None if the program's destructors must run first.
    fn wind_down(&mut self, stop: Stop) -> Option<Stop> {
        match (&stop, self.exit.take()) {
            (Stop::Returned(_), Some(exit)) => Some(exit),
            (Stop::Returned(_) | Stop::Exited(_), None)
                if self.is_program && !self.machine.runtime.skips_destructors =>
            {
                match self.machine.start_destructors() {
                    Ok(true) => self.exit.replace(stop),
                    Ok(false) => Some(stop),
                    Err(failure) => Some(*failure),
                }
            }
            _ => Some(stop),
        }
    }

    /// What has gone to standard output and to standard error since the last call.
    pub fn take_output(&mut self) -> (Vec<u8>, Vec<u8>) {
        let runtime = &mut self.machine.runtime;
        (std::mem::take(&mut runtime.stdout), std::mem::take(&mut runtime.stderr))
    }

    pub fn executed(&self) -> u64 {
        self.machine.executed
    }
}

/// Reads an argument as the parser reads any constant.
fn literal(module: &mut Module, ty: Type, text: &str) -> Result<crate::ir::Const, String> {
    let shown = Printer::new(module).type_text(ty);
    let bare = text.trim().strip_prefix(&format!("{shown} ")).unwrap_or(text);
    let wrong = |cause: &str| format!("the argument `{text}` is no `{shown}`: {cause}");
    let function = parse_function(module, &format!("define {shown} @f() {{ ret {shown} {bare} }}"))
        .map_err(|error| wrong(&error.message))?
        .unpack();
    let value =
        function.all_code().next().and_then(|ret| function.operands(ret).first()?.as_const());
    let is_unknown = |kind: &ConstKind| matches!(kind, ConstKind::Global(name) if !module.functions.contains_key(name) && !module.decls.globals.contains_key(name));
    value
        .filter(|&value| !module.any_part(value, &mut { is_unknown }))
        .ok_or_else(|| wrong("the module has no such global"))
}

impl Machine {
    /// The arguments of `@main`, for a command line of `words`.
    pub fn command_line(&mut self, params: &[Type], words: &[String]) -> Step<Vec<Argument>> {
        let (bits, count) = (self.program.pointer_bits, words.len() as u64 + 1);
        let word = u64::from(bits / 8);
        let list = self.memory.allocate(
            ObjectExtent::new(ObjectKind::Global, (count + 1) * word, word),
            CellState::empty(),
        )?;
        for (text, index) in
            ["program"].into_iter().chain(words.iter().map(String::as_str)).zip(0..)
        {
            let string = self.memory.allocate(
                ObjectExtent::new(ObjectKind::Global, text.len() as u64 + 1, 1),
                CellState::empty(),
            )?;
            self.contents_mut(string.origin).write_bytes(0, text.as_bytes());
            self.put(list.plus(index * word), bits, string)?;
        }
        let argument = |(position, &ty): (usize, &Type)| {
            let shape = self.program.shape(ty)?;
            let cells = match (position, shape.single().map(|leaf| leaf.scalar)) {
                (0, Some(Scalar::Int)) => {
                    vec![Cell::plain(count & crate::arith::narrow::mask(shape.leaves[0].width))]
                }
                (1, Some(Scalar::Pointer(_))) => vec![list],
                // The environment is empty.
                (2, Some(Scalar::Pointer(_))) => vec![list.plus(count * word)],
                _ => shape.filled(|_| Cell::plain(0)),
            };
            Ok(Argument { shape, cells })
        };
        params.iter().enumerate().map(argument).collect()
    }
}
