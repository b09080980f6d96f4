//! A bounded queue in front of a fixed number of threads.

use std::sync::Arc;

use axum::http::StatusCode;
use tokio::runtime::Handle;
use tokio::sync::Semaphore;

use super::refusal::Refusal;

/// Work of one kind. What fills one lane does not hold up another.
pub(super) struct Lane {
    threads: Handle,
    running: Arc<Semaphore>,
    admitted: Arc<Semaphore>,
}

impl Lane {
    pub fn new(threads: &Handle, running: usize, waiting: usize) -> Self {
        let places = |count: usize| Arc::new(Semaphore::new(count.min(Semaphore::MAX_PERMITS)));
        Lane {
            threads: threads.clone(),
            running: places(running),
            admitted: places(running.saturating_add(waiting)),
        }
    }

    /// Does `work` in its turn. A client that hangs up leaves the queue, but work that has begun
    /// keeps its place until it ends.
    pub async fn run<T: Send + 'static>(
        &self,
        work: impl FnOnce() -> T + Send + 'static,
    ) -> Result<T, Refusal> {
        let admitted = self.admitted.clone().try_acquire_owned().map_err(|_| Refusal::busy())?;
        let running = self.running.clone().acquire_owned().await.map_err(|_| Refusal::busy())?;
        let done = self.threads.spawn_blocking(move || {
            let _places = (admitted, running);
            work()
        });
        let crashed = "The grader crashed. This is not a mark against your work.";
        done.await.map_err(|_| Refusal::new(StatusCode::INTERNAL_SERVER_ERROR, crashed))
    }
}
