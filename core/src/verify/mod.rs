//! The verifier: types, terminators, phis against predecessors, and dominance.
//!
//! LLVM's rules for single attributes, intrinsics and metadata are not checked.

mod exceptions;

use crate::analysis::{Cfg, DomTree, Dominance};
use crate::ir::{
    Block, Detail, Flags, Function, Inst, Module, Opcode, Place, Type, TypeData, Typing, Use, Value,
};
use crate::text::{FunctionPrinter, Numbering, Printer};
use rustc_hash::FxHashSet;
use smallvec::SmallVec;

const MAX_FINDINGS: usize = 100;

/// A rule that a function breaks.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Finding {
    pub place: Place,
    /// Code stands between backticks.
    pub message: String,
    /// A phi's entries do not match its block's edges, in a way that `sanitize-phis` repairs.
    pub is_phi_mismatch: bool,
}

/// What is wrong with `func`, in the order of the text.
pub fn verify(func: &Function, module: &Module) -> Vec<Finding> {
    let cfg = Cfg::new(func);
    let tree = DomTree::new(&cfg);
    let mut verifier = Verifier {
        func,
        module,
        cfg: &cfg,
        dominance: Dominance::new(func, &cfg, &tree),
        printer: Printer::new(module).function(func, Numbering::Kept),
        findings: Vec::new(),
        counts: [0, 0],
    };
    verifier.header();
    func.blocks().for_each(|block| verifier.block(block));
    verifier.findings
}

struct Verifier<'a> {
    func: &'a Function,
    module: &'a Module,
    cfg: &'a Cfg,
    dominance: Dominance<'a>,
    printer: FunctionPrinter<'a>,
    findings: Vec<Finding>,
    /// Other faults and phi mismatches are counted apart, so that neither hides the other.
    counts: [usize; 2],
}

impl Verifier<'_> {
    fn add(&mut self, place: Place, message: String, is_phi_mismatch: bool) {
        let count = &mut self.counts[usize::from(is_phi_mismatch)];
        *count += 1;
        if *count <= MAX_FINDINGS {
            self.findings.push(Finding { place, message, is_phi_mismatch });
        }
    }

    fn report(&mut self, inst: Inst, message: impl Into<String>) {
        self.add(Place::Inst(inst), message.into(), false);
    }

    fn name(&self, value: impl Into<Value>) -> String {
        format!("`{}`", self.printer.value_text(value))
    }

    fn type_name(&self, ty: Type) -> String {
        format!("`{}`", Printer::new(self.module).type_text(ty))
    }

    fn header(&mut self) {
        let header = self.func.header();
        let is_intrinsic = self.module[header.name].starts_with("llvm.");
        let mut types = header.params.iter().map(|param| param.ty).chain([header.ret]);
        let message = match types.find(|&ty| self.is_for_intrinsics(ty)) {
            _ if is_intrinsic && !self.func.is_declaration() => {
                "an `llvm.` intrinsic cannot have a body".into()
            }
            Some(ty) if !is_intrinsic && !header.inferred => {
                format!("only an intrinsic may take or return {}", self.type_name(ty))
            }
            _ => return,
        };
        self.add(Place::Header, message, false);
    }

    fn is_for_intrinsics(&self, ty: Type) -> bool {
        matches!(
            self.module[ty],
            TypeData::Token | TypeData::Metadata | TypeData::Label | TypeData::X86Amx
        )
    }

    /// An inferred declaration has no place in the text, so its fault is reported at the call.
    fn inferred_callee(&mut self, inst: Inst) {
        let (module, func) = (self.module, self.func);
        let Detail::Call(site) = func[inst].detail else { return };
        let callee = module.callee(func.operands(inst)[0]);
        if callee.is_some_and(|header| header.inferred && !module[header.name].starts_with("llvm."))
            && let Some((ret, params, _)) = module.signature(module[site].ty)
            && let Some(&ty) = params.iter().chain([&ret]).find(|&&ty| self.is_for_intrinsics(ty))
        {
            self.report(
                inst,
                format!("only an intrinsic may take or return {}", self.type_name(ty)),
            );
        }
    }

    fn block(&mut self, block: Block) {
        let func = self.func;
        let mut is_at_top = true;
        for inst in func.insts(block) {
            let opcode = func[inst].opcode;
            if !self.has_live_operands(inst) || opcode == Opcode::Debug || !self.is_well_typed(inst)
            {
                is_at_top &= matches!(opcode, Opcode::Debug | Opcode::Phi);
                continue;
            }
            if !is_at_top && (opcode == Opcode::Phi || opcode.is_pad()) {
                self.report(
                    inst,
                    format!("a `{}` must stand at the top of its block", opcode.keyword()),
                );
            }
            is_at_top &= opcode == Opcode::Phi;
            if opcode.is_terminator() && func.next_inst(inst).is_some() {
                self.report(inst, "a terminator must be the last instruction of its block");
            }
            self.instruction(inst, block);
            self.operands_are_computed(inst);
        }
        if func.terminator(block).is_none() {
            let message = format!(
                "block {} does not end with a terminator, such as `br` or `ret`",
                self.name(block)
            );
            self.add(
                func.last_inst(block).map_or(Place::Block(block), Place::Inst),
                message,
                false,
            );
        }
    }

    /// Only a faulty pass can break this.
    fn has_live_operands(&mut self, inst: Inst) -> bool {
        let is_live = self.func.operands(inst).iter().all(|&operand| match operand {
            Value::Inst(def) => self.func.has_inst(def),
            Value::Block(block) => self.func.has_block(block),
            Value::Arg(_) | Value::Const(_) => true,
        });
        if !is_live {
            self.report(inst, "this uses a value or block that has been removed");
        }
        is_live
    }

    fn is_well_typed(&mut self, inst: Inst) -> bool {
        let (module, data, operands) = (self.module, &self.func[inst], self.func.operands(inst));
        let types: SmallVec<[Type; 8]> =
            operands.iter().map(|&value| self.func.type_of(value, module)).collect();
        let checked =
            Typing { pool: module, decls: &module.decls, data, operands, types: &types }.check();
        checked
            .map_err(|fault| self.report(inst, Printer::new(module).type_fault(data.opcode, fault)))
            .is_ok()
    }

    /// The rules that look beyond an instruction's own types.
    fn instruction(&mut self, inst: Inst, block: Block) {
        let (func, data, operands) = (self.func, &self.func[inst], self.func.operands(inst));
        match (data.opcode, data.detail) {
            (Opcode::Phi, _) => self.phi(inst, block),
            (Opcode::Ret, _) => {
                let found =
                    operands.first().map_or(Type::VOID, |&value| func.type_of(value, self.module));
                if found != func.header().ret {
                    let (found, expected) =
                        (self.type_name(found), self.type_name(func.header().ret));
                    self.report(inst, format!("this returns {found}, but the function is expected to return {expected}"));
                }
            }
            (Opcode::Switch, _) => {
                let mut seen = FxHashSet::default();
                for &case in operands.iter().skip(2).step_by(2) {
                    if case.as_const().and_then(|case| self.module.as_int(case)).is_none() {
                        self.report(
                            inst,
                            format!(
                                "a case must be a constant integer, but this is {}",
                                self.name(case)
                            ),
                        );
                    } else if !seen.insert(case) {
                        self.report(inst, format!("the case {} is listed twice", self.name(case)));
                    }
                }
            }
            (_, Detail::Alloca { ty, .. } | Detail::Element(ty))
                if !self.module.decls.is_sized(self.module, ty) =>
            {
                self.report(
                    inst,
                    format!(
                        "`{}` expects a type that has a size, but has {}",
                        data.opcode.keyword(),
                        self.type_name(ty)
                    ),
                );
            }
            (Opcode::Call, _) if data.flags.contains(Flags::MUSTTAIL) => {
                let later =
                    std::iter::successors(func.next_inst(inst), |&next| func.next_inst(next));
                let mut opcodes = later.map(|next| func[next].opcode);
                if opcodes.find(|opcode| !matches!(opcode, Opcode::Debug | Opcode::BitCast))
                    != Some(Opcode::Ret)
                {
                    self.report(inst, "a `musttail` call must be followed by `ret`");
                }
            }
            _ => {}
        }
        self.intrinsics(inst);
        self.inferred_callee(inst);
        if data.opcode.is_terminator()
            && func.successors(block).any(|target| Some(target) == func.entry())
        {
            self.report(
                inst,
                "nothing may branch to the entry block: put a new block in front of it",
            );
        }
        if data.opcode.is_terminator() || data.opcode.is_pad() {
            self.exceptions(inst, block);
        }
    }

    /// An intrinsic has no address, so it can only be called, and only as what it is.
    fn intrinsics(&mut self, inst: Inst) {
        let module = self.module;
        let site = if let Detail::Call(site) = self.func[inst].detail {
            Some(&module[site])
        } else {
            None
        };
        let operands = self.func.operands(inst).iter().enumerate();
        // An operand bundle may name an intrinsic.
        for (index, &operand) in
            operands.take(site.map_or(usize::MAX, |site| 1 + site.arg_attrs.len()))
        {
            let name =
                module.global_name(operand).filter(|&name| module[name].starts_with("llvm."));
            let Some(header) = name.and_then(|_| module.callee(operand)) else { continue };
            match site.filter(|_| index == 0).and_then(|site| module.signature(site.ty)) {
                None => self.report(
                    inst,
                    format!("the intrinsic {} can only be called", self.name(operand)),
                ),
                Some((ret, params, _))
                    if !header.inferred
                        && (ret != header.ret
                            || !header.params.iter().map(|param| &param.ty).eq(params)) =>
                {
                    self.report(
                        inst,
                        format!(
                            "this call does not have the type that {} is declared with",
                            self.name(operand)
                        ),
                    );
                }
                Some(_) => {}
            }
        }
    }

    fn phi(&mut self, phi: Inst, block: Block) {
        let mut entries: SmallVec<[_; 8]> =
            self.func.incoming(phi).map(|(value, from)| (from, value)).collect();
        let mut edges = SmallVec::<[Block; 8]>::from_slice(&self.cfg.predecessors[block]);
        entries.sort_unstable();
        edges.sort_unstable();
        let count_in = |sorted: &[Block], from: Block| {
            sorted.partition_point(|&b| b <= from) - sorted.partition_point(|&b| b < from)
        };
        for group in entries.chunk_by(|a, b| a.0 == b.0) {
            let (from, edge_count) = (group[0].0, count_in(&edges, group[0].0));
            let (message, is_repairable) = match edge_count {
                0 => (
                    format!(
                        "has an entry for {}, which does not branch to {}",
                        self.name(from),
                        self.name(block)
                    ),
                    true,
                ),
                _ if group.iter().any(|entry| entry.1 != group[0].1) => {
                    (format!("has different values for {}", self.name(from)), false)
                }
                _ if edge_count == group.len() => continue,
                _ => (
                    format!(
                        "needs one entry for each edge from {}: {edge_count}, not {}",
                        self.name(from),
                        group.len()
                    ),
                    true,
                ),
            };
            self.add(
                Place::Inst(phi),
                format!("the phi {} {message}", self.name(phi)),
                is_repairable,
            );
        }
        edges.dedup();
        for from in edges
            .into_iter()
            .filter(|from| entries.binary_search_by_key(from, |entry| entry.0).is_err())
        {
            let message = format!(
                "the phi {} has no entry for {}, which branches to {}",
                self.name(phi),
                self.name(from),
                self.name(block)
            );
            self.add(Place::Inst(phi), message, true);
        }
    }

    fn operands_are_computed(&mut self, user: Inst) {
        let func = self.func;
        for (index, &value) in func.operands(user).iter().enumerate() {
            if self.dominance.reaches(value, Use { user, index }) {
                continue;
            }
            if func[user].opcode == Opcode::Phi {
                let from = func.operands(user)[index + 1];
                // An entry for a block that is no predecessor is a fault of its own.
                if from.as_block().is_some_and(|from| {
                    self.cfg.successors[from].contains(&func.block_of(user).unwrap_or(from))
                }) {
                    self.report(
                        user,
                        format!(
                            "{} is not computed on every path to the end of {}",
                            self.name(value),
                            self.name(from)
                        ),
                    );
                }
            } else if value == user.into() {
                self.report(
                    user,
                    format!("{} uses itself; only a phi may do that", self.name(value)),
                );
            } else {
                self.report(user, format!("{} is not computed on every path to this use: its definition does not dominate it", self.name(value)));
            }
        }
    }
}
