//! Works through items on several threads, and hands over the results in order.

use std::collections::BTreeMap;
use std::sync::{Condvar, Mutex, MutexGuard, PoisonError};

/// How far the threads may run ahead of a slow item, which bounds the results held in memory.
const WINDOW: usize = 1024;

struct Delivery<R, S, E> {
    sink: S,
    next: usize,
    early: BTreeMap<usize, R>,
    waiting: usize,
    stopped: bool,
    error: Option<E>,
}

/// How many threads can run at once.
pub(super) fn cores() -> usize {
    std::thread::available_parallelism().map_or(1, usize::from)
}

/// Calls `sink` with `work(item)` for each item in order, stopping at the sink's first error.
pub(super) fn map_in_order<T, R: Send, E: Send>(
    items: impl Iterator<Item = T> + Send,
    threads: usize,
    work: impl Fn(T) -> R + Sync,
    sink: impl FnMut(R) -> Result<(), E> + Send,
) -> Result<(), E> {
    let items = Mutex::new(items.enumerate());
    let delivery = Mutex::new(Delivery {
        sink,
        next: 0,
        early: BTreeMap::new(),
        waiting: 0,
        stopped: false,
        error: None,
    });
    let advanced = Condvar::new();
    let worker = || {
        // A panic must not leave the other threads waiting for this one's result.
        let _guard = OnDrop(|| {
            if std::thread::panicking() {
                lock(&delivery).stopped = true;
                advanced.notify_all();
            }
        });
        loop {
            let Some((index, item)) = lock(&items).next() else { return };
            let result = work(item);
            let mut state = lock(&delivery);
            state.deliver(index, result);
            if state.waiting > 0 {
                advanced.notify_all();
            }
            while !state.stopped && index >= state.next + WINDOW {
                state.waiting += 1;
                state = advanced.wait(state).unwrap_or_else(PoisonError::into_inner);
                state.waiting -= 1;
            }
            if state.stopped {
                return;
            }
        }
    };
    std::thread::scope(|scope| {
        for _ in 1..threads {
            // If the system has no more threads, those that we have do the work.
            let _ = std::thread::Builder::new().spawn_scoped(scope, worker);
        }
        worker();
    });
    lock(&delivery).error.take().map_or(Ok(()), Err)
}

impl<R, S: FnMut(R) -> Result<(), E>, E> Delivery<R, S, E> {
    fn deliver(&mut self, index: usize, result: R) {
        self.early.insert(index, result);
        while !self.stopped
            && let Some(result) = self.early.remove(&self.next)
        {
            self.next += 1;
            self.error = (self.sink)(result).err();
            self.stopped = self.error.is_some();
        }
    }
}

fn lock<T>(mutex: &Mutex<T>) -> MutexGuard<'_, T> {
    mutex.lock().unwrap_or_else(PoisonError::into_inner)
}

struct OnDrop<F: FnMut()>(F);

impl<F: FnMut()> Drop for OnDrop<F> {
    fn drop(&mut self) {
        self.0();
    }
}
