//! Parses rules, which are a small part of Python's expressions.

use std::borrow::Cow;

use super::dialect::squeezed;
use crate::model::{Compare, Span};
use crate::read::Problem;

/// How deep brackets and `not` may nest in one rule.
const MAX_NESTING: u32 = 48;
/// The longest rule, which is refused before its tree takes much memory.
const MAX_BYTES: usize = 1_000_000;

pub struct Expr<'t> {
    pub form: Form<'t>,
    pub span: Span,
}

pub enum Form<'t> {
    Word(Word<'t>),
    All(Vec<Expr<'t>>),
    Any(Vec<Expr<'t>>),
    Not(Box<Expr<'t>>),
    Compare(Operator, Box<[Expr<'t>; 2]>),
    /// `(Item, 2)`, or the right side of an `in`.
    Tuple(Vec<Expr<'t>>),
    Call(Word<'t>, Vec<Expr<'t>>),
    Subscript(Word<'t>, Box<Expr<'t>>),
}

#[derive(Clone)]
pub struct Word<'t> {
    pub kind: WordKind,
    pub text: Cow<'t, str>,
    pub span: Span,
}

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub enum WordKind {
    Name,
    Quoted,
    Number,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Operator {
    Order(Compare),
    In,
    NotIn,
}

/// Parses `text`, the inside of a JSON string, which lies at `span`.
pub fn parse(text: &str, span: Span) -> Result<Expr<'_>, Problem> {
    if text.len() > MAX_BYTES {
        return Err(Problem::error("limit", span, format!("a rule may be at most {MAX_BYTES} bytes long")));
    }
    let mut parser = Parser { text, span, start: 0, end: 0, previous_end: 0, nesting: 0 };
    parser.advance();
    let rule = parser.any()?;
    if parser.token().is_empty() { Ok(rule) } else { Err(parser.expected("`and`, `or` or the end of the rule")) }
}

pub fn is_name_character(character: char) -> bool {
    character.is_alphanumeric() || character == '_'
}

struct Parser<'t> {
    text: &'t str,
    span: Span,
    /// The bounds of the token at hand, which is empty at the end of the text.
    start: usize,
    end: usize,
    previous_end: usize,
    nesting: u32,
}

type Parsed<'t> = Result<Expr<'t>, Problem>;

impl<'t> Parser<'t> {
    fn any(&mut self) -> Parsed<'t> {
        self.chain("or", Self::all, Form::Any)
    }

    fn all(&mut self) -> Parsed<'t> {
        self.chain("and", Self::negation, Form::All)
    }

    fn chain(
        &mut self,
        joint: &str,
        operand: fn(&mut Self) -> Parsed<'t>,
        form: fn(Vec<Expr<'t>>) -> Form<'t>,
    ) -> Parsed<'t> {
        let start = self.start;
        let first = operand(self)?;
        if self.token() != joint {
            return Ok(first);
        }
        let mut operands = vec![first];
        while self.eat(joint) {
            operands.push(operand(self)?);
        }
        Ok(self.since(start, form(operands)))
    }

    fn negation(&mut self) -> Parsed<'t> {
        if self.nesting == MAX_NESTING {
            return Err(Problem::error("limit", self.here(), format!("this rule nests more than {MAX_NESTING} deep")));
        }
        self.nesting += 1;
        let start = self.start;
        let parsed = if self.eat("not") {
            self.negation().map(|operand| self.since(start, Form::Not(Box::new(operand))))
        } else {
            self.comparison()
        };
        self.nesting -= 1;
        parsed
    }

    fn comparison(&mut self) -> Parsed<'t> {
        let start = self.start;
        let left = self.primary()?;
        let operator = match self.token() {
            "==" => Operator::Order(Compare::Eq),
            "!=" => Operator::Order(Compare::Ne),
            "<" => Operator::Order(Compare::Lt),
            "<=" => Operator::Order(Compare::Le),
            ">" => Operator::Order(Compare::Gt),
            ">=" => Operator::Order(Compare::Ge),
            "in" => Operator::In,
            "not" => Operator::NotIn,
            _ => return Ok(left),
        };
        self.advance();
        if operator == Operator::NotIn && !self.eat("in") {
            return Err(self.expected("`in` after this `not`, or `and` or `or` before it"));
        }
        let right = self.primary()?;
        Ok(self.since(start, Form::Compare(operator, Box::new([left, right]))))
    }

    fn primary(&mut self) -> Parsed<'t> {
        let start = self.start;
        if self.token() == "(" {
            let (mut members, has_comma) = self.members(")")?;
            let lone = members.pop_if(|_| !has_comma);
            return Ok(lone.unwrap_or_else(|| self.since(start, Form::Tuple(members))));
        }
        if self.token() == "[" {
            let (members, _) = self.members("]")?;
            return Ok(self.since(start, Form::Tuple(members)));
        }
        let word = self.word()?;
        let form = match self.token() {
            "(" if word.kind == WordKind::Name => Form::Call(word, self.members(")")?.0),
            "[" if word.kind == WordKind::Name => {
                self.advance();
                let key = self.any()?;
                if !self.eat("]") {
                    return Err(self.expected("`]`"));
                }
                Form::Subscript(word, Box::new(key))
            }
            _ => Form::Word(word),
        };
        Ok(self.since(start, form))
    }

    /// What stands between the bracket at hand and `close`, and whether a comma does.
    fn members(&mut self, close: &str) -> Result<(Vec<Expr<'t>>, bool), Problem> {
        let (open, mut members, mut has_comma) = (self.here(), Vec::new(), false);
        self.advance();
        while !self.eat(close) {
            if self.token().is_empty() {
                return Err(Problem::error("syntax", open, "this bracket is never closed"));
            }
            members.push(self.any()?);
            if self.eat(",") {
                has_comma = true;
            } else if self.token() != close && !self.token().is_empty() {
                return Err(self.expected(&format!("`and`, `or`, `,` or `{close}`")));
            }
        }
        Ok((members, has_comma))
    }

    fn word(&mut self) -> Result<Word<'t>, Problem> {
        let (token, span) = (self.token(), self.here());
        let (kind, text) = if let Some(quote) = opening_quote(token) {
            let inside = token[quote.len()..].strip_suffix(quote);
            (
                WordKind::Quoted,
                squeezed(inside.ok_or_else(|| Problem::error("syntax", span, "this quote is never closed"))?),
            )
        } else if token.starts_with(|first: char| first.is_ascii_digit()) && token.parse::<f64>().is_ok() {
            (WordKind::Number, token.into())
        } else if token.starts_with(|first: char| first.is_alphabetic() || first == '_')
            && !matches!(token, "and" | "or" | "not" | "in")
        {
            (WordKind::Name, token.into())
        } else {
            return Err(self.expected("a name"));
        };
        self.advance();
        Ok(Word { kind, text, span })
    }

    fn token(&self) -> &'t str {
        &self.text[self.start..self.end]
    }

    fn eat(&mut self, token: &str) -> bool {
        let found = self.token() == token;
        if found {
            self.advance();
        }
        found
    }

    fn advance(&mut self) {
        let mut rest = self.text[self.end..].trim_ascii_start();
        // A file that has been through a JSON formatter spells its line breaks as escapes.
        while let Some(after) = ["\\n", "\\r", "\\t"].iter().find_map(|escape| rest.strip_prefix(escape)) {
            rest = after.trim_ascii_start();
        }
        let run = |within: fn(char) -> bool| rest.find(|character| !within(character)).unwrap_or(rest.len());
        let length = match (rest.chars().next(), opening_quote(rest)) {
            (None, _) => 0,
            (_, Some(quote)) => rest[quote.len()..].find(quote).map_or(quote.len(), |inside| inside + 2 * quote.len()),
            (Some('0'..='9'), _) => run(|character| is_name_character(character) || character == '.'),
            (Some('=' | '!' | '<' | '>'), _) if rest[1..].starts_with('=') => 2,
            (Some(first), _) => run(is_name_character).max(first.len_utf8()),
        };
        self.previous_end = self.end;
        self.start = self.text.len() - rest.len();
        self.end = self.start + length;
    }

    fn between(&self, start: usize, end: usize) -> Span {
        Span { file: self.span.file, start: self.span.start + start as u32, end: self.span.start + end as u32 }
    }

    fn here(&self) -> Span {
        self.between(self.start, self.end)
    }

    fn since(&self, start: usize, form: Form<'t>) -> Expr<'t> {
        Expr { form, span: self.between(start, self.previous_end) }
    }

    fn expected(&self, what: &str) -> Problem {
        let found =
            if self.token().is_empty() { "the end of the rule".to_owned() } else { format!("`{}`", self.token()) };
        Problem::error("syntax", self.here(), format!("expected {what}, found {found}"))
    }
}

fn opening_quote(text: &str) -> Option<&'static str> {
    ["'", "\\\""].into_iter().find(|quote| text.starts_with(quote))
}
