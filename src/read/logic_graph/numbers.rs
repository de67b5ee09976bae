//! logic-graph reads its files as YAML 1.1, in which `0x10`, `010`, `1_000` and `1:30` are numbers. They are rewritten
//! in decimal here, so that the rest of the reader meets one spelling.

use crate::read::yaml::{Entry, Kind, Node, Style};

pub fn in_decimal(document: Node) -> Node {
    rewritten(&document).unwrap_or(document)
}

/// `None` if nothing in `node` changes, as is usual.
fn rewritten(node: &Node) -> Option<Node> {
    let kind = match &node.kind {
        Kind::Scalar(text) if node.style == Style::Plain => {
            Kind::Scalar(decimal(text).filter(|decimal| *decimal != **text)?.into())
        }
        Kind::Scalar(_) => return None,
        Kind::List(items) => Kind::List(with_changes(items, rewritten)?.into()),
        Kind::Map(entries) => {
            let entry = |entry: &Entry| Some(Entry { value: rewritten(&entry.value)?, key: entry.key.clone() });
            Kind::Map(with_changes(entries, entry)?.into())
        }
    };
    Some(Node { kind, ..*node })
}

fn with_changes<T: Clone>(parts: &[T], change: impl Fn(&T) -> Option<T>) -> Option<Vec<T>> {
    let mut changed: Option<Vec<T>> = None;
    for (index, part) in parts.iter().enumerate() {
        if let Some(part) = change(part) {
            changed.get_or_insert_with(|| parts.to_vec())[index] = part;
        }
    }
    changed
}

/// The number that `text` spells, if it is one.
fn decimal(text: &str) -> Option<String> {
    let unsigned = text.strip_prefix(['-', '+']).unwrap_or(text);
    if !unsigned.starts_with(|first: char| first.is_ascii_digit()) {
        return None;
    }
    let (sign, digits) = (if text.starts_with('-') { "-" } else { "" }, unsigned.replace('_', ""));
    let in_base = |digits: &str, radix| u64::from_str_radix(digits, radix).ok().filter(|_| !digits.starts_with('+'));
    let (whole, fraction) = digits.split_at(digits.find('.').unwrap_or(digits.len()));
    if !fraction.chars().skip(1).all(|digit| digit.is_ascii_digit()) {
        return None;
    }
    let number = match whole.strip_prefix('0').filter(|rest| !rest.is_empty() && fraction.is_empty()) {
        Some(rest) if rest.starts_with('x') => in_base(&rest[1..], 16)?,
        Some(rest) if rest.starts_with('b') => in_base(&rest[1..], 2)?,
        Some(rest) => in_base(rest, 8)?,
        None => {
            // Colons part the digits of base 60.
            let mut places = whole.split(':').map(|place| in_base(place, 10));
            let first = places.next()??;
            places.try_fold(first, |sum, place| sum.checked_mul(60)?.checked_add(place.filter(|&place| place < 60)?))?
        }
    };
    Some(format!("{sign}{number}{fraction}"))
}

#[cfg(test)]
mod tests {
    use super::decimal;

    #[test]
    fn numbers_are_those_of_yaml_1_1() {
        let numbers = ["0x1F", "-010", "0b101", "1_000", "1:30", "1:00:30.5", "010.5", "0", "1_0.2_5"];
        let expected = ["31", "-8", "5", "1000", "90", "3630.5", "10.5", "0", "10.25"];
        assert_eq!(numbers.map(|text| decimal(text).unwrap()), expected);
        for text in ["09", "0x", "0x+1", "1:60", "_1", "1st", "1.2.3", "2 > 1", "0x1.8", "é"] {
            assert_eq!(decimal(text), None, "{text}");
        }
    }
}
