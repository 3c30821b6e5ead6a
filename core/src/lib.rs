//! Step through compiler passes on LLVM IR and see what each one changes, and why.
//!
//! The library does no I/O. Only what is listed on this page is promised to stay.
//!
//! | To | Use |
//! |---|---|
//! | read and print IR | [`parse`], [`print_module`] |
//! | make or edit a function | [`Builder`] |
//! | run passes, your own too | [`Pipeline`], [`Pass`] |
//! | see what each pass did | [`Trace`] |
//! | make or open a permalink | [`Document`] |
//!
//! ```
//! use irstep::{Builder, Function, Header, Module, Name, Opcode, Position, Type, Value};
//! use irstep::{Document, Pass, PassContext, Pipeline, Trace, parse, print_module};
//!
//! // Build a function. Reading it from text gives the same.
//! let mut module = Module::default();
//! let mut func = Function::new(Header::new(module.symbol("twice"), Type::I32, &[Type::I32]));
//! let mut builder = Builder::new(&mut func, &mut module);
//! let entry = builder.new_block(Name::None, None);
//! let sum = builder.at(Position::End(entry)).binary(Opcode::Add, Value::Arg(0), Value::Arg(0));
//! builder.ret(Some(sum));
//! module.set_function(&func);
//!
//! let text = "define i32 @twice(i32 %0) {\n  %2 = add i32 %0, %0\n  ret i32 %2\n}\n";
//! assert_eq!(print_module(&module), text);
//! let module = parse(text).module.expect("the text has no error");
//!
//! // A pass is a function.
//! fn shift(func: &mut Function, cx: &mut PassContext) {
//!     for inst in func.all_code().collect::<Vec<_>>() {
//!         let (Opcode::Add, &[x, y]) = (func[inst].opcode, func.operands(inst)) else { continue };
//!         if x == y && func[inst].ty == Type::I32 {
//!             cx.applied("{} doubles {}, so it is a shift.", [inst.into(), x.into()]);
//!             let mut builder = cx.builder(func);
//!             let one = builder.int(Type::I32, 1);
//!             let shifted = builder.at(Position::Before(inst)).binary(Opcode::Shl, x, one);
//!             builder.replace(inst, shifted);
//!         }
//!     }
//! }
//!
//! let name = module.find_function("twice").expect("the text defines it");
//! let mut trace = Trace::new(module);
//! let own = [Pass::new("shift", "Turns x + x into x << 1", shift)];
//! Pipeline::parse_with("dce,shift", &own)?.run(&mut trace);
//!
//! // Step 0 is the input.
//! assert!(!trace.steps()[1].has_changes() && !trace.has_errors(trace.last()));
//! assert_eq!(trace.remarks_at(2, name)[0].1, "`%2` doubles `%0`, so it is a shift.");
//! let output = print_module(&trace.module_at(2));
//! assert!(output.contains("%2 = shl i32 %0, 1"));
//!
//! // The playground knows only irstep's passes, so this link starts from the result of ours.
//! let document = Document::new(output, Pipeline::parse("basic")?.to_string());
//! let url = format!("http://127.0.0.1:8080/#{}", document.to_link()?);
//! assert_eq!(Document::from_link(&url)?, document);
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```

#[doc(inline)]
pub use crate::{
    document::{Document, LinkError},
    ir::{
        Block, Builder, Const, Function, Header, Inst, InstData, Module, Name, Opcode, Pool,
        Position, Predicate, Symbol, Type, Use, Value,
    },
    passes::{Pass, PassContext},
    pipeline::{Pipeline, PipelineError},
    text::{Diagnostic, Parsed, Severity, parse, print_module},
    trace::{Arg, Remark, RemarkKind, Step, Trace},
};

#[doc(hidden)]
pub mod analysis;
#[doc(hidden)]
pub mod arith;
#[doc(hidden)]
pub mod check;
#[doc(hidden)]
pub mod diff;
#[doc(hidden)]
pub mod document;
#[doc(hidden)]
pub mod exec;
mod fold;
#[doc(hidden)]
pub mod frontend;
#[doc(hidden)]
pub mod import;
#[doc(hidden)]
pub mod ir;
#[doc(hidden)]
pub mod layout;
#[doc(hidden)]
pub mod passes;
#[doc(hidden)]
pub mod pipeline;
#[doc(hidden)]
pub mod text;
#[doc(hidden)]
pub mod trace;
#[doc(hidden)]
pub mod verify;
#[doc(hidden)]
pub mod view;

/// A map that keeps the order of insertion, so that nothing depends on hashes.
#[doc(hidden)]
pub type Map<K, V> = indexmap::IndexMap<K, V, rustc_hash::FxBuildHasher>;
