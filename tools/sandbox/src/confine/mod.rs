//! What keeps a program inside its folder. The harness applies what is worked out here.

#[cfg(all(target_os = "linux", any(target_arch = "x86_64", target_arch = "aarch64")))]
#[path = "linux/mod.rs"]
mod system;

#[cfg(not(all(target_os = "linux", any(target_arch = "x86_64", target_arch = "aarch64"))))]
#[path = "elsewhere.rs"]
mod system;

use std::fmt::Display;
use std::path::{Path, PathBuf};

use pedalier_core::GraderError;
pub(crate) use system::Guards;

/// The shared libraries and data that Python's own modules load.
const SYSTEM_PATHS: [&str; 11] = [
    "/lib",
    "/lib64",
    "/usr/lib",
    "/usr/lib64",
    "/usr/local/lib",
    "/usr/local/lib64",
    "/usr/share/zoneinfo",
    "/nix/store",
    "/etc/ld.so.cache",
    "/etc/localtime",
    "/dev/urandom",
];

/// The files that a program may reach. Every path is canonical.
#[derive(Clone, Debug)]
#[cfg_attr(not(target_os = "linux"), allow(dead_code))]
pub(crate) struct Reach {
    /// Its private folder, the only place that it may change.
    pub folder: PathBuf,
    pub readable: Vec<PathBuf>,
}

impl Reach {
    /// Refuses libraries that hold `grader`, the folder with the expected values and solutions.
    pub fn new(folder: &Path, libraries: Vec<PathBuf>, grader: &Path) -> Result<Reach, GraderError> {
        let all = libraries.into_iter().chain(SYSTEM_PATHS.map(PathBuf::from));
        let readable: Vec<PathBuf> = all.filter_map(|path| path.canonicalize().ok()).collect();
        let grader = Path::new(".").join(grader).canonicalize().unwrap_or_default();
        for secret in [&grader, folder] {
            if let Some(library) = readable.iter().find(|library| secret.starts_with(library)) {
                let (secret, library) = (secret.display(), library.display());
                return Err(GraderError::new(format!(
                    "student code could read {secret}, as it lies in {library}"
                ))
                .fix("keep the grader and the temporary folder outside Python's library folders"));
            }
        }
        Ok(Reach { folder: folder.to_owned(), readable })
    }
}

pub(crate) fn impossible(reason: impl Display) -> GraderError {
    GraderError::new(format!("student code cannot be confined on this machine: {reason}")).fix(
        "use Linux 5.9 or later with seccomp, or pass --unconfined if the machine is itself a throwaway sandbox",
    )
}
