//! Works through items on several threads, and hands over the results in order.

use std::collections::BTreeMap;
use std::sync::{Condvar, Mutex, MutexGuard, PoisonError};

/// How far the threads may run ahead of a slow item, which bounds the results held in memory.
const WINDOW: usize = 1024;

/// How many threads can run at once.
pub(super) fn cores() -> usize {
    std::thread::available_parallelism().map_or(1, usize::from)
}

/// Calls `sink` with `work(item)` for each item in order, stopping at the sink's first error.
pub(super) fn map_in_order<T, R: Send, E: Send>(
    items: impl Iterator<Item = T> + Send,
    threads: usize,
    work: impl Fn(T) -> R + Sync,
    mut sink: impl FnMut(R) -> Result<(), E> + Send,
) -> Result<(), E> {
    let state = State {
        items: items.enumerate(),
        finished: BTreeMap::new(),
        next: 0,
        sink: Some(&mut sink),
        waiting: 0,
        end: None,
    };
    let shared = Shared { state: Mutex::new(state), advanced: Condvar::new() };
    std::thread::scope(|scope| {
        for _ in 1..threads {
            // If the system has no more threads, those that we have do the work.
            let _ = std::thread::Builder::new().spawn_scoped(scope, || shared.work_through(&work));
        }
        shared.work_through(&work);
    });
    shared.lock().end.take().unwrap_or(Ok(()))
}

struct Shared<'s, I, R, E> {
    state: Mutex<State<'s, I, R, E>>,
    advanced: Condvar,
}

struct State<'s, I, R, E> {
    items: I,
    /// The results that wait for their turn, by index.
    finished: BTreeMap<usize, R>,
    /// The index of the next result to hand over.
    next: usize,
    /// A thread takes it out to use it, so that a slow write holds up no other.
    sink: Option<&'s mut (dyn FnMut(R) -> Result<(), E> + Send)>,
    /// How many threads have run too far ahead.
    waiting: usize,
    /// Set to stop early.
    end: Option<Result<(), E>>,
}

type Locked<'a, 's, I, R, E> = MutexGuard<'a, State<'s, I, R, E>>;

impl<'s, I, R, E> Shared<'s, I, R, E> {
    fn lock(&self) -> Locked<'_, 's, I, R, E> {
        self.state.lock().unwrap_or_else(PoisonError::into_inner)
    }

    fn work_through<T>(&self, work: impl Fn(T) -> R)
    where
        I: Iterator<Item = (usize, T)>,
    {
        // A panic must not leave the other threads waiting for this one's result.
        let _guard = OnDrop(|| {
            if std::thread::panicking() {
                self.lock().end = Some(Ok(()));
                self.advanced.notify_all();
            }
        });
        let mut state = self.lock();
        while state.end.is_none()
            && let Some((index, item)) = state.items.next()
        {
            drop(state);
            let result = work(item);
            state = self.lock();
            state.finished.insert(index, result);
            state = self.hand_over(state);
            while state.end.is_none() && index >= state.next + WINDOW {
                state.waiting += 1;
                state = self.advanced.wait(state).unwrap_or_else(PoisonError::into_inner);
                state.waiting -= 1;
            }
        }
    }

    /// Gives the sink each result whose turn has come, unless another thread is doing so.
    fn hand_over<'a>(&'a self, mut state: Locked<'a, 's, I, R, E>) -> Locked<'a, 's, I, R, E> {
        let Some(sink) = state.sink.take() else { return state };
        while state.end.is_none()
            && let Some(result) = state.take_next()
        {
            drop(state);
            let delivered = sink(result);
            state = self.lock();
            if delivered.is_err() {
                state.end = Some(delivered);
            }
            if state.waiting > 0 {
                self.advanced.notify_all();
            }
        }
        state.sink = Some(sink);
        state
    }
}

impl<I, R, E> State<'_, I, R, E> {
    fn take_next(&mut self) -> Option<R> {
        let result = self.finished.remove(&self.next)?;
        self.next += 1;
        Some(result)
    }
}

struct OnDrop<F: FnMut()>(F);

impl<F: FnMut()> Drop for OnDrop<F> {
    fn drop(&mut self) {
        self.0();
    }
}
