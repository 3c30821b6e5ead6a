//! Everything that touches the browser outside the page's own markup.

pub mod drafts;
pub mod glue;
pub mod lessons;
pub mod tester;
pub mod worker;

use wasm_bindgen::{JsCast, JsValue, UnwrapThrowExt};

/// The address bar's fragment, without the `#`.
pub fn fragment() -> Option<String> {
    let hash = gloo_utils::window().location().hash().unwrap_throw();
    hash.strip_prefix('#').map(String::from)
}

/// This page's address with another fragment.
pub fn link_to(fragment: &str) -> String {
    let address = gloo_utils::window().location().href().unwrap_throw();
    let page = address.split_once('#').map_or(address.as_str(), |(page, _)| page);
    format!("{page}#{fragment}")
}

/// This page's address, without parameters and fragment.
pub fn page() -> String {
    let location = gloo_utils::window().location();
    location.origin().unwrap_throw() + &location.pathname().unwrap_throw()
}

/// What a rejected promise says.
fn reason(error: JsValue) -> String {
    js_sys::Object::try_from(&error)
        .map_or("no reason given".into(), |error| error.to_string().into())
}

pub async fn copy(text: &str) -> Result<(), String> {
    let refused = |error| format!("The browser did not let the page copy ({}).", reason(error));
    glue::copy_text(text).await.map_err(refused)
}

/// A time as the user's locale writes it.
pub fn local_time(milliseconds: f64) -> String {
    let date = js_sys::Date::new(&milliseconds.into());
    date.unchecked_ref::<js_sys::Object>().to_locale_string().into()
}
