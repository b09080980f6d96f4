//! The graders that a server offers.

use std::collections::BTreeMap;
use std::path::PathBuf;
use std::sync::{Arc, PoisonError, RwLock, RwLockReadGuard, RwLockWriteGuard};

use pedalier_core::GraderError;

use super::watch::Watcher;
use crate::{Grader, ReadyGrader};

type Graders = BTreeMap<String, Arc<ReadyGrader>>;

/// The current grader of each exercise. A request keeps the one that it began with.
#[derive(Clone, Default)]
pub(super) struct Shelf(Arc<RwLock<Graders>>);

impl Shelf {
    pub fn read(&self) -> RwLockReadGuard<'_, Graders> {
        self.0.read().unwrap_or_else(PoisonError::into_inner)
    }

    pub fn write(&self) -> RwLockWriteGuard<'_, Graders> {
        self.0.write().unwrap_or_else(PoisonError::into_inner)
    }
}

/// The graders that a [`Server`](super::Server) offers, each under the name in its address.
pub struct Exercises {
    pub(super) shelf: Shelf,
    pub(super) watcher: Option<Watcher>,
}

impl Exercises {
    /// Graders that are already built, and do not change.
    pub fn fixed(graders: impl IntoIterator<Item = (impl Into<String>, ReadyGrader)>) -> Self {
        let shelf = Shelf::default();
        shelf.write().extend(graders.into_iter().map(|(id, grader)| (id.into(), Arc::new(grader))));
        Exercises { shelf, watcher: None }
    }

    /// A grader file, or a folder of `NAME.toml`, `NAME.json` and `NAME/grader.toml`, reloaded as
    /// they change. `build` finishes each grader: pass [`Grader::build`], or change it first.
    ///
    /// A faulty grader is reported on standard error and left out. It is an error if none is sound.
    pub fn watch(
        path: impl Into<PathBuf>,
        build: impl Fn(Grader) -> Result<ReadyGrader, GraderError> + Send + 'static,
    ) -> Result<Self, GraderError> {
        let shelf = Shelf::default();
        let watcher = Watcher::start(path.into(), Box::new(build), &shelf)?;
        Ok(Exercises { shelf, watcher: Some(watcher) })
    }

    /// The name of each exercise, in order.
    pub fn ids(&self) -> Vec<String> {
        self.shelf.read().keys().cloned().collect()
    }
}
