//! Programs that grow in one way, and in which the passes have work to do.

use crate::writer::{Form, Writer};

pub struct Shape {
    pub dimension: &'static str,
    pub name: &'static str,
    write: fn(&mut Writer, usize),
}

pub const SHAPES: &[Shape] = &[
    Shape { dimension: "functions", name: "callers", write: callers },
    Shape { dimension: "functions", name: "leaves", write: leaves },
    Shape { dimension: "blocks", name: "chain", write: chain },
    Shape { dimension: "blocks", name: "diamonds", write: diamonds },
    Shape { dimension: "blocks", name: "switch", write: switch },
    Shape { dimension: "blocks", name: "loops", write: loops },
    Shape { dimension: "allocas", name: "variables", write: variables },
    Shape { dimension: "allocas", name: "long-lived", write: long_lived },
    Shape { dimension: "allocas", name: "arrays", write: arrays },
    Shape { dimension: "phis", name: "carried", write: carried },
    Shape { dimension: "phis", name: "breaks", write: breaks },
    Shape { dimension: "nesting", name: "nested-loops", write: nested_loops },
    Shape { dimension: "nesting", name: "nested-ifs", write: nested_ifs },
    Shape { dimension: "calls", name: "call-chain", write: call_chain },
    Shape { dimension: "steps", name: "rounds", write: rounds },
];

const PRELUDE: &str = r#"
@g = global i32 0
@table = global [64 x i32] zeroinitializer
@x = constant [2 x i8] c"x\00"
@type = constant {ptr, i64, [1 x {ptr, i64}]} {ptr null, i64 1, [1 x {ptr, i64}] [{ptr, i64} {ptr @x, i64 4}]}
declare void @use(ptr)
declare void @wide(i64)
declare ptr @irstep.kernel(ptr, i64, ...)
declare ptr @irstep.getattr(ptr, ptr, ptr)
declare ptr @irstep.generator(ptr, ...)
declare {i1, i64} @irstep.next(ptr)
declare void @irstep.yield(i64)
declare ptr addrspace(1) @CJ_MCC_NewObject(ptr, i32)
declare void @llvm.cj.gcwrite.ref(ptr addrspace(1), ptr addrspace(1), ptr addrspace(1))
define internal i32 @square(i32 %x) {
  %y = mul i32 %x, %x
  ret i32 %y
}
define void @fill(ptr %out) {
  store i32 1, ptr %out
  ret void
}
define void @once() {
  call void @irstep.yield(i64 1)
  ret void
}"#;

const KERNEL: &str = "call ptr (ptr, i64, ...) @irstep.kernel(ptr @fill, i64 16)";

/// Starts the line in which a shape names its own pipeline.
pub const PIPELINE: &str = "; passes: ";

impl Shape {
    pub fn has_pipeline(&self) -> bool {
        self.text(Form::Ssa, 1, false).contains(PIPELINE)
    }

    /// The twin of a program with slots has none, as if `mem2reg` had run.
    pub fn text(&self, form: Form, size: usize, is_twin: bool) -> String {
        let form = if is_twin { Form::Ssa } else { form };
        let mut writer = Writer::new(form, is_twin);
        writer.line(PRELUDE);
        (self.write)(&mut writer, size);
        writer.text()
    }
}

/// Changes `variable` by one of several kinds of statement.
fn statement(w: &mut Writer, variable: usize, kind: usize) {
    let old = w.get(variable);
    let term = match kind % 7 {
        _ if w.form == Form::Runtime => runtime_call(w, &old, kind),
        0 => w.value(format!("mul i32 {kind}, 3")),
        1 => w.value("mul i32 %a, 8"),
        2 => w.value("load i32, ptr @g"),
        3 => w.value(format!("call i32 @square(i32 {old})")),
        4 => {
            w.line(format!("store i32 {old}, ptr %p"));
            w.value("load i32, ptr %p")
        }
        5 => {
            let at = w.value(format!("getelementptr i32, ptr @table, i32 {}", kind % 64));
            w.line(format!("store i32 0, ptr {at}\nstore i32 {old}, ptr {at}"));
            w.value(format!("xor i32 {old}, {kind}"));
            w.value("add i32 %a, 0")
        }
        _ => w.value(format!("sdiv i32 {old}, 3")),
    };
    let new = w.value(format!("add i32 {old}, {term}"));
    w.set(variable, new);
}

fn runtime_call(w: &mut Writer, old: &str, kind: usize) -> String {
    let address = match kind % 5 {
        0 => w.value(KERNEL),
        1 => w.value("call ptr @irstep.getattr(ptr %p, ptr @type, ptr @x)"),
        2 => {
            w.line(format!("call void @wide(i32 {old})"));
            "%p".into()
        }
        3 => {
            let generator = w.value("call ptr (ptr, ...) @irstep.generator(ptr @once)");
            let step = w.value(format!("call {{i1, i64}} @irstep.next(ptr {generator})"));
            let item = w.value(format!("extractvalue {{i1, i64}} {step}, 1"));
            return w.value(format!("trunc i64 {item} to i32"));
        }
        _ => {
            let object = w.value("call ptr addrspace(1) @CJ_MCC_NewObject(ptr null, i32 8)");
            let it = format!("ptr addrspace(1) {object}");
            for target in [&it, "ptr addrspace(1) %old"] {
                w.line(format!("call void @llvm.cj.gcwrite.ref({it}, {target}, {target})"));
            }
            "%p".into()
        }
    };
    w.value(format!("load i32, ptr {address}"))
}

fn diamond(w: &mut Writer, kind: usize) {
    let (variable, [other, end]) = (w.in_play.start, [w.name(), w.name()]);
    let fork = w.jump_if(kind, &other);
    statement(w, variable, kind);
    let left = w.jump(&end);
    w.join(&other, &[&fork]);
    if !kind.is_multiple_of(3) {
        statement(w, variable, kind / 3);
    }
    let right = w.jump(&end);
    w.join(&end, &[&left, &right]);
}

/// A loop that fills memory, does nothing, runs three times, multiplies, or is none of these.
fn small_loop(w: &mut Writer, kind: usize) {
    w.in_play = 0..usize::from(kind % 6 > 1);
    let open = w.open_loop(if kind % 6 == 2 { "3" } else { "%a" });
    match kind % 6 {
        0 => {
            let at = w.value(format!("getelementptr i32, ptr %p, i32 {}", open.counter));
            w.line(format!("store i32 7, ptr {at}"));
        }
        1 => {}
        3 => {
            let multiple = w.value(format!("mul i32 {}, 12", open.counter));
            w.line(format!("store i32 {multiple}, ptr @g"));
        }
        _ => statement(w, 0, kind),
    }
    w.close_loop(open, &[]);
    w.in_play = 0..1;
}

fn call(w: &mut Writer, callee: usize) {
    let old = w.get(0);
    let new = w.value(format!("call i32 @f{callee}(i32 {old}, ptr %p)"));
    w.set(0, new);
}

/// Each function calls the one before it, and some end in a call of themselves.
fn callers(w: &mut Writer, size: usize) {
    for index in 0..size {
        w.function(&format!("internal i32 @f{index}"), 1, |w| {
            call(w, index.saturating_sub(1));
            diamond(w, index);
            small_loop(w, index);
            if index % 50 == 49 {
                call(w, index);
            }
        });
    }
    w.function("i32 @all", 1, |w| call(w, size - 1));
}

/// Tiny functions, of which each would take in all that it leads to if `inline` had no budget.
fn call_chain(w: &mut Writer, size: usize) {
    w.line(format!("{PIPELINE}full"));
    w.function("internal i32 @f0", 1, |w| statement(w, 0, 1));
    for index in 1..=size {
        w.function(&format!("internal i32 @f{index}"), 1, |w| call(w, index - 1));
    }
    w.function("i32 @all", 1, |w| call(w, size));
}

/// One small function, and two passes that undo each other's work in every round.
fn rounds(w: &mut Writer, size: usize) {
    w.line(format!("{PIPELINE}fixpoint<{size}>(reg2mem,mem2reg)"));
    w.function("i32 @all", 1, |w| (0..8).for_each(|kind| diamond(w, kind)));
}

/// One function calls two thirds of the others, and nothing calls the rest.
fn leaves(w: &mut Writer, size: usize) {
    for index in 0..size {
        w.function(&format!("internal i32 @f{index}"), 1, |w| diamond(w, index));
    }
    w.function("i32 @all", 1, |w| (0..size).filter(|it| it % 3 > 0).for_each(|it| call(w, it)));
}

fn chain(w: &mut Writer, size: usize) {
    w.function("i32 @f", 1, |w| {
        for index in 0..size {
            let next = w.name();
            w.jump(&next);
            w.label(&next);
            statement(w, 0, index);
        }
    });
}

fn diamonds(w: &mut Writer, size: usize) {
    w.function("i32 @f", 1, |w| (0..size).for_each(|index| diamond(w, index)));
}

/// An interpreter's loop. Some of its cases are empty.
fn switch(w: &mut Writer, size: usize) {
    w.function("i32 @f", 1, |w| {
        let open = w.open_loop("%a");
        let (tested, end) = (w.get(0), w.name());
        let cases: Vec<_> = (0..size).map(|_| w.name()).collect();
        w.line(format!("switch i32 {tested}, label {end} ["));
        cases.iter().zip(0..).for_each(|(case, at)| w.line(format!("i32 {at}, label {case}")));
        w.line("]");
        let mut edges = vec![w.here()];
        for (index, case) in cases.iter().enumerate() {
            w.join(case, &[&edges[0]]);
            if !index.is_multiple_of(4) {
                statement(w, 0, index);
            }
            edges.push(w.jump(&end));
        }
        w.join(&end, &edges.iter().collect::<Vec<_>>());
        w.close_loop(open, &[]);
    });
}

fn loops(w: &mut Writer, size: usize) {
    w.function("i32 @f", 1, |w| (0..size).for_each(|index| small_loop(w, index)));
}

/// Adds all other variables to the first.
fn sum(w: &mut Writer, variables: usize) {
    for variable in 1..variables {
        let (total, term) = (w.get(0), w.get(variable));
        let total = w.value(format!("add i32 {total}, {term}"));
        w.set(0, total);
    }
}

fn variables(w: &mut Writer, size: usize) {
    w.function("i32 @f", size, |w| {
        (0..size).for_each(|variable| statement(w, variable, variable));
        sum(w, size);
    });
}

/// Each variable changes in a diamond of its own, and is live across all others.
fn long_lived(w: &mut Writer, size: usize) {
    w.function("i32 @f", size, |w| {
        for variable in 0..size {
            w.in_play = variable..variable + 1;
            diamond(w, variable);
        }
        sum(w, size);
    });
}

/// Slots with parts. Some are made late, some escape, and some have a variable index.
fn arrays(w: &mut Writer, size: usize) {
    w.function("i32 @f", 1, |w| {
        diamond(w, 1);
        let write = |index: usize| {
            let slot = match index % 5 {
                0 => w.value("alloca i128"),
                1 | 2 if w.form == Form::Runtime => w.value(KERNEL),
                _ => w.slot("[4 x i32]"),
            };
            let part = if !index.is_multiple_of(4) { "1" } else { "%a" };
            let (at, value) =
                (w.value(format!("getelementptr i32, ptr {slot}, i32 {part}")), w.get(0));
            w.line(format!("store i32 {index}, ptr {slot}\nstore i32 {value}, ptr {at}"));
            if index % 7 == 6 {
                w.line(format!("call void @use(ptr {slot})"));
            }
            at
        };
        let parts: Vec<_> = (0..size).map(write).collect();
        diamond(w, 2);
        for part in parts {
            let (total, term) = (w.get(0), w.value(format!("load i32, ptr {part}")));
            let total = w.value(format!("add i32 {total}, {term}"));
            w.set(0, total);
        }
    });
}

/// Many phis in a loop's header, and as many in a join within it.
fn carried(w: &mut Writer, size: usize) {
    w.function("i32 @f", size, |w| {
        let (open, end) = (w.open_loop("%a"), w.name());
        let skip = w.jump_if(0, &end);
        (0..size).filter(|it| it % 8 < 7).for_each(|variable| statement(w, variable, variable));
        let edge = w.jump(&end);
        w.join(&end, &[&skip, &edge]);
        w.close_loop(open, &[]);
        sum(w, size);
    });
}

/// A loop with many ways out, and so phis with many entries.
fn breaks(w: &mut Writer, size: usize) {
    w.function("i32 @f", 3, |w| {
        let open = w.open_loop("%a");
        let leave = |index| {
            statement(w, index % 3, index);
            w.jump_if(index, &open.exit)
        };
        let edges: Vec<_> = (0..size).map(leave).collect();
        w.close_loop(open, &edges);
        sum(w, 3);
    });
}

fn nested_loops(w: &mut Writer, size: usize) {
    w.function("i32 @f", 1, |w| {
        let enter = |index| {
            let open = w.open_loop("%a");
            statement(w, 0, index);
            open
        };
        let nest: Vec<_> = (0..size).map(enter).collect();
        nest.into_iter().rev().for_each(|open| w.close_loop(open, &[]));
    });
}

fn nested_ifs(w: &mut Writer, size: usize) {
    w.function("i32 @f", 1, |w| {
        let enter = |index| {
            let end = w.name();
            let skip = w.jump_if(index, &end);
            statement(w, 0, index);
            (end, skip)
        };
        let nest: Vec<_> = (0..size).map(enter).collect();
        for (end, skip) in nest.into_iter().rev() {
            let edge = w.jump(&end);
            w.join(&end, &[&skip, &edge]);
        }
    });
}
