//! What every run and check of the document is given: standard input, expected output and limits.

use super::ending::sentence;
use crate::components::{Dispatch, widgets::emit_some};
use crate::state::Action;
use irstep::document::RunSetup;
use irstep::exec::Limits;
use irstep::view::testing::{DEFAULT_FUEL, flaw};
use web_sys::{HtmlInputElement, HtmlTextAreaElement};
use yew::prelude::*;

/// A worker has 4 GiB of address space, and the interpreter needs more than the program does.
const MAX_MEBIBYTES: u64 = 1024;
/// The largest number that a number field holds exactly.
const MAX_FUEL: u64 = (1 << 53) - 1;

#[derive(PartialEq, Properties)]
pub struct Props {
    pub setup: RunSetup,
    pub dispatch: Dispatch,
}

#[component]
pub fn Setup(props: &Props) -> Html {
    let (setup, defaults) = (&props.setup, Limits::default());
    let fuel = Limit { label: "Fuel", value: setup.fuel, default: DEFAULT_FUEL, most: MAX_FUEL };
    let memory = Limit {
        label: "Memory, MiB",
        value: setup.memory.map(|bytes| bytes >> 20),
        default: defaults.memory >> 20,
        most: MAX_MEBIBYTES,
    };
    let depth = Limit {
        label: "Call depth",
        value: setup.depth.map(u64::from),
        default: defaults.depth.into(),
        most: u32::MAX.into(),
    };
    let expected = "What @main prints, then its exit status on a line of its own";
    html! {
        <>
            <div class="texts">
                { text(props, "Standard input", "", &setup.stdin, |setup| &mut setup.stdin) }
                { text(props, "Expected output", expected, &setup.expected, |setup| &mut setup.expected) }
            </div>
            if let Some(flaw) = flaw(setup) {
                <p class="minus">{ sentence(flaw) }</p>
            }
            <div class="limits">
                { fuel.field(props, |setup, fuel| setup.fuel = fuel) }
                { memory.field(props, |setup, size| setup.memory = size.map(|size| size << 20)) }
                { depth.field(props, |setup, depth| setup.depth = depth.map(|depth| depth as u32)) }
            </div>
        </>
    }
}

fn text(
    props: &Props,
    label: &'static str,
    placeholder: &'static str,
    value: &str,
    field: fn(&mut RunSetup) -> &mut String,
) -> Html {
    let setup = props.setup.clone();
    let oninput = props.dispatch.reform(move |event: InputEvent| {
        let mut setup = setup.clone();
        *field(&mut setup) = event.target_unchecked_into::<HtmlTextAreaElement>().value();
        Action::SetRunSetup(setup)
    });
    html! { <label>{ label }<textarea spellcheck="false" value={value.to_owned()} {placeholder} {oninput} /></label> }
}

struct Limit {
    label: &'static str,
    value: Option<u64>,
    default: u64,
    most: u64,
}

impl Limit {
    /// An empty field means the default. The browser says what is wrong with any other non-number.
    fn field(&self, props: &Props, assign: fn(&mut RunSetup, Option<u64>)) -> Html {
        let setup = props.setup.clone();
        let onchange = emit_some(&props.dispatch, move |event: Event| {
            let field: HtmlInputElement = event.target_unchecked_into();
            let number = field.report_validity().then(|| field.value_as_number())?;
            let mut setup = setup.clone();
            assign(&mut setup, (!number.is_nan()).then_some(number as u64));
            Some(Action::SetRunSetup(setup))
        });
        html! {
            <label>
                { self.label }
                <input
                    type="number" min="1" max={self.most.to_string()} placeholder={self.default.to_string()}
                    value={self.value.map(|value| value.to_string()).unwrap_or_default()} {onchange}
                />
            </label>
        }
    }
}
