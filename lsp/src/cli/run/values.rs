//! `run` without a buffer: each value of one invocation, on made-up inputs.

use std::io;

use analysis::{File, Invocation, Watch};
use anyhow::Result;

use crate::cli::messages::Messages;
use crate::cli::{Status, output};

#[derive(clap::Args)]
#[group(id = "values", multiple = true, conflicts_with = "buffer")]
pub(super) struct Arguments {
    /// Show the values of this invocation [default: 0]
    #[arg(long, value_name = "N")]
    invocation: Option<u32>,
    /// Chooses the inputs [default: 0]
    #[arg(long, value_name = "N")]
    seed: Option<u64>,
    /// Set an input, by the name that a run lists: uv.xy=0.5,1
    #[arg(long = "input", value_name = "NAME=VALUE", value_parser = parse_input)]
    inputs: Vec<(String, String)>,
}

fn parse_input(text: &str) -> Result<(String, String), &'static str> {
    let (name, value) = text.rsplit_once('=').ok_or("expected NAME=VALUE, such as uv.x=0.5")?;
    Ok((name.trim().to_owned(), value.to_owned()))
}

pub(super) fn run(arguments: &Arguments, name: &str, file: &File, index: usize) -> Result<Status> {
    let watch = Watch {
        seed: arguments.seed.unwrap_or(0),
        invocation: arguments.invocation.unwrap_or(0),
        inputs: arguments.inputs.clone(),
    };
    let messages = Messages::new(name, file.text(), output::wants_colour(&io::stderr()));
    let invocation = match file.watch(index, &watch, &|| ()) {
        Ok(invocation) => invocation,
        Err(failure) => return Ok(super::report(&failure, &messages)),
    };
    output::text(&listing(file, &watch, &invocation))?;
    if let Some((message, span)) = &invocation.stopped {
        output::note(&messages.error(message, *span));
    }
    Ok(Status::faulty_if(invocation.stopped.is_some()))
}

fn listing(file: &File, watch: &Watch, invocation: &Invocation) -> String {
    let section = |title: &str, pairs: &[(String, String)]| {
        let rows: String =
            pairs.iter().map(|(name, value)| format!("  {name} = {value}\n")).collect();
        if rows.is_empty() { rows } else { format!("\n{title}:\n{rows}") }
    };
    let lines = invocation.lines.iter().map(|line| {
        let source = output::excerpt(&file.text().slice(line.span));
        (file.text().line(line.span.start) + 1, source, line.summary())
    });
    let lines: Vec<_> = lines.collect();
    let widths = lines.iter().map(|line| line.1.chars().count());
    let width = widths.max().unwrap_or(0);
    let row = |(number, source, values): &(u32, String, String)| {
        format!("{number:6}  {source:width$}  => {values}\n")
    };
    let warning = match invocation.is_lost {
        true => "\nIt branched on an undefined value or stored through one, so a GPU may differ.\n",
        false => "",
    };
    format!(
        "Invocation {} of {}, on inputs and textures made up from seed {}.\n{}\n{}{}{warning}",
        watch.invocation,
        invocation.invocations,
        watch.seed,
        section("Inputs", &invocation.inputs),
        lines.iter().map(row).collect::<String>(),
        section("Outputs", &invocation.outputs),
    )
}
