//! What the page and its two workers share.

pub mod host;
mod texts;

use serde::{Deserialize, Serialize};

/// What a worker posts, in the format of [`irstep::view::wire`]. The page posts a request as JSON,
/// or `null` to have the worker make way for a frame. With a batch or a request goes a map of the
/// texts that it has handles for.
///
/// The first batch is empty, and says that the worker listens.
#[derive(Debug, Serialize, Deserialize)]
pub struct Batch<R = irstep::view::Reply> {
    pub replies: Vec<R>,
    /// How many messages the worker had read, by which the page knows the revision that it answers.
    pub received: u32,
    /// More replies will follow.
    pub busy: bool,
}
