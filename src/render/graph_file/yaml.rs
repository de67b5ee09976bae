//! Lays a tree out as a designer would type it: one step, or one declaration, to a line.

use serde_json::Value as Json;

/// The longest list that is put on one line.
const LINE_BYTES: usize = 100;

pub fn document(root: &Json) -> String {
    let mut out = String::new();
    block(root, 0, true, &mut out);
    out
}

/// Writes the entries or items of `node` on lines of their own. `is_place` is for the file, an area or a spot.
fn block(node: &Json, indent: usize, is_place: bool, out: &mut String) {
    let margin = "  ".repeat(indent);
    for item in node.as_array().into_iter().flatten() {
        *out += &format!("{margin}- {}\n", flow(item));
    }
    for (key, value) in node.as_object().into_iter().flatten() {
        *out += &format!("{margin}{}:", scalar(key));
        match value {
            Json::Null => out.push('\n'),
            Json::Object(places) if is_place && (key == "spots" || key == "areas") => {
                out.push('\n');
                for (name, place) in places {
                    *out += &format!("{margin}  {}:\n", scalar(name));
                    block(place, indent + 2, true, out);
                }
            }
            Json::Object(_) if is_place => {
                out.push('\n');
                block(value, indent + 1, false, out);
            }
            Json::Array(items) if is_place && (items.iter().any(Json::is_object) || flow(value).len() > LINE_BYTES) => {
                out.push('\n');
                block(value, indent + 1, false, out);
            }
            _ => *out += &format!(" {}\n", flow(value)),
        }
    }
}

fn flow(node: &Json) -> String {
    match node {
        Json::String(text) => scalar(text),
        Json::Array(items) => format!("[{}]", items.iter().map(flow).collect::<Vec<_>>().join(", ")),
        Json::Object(entries) => {
            let entries = entries.iter().map(|(key, value)| format!("{}: {}", scalar(key), flow(value)));
            format!("{{{}}}", entries.collect::<Vec<_>>().join(", "))
        }
        _ => node.to_string(),
    }
}

/// Unquoted only where every YAML reader would take it for this very text.
fn scalar(text: &str) -> String {
    let is_keyword = ["null", "true", "false", "yes", "no", "on", "off", "y", "n", "inf", "infinity", "nan"]
        .iter()
        .any(|keyword| text.eq_ignore_ascii_case(keyword));
    let is_plain = text.starts_with(|first: char| first.is_alphabetic() || "^$(".contains(first))
        && text.chars().all(|next| next.is_alphanumeric() || " _-/.()^$=<>+*;!&".contains(next))
        && !text.ends_with([' ', '-']);
    if is_plain && !is_keyword { text.to_owned() } else { Json::from(text).to_string() }
}
