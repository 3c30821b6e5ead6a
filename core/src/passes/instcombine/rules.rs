//! The rules of `instcombine`. Each makes one instruction out of one or two.
//!
//! A result has a flag only where the rule proves it. No rule uses a value more often than before,
//! since each use of `undef` may differ.

use crate::arith::int;
use crate::fold::Refusal::{self, Because, NoRule};
use crate::ir::Opcode::{self, *};
use crate::ir::{Detail, Flags, Function, Inst, InstData, Int, Module, Predicate, Type, Value};
use smallvec::SmallVec;

pub struct Rule {
    pub name: &'static str,
    pub law: &'static str,
    pub apply: fn(&mut RuleSubject) -> Found,
}

const fn rule(name: &'static str, law: &'static str, apply: fn(&mut RuleSubject) -> Found) -> Rule {
    Rule { name, law, apply }
}

pub const RULES: &[Rule] = &[
    rule(
        "constant-right",
        "with the constant on the right, other rules need one form only",
        constant_right,
    ),
    rule("subtract-constant", "x - c is x + (-c)", subtract_constant),
    rule("reassociate", "(x op a) op b is x op (a op b), and a op b is constant", reassociate),
    rule("add-negation", "x + (0 - y) is x - y, and x - (0 - y) is x + y", add_negation),
    rule("multiply-to-shift", "multiplying by 2^k shifts left by k", multiply_to_shift),
    rule(
        "divide-to-shift",
        "an unsigned or exact division by 2^k shifts right by k",
        divide_to_shift,
    ),
    rule("remainder-to-mask", "the unsigned remainder by 2^k is the low k bits", remainder_to_mask),
    rule("shift-twice", "two shifts the same way add up", shift_twice),
    rule("cast-twice", "one cast does the work of both", cast_twice),
    rule(
        "narrow-arithmetic",
        "the low bits of the result depend only on the low bits",
        narrow_arithmetic,
    ),
    rule("narrow-compare", "extending a number does not change how it compares", narrow_compare),
    rule(
        "compare-difference",
        "adding or flipping the same on both sides keeps equality",
        compare_difference,
    ),
    rule("compare-to-not", "a condition is false if its opposite is true", compare_to_not),
    rule("invert-compare", "the opposite of a comparison is a comparison", invert_compare),
    rule("swap-on-not", "exchanging the two choices undoes the `not`", swap_on_not),
    rule("select-to-extend", "choosing 1 or -1 against 0 extends the condition", select_to_extend),
];

/// The instruction that takes the place of the subject, under its name.
pub struct Rewrite {
    pub data: InstData,
    pub operands: SmallVec<[Value; 3]>,
}

type Found = Result<Rewrite, Refusal>;

/// The instruction that the rules are tried on.
pub struct RuleSubject<'a> {
    func: &'a Function,
    module: &'a mut Module,
    data: InstData,
    operands: &'a [Value],
}

impl<'a> RuleSubject<'a> {
    pub fn new(func: &'a Function, module: &'a mut Module, inst: Inst) -> RuleSubject<'a> {
        RuleSubject { func, module, data: func[inst], operands: func.operands(inst) }
    }

    /// Its operands, if it has `N` and one of these opcodes.
    fn is<const N: usize>(&self, opcodes: &[Opcode]) -> Result<[Value; N], Refusal> {
        self.operands.try_into().ok().filter(|_| opcodes.contains(&self.data.opcode)).ok_or(NoRule)
    }

    /// The instruction that makes `value`, if it has `N` operands and one of these opcodes.
    fn made_by<const N: usize>(
        &self,
        value: Value,
        opcodes: &[Opcode],
    ) -> Result<(InstData, [Value; N]), Refusal> {
        let found = self.func.definition(value).filter(|(data, _)| opcodes.contains(&data.opcode));
        found.and_then(|(data, operands)| Some((*data, operands.try_into().ok()?))).ok_or(NoRule)
    }

    fn int(&self, value: Value) -> Result<Int, Refusal> {
        value.as_const().and_then(|constant| self.module.as_int(constant)).cloned().ok_or(NoRule)
    }

    /// The `k` of a constant 2^k above 1.
    fn exponent(&self, value: Value) -> Result<i128, Refusal> {
        let power = self.int(value)?.to_u64().filter(|&power| power > 1 && power.is_power_of_two());
        power.map(|power| power.ilog2().into()).ok_or(NoRule)
    }

    fn type_of(&self, value: Value) -> Type {
        self.func.type_of(value, self.module)
    }

    fn width(&self, ty: Type) -> Result<u32, Refusal> {
        self.module.int_width(ty).ok_or(NoRule)
    }

    fn predicate(&self) -> Result<Predicate, Refusal> {
        if let Detail::Predicate(predicate) = self.data.detail {
            Ok(predicate)
        } else {
            Err(NoRule)
        }
    }

    fn has_one_use(&self, value: Value) -> bool {
        self.func.uses(value).nth(1).is_none()
    }

    fn becomes(&self, opcode: Opcode, flags: Flags, operands: &[Value]) -> Found {
        Ok(Rewrite {
            data: InstData::new(opcode, self.data.ty).with_flags(flags),
            operands: operands.into(),
        })
    }

    fn becomes_with(&mut self, opcode: Opcode, flags: Flags, x: Value, constant: Int) -> Found {
        let constant = self.module.int_const(constant).into();
        self.becomes(opcode, flags, &[x, constant])
    }

    fn becomes_compare(&self, predicate: Predicate, x: Value, y: Value) -> Found {
        let data = InstData::new(ICmp, self.data.ty).with_detail(Detail::Predicate(predicate));
        Ok(Rewrite { data, operands: [x, y][..].into() })
    }
}

const NONE: Flags = Flags::empty();

fn require(holds: bool) -> Result<(), Refusal> {
    holds.then_some(()).ok_or(NoRule)
}

fn compute(opcode: Opcode, flags: Flags, a: &Int, b: &Int) -> Result<Int, Refusal> {
    int::binary(opcode, flags, a, b).or(Err(NoRule))
}

fn resize(opcode: Opcode, value: &Int, width: u32) -> Result<Int, Refusal> {
    int::resize(opcode, NONE, value, width).or(Err(NoRule))
}

fn constant_right(it: &mut RuleSubject) -> Found {
    let [c, x] = it.is(&[Add, Mul, And, Or, Xor, ICmp])?;
    require(c.as_const().is_some() && x.as_const().is_none())?;
    let detail = it.predicate().map_or(Detail::None, |p| Detail::Predicate(p.swapped()));
    Ok(Rewrite { data: it.data.with_detail(detail), operands: [x, c][..].into() })
}

fn subtract_constant(it: &mut RuleSubject) -> Found {
    let [x, c] = it.is(&[Sub])?;
    let c = it.int(c)?;
    let flags = if c.is_signed_min() { NONE } else { it.data.flags & Flags::NSW };
    it.becomes_with(Add, flags, x, compute(Sub, NONE, &Int::new(c.width(), 0), &c)?)
}

fn reassociate(it: &mut RuleSubject) -> Found {
    let (opcode, [inner, b]) = (it.data.opcode, it.is(&[Add, Mul, And, Or, Xor])?);
    let (first, [x, a]) = it.made_by(inner, &[opcode])?;
    let (a, b) = (it.int(a)?, it.int(b)?);
    // If neither step wraps, and the constants do not, then the one step cannot.
    let shared = first.flags & it.data.flags & (Flags::NSW | Flags::NUW);
    let flags = shared.iter().filter(|&flag| compute(opcode, flag, &a, &b).is_ok()).collect();
    it.becomes_with(opcode, flags, x, compute(opcode, NONE, &a, &b)?)
}

fn add_negation(it: &mut RuleSubject) -> Found {
    let [x, negation] = it.is(&[Add, Sub])?;
    let (_, [zero, y]) = it.made_by(negation, &[Sub])?;
    require(it.int(zero)?.is_zero())?;
    it.becomes(if it.data.opcode == Add { Sub } else { Add }, NONE, &[x, y])
}

fn multiply_to_shift(it: &mut RuleSubject) -> Found {
    let [x, c] = it.is(&[Mul])?;
    let (k, c) = (it.exponent(c)?, it.int(c)?);
    let flags = if c.is_negative() { it.data.flags - Flags::NSW } else { it.data.flags };
    it.becomes_with(Shl, flags, x, Int::new(c.width(), k))
}

fn divide_to_shift(it: &mut RuleSubject) -> Found {
    let [x, c] = it.is(&[UDiv, SDiv])?;
    let (k, c, is_signed) = (it.exponent(c)?, it.int(c)?, it.data.opcode == SDiv);
    require(!(is_signed && c.is_negative()))?;
    if is_signed && !it.data.flags.contains(Flags::EXACT) {
        return Err(Because("it rounds a negative number up, and a shift would round it down"));
    }
    it.becomes_with(if is_signed { AShr } else { LShr }, it.data.flags, x, Int::new(c.width(), k))
}

fn remainder_to_mask(it: &mut RuleSubject) -> Found {
    let [x, c] = it.is(&[URem, SRem])?;
    let mask = Int::new(it.width(it.data.ty)?, (1 << it.exponent(c)?) - 1);
    if it.data.opcode == SRem {
        return Err(Because("the remainder of a negative number is negative"));
    }
    it.becomes_with(And, NONE, x, mask)
}

fn shift_twice(it: &mut RuleSubject) -> Found {
    let (opcode, [inner, b]) = (it.data.opcode, it.is(&[Shl, LShr, AShr])?);
    let (first, [x, a]) = it.made_by(inner, &[opcode])?;
    let sum = compute(Add, Flags::NUW, &it.int(a)?, &it.int(b)?)?;
    require(sum.to_u64().is_some_and(|bits| bits < sum.width().into()))?;
    it.becomes_with(opcode, first.flags & it.data.flags, x, sum)
}

fn cast_twice(it: &mut RuleSubject) -> Found {
    let [inner] = it.is(&[ZExt, SExt, Trunc])?;
    let (first, [x]) = it.made_by(inner, &[ZExt, SExt, Trunc])?;
    let (from, to) = (it.width(it.type_of(x))?, it.width(it.data.ty)?);
    match (first.opcode, it.data.opcode) {
        (_, Trunc) if to < from => it.becomes(Trunc, NONE, &[x]),
        (ZExt, _) | (SExt, SExt | Trunc) if to > from => it.becomes(first.opcode, NONE, &[x]),
        _ => Err(NoRule),
    }
}

fn narrow_arithmetic(it: &mut RuleSubject) -> Found {
    let [wide] = it.is(&[Trunc])?;
    let (operation, [x, y]) = it.made_by(wide, &[Add, Sub, Mul, And, Or, Xor])?;
    require(it.has_one_use(wide))?;
    let (ty, width) = (it.data.ty, it.width(it.data.ty)?);
    let mut narrow = |value| match it.made_by(value, &[ZExt, SExt]) {
        Ok((_, [source])) => require(it.type_of(source) == ty).map(|()| source),
        Err(_) => {
            let low = resize(Trunc, &it.int(value)?, width)?;
            Ok(it.module.int_const(low).into())
        }
    };
    let operands = [narrow(x)?, narrow(y)?];
    it.becomes(operation.opcode, NONE, &operands)
}

fn narrow_compare(it: &mut RuleSubject) -> Found {
    use Predicate::*;
    let [left, right] = it.is(&[ICmp])?;
    let (cast, [x]) = it.made_by(left, &[ZExt, SExt])?;
    let y = if let Ok((_, [y])) = it.made_by(right, &[cast.opcode]) {
        require(it.type_of(x) == it.type_of(y)).map(|()| y)?
    } else {
        let wide = it.int(right)?;
        let narrow = resize(Trunc, &wide, it.width(it.type_of(x))?)?;
        require(resize(cast.opcode, &narrow, wide.width())? == wide)?;
        it.module.int_const(narrow).into()
    };
    // After `zext` neither side is negative.
    let predicate = match (cast.opcode, it.predicate()?) {
        (ZExt, Sgt) => Ugt,
        (ZExt, Sge) => Uge,
        (ZExt, Slt) => Ult,
        (ZExt, Sle) => Ule,
        (_, predicate) => predicate,
    };
    it.becomes_compare(predicate, x, y)
}

fn compare_difference(it: &mut RuleSubject) -> Found {
    let ([left, c], predicate) = (it.is(&[ICmp])?, it.predicate()?);
    require(matches!(predicate, Predicate::Eq | Predicate::Ne) && it.has_one_use(left))?;
    let ((operation, [x, y]), c) = (it.made_by(left, &[Add, Sub, Xor])?, it.int(c)?);
    if c.is_zero() && operation.opcode != Add {
        return it.becomes_compare(predicate, x, y);
    }
    require(operation.opcode != Sub)?;
    let moved = compute(if operation.opcode == Add { Sub } else { Xor }, NONE, &c, &it.int(y)?)?;
    let moved = it.module.int_const(moved).into();
    it.becomes_compare(predicate, x, moved)
}

fn compare_to_not(it: &mut RuleSubject) -> Found {
    let [x, c] = it.is(&[ICmp])?;
    let opposite = if it.int(c)?.is_zero() { Predicate::Eq } else { Predicate::Ne };
    require(it.type_of(x) == Type::I1 && it.predicate()? == opposite)?;
    it.becomes_with(Xor, NONE, x, Int::from_bool(true))
}

fn invert_compare(it: &mut RuleSubject) -> Found {
    let [condition, c] = it.is(&[Xor])?;
    require(it.int(c)?.is_all_ones())?;
    let (compare, [x, y]) = it.made_by(condition, &[ICmp])?;
    let Detail::Predicate(predicate) = compare.detail else { return Err(NoRule) };
    if !it.has_one_use(condition) {
        return Err(Because("the comparison has other uses, so both would stay"));
    }
    it.becomes_compare(predicate.negated(), x, y)
}

fn swap_on_not(it: &mut RuleSubject) -> Found {
    let [not, if_true, if_false] = it.is(&[Br, Select])?;
    let (_, [condition, c]) = it.made_by(not, &[Xor])?;
    require(it.int(c)?.is_all_ones())?;
    // Branch weights are in the order of the choices.
    let mut kept = it.module[it.data.attachments].to_vec();
    kept.retain(|&(kind, _)| &it.module[kind] != "prof");
    let data = InstData { attachments: it.module.attachments(&kept), ..it.data };
    Ok(Rewrite { data, operands: [condition, if_false, if_true].into() })
}

fn select_to_extend(it: &mut RuleSubject) -> Found {
    let [condition, if_true, if_false] = it.is(&[Select])?;
    let chosen = it.int(if_true)?;
    require(it.int(if_false)?.is_zero() && chosen.width() > 1)?;
    require(chosen.is_one() || chosen.is_all_ones())?;
    it.becomes(if chosen.is_one() { ZExt } else { SExt }, NONE, &[condition])
}
