//! What the user typed, kept in IndexedDB, and in memory in case the store is full or blocked.
//!
//! Each save has a new id and deletes only the save that it continues. So two tabs that edit one
//! draft end with a draft each, and editing an example leaves the other drafts alone.
//!
//! An embed never touches the store, so it has no drafts to open or delete.

use super::{glue, reason};
use crate::shared::Shared;
use irstep::document::Document;
use js_sys::{Array, Date, Math};
use serde::{Deserialize, Serialize};
use wasm_bindgen::UnwrapThrowExt;

const VERSION: u32 = 1;

#[derive(Serialize, Deserialize)]
pub struct Draft {
    version: u32,
    pub id: String,
    /// Milliseconds since 1970.
    pub saved_at: f64,
    pub document: Document,
}

#[derive(Clone, Default, PartialEq)]
pub struct Drafts {
    /// The newest first.
    pub all: Vec<Shared<Draft>>,
    /// The id of the draft that the editor holds.
    pub current: Option<String>,
}

impl Drafts {
    /// A store that cannot be read counts as empty; the first save reports its fault.
    pub async fn read() -> Drafts {
        if glue::is_embed() {
            return Drafts::default();
        }
        let stored = glue::read_drafts().await.map(|list| Array::from(&list)).unwrap_or_default();
        let parsed = stored.iter().filter_map(|json| serde_json::from_str(&json.as_string()?).ok());
        let readable = parsed.filter(|draft: &Draft| draft.version <= VERSION);
        let mut all: Vec<Shared<Draft>> = readable.map(Shared::from).collect();
        all.sort_by(|a, b| b.saved_at.total_cmp(&a.saved_at));
        Drafts { all, current: None }
    }

    /// Notes that the editor now holds `document`, which may be a draft's, as after a reload.
    pub fn opened(&mut self, document: &Document) {
        let has_same_texts = |Document { input, edits, run, notes, .. }: &Document| {
            (input, edits, run) == (&document.input, &document.edits, &document.run)
                && *notes == document.notes
        };
        let draft = self.all.iter().find(|draft| has_same_texts(&draft.document));
        self.current = draft.map(|draft| draft.id.clone());
    }

    pub fn save(&mut self, document: Document) -> impl Future<Output = Result<(), String>> + use<> {
        let saved_at = Date::now();
        let id = format!("{saved_at}-{}", (Math::random() * 1e9) as u32);
        let draft = Draft { version: VERSION, id: id.clone(), saved_at, document };
        let json = serde_json::to_string(&draft).unwrap_throw();
        let continues = self.current.replace(id.clone());
        self.all.retain(|draft| Some(&draft.id) != continues.as_ref());
        self.all.insert(0, draft.into());
        async move {
            if glue::is_embed() {
                return Ok(());
            }
            glue::write_draft(&id, &json, continues).await.map_err(|error| {
                let reason = reason(error);
                format!("The browser did not store your draft ({reason}). It lasts while this tab is open.")
            })
        }
    }

    pub fn delete(&mut self, id: String) -> impl Future<Output = Result<(), String>> + use<> {
        self.all.retain(|draft| draft.id != id);
        self.current.take_if(|current| *current == id);
        async move {
            let refused =
                |error| format!("The browser did not delete the draft ({}).", reason(error));
            glue::delete_draft(&id).await.map_err(refused)
        }
    }

    /// The newest draft, if the editor holds something that is no draft.
    pub fn set_aside(&self) -> Option<Shared<Draft>> {
        self.all.first().filter(|_| self.current.is_none()).cloned()
    }
}
