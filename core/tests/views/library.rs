//! Links to the traces of a library user, whose passes the page does not have.

#[allow(dead_code, reason = "its `main` only prints the link")]
#[path = "../../examples/own_pass.rs"]
mod own_pass;

use crate::diffs::between;
use crate::page::{Page, diff_text};
use crate::programs::{programs, seeded, trace};
use irstep::{Document, Function, LinkError, Opcode, Pass, PassContext, Pipeline, Position, Trace};
use irstep::{Type, Value, print_module};
use proptest::prelude::*;

#[test]
fn the_example_shows_its_own_pass_with_its_remark() {
    let mut page = Page::at(&own_pass::permalink().unwrap());
    assert_eq!((page.pass(), page.problems.problems.len()), ("constfold", 0));
    assert_eq!(page.show_step(2).pass(), "shift");
    assert_eq!(page.step.remarks[0].text, "`%3` doubles `%0`, so it is a shift.");
    assert!(diff_text(&page.step).replace(['«', '»'], "").contains("+   %4 = shl i32 %0, 1"));
}

fn after(pass: fn(&mut Function, &mut PassContext)) -> Result<Page, LinkError> {
    let mut trace = trace("define i32 @f(i32 %x, i8 %y) {\n  ret i32 %x\n}", "");
    Pipeline::parse_with("own", &[Pass::new("own", "", pass)]).unwrap().run(&mut trace);
    Ok(Page::at(&Document::from_trace(&trace)?.to_link()?))
}

#[test]
fn a_pass_that_breaks_its_function_is_shown_with_the_fault() {
    let page = after(|func, cx| {
        let ret = func.all_code().last().unwrap();
        cx.builder(func).unlink(ret);
    });
    let remarks = page.unwrap().step.remarks;
    assert!(remarks.iter().any(|remark| remark.text.contains("`own` left the function invalid")));
}

#[test]
fn a_step_that_could_not_be_read_back_makes_no_link() {
    let page = after(|func, cx| {
        let ret = func.all_code().last().unwrap();
        let mut builder = cx.builder(func);
        builder.at(Position::Before(ret)).binary(Opcode::Add, Value::Arg(0), Value::Arg(1));
        builder.cast(Opcode::ZExt, Value::Arg(1), Type::I32);
    });
    assert_eq!(page.err(), Some(LinkError::Damaged));
}

proptest! {
    #![proptest_config(seeded(16))]

    #[test]
    fn any_trace_comes_back_from_its_link(input in programs(), is_built in any::<bool>()) {
        // After these passes, ids are no longer in the order of the text.
        let start = trace(&input, if is_built { "mem2reg,hoist,rework" } else { "" });
        let mut original = Trace::new(start.module_at(start.last()));
        Pipeline::parse("full").unwrap().run(&mut original);
        let link = Document::from_trace(&original).unwrap().to_link().unwrap();
        let document = Document::from_link(&link).unwrap();
        prop_assert!(is_built || !document.to_saved().contains("\"compiled\""));
        let read = crate::programs::steps_of(&document).0.unwrap();
        let last = original.last();
        prop_assert_eq!(read.last(), last);
        for step in 1..=last {
            prop_assert_eq!(between(&read, step - 1, step), between(&original, step - 1, step));
        }
        prop_assert_eq!(print_module(&read.module_at(last)), print_module(&original.module_at(last)));
    }
}
