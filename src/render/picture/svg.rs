//! Draws a laid-out picture. It uses no ids, so that several can share a page.

use std::fmt::{self, Debug, Display, Formatter};

use super::STYLE;
use super::layout::{Layout, Line, Point, Rect, Size};
use super::legend::{self, Sample};
use super::lettering::{Block, NOTE, TITLE};
use crate::analysis::names::abridged;
use crate::analysis::picture::{Arrow, Mark, Node, NodeKind, Picture};
use crate::render::markup::escaped;

const MARGIN: f64 = 16.0;
/// A small picture is widened to this, to make room for its notes.
const LEAST_WIDTH: f64 = 520.0;
const SAMPLE_WIDTH: f64 = 30.0;
const HEAD: f64 = 7.5;
const CORNER: f64 = 7.0;
/// The most names in one tooltip.
const TOLD: usize = 12;

/// With its title, legend and notes above it.
pub fn document(picture: &Picture, layout: &Layout) -> impl Display {
    fmt::from_fn(move |f| {
        let width = layout.bounds.width().max(LEAST_WIDTH);
        let title = Block::default().with(TITLE, &picture.title, width);
        let notes = picture.notes.iter().fold(Block::default(), |block, note| block.with(NOTE, note, width));
        let mut pen = Point::new(0.0, title.height() + 4.0);
        let mut key: Vec<(Point, legend::Entry)> = Vec::new();
        for entry in legend::entries(picture) {
            let own = SAMPLE_WIDTH + 6.0 + NOTE.width(entry.meaning);
            if pen.x + own > width {
                pen = Point::new(0.0, pen.y + NOTE.line_height + 2.0);
            }
            key.push((pen, entry));
            pen.x += own + 14.0;
        }
        let notes_top = pen.y + if key.is_empty() { 0.0 } else { NOTE.line_height + 4.0 };
        let top = notes_top + notes.height() + MARGIN;

        open(f, picture, width, top + layout.bounds.height())?;
        writeln!(f, "<style>\n{STYLE}</style>")?;
        writeln!(f, r#"<rect class="paper" x="-{MARGIN}" y="-{MARGIN}" width="100%" height="100%"/>"#)?;
        text(f, &title, Point::new(0.0, 0.0))?;
        for (at, entry) in key {
            write!(f, r#"<g transform="translate({:.0} {:.0})">"#, at.x, at.y)?;
            swatch(f, entry.sample)?;
            text(f, &Block::default().with(NOTE, entry.meaning, width), Point::new(SAMPLE_WIDTH + 6.0, 0.0))?;
            writeln!(f, "</g>")?;
        }
        text(f, &notes, Point::new(0.0, notes_top))?;
        drawing(f, picture, layout, Point::new((width - layout.bounds.width()) / 2.0, top))?;
        writeln!(f, "</svg>")
    })
}

pub fn bare(picture: &Picture, layout: &Layout) -> impl Display {
    fmt::from_fn(move |f| {
        open(f, picture, layout.bounds.width(), layout.bounds.height())?;
        drawing(f, picture, layout, Point::new(0.0, 0.0))?;
        writeln!(f, "</svg>")
    })
}

pub fn sample(sample: Sample) -> impl Display {
    fmt::from_fn(move |f| {
        write!(f, r#"<svg class="picture" width="{SAMPLE_WIDTH}" height="18" aria-hidden="true">"#)?;
        swatch(f, sample)?;
        f.write_str("</svg>")
    })
}

fn open(f: &mut Formatter<'_>, picture: &Picture, width: f64, height: f64) -> fmt::Result {
    let (width, height) = ((width + 2.0 * MARGIN).ceil(), (height + 2.0 * MARGIN).ceil());
    write!(f, r#"<svg xmlns="http://www.w3.org/2000/svg" class="picture" width="{width}" height="{height}" "#)?;
    writeln!(
        f,
        r#"viewBox="-{MARGIN} -{MARGIN} {width} {height}" role="img" aria-label="{}">"#,
        escaped(&picture.title)
    )
}

/// `corner` is where its top left goes.
fn drawing(f: &mut Formatter<'_>, picture: &Picture, layout: &Layout, corner: Point) -> fmt::Result {
    let origin = layout.bounds.min;
    writeln!(f, r#"<g transform="translate({:.0} {:.0})">"#, corner.x - origin.x, corner.y - origin.y)?;
    for &bounds in &layout.frames {
        writeln!(f, r#"<g class="frame">{}</g>"#, rectangle(bounds, 10.0))?;
    }
    // The route goes on top, and no line runs over any lettering.
    let mut arrows: Vec<(&Arrow, &Line)> = picture.arrows.iter().zip(&layout.arrows).collect();
    arrows.sort_by_key(|(arrow, _)| arrow.mark);
    arrows.iter().try_for_each(|(own, line)| arrow(f, picture, own, line))?;
    for (frame, bounds) in picture.frames.iter().zip(&layout.frames) {
        let (x, y) = (bounds.min.x + 10.0, bounds.min.y + 18.0);
        writeln!(f, r#"<text class="area" x="{x:.0}" y="{y:.0}">{}</text>"#, escaped(&frame.label))?;
    }
    for (own, line) in arrows {
        if let Some((centre, caption)) = &line.caption {
            let backing = Rect::from_center(*centre, Size::new(caption.width(), caption.height()));
            write!(f, r#"<g class="caption">{}{}"#, tooltip(&own.rules), rectangle(backing, 4.0))?;
            text(f, caption, Point::new(centre.x, centre.y - caption.height() / 2.0))?;
            writeln!(f, "</g>")?;
        }
    }
    for (index, (own, (bounds, block))) in picture.nodes.iter().zip(&layout.nodes).enumerate() {
        node(f, index, own, *bounds, block)?;
    }
    writeln!(f, "</g>")
}

fn node(f: &mut Formatter<'_>, index: usize, node: &Node, bounds: Rect, block: &Block) -> fmt::Result {
    let others = node.members.iter().filter(|member| **member != node.name);
    let told: Vec<String> = std::iter::once(&node.name).chain(others).cloned().collect();
    let radius = if node.kind.is_junction() || node.kind == NodeKind::Goal { 17.0 } else { 6.0 };
    let goal = if node.is_goal { " data-goal=\"\"" } else { "" };
    write!(f, r#"<g class="node {}" data-node="{index}"{goal}>"#, classes(node.kind, node.mark))?;
    write!(f, "{}{}", tooltip(&told), rectangle(bounds, radius))?;
    let (x, y) = (bounds.min.x + bounds.width() / 2.0, bounds.min.y + (bounds.height() - block.height()) / 2.0);
    text(f, block, Point::new(x, y))?;
    writeln!(f, "</g>")
}

fn arrow(f: &mut Formatter<'_>, picture: &Picture, arrow: &Arrow, line: &Line) -> fmt::Result {
    let (from, to) = (&picture.nodes[arrow.from].name, &picture.nodes[arrow.to].name);
    let ends = format!("{from} {} {to}", if arrow.two_way { '↔' } else { '→' });
    let told: Vec<String> = std::iter::once(ends).chain(arrow.rules.iter().cloned()).collect();
    write!(f, r#"<g class="arrow {}" data-ends="{} {}">"#, classes(arrow.kind, arrow.mark), arrow.from, arrow.to)?;
    write!(f, "{}", tooltip(&told))?;
    path(f, &line.points, arrow.two_way)?;
    writeln!(f, "</g>")
}

/// A line with rounded corners, and its heads.
fn path(f: &mut Formatter<'_>, points: &[Point], two_way: bool) -> fmt::Result {
    let mut points: Vec<Point> = points.to_vec();
    points.dedup_by(|later, earlier| distance(*later, *earlier) < 0.5);
    let Some(last) = points.len().checked_sub(1).filter(|&last| last > 0) else { return Ok(()) };
    for (tip, neck) in std::iter::once((last, last - 1)).chain(two_way.then_some((0, 1))) {
        let base = towards(points[tip], points[neck], HEAD);
        let across = Point::new((points[tip].y - base.y) * 0.5, (base.x - points[tip].x) * 0.5);
        let [left, right] = [1.0, -1.0].map(|side| at(Point::new(base.x + side * across.x, base.y + side * across.y)));
        write!(f, r#"<polygon points="{} {left} {right}"/>"#, at(points[tip]))?;
        points[tip] = towards(points[tip], points[neck], HEAD.min(distance(points[tip], points[neck]) * 0.9));
    }
    write!(f, r#"<path d="M{}"#, at(points[0]))?;
    for bend in points.windows(3) {
        let radius = CORNER.min(distance(bend[0], bend[1]) / 2.0).min(distance(bend[1], bend[2]) / 2.0);
        let [before, after] = [bend[0], bend[2]].map(|end| at(towards(bend[1], end, radius)));
        write!(f, "L{before}Q{} {after}", at(bend[1]))?;
    }
    write!(f, r#"L{}"/>"#, at(points[last]))
}

fn swatch(f: &mut Formatter<'_>, sample: Sample) -> fmt::Result {
    match sample {
        Sample::Node(kind, mark) => {
            let bounds = Rect { min: Point::new(2.0, 2.0), max: Point::new(SAMPLE_WIDTH - 2.0, 16.0) };
            write!(f, r#"<g class="node {}">{}"#, classes(kind, mark), rectangle(bounds, 4.0))?;
        }
        Sample::Arrow(kind, mark) => {
            write!(f, r#"<g class="arrow {}">"#, classes(kind, mark))?;
            path(f, &[Point::new(0.0, 9.0), Point::new(SAMPLE_WIDTH, 9.0)], false)?;
        }
    }
    f.write_str("</g>")
}

/// `top` is above the first line, where the style sheet anchors it.
fn text(f: &mut Formatter<'_>, block: &Block, top: Point) -> fmt::Result {
    let mut y = top.y;
    block.lines.iter().try_for_each(|(font, line)| {
        let baseline = y + font.line_height * 0.76;
        y += font.line_height;
        write!(f, r#"<text class="{}" x="{:.0}" y="{baseline:.0}">{}</text>"#, font.class, top.x, escaped(line))
    })
}

fn tooltip(lines: &[String]) -> String {
    let lines = abridged(lines, TOLD);
    if lines.is_empty() { String::new() } else { format!("<title>{}</title>", escaped(&lines.join("\n"))) }
}

/// The style sheet names each kind and mark as the code does, in lower case.
fn classes(kind: impl Debug, mark: Option<Mark>) -> String {
    mark.map_or(format!("{kind:?}"), |mark| format!("{kind:?} {mark:?}")).to_lowercase()
}

fn rectangle(bounds: Rect, radius: f64) -> String {
    let (corner, width, height) = (bounds.min, bounds.width(), bounds.height());
    format!(r#"<rect x="{:.1}" y="{:.1}" width="{width:.1}" height="{height:.1}" rx="{radius}"/>"#, corner.x, corner.y)
}

fn at(point: Point) -> String {
    format!("{:.1},{:.1}", point.x, point.y)
}

fn distance(from: Point, to: Point) -> f64 {
    ((to.x - from.x).powi(2) + (to.y - from.y).powi(2)).sqrt()
}

fn towards(from: Point, to: Point, length: f64) -> Point {
    let share = length / distance(from, to).max(f64::EPSILON);
    Point::new(from.x + (to.x - from.x) * share, from.y + (to.y - from.y) * share)
}
