//! Lets a caller follow a long question, and stop it.
//!
//! The work runs on threads of its own, which look at a shared flag wherever a search or a flood is paid for. A cancelled
//! question unwinds from there, as in salsa, so no half-finished result can be taken for an answer or be cached.

use std::cell::{Cell, OnceCell};
use std::num::NonZeroUsize;
use std::ops::ControlFlow;
use std::panic::{AssertUnwindSafe, catch_unwind, resume_unwind};
use std::sync::atomic::{AtomicBool, AtomicU64, AtomicUsize, Ordering::Relaxed};
use std::sync::{Arc, mpsc};
use std::time::{Duration, Instant};

use rayon::ThreadPoolBuilder;

/// How often the observer is called.
const TICK: Duration = Duration::from_millis(25);
/// A thread reports once it has done this much, so that threads seldom write to the same counter.
const BATCH: u64 = 256;

/// How many calls of [`monitor`] are running. While there are none, a checkpoint costs one load.
static MONITORS: AtomicUsize = AtomicUsize::new(0);

thread_local! {
    static SHARED: OnceCell<Arc<Shared>> = const { OnceCell::new() };
    static UNREPORTED: Cell<u64> = const { Cell::new(0) };
}

#[derive(Default)]
struct Shared {
    is_cancelled: AtomicBool,
    work: AtomicU64,
}

/// What unwinds a cancelled question.
struct Cancelled;

/// How far a question has got.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Progress {
    /// Roughly the states searched, with other work counted as the states that take as long. It only grows.
    pub work: u64,
    /// Since the question began.
    pub elapsed: Duration,
}

/// Runs `work`, and meanwhile calls `observer` on this thread about 40 times a second. If that breaks, the work is
/// stopped and its value is returned as the error. An [`Analyzer`](crate::Analyzer) can be asked again afterwards.
///
/// The work gets `threads` new threads, or one for each core, in place of those of its [`Options`](crate::Options).
/// Reading and compiling a game are not interrupted, and under `panic = "abort"` nothing is.
///
/// ```
/// use std::ops::ControlFlow;
/// use spotflood::*;
///
/// let analyzer = Analyzer::new(Game::load("graphs/tidewrack.yaml", &LoadOptions::default())?, &Options::default())?;
/// let patience = |progress: Progress| match progress.elapsed.as_secs() {
///     0..60 => ControlFlow::Continue(()),
///     _ => ControlFlow::Break("too slow"),
/// };
/// let answer = monitor(None, || analyzer.required(&RequiredOptions::default()), patience);
/// assert_eq!(answer.expect("it is quick")?.winnable, Answer::Yes);
/// # Ok::<(), Error>(())
/// ```
///
/// # Panics
///
/// If no thread can be started.
pub fn monitor<T: Send, B>(
    threads: Option<NonZeroUsize>,
    work: impl FnOnce() -> T + Send,
    mut observer: impl FnMut(Progress) -> ControlFlow<B>,
) -> Result<T, B> {
    let (shared, began) = (Arc::new(Shared::default()), Instant::now());
    let for_threads = Arc::clone(&shared);
    let pool = ThreadPoolBuilder::new()
        .num_threads(threads.map_or(0, NonZeroUsize::get))
        .start_handler(move |_| SHARED.with(|own| _ = own.set(Arc::clone(&for_threads))))
        .build()
        .expect("a thread can be started");
    let (sender, receiver) = mpsc::channel();
    pool.in_place_scope(|scope| {
        scope.spawn(move |_| {
            MONITORS.fetch_add(1, Relaxed);
            let outcome = catch_unwind(AssertUnwindSafe(work));
            MONITORS.fetch_sub(1, Relaxed);
            _ = sender.send(outcome);
        });
        loop {
            if let Ok(outcome) = receiver.recv_timeout(TICK) {
                return Ok(outcome.unwrap_or_else(|panic| resume_unwind(panic)));
            }
            let progress = Progress { work: shared.work.load(Relaxed), elapsed: began.elapsed() };
            if let ControlFlow::Break(reason) = observer(progress) {
                // The scope waits for the work to unwind.
                shared.is_cancelled.store(true, Relaxed);
                return Err(reason);
            }
        }
    })
}

/// Whether this thread belongs to a call of [`monitor`].
pub fn is_monitored() -> bool {
    SHARED.with(|shared| shared.get().is_some())
}

/// Counts `work` as done, and unwinds if the question has been cancelled.
#[inline]
pub fn checkpoint(work: u64) {
    if MONITORS.load(Relaxed) > 0 {
        report(work);
    }
}

#[cold]
fn report(work: u64) {
    let unreported = UNREPORTED.get().saturating_add(work);
    if unreported < BATCH {
        return UNREPORTED.set(unreported);
    }
    UNREPORTED.set(0);
    SHARED.with(|shared| {
        let Some(shared) = shared.get() else { return };
        shared.work.fetch_add(unreported, Relaxed);
        if cfg!(panic = "unwind") && shared.is_cancelled.load(Relaxed) && !std::thread::panicking() {
            resume_unwind(Box::new(Cancelled));
        }
    });
}
