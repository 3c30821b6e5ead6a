//! The exports of `web/glue/index.ts`.

use wasm_bindgen::prelude::*;
use web_sys::Element;

#[wasm_bindgen(raw_module = "./glue.js")]
extern "C" {
    pub type Editor;

    #[wasm_bindgen(constructor)]
    pub fn new(
        parent: &Element,
        label: &str,
        on_edit: &Closure<dyn Fn(String)>,
        on_pick: &Closure<dyn Fn(u32)>,
    ) -> Editor;
    #[wasm_bindgen(method)]
    pub fn open(this: &Editor, text: &str, read_only: bool);
    #[wasm_bindgen(method, js_name = markProblems)]
    pub fn mark_problems(this: &Editor, json: &str);
    #[wasm_bindgen(method, js_name = colourAs)]
    pub fn colour_as(this: &Editor, language: &str);
    #[wasm_bindgen(method, js_name = markLines)]
    pub fn mark_lines(this: &Editor, start: u32, end: u32);
    #[wasm_bindgen(method)]
    pub fn select(this: &Editor, start: u32, end: u32);
    #[wasm_bindgen(method)]
    pub fn destroy(this: &Editor);

    #[wasm_bindgen(js_name = firstStepShows)]
    pub fn first_step_shows();

    #[wasm_bindgen(catch, js_name = writeAddress)]
    pub fn write_address(fragment: &str) -> Result<(), JsValue>;
    #[wasm_bindgen(js_name = pushAddress)]
    pub fn push_address();

    #[wasm_bindgen(js_name = isEmbed)]
    pub fn is_embed() -> bool;
    #[wasm_bindgen(js_name = fullPage)]
    pub fn full_page(fragment: &str) -> String;
    #[wasm_bindgen(js_name = toggleDialog)]
    pub fn toggle_dialog(id: &str);

    #[wasm_bindgen(catch, js_name = readDrafts)]
    pub async fn read_drafts() -> Result<JsValue, JsValue>;
    #[wasm_bindgen(catch, js_name = writeDraft)]
    pub async fn write_draft(
        id: &str,
        json: &str,
        continues: Option<String>,
    ) -> Result<(), JsValue>;
    #[wasm_bindgen(catch, js_name = deleteDraft)]
    pub async fn delete_draft(id: &str) -> Result<(), JsValue>;

    #[wasm_bindgen(catch, js_name = copyText)]
    pub async fn copy_text(text: &str) -> Result<(), JsValue>;
    pub fn download(name: &str, media_type: &str, text: &str);
}
