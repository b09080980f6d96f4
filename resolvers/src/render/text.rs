//! Text for a terminal, and for platforms that show plain text.

use annotate_snippets::{AnnotationKind, Group, Level, Renderer, Snippet};

use super::RenderOptions;
use super::status::Status;
use super::view::{Message, Tone, View};

pub(super) fn render(view: &View<'_>, options: &RenderOptions) -> String {
    let (on, off) = match view.status {
        _ if !options.colour => ("", ""),
        Status::Correct => ("\x1b[1;32m", "\x1b[0m"),
        Status::Incorrect | Status::ErrorFound => ("\x1b[1;31m", "\x1b[0m"),
        Status::NoErrorFound | Status::Ungraded => ("\x1b[1;33m", "\x1b[0m"),
    };
    let renderer = if options.colour { Renderer::styled() } else { Renderer::plain() };
    let mut text = format!("{}: {on}{}{off}\n", view.id(), view.summary());
    // Only a submission's first line starts in column one, so no student can forge another's.
    for line in messages(view, &renderer).lines() {
        text.extend([if line.is_empty() { "" } else { "  " }, line, "\n"]);
    }
    text + "\n"
}

/// The summary and the messages, without colour or the submission's name.
pub(super) fn plain(view: &View<'_>) -> String {
    format!("{}\n\n{}", view.summary(), messages(view, &Renderer::plain()))
}

fn messages(view: &View<'_>, renderer: &Renderer) -> String {
    let one = |message: &Message<'_>| match message.title == view.heading() && message.quote.is_none() {
        true => view.body(message),
        false => format!("{}\n{}", renderer.render(&[heading(message)]), view.body(message)),
    };
    view.messages.iter().map(one).collect::<Vec<_>>().join("\n\n")
}

/// The title, and the student's line with its fault underlined.
fn heading<'m>(message: &'m Message<'_>) -> Group<'m> {
    let level = match message.tone {
        Tone::Problem => Level::ERROR,
        Tone::Advice => Level::WARNING,
        Tone::Praise => Level::NOTE,
        Tone::Note => Level::INFO,
    };
    let snippet = message.quote.as_ref().map(|quote| {
        let path =
            quote.cell.map_or_else(|| quote.file.clone(), |cell| format!("{}, cell {cell}", quote.file));
        let marked = quote.before.len()..quote.before.len() + quote.marked.len();
        Snippet::source(quote.line())
            .path(path)
            .line_start(quote.number as usize)
            .annotation(AnnotationKind::Primary.span(marked))
    });
    level.with_name(message.tone.word()).primary_title(&message.title).elements(snippet)
}
