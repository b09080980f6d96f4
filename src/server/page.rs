//! The page's files, which are part of the program.

use axum::Router;
use axum::http::header;
use axum::routing::get;
use pulldown_cmark::{Event, Options, Parser, html};

const POLICY: &str =
    "default-src 'self'; img-src 'self' data:; base-uri 'none'; form-action 'none'; frame-ancestors 'self'";

const HTML: &str = "text/html; charset=utf-8";
const CSS: &str = "text/css; charset=utf-8";
const SCRIPT: &str = "text/javascript; charset=utf-8";

const FILES: [(&str, &str, &str); 6] = [
    ("/", HTML, include_str!("page/index.html")),
    ("/page.css", CSS, include_str!("page/page.css")),
    ("/page.js", SCRIPT, include_str!("page/page.js")),
    ("/editor.js", SCRIPT, include_str!("page/editor.js")),
    ("/pedalier.js", SCRIPT, include_str!("page/pedalier.js")),
    ("/pedalier.css", CSS, pedalier_resolvers::HTML_STYLE),
];

pub(super) fn routes() -> Router {
    FILES.into_iter().fold(Router::new(), |router, (path, kind, content)| {
        let headers = [(header::CONTENT_TYPE, kind), (header::CONTENT_SECURITY_POLICY, POLICY)];
        router.route(path, get(async move || (headers, content)))
    })
}

/// An exercise's instructions as HTML. Tags in them stay text, as in "print Hello <name>".
pub(super) fn markdown(text: &str) -> String {
    let events = Parser::new_ext(text, Options::ENABLE_TABLES).map(|event| match event {
        Event::Html(tag) | Event::InlineHtml(tag) => Event::Text(tag),
        other => other,
    });
    let mut written = String::new();
    html::push_html(&mut written, events);
    written
}
