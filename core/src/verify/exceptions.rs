//! The rules that tie exception pads to the edges that unwind.

use super::Verifier;
use crate::ir::{Block, Flags, Inst, Opcode};

impl Verifier<'_> {
    /// Checks a terminator or a pad.
    pub(super) fn exceptions(&mut self, inst: Inst, block: Block) {
        let (func, data) = (self.func, &self.func[inst]);
        let needs_personality = data.opcode.is_pad() || data.opcode == Opcode::Resume;
        if needs_personality && !self.module.has_attribute(func.header().attrs, "personality") {
            self.report(
                inst,
                format!("`{}` needs a function with a `personality`", data.opcode.keyword()),
            );
        }
        if data.opcode == Opcode::LandingPad
            && func.operands(inst).is_empty()
            && !data.flags.contains(Flags::CLEANUP)
        {
            self.report(inst, "a `landingpad` needs `cleanup`, `catch` or `filter`");
        }
        let maker = match data.opcode {
            Opcode::CatchRet => Some(Opcode::CatchPad),
            Opcode::CleanupRet => Some(Opcode::CleanupPad),
            Opcode::CatchPad => Some(Opcode::CatchSwitch),
            _ => None,
        };
        if let Some(maker) = maker
            && func.definition(func.operands(inst)[0]).is_none_or(|(def, _)| def.opcode != maker)
        {
            self.report(
                inst,
                format!("`{}` expects the token of a `{}`", data.opcode.keyword(), maker.keyword()),
            );
        }
        if !data.opcode.is_terminator() {
            return;
        }
        for (index, &target) in self.cfg.successors[block].iter().enumerate() {
            let unwinds = match data.opcode {
                Opcode::Invoke => index == 1,
                opcode => matches!(opcode, Opcode::CatchSwitch | Opcode::CleanupRet),
            };
            let is_pad =
                func.first_non_phi(target).is_some_and(|first| func[first].opcode.is_pad());
            if unwinds && !is_pad {
                self.report(
                    inst,
                    format!(
                        "this unwinds to {}, which does not start with a pad such as `landingpad`",
                        self.name(target)
                    ),
                );
            } else if is_pad && !unwinds {
                self.report(
                    inst,
                    format!(
                        "{} starts with an exception pad, so only unwinding may enter it",
                        self.name(target)
                    ),
                );
            }
        }
    }
}
