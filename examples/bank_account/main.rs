//! A class: `cargo run --example bank_account -- grade examples/bank_account/samples`

use pedalier::prelude::*;

fn main() -> ExitCode {
    Grader::new("Bank account")
        .folder(concat!(env!("CARGO_MANIFEST_DIR"), "/examples/bank_account"))
        .instructions(
            "Write a class `Account`. `Account(owner)` starts with a `balance` of 0. `deposit(amount)` adds \
             to it. `withdraw(amount)` takes from it, or raises `ValueError` if there is too little.",
        )
        .tool(
            EnsureClass::new("Account")
                .fields(["owner", "balance"])
                .methods(["deposit", "withdraw"])
                .points(1),
        )
        .tool(
            UnitTest::new()
                .case("Account('Ada').owner", "'Ada'")
                .case(
                    "account = Account('Ada')\naccount.deposit(30)\naccount.deposit(5)\naccount.balance",
                    "35",
                )
                .case(
                    "account = Account('Ada')\naccount.deposit(30)\naccount.withdraw(30)\naccount.balance",
                    "0",
                )
                .with(
                    UnitCase::new("Account('Ada').deposit(30)\nAccount('Grace').balance")
                        .expect("0")
                        .hint("Each account needs a balance of its own."),
                ),
        )
        .check(|report| {
            let mut sandbox = report.sandbox();
            sandbox.evaluate("account = Account('Ada')\naccount.deposit(10)")?;
            let overdraft = sandbox.call("account.withdraw", args![11])?;
            report.assert(overdraft.raises("ValueError").named("Withdrawing 11 from 10"));
            let balance = sandbox.variable("account.balance")?;
            report
                .assert(balance.equals(10).hint("A withdrawal that is refused must not change the balance."));
            Ok(())
        })
        .main()
}
