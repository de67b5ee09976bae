//! Measures and wraps text without a font, erring on the wide side.

use unicode_width::UnicodeWidthChar;

use crate::render::text::printable;

/// Sizes in pixels. They match `picture.css`.
#[derive(Clone, Copy)]
pub struct Font {
    /// A bold face counts as larger.
    size: f64,
    pub line_height: f64,
    pub class: &'static str,
}

pub const TITLE: Font = Font { size: 19.5, line_height: 26.0, class: "title" };
pub const LABEL: Font = Font { size: 14.0, line_height: 16.0, class: "label" };
pub const SMALL: Font = Font { size: 11.0, line_height: 13.5, class: "small" };
pub const MOVES: Font = Font { size: 13.0, line_height: 14.0, class: "moves" };
pub const NOTE: Font = Font { size: 12.0, line_height: 18.0, class: "note" };

/// Lines of text, one under another.
#[derive(Default)]
pub struct Block {
    pub lines: Vec<(Font, String)>,
}

impl Block {
    /// Adds `text` in lines no wider than `width`, broken after a space, or failing that a `_` or `/`.
    pub fn with(mut self, font: Font, text: &str, width: f64) -> Self {
        let text: String = text.chars().map(printable).collect();
        let mut line = String::new();
        let is_too_long = |part: &str| font.width(part.trim_end()) > width;
        let words = text.split_inclusive(' ');
        let parts = words.flat_map(|word| word.split_inclusive(if is_too_long(word) { &['_', '/'][..] } else { &[] }));
        for part in parts {
            let is_split = is_too_long(part);
            for piece in part.split_inclusive(|_| is_split) {
                if !line.is_empty() && font.width(&line) + font.width(piece.trim_end()) > width {
                    self.lines.push((font, std::mem::take(&mut line).trim_end().to_owned()));
                }
                line += piece;
            }
        }
        if !line.is_empty() {
            self.lines.push((font, line));
        }
        self
    }

    pub fn width(&self) -> f64 {
        self.lines.iter().map(|(font, line)| font.width(line)).fold(0.0, f64::max)
    }

    pub fn height(&self) -> f64 {
        self.lines.iter().map(|(font, _)| font.line_height).sum()
    }
}

impl Font {
    pub fn width(self, text: &str) -> f64 {
        let ems = |character: char| match character {
            'i' | 'j' | 'l' | 'I' | '.' | ',' | '\'' | ' ' | '|' | ':' => 0.3,
            'f' | 't' | 'r' | '(' | ')' | '-' | '/' => 0.38,
            'm' | 'w' | 'M' | 'W' | '…' | '@' | '%' => 0.92,
            'A'..='Z' | '&' => 0.72,
            _ if character.is_ascii() => 0.58,
            _ => [0.0, 0.68, 1.1][character.width().unwrap_or(0).min(2)],
        };
        text.chars().map(ems).sum::<f64>() * self.size
    }
}
