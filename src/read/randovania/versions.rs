//! The schemas of Randovania's files.

use serde::Deserialize;

use crate::model::Span;
use crate::read::json::{parse, span};
use crate::read::{Problem, Reading};

/// Refuses a file whose `schema_version` is not `wanted`, before its changed layout can cause a more obscure error.
pub fn check_schema(text: &str, kind: &str, wanted: u32, upgrade: &str, reading: &Reading) -> Result<(), Problem> {
    #[derive(Deserialize)]
    #[serde(expecting = "an object")]
    struct Versioned<'a> {
        #[serde(borrow)]
        schema_version: Option<&'a serde_json::value::RawValue>,
    }

    let Some(written) = parse::<Versioned>(text, reading)?.schema_version else {
        let start = span(text, reading).map(|span| Span { end: span.start, ..span });
        return Err(Problem::error("wrong-format", start, format!("this is not a {kind}: it has no `schema_version`")));
    };
    let found: u32 = parse(written.get(), reading)?;
    if found == wanted {
        return Ok(());
    }
    let message = format!("this {kind} has schema {found}, and only schema {wanted} can be read");
    let help = if found < wanted { upgrade } else { "it comes from a newer Randovania; look for a newer spotflood" };
    Err(Problem::error("unsupported-schema", span(written.get(), reading), message).help(help))
}
