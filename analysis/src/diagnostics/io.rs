//! Lowered inputs and outputs: their semantics, their components and their transform feedback.

use ir_syntax::decode::{IoFlag, IoSemantics, Receiver, captures};
use ir_syntax::ir::{Index, InstrKind, Stage};
use ir_syntax::ops::{IndexKind, Intrinsic, Memory};

use super::checker::Verdict;
use super::indices::{Access, invalid};

impl Access<'_, '_> {
    pub(super) fn check_io(&self) -> Verdict {
        self.check_captures()?;
        let index = self.index(IndexKind::io_semantics);
        let io = IoSemantics::parse(index.map_or("", |index| self.words(index)));
        if io.has(IoFlag::NoValidate) {
            return Ok(());
        }
        // RADV counts the components of a slot's upper halves from 4 on.
        let room = if io.has(IoFlag::High16Bits) { 8 } else { 4 };
        if let Some(overrun) = self.overrun(room) {
            self.cx.raise_if_recent(|| overrun)?;
        }
        let Some(index) = index else { return Ok(()) };
        if let Some(problem) = self.misplaced_flag(&io).or_else(|| self.lack_of_receiver(&io)) {
            // Stores were checked long before loads.
            match self.stored {
                Some(_) => self.cx.raise_since(24, 1, || invalid(index, problem))?,
                None => self.cx.raise_if_recent(|| invalid(index, problem))?,
            }
        }
        self.check_offset(&io, index)
    }

    fn misplaced_flag(&self, io: &IoSemantics) -> Option<String> {
        use IoFlag::*;
        let may_be_in = |wanted| self.cx.shader.header.stage.is_none_or(|stage| stage == wanted);
        let is_output = self.intrinsic.memory() == Some(Memory::Output);
        let is_vertex_fetch = self.intrinsic == Intrinsic::load_input_vertex;
        let owners: [(&[IoFlag], bool, &str); 4] = [
            (&[NoVarying, NoSysvalOutput], is_output, "an output"),
            (
                &[DualSource, FramebufferFetch, Coherent],
                is_output && may_be_in(Stage::Fragment),
                "a fragment shader's output",
            ),
            (&[HighDvec2], !is_output && may_be_in(Stage::Vertex), "a vertex shader's input"),
            (
                &[ExplicitStrict],
                is_vertex_fetch && may_be_in(Stage::Fragment),
                "a fragment shader's `load_input_vertex`",
            ),
        ];
        for (flags, _, owner) in owners.into_iter().filter(|(_, is_allowed, _)| !is_allowed) {
            if let Some(flag) = flags.iter().find(|&&flag| io.has(flag)) {
                return Some(format!("only {owner} can be `{}`", flag.word()));
            }
        }
        (io.streams != [0; 4] && !(is_output && may_be_in(Stage::Geometry)))
            .then(|| "only a geometry shader's output has vertex streams".into())
    }

    fn lack_of_receiver(&self, io: &IoSemantics) -> Option<String> {
        let (no_stage, no_hardware) = (io.has(IoFlag::NoVarying), io.has(IoFlag::NoSysvalOutput));
        // A control shader reads its own outputs.
        if !(no_stage || no_hardware) || self.cx.shader.header.stage? == Stage::TessControl {
            return None;
        }
        let is_lost = match io.receiver() {
            Receiver::NextStage => no_stage,
            Receiver::FixedFunction => no_hardware,
            Receiver::Either => no_stage && no_hardware,
        };
        (is_lost && !self.is_captured()).then(|| {
            "this output reaches neither the next stage, the hardware nor transform feedback".into()
        })
    }

    fn captures(&self) -> impl Iterator<Item = (&Index, std::ops::RangeInclusive<u8>)> {
        let indices =
            [IndexKind::io_xfb, IndexKind::io_xfb2].into_iter().filter_map(|kind| self.index(kind));
        indices.flat_map(|index| {
            captures(self.words(index)).map(move |capture| (index, capture.components))
        })
    }

    /// A capture counts only if it starts at a component that is written.
    fn is_captured(&self) -> bool {
        let first = self.number(IndexKind::component).unwrap_or(0).clamp(0, 16);
        let written = self.number(IndexKind::write_mask).unwrap_or(-1) << first;
        self.captures().any(|(_, range)| written >> (*range.start()).min(63) & 1 != 0)
    }

    fn check_captures(&self) -> Verdict {
        let mut taken = 0u16;
        for (index, range) in self.captures() {
            for component in range.take_while(|&component| component < 16) {
                if taken >> component & 1 != 0 {
                    return invalid(
                        index,
                        format!("transform feedback captures component {component} twice"),
                    )
                    .raise();
                }
                taken |= 1 << component;
            }
        }
        Ok(())
    }

    fn check_offset(&self, io: &IoSemantics, index: &Index) -> Verdict {
        let cx = self.cx;
        let Some(offset) = self.source(&["offset"]).filter(|_| io.slots == Some(1)) else {
            return Ok(());
        };
        match cx.definition(offset).map(|def| &cx.shader[def].kind) {
            None | Some(InstrKind::Const(_) | InstrKind::Phi) => Ok(()),
            _ => cx.raise_if_recent(|| {
                let message = format!(
                    "with one slot the offset is a constant, and `{}` is none",
                    cx.slice(offset.name_span)
                );
                invalid(index, message).with_note(cx.defined_here(offset))
            }),
        }
    }
}

#[cfg(test)]
mod tests {
    use super::super::probes::expect_rows;

    fn expect(stage: &str, line: &str, rows: &[(&str, &str)]) {
        for (io, words) in rows {
            expect_rows(stage, &[(&format!("{line}, io location=VARYING_SLOT_{io})"), words)]);
        }
    }

    #[test]
    fn flags_belong_to_a_stage_and_a_direction() {
        let input = "32 %9 = @load_input (%0) (component=0";
        expect(
            "FRAGMENT",
            input,
            &[
                ("VAR0 slots=1 mediump", ""),
                ("VAR0 slots=1 no_varying", "only an output"),
                ("VAR0 slots=1 no_sysval_output", "only an output"),
                ("VAR0 slots=1 dualsrc", "fragment shader's output"),
                ("VAR0 slots=1 dualsrc no_validate", ""),
                ("VAR0 slots=1 high_dvec2", "vertex shader's input"),
                ("VAR0 slots=1 explicit_strict", "load_input_vertex"),
            ],
        );
        expect("VERTEX", input, &[("VAR0 slots=1 high_dvec2", "")]);
        expect(
            "FRAGMENT",
            "32 %9 = @load_input_vertex (%0, %0) (base=0",
            &[("VAR0 slots=1 explicit_strict", "")],
        );
        let output = "32 %9 = @load_output (%0) (component=0";
        expect("FRAGMENT", output, &[("VAR0 slots=1 fbfetch coherent", "")]);
        expect(
            "VERTEX",
            output,
            &[("VAR0 slots=1 fbfetch", "`fbfetch`"), ("VAR0 slots=1 coherent", "`coherent`")],
        );
        let (store, streams) =
            ("@store_output (%1, %0) (wrmask=x", "POS slots=1 gs_streams(x=1 y=0 z=0 w=0)");
        expect("VERTEX", store, &[(streams, "vertex streams")]);
        expect("GEOMETRY", store, &[(streams, "")]);
    }

    #[test]
    fn an_output_reaches_something() {
        let store = "@store_output (%2, %0) (wrmask=xy, component=1";
        expect(
            "VERTEX",
            store,
            &[
                ("COL0 slots=1 no_varying", "reaches neither"),
                ("PSIZ slots=1 no_sysval_output", "reaches neither"),
                ("PSIZ slots=1 no_varying", ""),
                ("LAYER slots=1 no_varying", ""),
                ("LAYER slots=1 no_varying no_sysval_output", "reaches neither"),
                ("VAR0 slots=1 no_varying, xfb(component=2 buffer=0 offset=0)", ""),
                ("VAR0 slots=1 no_varying, xfb(component=0 buffer=0 offset=0)", "reaches neither"),
            ],
        );
        expect("TESS_CTRL", store, &[("PATCH0 slots=1 no_varying", "")]);
        let primitive = "@store_per_primitive_output (%1, %0, %0) (wrmask=x";
        expect("MESH", primitive, &[("VAR0 slots=1 no_varying", "reaches neither")]);
    }

    #[test]
    fn components_offsets_and_captures() {
        expect(
            "VERTEX",
            "@store_output (%2, %1) (wrmask=xy",
            &[
                ("VAR0 slots=1", "the offset is a constant"),
                ("VAR0 slots=2, component=2", ""),
                ("VAR0 slots=2, component=3", "no room"),
                ("VAR0 slots=2 high_16bits, component=6", ""),
                (
                    "VAR0 slots=2, xfb(components=0..1 buffer=0 offset=0, component=1 buffer=1 offset=0)",
                    "1 twice",
                ),
                (
                    "VAR0 slots=2, xfb(components=1..2 buffer=0 offset=0), xfb2(component=2 buffer=1 offset=0)",
                    "2 twice",
                ),
            ],
        );
    }
}
