//! Accepts connections, bounding how many there are and how long each may stall.

use std::sync::Arc;

use axum::Router;
use axum::serve::Listener;
use hyper::server::conn::http1;
use hyper_util::rt::{TokioIo, TokioTimer};
use hyper_util::server::graceful::GracefulShutdown;
use hyper_util::service::TowerToHyperService;
use tokio::net::TcpListener;
use tokio::sync::{Semaphore, oneshot};
use tokio_io_timeout::TimeoutWriter;

use super::{MAX_CONNECTIONS, MAX_HEADER_BYTES, READ_TIMEOUT, WRITE_TIMEOUT};

/// Serves until `stopped`, and then finishes the requests in hand. `axum::serve` has none of these
/// bounds, so one silent client could hold up a shutdown.
pub(super) async fn serve(mut listener: TcpListener, router: Router, mut stopped: oneshot::Receiver<()>) {
    let (connections, places) = (GracefulShutdown::new(), Arc::new(Semaphore::new(most_connections())));
    let mut http = http1::Builder::new();
    http.timer(TokioTimer::new()).header_read_timeout(READ_TIMEOUT).max_buf_size(MAX_HEADER_BYTES);
    loop {
        let next = async { (places.clone().acquire_owned().await, Listener::accept(&mut listener).await) };
        let (place, (stream, _)) = tokio::select! {
            accepted = next => accepted,
            _ = &mut stopped => break,
        };
        let _ = stream.set_nodelay(true);
        let mut stream = TimeoutWriter::new(stream);
        stream.set_timeout(Some(WRITE_TIMEOUT));
        let service = TowerToHyperService::new(router.clone());
        let connection = connections.watch(http.serve_connection(TokioIo::new(Box::pin(stream)), service));
        tokio::spawn(async move {
            let _place = place;
            connection.await
        });
    }
    drop(listener);
    connections.shutdown().await;
}

/// Connections may take half of the files that the process can open. A run needs the rest for its
/// pipes, and would be left ungraded without them. The limit is raised first, where that is allowed.
#[cfg(target_os = "linux")]
fn most_connections() -> usize {
    use rustix::process::{Resource, Rlimit, getrlimit, setrlimit};

    let wanted = 2 * MAX_CONNECTIONS as u64;
    let up_to_wanted = |limit: Option<u64>| limit.map_or(wanted, |limit| limit.min(wanted));
    let limit = getrlimit(Resource::Nofile);
    if up_to_wanted(limit.current) < wanted {
        let _ = setrlimit(Resource::Nofile, Rlimit { current: Some(up_to_wanted(limit.maximum)), ..limit });
    }
    up_to_wanted(getrlimit(Resource::Nofile).current) as usize / 2
}

#[cfg(not(target_os = "linux"))]
fn most_connections() -> usize {
    MAX_CONNECTIONS
}
