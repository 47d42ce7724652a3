//! Two forms of a shader, the inputs that they are tried on, and one run of either.

use std::cell::Cell;
use std::sync::Arc;

use ir_syntax::ir::{InstrKind, Shader, Stage};
use ir_syntax::ops::Fact;
use nir::interpreter::{self, Observer, Options, Prepared, Report};
use rustc_hash::FxHashMap;
use world::{Choice, Constants, Convention, Datum, Floats, Grid, Place, Seeded, mix};

use super::lens::{Lens, Touched, View};
use super::{AFTER, BEFORE};
use crate::Error;

const MAX_INVOCATIONS: u32 = 1024;
/// A quad, or as many vertices.
const GRAPHICS_INVOCATIONS: u32 = 4;
pub(super) const STEP_LIMIT: u32 = 1_000_000;

/// The range of floats, the bound of integers, and the shares of constants and of special values.
/// Ordinary inputs come first, as a large shader gets no further.
const SCHEDULE: [(Floats, u64, u8, u8); 13] = [
    (Floats::Unit, 4, 0, 0),
    (Floats::Signed, 8, 0, 0),
    (Floats::Signed, 4, 64, 0),
    (Floats::Unit, 2, 0, 16),
    (Floats::Wide, 16, 0, 0),
    (Floats::Unit, 3, 96, 0),
    (Floats::Coarse, 4, 32, 48),
    (Floats::WidePositive, 64, 0, 0),
    (Floats::Signed, 2, 192, 0),
    (Floats::Coarse, 3, 0, 0),
    (Floats::Signed, 4, 32, 176),
    (Floats::Signed, 256, 32, 8),
    (Floats::Tied, 2, 0, 0),
];

pub(super) fn choice(seed: u64, trial: usize, constants: &Arc<Constants>) -> Choice {
    let (floats, integers_below, constant_share, special_share) = SCHEDULE[trial % SCHEDULE.len()];
    let (seed, constants) = (mix((seed, trial)), constants.clone());
    Choice {
        integers_below,
        constant_share,
        special_share,
        constants,
        ..Choice::plain(seed, floats)
    }
}

/// The same where no driver's layout is known, so that any integer may be an address or an offset.
pub(super) fn world(seed: u64, trial: usize, constants: &Arc<Constants>) -> Seeded {
    let integer_step = if trial % 5 == 4 { 64 } else { 1 };
    Seeded::new(Choice { integer_step, ..choice(seed, trial, constants) })
}

/// What runs together: a workgroup or two, a patch, a quad or a few vertices.
pub(super) fn grid(forms: &[&Prepared]) -> Result<Grid, String> {
    let (shader, stage) = (forms[0].shader, forms[0].stage);
    let crosses_lanes = forms
        .iter()
        .flat_map(|form| &form.shader.instrs)
        .any(|instr| matches!(instr.kind, InstrKind::Intrinsic(op, _) if op.is(Fact::CrossLane)));
    let fixed = forms.iter().find_map(|form| form.shader.header.subgroup_size);
    // Code that was lowered for 64 lanes also works with 32, and not the other way round.
    let lanes =
        fixed.filter(|it| (4..=64).contains(it)).unwrap_or(if crosses_lanes { 32 } else { 64 });
    let has_workgroup = matches!(stage, Stage::Compute | Stage::Kernel | Stage::Task | Stage::Mesh);
    let patch = || shader.header_field("tcs_vertices_out")?.parse().ok().filter(|&it| it > 0);
    let workgroup_size = match stage {
        _ if has_workgroup => {
            let mut sizes = forms.iter().filter_map(|form| form.shader.header.workgroup_size);
            sizes.find(|size| !size.contains(&0)).unwrap_or([GRAPHICS_INVOCATIONS, 1, 1])
        }
        Stage::TessControl => [patch().unwrap_or(3), 1, 1],
        _ if crosses_lanes => [lanes, 1, 1],
        _ => [GRAPHICS_INVOCATIONS, 1, 1],
    };
    let invocations = workgroup_size.into_iter().fold(1, u32::saturating_mul);
    if invocations > MAX_INVOCATIONS {
        return Err(format!("a workgroup has more than {MAX_INVOCATIONS} invocations"));
    }
    let groups =
        if matches!(stage, Stage::Compute | Stage::Kernel) && invocations <= 64 { 2 } else { 1 };
    Ok(Grid { lanes: lanes as usize, groups, workgroup_size, convention: Convention::default() })
}

pub(super) struct Pair<'a> {
    pub(super) forms: [Prepared<'a>; 2],
    pub(super) grid: Grid,
    pub(super) constants: Arc<Constants>,
    /// The instructions that all runs so far have taken, counted for each lane.
    pub(super) work: Cell<u64>,
    poll: &'a dyn Fn(),
}

/// What one run left behind.
pub(super) struct Run {
    pub(super) written: FxHashMap<Place, Datum>,
    pub(super) touched: Touched,
    pub(super) report: Report,
}

/// One side in one world. It can be run again with noise or under an observer.
#[derive(Clone, Copy)]
pub(super) struct Setup<'s> {
    pub(super) side: usize,
    pub(super) inputs: &'s Seeded,
    pub(super) view: View<'s>,
    pub(super) step_limit: u32,
}

impl<'a> Pair<'a> {
    pub(super) fn new(shaders: [&'a Shader; 2], poll: &'a dyn Fn()) -> Result<Self, String> {
        let mut forms = shaders.map(Prepared::new);
        Prepared::share_variables(&mut forms);
        if forms[BEFORE].stage != forms[AFTER].stage {
            return Err("the two are of different stages".to_owned());
        }
        let [mut constants, more] = forms.each_ref().map(Prepared::constants);
        constants.floats.extend(more.floats);
        constants.integers.extend(more.integers);
        let grid = grid(&forms.each_ref())?;
        Ok(Pair { forms, grid, constants: Arc::new(constants), work: Cell::new(0), poll })
    }

    pub(super) fn run(
        &self,
        setup: Setup,
        noise: Option<u64>,
        observer: Option<Observer>,
    ) -> Result<Run, Error> {
        (self.poll)();
        let options = Options {
            step_limit: setup.step_limit,
            runs_dead_code: false,
            special_floats_are_undefined: setup.side == BEFORE,
            races_are_undefined: setup.side == BEFORE,
            noise,
            observer,
            poll: self.poll,
            ..Options::default()
        };
        let mut lens = Lens::new(setup.inputs.fresh(), setup.view);
        let report = interpreter::run(&self.forms[setup.side], &self.grid, &mut lens, &options);
        let steps = match &report {
            Err(error) if !interpreter::is_endless(error) => 0,
            Err(_) => setup.step_limit.into(),
            Ok(report) => report.steps,
        };
        let width = self.grid.invocations().min(self.grid.lanes as u32);
        self.work.set(self.work.get() + (steps + 16) * u64::from(width));
        let (written, touched) = lens.finish();
        Ok(Run { written, touched, report: report? })
    }
}
