//! Pictures in Graphviz's language.

use std::fmt::{self, Display, Formatter};

use super::Look;
use crate::analysis::picture::{Mark, Picture};
use crate::render::text::name;

pub fn graph(picture: &Picture) -> impl Display {
    fmt::from_fn(move |f| {
        writeln!(f, "digraph {{")?;
        writeln!(
            f,
            "  label={} labelloc=t fontname=Helvetica",
            quoted(std::iter::once(&picture.title).chain(&picture.notes))
        )?;
        writeln!(f, "  node [shape=box fontname=Helvetica fontsize=11]")?;
        writeln!(f, "  edge [fontname=Helvetica fontsize=9 color=\"#6b7482\"]")?;
        frame(f, picture, None, "  ")?;
        for arrow in &picture.arrows {
            let attributes = [
                arrow.caption().next().map(|_| format!("label={}", quoted(arrow.caption()))),
                arrow.two_way.then(|| "dir=both".to_owned()),
                arrow.is_broken().then(|| "style=dashed".to_owned()),
                arrow.mark.and_then(Mark::colour).map(|colour| format!("color=\"{colour}\" penwidth=2.5")),
            ];
            write!(f, "  n{} -> n{}", arrow.from, arrow.to)?;
            match attributes.into_iter().flatten().collect::<Vec<String>>().join(" ") {
                attributes if attributes.is_empty() => writeln!(f)?,
                attributes => writeln!(f, " [{attributes}]")?,
            }
        }
        writeln!(f, "}}")
    })
}

/// What lies directly in one frame, or in none.
fn frame(f: &mut Formatter<'_>, picture: &Picture, own: Option<usize>, indent: &str) -> fmt::Result {
    for (index, node) in picture.nodes.iter().enumerate().filter(|(_, node)| node.frame == own) {
        let Look { fill, stroke, is_dashed, is_bold } = Look::of(node);
        let label = quoted(std::iter::once(&node.label).chain(&node.details));
        let shape = if node.kind.is_junction() { " shape=circle margin=0 width=0.35" } else { "" };
        let (dashed, bold) = (if is_dashed { ",dashed" } else { "" }, if is_bold { " penwidth=2.5" } else { "" });
        let look = format_args!("style=\"rounded,filled{dashed}\" fillcolor=\"{fill}\" color=\"{stroke}\"{bold}");
        writeln!(f, "{indent}n{index} [label={label}{shape} {look}]")?;
    }
    for (index, inner) in picture.frames.iter().enumerate().filter(|(_, inner)| inner.parent == own) {
        writeln!(f, "{indent}subgraph cluster_{index} {{")?;
        writeln!(f, "{indent}  label={} style=rounded color=\"#c3c9d2\"", quoted([&inner.label]))?;
        frame(f, picture, Some(index), &format!("{indent}  "))?;
        writeln!(f, "{indent}}}")?;
    }
    Ok(())
}

/// Graphviz reads entities and backslash escapes inside a label.
fn quoted(lines: impl IntoIterator<Item = impl AsRef<str>>) -> String {
    let escaped = |line: &str| name(line).to_string().replace('&', "&amp;").replace('\\', "\\\\").replace('"', "\\\"");
    format!("\"{}\"", lines.into_iter().map(|line| escaped(line.as_ref())).collect::<Vec<String>>().join("\\n"))
}
