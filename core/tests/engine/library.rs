//! The builder, and passes of a library user's own.

use crate::tools;
use irstep::ir::{
    Builder, Function, Header, Lineage, Module, Opcode, Position, Predicate, Type, Use, Value,
};
use irstep::passes::{Pass, PassContext};
use irstep::pipeline::Pipeline;
use irstep::text::print_module;
use irstep::trace::RemarkKind;

#[test]
fn splitting_one_of_two_parallel_edges_keeps_the_phi_right() {
    let mut module = Module::default();
    let mut func = Function::new(Header::new(module.symbol("f"), Type::I32, &[Type::I32]));
    let mut builder = Builder::new(&mut func, &mut module);
    let [entry, end] = ["entry", "end"].map(|name| {
        let name = builder.fresh_name(name);
        builder.new_block(name, None)
    });
    let one = builder.at(Position::End(entry)).int(Type::I32, 1);
    let sum = builder.binary(Opcode::Add, Value::Arg(0), one);
    let is_one = builder.compare(Predicate::Eq, sum, one);
    let branch = builder.branch(is_one, end, end);
    let phi = builder.at(Position::End(end)).phi(Type::I32, &[(sum, entry), (sum, entry)]);
    builder.ret(Some(phi.into()));
    builder.split_edge(Use { user: branch, index: 2 });
    let clone = builder.at(Position::Before(branch)).emit_clone(sum.as_inst().unwrap());
    assert_eq!(
        func.take_edits().unwrap(),
        [Lineage::ClonedFrom { clone: clone.into(), original: sum }]
    );
    module.set_function(&func);
    let printed = print_module(&module);
    tools::pipe("opt-22 -disable-output", &printed);
    expect_test::expect![[r#"
        define i32 @f(i32 %0) {
        entry:
          %1 = add i32 %0, 1
          %2 = icmp eq i32 %1, 1
          %3 = add i32 %0, 1
          br i1 %2, label %end, label %entry.0

        entry.0:
          br label %end

        end:
          %4 = phi i32 [ %1, %entry.0 ], [ %1, %entry ]
          ret i32 %4
        }
    "#]]
    .assert_eq(&printed);
}

#[test]
fn the_manager_names_the_pass_that_broke_a_function() {
    fn drop_return(func: &mut Function, cx: &mut PassContext) {
        let last = func.all_code().last().unwrap();
        cx.builder(func).unlink(last);
    }
    let mut trace = crate::trace("define void @f() {\n  ret void\n}", "");
    let own = [Pass::new("careless", "Drops the last instruction", drop_return)];
    Pipeline::parse_with("dce,careless,dce", &own).unwrap().run(&mut trace);
    let name = trace.function_names().next().unwrap();
    assert!(!trace.has_errors(1) && trace.has_errors(2));
    let (remark, text) = &trace.remarks_at(2, name)[0];
    assert_eq!(remark.kind, RemarkKind::Error);
    assert!(
        text.starts_with(
            "`careless` left the function invalid: block `%0` does not end with a terminator"
        ),
        "{text}"
    );
    assert!(trace.remarks_at(3, name)[0].1.starts_with("Skipped"));
}
