//! Lets a tool describe its keys, for the JSON Schema of grader files.

use schemars::{Schema, SchemaGenerator};

/// The keys of one `type` of tool. Register one with [`tool_schema!`](crate::tool_schema).
pub struct ToolSchema {
    /// The `type` in a grader file.
    pub name: &'static str,
    /// The Rust module that registered it.
    pub module: &'static str,
    /// Describes the tool's other keys.
    pub schema: fn(&mut SchemaGenerator) -> Schema,
}

inventory::collect!(ToolSchema);

impl ToolSchema {
    /// Every registered tool, by name.
    pub fn all() -> Vec<&'static ToolSchema> {
        let mut all: Vec<_> = inventory::iter::<ToolSchema>().collect();
        all.sort_by_key(|tool| tool.name);
        all
    }
}

/// Registers a tool's keys, so that editors complete them and a misspelt one gets a suggestion.
///
/// ```
/// #[derive(schemars::JsonSchema)]
/// struct MaxLines {
///     lines: usize,
/// }
/// pedalier_core::tool_schema!("max_lines" => MaxLines);
///
/// assert!(pedalier_core::ToolSchema::all().iter().any(|tool| tool.name == "max_lines"));
/// ```
#[macro_export]
macro_rules! tool_schema {
    ($name:expr => $tool:ty) => {
        $crate::__private::inventory::submit! {
            $crate::ToolSchema { name: $name, module: module_path!(), schema: <$tool as $crate::__private::JsonSchema>::json_schema }
        }
    };
}
