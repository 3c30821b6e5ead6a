//! Moves each `alloca` of a constant size to the entry block, where it runs once and takes a fixed
//! place in the frame. Simple front ends emit one wherever a variable is declared.
//!
//! An `alloca` in a loop makes a new object in each iteration. It stays if its address is kept,
//! since the program could then hold two of those objects at once.

use super::{PassContext, args};
use crate::analysis::{Nest, constant};
use crate::ir::{Flags, Function, Inst, Module, Opcode, Position, Value};
use rustc_hash::FxHashSet;

pub fn run(func: &mut Function, cx: &mut PassContext) {
    let Some(entry) = func.entry() else { return };
    let is_alloca = |inst: &Inst| func[*inst].opcode == Opcode::Alloca;
    let slots: Vec<Inst> =
        func.blocks().skip(1).flat_map(|block| func.code(block)).filter(is_alloca).collect();
    if slots.is_empty() {
        return;
    }
    // Ahead of every call, since `llvm.stackrestore` frees what follows its `llvm.stacksave`.
    let early = func.code(entry).take_while(|&inst| func[inst].opcode != Opcode::Call);
    let mut position =
        early.filter(is_alloca).last().map_or(Position::Start(entry), Position::After);
    let repeats = Nest::new(func).may_repeat(func);
    for slot in slots {
        let is_constant = |count: &Value| constant(cx.module, *count).is_some();
        let in_loop = func.block_of(slot).is_some_and(|block| repeats[block]);
        if !func.operands(slot).iter().all(is_constant) {
            cx.missed("{} stays: its size is not a constant.", args![slot]);
        } else if func[slot].flags.contains(Flags::INALLOCA) {
            cx.missed("{} stays: it holds the arguments of a call.", args![slot]);
        } else if let Some(keeper) = in_loop.then(|| keeper(func, cx.module, slot)).flatten() {
            cx.missed(
                "{} stays: each iteration makes a new object, and {} may keep its address.",
                args![slot, keeper],
            );
        } else {
            let why =
                if in_loop { "no iteration keeps its address" } else { "it runs at most once" };
            cx.applied("Moved {} to {}: its size is a constant, and {}.", args![slot, entry, why]);
            cx.builder(func).at(position).move_here(slot);
            position = Position::After(slot);
        }
    }
}

/// An instruction that does more with the address of `slot` than to read or write through it.
fn keeper(func: &Function, module: &Module, slot: Inst) -> Option<Inst> {
    let (mut work, mut end, mut is_restarted) = (vec![slot], None, false);
    let mut seen = FxHashSet::default();
    while let Some(address) = work.pop() {
        for used in func.uses(address) {
            let intrinsic = module.intrinsic(func, used.user).unwrap_or_default();
            match (func[used.user].opcode, used.index) {
                (Opcode::Load, _) | (Opcode::Store, 1) => {}
                (Opcode::GetElementPtr | Opcode::BitCast, 0) => {
                    work.extend(seen.insert(used.user).then_some(used.user));
                }
                _ if intrinsic.starts_with("lifetime.start") => is_restarted = true,
                _ if intrinsic.starts_with("lifetime.end") => end = Some(used.user),
                _ if ["memset.p", "memcpy.", "memmove."]
                    .iter()
                    .any(|m| intrinsic.starts_with(m)) => {}
                _ => return Some(used.user),
            }
        }
    }
    // A lifetime that ends and never starts again would be over for all later iterations.
    end.filter(|_| !is_restarted)
}
