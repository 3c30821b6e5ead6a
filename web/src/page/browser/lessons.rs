//! Fetches the lessons, which are files of the site and no part of its first load.

use irstep::document::Document;
use serde::{Deserialize, de::DeserializeOwned};
use wasm_bindgen::prelude::*;
use wasm_bindgen_futures::JsFuture;
use web_sys::Response;

#[derive(Clone, Deserialize, PartialEq)]
pub struct Lesson {
    pub name: String,
    pub title: String,
    pub summary: String,
}

pub async fn list() -> Result<Vec<Lesson>, String> {
    json("index").await
}

pub async fn document(name: &str) -> Result<Document, String> {
    Ok(Document { input: text(&format!("{name}.ll")).await?, ..json(name).await? })
}

async fn json<T: DeserializeOwned>(name: &str) -> Result<T, String> {
    let file = format!("{name}.json");
    serde_json::from_str(&text(&file).await?).map_err(|error| failure(&file, error))
}

async fn text(file: &str) -> Result<String, String> {
    let refused = |error| failure(file, super::reason(error));
    let request = gloo_utils::window().fetch_with_str(&format!("lessons/{file}"));
    let response: Response = JsFuture::from(request).await.map_err(refused)?.unchecked_into();
    match response.status() {
        200 => {
            let text = JsFuture::from(response.text().map_err(refused)?).await;
            Ok(text.map_err(refused)?.as_string().unwrap_throw())
        }
        status => Err(failure(file, format!("the server answers {status}"))),
    }
}

fn failure(file: &str, cause: impl std::fmt::Display) -> String {
    format!("The lesson file `{file}` could not be loaded ({cause}).")
}
