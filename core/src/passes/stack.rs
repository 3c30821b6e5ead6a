//! How much stack a pass may add to a program.
//!
//! A slot of the entry block takes its space for the whole of each call. So a pass that moves or
//! copies slots there makes the frame larger, and every call that is in progress pays for that.
//! A program that fitted its stack must still fit it, so the growth is bounded.

use crate::analysis::CallGraph;
use crate::ir::{Detail, Function, Inst, Module, Symbol};
use rustc_hash::FxHashMap;

/// The bytes that may be added where the stack holds them only once.
pub const MAX_GROWTH: u64 = 65_536;
/// The bytes that may be added to a frame of which recursion can stack up many.
pub const MAX_RECURSIVE_GROWTH: u64 = 256;

/// The bytes of stack that `inst` takes, if it is an `alloca` of a constant size.
pub fn slot_bytes(func: &Function, module: &Module, inst: Inst) -> Option<u64> {
    let Detail::Alloca { ty, align } = func[inst].detail else { return None };
    let count = match func.operands(inst) {
        [count] => module.as_int(count.as_const()?)?.to_u64().unwrap_or(u64::MAX),
        _ => 1,
    };
    // A scalable vector has no layout, and is at most this large.
    let size = module.layout(ty).map_or(256, |layout| layout.size);
    Some(size.saturating_mul(count).max(align.map_or(0, |align| align.bytes())))
}

/// Shares [`MAX_GROWTH`] among the functions of each chain of calls. Callees must go first.
pub struct StackBudget<'a> {
    graph: &'a CallGraph,
    /// The most that any chain of calls from a function has gained, its own frame included.
    gained: FxHashMap<Symbol, u64>,
}

impl StackBudget<'_> {
    pub fn new(graph: &CallGraph) -> StackBudget<'_> {
        StackBudget { graph, gained: FxHashMap::default() }
    }

    /// Lends `grow` the bytes that the frame of `function` may gain. It subtracts what it uses.
    pub fn spend(&mut self, function: Symbol, grow: impl FnOnce(&mut u64)) {
        let callees = self.graph.callees(function).iter();
        let below = callees.filter_map(|callee| self.gained.get(callee)).max().map_or(0, |&it| it);
        let granted = match self.graph.may_recur(function) {
            true => MAX_RECURSIVE_GROWTH.min(MAX_GROWTH - below),
            false => MAX_GROWTH - below,
        };
        let mut room = granted;
        grow(&mut room);
        self.gained.insert(function, below + granted - room);
    }
}
