//! The one place where work is spread over threads.

/// Maps `items` in order, on several threads if the build has them and the work is worth starting
/// them for. `bytes` is the size of the text behind it.
#[cfg(feature = "parallel")]
pub fn map<T: Sync, R: Send>(items: &[T], bytes: usize, work: impl Fn(&T) -> R + Sync + Send) -> Vec<R> {
    use rayon::prelude::*;
    const WORTH_THREADS: usize = 32 << 10;
    if bytes < WORTH_THREADS {
        items.iter().map(work).collect()
    } else {
        items.par_iter().map(work).collect()
    }
}

#[cfg(not(feature = "parallel"))]
pub fn map<T: Sync, R: Send>(items: &[T], _bytes: usize, work: impl Fn(&T) -> R + Sync + Send) -> Vec<R> {
    items.iter().map(work).collect()
}
