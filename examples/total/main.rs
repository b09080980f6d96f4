//! The grader in `grader.toml`, as a script: `cargo run --example total -- grade examples/total/samples`

use pedalier::prelude::*;

fn main() -> ExitCode {
    Grader::new("Sum a list")
        .folder(concat!(env!("CARGO_MANIFEST_DIR"), "/examples/total"))
        .instructions(
            "Write `total(numbers)`, which adds up a list of numbers with a loop. Do not use `sum`.",
        )
        .starter("def total(numbers):\n    pass\n")
        .tool(PreventCall::new("sum"))
        .tool(
            UnitTest::new()
                .case("total([1, 2])", "3")
                .case("total([5])", "5")
                .case("total([4, -1, 2.5])", "5.5")
                .hidden("total([])", "0"),
        )
        .tool(Repair::against([include_str!("solutions/total.py")]))
        .check(|report| {
            for found in report.find_matches("for ___ in ___:\n    _acc_ = 0\n    _acc_ += ___")? {
                report.add(
                    Feedback::new("reset_in_loop")
                        .at(&found)
                        .mistake("Your total goes back to 0 on every pass.")
                        .hint("Give it its starting value before the loop."),
                );
            }
            Ok(())
        })
        .main()
}
