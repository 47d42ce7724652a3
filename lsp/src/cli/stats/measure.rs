//! Compiles every shader of some paths, on all cores and behind a progress bar.

use std::panic::{self, AssertUnwindSafe};
use std::path::{Path, PathBuf};

use analysis::{File, ShaderFacts, TargetChoice, Targeting};
use anyhow::{Context, Result, ensure};
use indicatif::{ProgressBar, ProgressStyle};
use rayon::prelude::*;

use crate::cli::inputs::{self, Input};
use crate::cli::source::Source;
use crate::cli::{Status, output};
use crate::figures;

pub(super) struct Shader {
    pub(super) file: String,
    /// The file below the folder that was named, or else its own name.
    pub(super) relative: PathBuf,
    pub(super) index: usize,
    pub(super) facts: ShaderFacts,
    /// `None` if it could not be compiled.
    pub(super) code: Option<Code>,
}

impl Shader {
    pub(super) fn stage(&self) -> &'static str {
        self.facts.stage.map_or("other", figures::stage_name)
    }
}

pub(super) struct Code {
    pub(super) targeting: Targeting,
    pub(super) figures: Vec<(&'static str, u32)>,
    /// How many parts were not compiled, and are missing from the figures.
    pub(super) unsupported: usize,
}

impl Code {
    pub(super) fn figure(&self, name: &str) -> Option<u32> {
        self.figures.iter().find(|figure| figure.0 == name).map(|figure| figure.1)
    }
}

#[derive(Default)]
pub(super) struct Measured {
    pub(super) shaders: Vec<Shader>,
    /// One file was named, and no folder.
    pub(super) is_one_file: bool,
    pub(super) status: Status,
    notes: String,
}

impl Measured {
    /// Files may name targets of different families, which have different figures.
    pub(super) fn figure_names(&self) -> Vec<&'static str> {
        let mut names = Vec::new();
        for &(name, _) in
            self.shaders.iter().flat_map(|shader| &shader.code).flat_map(|code| &code.figures)
        {
            if !names.contains(&name) {
                names.push(name);
            }
        }
        names
    }

    fn and(mut self, next: Measured) -> Measured {
        self.shaders.extend(next.shaders);
        self.notes += &next.notes;
        Measured { status: self.status.max(next.status), ..self }
    }

    fn complain(&mut self, status: Status, error: &anyhow::Error) {
        self.notes += &output::describe(error);
        self.status = self.status.max(status);
    }
}

/// Measures each group of paths, and reports what fails on standard error.
pub(super) fn all<const N: usize>(groups: [&[PathBuf]; N], choice: TargetChoice) -> [Measured; N] {
    let groups = groups.map(|paths| paths.iter().flat_map(inputs_below).collect::<Vec<_>>());
    let size = |(input, _): &(Input, PathBuf)| input.path.metadata().map_or(0, |file| file.len());
    let style = ProgressStyle::with_template("Compiling {wide_bar} {percent}%, {eta} left");
    let bar = ProgressBar::new(groups.iter().flatten().map(size).sum())
        .with_style(style.expect("the template is well formed"));
    let measured = groups.map(|inputs| {
        let files = inputs.par_iter().map(|(input, relative)| {
            Job { input, relative, choice, bar: &bar }.file().unwrap_or_else(|error| {
                let mut unread = Measured::default();
                unread.complain(Status::Failed, &error);
                unread
            })
        });
        let is_one_file = matches!(&inputs[..], [(only, _)] if !only.found);
        Measured { is_one_file, ..files.reduce(Measured::default, Measured::and) }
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

struct Job<'a> {
    input: &'a Input,
    relative: &'a Path,
    choice: TargetChoice,
    /// Counts bytes of input.
    bar: &'a ProgressBar,
}

impl Job<'_> {
    fn file(&self) -> Result<Measured> {
        let source = Source::read(&self.input.path)?;
        let text = source.text();
        let file = source.split(&text)?;
        self.bar
            .inc(file.shader_text(0).map_or(text.len() as u64, |(first, _)| first.start.into()));
        let shaders = (0..file.shader_count())
            .into_par_iter()
            .map(|index| self.shader(&source, &file, index));
        let mut measured = shaders.reduce(Measured::default, Measured::and);
        if file.shader_count() == 0 && !self.input.found {
            measured.complain(Status::Faulty, &source.lacks_nir());
        }
        Ok(measured)
    }

    fn shader(&self, source: &Source, file: &File, index: usize) -> Measured {
        let (span, text) = file.shader_text(index).unwrap_or_default();
        let place =
            || format!("{}:{}: shader {index}", source.name(), file.text().line(span.start) + 1);
        let facts = file.shader_facts(index).expect("the index is below the count");
        let compiled = panic::catch_unwind(AssertUnwindSafe(|| self.code(file, index, &facts)));
        let compiled =
            compiled.unwrap_or_else(|_| Err(anyhow::anyhow!("internal error; please report it")));
        let mut measured = Measured::default();
        let compiled = compiled.with_context(|| format!("{} is left out", place()));
        let code = compiled.map_err(|error| measured.complain(Status::Faulty, &error)).ok();
        if let Some(code) = code.as_ref().filter(|code| code.unsupported > 0) {
            let parts = output::counted(code.unsupported, "unsupported part");
            measured.complain(
                Status::Faulty,
                &anyhow::anyhow!("{} has {parts}; `compile` lists them", place()),
            );
        }
        measured.shaders.push(Shader {
            file: source.name().into_owned(),
            relative: self.relative.to_owned(),
            index,
            facts,
            code,
        });
        self.bar.inc(text.len() as u64);
        measured
    }

    fn code(&self, file: &File, index: usize, facts: &ShaderFacts) -> Result<Code> {
        let code = file.machine_code(index, self.choice)?;
        ensure!(!facts.is_cut_off, "its dump is cut off, so its figures would be too low");
        ensure!(
            code.errors().is_empty(),
            "the shader has {}",
            output::counted(code.errors().len(), "error")
        );
        let compiled = code.compiled();
        let mut figures = vec![("nir_instructions", facts.instructions)];
        if code.targeting().target != backend::Target::NONE {
            figures.push(("instructions", compiled.instructions.len() as u32));
            figures.push((
                "code_size",
                compiled.instructions.iter().map(|it| it.bytes.len() as u32).sum(),
            ));
        }
        figures.extend(figures::named(compiled));
        Ok(Code { targeting: *code.targeting(), figures, unsupported: compiled.unsupported.len() })
    }
}
