//! Finds which instructions of a driver's code compute the same as those of another compilation of
//! the shader, the guide, whose lines are known. It knows nothing of NIR.
//!
//! 1. [`Flow`] recovers the data flow of each from its registers.
//! 2. `lift` turns that into terms, in which fusing, scalar or vector units, copies and spills
//!    make no difference.
//! 3. `matching` pairs the terms that have equal values.
//! 4. `attribution` gives each instruction the lines of its terms' partners.

mod attribution;
mod fingerprint;
mod flow;
mod lift;
mod matching;
mod shapes;
mod terms;

use smallvec::SmallVec;

pub use flow::{Definition, Flow, Live};
pub use lift::opcodes::does_work;

/// How an instruction stands to its lines.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Relation {
    /// Its result equals theirs for every input.
    Computes,
    /// It has their place in the data flow, but we cannot show that the results are equal.
    Probably,
    /// It copies, spills, waits or branches for their sake.
    Serves,
    /// It belongs to the shader as a whole, as `s_endpgm` does.
    Shader,
    Untraced,
    /// It is in the other part of two merged stages.
    OtherStage,
}

impl Relation {
    /// As JSON has it.
    pub fn name(self) -> &'static str {
        match self {
            Relation::Computes => "computes",
            Relation::Probably => "probably",
            Relation::Serves => "serves",
            Relation::Shader => "shader",
            Relation::Untraced => "untraced",
            Relation::OtherStage => "other-stage",
        }
    }
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Trace<Line> {
    pub relation: Relation,
    /// Those of its results come before those that were fused into it.
    pub lines: SmallVec<[Line; 2]>,
    /// The line whose value each half of a pair is known to compute.
    pub results: [Option<Line>; 2],
}

/// One trace for each instruction of `driver`. `origins` has the lines of both halves of each
/// instruction of `guide`.
pub fn trace<Line: Copy + Eq>(
    driver: &Flow,
    guide: &Flow,
    origins: &[[Option<Line>; 2]],
    poll: &dyn Fn(),
) -> Vec<Trace<Line>> {
    let have_same_loops = driver.loop_headers().len() == guide.loop_headers().len();
    let [theirs, ours] = [driver, guide].map(|flow| lift::lift(flow, have_same_loops, poll));
    let matches = matching::pair(&theirs, &ours, poll);
    attribution::attribute(driver, &theirs, &ours, &matches, origins)
}
