use super::LensView;
use crate::document::{Algorithm, Cursor};
use crate::trace::Trace;

pub(super) fn show(_: &Trace, _: Cursor, _: Algorithm, _moves: u32) -> LensView {
    LensView::default()
}
