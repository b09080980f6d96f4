//! The places in a string that `%` or `.format` fills in.

/// Which argument of `.format` a field takes.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum Source<'a> {
    Position(usize),
    Name(&'a str),
}

/// A `{...}` of a string.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct Field<'a> {
    pub text: &'a str,
    pub source: Source<'a>,
    /// What follows the colon, where it applies to the argument itself. Otherwise empty.
    pub format: &'a str,
}

/// The fields of a string for `.format`, unless its braces nest or do not pair up.
pub(crate) fn brace_fields(mut rest: &str) -> Option<Vec<Field<'_>>> {
    let (mut fields, mut positions) = (Vec::new(), 0..);
    while let Some(start) = rest.find('{') {
        if let Some(after) = rest[start..].strip_prefix("{{") {
            rest = after;
            continue;
        }
        let text;
        (text, rest) = rest[start..].split_at(rest[start..].find('}')? + 1);
        let inside = Some(&text[1..text.len() - 1]).filter(|inside| !inside.contains('{'))?;
        let (name, details) = inside.split_at(inside.find([':', '!', '.', '[']).unwrap_or(inside.len()));
        let source = match name.parse() {
            Ok(position) => Source::Position(position),
            Err(_) if name.is_empty() => Source::Position(positions.next()?),
            Err(_) => Source::Name(Some(name).filter(|name| name.is_ascii())?),
        };
        fields.push(Field { text, source, format: details.strip_prefix(':').unwrap_or_default() });
    }
    Some(fields)
}

/// The places of a string for `%`, such as `%5.2f`, unless one is of a rarer kind.
pub(crate) fn percent_fields(mut rest: &str) -> Option<Vec<&str>> {
    let mut fields = Vec::new();
    while let Some(start) = rest.find('%') {
        let options = rest[start + 1..].find(|letter| !"#-+ .0123456789".contains(letter))?;
        let field;
        (field, rest) = rest[start..].split_at_checked(options + 2)?;
        if field != "%%" {
            fields.push(field.ends_with(|last| "diouxXeEfFgGcrsa".contains(last)).then_some(field)?);
        }
    }
    Some(fields)
}
