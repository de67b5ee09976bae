//! Joins pieces of rule text, with brackets where they are needed.

use crate::model::Arith;

/// How tightly a piece of text holds together, loosest first.
#[derive(Clone, Copy, PartialEq, PartialOrd)]
pub enum Binding {
    Or,
    And,
    Comparison,
    Sum,
    Product,
    Atom,
}

#[derive(Clone)]
pub struct Text {
    pub text: String,
    binding: Binding,
}

impl Text {
    pub fn new(binding: Binding, text: String) -> Self {
        Self { text, binding }
    }

    /// As an operand that must bind more tightly than `outer`.
    pub fn within(self, outer: Binding) -> String {
        if self.binding > outer { self.text } else { format!("({})", self.text) }
    }
}

/// `chained` says that `otherwise` is itself one choice, though it may have been given a name.
pub fn choice(test: String, then: String, otherwise: String, chained: bool) -> String {
    match chained && otherwise.starts_with("IF (") {
        true => format!("IF ({test}) {{ {then} }} ELSE {otherwise}"),
        false => format!("IF ({test}) {{ {then} }} ELSE {{ {otherwise} }}"),
    }
}

pub fn negation(operand: Text) -> Text {
    Text::new(Binding::Comparison, format!("not {}", operand.within(Binding::Product)))
}

pub fn arithmetic(arith: Arith, left: Text, right: Text) -> Text {
    let call = |name: &str| Text::new(Binding::Atom, format!("${name}({}, {})", left.text, right.text));
    let (symbol, binding, looser) = match arith {
        Arith::Add => ('+', Binding::Sum, Binding::Comparison),
        Arith::Sub => ('-', Binding::Sum, Binding::Comparison),
        Arith::Mul => ('*', Binding::Product, Binding::Sum),
        Arith::Div => ('/', Binding::Product, Binding::Sum),
        Arith::Min => return call("min"),
        Arith::Max => return call("max"),
        Arith::BitAnd => return call("bit_and"),
    };
    Text::new(binding, format!("{} {symbol} {}", left.within(looser), right.within(binding)))
}

pub fn quoted(text: &str) -> String {
    if text.contains('\'') { format!("\"{text}\"") } else { format!("'{text}'") }
}

/// With a point, and never an exponent.
pub fn fraction(number: f32) -> String {
    if number.fract() == 0.0 { format!("{number:.1}") } else { number.to_string() }
}
