//! Says what the input is read as, and lets the user overrule that.

use crate::components::{Dispatch, widgets::option};
use crate::state::Action;
use irstep::import::InputKind;
use web_sys::HtmlSelectElement;
use yew::prelude::*;

const CHOICES: [InputKind; 5] =
    [InputKind::Ir, InputKind::C, InputKind::SysY, InputKind::Bytecode, InputKind::Log];

pub fn chooser(kind: Option<InputKind>, is_chosen: bool, dispatch: &Dispatch) -> Html {
    let onchange = dispatch.reform(|event: Event| {
        let index = event.target_unchecked_into::<HtmlSelectElement>().selected_index();
        Action::ReadAs(usize::try_from(index - 1).ok().and_then(|at| CHOICES.get(at).copied()))
    });
    let found = match kind.filter(|_| !is_chosen) {
        Some(kind) => format!("{} (detected)", name(kind)),
        None => "Whatever is detected".to_owned(),
    };
    let choice = |choice| {
        option(name(choice).into(), name(choice).into(), is_chosen && kind == Some(choice))
    };
    let options = [option(String::new(), found, !is_chosen)].into_iter().chain(CHOICES.map(choice));
    html! { <label class="strip read-as">{"Read as"}<select {onchange}>{ for options }</select></label> }
}

fn name(kind: InputKind) -> &'static str {
    match kind {
        InputKind::Ir => "LLVM IR",
        InputKind::Pair => "A pair of @src and @tgt",
        InputKind::C => "C",
        InputKind::SysY => "SysY",
        InputKind::Bytecode => "Python bytecode",
        InputKind::Log => "A pass log",
    }
}
