//! Names that cannot be names. They do not split into tokens as meant, so this reads the line's text.

use crate::lex::is_keyword;
use crate::slips::{Fault, functions, meaning};

/// Words after which `a b = c` is some other mistake than a space in a name.
const STATEMENTS: [&str; 16] = [
    "if", "elif", "else", "while", "for", "return", "assert", "def", "del", "not", "lambda", "global",
    "nonlocal", "import", "with", "print",
];

/// Signs that make some text an expression or several names, not an attempt at one name.
const STRUCTURE: &str = "()[]{}\"',:;=<>+*/|^~\\#";

/// The invalid name that the line holding `offset` tries to define there, if it does.
pub(crate) fn invalid_name(source: &str, offset: u32) -> Option<Fault> {
    let (before, after) = source.split_at_checked(offset as usize)?;
    let start = before.rfind('\n').map_or(0, |newline| newline + 1);
    let line = source[start..before.len() + after.find('\n').unwrap_or(after.len())].trim();
    let start_of = |part: &str| part.as_ptr().addr() - source.as_ptr().addr();
    // A keyword is often only refused at the token after it.
    let is_here = |name: &str| {
        start_of(name) <= before.len()
            && source.get(start_of(name) + name.len()..before.len()).is_none_or(|gap| gap.trim().is_empty())
    };
    let (name, thing) = defined_names(line)
        .into_iter()
        .map(|(name, thing)| (name.trim(), thing))
        .find(|(name, _)| is_here(name))?;
    let reason = reason(name)?;
    let slip = match (thing, is_keyword(name)) {
        ("variable", true) => meaning::KEYWORD_AS_VARIABLE,
        ("variable", false) => meaning::VARIABLE_NAME,
        (_, true) => functions::KEYWORD_AS_FUNCTION,
        ("parameter", _) if name.contains(' ') => functions::SPACE_IN_PARAMETER,
        _ => functions::FUNCTION_NAME,
    };
    let fault = slip.at(start_of(name) as u32..(start_of(name) + name.len()) as u32);
    Some(fault.with("thing", thing).with("reason", reason).with("better", better(name)))
}

/// Each stretch of `line` where a new name should be, and what it would name.
fn defined_names(line: &str) -> Vec<(&str, &'static str)> {
    let line = line.strip_prefix("async ").filter(|rest| !rest.starts_with('=')).unwrap_or(line);
    let (word, rest) = line.split_once(' ').unwrap_or((line, ""));
    let assigned = line.split_once('=').filter(|(_, value)| !value.starts_with('='));
    let assigned = assigned.map(|(target, _)| target.strip_suffix(['+', '-', '*', '/']).unwrap_or(target));
    let variables = |list| {
        str::split(list, ',')
            .map(|name: &str| (name.strip_prefix("self.").unwrap_or(name), "variable"))
            .collect()
    };
    match (word, assigned) {
        (_, Some(target)) if target.trim() == word => variables(target),
        ("def", _) => {
            let Some((name, list)) = rest.split_once('(') else { return Vec::new() };
            let parameters = list.split(')').take(1).flat_map(|list| list.split(','));
            let parameters =
                parameters.filter_map(|one| one.trim().trim_start_matches('*').split(['=', ':']).next());
            std::iter::once((name, "function")).chain(parameters.map(|name| (name, "parameter"))).collect()
        }
        ("class", None) if line.ends_with(':') => {
            rest.split(['(', ':']).take(1).map(|name| (name, "class")).collect()
        }
        ("with", _) => rest
            .trim_end_matches(':')
            .rsplit_once(" as ")
            .map(|(_, name)| variables(name))
            .unwrap_or_default(),
        ("for", _) => rest.split_once(" in ").map(|(names, _)| variables(names)).unwrap_or_default(),
        (_, Some(target))
            if !STATEMENTS.contains(&word) && !line.ends_with(':') && !target.contains(['(', '[']) =>
        {
            variables(target)
        }
        _ => Vec::new(),
    }
}

/// Why `name` is not allowed, if it looks like an attempt at a name at all.
fn reason(name: &str) -> Option<String> {
    let is_calculation = name.split(' ').any(|word| !word.contains(char::is_alphanumeric));
    if !name.contains(char::is_alphabetic) || name.contains(|sign| STRUCTURE.contains(sign)) || is_calculation
    {
        return None;
    }
    let reason = match name.chars().find(|letter| !unicode_ident::is_xid_continue(*letter)) {
        Some('.') => return None,
        Some('-') if name.starts_with('-') || name.ends_with('-') => return None,
        _ if name.starts_with(|first: char| first.is_ascii_digit()) => "it starts with a digit",
        Some(' ' | '\t') => "it has a space in it",
        Some('-') => "Python reads its hyphen as a minus sign",
        Some(sign) => return Some(format!("it has the sign {sign} in it")),
        None if is_keyword(name) => "it is a keyword",
        None => return None,
    };
    Some(reason.to_owned())
}

/// A valid name that is close to `name`.
fn better(name: &str) -> String {
    let (digits, rest) = name.split_at(name.find(|letter: char| !letter.is_ascii_digit()).unwrap_or(0));
    let rest = ["st", "nd", "rd", "th"]
        .iter()
        .find_map(|ending| {
            rest.strip_prefix(ending).filter(|more| !digits.is_empty() && more.starts_with(['_', ' ']))
        })
        .unwrap_or(rest);
    let words = rest.split(|letter| letter == '_' || !unicode_ident::is_xid_continue(letter)).chain([digits]);
    let joined = words.filter(|word| !word.is_empty()).collect::<Vec<_>>().join("_");
    let is_valid = joined.starts_with(unicode_ident::is_xid_start) && !is_keyword(&joined);
    if is_valid { joined } else { format!("my_{}", joined.to_lowercase()) }
}
