//! Each way that a program can go wrong, with its class and its words.
//!
//! `{name}` is one of the student's own names and `{line}` one of their lines. Nothing comes from
//! the solution.

use super::FaultClass;

/// What a student is told.
pub(super) struct Words {
    pub mistake: &'static str,
    pub misconception: &'static str,
    pub hint: &'static str,
}

/// How likely a difference of this kind is to be what makes a program wrong.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Odds {
    /// It brings other differences with it.
    Root,
    /// A statement that both programs have is slightly off.
    Likely,
    /// Another approach to the task could explain it as well.
    Plausible,
    /// Right answers often differ in this way too.
    Possible,
}

macro_rules! causes {
    ($($class:ident { $($cause:ident $odds:ident $mistake:literal $misconception:literal $hint:literal)* })*) => {
        #[derive(Clone, Copy, Debug, PartialEq, Eq)]
        pub(super) enum Cause {
            $($($cause,)*)*
        }

        impl Cause {
            pub fn class(self) -> FaultClass {
                match self { $($(Cause::$cause => FaultClass::$class,)*)* }
            }

            pub fn odds(self) -> Odds {
                match self { $($(Cause::$cause => Odds::$odds,)*)* }
            }

            pub fn words(self) -> Words {
                match self {
                    $($(Cause::$cause => Words { mistake: $mistake, misconception: $misconception, hint: $hint },)*)*
                }
            }
        }
    };
}

causes! {
    VariableDeclarationInitializationError {
        WrongStart Likely
            "`{name}` starts with the wrong value on {line}."
            "Everything that is worked out from a variable depends on its first value."
            "Ask yourself what `{name}` should hold before anything has happened to it."
        MissingStart Plausible
            "`{name}` is not given a starting value before {line}."
            "A variable does not start at zero or empty by itself."
            "Set `{name}` before the first line that needs it."
        MissingAttribute Root
            "The method on {line} does not give the attribute `{name}` a starting value."
            "An object has only the attributes that have been assigned to it."
            "Decide what `{name}` should hold in a new object, and set it there."
        MisplacedStart Likely
            "`{name}` gets its starting value at the wrong moment, on {line}."
            "Lines run from top to bottom, and each sees the values set before it."
            "Find the first line that needs `{name}`, and set it before that."
    }
    VariableMissingIncrement {
        MissingStep Likely
            "The loop on {line} is missing a step that changes `{name}`."
            "A loop does not count or add up by itself. A variable changes only when a line assigns to it."
            "Decide how `{name}` should change on each pass, and add that to the loop."
        ResetInLoop Likely
            "On {line}, `{name}` starts again on every pass of the loop."
            "A line inside a loop runs on every pass, even one that sets a starting value."
            "Set the starting value of `{name}` once, before that loop."
        Overwritten Likely
            "On {line}, `{name}` is replaced on each pass, so its earlier value is lost."
            "`=` replaces a value. It does not add to it."
            "Work out the new value of `{name}` from its old one."
    }
    ConditionalMissingBranch {
        MissingBranch Plausible
            "The `if` on {line} leaves out a case."
            "When no condition is true and there is no `else`, nothing happens."
            "List every case that can come up, and check that each has its own branch."
        MissingCheck Plausible
            "Near {line}, there is a case that your program does not check for."
            "Without an `if`, every value is treated in the same way."
            "Look for a value that needs something different, such as the smallest or an empty one."
        ExtraBranch Possible
            "The branch on {line} handles a case that needs no handling of its own."
            "Each extra branch changes what happens for the values that it catches."
            "Pick a value that takes this branch, and check what should happen to it."
        NeedlessCheck Possible
            "The condition on {line} is not needed, and can make your program skip a step."
            "The lines indented under an `if` are skipped when its condition is false."
            "Pick a value that makes this condition false, and follow what your program does."
        OverlappingBranches Likely
            "The `if` on {line} is tested even when an earlier branch has already run."
            "Separate `if`s are each tested. In one chain of branches, only the first that fits runs."
            "Try a value for which more than one of your conditions is true."
    }
    ConditionalMisplacedInstructions {
        SwappedBranches Likely
            "The branches of the `if` on {line} are the wrong way round."
            "The first branch runs when the condition is true, and `else` when it is false."
            "Pick a value that makes the condition true, and follow what your program does."
        WrongBranch Plausible
            "The instruction on {line} is in the wrong branch."
            "An instruction runs only in the case whose branch it is in."
            "Say in which case this line should run, and find the branch for that case."
        OutsideBranch Likely
            "The instruction on {line} runs in cases where it should not."
            "Only the lines indented under a branch depend on its condition."
            "Say in which case this line should run, and check its indentation."
        InsideBranch Likely
            "The instruction on {line} runs only in some of the cases that need it."
            "A line indented under a branch is skipped when that branch is not taken."
            "Ask whether this line should depend on the condition above it, and check its indentation."
    }
    FunctionDefinitionError {
        WrongName Root
            "The exercise expects another name for `{name}`, on {line}."
            "Other code finds what you define only by its exact name."
            "Compare the name with the instructions, letter by letter."
        MissingParameter Root
            "`{name}` takes too few parameters, on {line}."
            "A function knows only the values that it is given as parameters."
            "List what `{name}` needs to be told to do its job."
        ExtraParameter Root
            "`{name}` takes too many parameters, on {line}."
            "Every call must give a value for each parameter."
            "Check which values the instructions say that `{name}` is given."
        WrongHeader Likely
            "The first line of `{name}`, on {line}, does not fit the way that it is used."
            "Arguments are matched with parameters by their position, not by their names."
            "Check the order of its parameters, and any default values."
        UndefinedFunction Root
            "`{name}` is called on {line}, but your program does not define it."
            "A function exists only once a `def` has made it."
            "Write the definition of `{name}` above the line that calls it."
        MissingReturn Likely
            "`{name}` is missing a `return` near {line}."
            "A function gives back `None` unless it reaches a `return` with a value."
            "Follow each way through `{name}`, and check that it ends by returning its answer."
        ResultNotReturned Likely
            "The answer on {line} is not returned."
            "Printing or working out a value does not hand it to the caller."
            "Decide what the caller of `{name}` should get back."
        WrongReturn Likely
            "`{name}` returns the wrong value on {line}."
            "The caller gets exactly what follows `return`, and nothing else."
            "Work out by hand what `{name}` should give back when it gets to this line."
        EarlyReturn Likely
            "The `return` on {line} ends `{name}` too early."
            "`return` leaves the whole function at once, even in the middle of a loop."
            "Ask whether the answer is really known when this line is first reached."
        WrongSideOfFunction Likely
            "The instruction on {line} is on the wrong side of a definition."
            "The lines indented under a `def` run each time it is called, and the others run once."
            "Check the indentation of this line, and which function it belongs to."
    }
    FunctionCallParameterError {
        WrongArgument Likely
            "`{name}` is given a wrong value on {line}."
            "What a call does depends on each of its arguments, and on their order."
            "Check each value that you give to `{name}` against the instructions."
        WrongArgumentCount Likely
            "`{name}` is given the wrong number of values on {line}."
            "A call needs one argument for each thing that the function should be told."
            "Check what `{name}` needs to be given here."
        ResultNotKept Likely
            "The result of `{name}` on {line} is thrown away."
            "A result is lost unless it is stored or used straight away."
            "Decide where the result of `{name}` should go."
        ResultNotNeeded Likely
            "The result of `{name}` on {line} should not be stored."
            "Some calls do their work in place, and give back only `None`."
            "Check what `{name}` gives back."
    }
    LoopIteratorUsageError {
        IteratorIgnored Likely
            "The instruction on {line} should change from pass to pass, but it does not use `{name}`."
            "The loop variable holds a new value on each pass. Other values stay the same."
            "Write down what this line should do on the first three passes, next to the value of `{name}`."
        WrongValues Plausible
            "The loop on {line} goes through the wrong values."
            "A `for` loop gives its variable each value of what follows `in`, in order."
            "Write down the first and the last value that the loop variable takes, and the ones it should take."
    }
    LoopOffByOneError {
        OneTooMany Likely
            "The loop on {line} runs one time too many."
            "`range` starts at 0 unless told otherwise, and stops just before its end."
            "Write down the values that the loop goes through, and count them."
        OneTooFew Likely
            "The loop on {line} runs one time too few."
            "`range` starts at 0 unless told otherwise, and stops just before its end."
            "Write down the values that the loop goes through, and count them."
    }
    LoopWrongIterationCount {
        WrongCount Likely
            "The loop on {line} runs the wrong number of times."
            "The numbers in `range` decide how many passes a loop makes."
            "Count how often the task needs these steps, and compare that with your `range`."
    }
    LoopStartConditionError {
        WrongLoopCondition Likely
            "The `while` on {line} keeps going, or stops, at the wrong point."
            "The condition of a `while` says when to go on, not when to stop. It is tested before every pass."
            "Work out the condition for the first pass, and for the pass that should be the last."
    }
    LoopUpdateConditionError {
        MissingUpdate Likely
            "The `while` on {line} tests `{name}`, but a step that changes it is missing."
            "A `while` loop ends only when something inside it makes its condition false."
            "Decide how `{name}` should change on each pass so that the loop can end."
        WrongUpdate Likely
            "`{name}` is changed in the wrong way on {line}, and the loop depends on it."
            "Each pass of a `while` loop should bring its condition closer to being false."
            "Write down the value of `{name}` after each of the first three passes."
    }
    LoopBodyMissingInstructions {
        MissingInLoop Plausible
            "The loop on {line} is missing a step."
            "A loop repeats only the instructions that are written inside it."
            "Go through one pass by hand, and compare it with what one pass should do."
    }
    LoopBodyInstructionsMovedOut {
        MovedOut Likely
            "The instruction on {line} should be repeated, but it is outside the loop that needs it."
            "Only the lines indented under a loop are repeated."
            "Ask how often this line should run, and check its indentation."
    }
    LoopBodyIncorrectInstructionsNear {
        WrongStep Likely
            "The instruction on {line} is not quite the one that the loop needs."
            "A small slip inside a loop is repeated on every pass."
            "Go through one pass by hand, and check what this line does."
        StepsOutOfOrder Likely
            "The instruction on {line} comes at the wrong point in the loop."
            "On each pass, the lines of a loop run from top to bottom."
            "Go through the first pass by hand, and check the order of its steps."
    }
    LoopBodyExtraInstructions {
        ExtraInLoop Possible
            "The loop does not need the instruction on {line}."
            "Everything that is indented under a loop happens on every pass."
            "Ask what this line does for the task."
        MovedIn Likely
            "The instruction on {line} is inside a loop that should not repeat it."
            "Everything that is indented under a loop happens on every pass."
            "Ask how often this line should run, and check its indentation."
        ReturnInLoop Likely
            "The `return` on {line} ends `{name}` before its loop has finished."
            "`return` leaves the whole function at once, even in the middle of a loop."
            "Ask whether the answer is known on this pass, or only after the last one."
    }
    ExpressionBooleanConditionError {
        WrongComparison Likely
            "The condition on {line} compares its values in the wrong way."
            "Comparisons that look alike give different answers, most often when both sides are equal."
            "Try the condition with a smaller, an equal and a larger value."
        WrongCondition Likely
            "The condition on {line} is not true for the right values."
            "A condition must be true in every case that needs it, and false in all the others."
            "Say in words when it should be true, then try it on a value of each kind."
    }
    ExpressionAssignmentError {
        WrongOperator Likely
            "The calculation for `{name}` on {line} uses a wrong operator."
            "Python does the calculation exactly as it is written, whatever it was meant to do."
            "Work out this line by hand with small numbers."
        WrongValue Likely
            "`{name}` is given the wrong value on {line}."
            "An assignment works out all of its right side, then stores that on the left."
            "Say in words what `{name}` should hold here, and check each part of the line."
        WrongTarget Plausible
            "The value on {line} is stored in the wrong place."
            "An assignment changes only what is on the left of its `=`."
            "Check what should be different after this line."
        ExtraAssignment Possible
            "The task does not need `{name}` to be set on {line}."
            "An assignment replaces whatever the variable held before."
            "Follow the value of `{name}` before and after this line."
    }
    ProgramDecompositionStrategyError {
        MissingLoop Root
            "Near {line}, something should be repeated, but there is no loop for it."
            "Without a loop, each instruction runs only once."
            "Find the steps that the task repeats, and how often it repeats them."
        ExtraLoop Plausible
            "The loop on {line} repeats something that does not need repeating."
            "A loop is for steps that happen more than once."
            "Ask how often the steps in this loop should happen."
        OtherKindOfLoop Root
            "The exercise expects another kind of loop on {line}."
            "`for` goes through values that are known beforehand. `while` goes on until something changes."
            "Ask whether you know, before it starts, what the loop will go through."
        NoFunction Root
            "The steps from {line} on should be in a function."
            "Steps that are not in a function cannot be called by name."
            "Check which function the instructions ask for."
        OutOfOrder Likely
            "The instruction on {line} comes at the wrong point in the program."
            "Lines run from top to bottom, and each sees only what happened before it."
            "Write the steps of the task in order, and compare them with your lines."
        OtherApproach Root
            "From {line} on, your program goes about the task differently from the expected answers."
            "A plan in plain words shows which loops and conditions a program needs."
            "Solve one small example by hand, write down your steps, and compare them with your code."
    }
    ProgramRequirementsMisunderstood {
        OtherTask Root
            "Your program seems to do a different task from the one that was set."
            "A program can run without errors and still not do what was asked."
            "Read the instructions again, and say in your own words what should happen."
        WrongInstruction Likely
            "The instruction on {line} is not the one that the task needs there."
            "A program can run without errors and still not do what was asked."
            "Read the instructions again, and check what should happen at this point."
        ExtraInstruction Possible
            "The task does not ask for what happens on {line}."
            "Doing more than was asked changes the result too."
            "Read the instructions again, and ask what this line is for."
    }
    ProgramIncomplete {
        NothingYet Root
            "Your program does not do anything yet."
            "Comments and `pass` are not instructions that do something."
            "Start with the first step of the task."
        MissingFunction Root
            "Your program is missing a definition that the task needs."
            "Each function or class that the task names has to be defined."
            "List what the instructions ask you to write, and tick off what you have."
        MissingImport Possible
            "Your program is missing an `import`."
            "What a module offers can be used only after it has been imported."
            "Check which modules the task needs."
        MissingBefore Plausible
            "A step is missing before {line}."
            "The computer does only the steps that are written down."
            "Follow your program by hand, and find the first point where it differs from the task."
        MissingAfter Plausible
            "A step is missing after {line}."
            "The computer does only the steps that are written down."
            "Follow your program by hand up to there, and ask what the task needs next."
    }
    ProgramNotOptimized {
        Unrolled Root
            "From {line} on, the same steps are written out several times."
            "A loop can repeat steps, so you do not need to copy them."
            "Find the steps that repeat, and write them once, in a loop."
        Inlined Root
            "From {line} on, steps that the task needs several times are written out in full."
            "A function lets you write steps once and use them wherever they are needed."
            "Give those steps a name with `def`, and call it each time."
    }
}
