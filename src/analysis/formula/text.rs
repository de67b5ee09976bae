//! Writes formulas in the rule language, and reads them back.

use std::fmt::{self, Display, Formatter};
use std::str::FromStr;
use std::sync::Arc;

use serde::{Serialize, Serializer};

use super::Formula;
use crate::analysis::Error;
use crate::model::{Arith, Compare};
use crate::read::{Expr, Form, Problem, is_bare_name, parse_rule};

impl Display for Formula {
    fn fmt(&self, out: &mut Formatter<'_>) -> fmt::Result {
        match self {
            Self::Has(item, 1) => write!(out, "{}", Quoted(item)),
            Self::Has(item, least) => write!(out, "{}{{{least}}}", Quoted(item)),
            Self::Not(operand) if matches!(**operand, Self::Has(..) | Self::AtLeast(..)) => {
                write!(out, "not {operand}")
            }
            Self::Not(operand) => write!(out, "not ({operand})"),
            Self::Sum(terms, least) => {
                joined(out, terms, " + ", |out, (item, weight)| match weight {
                    1 => write!(out, "{}", Quoted(item)),
                    _ => write!(out, "{weight} * {}", Quoted(item)),
                })?;
                write!(out, " >= {least}")
            }
            Self::AtLeast(least, operands) => {
                write!(out, "$at_least({least}, ")?;
                joined(out, operands, ", ", |out, operand| operand.fmt(out))?;
                out.write_str(")")
            }
            Self::All(operands) if operands.is_empty() => out.write_str("true"),
            Self::Any(operands) if operands.is_empty() => out.write_str("false"),
            Self::All(operands) => joined(out, operands, " and ", |out, operand| match operand {
                Self::Any(_) => write!(out, "({operand})"),
                _ => operand.fmt(out),
            }),
            Self::Any(operands) => joined(out, operands, " or ", |out, operand| operand.fmt(out)),
        }
    }
}

fn joined<T>(
    out: &mut Formatter<'_>,
    parts: &[T],
    between: &str,
    write: impl Fn(&mut Formatter<'_>, &T) -> fmt::Result,
) -> fmt::Result {
    parts.iter().enumerate().try_for_each(|(index, part)| {
        out.write_str(if index > 0 { between } else { "" })?;
        write(out, part)
    })
}

/// A name as a rule spells it.
struct Quoted<'a>(&'a str);

impl Display for Quoted<'_> {
    fn fmt(&self, out: &mut Formatter<'_>) -> fmt::Result {
        let name = self.0;
        if is_bare_name(name) {
            return out.write_str(name);
        }
        let quote = ['\'', '"'].into_iter().find(|&quote| !name.contains(quote)).unwrap_or('`');
        write!(out, "{quote}{name}{quote}")
    }
}

impl Serialize for Formula {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.collect_str(self)
    }
}

impl FromStr for Formula {
    type Err = Error;

    fn from_str(text: &str) -> Result<Self, Error> {
        let mistake = |message: String| Error::from(Problem::error("formula-syntax", None, message));
        let expr = parse_rule(text).map_err(|error| mistake(error.message))?;
        formula(&expr).map_err(|part| mistake(format!("`{}` cannot stand here in a formula", &text[part.at.clone()])))
    }
}

/// A mistake is the part at fault.
type Read<'a, T> = Result<T, &'a Expr>;

fn formula(expr: &Expr) -> Read<'_, Formula> {
    fn each(operands: &[Expr]) -> Read<'_, Vec<Formula>> {
        operands.iter().map(formula).collect()
    }
    Ok(match &expr.form {
        &Form::Bool(holds) => Formula::junction(holds, Vec::new()),
        Form::AtLeast(pair) => Formula::Has(name(&pair[0])?, number(&pair[1])?),
        Form::Not(operand) => Formula::Not(Box::new(formula(operand)?)),
        Form::All(operands) => Formula::All(each(operands)?),
        Form::Any(operands) => Formula::Any(each(operands)?),
        Form::Compare(Compare::Ge, pair) => Formula::Sum(terms(&pair[0])?, number(&pair[1])?),
        Form::Call(called, arguments) if called == "at_least" && arguments.len() > 1 => {
            Formula::AtLeast(number(&arguments[0])?, each(&arguments[1..])?)
        }
        _ => Formula::Has(name(expr)?, 1),
    })
}

fn terms(expr: &Expr) -> Read<'_, Vec<(Arc<str>, u32)>> {
    match &expr.form {
        Form::Arith(Arith::Add, pair) => {
            let (left, right) = (terms(&pair[0])?, terms(&pair[1])?);
            let repeats = right.iter().any(|(item, _)| left.iter().any(|(other, _)| other == item));
            if repeats { Err(&pair[1]) } else { Ok([left, right].concat()) }
        }
        Form::Arith(Arith::Mul, pair) if number(&pair[0])? > 0 => Ok(vec![(name(&pair[1])?, number(&pair[0])?)]),
        _ => Ok(vec![(name(expr)?, 1)]),
    }
}

fn name(expr: &Expr) -> Read<'_, Arc<str>> {
    match &expr.form {
        Form::Name(name) | Form::Word(name) | Form::Place(name) => Ok(name.as_str().into()),
        _ => Err(expr),
    }
}

fn number(expr: &Expr) -> Read<'_, u32> {
    match expr.form {
        Form::Integer(number) => u32::try_from(number).map_err(|_| expr),
        _ => Err(expr),
    }
}
