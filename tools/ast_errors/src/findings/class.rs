//! The taxonomy of beginners' faults.

use pedalier_core::{Category, Label};
use serde::{Deserialize, Serialize};

/// Writes the enum and its table from one row per class: label, title and description.
macro_rules! classes {
    ($($class:ident $label:literal $title:literal $about:literal)*) => {
        /// One of the 23 classes of fault. It is shown and saved as `LOOP_OFF_BY_ONE_ERROR` and so on.
        #[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize, strum::Display, strum::VariantArray)]
        #[serde(rename_all = "SCREAMING_SNAKE_CASE")]
        #[strum(serialize_all = "SCREAMING_SNAKE_CASE")]
        pub enum FaultClass {
            $(#[doc = $about] $class,)*
        }

        impl FaultClass {
            /// The label of its feedback. The two classes of invalid name share Source's labels.
            pub fn label(self) -> Label {
                let (name, title, about) = match self {
                    $(FaultClass::$class => ($label, $title, $about),)*
                };
                Label { name, title, category: Category::Specification, about, wrong: "", repaired: "" }
            }
        }
    };
}

classes! {
    VariableDeclarationInitializationError "variable_declaration_initialization_error" "Check the starting value"
        "A variable starts with the wrong value, or with none, so all that is worked out from it is off."
    VariableMissingIncrement "variable_missing_increment" "A variable does not build up"
        "A counter or total is never changed, or is reset on every pass of its loop."
    VariableInvalidName "invalid_variable_name" "Invalid variable name"
        "A variable's name has a forbidden character or is a keyword."
    ConditionalMissingBranch "conditional_missing_branch" "Check the cases"
        "A conditional has too few or too many branches, or branches that overlap."
    ConditionalMisplacedInstructions "conditional_misplaced_instructions" "In the wrong branch"
        "An instruction is in the wrong branch, or on the wrong side of a conditional."
    FunctionDefinitionError "function_definition_error" "Check the function"
        "A function has the wrong name or parameters, or returns the wrong thing."
    FunctionCallParameterError "function_call_parameter_error" "Check the call"
        "A function is called with the wrong arguments, or its result is not kept."
    FunctionInvalidName "invalid_function_name" "Invalid function name"
        "The name of a function or parameter has a forbidden character or is a keyword."
    LoopIteratorUsageError "loop_iterator_usage_error" "Check the loop variable"
        "A loop goes through the wrong values, or its variable is ignored."
    LoopOffByOneError "loop_off_by_one_error" "Off by one"
        "A loop runs one time too many or too few."
    LoopWrongIterationCount "loop_wrong_iteration_count" "Wrong number of repeats"
        "A loop runs an entirely wrong number of times."
    LoopStartConditionError "loop_start_condition_error" "Check when the loop runs"
        "The condition of a `while` loop tests the wrong value or limit."
    LoopUpdateConditionError "loop_update_condition_error" "The loop does not move towards its end"
        "What a `while` loop tests is never updated, or is updated wrongly."
    LoopBodyMissingInstructions "loop_body_missing_instructions" "A step is missing from the loop"
        "An instruction that a loop should repeat is nowhere in the program."
    LoopBodyInstructionsMovedOut "loop_body_instructions_moved_out" "Outside the loop"
        "An instruction that a loop should repeat is outside it."
    LoopBodyIncorrectInstructionsNear "loop_body_incorrect_instructions_near" "A step of the loop is not quite right"
        "An instruction in a loop is close to the expected one, or out of order."
    LoopBodyExtraInstructions "loop_body_extra_instructions" "One step too many in the loop"
        "A loop repeats an instruction that does not belong in it."
    ExpressionBooleanConditionError "expression_boolean_condition_error" "Check the condition"
        "A condition is true for the wrong values, such as with `<` for `<=`."
    ExpressionAssignmentError "expression_assignment_error" "Check the calculation"
        "An assignment has the wrong operator, or part of its expression is wrong or missing."
    ProgramDecompositionStrategyError "program_decomposition_strategy_error" "Check your plan"
        "The program lacks a loop or function that the task calls for, or takes its steps in another order."
    ProgramRequirementsMisunderstood "program_requirements_misunderstood" "Not what was asked"
        "The program does something that the task does not ask for."
    ProgramIncomplete "program_incomplete" "Not finished yet"
        "What is there may be right, but a step or a part is missing."
    ProgramNotOptimized "program_not_optimized" "Repeated by hand"
        "The task is done by writing the same steps several times, without a loop or function."
}

impl FaultClass {
    /// Every class, in the taxonomy's order.
    pub fn all() -> &'static [FaultClass] {
        <FaultClass as strum::VariantArray>::VARIANTS
    }

    /// Whether Source finds it, as a syntax error.
    pub(crate) fn is_syntax(self) -> bool {
        matches!(self, FaultClass::VariableInvalidName | FaultClass::FunctionInvalidName)
    }
}
