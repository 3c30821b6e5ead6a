//! Replies as bytes, on their way from a worker to the page.
//!
//! A step of a large function has tens of thousands of lines, and JSON would take several frames to
//! write and read. This format has no field names, so a type in a reply may never skip a field.

use serde::{Serialize, de::DeserializeOwned};

pub fn encode(reply: &impl Serialize) -> Vec<u8> {
    postcard::to_allocvec(reply).expect("a reply is plain data")
}

pub fn decode<T: DeserializeOwned>(bytes: &[u8]) -> Result<T, postcard::Error> {
    postcard::from_bytes(bytes)
}

/// For the parts of a document, which do skip fields, to keep links short.
pub(super) mod as_json {
    use serde::{Deserialize, Deserializer, Serialize, Serializer, de};

    pub fn serialize<S: Serializer>(part: &impl Serialize, out: S) -> Result<S::Ok, S::Error> {
        out.serialize_str(&serde_json::to_string(part).expect("a document is plain data"))
    }

    pub fn deserialize<'a, T: Deserialize<'a>, D: Deserializer<'a>>(
        from: D,
    ) -> Result<T, D::Error> {
        serde_json::from_str(<&str>::deserialize(from)?).map_err(de::Error::custom)
    }
}
