//! Inputs that are compiled: their lines and instructions select each other, also in links.

use crate::page::{Page, diff_text};
use irstep::document::{Document, Hidden, View};
use irstep::view::Request;

const PROGRAM: &str = "int twice(int x) {\r\n  return x * 2;\r\n}\r\n\r\n\
                       int main() {\r\n  int a = getint();\r\n  return twice(a) - 7;\r\n}\r\n";

fn selected(page: &mut Page, line: u32) -> String {
    page.ask(Request::SelectLine(line));
    let rows = page.step.rows.iter().filter(|row| page.of_line.contains(&row.anchor));
    rows.map(|row| row.text.as_str()).collect()
}

#[test]
fn a_line_selects_its_code_at_every_step() {
    let mut page = Page::on(PROGRAM, "mem2reg,inline");
    assert!(!diff_text(&page.step).contains("!dbg"));
    assert!(selected(&mut page, 6).contains("@getint"));
    assert_eq!(page.step.function.as_deref(), Some("main"));
    assert_eq!(selected(&mut page, 4), "");

    page.ask(Request::ShowStep(2));
    assert!(selected(&mut page, 2).contains("mul i32"));
    assert_eq!(page.step.function.as_deref(), Some("main"));
}

#[test]
fn an_instruction_selects_its_line_also_in_a_frozen_link() {
    let mut live = Page::on(PROGRAM, "mem2reg,inline");
    live.ask(Request::ShowFunction("main".into())).ask(Request::ShowStep(2));
    for mut page in [Page::at(&live.freeze()), live] {
        let product = page.step.rows.iter().find(|row| row.text.contains("mul")).unwrap().anchor;
        assert_eq!(page.ask(Request::Select(Some(product))).in_source.unwrap().line, 2);
    }
}

#[test]
fn a_frozen_link_does_not_depend_on_the_front_end() {
    let mut page = Page::on(PROGRAM, "basic");
    // Only an input that is known as C has its lines hidden by itself.
    let hidden = Hidden { debug_info: true, ..Hidden::default() };
    page.ask(Request::SetView(View { hidden, ..View::default() }));
    let document = Document::from_link(&page.freeze()).unwrap();
    // A later release that compiles the text otherwise is like another text.
    for input in [PROGRAM.replace("x * 2", "x + x + 0"), "?".to_owned()] {
        let link = Document { input, ..document.clone() }.to_link().unwrap();
        assert_eq!(diff_text(&Page::at(&link).step), diff_text(&page.step));
    }
}
