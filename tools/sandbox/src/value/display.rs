//! Values as Python writes them.

use std::fmt::{self, Display, Formatter, Write};

use super::Value;

/// Writing out a longer integer would take time that grows with the square of its length.
const MAX_SHOWN_BITS: u64 = 100_000;

impl Display for Value {
    fn fmt(&self, f: &mut Formatter<'_>) -> fmt::Result {
        match self {
            Value::None => f.write_str("None"),
            Value::Bool(value) => f.write_str(if *value { "True" } else { "False" }),
            Value::Int(value) => write!(f, "{value}"),
            Value::BigInt(value) if value.bits() > MAX_SHOWN_BITS => f.write_str("<a huge integer>"),
            Value::BigInt(value) => write!(f, "{value}"),
            Value::Float(value) => float(f, *value),
            Value::Complex(real, imaginary) => write!(f, "({real}{imaginary:+}j)"),
            Value::Str(text) => string(f, text),
            Value::Bytes(bytes) => write!(f, "b'{}'", bytes.escape_ascii()),
            Value::List(items) => sequence(f, "[", items, "]"),
            Value::Tuple(items) => sequence(f, "(", items, if items.len() == 1 { ",)" } else { ")" }),
            Value::Set(items) if items.is_empty() => f.write_str("set()"),
            Value::Set(items) => sequence(f, "{", items, "}"),
            Value::Dict(entries) => {
                sequence(f, "{", entries.iter().map(|(key, value)| format!("{key}: {value}")), "}")
            }
            Value::Object(object) => f.write_str(&object.repr),
        }
    }
}

fn sequence(
    f: &mut Formatter<'_>,
    open: &str,
    items: impl IntoIterator<Item = impl Display>,
    close: &str,
) -> fmt::Result {
    f.write_str(open)?;
    for (index, item) in items.into_iter().enumerate() {
        f.write_str(if index > 0 { ", " } else { "" })?;
        item.fmt(f)?;
    }
    f.write_str(close)
}

fn float(f: &mut Formatter<'_>, value: f64) -> fmt::Result {
    // Rust turns to an exponent at the same sizes as Python, but gives it no sign or padding.
    let text = format!("{value:?}").to_lowercase();
    match text.split_once('e').and_then(|(digits, power)| Some((digits, power.parse::<i32>().ok()?))) {
        Some((digits, power)) => write!(f, "{digits}e{power:+03}"),
        None => f.write_str(&text),
    }
}

fn string(f: &mut Formatter<'_>, text: &str) -> fmt::Result {
    let quote = if text.contains('\'') && !text.contains('"') { '"' } else { '\'' };
    f.write_char(quote)?;
    for letter in text.chars() {
        let unseen = letter.is_control()
            || (letter.is_whitespace() && letter != ' ')
            || matches!(letter, '\u{200b}'..='\u{200f}' | '\u{202a}'..='\u{202e}' | '\u{feff}');
        match letter {
            '\n' | '\r' | '\t' | '\\' => write!(f, "{}", letter.escape_default())?,
            _ if letter == quote => write!(f, "\\{quote}")?,
            '\0'..='\u{ff}' if unseen => write!(f, "\\x{:02x}", letter as u32)?,
            _ if unseen => write!(f, "\\u{:04x}", letter as u32)?,
            _ => f.write_char(letter)?,
        }
    }
    f.write_char(quote)
}

/// `text` without the ` at 0x7f…` of Python's default `repr`, which differs from run to run.
pub(crate) fn without_addresses(text: &str) -> String {
    let mut pieces = text.split(" at 0x");
    let first = pieces.next().unwrap_or_default().to_owned();
    pieces.fold(first, |kept, piece| {
        let rest = piece.trim_start_matches(|letter: char| letter.is_ascii_hexdigit());
        if rest.starts_with('>') { kept + rest } else { kept + " at 0x" + piece }
    })
}
