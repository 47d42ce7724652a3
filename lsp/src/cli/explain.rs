//! `explain`: what a diagnostic means.

use analysis::Code;
use anyhow::{Context, Result};

use super::{Status, output};

#[derive(clap::Args)]
pub(super) struct Arguments {
    /// The name in brackets in a message; without it, all codes are listed
    code: Option<String>,
}

pub(super) fn run(arguments: &Arguments) -> Result<Status> {
    let text = match &arguments.code {
        Some(name) => Code::from_name(name)
            .with_context(|| {
                format!("there is no code `{name}`; `nir-analyzer explain` lists them")
            })?
            .explain(),
        None => list(),
    };
    output::text(&text)?;
    Ok(Status::Fine)
}

fn list() -> String {
    let width = Code::all().map(|code| code.name().len()).max().unwrap_or(0);
    Code::all()
        .map(|code| format!("{code:width$}  {:7}  {}\n", code.severity().name(), code.summary()))
        .collect()
}
