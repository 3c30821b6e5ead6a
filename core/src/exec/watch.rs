//! A run that moves by single instructions of one function, and whose values can be looked at.

use super::code::Operand;
use super::memory::{Life, ObjectExtent};
use super::{
    Argument, Cell, CellState, Ending, Leaf, Machine, ObjectKind, Origin, Run, Scalar, Step,
};
use crate::ir::{Detail, FloatKind, Inst, Symbol, Type, Value};
use rustc_hash::FxHashMap;

/// What made-up numbers are, by position. They differ, and a loop over any of them is short.
const SAMPLES: [u8; 4] = [5, 3, 2, 4];
/// The size of the zeroed block that a made-up pointer points to.
const SAMPLE_BYTES: u64 = 4096;
/// How much of the end of each output stream is kept.
const KEPT_OUTPUT_BYTES: usize = 1024;

#[derive(Clone)]
pub struct Watched {
    run: Run,
    function: Symbol,
    /// How many instructions of the function have been started.
    pub moves: u32,
    /// By depth, the latest branch that the function's frame has taken.
    branches: Vec<Option<Inst>>,
}

/// One frame, in words.
pub struct Snapshot {
    /// 1 for the function that was called first.
    pub depth: usize,
    /// The instruction that runs next or, in a caller, its call.
    pub next: Inst,
    /// The latest terminator that it has started.
    pub branch: Option<Inst>,
    /// Each argument, and each instruction's latest result. One that has not run is poison.
    pub values: FxHashMap<Value, String>,
    /// What the stack slots for single values hold.
    pub contents: FxHashMap<Inst, String>,
    /// The ends of standard output and standard error.
    pub output: [String; 2],
}

impl Watched {
    pub fn new(run: Run, function: Symbol) -> Watched {
        Watched { run, function, moves: 0, branches: Vec::new() }
    }

    pub fn ending(&self) -> Option<&Ending> {
        self.run.ending.as_ref()
    }

    /// How many frames there are.
    pub fn depth(&self) -> usize {
        self.run.machine.frames.len()
    }

    /// Runs until `moves` have been made and the next is due, or to the end, and tells `visit` of
    /// each. False if that takes more than about `budget` instructions.
    pub fn seek(&mut self, moves: u32, budget: u64, mut visit: impl FnMut(Inst)) -> bool {
        let pause = self.run.executed().saturating_add(budget);
        loop {
            let machine = &self.run.machine;
            let frame = machine.frames.last().filter(|frame| frame.code.name == self.function);
            let next = frame.map(|frame| (frame.pc, &frame.code.plans[frame.pc]));
            let is_there = self.run.ending.is_some() || (next.is_some() && self.moves >= moves);
            if is_there || machine.executed >= pause {
                self.trim_output();
                return is_there;
            }
            match next {
                Some((pc, plan)) => {
                    let (inst, opcode, depth) = (plan.inst, plan.data.opcode, self.depth());
                    visit(inst);
                    self.moves += 1;
                    self.run.advance_until(1, None);
                    // No branch leads to the first instruction, so the frame is a new one.
                    self.branches.truncate(depth + usize::from(pc > 0));
                    self.branches.resize(depth + 1, None);
                    if opcode.is_terminator() {
                        self.branches[depth] = Some(inst);
                    }
                }
                None => self.run.advance_until(pause - machine.executed, Some(self.function)),
            }
        }
    }

    fn trim_output(&mut self) {
        let runtime = &mut self.run.machine.runtime;
        for stream in [&mut runtime.stdout, &mut runtime.stderr] {
            stream.drain(..stream.len().saturating_sub(KEPT_OUTPUT_BYTES));
        }
    }

    /// The frame at `depth`, if there is one. `name` says what a value is called.
    pub fn snapshot(&self, depth: usize, name: impl Fn(Value) -> String) -> Option<Snapshot> {
        let machine = &self.run.machine;
        let frame = machine.frames.get(depth.checked_sub(1)?)?;
        let read = |operand: &Operand| {
            let cells = &machine.registers[frame.base + operand.reg as usize..];
            Argument { shape: operand.shape.clone(), cells: cells[..operand.shape.cells].to_vec() }
        };
        let code = &frame.code;
        let params = code.params.iter().zip(0..).map(|((at, _), index)| (Value::Arg(index), at));
        let results = code.plans.iter().map(|plan| (plan.inst.into(), &plan.result));
        let phis = code.phis.iter().map(|(phi, at)| (Value::Inst(*phi), at));
        let all = params.clone().chain(results).chain(phis).filter(|(_, at)| at.shape.cells > 0);

        // A pointer is named after the slot or the argument that leads to its object.
        let slots = code.plans.iter().filter_map(|plan| match plan.data.detail {
            Detail::Alloca { ty, .. } => Some((plan.inst, ty, read(&plan.result).cells[0])),
            _ => None,
        });
        let given = params.filter_map(|(value, at)| Some((value, *read(at).cells.first()?)));
        let roots: FxHashMap<Origin, (Value, u64)> = given
            .chain(slots.clone().map(|(slot, _, pointer)| (slot.into(), pointer)))
            .filter(|(_, pointer)| machine.program.name_of(pointer.origin).is_none())
            .map(|(value, pointer)| (pointer.origin, (value, pointer.bits)))
            .collect();
        let show = |value: &Argument, own: Option<Value>| {
            machine.show(value, &|origin| {
                let &(root, start) = roots.get(&origin).filter(|(root, _)| Some(*root) != own)?;
                Some((name(root), start))
            })
        };
        let content =
            |(slot, ty, pointer)| Some((slot, show(&machine.slot_content(pointer, ty)?, None)));
        let output = [&machine.runtime.stdout, &machine.runtime.stderr];
        Some(Snapshot {
            depth,
            next: code.plans[frame.pc].inst,
            branch: self.branches.get(depth).copied().flatten().filter(|_| frame.pc > 0),
            values: all.map(|(value, at)| (value, show(&read(at), Some(value)))).collect(),
            contents: slots.filter_map(content).collect(),
            output: output.map(|bytes| String::from_utf8_lossy(bytes).into_owned()),
        })
    }
}

impl Machine {
    /// The plain scalar in a live stack slot. Unlike a load, this leaves no trace.
    fn slot_content(&self, slot: Cell, ty: Type) -> Option<Argument> {
        let shape = self.program.shape(ty).ok()?;
        let (leaf, extent) = (shape.single()?, self.extent_of(slot)?);
        let is_there = extent.life == Life::Alive && extent.size >= shape.size;
        (is_there && leaf.width % 8 == 0 && !self.program.is_big_endian).then_some(())?;
        let read =
            |as_pointer| self.contents(extent.origin).read_plain(0, leaf.width / 8, as_pointer);
        let cell = read(false).or_else(|| read(true).filter(|_| leaf.is_pointer()))?;
        Some(Argument { shape, cells: vec![cell] })
    }

    /// Small arguments for a function that was given none.
    pub(super) fn samples(&mut self, params: &[Type]) -> Step<Vec<Argument>> {
        let mut samples = SAMPLES.into_iter().cycle();
        let mut arguments = Vec::new();
        for &ty in params {
            let shape = self.program.shape(ty)?;
            let mut cells = shape.filled(|_| Cell::plain(0));
            for (leaf, sample) in shape.leaves.iter().zip(&mut samples) {
                cells[leaf.cell] = self.sample(leaf, sample)?;
            }
            arguments.push(Argument { shape, cells });
        }
        Ok(arguments)
    }

    fn sample(&mut self, leaf: &Leaf, number: u8) -> Step<Cell> {
        Ok(Cell::plain(match leaf.scalar {
            Scalar::Int => u64::from(number) & crate::arith::narrow::mask(leaf.width.min(64)),
            Scalar::Float(FloatKind::Single) => f32::from(number).to_bits().into(),
            Scalar::Float(FloatKind::Double) => f64::from(number).to_bits(),
            Scalar::Float(_) => 0,
            Scalar::Pointer(_) => {
                let block = ObjectExtent::new(ObjectKind::Heap, SAMPLE_BYTES, 64);
                return self.memory.allocate(block, CellState::empty());
            }
        }))
    }
}
