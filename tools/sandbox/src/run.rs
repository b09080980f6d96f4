//! What came of running some code.

use std::collections::BTreeSet;

use pedalier_core::Location;

use crate::Value;

/// What came of running a program, a call or an expression. All of it is the student's to choose,
/// so it enters a message only as a field.
#[derive(Clone, Debug, Default)]
pub struct Run {
    /// The code that was evaluated, such as `total([1, 2])`. Empty for a whole program.
    pub code: String,
    /// How it ended.
    pub ending: Ending,
    /// What it gave, if it [`Finished`](Ending::Finished). Otherwise `None`.
    pub value: Value,
    /// What it printed, without prompts.
    pub output: String,
    /// The prompt of each `input` call.
    pub prompts: Vec<String>,
    /// For a [`call`](crate::Sandbox::call): each argument as it was before and afterwards.
    pub arguments: Vec<(Value, Value)>,
    /// The lines of the main file that ran, if [coverage](crate::Sandbox::track_coverage) is on.
    pub lines: BTreeSet<u32>,
    /// How many of the student's lines ran, counting repeats, if coverage is on.
    pub steps: u64,
    /// The calls made, in order, if they are [tracked](crate::Sandbox::track_calls).
    pub calls: Vec<CallMade>,
    /// Whether `code` never ran, because the program did not load. The ending is the loading's.
    pub(crate) is_unreached: bool,
}

/// How a [`Run`] ended.
#[derive(Clone, Debug, Default, PartialEq)]
pub enum Ending {
    /// It reached its end.
    #[default]
    Finished,
    /// It called `exit()`, with any status.
    Exited,
    /// It raised an exception.
    Raised(Exception),
    /// The interpreter cannot compile the main file, or there is none.
    Refused {
        /// The interpreter's reason.
        message: String,
        /// The line that it names.
        line: Option<u32>,
    },
    /// It passed a limit and was stopped, in these frames if they are known.
    Stopped(Limit, Vec<Frame>),
    /// Its process ended without an answer.
    Died,
}

/// What a program had too much of.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Limit {
    /// CPU time.
    Time,
    /// Time spent blocked.
    Waiting,
    /// Lines run, under a budget of steps.
    Steps,
    /// Memory, or threads.
    Memory,
    /// Printed text.
    Output,
    /// Files written.
    Disk,
    /// The size of the value that it gave.
    Result,
}

/// An exception that a program did not catch.
#[derive(Clone, Debug, PartialEq)]
pub struct Exception {
    /// Its class, such as `IndexError`.
    pub class: String,
    /// The classes that it inherits from, the nearest first.
    pub bases: Vec<String>,
    /// What `str` gives for it.
    pub message: String,
    /// The student's own frames, the innermost last.
    pub frames: Vec<Frame>,
    /// For a missing name or attribute, the ones that exist.
    pub(crate) known_names: Vec<String>,
}

/// A place in the student's code that was running.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Frame {
    /// The file's name, unless it is the main file.
    pub file: Option<String>,
    /// The line, counted from 1.
    pub line: u32,
    /// The function's name, or `<module>`.
    pub function: String,
}

/// One call of a student's function, or from the main file to any function.
#[derive(Clone, Debug, PartialEq)]
pub struct CallMade {
    /// The function's own name, without its module or class.
    pub function: String,
    /// The line of the main file that made the call, if one did.
    pub line: Option<u32>,
    /// The positional parameters, for a function written in Python. Large ones are only named.
    pub arguments: Vec<Value>,
}

impl Exception {
    /// Whether `except class:` would catch it. A module before the class's name is ignored.
    pub fn is(&self, class: &str) -> bool {
        let class = match class.rsplit('.').next().unwrap_or(class) {
            "IOError" | "EnvironmentError" => "OSError",
            class => class,
        };
        self.class == class || self.bases.iter().any(|base| base == class)
    }

    /// The last line of the main file that was running.
    pub fn line(&self) -> Option<u32> {
        self.frames.iter().rfind(|frame| frame.file.is_none()).map(|frame| frame.line)
    }
}

impl From<&Frame> for Location {
    fn from(frame: &Frame) -> Self {
        Location { line: frame.line, span: None, file: frame.file.clone() }
    }
}

impl Ending {
    /// Whether its process is gone.
    pub(crate) fn is_fatal(&self) -> bool {
        matches!(self, Ending::Died) || matches!(self, Ending::Stopped(limit, _) if *limit != Limit::Result)
    }
}

impl Run {
    /// Whether it ended normally: a program may call `exit()`, but a call must return.
    pub fn succeeded(&self) -> bool {
        self.ending == Ending::Finished || (self.ending == Ending::Exited && self.code.is_empty())
    }

    /// The exception that ended it, if one did.
    pub fn exception(&self) -> Option<&Exception> {
        if let Ending::Raised(exception) = &self.ending { Some(exception) } else { None }
    }

    /// Whether it raised `class`. A missing or ill-fitting function counts only if its very class is named.
    pub(crate) fn raised(&self, class: &str) -> bool {
        const MISSING: [&str; 3] = ["NameError", "AttributeError", "TypeError"];
        match &self.ending {
            _ if self.is_unreached => false,
            Ending::Raised(error) if error.frames.is_empty() && MISSING.contains(&error.class.as_str()) => {
                error.class == class
            }
            Ending::Raised(error) => error.is(class),
            ending => *ending == Ending::Exited && class == "SystemExit",
        }
    }

    pub(crate) fn ran_out_of_time(&self) -> bool {
        matches!(self.ending, Ending::Stopped(Limit::Time | Limit::Waiting, _))
    }

    pub(crate) fn ended(ending: Ending) -> Run {
        Run { ending, ..Run::default() }
    }

    /// Reads the harness's reply to one step, unless it is malformed.
    pub(crate) fn from_reply(reply: Value, folder: &str, main: &str) -> Option<Run> {
        let [ending, detail, Value::Bytes(output), prompts, traced] = reply.into_array()? else {
            return None;
        };
        // The folder's name is random, and results are not.
        let tidy = |text: &str| text.replace(folder, ".");
        let stopped = |limit, frames| Some(Ending::Stopped(limit, read_frames(frames, main)?));
        let mut run = Run {
            output: tidy(&String::from_utf8_lossy(&output)),
            prompts: each(prompts, Value::into_string)?,
            ..Run::default()
        };
        run.ending = match ending.as_str()? {
            "done" => {
                run.value = detail;
                Ending::Finished
            }
            "exit" => Ending::Exited,
            "raised" => {
                let [classes, message, frames, names] = detail.into_array()?;
                let mut classes = each(classes, Value::into_string)?.into_iter();
                Ending::Raised(Exception {
                    class: classes.next()?,
                    bases: classes.collect(),
                    message: crate::value::without_addresses(&tidy(message.as_str()?)),
                    frames: read_frames(frames, main)?,
                    known_names: names.into_items()?.into_iter().filter_map(Value::into_string).collect(),
                })
            }
            "refused" => {
                let [message, line] = detail.into_array()?;
                Ending::Refused { message: message.into_string()?, line: read_line(line) }
            }
            "time" => stopped(Limit::Time, detail)?,
            "steps" => stopped(Limit::Steps, detail)?,
            "memory" => stopped(Limit::Memory, detail)?,
            "output" => stopped(Limit::Output, detail)?,
            "large" => stopped(Limit::Result, detail)?,
            _ => return None,
        };
        if let Some([steps, lines, calls]) = traced.into_array() {
            run.steps = steps.as_int()?.try_into().ok()?;
            run.lines = lines.into_items()?.into_iter().filter_map(read_line).collect();
            run.calls = each(calls, |call| {
                let [function, line, arguments] = call.into_array()?;
                let (function, arguments) = (function.into_string()?, arguments.into_items()?);
                Some(CallMade { function, line: read_line(line), arguments })
            })?;
        }
        Some(run)
    }
}

fn each<T>(list: Value, read: impl Fn(Value) -> Option<T>) -> Option<Vec<T>> {
    list.into_items()?.into_iter().map(read).collect()
}

fn read_line(line: Value) -> Option<u32> {
    line.as_int()?.try_into().ok().filter(|line| *line > 0)
}

fn read_frames(frames: Value, main: &str) -> Option<Vec<Frame>> {
    let read = |frame: Value| {
        let [file, line, function] = frame.into_array()?;
        let file = Some(file.into_string()?).filter(|file| file != main);
        Some(Frame { file, line: read_line(line)?, function: function.into_string()? })
    };
    Some(frames.into_items()?.into_iter().filter_map(read).collect())
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;
    use proptest::strategy::ValueTree;
    use proptest::test_runner::TestRunner;

    use super::*;
    use crate::args;
    use crate::value::wire;

    #[test]
    fn a_damaged_reply_never_causes_a_panic() {
        let frames = [("answer.py", 2, "f")];
        let details = [
            ("done", "[{1: (2.5, b'a')}, {'é'}, -1180591620717411303424, 1j, None]".parse().unwrap()),
            ("raised", args![["NameError"], "x at 0x1>", frames, ["y"]].into()),
            ("refused", ("bad", 1).into()),
            ("time", frames.into()),
        ];
        let replies = details.map(|(ending, detail): (_, Value)| {
            let traced = (3, [1, 2], [("f", 1, [4])]);
            let mut bytes = Vec::new();
            wire::encode(
                &args![ending, detail, Value::Bytes(b"hi".into()), ["? "], traced].into(),
                &mut bytes,
            );
            bytes
        });
        let read = |bytes: &[u8]| Run::from_reply(wire::decode(bytes)?, "/folder", "answer.py");
        assert!(replies.iter().all(|bytes| read(bytes).is_some()));

        let byte = prop_oneof![any::<u8>(), prop::sample::select(&b"NTFilgyus[(<>{0.\0\xff\x7f"[..])];
        let change = (any::<prop::sample::Index>(), 0..3usize, prop::collection::vec(byte, 0..3));
        let damage = prop::collection::vec(change, 1..4);
        let mut runner = TestRunner::deterministic();
        for reply in replies.iter().cycle().take(20_000) {
            let mut bytes = reply.clone();
            for (place, removed, added) in damage.new_tree(&mut runner).unwrap().current() {
                let start = place.index(bytes.len() - removed);
                bytes.splice(start..start + removed, added);
            }
            if let Some(Run { value, .. }) = read(&bytes) {
                assert!(!value.to_string().is_empty() || matches!(value, Value::Object(_)));
                std::hint::black_box(value == value.clone());
            }
        }
        assert!(read(&b"[\x01\0\0\0".repeat(100_000)).is_none());
    }
}
