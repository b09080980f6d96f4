//! Systems on which a program cannot be confined.

use std::os::unix::net::UnixStream;

use pedalier_core::GraderError;

use super::{Reach, impossible};
use crate::Value;

/// No value of this type exists here.
pub(crate) enum Guards {}

impl Guards {
    pub fn new() -> Result<Guards, GraderError> {
        Err(impossible("that needs Linux on x86-64 or ARM64"))
    }

    pub fn for_harness(&self) -> Result<Value, GraderError> {
        match *self {}
    }

    pub fn enforce(self, _: Reach, _: &UnixStream) -> Result<(), GraderError> {
        match self {}
    }
}
