//! HTML pages that need no other file. All but the tracker and the search reads without scripts.

mod diff;
mod lint;
mod report;
mod tracker;

use std::fmt::{self, Display, Formatter};

use super::markup::escaped;
use super::picture;
use super::text::Tone;
use crate::analysis::Picture;

/// Lets the browser fetch nothing, whatever the page holds.
const POLICY: &str = "default-src 'none'; style-src 'unsafe-inline'; script-src 'unsafe-inline'; img-src data:";

/// The last starts the others.
const SCRIPTS: [&str; 5] = [
    include_str!("flood.js"),
    include_str!("search.js"),
    include_str!("tracker.js"),
    include_str!("figure.js"),
    include_str!("page.js"),
];

struct Section {
    id: &'static str,
    title: &'static str,
    /// Its answer in a few words, for the top of the page.
    summary: (Tone, String),
    body: String,
}

impl Section {
    fn new(
        (id, title): (&'static str, &'static str),
        summary: (Tone, String),
        body: impl Fn(&mut Formatter<'_>) -> fmt::Result,
    ) -> Self {
        Self { id, title, summary, body: fmt::from_fn(body).to_string() }
    }
}

impl Display for Tone {
    /// Its class in the style sheet.
    fn fmt(&self, f: &mut Formatter<'_>) -> fmt::Result {
        f.write_str(match self {
            Self::Good => "good",
            Self::Bad => "bad",
            Self::Unsure => "unsure",
            Self::Plain => "plain",
        })
    }
}

/// `supposed` is said above every verdict, since none of them is then about the game as its files have it.
fn page(title: &str, inputs: &str, supposed: &[String], remarks: &[String], sections: &[Section]) -> String {
    let title = escaped(title);
    let page = fmt::from_fn(|f| {
        writeln!(f, "<!doctype html>\n<html lang=\"en\">\n<head>\n<meta charset=\"utf-8\">")?;
        writeln!(f, r#"<meta name="viewport" content="width=device-width, initial-scale=1">"#)?;
        writeln!(f, r#"<meta http-equiv="Content-Security-Policy" content="{POLICY}">"#)?;
        writeln!(f, r#"<meta name="generator" content="spotflood {}">"#, env!("CARGO_PKG_VERSION"))?;
        writeln!(f, r#"<link rel="icon" href="data:,"><title>{title}</title>"#)?;
        writeln!(f, "<style>\n{}{}</style>\n</head>\n<body>", include_str!("page.css"), picture::STYLE)?;
        writeln!(f, "<header><h1>{title}</h1>")?;
        paragraph(f, "faint inputs", inputs)?;
        if !supposed.is_empty() {
            write!(f, r#"<div class="supposed"><b>This page is about a scenario. It supposes</b><ul class="names">"#)?;
            supposed.iter().try_for_each(|one| write!(f, "<li>{}</li>", escaped(one)))?;
            writeln!(f, "</ul></div>")?;
        }
        remarks.iter().try_for_each(|remark| paragraph(f, "remark", remark))?;
        writeln!(f, r#"<nav aria-label="Sections">"#)?;
        for Section { id, title, summary: (tone, summary), .. } in sections {
            writeln!(f, r##"<a href="#{id}" class="{tone}"><span>{title}</span> <b>{}</b></a>"##, escaped(summary))?;
        }
        writeln!(f, "</nav></header>\n<main>")?;
        for Section { id, title, body, .. } in sections {
            writeln!(f, r##"<section id="{id}"><h2>{title} <a href="#top">Top</a></h2>"##)?;
            writeln!(f, "{body}</section>")?;
        }
        writeln!(f, "</main>\n<script>\n{}</script>\n</body>\n</html>", SCRIPTS.join("\n"))
    });
    page.to_string()
}

fn paragraph(f: &mut Formatter<'_>, class: impl Display, text: &str) -> fmt::Result {
    writeln!(f, r#"<p class="{class}">{}</p>"#, with_code(text))
}

/// A section's answer in a sentence, with what it supposes, for a reader who has come straight to it.
fn verdict(f: &mut Formatter<'_>, tone: Tone, text: &str, supposed: &[String]) -> fmt::Result {
    let supposing =
        if supposed.is_empty() { String::new() } else { format!("\nThis supposes {}.", supposed.join("; ")) };
    writeln!(f, r#"<p class="verdict {tone}">{}</p>"#, with_code(&format!("{}{supposing}", text.trim_end())))
}

/// A verdict in a few words, for the top of the page.
fn qualified(summary: &str, supposed: &[String]) -> String {
    format!("{summary}{}", if supposed.is_empty() { "" } else { ", in this scenario" })
}

/// Sets what stands between backquotes as code. If a name holds a backquote of its own, they may not pair up, and stay.
fn with_code(message: &str) -> impl Display {
    fmt::from_fn(move |f| {
        if message.matches('`').count() % 2 == 1 || message.contains("``") {
            return write!(f, "{}", escaped(message));
        }
        message.split('`').zip([false, true].into_iter().cycle()).try_for_each(|(part, is_code)| match is_code {
            true => write!(f, "<code>{}</code>", escaped(part)),
            false => write!(f, "{}", escaped(part)),
        })
    })
}

/// An answer just as the terminal shows it.
fn verbatim(f: &mut Formatter<'_>, text: &str) -> fmt::Result {
    let text = text.trim_matches('\n');
    if text.is_empty() { Ok(()) } else { writeln!(f, "<pre>{}</pre>", escaped(text)) }
}

/// A search box over the rows of the list that follows it. `more` adds controls of the list's own.
fn search(f: &mut Formatter<'_>, label: &str, more: &str) -> fmt::Result {
    writeln!(f, r#"<div class="controls"><input type="search" aria-label="{label}" placeholder="{label}">{more}"#)?;
    writeln!(f, r#"<span class="shown faint" role="status"></span></div>"#)
}

/// The picture, its legend and its notes, less those that are `said` at the top of the page.
fn figure(f: &mut Formatter<'_>, picture: &Picture, said: &[String]) -> fmt::Result {
    let Ok((svg, legend)) = picture.figure() else {
        return paragraph(f, "remark", "This is too large to draw here. `spotflood draw --around` shows a part of it.");
    };
    writeln!(f, r#"<figure><ul class="legend">"#)?;
    legend.iter().try_for_each(|(sample, meaning)| writeln!(f, "<li>{sample} {meaning}</li>"))?;
    writeln!(
        f,
        r#"<li class="views"><label><input type="checkbox" class="zoom" autocomplete="off"> Full size</label></li></ul>"#
    )?;
    writeln!(
        f,
        r#"<div class="canvas" tabindex="0" role="group" aria-label="{}">{svg}</div>"#,
        escaped(&picture.title)
    )?;
    let notes: Vec<&str> = picture.notes.iter().filter(|note| !said.contains(note)).map(String::as_str).collect();
    writeln!(
        f,
        r#"<figcaption class="faint">{}. {}</figcaption></figure>"#,
        escaped(&picture.title),
        with_code(&notes.join(" "))
    )
}
