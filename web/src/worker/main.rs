//! The program of both Web Workers. A worker's name says which of the two it is.

mod engine;
mod tester;

use wasm_bindgen::JsCast;
use web_sys::DedicatedWorkerGlobalScope;

fn main() {
    let scope: DedicatedWorkerGlobalScope = js_sys::global().unchecked_into();
    match scope.name().as_str() {
        "tester" => tester::start(),
        _ => engine::start(),
    }
}
