//! Writes pictures as SVG, DOT and Mermaid.

mod dot;
mod layout;
mod legend;
mod lettering;
mod mermaid;
mod svg;

use crate::analysis::Error;
use crate::analysis::picture::{Arrow, ArrowKind, Mark, Node, NodeKind, Picture};

/// The most of a route's moves that are written beside one arrow.
const MOVES_SHOWN: usize = 4;

/// A small SVG of each look, with its meaning.
type Legend = Vec<(String, &'static str)>;

impl Picture {
    /// A picture that needs no other file, in light and dark. One of more than 1,000 nodes or 2,500 arrows is refused.
    pub fn svg(&self) -> Result<String, Error> {
        Ok(svg::document(self, &layout::Layout::new(self)?).to_string())
    }

    /// For Graphviz.
    pub fn dot(&self) -> String {
        dot::graph(self).to_string()
    }

    /// A Mermaid flowchart.
    pub fn mermaid(&self) -> String {
        mermaid::flowchart(self).to_string()
    }

    /// SVG without the title and notes, for a page that writes those itself.
    pub(super) fn figure(&self) -> Result<(String, Legend), Error> {
        let legend =
            legend::entries(self).into_iter().map(|entry| (svg::sample(entry.sample).to_string(), entry.meaning));
        Ok((svg::bare(self, &layout::Layout::new(self)?).to_string(), legend.collect()))
    }
}

/// The style sheet that [`Picture::figure`] needs.
pub const STYLE: &str = include_str!("picture.css");

/// How a node looks in DOT and Mermaid, which have no style sheet. The colours are the light ones of `picture.css`.
struct Look {
    fill: &'static str,
    stroke: &'static str,
    is_dashed: bool,
    is_bold: bool,
}

impl Look {
    fn of(node: &Node) -> Self {
        let (fill, stroke) = match (node.mark, node.kind) {
            (Some(Mark::Trap), _) => ("#ffe1de", "#c4281c"),
            (Some(Mark::Lost), _) => ("#e3e5e9", "#9aa1ad"),
            (_, NodeKind::Required) => ("#d9e8ff", "#2a62c4"),
            (_, NodeKind::Start) => ("#d8f3df", "#1f7a3d"),
            (_, NodeKind::Goal) => ("#ffe9a8", "#96700a"),
            (_, NodeKind::Undecided) => ("#fff4dc", "#96700a"),
            _ => ("#ffffff", "#6b7482"),
        };
        let stroke = node.mark.and_then(Mark::colour).unwrap_or(stroke);
        let is_dashed = matches!(node.kind, NodeKind::Beyond | NodeKind::Undecided) || node.mark == Some(Mark::Lost);
        Self { fill, stroke, is_dashed, is_bold: node.mark.and_then(Mark::colour).is_some() }
    }
}

impl Mark {
    fn colour(self) -> Option<&'static str> {
        match self {
            Self::Focus => Some("#1c2430"),
            Self::Route => Some("#7b35d0"),
            Self::Trap => Some("#c4281c"),
            Self::Lost => None,
        }
    }
}

impl Arrow {
    fn is_broken(&self) -> bool {
        !matches!(self.kind, ArrowKind::Needed | ArrowKind::Free)
    }

    /// "2, 7, 9 …", or nothing off the route.
    fn move_numbers(&self) -> Option<String> {
        let numbers: Vec<String> = self.moves.iter().take(MOVES_SHOWN).map(usize::to_string).collect();
        let more = if self.moves.len() > MOVES_SHOWN { " …" } else { "" };
        (!numbers.is_empty()).then(|| numbers.join(", ") + more)
    }

    /// What is written beside it, a line each.
    fn caption(&self) -> impl Iterator<Item = String> {
        self.move_numbers().into_iter().chain((!self.label.is_empty()).then(|| self.label.clone()))
    }
}
