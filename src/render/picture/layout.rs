//! Places a picture's boxes and routes its arrows. No other module calls the layout library.

use graphlay::{Direction, Edge, Effort, GraphBuilder, LabelReservation, LayoutOptions, NodeId, Shape};
pub use graphlay::{Point, Rect, Size};
use tracing::info_span;

use super::lettering::{Block, LABEL, MOVES, SMALL};
use crate::analysis::Error;
use crate::analysis::picture::{Arrow, ArrowKind, Node, Picture};
use crate::read::Problem;

const MAX_NODES: usize = 1000;
const MAX_ARROWS: usize = 2500;
/// Past this many arrows, fewer orders are tried.
const MANY_ARROWS: usize = 300;
const LABEL_WIDTH: f64 = 170.0;
const CAPTION_WIDTH: f64 = 130.0;
/// Room between the ends of arrows on one side of a box.
const PORT_GAP: f64 = 11.0;

pub struct Layout {
    pub bounds: Rect,
    pub frames: Vec<Rect>,
    pub nodes: Vec<(Rect, Block)>,
    pub arrows: Vec<Line>,
}

pub struct Line {
    pub points: Vec<Point>,
    /// With its centre.
    pub caption: Option<(Point, Block)>,
}

impl Layout {
    /// Downwards or across, whichever needs less shrinking to fit a screen.
    pub fn new(picture: &Picture) -> Result<Self, Error> {
        let (nodes, arrows) = (picture.nodes.len(), picture.arrows.len());
        if nodes > MAX_NODES || arrows > MAX_ARROWS {
            let size = format!("{nodes} nodes and {arrows} arrows");
            return Err(too_large(format!("{size} are over the limit of {MAX_NODES} and {MAX_ARROWS}")));
        }
        let _span = info_span!("layout").entered();
        let (down, across) = rayon::join(
            || Self::towards(picture, Direction::TopBottom),
            || Self::towards(picture, Direction::LeftRight),
        );
        let (down, across) = (down?, across?);
        let shrinking = |layout: &Self| (layout.bounds.width() / 1.25).max(layout.bounds.height());
        Ok(if shrinking(&down) <= shrinking(&across) { down } else { across })
    }

    fn towards(picture: &Picture, direction: Direction) -> Result<Self, Error> {
        let mut builder = GraphBuilder::new();
        let frame_id = |frame: Option<usize>| frame.map(|frame| NodeId((picture.nodes.len() + frame) as u32));
        let blocks: Vec<Block> = picture.nodes.iter().map(lettering).collect();
        let mut degrees: Vec<[f64; 2]> = vec![[0.0; 2]; picture.nodes.len()];
        for arrow in &picture.arrows {
            let (from, to) = ends(arrow);
            degrees[from][0] += 1.0;
            degrees[to][1] += 1.0;
        }
        for ((node, block), [leaving, entering]) in picture.nodes.iter().zip(&blocks).zip(degrees) {
            let (width, height, ports) =
                (block.width() + 20.0, block.height() + 14.0, leaving.max(entering) * PORT_GAP);
            let (size, shape) = match (node.kind, direction) {
                (kind, _) if kind.is_junction() => (Size::new(34.0, 34.0), Shape::Ellipse),
                (_, Direction::TopBottom) => (Size::new(width.max(ports), height), Shape::default()),
                _ => (Size::new(width, height.max(ports)), Shape::default()),
            };
            builder.add_node(graphlay::Node { size, shape, parent: frame_id(node.frame), ..Default::default() });
        }
        for frame in &picture.frames {
            let size = Size::new(LABEL.width(&frame.label) + 24.0, 1.0);
            builder.add_node(graphlay::Node { size, parent: frame_id(frame.parent), ..Default::default() });
        }
        let captions: Vec<Block> = picture.arrows.iter().map(caption).collect();
        for (arrow, caption) in picture.arrows.iter().zip(&captions) {
            let label_size = (!caption.lines.is_empty()).then(|| Size::new(caption.width() + 4.0, caption.height()));
            let (from, to) = ends(arrow);
            let weight = if arrow.kind == ArrowKind::Warp { 0.1 } else { 1.0 + f64::from(arrow.two_way) };
            let edge = Edge::new(NodeId(from as u32), NodeId(to as u32));
            builder.add_edge(Edge { label_size, weight, ..edge });
        }
        let laid = graphlay::layout(&builder.build(), &options(picture, direction))
            .map_err(|error| too_large(format!("cannot lay the picture out: {error}")))?;
        let mut boxes = laid.nodes.iter().map(|placed| Rect::from_center(placed.center, placed.size));
        let nodes = blocks.into_iter().zip(&mut boxes).map(|(block, rect)| (rect, block)).collect();
        let line = |((mut route, caption), arrow): ((graphlay::EdgeRoute, Block), &Arrow)| {
            if arrow.is_homeward {
                route.points.reverse();
            }
            Line { points: route.points, caption: route.label_anchor.map(|centre| (centre, caption)) }
        };
        let arrows: Vec<Line> = laid.edges.into_iter().zip(captions).zip(&picture.arrows).map(line).collect();
        let mut bounds = laid.bounds;
        for (centre, caption) in arrows.iter().filter_map(|line| line.caption.as_ref()) {
            let own = Rect::from_center(*centre, Size::new(caption.width(), caption.height()));
            bounds.min = Point::new(bounds.min.x.min(own.min.x), bounds.min.y.min(own.min.y));
            bounds.max = Point::new(bounds.max.x.max(own.max.x), bounds.max.y.max(own.max.y));
        }
        Ok(Self { bounds, frames: boxes.collect(), nodes, arrows })
    }
}

/// As they are laid out. Left to turn an arrow round itself, the library takes it right around the frames.
fn ends(arrow: &Arrow) -> (usize, usize) {
    if arrow.is_homeward { (arrow.to, arrow.from) } else { (arrow.from, arrow.to) }
}

fn options(picture: &Picture, direction: Direction) -> LayoutOptions {
    let mut options = LayoutOptions { direction, ..LayoutOptions::layered_default() };
    let spacing = &mut options.spacing;
    (spacing.layer_gap, spacing.node_gap, spacing.dummy_gap, spacing.isolated_gap) = (50.0, 24.0, 12.0, 16.0);
    (spacing.port_gap, spacing.port_stroke_clear, spacing.stub) = (PORT_GAP, 8.0, 14.0);
    (spacing.compound_padding, spacing.compound_header, spacing.isolated_max_columns) = (14.0, 14.0, 6);
    spacing.edge_label_margin = 32.0;
    options.routing.lane_gap = 11.0;
    options.limits.max_dummies = Some(100 * MAX_NODES);
    if picture.arrows.len() > MANY_ARROWS {
        options.effort = Effort::Fast;
    }
    // A label that strays from its arrow is worse than one that is crowded.
    options.labels.reservation = LabelReservation::Always;
    options.tuning.labels.side_steps = [1.0; 4];
    options
}

fn lettering(node: &Node) -> Block {
    let label = Block::default().with(LABEL, &node.label, LABEL_WIDTH);
    node.details.iter().fold(label, |block, line| block.with(SMALL, line, LABEL_WIDTH))
}

fn caption(arrow: &Arrow) -> Block {
    let moves = Block::default().with(MOVES, &arrow.move_numbers().unwrap_or_default(), CAPTION_WIDTH);
    moves.with(SMALL, &arrow.label, CAPTION_WIDTH)
}

fn too_large(message: String) -> Error {
    let help = "keep to one part with `--around`, fold with `--by`, or write DOT for Graphviz";
    Problem::error("limit", None, message).help(help).into()
}
