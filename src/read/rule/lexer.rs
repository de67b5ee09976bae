//! Splits the text of a rule into tokens.

use std::ops::Range;

use super::syntax::SyntaxError;
use crate::model::{Arith, Compare};

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Token<'a> {
    Name(&'a str),
    Reference(&'a str),
    Function(&'a str),
    Place(&'a str),
    Word(&'a str),
    Number(&'a str),
    Bool(bool),
    Compare(Compare),
    Arith(Arith),
    /// `=`, or `+=` and its like.
    Assign(Option<Arith>),
    /// One of `( ) [ ] { } , ; @`.
    Mark(char),
    Arrow,
    And,
    Or,
    Not,
    If,
    Else,
    In,
    Per,
    Within,
    Swap,
    End,
}

/// The most tokens of one rule, which is refused before they take much memory.
const MAX_TOKENS: usize = 1_000_000;

/// Longer symbols come before those that they start with.
const SYMBOLS: [(&str, Token<'static>); 20] = [
    ("==", Token::Compare(Compare::Eq)),
    ("!=", Token::Compare(Compare::Ne)),
    ("<=", Token::Compare(Compare::Le)),
    (">=", Token::Compare(Compare::Ge)),
    ("=>", Token::Arrow),
    ("&&", Token::And),
    ("||", Token::Or),
    ("+=", Token::Assign(Some(Arith::Add))),
    ("-=", Token::Assign(Some(Arith::Sub))),
    ("*=", Token::Assign(Some(Arith::Mul))),
    ("/=", Token::Assign(Some(Arith::Div))),
    ("<", Token::Compare(Compare::Lt)),
    (">", Token::Compare(Compare::Gt)),
    ("=", Token::Assign(None)),
    ("!", Token::Not),
    ("+", Token::Arith(Arith::Add)),
    ("-", Token::Arith(Arith::Sub)),
    ("*", Token::Arith(Arith::Mul)),
    ("/", Token::Arith(Arith::Div)),
    ("&", Token::Arith(Arith::BitAnd)),
];

/// The tokens of `text` and their places in it. The last is always [`Token::End`].
pub fn tokens(text: &str) -> Result<Vec<(Token<'_>, Range<usize>)>, SyntaxError> {
    let mut tokens = Vec::new();
    let mut rest = text.trim_start();
    while let Some(first) = rest.chars().next() {
        let start = text.len() - rest.len();
        if tokens.len() == MAX_TOKENS {
            let message = format!("a rule may have at most {MAX_TOKENS} words and signs");
            return Err(SyntaxError { id: "limit", ..SyntaxError::new(0..text.len(), message) });
        }
        let (token, length) = token(first, rest).map_err(|(message, help)| SyntaxError {
            help,
            ..SyntaxError::new(start..start + first.len_utf8(), message)
        })?;
        tokens.push((token, start..start + length));
        rest = rest[length..].trim_start();
    }
    tokens.push((Token::End, text.len()..text.len()));
    Ok(tokens)
}

/// Whether a rule can spell `text` after `$` or `^`.
pub fn is_name(text: &str) -> bool {
    !text.is_empty() && text.chars().all(is_name_character)
}

/// Whether a rule can spell `text` as an item or a setting without quotes.
pub fn is_bare_name(text: &str) -> bool {
    is_name(text) && !text.bytes().all(|byte| byte.is_ascii_digit()) && keyword(text) == Token::Name(text)
}

/// Beyond ASCII, anything but spaces and typographic marks, so that combining accents and every script pass.
fn is_name_character(character: char) -> bool {
    match character {
        '_' | '\u{200c}' | '\u{200d}' => true,
        '\0'..='\u{bf}' => character.is_alphanumeric(),
        '\u{2000}'..='\u{206f}' | '\u{2190}'..='\u{22ff}' | '\u{3000}'..='\u{3002}' => false,
        _ => !character.is_whitespace(),
    }
}

fn token(first: char, rest: &str) -> Result<(Token<'_>, usize), (String, Option<&'static str>)> {
    let run = |from: usize, dots: bool| {
        let length = rest[from..].find(|next| !(is_name_character(next) || dots && next == '.'));
        &rest[from..length.map_or(rest.len(), |length| from + length)]
    };
    match first {
        '(' | ')' | '[' | ']' | '{' | '}' | ',' | ';' | '@' => Ok((Token::Mark(first), 1)),
        '^' | '$' => match run(1, first == '^') {
            "" => Err((format!("`{first}` must be followed at once by a name"), None)),
            name if first == '^' => Ok((Token::Reference(name), 1 + name.len())),
            name => Ok((Token::Function(name), 1 + name.len())),
        },
        '`' | '\'' | '"' => match rest[1..].split_once(first) {
            Some((inner, _)) if first == '`' => Ok((Token::Place(inner.trim()), inner.len() + 2)),
            Some((inner, _)) => Ok((Token::Word(inner), inner.len() + 2)),
            None => {
                let help =
                    (first == '\'').then_some("put a name with an apostrophe in double quotes, as in \"Hero's Bow\"");
                Err(("this quote is never closed".into(), help))
            }
        },
        '0'..='9' | '.' if run(0, true).chars().all(|next| next.is_ascii_digit() || next == '.') => {
            Ok((Token::Number(run(0, true)), run(0, true).len()))
        }
        _ if is_name_character(first) => Ok((keyword(run(0, false)), run(0, false).len())),
        _ => match SYMBOLS.iter().find(|(symbol, _)| rest.starts_with(symbol)) {
            Some(&(symbol, token)) => Ok((token, symbol.len())),
            None => {
                let help = match first {
                    '‘' | '’' | '“' | '”' => Some("use straight quotes, as in 'word'"),
                    '|' => Some("write `or`"),
                    '#' => Some("a comment cannot stand inside a quoted or folded rule"),
                    _ => None,
                };
                Err((format!("`{}` cannot be used in a rule", first.escape_debug()), help))
            }
        },
    }
}

fn keyword(name: &str) -> Token<'_> {
    match name {
        "and" | "AND" => Token::And,
        "or" | "OR" => Token::Or,
        "not" | "NOT" => Token::Not,
        "if" | "IF" => Token::If,
        "else" | "ELSE" => Token::Else,
        "in" | "IN" => Token::In,
        "per" | "PER" | "match" | "MATCH" => Token::Per,
        "within" | "WITHIN" => Token::Within,
        "swap" | "SWAP" => Token::Swap,
        "true" | "True" | "TRUE" => Token::Bool(true),
        "false" | "False" | "FALSE" => Token::Bool(false),
        _ => Token::Name(name),
    }
}
