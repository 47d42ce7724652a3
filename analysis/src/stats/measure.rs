//! Compiles every shader of a file, and keeps only its figures.

use std::fmt;
use std::panic::{self, AssertUnwindSafe};

use backend::Target;
use ir_syntax::ir::Span;
use ir_syntax::log;
use rayon::prelude::*;

use super::{DriverStats, Dump, owners};
use crate::File;
use crate::machine_code::{MachineCode, NoCode, Statistic};
use crate::markdown::count;
use crate::passes::ShaderFacts;
use crate::settings::TargetChoice;
use crate::targeting::Targeting;

#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct ShaderStats {
    /// Its number in its file.
    pub index: usize,
    /// Its section of the file.
    pub span: Span,
    pub facts: ShaderFacts,
    pub code: Result<CodeStats, NoStats>,
}

#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct CodeStats {
    pub targeting: Targeting,
    pub figures: Vec<(Statistic, u32)>,
    /// How many parts were not compiled, and are missing from the figures.
    pub unsupported: usize,
    /// What the log's driver says of the same shader, for the same target.
    pub driver: Option<DriverStats>,
}

impl ShaderStats {
    pub(super) fn driver(&self) -> Option<&DriverStats> {
        self.code.as_ref().ok()?.driver.as_ref()
    }
}

/// Why a shader has no figures.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum NoStats {
    NoCode(NoCode),
    CutOff,
    /// It was compiled around so many errors.
    Errors(usize),
    Panicked,
}

impl fmt::Display for NoStats {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            NoStats::NoCode(reason) => reason.fmt(f),
            NoStats::CutOff => f.write_str("its dump is cut off, so its figures would be too low"),
            NoStats::Errors(errors) => write!(f, "the shader has {}", count(errors, "error")),
            NoStats::Panicked => f.write_str("internal error; please report it"),
        }
    }
}

impl File<'_> {
    /// One for each of `shaders`. `finished` is told the section of each as it is done, in any order.
    pub fn stats(
        &self,
        shaders: &[usize],
        flags: TargetChoice,
        finished: impl Fn(Span) + Sync,
    ) -> Vec<ShaderStats> {
        let sections = (0..self.shader_count()).into_par_iter();
        let sections = sections.filter_map(|index| Some(self.shader_text(index)?.1));
        let printed: Vec<_> = sections.clone().map(log::statistics).collect();
        let printed: Vec<_> = printed.iter().map(Vec::as_slice).collect();
        let owned = owners::assign(&printed, || sections.map(Dump::new).collect());
        let measure = |index: usize| {
            let (span, facts) = (self.shader_text(index)?.0, self.shader_facts(index)?);
            let compile = AssertUnwindSafe(|| {
                let code = self.machine_code(index, flags).map_err(NoStats::NoCode)?;
                CodeStats::new(&code, &facts, owned[index].as_ref())
            });
            let code = panic::catch_unwind(compile).unwrap_or(Err(NoStats::Panicked));
            finished(span);
            Some(ShaderStats { index, span, facts, code })
        };
        shaders.par_iter().copied().filter_map(measure).collect()
    }
}

impl CodeStats {
    fn new(
        code: &MachineCode,
        facts: &ShaderFacts,
        printed: Option<&log::Statistics>,
    ) -> Result<Self, NoStats> {
        if facts.is_cut_off {
            return Err(NoStats::CutOff);
        }
        if !code.errors().is_empty() {
            return Err(NoStats::Errors(code.errors().len()));
        }
        let mut figures = vec![(Statistic::NirInstructions, facts.instructions)];
        if code.targeting().target != Target::NONE {
            let sizes = code.compiled().instructions.iter().map(|it| it.bytes.len() as u32);
            figures.push((Statistic::Instructions, code.instruction_count()));
            figures.push((Statistic::CodeSize, sizes.sum()));
        }
        figures.extend(code.statistics());
        let unsupported = code.unsupported().count();
        let driver = printed.and_then(|printed| DriverStats::new(printed, code.targeting()));
        Ok(CodeStats { targeting: *code.targeting(), figures, unsupported, driver })
    }

    pub fn figure(&self, statistic: Statistic) -> Option<u32> {
        statistic.among(&self.figures)
    }
}
