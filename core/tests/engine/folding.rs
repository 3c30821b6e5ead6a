//! Our folding against LLVM's, on boundary values.
//!
//! LLVM ignores most flags when it folds, so each case also spells out, without flags, when the
//! result is poison.

use crate::{Dice, optimize, tools};

/// An instruction, and code for LLVM that ends with the same value in `%r`.
pub struct Case {
    pub ty: String,
    pub code: String,
    reference: String,
}

impl Case {
    fn plain(ty: &str, code: String) -> Case {
        Case { ty: ty.into(), reference: format!("%r = {code}"), code }
    }

    /// `%v` is the result without the flag, and `check` sets `%bad`.
    fn flagged(ty: &str, opcode: &str, flag: &str, rest: &str, check: String) -> Case {
        let reference =
            format!("%v = {opcode} {rest}\n{check}\n%r = select i1 %bad, {ty} poison, {ty} %v");
        Case { ty: ty.into(), code: format!("{opcode} {flag} {rest}"), reference }
    }
}

pub fn int(dice: &mut Dice, width: usize) -> String {
    let (top, small) = (num_bigint::BigInt::from(1) << (width - 1), dice.below(7) as i64 - 3);
    let value = match dice.below(4) {
        0 => top + small,
        1 => (top >> dice.below(width)) + small,
        2 => (dice.below(width + 1) as i64).into(),
        _ => small.into(),
    };
    irstep::ir::Int::from_big(width as u32, &value).signed().to_string()
}

fn int_case(dice: &mut Dice) -> Option<Case> {
    let width = *dice.pick(&[1, 3, 8, 32, 64, 65, 128, 200]);
    let (ty, a, b) = (format!("i{width}"), int(dice, width), int(dice, width));
    let rest = format!("{ty} {a}, {b}");
    let opcode = *dice.pick(&[
        "add", "sub", "mul", "shl", "lshr", "ashr", "udiv", "sdiv", "urem", "srem", "and", "or",
        "xor", "icmp", "trunc", "ext",
    ]);
    let (flag, extend) = *dice.pick(&[("nuw", "zext"), ("nsw", "sext")]);
    let is_undefined = b == "0" || (opcode.starts_with('s') && b == "-1");
    Some(match (opcode, dice.below(2) == 0) {
        ("udiv" | "sdiv" | "urem" | "srem", _) if is_undefined => return None,
        ("icmp", _) => Case::plain(
            "i1",
            format!(
                "icmp {} {rest}",
                dice.pick(&["eq", "ne", "ugt", "uge", "ult", "ule", "sgt", "sge", "slt", "sle"])
            ),
        ),
        ("ext", _) => Case::plain("i256", format!("{extend} {ty} {a} to i256")),
        ("trunc", _) => {
            let wide = int(dice, 256);
            let check =
                format!("%back = {extend} {ty} %v to i256\n%bad = icmp ne i256 %back, {wide}");
            Case::flagged(&ty, opcode, flag, &format!("i256 {wide} to {ty}"), check)
        }
        ("add" | "sub" | "mul" | "shl", true) => {
            let check = format!(
                "%a = {extend} {ty} {a} to i512\n%b = {} {ty} {b} to i512\n%exact = {opcode} i512 %a, %b\n%back = {extend} {ty} %v to i512\n%bad = icmp ne i512 %back, %exact",
                if opcode == "shl" { "zext" } else { extend }
            );
            Case::flagged(&ty, opcode, flag, &rest, check)
        }
        ("lshr" | "ashr" | "udiv" | "sdiv", true) => {
            let undo = if opcode.ends_with("div") { "mul" } else { "shl" };
            Case::flagged(
                &ty,
                opcode,
                "exact",
                &rest,
                format!("%back = {undo} {ty} %v, {b}\n%bad = icmp ne {ty} %back, {a}"),
            )
        }
        ("or", true) => Case::flagged(
            &ty,
            opcode,
            "disjoint",
            &rest,
            format!("%both = and {rest}\n%bad = icmp ne {ty} %both, 0"),
        ),
        _ => Case::plain(&ty, format!("{opcode} {rest}")),
    })
}

fn float(dice: &mut Dice, ty: &str) -> String {
    let values = [
        0.0,
        -0.0,
        1.0,
        -1.5,
        0.1,
        3.0,
        255.5,
        -0.5,
        2147483648.0,
        1e30,
        1e-40,
        5e-324,
        f64::MAX,
        f64::INFINITY,
        f64::NAN,
    ];
    let value: f64 = *dice.pick(&values);
    match ty {
        "double" => format!("0x{:016X}", value.to_bits()),
        "float" => format!("0x{:016X}", f64::from(value as f32).to_bits()),
        "half" => format!(
            "0xH{}",
            dice.pick(&["0000", "8000", "3C00", "0001", "7BFF", "FC00", "7E00", "C248"])
        ),
        "x86_fp80" => format!(
            "0xK{}{}",
            dice.pick(&["3FFF", "BFFE", "403E", "7FFE"]),
            dice.pick(&["8000000000000000", "C90FDAA22168C235"])
        ),
        _ => format!(
            "0xL{}{}",
            dice.pick(&["0000000000000000", "8469898CC51701B8"]),
            dice.pick(&["3FFF000000000000", "C000921FB54442D1", "0000000000000000"])
        ),
    }
}

fn float_case(dice: &mut Dice) -> Option<Case> {
    const TYPES: [&str; 5] = ["half", "float", "double", "x86_fp80", "fp128"];
    let (from, to) = (dice.below(5), dice.below(5));
    let (ty, a, b) = (TYPES[from], float(dice, TYPES[from]), float(dice, TYPES[from]));
    let width = *dice.pick(&[1, 8, 32, 64, 128]);
    let predicates = [
        "oeq", "one", "ogt", "oge", "olt", "ole", "ord", "ueq", "une", "ugt", "uge", "ult", "ule",
        "uno",
    ];
    Some(match dice.below(8) {
        0 => Case::plain("i1", format!("fcmp {} {ty} {a}, {b}", dice.pick(&predicates))),
        1 if from == to => Case::plain(ty, format!("fneg {ty} {a}")),
        1 => Case::plain(
            TYPES[to],
            format!("{} {ty} {a} to {}", if from < to { "fpext" } else { "fptrunc" }, TYPES[to]),
        ),
        2 => Case::plain(
            &format!("i{width}"),
            format!("{} {ty} {a} to i{width}", dice.pick(&["fptosi", "fptoui"])),
        ),
        3 => Case::plain(
            ty,
            format!("{} i{width} {} to {ty}", dice.pick(&["sitofp", "uitofp"]), int(dice, width)),
        ),
        4 if from < 3 => Case::plain(
            &format!("<{} x i8>", 2 << from),
            format!("bitcast {ty} {a} to <{} x i8>", 2 << from),
        ),
        _ => Case::plain(
            ty,
            format!("{} {ty} {a}, {b}", dice.pick(&["fadd", "fsub", "fmul", "fdiv", "frem"])),
        ),
    })
}

fn cases() -> Vec<Case> {
    let mut dice = Dice(7);
    (0..6000)
        .filter_map(
            |index| if index % 2 == 0 { int_case(&mut dice) } else { float_case(&mut dice) },
        )
        .collect()
}

/// What each function returns, as LLVM spells it.
fn results(ir: &str, passes: &str) -> Vec<String> {
    let printed = tools::pipe(&format!("opt-22 -S -passes={passes}"), ir);
    printed.lines().filter_map(|line| line.strip_prefix("  ret ")).map(str::to_owned).collect()
}

fn module(cases: &[Case], body: fn(&Case) -> String) -> String {
    let function = |(index, case): (usize, &Case)| {
        format!("define {0} @f{index}() {{\n{1}\nret {0} %r\n}}\n", case.ty, body(case))
    };
    cases.iter().enumerate().map(function).collect()
}

fn expected(cases: &[Case]) -> Vec<String> {
    results(&module(cases, |case| case.reference.clone()), "instsimplify")
}

/// The cases whose result is not poison.
pub fn defined_cases() -> Vec<Case> {
    let cases = cases();
    let defined =
        expected(&cases).into_iter().zip(cases).filter(|(result, _)| !result.contains("poison"));
    defined.map(|(_, case)| case).collect()
}

#[test]
fn folding_agrees_with_llvm() {
    let cases = cases();
    let expected = expected(&cases);
    for pass in ["constfold", "constprop"] {
        let found = results(
            &optimize(&module(&cases, |case| format!("%r = {}", case.code)), pass),
            "verify",
        );
        assert_eq!(found.len(), cases.len());
        let wrong: Vec<_> = cases
            .iter()
            .zip(found.iter().zip(&expected))
            .filter(|(_, (ours, llvms))| ours != llvms)
            .map(|(case, pair)| (&case.code, pair))
            .take(10)
            .collect();
        assert!(wrong.is_empty(), "{pass}: {wrong:#?}");
    }
}
