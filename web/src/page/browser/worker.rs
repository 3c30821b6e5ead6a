//! The page's end of a Web Worker.

use super::glue;
use gloo_events::{EventListener, EventListenerOptions};
use irstep_web::Batch;
use js_sys::Array;
use serde::{Serialize, de::DeserializeOwned};
use std::{cell::RefCell, rc::Rc};
use wasm_bindgen::prelude::*;
use web_sys::{ErrorEvent, MessageEvent, WorkerOptions};
use yew::Callback;

/// Dropping it ends the worker, whatever that is doing.
pub struct Worker {
    worker: web_sys::Worker,
    /// Messages wait here until the worker listens: it would miss those sent while it loads.
    waiting: Rc<RefCell<Option<Vec<JsValue>>>>,
    _listeners: [EventListener; 2],
}

impl Worker {
    /// `role` is "engine" or "tester".
    pub fn start<R: DeserializeOwned + 'static>(
        role: &str,
        on_batch: Callback<Batch<R>>,
        on_death: Callback<String>,
    ) -> Worker {
        let options = WorkerOptions::new();
        options.set_name(role);
        let worker = web_sys::Worker::new_with_options("start-worker.js", &options).unwrap_throw();
        let waiting = Rc::new(RefCell::new(Some(Vec::new())));
        let cancelling = EventListenerOptions::enable_prevent_default();
        let errors = EventListener::new_with_options(&worker, "error", cancelling, {
            let on_death = on_death.clone();
            move |event| {
                // Otherwise the browser raises the error again, as an uncaught one of the page.
                event.prevent_default();
                let message = event.dyn_ref().map(ErrorEvent::message);
                on_death.emit(message.unwrap_or_else(|| "it could not be loaded".into()));
            }
        });
        let messages = EventListener::new(&worker, "message", {
            let (worker, waiting) = (worker.clone(), waiting.clone());
            move |event| {
                for message in waiting.take().into_iter().flatten() {
                    worker.post_message(&message).unwrap_throw();
                }
                let message: Array = event.unchecked_ref::<MessageEvent>().data().unchecked_into();
                glue::keep_blobs(&message.get(1));
                let bytes = js_sys::Uint8Array::new(&message.get(0));
                match irstep::view::wire::decode(&bytes.to_vec()) {
                    Ok(batch) => on_batch.emit(batch),
                    Err(error) => on_death.emit(format!("its reply makes no sense: {error}")),
                }
            }
        });
        Worker { worker, waiting, _listeners: [errors, messages] }
    }

    /// The texts with these ids go along, which costs nothing until the worker reads them.
    pub fn send(&self, request: &impl Serialize, texts: Vec<String>) {
        let json = serde_json::to_string(request).unwrap_throw();
        self.post(Array::of2(&json.into(), &glue::blobs_of(texts)).into());
    }

    /// Asks for a moment's use of the worker's core.
    pub fn make_way(&self) {
        self.post(JsValue::NULL);
    }

    fn post(&self, message: JsValue) {
        match &mut *self.waiting.borrow_mut() {
            Some(waiting) => waiting.push(message),
            None => self.worker.post_message(&message).unwrap_throw(),
        }
    }
}

impl Drop for Worker {
    fn drop(&mut self) {
        self.worker.terminate();
    }
}
