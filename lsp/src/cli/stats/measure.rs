//! Reads and measures the files of some paths, on all cores and behind a progress bar.

use std::path::{Path, PathBuf};

use analysis::{FileStats, ShaderFilter, ShaderStats, Stats, TargetChoice};
use anyhow::{Result, anyhow};
use indicatif::{ProgressBar, ProgressStyle};
use rayon::prelude::*;

use crate::cli::inputs::{self, Input};
use crate::cli::source::Source;
use crate::cli::{Status, output};

#[derive(Default)]
pub(super) struct Measured {
    pub(super) stats: Stats,
    pub(super) status: Status,
    /// Why the filter let nothing of a named file through.
    pub(super) no_match: Option<anyhow::Error>,
    notes: String,
}

impl Measured {
    pub(super) fn is_empty(&self) -> bool {
        self.stats.shaders().next().is_none()
    }

    fn and(mut self, next: Measured) -> Measured {
        self.stats.files.extend(next.stats.files);
        self.notes += &next.notes;
        self.no_match = self.no_match.or(next.no_match);
        Measured { status: self.status.max(next.status), ..self }
    }

    fn complain(&mut self, status: Status, error: &anyhow::Error) {
        self.notes += &output::describe(error);
        self.status = self.status.max(status);
    }
}

/// Measures each group of paths, and reports what fails on standard error.
pub(super) fn all<const N: usize>(
    groups: [&[PathBuf]; N],
    filter: &ShaderFilter,
    choice: TargetChoice,
) -> [Measured; N] {
    let groups = groups.map(|paths| paths.iter().flat_map(inputs_below).collect::<Vec<_>>());
    let size = |(input, _): &(Input, PathBuf)| input.path.metadata().map_or(0, |file| file.len());
    let style = ProgressStyle::with_template("Compiling {wide_bar} {percent}%, {eta} left");
    let bar = ProgressBar::new(groups.iter().flatten().map(size).sum())
        .with_style(style.expect("the template is well formed"));
    let measured = groups.map(|inputs| {
        let files = inputs.par_iter().map(|(input, relative)| {
            one_file(input, relative, filter, choice, &bar).unwrap_or_else(|error| {
                let mut unread = Measured::default();
                unread.complain(Status::Failed, &error);
                unread
            })
        });
        let mut measured = files.reduce(Measured::default, Measured::and);
        measured.stats.is_one_file = matches!(&inputs[..], [(only, _)] if !only.found);
        measured
    });
    bar.finish_and_clear();
    measured.iter().for_each(|group| output::note(&group.notes));
    measured
}

fn inputs_below(root: &PathBuf) -> impl Iterator<Item = (Input, PathBuf)> {
    inputs::all(std::slice::from_ref(root)).into_iter().map(move |input| {
        let base = if input.found { root } else { root.parent().unwrap_or(root) };
        let relative = input.path.strip_prefix(base).unwrap_or(&input.path).to_owned();
        (input, relative)
    })
}

/// The bar counts bytes of input.
fn one_file(
    input: &Input,
    relative: &Path,
    filter: &ShaderFilter,
    choice: TargetChoice,
    bar: &ProgressBar,
) -> Result<Measured> {
    let source = Source::read(&input.path)?;
    let text = source.text();
    let file = source.split(&text)?;
    bar.inc(file.shader_text(0).map_or(text.len() as u64, |(first, _)| first.start.into()));
    let chosen = file.chosen_shaders(filter);
    let shaders = file.stats(chosen.as_deref().unwrap_or_default(), choice, |section| {
        bar.inc(section.range().len() as u64)
    });
    let name = source.name().into_owned();
    let mut measured = Measured::default();
    for shader in &shaders {
        if let Some(fault) = fault(shader) {
            let (index, line) = (shader.index, file.text().line(shader.span.start) + 1);
            measured.complain(Status::Faulty, &anyhow!("{name}:{line}: shader {index} {fault}"));
        }
    }
    match chosen {
        _ if input.found => {}
        _ if file.shader_count() == 0 => measured.complain(Status::Faulty, &source.lacks_nir()),
        Err(reason) => measured.no_match = Some(anyhow!("{name}: {reason}")),
        Ok(_) => {}
    }
    measured.stats.files.push(FileStats { name, relative: relative.to_owned(), shaders });
    Ok(measured)
}

fn fault(shader: &ShaderStats) -> Option<String> {
    match &shader.code {
        Err(reason) => Some(format!("is left out: {reason}")),
        Ok(code) => (code.unsupported > 0).then(|| {
            let parts = output::counted(code.unsupported, "unsupported part");
            format!("has {parts}; `compile` lists them")
        }),
    }
}
