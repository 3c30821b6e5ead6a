//! Which pointers keep which buffer alive.
//!
//! Every pointer that may lead into a buffer has one holder. That is the `malloc` which it stems
//! from or, where different buffers meet, the phi or the `select` that chooses among them.

use crate::Map;
use crate::analysis::{Cfg, DomTree};
use crate::ir::{Function, Inst, Module, Opcode, Use, Value};
use crate::passes::lowering::capture::{Captures, Role};
use rustc_hash::{FxHashMap, FxHashSet};
use std::collections::BTreeSet;

pub struct Holders {
    pub tree: DomTree,
    /// Each holder, and the `malloc`s whose buffer it may hold.
    pub sources: Map<Inst, BTreeSet<Inst>>,
    /// The uses, by instruction and operand, through which a buffer escapes.
    pub escapes: FxHashSet<(Inst, usize)>,
    holder: FxHashMap<Inst, Inst>,
    /// The place of each pointer in reverse postorder.
    rank: FxHashMap<Inst, usize>,
}

impl Holders {
    pub fn new(
        func: &Function,
        module: &mut Module,
        cfg: &Cfg,
        buffers: &[Inst],
        captures: &mut Captures,
    ) -> Holders {
        let tree = DomTree::new(cfg);
        let (mut origins, mut escapes) =
            (FxHashMap::<_, BTreeSet<_>>::default(), FxHashSet::default());
        let mut work: Vec<_> = buffers.iter().map(|&buffer| (buffer, buffer)).collect();
        while let Some((pointer, buffer)) = work.pop() {
            if !origins.entry(pointer).or_default().insert(buffer) {
                continue;
            }
            for used in func.uses(pointer).filter(|&at| tree.is_reachable(func.block_of_use(at))) {
                match captures.role(func, module, used) {
                    Role::Derives => work.push((used.user, buffer)),
                    Role::Keeps => _ = escapes.insert((used.user, used.index)),
                    Role::Borrows => {}
                }
            }
        }
        let code = cfg.reverse_postorder().into_iter().flat_map(|block| func.code(block));
        let pointers: Vec<Inst> = code.filter(|inst| origins.contains_key(inst)).collect();
        let rank = pointers.iter().copied().zip(0..).collect();
        let mut this =
            Holders { tree, sources: Map::default(), escapes, holder: FxHashMap::default(), rank };
        let own = this.assign(func, &pointers, buffers.iter().copied().collect());
        let holders = pointers.into_iter().filter(|pointer| own.contains(pointer));
        this.sources = holders.map(|holder| (holder, origins[&holder].clone())).collect();
        this
    }

    /// Hopes that each merge has one holder behind all its inputs, and makes those where that fails
    /// holders of their own, until it holds. Gives all holders.
    fn assign(
        &mut self,
        func: &Function,
        pointers: &[Inst],
        mut own: FxHashSet<Inst>,
    ) -> FxHashSet<Inst> {
        loop {
            self.holder.clear();
            for &pointer in pointers {
                let inherited = self.inputs(func, pointer).into_iter().find_map(|at| self.of(at));
                let holder = inherited.filter(|_| !own.contains(&pointer)).unwrap_or(pointer);
                self.holder.insert(pointer, holder);
            }
            let mixes = |&pointer: &Inst| {
                let (holder, inputs) = (self.holder[&pointer], self.inputs(func, pointer));
                !own.contains(&pointer)
                    && (holder == pointer || inputs.iter().any(|&at| self.of(at) != Some(holder)))
            };
            // Later ones may only seem mixed because of the first.
            let Some(mixed) = pointers.iter().copied().find(mixes) else { return own };
            own.insert(mixed);
        }
    }

    /// What `pointer` is derived from.
    fn inputs(&self, func: &Function, pointer: Inst) -> Vec<Value> {
        let operands = func.operands(pointer);
        match func[pointer].opcode {
            Opcode::Phi => {
                let taken =
                    func.incoming(pointer).filter(|&(_, from)| self.tree.is_reachable(from));
                taken.map(|(value, _)| value).collect()
            }
            Opcode::Select => operands[1..].to_vec(),
            Opcode::Call => vec![operands[1]],
            _ => vec![operands[0]],
        }
    }

    pub fn of(&self, value: Value) -> Option<Inst> {
        self.holder.get(&value.as_inst()?).copied()
    }

    pub fn escapes_by(&self, Use { user, index }: Use) -> bool {
        self.escapes.contains(&(user, index))
    }

    /// Whether two holders that are live together may hold the same buffer. The later one cannot
    /// if it is a `malloc`, whose buffer is new.
    pub fn may_share(&self, a: Inst, b: Inst) -> bool {
        let later = if self.rank[&a] > self.rank[&b] { a } else { b };
        a != b
            && !self.sources[&later].contains(&later)
            && !self.sources[&a].is_disjoint(&self.sources[&b])
    }
}
