//! `rewrite`: prints a file after one transformation.

use std::io;
use std::path::PathBuf;

use analysis::{Refusal, Rewrite, RewriteOptions, Rounding, Target, Varyings};
use anyhow::{Context, Result, ensure};
use clap::builder::{PossibleValue, PossibleValuesParser, TypedValueParser};
use rayon::prelude::*;

use super::messages::Messages;
use super::source::Source;
use super::{Status, output};

#[derive(clap::Args)]
pub(super) struct Arguments {
    /// The transformation
    #[arg(value_name = "PASS", value_parser = pass_parser())]
    pass: Rewrite,
    /// Only these varying slots, such as VAR0,VAR2 (mediump-io, force-mediump-io,
    /// unpack-16bit-varyings)
    #[arg(long, value_name = "LIST")]
    varyings: Option<Varyings>,
    /// Put two lowered varyings into each 16-bit slot (mediump-io)
    #[arg(long)]
    pack: bool,
    /// How the texture unit rounds 16-bit results (fold-16bit-tex-image) [default: not known]
    #[arg(long, value_name = "MODE")]
    texture_rounding: Option<RoundingMode>,
    /// The chip whose texture unit decides what may have 16 bits [default: the file's comment, or
    /// gfx1030]
    #[arg(long)]
    target: Option<Target>,
    /// Only this shader, counted from 0
    #[arg(long, value_name = "N")]
    shader: Option<usize>,
    /// The file, or - for standard input; it is not changed
    file: PathBuf,
}

#[derive(Clone, Copy, clap::ValueEnum)]
enum RoundingMode {
    /// To the nearest, and ties to even
    Rtne,
    /// Toward zero
    Rtz,
}

fn pass_parser() -> impl TypedValueParser<Value = Rewrite> {
    let passes = Rewrite::all().map(|pass| PossibleValue::new(pass.name()).help(pass.title()));
    PossibleValuesParser::new(passes)
        .try_map(|name| Rewrite::from_name(&name).ok_or("there is no such pass"))
}

impl Arguments {
    fn options(&self) -> Result<RewriteOptions> {
        use Rewrite::{Fold16BitTexImage, ForceMediumpIo, MediumpIo, Unpack16BitVaryings};
        for (flag, is_given, passes) in [
            (
                "--varyings",
                self.varyings.is_some(),
                &[MediumpIo, ForceMediumpIo, Unpack16BitVaryings][..],
            ),
            ("--pack", self.pack, &[MediumpIo]),
            ("--texture-rounding", self.texture_rounding.is_some(), &[Fold16BitTexImage]),
        ] {
            ensure!(
                !is_given || passes.contains(&self.pass),
                "`{}` takes no {flag}",
                self.pass.name()
            );
        }
        let mut options = RewriteOptions::default();
        options.varyings = self.varyings.unwrap_or_default();
        options.pack = self.pack;
        options.target.target = self.target;
        options.texture_rounding = self.texture_rounding.map(|mode| match mode {
            RoundingMode::Rtne => Rounding::NearestEven,
            RoundingMode::Rtz => Rounding::TowardZero,
        });
        Ok(options)
    }
}

pub(super) fn run(arguments: &Arguments) -> Result<Status> {
    let options = arguments.options()?;
    let source = Source::read(&arguments.file)?;
    let text = source.text();
    let file = source.split(&text)?;
    let count = file.shader_count();
    if count == 0 {
        output::note(&output::describe(&source.lacks_nir()));
        return Ok(Status::Faulty);
    }
    if let Some(index) = arguments.shader {
        ensure!(
            index < count,
            "there is no shader {index}; the file has {}",
            output::counted(count, "shader")
        );
    }
    let chosen = arguments.shader.map_or(0..count, |index| index..index + 1);
    let results: Vec<_> = chosen
        .clone()
        .into_par_iter()
        .map(|index| file.rewrite(index, arguments.pass, &options))
        .collect();
    let (mut edits, mut refused) = (Vec::new(), 0);
    for (index, result) in chosen.clone().zip(results) {
        match result {
            Ok(more) => edits.extend(more),
            Err(refusal) => {
                let messages =
                    Messages::new(&source.name(), file.text(), output::wants_colour(&io::stderr()));
                output::note(&explain(&refusal, index, &messages));
                refused += 1;
            }
        }
    }
    let status = Status::faulty_if(refused > 0);
    if refused < chosen.len() {
        let edited =
            source.edited(&edits).with_context(|| format!("cannot rewrite {}", source.name()))?;
        output::data(&edited).context(output::Interrupted(status))?;
    }
    Ok(status)
}

fn explain(refusal: &Refusal, index: usize, messages: &Messages) -> String {
    match refusal {
        Refusal::Invalid(errors) => {
            let errors: String = errors.iter().map(|error| messages.diagnostic(error)).collect();
            format!("{errors}error: shader {index} has errors, so it is not rewritten\n")
        }
        Refusal::Impossible { message, span } => {
            messages.error(&format!("shader {index} is not rewritten: {message}"), *span)
        }
        other => format!("error: {other}\n"),
    }
}
