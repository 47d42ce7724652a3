//! Ties the statistics in a log to the dumps that they are about.
//!
//! Statistics name only their stage, and follow a whole pipeline, or whatever other threads printed
//! meanwhile. So each dump waits for its own, and gets them if no other that waits could.

use std::ops::RangeInclusive;

use ir_syntax::ir::Stage;
use ir_syntax::log::{self, Company, Driver, Statistics};

use crate::parsed::Parsed;

/// A dump that this many have overtaken is not going to get statistics. This bounds the work.
const MAX_WAITING: usize = 256;

/// What tells one dump from another.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) struct Dump {
    /// `None` if it waits for no statistics.
    stage: Option<Stage>,
    source_hash: Option<String>,
    /// The bytes of its own disassembly, without and with the padding at the end.
    code_size: Option<RangeInclusive<u32>>,
    /// Of its own disassembly.
    instructions: Option<usize>,
    has_debug_info: bool,
}

impl Dump {
    pub(crate) fn new(section: &str) -> Self {
        let header = Parsed::new(section[..section.find("impl ").unwrap_or(0)].to_owned()).shader;
        let hash = ["source_blake3", "source_sha1"].iter().find_map(|it| header.header_field(it));
        let is_filled_in = |hash: &&str| hash.contains(|c: char| c.is_ascii_hexdigit() && c != '0');
        let code = if log::has_one_listing(section) { log::driver_code(section) } else { vec![] };
        let bytes = |lines: usize| code[..lines].iter().map(|it| 4 * it.words.len() as u32).sum();
        let last = code.iter().rposition(|line| line.text != "s_code_end");
        Dump {
            stage: header.header.stage.filter(|_| header.header_field("name") != Some("gs_copy")),
            source_hash: hash.filter(is_filled_in).map(str::to_owned),
            code_size: last.map(|last| bytes(last + 1)..=bytes(code.len())),
            instructions: last.map(|last| last + 1),
            has_debug_info: section.contains("    // 0x"),
        }
    }

    pub(crate) fn stage(&self) -> Option<Stage> {
        self.stage
    }

    /// `None` if only the order of the log can tell. radeonsi's code size is not that of a listing.
    fn has_size_in(&self, statistics: &Statistics) -> Option<bool> {
        let size = statistics.figure("Code size").filter(|_| statistics.driver == Driver::Radv)?;
        Some(self.code_size.as_ref()?.contains(&size))
    }

    /// ACO counts each marker of a source location as an instruction that takes a cycle.
    fn without_markers(&self, mut statistics: Statistics) -> Statistics {
        const INFLATED: [&str; 3] = ["Instructions", "Latency", "Inverse Throughput"];
        if self.has_debug_info {
            statistics.fields.retain(|(name, _)| !INFLATED.contains(&name.as_str()));
            let counted = self.instructions.map(|count| (INFLATED[0].into(), count.to_string()));
            statistics.fields.extend(counted);
        }
        statistics
    }

    fn may_own(&self, statistics: &Statistics) -> bool {
        self.stage == Some(statistics.stage)
            && self.has_size_in(statistics) != Some(false)
            && self
                .source_hash
                .as_ref()
                .zip(statistics.source_hash.as_ref())
                .is_none_or(|(a, b)| a == b)
    }
}

/// The statistics of each section's dump. `printed` has those that stand in each section, and
/// `dumps` is asked only if there are any.
pub(crate) fn assign(
    printed: &[&[Statistics]],
    dumps: impl FnOnce() -> Vec<Dump>,
) -> Vec<Option<Statistics>> {
    let owned = vec![None; printed.len()];
    let mut all = printed.iter().copied().flatten();
    if all.clone().next().is_none() {
        return owned;
    }
    // A block adds variants, prologs and epilogs to what the line has said of the shader itself.
    let has_lines = all.any(|it| it.is_one_line);
    let is_wanted = |it: &Statistics| it.is_one_line || !has_lines || it.driver == Driver::Radv;
    let dumps = dumps();
    let mut queue =
        Queue { dumps: &dumps, owned, waiting: vec![], contested: vec![], by_order: vec![] };
    for (section, &in_section) in printed.iter().enumerate() {
        queue.add(section);
        for (at, statistics) in in_section.iter().enumerate().filter(|(_, it)| is_wanted(it)) {
            match statistics.driver {
                Driver::Radv => queue.radv(statistics, in_section[..at].last().map(|it| it.stage)),
                Driver::Radeonsi => queue.radeonsi(statistics, section),
            }
        }
    }
    let owners = queue.owned.into_iter().zip(&dumps);
    owners.map(|(statistics, dump)| Some(dump.without_markers(statistics?))).collect()
}

#[derive(Clone, Copy)]
struct Waiting {
    section: usize,
    /// It took the place of a dump that we took for the same shader before some pass.
    has_replaced: bool,
}

struct Queue<'a> {
    dumps: &'a [Dump],
    owned: Vec<Option<Statistics>>,
    waiting: Vec<Waiting>,
    /// The stage of each set of statistics that is of one of several waiting dumps.
    contested: Vec<Stage>,
    /// The owners for which only the order of the log speaks.
    by_order: Vec<Waiting>,
}

impl Queue<'_> {
    fn add(&mut self, section: usize) {
        let dump = &self.dumps[section];
        if dump.stage.is_none() {
            return;
        }
        let is_earlier_form = |it: &Waiting| {
            let earlier = &self.dumps[it.section];
            earlier.stage == dump.stage
                && earlier.code_size.is_none()
                && (earlier.source_hash.is_none() || earlier.source_hash == dump.source_hash)
        };
        let replaced = self.waiting.iter().rposition(is_earlier_form);
        if let Some(gone) = replaced.or((self.waiting.len() == MAX_WAITING).then_some(0)) {
            self.waiting.remove(gone);
        }
        self.waiting.push(Waiting { section, has_replaced: replaced.is_some() });
    }

    /// RADV prints a pipeline's blocks in the order of its stages, and none for a stage that it
    /// merged into the next. `above` is the stage of the block before.
    fn radv(&mut self, statistics: &Statistics, above: Option<Stage>) {
        let merged = match (above, statistics.stage) {
            // The second is the copy shader's.
            (Some(Stage::Geometry), Stage::Geometry) => return,
            (Some(Stage::Vertex), _) | (Some(Stage::TessEval), Stage::Geometry) => None,
            (Some(Stage::TessControl), Stage::Geometry) => Some(Stage::TessEval),
            (_, Stage::TessControl | Stage::Geometry) => Some(Stage::Vertex),
            _ => None,
        };
        if let Some(stage) = merged {
            self.settle_one_of(stage);
        }
        let mut statistics = statistics.clone();
        statistics.company = merged.map(|_| Company::PreviousStage);
        self.claim(statistics);
    }

    fn radeonsi(&mut self, statistics: &Statistics, section: usize) {
        // A merged shader that is compiled in one piece has the NIR of both stages, and no sign
        // that it is one. Two threads would print the same.
        let may_be_merged = |it: &Waiting| {
            it.section + 1 >= section
                && matches!(
                    (self.dumps[it.section].stage, statistics.stage),
                    (Some(Stage::Vertex), Stage::TessControl | Stage::Geometry)
                        | (Some(Stage::TessEval), Stage::Geometry)
                )
        };
        let mut statistics = statistics.clone();
        if statistics.company < Some(Company::PreviousStage)
            && self.waiting.iter().any(may_be_merged)
        {
            statistics.fields.clear();
        }
        self.claim(statistics);
    }

    fn claim(&mut self, statistics: Statistics) {
        let may_own = |&at: &usize| self.dumps[self.waiting[at].section].may_own(&statistics);
        match Vec::from_iter((0..self.waiting.len()).filter(may_own))[..] {
            [] => self.distrust_order(&statistics),
            [only] => {
                let owner = self.waiting.remove(only);
                let is_proven = self.dumps[owner.section].has_size_in(&statistics).is_some();
                self.drop_settled(statistics.stage);
                if !is_proven {
                    self.by_order.push(owner);
                }
                // For a ray tracing shader, RADV prints all of that stage in the pipeline.
                let is_sure = is_proven || !is_ray_tracing(statistics.stage);
                self.owned[owner.section] =
                    Some(statistics).filter(|it| is_sure && !it.fields.is_empty());
            }
            _ => self.settle_one_of(statistics.stage),
        }
    }

    /// One of the stage's waiting dumps has had its statistics.
    fn settle_one_of(&mut self, stage: Stage) {
        self.contested.push(stage);
        self.drop_settled(stage);
    }

    fn drop_settled(&mut self, stage: Stage) {
        let is_of_stage = |it: &Waiting| self.dumps[it.section].stage == Some(stage);
        let settled = self.contested.iter().filter(|&&it| it == stage).count();
        if settled >= self.waiting.iter().filter(|it| is_of_stage(it)).count() {
            self.waiting.retain(|it| !is_of_stage(it));
            self.contested.retain(|&it| it != stage);
        }
    }

    /// Statistics that no dump waits for show that earlier ones may have gone to the wrong dump.
    /// With a hash they are a further variant's, which matters only if that source had two dumps.
    fn distrust_order(&mut self, statistics: &Statistics) {
        let is_suspect = |it: &mut Waiting| {
            self.dumps[it.section].may_own(statistics)
                && (it.has_replaced || statistics.source_hash.is_none())
        };
        for suspect in self.by_order.extract_if(.., is_suspect) {
            self.owned[suspect.section] = None;
        }
    }
}

fn is_ray_tracing(stage: Stage) -> bool {
    use Stage::*;
    matches!(stage, RayGen | AnyHit | ClosestHit | Miss | Intersection | Callable)
}
