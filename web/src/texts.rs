//! A worker's store of texts. Each is a `Blob`, which passes between threads without a copy.

use irstep::view::TextStore;
use js_sys::{Array, Map, Uint8Array};
use std::{cell::RefCell, rc::Rc};
use wasm_bindgen::prelude::*;
use web_sys::{Blob, FileReaderSync};

#[derive(Clone, Default)]
pub struct BlobStore {
    /// Those that came with the latest request, by id.
    received: Rc<RefCell<Map>>,
    /// Those that go with the next batch.
    made: Rc<RefCell<Map>>,
}

impl BlobStore {
    pub fn receive(&self, blobs: Map) {
        self.received.replace(blobs);
    }

    pub fn take_made(&self) -> Map {
        self.made.take()
    }
}

impl TextStore for BlobStore {
    fn read(&self, id: &str) -> Result<String, String> {
        let blob = self.received.borrow().get(&id.into()).dyn_into::<Blob>();
        let blob = blob.map_err(|_| "the browser has not kept a text of this document")?;
        FileReaderSync::new()
            .unwrap_throw()
            .read_as_text(&blob)
            .map_err(|error| String::from(error.unchecked_into::<js_sys::Error>().message()))
    }

    fn write(&mut self, id: &str, text: &str) {
        let parts = Array::of1(&Uint8Array::from(text.as_bytes()));
        let blob = Blob::new_with_u8_array_sequence(&parts).unwrap_throw();
        self.made.borrow().set(&id.into(), &blob);
    }
}
