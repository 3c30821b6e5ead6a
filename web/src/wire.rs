//! What the worker posts to the page. The page posts a `File`, or a `Request` as JSON.

use irstep::view::Reply;
use serde::{Deserialize, Serialize};

/// The first batch is empty, and says that the worker listens.
#[derive(Debug, Serialize, Deserialize)]
pub struct Batch {
    pub replies: Vec<Reply>,
    /// How many messages the worker had read, by which the page knows a stale batch.
    pub received: u32,
    /// More replies will follow.
    pub busy: bool,
}
