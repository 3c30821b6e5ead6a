//! Proves that a run never ends, by seeing it come back to a state that it was in.

use crate::exec::{Cell, Contents, Life, Machine, Origin, Step};

/// The longest round of a loop that is recognised, in instructions.
const MAX_PERIOD: u64 = 4096;

/// Where each frame stands, and what its registers hold.
struct ControlState {
    positions: Vec<(crate::ir::Symbol, usize)>,
    registers: Vec<Cell>,
}

impl Machine {
    /// Runs on for a while, and gives whether the run has repeated a state, and so will for ever.
    pub fn repeats_itself(&mut self) -> Step<bool> {
        let start = ControlState {
            positions: self.frames.iter().map(|frame| (frame.code.name, frame.pc)).collect(),
            registers: self.registers.clone(),
        };
        // Memory is costly to copy, so that waits until the registers have come round once.
        if !self.comes_back_to(&start)? {
            return Ok(false);
        }
        let clock = |machine: &Machine| machine.audit.as_ref().map(|audit| audit.clock_readings);
        let (memory, runtime, time) = (self.living_memory(), self.runtime.clone(), clock(self));
        Ok(self.comes_back_to(&start)?
            && self.runtime.is_in_state_of(&runtime)
            && clock(self) == time
            && self.living_memory() == memory)
    }

    fn comes_back_to(&mut self, state: &ControlState) -> Step<bool> {
        for _ in 0..MAX_PERIOD.min(self.executed / 4) {
            self.run(1)?;
            let positions = self.frames.iter().map(|frame| (frame.code.name, frame.pc));
            if positions.rev().eq(state.positions.iter().rev().copied())
                && self.registers == state.registers
            {
                return Ok(true);
            }
        }
        Ok(false)
    }

    fn living_memory(&self) -> Vec<(Origin, Life, Contents)> {
        let living = self.memory.objects().filter(|object| object.extent.life != Life::Dead);
        living.map(|it| (it.extent.origin, it.extent.life, it.contents.clone())).collect()
    }
}
