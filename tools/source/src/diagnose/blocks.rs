//! Failures that come from how lines fit together, not from one line's words.

use super::pattern::{self, HEADS};
use crate::lex::{Class, Tokens};
use crate::slips::{Fault, foreign, layout, meaning, statements};

/// Explains a failure at the start of a line that the lines above it caused.
pub(super) fn explain(tokens: &Tokens<'_>, here: usize) -> Option<Fault> {
    let starts_line = here == 0 || tokens.get(here - 1).is_layout();
    if !starts_line {
        return braces(tokens, here);
    }
    let code = (here..tokens.all.len()).find(|at| !tokens.get(*at).is_layout());
    let span = tokens.get(code.unwrap_or(tokens.all.len())).span();
    if tokens.class(here) == Class::Indent {
        return Some(layout::UNEXPECTED_INDENT.at(tokens.get(here).span()));
    }
    let above = tokens.line_start(here.checked_sub(2)?);
    if tokens.class(here - 1) == Class::Newline && tokens.text(here - 2) == ":" {
        let is_empty = code.is_none() || ["elif", "else", "except", "finally"].contains(&tokens.text(here));
        let slip = if is_empty { layout::EMPTY_BLOCK } else { layout::EXPECTED_INDENT };
        return Some(slip.at(span).with("first", tokens.text(above)).with_line(tokens.get(above).start));
    }
    if tokens.class(here - 1) == Class::Newline && tokens.text(above) == "@" {
        return Some(statements::LONE_DECORATOR.at(span));
    }
    let sibling = earlier_lines(tokens, here).next();
    if let Some(sibling) = sibling.filter(|sibling| tokens.text(*sibling) == "try") {
        return Some(match tokens.text(here) {
            "catch" => foreign::FOREIGN_KEYWORD.at(span).with("fix", "except"),
            word if pedalier_core::words::near_miss(word, ["except"]).is_some() => {
                statements::MISSPELLED_KEYWORD.at(span).with("fix", "except")
            }
            _ => statements::TRY_WITHOUT_EXCEPT.at(span).with_line(tokens.get(sibling).start),
        });
    }
    let neighbour = sibling.unwrap_or(tokens.line_start(here.saturating_sub(3)));
    let expects_case = tokens.class(neighbour) == Class::SoftKeyword
        && tokens.text(neighbour) == if sibling.is_some() { "case" } else { "match" };
    expects_case.then(|| statements::NOT_A_CASE.at(span))
}

/// Explains a failure that depends on the clause that the line is, or follows.
pub(super) fn explain_clause(tokens: &Tokens<'_>, here: usize) -> Option<Fault> {
    let (first, span) = (tokens.line_start(here), tokens.get(here).span());
    if tokens.class(first) == Class::SoftKeyword && tokens.text(first) == "case" {
        let in_pattern =
            !tokens.get(here).is_layout() && !(first..here).any(|at| ["if", ":"].contains(&tokens.text(at)));
        return in_pattern.then(|| meaning::INVALID_PATTERN.at(span));
    }
    let sibling = earlier_lines(tokens, first).next()?;
    let is_starred =
        |clause: usize| (tokens.text(clause) == "except").then(|| tokens.text(clause + 1) == "*");
    if is_starred(first).zip(is_starred(sibling)).is_some_and(|(this, earlier)| this != earlier) {
        return Some(meaning::MIXED_EXCEPT.at(tokens.get(first).span()));
    }
    let follows_else =
        here == first && ["elif", "else"].contains(&tokens.text(here)) && tokens.text(sibling) == "else";
    follows_else.then(|| statements::AFTER_ELSE.at(span).with_line(tokens.get(sibling).start))
}

/// The first token of each earlier line in the same block as the line that starts at `first`.
fn earlier_lines<'a>(tokens: &'a Tokens<'_>, first: usize) -> impl Iterator<Item = usize> + 'a {
    let depths = (0..first).rev().scan(0, |depth, at| {
        match tokens.class(at) {
            Class::Dedent => *depth += 1,
            Class::Indent => *depth -= 1,
            _ => {}
        }
        (*depth >= 0).then_some((at, *depth))
    });
    let starts_line = |at: usize| !tokens.get(at).is_layout() && (at == 0 || tokens.get(at - 1).is_layout());
    depths.filter(move |(at, depth)| *depth == 0 && starts_line(*at)).map(|(at, _)| at)
}

/// A block in braces, as in `if (x) {`.
fn braces(tokens: &Tokens<'_>, here: usize) -> Option<Fault> {
    let first = tokens.line_start(here);
    let is_block = HEADS.contains(&tokens.text(first))
        && pattern::find("VALUE¦else¦try¦finally HERE {", tokens, here).is_some();
    is_block.then(|| foreign::BRACES.at(tokens.get(here).span()))
}
