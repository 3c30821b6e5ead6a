//! Spreads work on many functions over the processor's cores. The browser's build has no threads.

/// The results, in the order of `items`.
#[cfg(feature = "cli")]
pub fn map<T: Sync, R: Send>(items: &[T], work: impl Fn(&T) -> R + Sync + Send) -> Vec<R> {
    use rayon::prelude::*;
    /// Fewer items are not worth waking a thread for.
    const LEAST: usize = 32;
    match items.len() < LEAST {
        true => items.iter().map(work).collect(),
        false => items.par_iter().map(work).collect(),
    }
}

#[cfg(not(feature = "cli"))]
pub fn map<T, R>(items: &[T], work: impl Fn(&T) -> R) -> Vec<R> {
    items.iter().map(work).collect()
}
