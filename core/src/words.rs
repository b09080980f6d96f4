//! Small pieces of English that messages share.

/// The candidate that `word` is most likely a misspelling of.
///
/// ```
/// use pedalier_core::words::near_miss;
///
/// assert_eq!(near_miss("mesage", ["total", "message"]), Some("message"));
/// assert_eq!(near_miss("x", ["y"]), None);
/// ```
pub fn near_miss<'a>(word: &str, candidates: impl IntoIterator<Item = &'a str>) -> Option<&'a str> {
    let allowed = match word.chars().count() {
        0..=2 => 0,
        3..=6 => 1,
        7..=64 => 2,
        _ => return None,
    };
    let lowered = word.to_lowercase();
    candidates
        .into_iter()
        .filter(|candidate| *candidate != word && candidate.len().abs_diff(word.len()) <= 2 * allowed)
        .map(|candidate| (strsim::osa_distance(&lowered, &candidate.to_lowercase()), candidate))
        .filter(|(distance, _)| *distance <= allowed)
        .min_by_key(|(distance, _)| *distance)
        .map(|(_, candidate)| candidate)
}

/// Tells an instructor what to write in place of an unknown `word`.
///
/// ```
/// use pedalier_core::words::choose_from;
///
/// assert_eq!(choose_from("fuond", ["found", "missing"]), "did you mean `found`?");
/// assert_eq!(choose_from("never", ["found", "missing"]), "use `found` or `missing`");
/// ```
pub fn choose_from<'a>(word: &str, known: impl IntoIterator<Item = &'a str>) -> String {
    let known: Vec<&str> = known.into_iter().collect();
    match near_miss(word, known.iter().copied()) {
        Some(meant) => format!("did you mean `{meant}`?"),
        None => format!("use {}", list(known.iter().map(|name| format!("`{name}`")), "or")),
    }
}

/// Joins items as a sentence does.
///
/// ```
/// assert_eq!(pedalier_core::words::list(["a", "b", "c"], "and"), "a, b and c");
/// ```
pub fn list(items: impl IntoIterator<Item = impl ToString>, conjunction: &str) -> String {
    let mut items: Vec<String> = items.into_iter().map(|item| item.to_string()).collect();
    let last = items.pop().unwrap_or_default();
    if items.is_empty() { last } else { format!("{} {conjunction} {last}", items.join(", ")) }
}

/// A number with its noun, which must take a plain `s` in the plural.
///
/// ```
/// use pedalier_core::words::count;
///
/// assert_eq!([count(1, "test"), count(3, "test")], ["1 test", "3 tests"]);
/// ```
pub fn count(number: usize, noun: &str) -> String {
    format!("{number} {noun}{}", if number == 1 { "" } else { "s" })
}

/// `text` cut to at most `limit` characters, with an ellipsis where something was dropped.
///
/// ```
/// assert_eq!(pedalier_core::words::shorten("abcdef", 3), "abc…");
/// ```
pub fn shorten(text: &str, limit: usize) -> String {
    match text.char_indices().nth(limit) {
        Some((end, _)) => format!("{}…", &text[..end]),
        None => text.to_owned(),
    }
}
