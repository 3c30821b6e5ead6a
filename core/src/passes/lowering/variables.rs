//! Variables for a pass's own use. They are stack slots while the pass edits, and `mem2reg`'s
//! algorithm places their phis when it is done.

use crate::analysis::{Cfg, DomTree, Dominance};
use crate::ir::{Builder, Function, Inst, InstData, Name, Opcode, Position, Type, Use, Value};
use crate::passes::{PassContext, mem2reg};
use rustc_hash::{FxHashMap, FxHashSet};

pub struct Variables {
    slots: Vec<Inst>,
    /// Instructions from this id on are the pass's own.
    first_new: usize,
}

impl Variables {
    pub fn new(func: &Function) -> Variables {
        Variables { slots: Vec::new(), first_new: func.inst_bound() }
    }

    pub fn is_new(&self, inst: Inst) -> bool {
        inst.as_u32() as usize >= self.first_new
    }

    /// Its phis will be named after `name`.
    pub fn declare(&mut self, builder: &mut Builder, ty: Type, name: Name) -> Value {
        let entry = builder.func.entry().expect("the function has a body");
        let slot = builder.scoped(Position::Start(entry), |builder| builder.alloca(ty));
        let inst = slot.as_inst().expect("a slot is an instruction");
        builder.update(inst, |data| data.name = name);
        self.slots.push(inst);
        slot
    }

    /// Passes the result of `inst` to `uses` through a variable, so that it need not dominate them.
    pub fn demote(&mut self, builder: &mut Builder, inst: Inst, uses: Vec<Use>) {
        let InstData { ty, opcode, name, .. } = builder.func[inst];
        let slot = self.declare(builder, ty, name);
        let mut loads = FxHashMap::default();
        for used in uses {
            let edge = builder.func.terminator(builder.func.block_of_use(used));
            let reader = edge.filter(|_| builder.func[used.user].opcode == Opcode::Phi);
            let reader = reader.unwrap_or(used.user);
            let load = || builder.at(Position::Before(reader)).load(ty, slot);
            let value = *loads.entry(reader).or_insert_with(load);
            builder.set_operand(used, value);
        }
        let home = builder.func.block_of(inst).filter(|_| opcode == Opcode::Phi);
        builder
            .at(home.map_or(Position::After(inst), Position::AfterPhis))
            .store(inst.into(), slot);
    }

    /// Demotes each of `code` for those of its uses that it does not dominate.
    pub fn repair(&mut self, builder: &mut Builder, code: &[Inst]) {
        let func = &*builder.func;
        let cfg = Cfg::new(func);
        let tree = DomTree::new(&cfg);
        let dominance = Dominance::new(func, &cfg, &tree);
        let broken = |&inst: &Inst| {
            let uses: Vec<Use> =
                func.uses(inst).filter(|&at| !dominance.reaches(inst.into(), at)).collect();
            (!uses.is_empty()).then_some((inst, uses))
        };
        for (inst, uses) in code.iter().filter_map(broken).collect::<Vec<_>>() {
            self.demote(builder, inst, uses);
        }
    }

    /// Turns the variables into SSA values, without phis that have only one value.
    pub fn promote(&mut self, func: &mut Function, cx: &mut PassContext) {
        mem2reg::promote_quietly(func, cx.module, std::mem::take(&mut self.slots));
        let blocks = Cfg::new(func).reverse_postorder();
        let mut work: Vec<Inst> = blocks.iter().rev().flat_map(|&block| func.phis(block)).collect();
        let reachable: FxHashSet<Inst> = work.iter().copied().collect();
        while let Some(phi) = work.pop() {
            let values = func.incoming(phi).map(|(value, _)| value);
            let values: Vec<Value> = values.filter(|&value| value != phi.into()).collect();
            let only = values.first().filter(|&first| values.iter().all(|value| value == first));
            if let Some(&value) = only.filter(|_| self.is_new(phi)) {
                work.extend(func.uses(phi).map(|at| at.user).filter(|at| reachable.contains(at)));
                cx.builder(func).replace(phi, value);
            }
        }
    }

    /// Removes the pass's own phis, selects and comparisons that nothing else has come to need.
    pub fn sweep(&self, builder: &mut Builder) {
        let func = &*builder.func;
        let is_optional = |&inst: &Inst| {
            self.is_new(inst)
                && matches!(func[inst].opcode, Opcode::Phi | Opcode::Select | Opcode::ICmp)
        };
        let (optional, mut work): (Vec<Inst>, Vec<Inst>) = func.all_code().partition(is_optional);
        let mut needed = FxHashSet::default();
        while let Some(inst) = work.pop() {
            let operands = func.operands(inst).iter().filter_map(|operand| operand.as_inst());
            work.extend(operands.filter(|&operand| needed.insert(operand)));
        }
        for inst in optional.into_iter().filter(|inst| !needed.contains(inst)) {
            builder.unlink(inst);
        }
    }
}
