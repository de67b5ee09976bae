//! What an author most likely meant where a rule stops making sense.

use super::lexer::Token;

/// `token` is the one that was not expected.
pub fn between(previous: Option<Token>, token: Token) -> Option<&'static str> {
    const COPIES: &str = "ask for several copies as in `Bomb{3}`";
    let is_multiplier = |word: &str| word.strip_prefix(['x', '×']).is_some_and(|times| times.parse::<u32>().is_ok());
    match (previous, token) {
        (_, Token::Assign(None)) => Some("write `==` to compare"),
        (_, Token::Name("And" | "Or")) | (Some(Token::Name("Not")), _) => {
            Some("write `and`, `or` and `not` in lower case")
        }
        (Some(Token::Number(_)), Token::Name(_)) => Some(COPIES),
        (Some(Token::Name(_)), Token::Name(times)) if is_multiplier(times) => Some(COPIES),
        (Some(Token::Name(_)), Token::Mark('(')) => {
            Some("an item's name alone asks for it, and a call starts with `$`")
        }
        (Some(Token::Name(_) | Token::Word(_)), Token::Mark(',')) => Some("join them with `and` or `or`"),
        (Some(Token::Name(_)), Token::Name(_) | Token::Number(_)) => {
            Some("put a name with spaces in single quotes, as in 'Morph Ball'")
        }
        (_, Token::Compare(_)) => Some("join two comparisons with `and`"),
        _ => None,
    }
}
