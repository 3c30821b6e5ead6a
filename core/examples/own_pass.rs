//! Builds a function, runs a pass of our own on it, and prints a permalink to the trace.

use irstep::{Builder, Function, Header, Module, Name, Opcode, Position, Type, Value};
use irstep::{Document, Pass, PassContext, Pipeline, Trace};
use std::error::Error;

fn main() -> Result<(), Box<dyn Error>> {
    println!("{}", permalink()?);
    Ok(())
}

pub fn permalink() -> Result<String, Box<dyn Error>> {
    let own = [Pass::new("shift", "Turns x + x into x << 1", shift)];
    let mut trace = Trace::new(twice());
    Pipeline::parse_with("constfold,shift", &own)?.run(&mut trace);

    // The link stores the steps, so the playground shows `shift` without knowing it.
    let fragment = Document::from_trace(&trace)?.to_link()?;
    Ok(format!("http://127.0.0.1:8080/#{fragment}"))
}

/// `twice(x) = x + x * 1`
fn twice() -> Module {
    let mut module = Module::default();
    let mut func = Function::new(Header::new(module.symbol("twice"), Type::I32, &[Type::I32]));
    let mut builder = Builder::new(&mut func, &mut module);
    let entry = builder.new_block(Name::None, None);
    let (x, one) = (Value::Arg(0), builder.int(Type::I32, 1));
    let product = builder.at(Position::End(entry)).binary(Opcode::Mul, x, one);
    let sum = builder.binary(Opcode::Add, x, product);
    builder.ret(Some(sum));
    module.set_function(&func);
    module
}

/// A pass is a function. It edits through the builder, and says what it did.
fn shift(func: &mut Function, cx: &mut PassContext) {
    for inst in func.all_code().collect::<Vec<_>>() {
        let (Opcode::Add, &[x, y]) = (func[inst].opcode, func.operands(inst)) else { continue };
        if x == y && func[inst].ty == Type::I32 {
            cx.applied("{} doubles {}, so it is a shift.", [inst.into(), x.into()]);
            let mut builder = cx.builder(func);
            let one = builder.int(Type::I32, 1);
            let shifted = builder.at(Position::Before(inst)).binary(Opcode::Shl, x, one);
            builder.replace(inst, shifted);
        }
    }
}
