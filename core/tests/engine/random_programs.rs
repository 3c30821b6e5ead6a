//! Random phi-heavy functions, with parallel edges, empty blocks and irreducible loops, must print
//! the same under `lli` before and after each pipeline.

use crate::{Dice, optimize, tools};
use std::fmt::Write;

const FUNCTIONS: usize = 250;
const VARIABLES: usize = 4;

struct Generator {
    dice: Dice,
    text: String,
    temporaries: usize,
}

impl Generator {
    fn emit(&mut self, code: String) -> String {
        self.temporaries += 1;
        writeln!(self.text, "  %t{} = {code}", self.temporaries).unwrap();
        format!("%t{}", self.temporaries)
    }

    fn place(&mut self) -> String {
        match self.dice.below(10) {
            0 => "@shared".into(),
            1 => "%unknown".into(),
            _ => format!("%v{}", self.dice.below(VARIABLES)),
        }
    }

    fn value(&mut self, depth: usize) -> String {
        match self.dice.below(if depth == 0 { 3 } else { 6 }) {
            0 => self.dice.pick(&["0", "1", "2", "-1"]).to_string(),
            1 | 2 => {
                let place = self.place();
                self.emit(format!("load i32, ptr {place}"))
            }
            3 => {
                let (condition, yes, no) = (self.condition(), self.value(0), self.value(0));
                self.emit(format!("select i1 {condition}, i32 {yes}, i32 {no}"))
            }
            _ => {
                let (left, right) = (self.value(depth - 1), self.value(depth - 1));
                let opcode = self.dice.pick(&["add", "sub", "mul", "and", "or", "xor"]);
                self.emit(format!("{opcode} i32 {left}, {right}"))
            }
        }
    }

    fn condition(&mut self) -> String {
        let (left, right) = (self.value(0), self.value(0));
        let predicate = self.dice.pick(&["eq", "ne", "slt", "sgt", "ult", "uge"]);
        self.emit(format!("icmp {predicate} i32 {left}, {right}"))
    }

    fn block(&mut self, index: usize, count: usize) {
        writeln!(self.text, "b{index}:").unwrap();
        for _ in 0..*self.dice.pick(&[0, 0, 1, 1, 3]) {
            let depth = *self.dice.pick(&[0, 0, 2]);
            let (value, place) = (self.value(depth), self.place());
            writeln!(self.text, "  store i32 {value}, ptr {place}").unwrap();
        }
        let [a, b, c] = [(); 3].map(|()| index + 1 + self.dice.below((count - index).min(3)));
        let terminator = match self.dice.below(7) {
            0..3 => format!("br label %b{a}"),
            3 | 4 => format!("br i1 {}, label %b{a}, label %b{b}", self.condition()),
            5 => format!(
                "switch i32 {}, label %b{a} [i32 0, label %b{b} i32 1, label %b{c} i32 2, label %b{b}]",
                self.value(0)
            ),
            // Only this goes backwards, and only while there is fuel.
            _ => format!(
                "br i1 {}, label %b{}, label %b{a}",
                self.emit("call i1 @burn()".into()),
                self.dice.below(index + 1)
            ),
        };
        writeln!(self.text, "  {terminator}").unwrap();
    }

    fn function(&mut self, number: usize) {
        writeln!(self.text, "define void @f{number}(i32 %x, ptr %unknown) {{").unwrap();
        for variable in 0..VARIABLES {
            let start = self.dice.pick(&["%x", "0", "1"]);
            writeln!(
                self.text,
                "  %v{variable} = alloca i32\n  store i32 {start}, ptr %v{variable}"
            )
            .unwrap();
        }
        self.text += "  br label %b0\n";
        let count = 3 + self.dice.below(14);
        (0..count).for_each(|index| self.block(index, count));
        writeln!(self.text, "b{count}:").unwrap();
        let results: String = (0..VARIABLES)
            .map(|variable| format!(", i32 {}", self.emit(format!("load i32, ptr %v{variable}"))))
            .collect();
        let shared = self.emit("load i32, ptr @shared".into());
        writeln!(self.text, "  call i32 (ptr, ...) @printf(ptr @format, i32 {number}{results}, i32 {shared})\n  ret void\n}}").unwrap();
    }
}

const HARNESS: &str = r#"
@format = constant [23 x i8] c"f%d: %d %d %d %d | %d\0A\00"
@shared = global i32 0
@other = global i32 0
@fuel = global i32 0
declare i32 @printf(ptr, ...)
define i1 @burn() {
  %old = load i32, ptr @fuel
  %new = sub i32 %old, 1
  store i32 %new, ptr @fuel
  %left = icmp sgt i32 %new, 0
  ret i1 %left
}
define void @try(ptr %f, i32 %x, ptr %unknown) {
  store i32 6, ptr @fuel
  store i32 %x, ptr @shared
  store i32 2, ptr @other
  call void %f(i32 %x, ptr %unknown)
  ret void
}
"#;

pub fn program(seed: u64, functions: usize) -> String {
    let mut generator = Generator { dice: Dice(seed), text: HARNESS.into(), temporaries: 0 };
    (0..functions).for_each(|number| generator.function(number));
    let mut text = generator.text + "define i32 @main() {\n";
    for number in 0..functions {
        for (x, unknown) in [(0, "shared"), (1, "other"), (2, "shared"), (-7, "other")] {
            writeln!(text, "  call void @try(ptr @f{number}, i32 {x}, ptr @{unknown})").unwrap();
        }
    }
    text + "  ret i32 0\n}\n"
}

#[test]
fn random_programs_print_the_same_after_each_pipeline() {
    let run = |ir: &str| tools::pipe("lli-22 -O0", ir);
    let input = program(1, FUNCTIONS);
    let expected = run(&input);
    assert_eq!(expected.lines().count(), 4 * FUNCTIONS);
    let each_on_ssa = irstep::passes::PASSES.iter().map(|pass| format!("mem2reg,{}", pass.name()));
    let presets = irstep::pipeline::PRESETS.iter().map(|preset| preset.name.to_owned());
    for pipeline in
        each_on_ssa.chain(presets).chain(["simplifycfg,cse,mem2reg,constprop,simplifycfg".into()])
    {
        let found = run(&optimize(&input, &pipeline));
        assert!(
            found == expected,
            "{pipeline}: {:?}",
            found.lines().zip(expected.lines()).find(|(a, b)| a != b)
        );
    }
}

#[test]
fn printing_what_was_printed_changes_nothing() {
    for seed in 0..20 {
        let printed = optimize(&program(seed, 5), "mem2reg");
        assert_eq!(optimize(&printed, ""), printed, "seed {seed}");
    }
}
