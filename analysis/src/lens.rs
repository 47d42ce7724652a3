//! The line of figures above each shader.

use ir_syntax::ir::Span;

use crate::markdown::printable;
use crate::settings::TargetChoice;
use crate::text::shifted;
use crate::{Cancellable, Snapshot};

impl Snapshot {
    /// The first line of each shader. This does not run the backend.
    pub fn lenses(&self) -> Cancellable<Vec<Span>> {
        self.query(|| {
            let shaders = self.checked_shaders();
            shaders
                .map(|(section, checked)| shifted(checked.overview.name_span, section.span.start))
                .collect()
        })
    }

    /// The figures of the shader at `offset`, the driver's first, or why there are none.
    pub fn lens_title(&self, offset: u32) -> Cancellable<Option<String>> {
        self.query(|| {
            let section = self.shader_near(offset)?;
            let ours = match self.code_of(section, TargetChoice::default()) {
                Ok(code) => code.summary(),
                Err(why) => printable(&format!("No machine code: {why}")),
            };
            let targeting = self.targeting(section, TargetChoice::default());
            Some(match self.driver_stats(section, &targeting) {
                Some(theirs) if self.is_edited(section) => {
                    format!("Our prediction: {ours} | Before the edit, {}", theirs.summary())
                }
                Some(theirs) => format!("{} | Our prediction: {ours}", theirs.summary()),
                None => ours,
            })
        })
    }
}

#[cfg(test)]
mod tests {
    use crate::fixture::{Fixture, LOOP};

    #[test]
    fn a_shader_with_errors_says_that_its_figures_are_incomplete() {
        let fixture =
            Fixture::new(&format!("{LOOP}chatter\n{}", LOOP.replace("fmul %8", "fmul %80")));
        let lenses = fixture.snapshot().lenses().unwrap();
        assert_eq!(
            lenses.iter().map(|&lens| fixture.lines(lens)).collect::<Vec<_>>(),
            ["1-1", "39-39"]
        );
        let title = fixture.snapshot().lens_title(lenses[1].start).unwrap();
        assert!(title.as_ref().unwrap().ends_with(" · incomplete: 1 error"), "{title:?}");
    }
}
