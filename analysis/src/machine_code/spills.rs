//! Why a line spills, and what that costs.

use backend::{GcnFigures, Pressure, Spill};
use ir_syntax::ir::InstrId;

use super::MachineCode;
use super::figures::gcn;
use crate::markdown::{self, count, enumerate};

const DWORD_BYTES: u32 = 4;

impl MachineCode {
    /// Markdown on the spills of `lines`, for which [`backend::LineFacts::spills`] holds.
    pub(crate) fn explain_spills(&self, lines: impl Fn(InstrId) -> bool) -> String {
        let figures = gcn(self.compiled());
        let all = figures.map_or(&[][..], |figures| &figures.spills);
        let own: Vec<_> = all.iter().filter(|it| it.line.is_some_and(&lines)).copied().collect();
        let Some(figures) = figures.filter(|_| !own.is_empty()) else {
            return "The line **spills** or reloads.".to_owned();
        };
        let moves = [(false, "**spills**"), (true, "**reloads**")].map(|(is_reload, verb)| {
            let moved = own.iter().filter(|spill| spill.is_reload == is_reload);
            let mut names: Vec<_> = moved.filter_map(|spill| spill.value).collect();
            names.sort_unstable();
            names.dedup();
            let names = names.into_iter().map(|it| markdown::code(self.placed.value_name(it)));
            let has_nameless = own.iter().any(|it| it.is_reload == is_reload && it.value.is_none());
            let nameless = has_nameless.then(|| "the compiler's temporaries".to_owned());
            let names: Vec<_> = names.chain(nameless).collect();
            (!names.is_empty()).then(|| format!("{verb} {}", enumerate(&names)))
        });
        let moves: Vec<_> = moves.into_iter().flatten().collect();
        let repeats = match own.iter().filter(|spill| spill.is_in_loop).count() {
            0 => "",
            looped if looped == own.len() => ", on every pass through the loop",
            _ => ", some of them on every pass through the loop",
        };
        format!(
            "The line {}, because {}. That takes {}{repeats}.",
            moves.join(", and "),
            cause(figures, size(&own)),
            cost(size(&own), self.compiled().wave)
        )
    }

    /// A plain sentence on all of the shader's spills.
    pub(super) fn total_spill_cost(&self, figures: &GcnFigures) -> Option<String> {
        let all = Some(size(&figures.spills)).filter(|_| !figures.spills.is_empty())?;
        let looped = size(figures.spills.iter().filter(|spill| spill.is_in_loop));
        let in_loops = match looped.vgprs + looped.sgprs {
            0 => "none".to_owned(),
            number => number.to_string(),
        };
        Some(format!(
            "Spilled values take {}; {in_loops} of them in loops.",
            cost(all, self.compiled().wave)
        ))
    }
}

fn size<'a>(spills: impl IntoIterator<Item = &'a Spill>) -> Pressure {
    spills.into_iter().map(|spill| spill.size).sum()
}

fn cause(figures: &GcnFigures, moved: Pressure) -> String {
    let (demand, room) = (figures.demand, figures.room);
    let files = [
        ("VGPR", moved.vgprs, demand.vgprs, room.vgprs),
        ("SGPR", moved.sgprs, demand.sgprs, room.sgprs),
    ];
    let short = files.into_iter().filter(|&(_, moved, demand, room)| moved > 0 && demand > room);
    let causes: Vec<_> = short
        .map(|(file, _, demand, room)| {
            format!("the peak needs {} where there is room for {room}", count(demand, file))
        })
        .collect();
    match causes.is_empty() {
        true => "a call to another shader may overwrite any register".to_owned(),
        false => causes.join(" and "),
    }
}

fn cost(moved: Pressure, wave: u8) -> String {
    let bytes = DWORD_BYTES * u32::from(wave);
    let parts = [
        (moved.vgprs > 0).then(|| {
            format!(
                "{} on scratch memory, at {bytes} bytes a wave",
                count(moved.vgprs, "instruction")
            )
        }),
        (moved.sgprs > 0).then(|| {
            format!("{} between an SGPR and a lane of a VGPR", count(moved.sgprs, "move"))
        }),
    ];
    parts.into_iter().flatten().collect::<Vec<_>>().join(", and ")
}
