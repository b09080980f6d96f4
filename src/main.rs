//! The `pedalier` command.

/// Parsing is mostly allocation, and this allocator is much the faster.
#[global_allocator]
static ALLOCATOR: mimalloc::MiMalloc = mimalloc::MiMalloc;

fn main() -> std::process::ExitCode {
    pedalier::cli::main()
}
