//! Drafts and the documents of the history, which `web/glue/store.ts` keeps in IndexedDB.
//!
//! Each function starts its work at once, and not when its future is first polled.

use super::{fragment, glue, reason};
use crate::state::{Arrival, Record};
use js_sys::Array;
use wasm_bindgen::UnwrapThrowExt;
use wasm_bindgen_futures::JsFuture;

/// A store that cannot be read counts as empty; the first save reports its fault.
pub fn read_drafts() -> impl Future<Output = Vec<String>> {
    let reading = JsFuture::from(glue::read_drafts());
    async {
        let list = reading.await.map(|list| Array::from(&list)).unwrap_or_default();
        list.iter().filter_map(|json| json.as_string()).collect()
    }
}

/// What there is for the present entry of the history. None if the browser has since left it.
pub fn arrive() -> impl Future<Output = Option<Arrival>> {
    let (arriving, fragment) = (JsFuture::from(glue::arrive()), fragment());
    async { Some(Arrival { stored: arriving.await.ok()?.as_string(), fragment }) }
}

pub fn write(record: &Record) -> impl Future<Output = Result<(), String>> + use<> {
    let writing = JsFuture::from(glue::write_record(&serde_json::to_string(record).unwrap_throw()));
    let is_only_copy = record.is_only_copy;
    async move {
        let Some(reason) = writing.await.err().filter(|_| is_only_copy).map(reason) else {
            return Ok(());
        };
        Err(format!(
            "The browser did not store your draft ({reason}). It lasts while this tab is open."
        ))
    }
}

pub fn delete_draft(id: String) -> impl Future<Output = Result<(), String>> {
    let deleting = JsFuture::from(glue::delete_draft(&id));
    let refused = |error| format!("The browser did not delete the draft ({}).", reason(error));
    async move { deleting.await.map(drop).map_err(refused) }
}
