//! A whole file at once, without a database, for the command line.

use std::sync::{Arc, OnceLock};

use backend::evidence::{self, Evidence};
use ir_syntax::ir::Span;
use ir_syntax::log;
use rayon::prelude::*;

use crate::check::moved;
use crate::diagnostics::{self, Diagnostic, Severity};
use crate::machine_code::{self, MachineCode, NoCode};
use crate::parsed::{Parsed, Placed, definitions};
use crate::settings::{Directive, TargetChoice};
use crate::targeting::{self, Origin, Targeting};
use crate::text::{Edit, Text, TooLarge, line_around};
use crate::{code_actions, formatting};

/// Works on its shaders in parallel, and keeps none of their trees.
pub struct File<'a> {
    pub(crate) source: &'a str,
    shaders: Vec<Span>,
    /// Of the text before the first shader, and then of each shader.
    evidence: Vec<OnceLock<Evidence>>,
    directive: Directive,
    text: OnceLock<Text>,
    force_spilling: bool,
}

#[derive(Clone, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct Report {
    pub shaders: usize,
    /// The bodies of functions.
    pub functions: usize,
    /// The definitions of SSA values.
    pub values: usize,
    /// In the order of the text.
    pub diagnostics: Vec<Diagnostic>,
}

impl Report {
    pub fn count(&self, severity: Severity) -> usize {
        self.diagnostics.iter().filter(|diagnostic| diagnostic.severity == severity).count()
    }
}

impl<'a> File<'a> {
    pub fn new(source: &'a str) -> Result<Self, TooLarge> {
        TooLarge::check(source.len())?;
        let sections = log::split(source).into_iter().filter(|section| section.has_nir);
        let shaders: Vec<_> =
            sections.map(|section| Span::new(section.range.start, section.range.end)).collect();
        Ok(File {
            source,
            evidence: vec![OnceLock::new(); shaders.len() + 1],
            shaders,
            directive: Directive::find(source).unwrap_or_default(),
            text: OnceLock::new(),
            force_spilling: false,
        })
    }

    /// For lines and columns. It is built on first use.
    pub fn text(&self) -> &Text {
        self.text.get_or_init(|| Text::new(self.source))
    }

    pub fn shader_count(&self) -> usize {
        self.shaders.len()
    }

    /// The section of the file that has a shader, with the log around it.
    pub fn shader_text(&self, index: usize) -> Option<(Span, &'a str)> {
        self.shaders.get(index).map(|&span| (span, &self.source[span.range()]))
    }

    /// Every diagnostic, advice included.
    pub fn check(&self) -> Report {
        let mut report = Report::default();
        for shader in self.each_shader(check_shader) {
            report.shaders += shader.shaders;
            report.functions += shader.functions;
            report.values += shader.values;
            report.diagnostics.extend(shader.diagnostics);
        }
        report.diagnostics.extend(self.directive.problems.iter().cloned());
        if self.shaders.is_empty() {
            report.diagnostics.push(Diagnostic::no_nir(line_around(self.source, 0)));
        }
        report.diagnostics.sort_by_key(|diagnostic| diagnostic.span.start);
        report
    }

    /// Whether a shader's section, read as a file of its own, has errors.
    pub fn has_errors(&self, index: usize) -> bool {
        let alone = self.shader_text(index).and_then(|(_, text)| File::new(text).ok());
        alone.is_some_and(|file| file.check().count(Severity::Error) > 0)
    }

    /// Whether some of its NIR shares lines with other text, which fixes and formatting leave
    /// alone.
    pub fn quotes_nir(&self) -> bool {
        let quotes = |text: &str, _| {
            Parsed::new(text.to_owned()).shader.functions.iter().any(|function| function.is_quoted)
        };
        self.each_shader(quotes).contains(&true)
    }

    /// Every safe fix.
    pub fn fix_all(&self) -> Vec<Edit> {
        self.each_shader(code_actions::safe_fixes).concat()
    }

    /// Mesa's layout for every shader.
    pub fn format(&self) -> Vec<Edit> {
        self.each_shader(formatting::format_shader).concat()
    }

    /// Leaves the allocator so few registers from now on that small shaders spill.
    pub fn force_spilling(&mut self) {
        self.force_spilling = true;
    }

    /// What a comment like `// nir-analyzer: target=gfx1100` chooses, in any kind of text.
    pub fn commented_choice(&self) -> TargetChoice {
        self.directive.choice
    }

    /// The chip and the wave size for one shader. `flags` override the file's comment and the log.
    pub fn targeting(&self, index: usize, flags: TargetChoice) -> Targeting {
        let evidence = |section: usize| self.evidence(section);
        let own = self.shaders.len().min(index + 1);
        let others = targeting::neighbours(own, self.evidence.len(), |it| self.section(it).len());
        let log = evidence::infer(evidence(own), others.iter().map(|&section| evidence(section)));
        Targeting::new(&[(Origin::Flag, flags), (Origin::Comment, self.directive.choice)], log)
    }

    /// Section 0 is the text before the first shader.
    fn section(&self, section: usize) -> &'a str {
        let first = self.shaders.first().map_or(self.source.len(), |first| first.start as usize);
        &self.source[section.checked_sub(1).map_or(0..first, |it| self.shaders[it].range())]
    }

    pub(crate) fn evidence(&self, section: usize) -> &Evidence {
        self.evidence[section].get_or_init(|| {
            let text = self.section(section);
            let nir = Parsed::new(if section > 0 { text.to_owned() } else { String::new() });
            Evidence::in_log(text).with(&Evidence::in_nir(&nir.shader))
        })
    }

    pub(crate) fn placed(&self, index: usize) -> Option<Placed> {
        let (span, text) = self.shader_text(index)?;
        let parsed = Arc::new(Parsed::new(text.to_owned()));
        Some(Placed { parsed, start: span.start, document: self.text().clone() })
    }

    /// What the backend is asked for.
    pub(crate) fn backend_options(&self, targeting: &Targeting) -> backend::Options {
        let mut options = targeting.options();
        options.force_spilling = self.force_spilling;
        options
    }

    /// Compiles one shader, around its errors where it can.
    pub fn machine_code(&self, index: usize, flags: TargetChoice) -> Result<MachineCode, NoCode> {
        let placed = self.placed(index).ok_or(NoCode::NoShader)?;
        let found = placed.validate(0);
        let targeting = self.targeting(index, flags);
        let compiled =
            machine_code::compile(&placed, &found, &self.backend_options(&targeting), &|| ());
        MachineCode::new(placed, targeting, &found, compiled)
    }

    /// The compiler's own form of a shader as one of [`Targeting::passes`] leaves it.
    pub fn print_after(
        &self,
        index: usize,
        flags: TargetChoice,
        pass: &str,
    ) -> Result<String, NoCode> {
        let code = self.machine_code(index, flags)?;
        if !code.errors().is_empty() {
            return Err(NoCode::Invalid(code.errors().to_vec()));
        }
        let printed =
            backend::print_after(code.shader(), &self.backend_options(code.targeting()), pass);
        printed.map_err(|error| NoCode::Failed { message: error.message, span: None })
    }

    fn each_shader<T: Send>(&self, work: impl Fn(&str, u32) -> T + Sync) -> Vec<T> {
        self.shaders.par_iter().map(|span| work(&self.source[span.range()], span.start)).collect()
    }
}

fn check_shader(text: &str, start: u32) -> Report {
    let shader = match diagnostics::contained(|| ir_syntax::parse(text)) {
        Ok(shader) => shader,
        Err(failure) => {
            return Report {
                shaders: 1,
                diagnostics: vec![moved(*failure, start)],
                ..Report::default()
            };
        }
    };
    let found =
        diagnostics::validate(&shader, text, diagnostics::Options { max_advice: usize::MAX });
    Report {
        shaders: 1,
        functions: shader.functions.iter().filter(|function| function.impl_name.is_some()).count(),
        values: definitions(&shader),
        diagnostics: found.into_iter().map(|diagnostic| moved(diagnostic, start)).collect(),
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::fixture::{Fixture, LOOP, WITH_CALL};

    #[test]
    fn a_file_has_the_diagnostics_of_the_same_document() {
        let log = format!(
            "// nir-analyzer: wave=7\n{LOOP}chatter\n{}",
            WITH_CALL.replace("(%2)", "(%20)")
        );
        let report = File::new(&log).unwrap().check();
        assert_eq!((report.shaders, report.functions, report.values), (2, 3, 15));
        assert!(report.diagnostics.len() >= 2);
        assert_eq!(report.diagnostics, Fixture::new(&log).snapshot().diagnostics().unwrap());
    }
}
