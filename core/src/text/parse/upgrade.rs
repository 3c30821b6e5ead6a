//! Turns the constant expressions that LLVM has since retired into instructions, so that what we
//! print is accepted today. One in a global's initialiser has no such form, and stays.

use super::Parser;
use crate::ir::{
    Builder, Const, ConstKind, Detail, Inst, InstData, Module, Opcode, Position, Type, Use, Value,
};
use rustc_hash::FxHashMap;

impl Parser<'_> {
    pub(super) fn expand_retired_exprs(&mut self) {
        let mut module =
            Module { pool: std::mem::take(&mut self.pool).into(), ..Module::default() };
        for stored in self.functions.values_mut() {
            let mut function = stored.unpack();
            let mut builder = Builder::new(&mut function, &mut module);
            for user in builder.func.all_code().collect::<Vec<_>>() {
                expand_operands(&mut builder, user);
            }
            *stored = function.pack(Some(stored)).into();
        }
        self.pool = std::mem::take(&mut *module);
    }
}

fn is_retired(module: &Module, constant: Const) -> bool {
    module.any_part(
        constant,
        &mut |kind| matches!(kind, ConstKind::Expr(expr) if !expr.opcode.is_current_constant()),
    )
}

fn expand_operands(builder: &mut Builder, user: Inst) {
    // The entries of one block in a phi must stay the same value.
    let mut expanded = FxHashMap::default();
    for index in 0..builder.func.operands(user).len() {
        let operands = builder.func.operands(user);
        let Some(constant) = operands[index].as_const().filter(|&c| is_retired(builder.module, c))
        else {
            continue;
        };
        let place = match builder.func[user].opcode {
            Opcode::Phi => {
                operands[index + 1].as_block().and_then(|from| builder.func.terminator(from))
            }
            opcode => Some(user).filter(|_| !opcode.is_pad()),
        };
        if let Some(place) = place {
            let value = *expanded
                .entry((place, constant))
                .or_insert_with(|| expand(builder.at(Position::Before(place)), constant));
            builder.set_operand(Use { user, index }, value);
        }
    }
}

fn expand(builder: &mut Builder, constant: Const) -> Value {
    if !is_retired(builder.module, constant) {
        return constant.into();
    }
    let data = builder.module[constant].clone();
    let parts: Vec<Value> = data.kind.parts().iter().map(|&part| expand(builder, part)).collect();
    match data.kind {
        ConstKind::Expr(expr) => {
            let inst =
                InstData::new(expr.opcode, data.ty).with_flags(expr.flags).with_detail(expr.detail);
            builder.emit(inst, &parts).into()
        }
        ConstKind::Aggregate(_) => {
            let empty = builder.module.poison(data.ty).into();
            parts.into_iter().zip(0u32..).fold(empty, |whole, (part, index)| {
                if builder.module.lanes(data.ty).is_some() {
                    let index = builder.int(Type::I32, index.into());
                    return builder
                        .emit(InstData::new(Opcode::InsertElement, data.ty), &[whole, part, index])
                        .into();
                }
                let indices = Detail::Indices(builder.module.index_list(&[index]));
                builder
                    .emit(
                        InstData::new(Opcode::InsertValue, data.ty).with_detail(indices),
                        &[whole, part],
                    )
                    .into()
            })
        }
        _ => constant.into(),
    }
}
