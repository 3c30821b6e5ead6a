//! Hosts a part of the engine in a Web Worker, and works in slices so that new requests are heard.

use crate::Batch;
use gloo_events::EventListener;
use gloo_timers::callback::Timeout;
use irstep::view::wire;
use js_sys::{Array, Date, Uint8Array};
use serde::{Serialize, de::DeserializeOwned};
use std::cell::RefCell;
use std::rc::{Rc, Weak};
use wasm_bindgen::prelude::*;
use web_sys::{DedicatedWorkerGlobalScope, File, FileReaderSync, MessageChannel, MessageEvent};

const SLICE_MILLISECONDS: f64 = 10.0;
/// Work that nobody waits for rests this long, so that it leaves the processor to the page's frame.
const REST_MILLISECONDS: u32 = 80;

/// What a worker hosts.
pub trait Service: 'static {
    type Request: DeserializeOwned;
    type Reply: Serialize;

    fn handle(&mut self, request: Self::Request) -> Vec<Self::Reply>;
    /// Takes one text, or the two of a pair, or the reason why a file cannot be read.
    fn open(&mut self, texts: Result<(String, Option<String>), String>) -> Vec<Self::Reply>;
    /// Whether a reply is still owed.
    fn is_busy(&self) -> bool;
    /// Does one slice of the work.
    fn advance(&mut self) -> Vec<Self::Reply>;
    /// Does one slice of what may be asked for next, and gives whether there was any.
    fn prepare(&mut self) -> bool {
        false
    }
}

/// Makes this worker answer the page with `service`.
pub fn serve(service: impl Service) {
    // The page hears an uncaught error, shows its message and starts another worker.
    std::panic::set_hook(Box::new(|panic| wasm_bindgen::throw_str(&panic.to_string())));

    let scope: DedicatedWorkerGlobalScope = js_sys::global().unchecked_into();
    let wake_up = MessageChannel::new().unwrap_throw();
    let alarm = wake_up.port1();
    let host = Rc::new_cyclic(|this| {
        let (this, scope) = (this.clone(), scope.clone());
        let (rest, is_making_way, received, awake) = Default::default();
        RefCell::new(Host { this, service, scope, wake_up, rest, is_making_way, received, awake })
    });

    let (reader, worker) = (host.clone(), host.clone());
    EventListener::new(&scope, "message", move |event| {
        reader.borrow_mut().read(event.unchecked_ref::<MessageEvent>().data());
    })
    .forget();
    EventListener::new(&alarm, "message", move |_| worker.borrow_mut().work()).forget();
    alarm.start();
    host.borrow_mut().answer(Vec::new());
}

struct Host<S> {
    this: Weak<RefCell<Host<S>>>,
    service: S,
    scope: DedicatedWorkerGlobalScope,
    /// Schedules the next slice. Browsers delay a chain of timers, but not one of messages.
    wake_up: MessageChannel,
    /// Schedules the next slice of preparing, or that of work which has made way.
    rest: Option<Timeout>,
    is_making_way: bool,
    received: u32,
    awake: bool,
}

impl<S: Service> Host<S> {
    fn read(&mut self, message: JsValue) {
        if message.is_null() {
            return self.make_way();
        }
        self.received += 1;
        let replies = match message.as_string() {
            Some(json) => self.service.handle(serde_json::from_str(&json).unwrap_throw()),
            None => self.service.open(texts(message.unchecked_ref())),
        };
        self.answer(replies);
    }

    /// Rests, unless a request comes first.
    fn make_way(&mut self) {
        if self.service.is_busy() {
            let host = self.this.upgrade().unwrap_throw();
            let resume = move || host.borrow_mut().answer(Vec::new());
            (self.rest, self.is_making_way) = (Some(Timeout::new(REST_MILLISECONDS, resume)), true);
        }
    }

    fn work(&mut self) {
        self.awake = false;
        if self.is_making_way {
            return;
        }
        let deadline = Date::now() + SLICE_MILLISECONDS;
        let mut replies = Vec::new();
        while self.service.is_busy() && replies.is_empty() && Date::now() < deadline {
            replies = self.service.advance();
        }
        self.answer(replies);
    }

    fn answer(&mut self, replies: Vec<S::Reply>) {
        let batch = Batch { replies, received: self.received, busy: self.service.is_busy() };
        let bytes = Uint8Array::from(&wire::encode(&batch)[..]).buffer();
        self.scope.post_message_with_transfer(&bytes, &Array::of1(&bytes)).unwrap_throw();
        self.is_making_way = false;
        self.rest = (!batch.busy).then(|| self.prepare_after(REST_MILLISECONDS));
        if batch.busy && !self.awake {
            self.awake = true;
            self.wake_up.port2().post_message(&JsValue::NULL).unwrap_throw();
        }
    }

    fn prepare_after(&self, milliseconds: u32) -> Timeout {
        let host = self.this.upgrade().unwrap_throw();
        Timeout::new(milliseconds, move || {
            let mut host = host.borrow_mut();
            host.rest = host.service.prepare().then(|| host.prepare_after(0));
        })
    }
}

/// More than two files are the steps of one log.
fn texts(files: &Array) -> Result<(String, Option<String>), String> {
    let reader = FileReaderSync::new().unwrap_throw();
    let mut texts = files.iter().map(File::unchecked_from_js).map(|file| {
        reader.read_as_text(&file).map_err(|error| {
            let cause = String::from(error.unchecked_into::<js_sys::Error>().message());
            format!("`{}` cannot be read: {}", file.name(), cause.trim_end_matches('.'))
        })
    });
    if files.length() <= 2 {
        return Ok((texts.next().unwrap_throw()?, texts.next().transpose()?));
    }
    let texts: Vec<String> = texts.collect::<Result<_, _>>()?;
    let names = files.iter().map(|file| File::unchecked_from_js(file).name());
    Ok((irstep::import::log::join(&names.zip(texts).collect::<Vec<_>>()), None))
}
