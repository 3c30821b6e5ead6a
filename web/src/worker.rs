//! Hosts the engine in a Web Worker, and works in slices so that new requests are heard.

use gloo_events::EventListener;
use irstep::view::{Reply, Session};
use irstep_web::Batch;
use js_sys::Date;
use std::{cell::RefCell, rc::Rc};
use wasm_bindgen::prelude::*;
use web_sys::{DedicatedWorkerGlobalScope, File, FileReaderSync, MessageChannel, MessageEvent};

const SLICE_MILLISECONDS: f64 = 10.0;

fn main() {
    // The page hears an uncaught error, shows its message and starts another worker.
    std::panic::set_hook(Box::new(|panic| wasm_bindgen::throw_str(&panic.to_string())));

    let scope: DedicatedWorkerGlobalScope = js_sys::global().unchecked_into();
    let wake_up = MessageChannel::new().unwrap_throw();
    let alarm = wake_up.port1();
    let host = Host { session: Session::new(), scope, wake_up, received: 0, awake: false };
    let scope = host.scope.clone();
    let host = Rc::new(RefCell::new(host));

    let (reader, worker) = (host.clone(), host.clone());
    EventListener::new(&scope, "message", move |event| {
        reader.borrow_mut().read(event.unchecked_ref::<MessageEvent>().data());
    })
    .forget();
    EventListener::new(&alarm, "message", move |_| worker.borrow_mut().work()).forget();
    alarm.start();
    host.borrow_mut().answer(Vec::new());
}

struct Host {
    session: Session,
    scope: DedicatedWorkerGlobalScope,
    /// Schedules the next slice. Browsers delay a chain of timers, but not one of messages.
    wake_up: MessageChannel,
    received: u32,
    awake: bool,
}

impl Host {
    fn read(&mut self, message: JsValue) {
        self.received += 1;
        let replies = match message.as_string() {
            Some(json) => self.session.handle(serde_json::from_str(&json).unwrap_throw()),
            None => self.open(message.unchecked_ref()),
        };
        self.answer(replies);
    }

    /// The browser decodes by the byte order mark, which keeps a decoder out of the download.
    fn open(&mut self, file: &File) -> Vec<Reply> {
        match FileReaderSync::new().and_then(|reader| reader.read_as_text(file)) {
            Ok(text) => self.session.open_file(text),
            Err(error) => {
                let cause = error.unchecked_into::<js_sys::Error>().message();
                vec![Reply::Failed(format!("`{}` cannot be read: {cause}", file.name()))]
            }
        }
    }

    fn work(&mut self) {
        self.awake = false;
        let deadline = Date::now() + SLICE_MILLISECONDS;
        let mut replies = Vec::new();
        while self.session.is_busy() && replies.is_empty() && Date::now() < deadline {
            replies = self.session.advance();
        }
        self.answer(replies);
    }

    fn answer(&mut self, replies: Vec<Reply>) {
        let batch = Batch { replies, received: self.received, busy: self.session.is_busy() };
        let json = serde_json::to_string(&batch).unwrap_throw();
        self.scope.post_message(&json.into()).unwrap_throw();
        if batch.busy && !self.awake {
            self.awake = true;
            self.wake_up.port2().post_message(&JsValue::NULL).unwrap_throw();
        }
    }
}
