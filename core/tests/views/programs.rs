//! Random programs, and passes that edit them in the ways that the basic ones do not.

use irstep::document::{Document, Job, Loader, Scope};
use irstep::ir::{Function, Header, Opcode, Position, Type, Use};
use irstep::passes::{Pass, PassContext};
use irstep::pipeline::Pipeline;
use irstep::trace::Trace;
use proptest::prelude::*;
use proptest::test_runner::{Config, RngSeed};

pub fn seeded(cases: u32) -> Config {
    Config { cases, rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..Config::default() }
}

pub fn trace(input: &str, pipeline: &str) -> Trace {
    let own = [
        Pass::new("hoist", "Moves every `mul` to the entry block", hoist),
        Pass::new("rework", "Splits an edge, renames a value and declares a function", rework),
        Pass::new("stamp", "Changes the module outside its functions", stamp),
    ];
    let mut trace = Trace::new(irstep::text::parse(input).module.expect("the input parses"));
    Pipeline::parse_with(pipeline, &own).unwrap().run(&mut trace);
    trace
}

fn hoist(func: &mut Function, cx: &mut PassContext) {
    let entry = func.entry().unwrap();
    let products: Vec<_> = func.all_code().filter(|&i| func[i].opcode == Opcode::Mul).collect();
    for product in products {
        cx.builder(func).at(Position::Start(entry)).move_here(product);
    }
}

fn rework(func: &mut Function, cx: &mut PassContext) {
    let first = func.all_code().find(|&inst| func.is_used(inst));
    let jump = func.terminator(func.entry().unwrap()).unwrap();
    let edge = func.operands(jump).iter().position(|operand| operand.as_block().is_some());
    let mut builder = cx.builder(func);
    edge.map(|index| builder.split_edge(Use { user: jump, index }));
    first.inspect(|&first| builder.set_name(first, "first"));
    let name = cx.module.symbol("helper");
    cx.module.declare(Header::new(name, Type::VOID, &[]));
}

fn stamp(_: &mut Function, cx: &mut PassContext) {
    let line = cx.module.symbol("source_filename = \"stamped.c\"");
    std::sync::Arc::make_mut(&mut cx.module.decls).preamble.push(line);
}

/// A function with any control flow, as a compiler without optimisation would write it.
pub fn programs() -> impl Strategy<Value = String> {
    let block = (0..6u8, 0..3u8, any::<[usize; 3]>());
    prop::collection::vec(block, 1..10).prop_map(|blocks| {
        let mut text = String::from("define i32 @f(i32 %n) {\n  %p = alloca i32\n");
        text += "  store i32 %n, ptr %p\n  br label %b0\n";
        for (id, (exit, operand, targets)) in blocks.iter().enumerate() {
            let [a, b, c] = targets.map(|target| format!("label %b{}", target % blocks.len()));
            text +=
                &format!("b{id}:\n  %x{id} = load i32, ptr %p\n  %m{id} = mul i32 %n, {operand}\n");
            text += &format!("  %y{id} = add i32 %x{id}, %m{id}\n  store i32 %y{id}, ptr %p\n");
            text += &match exit {
                0 => format!("  ret i32 %y{id}\n"),
                1 => format!("  br {a}\n"),
                2 => format!("  br i1 true, {a}, {b}\n"),
                3 => format!("  switch i32 %m{id}, {a} [ i32 0, {b} i32 1, {c} ]\n"),
                _ => format!("  %c{id} = icmp eq i32 %y{id}, 7\n  br i1 %c{id}, {a}, {b}\n"),
            };
        }
        text + "}\n"
    })
}

/// All steps of a document, and the loader that read its input.
pub fn steps_of(document: &Document) -> (Option<Trace>, Loader) {
    let (mut loader, pipeline) = (Loader::default(), Pipeline::parse(&document.pipeline).unwrap());
    let traced = Job::run(&mut loader, document, &pipeline, Scope::Everything);
    (traced.ok().map(|traced| traced.trace), loader)
}
