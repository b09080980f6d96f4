//! Compiles the harness with the building machine's Python, which is most often the one that grades.
//!
//! Any other Python compiles the harness as it starts, so a build without Python is only slower.

use std::path::Path;
use std::process::Command;
use std::{env, fs, io};

fn main() -> io::Result<()> {
    println!("cargo::rerun-if-changed=src/harness");
    let compiled = Command::new("python3").args(["-I", "-S", "src/harness/precompile.py"]).output();
    let bytecode = compiled.ok().filter(|run| run.status.success()).map(|run| run.stdout);
    let out = env::var_os("OUT_DIR").ok_or(io::ErrorKind::NotFound)?;
    fs::write(Path::new(&out).join("harness.bytecode"), bytecode.unwrap_or_default())
}
