//! Recursive descent over the tokens of one rule. It stops at the first mistake; the caller goes on to the next rule.

use std::ops::Range;

use super::advice;
use super::lexer::{Token, tokens};
use super::syntax::{Expr, Form, SyntaxError};
use crate::model::Arith;

/// How deep brackets, `not`s and arithmetic may nest in one rule.
const MAX_NESTING: usize = 100;

type Parsed<T = Expr> = Result<T, SyntaxError>;

pub fn parse(text: &str) -> Parsed {
    let mut parser = Parser { text, tokens: tokens(text)?, next: 0, nesting: 0 };
    if parser.peek() == Token::End {
        return Err(SyntaxError::new(0..0, "this rule is empty".into()));
    }
    parser.statements(Token::End, "`and`, `or`, `;` or the end of the rule")
}

struct Parser<'a> {
    text: &'a str,
    tokens: Vec<(Token<'a>, Range<usize>)>,
    next: usize,
    nesting: usize,
}

impl<'a> Parser<'a> {
    /// Statements up to and including `closer`. A lone one stands for itself, so this also reads a condition or value.
    fn statements(&mut self, closer: Token<'a>, wanted: &str) -> Parsed {
        let start = self.start();
        let mut statements = Vec::new();
        while !self.eat(closer) {
            statements.push(self.statement()?);
            let after_block = matches!(statements.last(), Some(Expr { form: Form::If(..), .. }));
            if !self.eat(Token::Mark(';')) && self.peek() != closer && (!after_block || self.peek() == Token::End) {
                return Err(self.unexpected(wanted));
            }
        }
        Ok(self.joined(start, statements, Form::Sequence))
    }

    fn statement(&mut self) -> Parsed {
        let start = self.start();
        if self.eat(Token::Swap) {
            let first = self.atom()?;
            self.expect(Token::Mark(','), "`,`")?;
            let second = self.atom()?;
            return Ok(self.since(start, Form::Swap(Box::new([first, second]))));
        }
        let target = self.expression()?;
        let (Token::Assign(arith), Form::Reference(_) | Form::Name(_)) = (self.peek(), &target.form) else {
            return Ok(target);
        };
        self.next += 1;
        let value = self.expression()?;
        Ok(self.since(start, Form::Assign(arith, Box::new([target, value]))))
    }

    fn expression(&mut self) -> Parsed {
        self.junction(Token::Or, Form::Any, |parser| parser.junction(Token::And, Form::All, Self::negation))
    }

    fn junction(&mut self, word: Token<'a>, form: fn(Vec<Expr>) -> Form, operand: fn(&mut Self) -> Parsed) -> Parsed {
        let start = self.start();
        let first = operand(self)?;
        if self.peek() != word {
            return Ok(first);
        }
        let mut operands = vec![first];
        while self.eat(word) {
            operands.push(operand(self)?);
        }
        Ok(self.since(start, form(operands)))
    }

    fn negation(&mut self) -> Parsed {
        let start = self.start();
        match [self.peek(), self.peek_second()] {
            [Token::Within, _] | [Token::Not, Token::Within] => self.within(start, None),
            [Token::Not, _] => {
                self.next += 1;
                let operand = self.nested(Self::negation)?;
                Ok(self.since(start, Form::Not(Box::new(operand))))
            }
            _ => self.comparison(),
        }
    }

    fn comparison(&mut self) -> Parsed {
        let start = self.start();
        let left = self.sum()?;
        let form = match [self.peek(), self.peek_second()] {
            [Token::Compare(compare), _] => {
                self.next += 1;
                Form::Compare(compare, Box::new([left, self.sum()?]))
            }
            [Token::Arith(Arith::BitAnd), _] => {
                self.next += 1;
                Form::Arith(Arith::BitAnd, Box::new([left, self.sum()?]))
            }
            [Token::Within, _] | [Token::Not, Token::Within] => return self.within(start, Some(Box::new(left))),
            [Token::In, _] | [Token::Not, Token::In] => {
                let negated = self.eat(Token::Not);
                self.next += 1;
                self.expect(Token::Mark('['), "a list in `[...]`")?;
                let form = Form::In(Box::new(left), self.list(']')?);
                if negated { Form::Not(Box::new(self.since(start, form))) } else { form }
            }
            _ => return Ok(left),
        };
        Ok(self.since(start, form))
    }

    fn within(&mut self, start: usize, subject: Option<Box<Expr>>) -> Parsed {
        let negated = self.eat(Token::Not);
        self.next += 1;
        let place = Box::new(self.atom()?);
        Ok(self.since(start, Form::Within { subject, place, negated }))
    }

    fn sum(&mut self) -> Parsed {
        self.chain([Arith::Add, Arith::Sub], |parser| parser.chain([Arith::Mul, Arith::Div], Self::counted))
    }

    fn chain(&mut self, operators: [Arith; 2], operand: fn(&mut Self) -> Parsed) -> Parsed {
        let (start, nesting) = (self.start(), self.nesting);
        let mut left = operand(self)?;
        while let Some(arith) = operators.into_iter().find(|&arith| self.eat(Token::Arith(arith))) {
            self.deepen()?;
            let right = operand(self)?;
            left = self.since(start, Form::Arith(arith, Box::new([left, right])));
        }
        self.nesting = nesting;
        Ok(left)
    }

    /// An atom, and the `{count}` that may follow an item.
    fn counted(&mut self) -> Parsed {
        let start = self.start();
        let atom = self.atom()?;
        if !matches!(atom.form, Form::Name(_) | Form::Word(_) | Form::Reference(_)) || !self.eat(Token::Mark('{')) {
            return Ok(atom);
        }
        let count = self.nested(Self::sum)?;
        self.expect(Token::Mark('}'), "`}`")?;
        Ok(self.since(start, Form::AtLeast(Box::new([atom, count]))))
    }

    fn atom(&mut self) -> Parsed {
        self.deepen()?;
        let (start, token) = (self.start(), self.peek());
        self.next += 1;
        let form = match token {
            Token::Bool(holds) => Form::Bool(holds),
            Token::Number(digits) => self.number(start, digits)?,
            Token::Name(name) => Form::Name(name.into()),
            Token::Word(word) => Form::Word(word.into()),
            Token::Place(place) => Form::Place(place.into()),
            Token::Reference(name) => Form::Reference(name.into()),
            Token::Function(name) if self.eat(Token::Mark('(')) => Form::Call(name.into(), self.list(')')?),
            Token::Function(name) => Form::Call(name.into(), Vec::new()),
            Token::Arith(Arith::Sub) => self.negative(start)?,
            Token::Mark('@') => Form::DatumAt(Box::new([self.atom()?, self.atom()?])),
            Token::Mark('[') => Form::All(self.list(']')?),
            Token::Mark('(') => self.parenthesised()?,
            Token::If => self.branches()?,
            Token::Per => self.switch()?,
            _ => {
                self.next -= 1;
                return Err(self.unexpected("an item, a `^variable`, a `$helper` or a number"));
            }
        };
        self.nesting -= 1;
        Ok(self.since(start, form))
    }

    fn negative(&mut self, start: usize) -> Parsed<Form> {
        if let Token::Number(digits) = self.peek() {
            self.next += 1;
            return self.number(start, &format!("-{digits}"));
        }
        Ok(Form::Arith(Arith::Sub, Box::new([self.since(start, Form::Integer(0)), self.atom()?])))
    }

    fn number(&self, start: usize, digits: &str) -> Parsed<Form> {
        let at = start..self.end();
        if digits.contains('.') {
            let fraction = digits.parse().ok().filter(|fraction: &f32| fraction.is_finite());
            return fraction.map(Form::Fraction).ok_or_else(|| SyntaxError::new(at, "this is not a number".into()));
        }
        digits.parse().map(Form::Integer).map_err(|_| SyntaxError {
            id: "out-of-range",
            ..SyntaxError::new(at, format!("a number must be between {} and {}", i32::MIN, i32::MAX))
        })
    }

    fn parenthesised(&mut self) -> Parsed<Form> {
        let first = self.expression()?;
        if self.eat(Token::Mark(',')) {
            return Ok(Form::Tuple([first].into_iter().chain(self.list(')')?).collect()));
        }
        let form = if self.eat(Token::If) {
            let condition = self.expression()?;
            self.expect(Token::Else, "`ELSE`")?;
            Form::If(vec![[condition, first]], Some(Box::new(self.expression()?)))
        } else {
            first.form
        };
        self.expect(Token::Mark(')'), "`and`, `or` or `)`")?;
        Ok(form)
    }

    fn branches(&mut self) -> Parsed<Form> {
        let mut branches = Vec::new();
        loop {
            self.expect(Token::Mark('('), "a condition in `(...)`")?;
            let condition = self.expression()?;
            self.expect(Token::Mark(')'), "`and`, `or` or `)`")?;
            branches.push([condition, self.block()?]);
            if !self.eat(Token::Else) {
                return Ok(Form::If(branches, None));
            }
            if !self.eat(Token::If) {
                return Ok(Form::If(branches, Some(Box::new(self.block()?))));
            }
        }
    }

    fn block(&mut self) -> Parsed {
        self.expect(Token::Mark('{'), "`{`")?;
        self.statements(Token::Mark('}'), "`;` or `}`")
    }

    fn switch(&mut self) -> Parsed<Form> {
        let subject = Box::new(self.atom()?);
        self.expect(Token::Mark('{'), "`{`")?;
        let (mut cases, mut otherwise) = (Vec::new(), None);
        while self.peek() != Token::Mark('}') && otherwise.is_none() {
            let case = if self.eat(Token::Name("_")) { None } else { Some(self.atom()?) };
            self.expect(Token::Arrow, "`=>`")?;
            let branch = self.statement()?;
            match case {
                Some(case) => cases.push([case, branch]),
                None => otherwise = Some(Box::new(branch)),
            }
            if !self.eat(Token::Mark(',')) {
                break;
            }
        }
        self.expect(Token::Mark('}'), if otherwise.is_some() { "`}` after the `_` case" } else { "`,` or `}`" })?;
        Ok(Form::Switch(subject, cases, otherwise))
    }

    /// Expressions separated by commas, up to and including `closer`.
    fn list(&mut self, closer: char) -> Parsed<Vec<Expr>> {
        let mut list = Vec::new();
        while !self.eat(Token::Mark(closer)) {
            list.push(self.nested(Self::expression)?);
            if !self.eat(Token::Mark(',')) && self.peek() != Token::Mark(closer) {
                return Err(self.unexpected(&format!("`,` or `{closer}`")));
            }
        }
        Ok(list)
    }

    fn nested(&mut self, part: fn(&mut Self) -> Parsed) -> Parsed {
        self.deepen()?;
        let expr = part(self)?;
        self.nesting -= 1;
        Ok(expr)
    }

    fn deepen(&mut self) -> Parsed<()> {
        self.nesting += 1;
        if self.nesting > MAX_NESTING {
            let message = format!("a rule may nest at most {MAX_NESTING} deep");
            return Err(SyntaxError { id: "limit", ..SyntaxError::new(self.tokens[self.next].1.clone(), message) });
        }
        Ok(())
    }

    fn peek(&self) -> Token<'a> {
        self.tokens.get(self.next).map_or(Token::End, |(token, _)| *token)
    }

    fn peek_second(&self) -> Token<'a> {
        self.tokens.get(self.next + 1).map_or(Token::End, |(token, _)| *token)
    }

    fn eat(&mut self, token: Token<'a>) -> bool {
        let found = self.peek() == token;
        self.next += usize::from(found);
        found
    }

    fn expect(&mut self, token: Token<'a>, wanted: &str) -> Parsed<()> {
        if self.eat(token) { Ok(()) } else { Err(self.unexpected(wanted)) }
    }

    fn unexpected(&self, wanted: &str) -> SyntaxError {
        let (token, at) = self.tokens[self.next].clone();
        let found =
            if token == Token::End { "the rule ends".into() } else { format!("found `{}`", &self.text[at.clone()]) };
        let help = advice::between(self.next.checked_sub(1).map(|previous| self.tokens[previous].0), token);
        SyntaxError { help, ..SyntaxError::new(at, format!("expected {wanted}, but {found}")) }
    }

    fn start(&self) -> usize {
        self.tokens[self.next].1.start
    }

    fn end(&self) -> usize {
        self.tokens[self.next - 1].1.end
    }

    fn since(&self, start: usize, form: Form) -> Expr {
        Expr { form, at: start..self.end() }
    }

    fn joined(&self, start: usize, parts: Vec<Expr>, form: fn(Vec<Expr>) -> Form) -> Expr {
        <[Expr; 1]>::try_from(parts).map_or_else(|parts| self.since(start, form(parts)), |[only]| only)
    }
}
