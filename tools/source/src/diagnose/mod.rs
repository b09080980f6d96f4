//! Names the cause of a failed parse, on the line that CPython blames.

mod blocks;
pub(crate) mod names;
mod pattern;
mod rules;

use pedalier_core::words::near_miss;

use crate::grammar::Failure;
use crate::lex::{Class, Tokens};
use crate::slips::{Fault, foreign, layout, line_at, statements, text};

/// Keywords that start a statement which cannot be read without them.
const LEADING: [&str; 19] = [
    "if", "elif", "else", "for", "while", "def", "class", "try", "except", "finally", "with", "return",
    "import", "from", "global", "assert", "raise", "del", "print",
];

/// Chooses between what stopped the lexer and what stopped the parser. At least one did.
pub(crate) fn diagnose(tokens: &Tokens<'_>, unreadable: Option<Fault>, failure: Option<Failure>) -> Fault {
    let last = tokens.all.len() - 1;
    let (here, parsed) = match (failure, &unreadable) {
        (Some(Failure::Known(fault)), _) => (tokens.at(fault.span().start), fault),
        (Some(Failure::Stuck(here)), None) => (here, explain(tokens, here)),
        (Some(Failure::Stuck(here)), _) if here < last => (here, explain(tokens, here)),
        _ => (last, statements::SYNTAX_ERROR.at(tokens.get(last).span())),
    };
    let Some(unreadable) = unreadable else { return parsed };
    let (stopped, start) = (tokens.get(here).start, unreadable.span().start);
    let is_only_found_in_turn = [layout::UNEVEN_INDENT, layout::MIXED_TABS, layout::STRAY_BACKSLASH];
    let parser_wins = if here == last {
        false
    } else if unreadable.is(text::UNCLOSED_BRACKET) {
        stopped <= start || parsed.is(foreign::BRACES)
    } else if line_at(tokens.source, stopped) == line_at(tokens.source, start) {
        [text::QUOTE_IN_STRING, foreign::COMMENT, foreign::PASTED].iter().any(|cause| parsed.is(*cause))
    } else {
        // CPython reads on after a parse error, and prefers a bad token anywhere to it.
        parsed.is(layout::UNEXPECTED_INDENT) || is_only_found_in_turn.iter().any(|slip| unreadable.is(*slip))
    };
    let may_be_in_name = [text::INVALID_NUMBER, text::MISSING_MULTIPLICATION, text::INVALID_CHARACTER];
    if parser_wins {
        parsed
    } else if may_be_in_name.iter().any(|slip| unreadable.is(*slip)) {
        names::invalid_name(tokens.source, start).unwrap_or(unreadable)
    } else {
        unreadable
    }
}

/// Explains why no program goes on with the token at `here`.
fn explain(tokens: &Tokens<'_>, here: usize) -> Fault {
    let by_rule = |rules: &[rules::Rule]| rules.iter().find_map(|rule| apply(rule, tokens, here));
    let fault = blocks::explain(tokens, here)
        .or_else(|| by_rule(rules::CERTAIN))
        .or_else(|| misspelled_keyword(tokens, here))
        .or_else(|| names::invalid_name(tokens.source, tokens.get(here).start))
        .or_else(|| in_fstring(tokens, here))
        .or_else(|| blocks::explain_clause(tokens, here))
        .or_else(|| by_rule(rules::LIKELY))
        .unwrap_or_else(|| statements::SYNTAX_ERROR.at(tokens.get(here).span()));
    let before = here.checked_sub(1).map_or("", |before| whole(tokens, before));
    fault
        .with("before", before)
        .with("found", whole(tokens, here))
        .with("first", tokens.text(tokens.line_start(here)))
}

/// A token's text, or all of the f-string that it starts or ends.
fn whole<'s>(tokens: &Tokens<'s>, index: usize) -> &'s str {
    let is_fstring = matches!(tokens.class(index), Class::FStringStart | Class::FStringEnd);
    let (one, other) =
        (tokens.get(index), tokens.get(if is_fstring { tokens.partner(index) } else { index }));
    &tokens.source[one.start.min(other.start) as usize..one.end.max(other.end) as usize]
}

fn apply(&(pattern, slip, fix): &rules::Rule, tokens: &Tokens<'_>, here: usize) -> Option<Fault> {
    let (mut first, last) = pattern::find(pattern, tokens, here)?;
    if slip == statements::MISSING_COMMA {
        // The comma is missing after the item before, which may be on an earlier line.
        let ends_item =
            |at: &usize| tokens.class(*at) == Class::Open || [",", ":", "="].contains(&tokens.text(*at));
        first = tokens.level_before(here).find(ends_item).map_or(here, |at| at + 1);
    }
    Some(slip.at(tokens.get(first).start..tokens.get(last).end).with("fix", fix))
}

/// A line that starts with something close to a keyword, such as `If`, `whlie` or `defmain`.
fn misspelled_keyword(tokens: &Tokens<'_>, here: usize) -> Option<Fault> {
    let first = tokens.line_start(here);
    let word = Some(tokens.text(first)).filter(|_| tokens.is_name(first))?;
    let end = tokens.level_from(first).find(|at| tokens.get(*at).is_layout())?;
    let starts_block = tokens.text(end - 1) == ":";
    let assigns = tokens.level_from(first).take_while(|at| *at < end).any(|at| tokens.text(at) == "=");
    if !starts_block && (here != first + 1 || assigns) {
        return None;
    }
    let fits = |keyword: &&str| pattern::HEADS.contains(keyword) == starts_block;
    let is_call = tokens.text(first + 1) == "(" && tokens.get(first).end == tokens.get(first + 1).start;
    let unspaced = |keyword: &str| {
        Some(format!("{keyword} {}", word.strip_prefix(keyword).filter(|rest| !rest.is_empty())?))
    };
    let fix = match LEADING.into_iter().find(|keyword| keyword.eq_ignore_ascii_case(word)) {
        Some(keyword) if keyword == word => return None,
        Some(keyword) => keyword.to_owned(),
        None if word == "catch" => {
            return Some(foreign::FOREIGN_KEYWORD.at(tokens.get(first).span()).with("fix", "except"));
        }
        None if is_call => unspaced("def").filter(|_| starts_block && !word.starts_with("default"))?,
        None => near_miss(word, LEADING.into_iter().filter(fits))
            .map(str::to_owned)
            .or_else(|| LEADING.into_iter().filter(fits).filter(|_| starts_block).find_map(unspaced))?,
    };
    Some(statements::MISSPELLED_KEYWORD.at(tokens.get(first).span()).with("fix", fix))
}

/// A failure directly between the braces of an f-string.
fn in_fstring(tokens: &Tokens<'_>, here: usize) -> Option<Fault> {
    let mut open = tokens.level_before(here).take_while(|at| !tokens.get(*at).is_layout());
    let is_open = |at: &usize| matches!(tokens.class(*at), Class::Open | Class::FStringStart);
    open.find(is_open)?;
    (tokens.class(open.find(is_open)?) == Class::FStringStart)
        .then(|| text::INVALID_FIELD.at(tokens.get(here).span()))
}
