//! Rules that say more than they mean.

use hashbrown::HashSet;

use super::Finding;
use super::grouping::Grouping;
use super::lint::Lint;
use super::solver::implies;
use crate::model::{Graph, RuleId, Span, one_line};

pub fn lint(graph: &Graph, findings: &mut Vec<Finding>) {
    let text = |span: Span| {
        let source = graph.sources.files[span.file].text.get(span.start as usize..span.end as usize);
        one_line(source.unwrap_or_default()).trim_matches('"').to_owned()
    };
    // A helper or a YAML alias is read once for each use.
    let mut seen: HashSet<Span> = HashSet::new();
    let mut always: Vec<Span> = Vec::new();
    let whole = |operands: &[(RuleId, Span)]| Span { end: operands[operands.len() - 1].1.end, ..operands[0].1 };
    for operands in graph.written.choices.iter().filter(|operands| seen.insert(whole(operands))) {
        let mut kept: Vec<(RuleId, Span)> = operands.clone();
        let rules = |kept: &[(RuleId, Span)]| -> Vec<RuleId> { kept.iter().map(|&(rule, _)| rule).collect() };
        if implies(graph, RuleId::TRUE, &rules(&kept)) {
            always.push(whole(operands));
            continue;
        }
        // Last first, so that of two that mean the same the earlier stays.
        for index in (0..operands.len()).rev().filter(|&index| operands[index].0 != RuleId::FALSE) {
            let (rule, span) = kept.remove(index);
            if !implies(graph, rule, &rules(&kept)) {
                kept.insert(index, (rule, span));
                continue;
            }
            let why = match kept.iter().find(|&&(other, _)| implies(graph, rule, &[other])) {
                _ if implies(graph, rule, &[]) => "it can never hold".to_owned(),
                Some(&(_, other)) => format!("whenever it holds, so does `{}`", text(other)),
                None => "whenever it holds, so does one of the others".to_owned(),
            };
            findings.push(Lint::REDUNDANT_ALTERNATIVE.at(
                Some(span),
                format!("`{}` adds nothing: {why}", text(span)),
                [],
            ));
        }
    }
    let mut seen: HashSet<Span> = HashSet::new();
    for &(rule, span) in graph.written.conditions.iter().filter(|&&(_, span)| seen.insert(span)) {
        let is_told = |inner: &Span| inner.file == span.file && (span.start..span.end).contains(&inner.start);
        if implies(graph, RuleId::TRUE, &[rule]) && !always.iter().any(is_told) {
            always.push(span);
        }
    }
    for span in always {
        let finding = Lint::ALWAYS_TRUE.at(Some(span), format!("`{}` is always true", text(span)), []);
        findings.push(finding.grouped_by(Grouping::Cause(text(span))));
    }
}
