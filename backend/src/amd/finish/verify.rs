//! Checks a finished program for hazards, without sharing the logic that mitigates them: each rule is a
//! sequence of instructions that must not occur, and is searched for backwards along every path.
//!
//! Checked: the wait states of GFX6 to GFX9, GFX10.1's scalar, `exec` and LDS hazards, `v_permlane` after
//! `v_cmpx`, GFX11's transcendental, lane mask and attribute load hazards, and GFX12's SGPR hazards.
//! Not checked: GFX11's partial forwarding, `v_wmma`, and replayed scalar loads. The emulator checks `s_waitcnt`.

use std::ops::RangeInclusive;

use rustc_hash::FxHashSet;
use smallvec::SmallVec;

use super::Code;
use super::regs::{RegSet, regs};
use crate::amd::isa::{Arg, Depctr, Format, Inst, Op, OperandType, Reg, Unit, Waitcnt};
use crate::amd::target::Gfx;

/// An instruction, with what rules ask about it.
struct Site<'a> {
    inst: &'a Inst,
    op: Op,
    unit: Unit,
    reads: RegSet,
    writes: RegSet,
    /// The SGPRs among its sources, `vcc` included.
    sgprs: RegSet,
    before: SmallVec<[usize; 2]>,
}

/// One instruction of a forbidden sequence.
struct Step {
    /// Takes the candidate, and the last instruction of the sequence.
    matches: fn(&Site, &Site) -> bool,
    /// What an instruction in between adds to the distance from the following step.
    adds: fn(&Site, &Site) -> u8,
    /// The distance at which it is harmless.
    safe: u8,
}

struct Rule {
    name: &'static str,
    generations: RangeInclusive<Gfx>,
    last: fn(&Site) -> bool,
    /// From the latest to the earliest.
    earlier: &'static [Step],
}

/// How many places one search looks at, which keeps the check linear.
const REACH: usize = 64;

/// Describes the first hazard.
pub(super) fn check(code: &Code) -> Result<(), String> {
    let sites = sites(code);
    for rule in RULES.iter().filter(|rule| rule.generations.contains(&code.machine.gfx())) {
        if let Some(last) = sites.iter().find(|site| (rule.last)(site) && completes(rule, &sites, site)) {
            return Err(format!("hazard at `{}`: {}", last.inst.text(code.machine), rule.name));
        }
    }
    Ok(())
}

fn sites(code: &Code) -> Vec<Site<'_>> {
    let mut sites: Vec<Site> = Vec::new();
    let (mut starts, mut jumps) = (Vec::new(), Vec::new());
    for block in &code.blocks {
        starts.push(sites.len());
        for placed in &block.insts {
            let inst = &placed.inst;
            let runs_on = sites.last().is_some_and(|last| !matches!(last.op, Op::s_branch | Op::s_endpgm));
            jumps.extend(placed.target().map(|target| (sites.len(), target)));
            sites.push(Site {
                inst,
                op: inst.op,
                unit: inst.op.unit(),
                reads: RegSet::of(&inst.reads(code.machine)),
                writes: RegSet::of(&inst.writes(code.machine)),
                sgprs: inst
                    .halves()
                    .flat_map(|half| &half.srcs)
                    .flat_map(|a| a.regs())
                    .filter(|&r| r < Reg::M0)
                    .collect(),
                before: runs_on.then(|| sites.len() - 1).into_iter().collect(),
            });
        }
    }
    for (from, block) in jumps {
        if let Some(target) = sites.get_mut(starts[block]) {
            target.before.push(from);
        }
    }
    sites
}

fn completes(rule: &Rule, sites: &[Site], last: &Site) -> bool {
    let mut seen = FxHashSet::default();
    // A place, the step to look for there, its distance so far, and the registers written in between.
    let mut open: Vec<_> = last.before.iter().map(|&at| (at, 0, 0, RegSet::default())).collect();
    while let Some((at, index, distance, mut rewritten)) = open.pop().filter(|_| seen.len() < REACH) {
        if !seen.insert((at, index, distance)) {
            continue;
        }
        let (site, step) = (&sites[at], &rule.earlier[index]);
        // Wait states are for a result to arrive, so one that has been replaced needs none.
        let is_replaced = site.is_vector() && regs(&site.inst.defs).all(|reg| rewritten.contains(reg));
        rewritten |= site.writes;
        if (step.matches)(site, last) && !(rule.generations == GCN && is_replaced && !site.op.writes_exec()) {
            if index + 1 == rule.earlier.len() {
                return true;
            }
            open.extend(site.before.iter().map(|&at| (at, index + 1, 0, rewritten)));
        }
        let distance = distance + (step.adds)(site, last);
        if distance < step.safe {
            open.extend(site.before.iter().map(|&at| (at, index, distance, rewritten)));
        }
    }
    false
}

impl Site<'_> {
    fn is_vector(&self) -> bool {
        self.unit == Unit::Valu || (self.unit == Unit::Interp && self.op.family() != Format::Ldsdir)
    }

    fn is_memory(&self) -> bool {
        matches!(self.unit, Unit::Vmem | Unit::Flat)
    }

    fn writes_arg(&self, arg: Arg) -> bool {
        self.writes.meets(&RegSet::of(&[arg]))
    }

    fn writes_sgpr(&self) -> bool {
        self.inst.defs.iter().any(|def| def.is_sgpr())
    }

    fn drains(&self, counter: Depctr) -> bool {
        self.op == Op::s_waitcnt_depctr && counter.get(self.inst.fields.imm) == Some(0)
    }

    fn waits_for_vgprs(&self) -> bool {
        let is_attribute_wait = self.op.family() == Format::Ldsdir && self.inst.fields.wait == 0;
        self.is_memory()
            || matches!(self.unit, Unit::Lds | Unit::Export)
            || is_attribute_wait
            || self.drains(Depctr::VA_VDST)
    }

    fn waits_for_scalar_results(&self) -> bool {
        let tests_flag = self.unit == Unit::Branch && self.op != Op::s_branch && !self.op.reads_exec();
        let is_implied = self.is_memory() || self.unit == Unit::Smem || tests_flag;
        is_implied || (self.is_vector() && self.writes_sgpr()) || self.drains(Depctr::SA_SDST)
    }

    /// The counts of a GFX10 `s_waitcnt`.
    fn waitcnt(&self) -> Option<Waitcnt> {
        (self.op == Op::s_waitcnt).then(|| Waitcnt::unpack(Gfx::Gfx10, self.inst.fields.imm))
    }

    fn drains_stores(&self) -> bool {
        self.op == Op::s_waitcnt_vscnt && self.inst.fields.imm == 0
    }
}

const fn wait_states(safe: u8, matches: fn(&Site, &Site) -> bool) -> Step {
    Step {
        matches,
        safe,
        adds: |site, _| 1 + if site.op == Op::s_nop { site.inst.fields.imm as u8 & 7 } else { 0 },
    }
}

/// A step that only a particular instruction in between makes harmless.
macro_rules! unless {
    ($matches:expr, |$site:ident, $last:pat_param| $closes:expr) => {
        Step { matches: $matches, adds: |$site, $last| u8::from($closes), safe: 1 }
    };
}

const GCN: RangeInclusive<Gfx> = Gfx::Gfx6..=Gfx::Gfx9;
const RDNA1: RangeInclusive<Gfx> = Gfx::Gfx10..=Gfx::Gfx10;
const BRANCH: Step = unless!(|site, _| site.unit == Unit::Branch, |site, _| ends_access_pair(site));
const VECTOR_READ: Step =
    unless!(|site, last| site.is_vector() && site.sgprs.meets(&last.sgprs), |_site, _| false);
const PERMLANE_AFTER_CMPX: &[Step] =
    &[unless!(|site, _| site.is_vector() && site.op.writes_exec(), |site, _| site.is_vector())];

fn ends_access_pair(site: &Site) -> bool {
    site.is_memory() || site.unit == Unit::Lds || site.drains_stores()
}

fn only_sgpr(site: &Site) -> bool {
    site.inst.srcs.iter().filter(|arg| arg.is_sgpr()).count() == 1
}

static RULES: &[Rule] = &[
    Rule {
        name: "memory reads an SGPR that the vector ALU has just written",
        generations: GCN,
        last: |site| site.is_memory(),
        earlier: &[wait_states(5, |site, last| site.is_vector() && site.writes.meets(&last.sgprs))],
    },
    Rule {
        name: "a scalar load reads an SGPR that the vector ALU has just written",
        generations: Gfx::Gfx6..=Gfx::Gfx6,
        last: |site| site.unit == Unit::Smem,
        earlier: &[wait_states(4, |site, last| site.is_vector() && site.writes.meets(&last.sgprs))],
    },
    Rule {
        name: "the vector ALU has just written the lane number",
        generations: GCN,
        last: |site| matches!(site.op, Op::v_readlane_b32 | Op::v_writelane_b32),
        earlier: &[wait_states(4, |site, last| site.is_vector() && site.writes_arg(last.inst.srcs[1]))],
    },
    Rule {
        name: "the vector ALU has just written vcc",
        generations: GCN,
        last: |site| matches!(site.op, Op::v_div_fmas_f32 | Op::v_div_fmas_f64),
        earlier: &[wait_states(4, |site, _| site.is_vector() && site.writes.contains(Reg::VCC))],
    },
    Rule {
        name: "DPP reads a VGPR that was just written",
        generations: GCN,
        last: |site| site.inst.fields.dpp.is_some(),
        earlier: &[wait_states(2, |site, last| site.is_vector() && site.writes_arg(last.inst.srcs[0]))],
    },
    Rule {
        name: "DPP follows a vector write to exec",
        generations: GCN,
        last: |site| site.inst.fields.dpp.is_some(),
        earlier: &[wait_states(5, |site, _| site.is_vector() && site.writes.contains(Reg::EXEC))],
    },
    Rule {
        name: "a message or GDS reads m0 right after it was written",
        generations: GCN,
        last: |site| site.op == Op::s_sendmsg || site.inst.fields.gds,
        earlier: &[wait_states(1, |site, _| site.unit == Unit::Salu && site.writes.contains(Reg::M0))],
    },
    Rule {
        name: "interpolation reads m0 right after it was written",
        generations: Gfx::Gfx9..=Gfx::Gfx9,
        last: |site| site.unit == Unit::Interp,
        earlier: &[wait_states(1, |site, _| site.unit == Unit::Salu && site.writes.contains(Reg::M0))],
    },
    Rule {
        name: "the data of a wide store is overwritten at once",
        generations: GCN,
        last: |site| site.is_vector(),
        earlier: &[wait_states(1, |site, last| {
            let is_affected = site.unit == Unit::Flat
                || (site.unit == Unit::Vmem && site.inst.srcs.get(2).is_some_and(|a| a.is_constant()));
            is_affected && site.inst.data().dwords() > 2 && last.writes_arg(site.inst.data())
        })],
    },
    Rule {
        name: "a scalar instruction overwrites an SGPR that memory may not have read",
        generations: RDNA1,
        last: |site| matches!(site.unit, Unit::Salu | Unit::Smem),
        earlier: &[unless!(
            |site, last| (site.is_memory() || site.unit == Unit::Lds) && site.reads.meets(&last.writes),
            |site, _| site.is_vector()
                || site.drains(Depctr::VM_VSRC)
                || site.drains_stores()
                || site.waitcnt().is_some_and(|counts| counts.vm == 0 || counts.lgkm == 0)
        )],
    },
    Rule {
        name: "the vector ALU overwrites an SGPR that a scalar load may not have read",
        generations: RDNA1,
        last: |site| site.is_vector() && site.writes_sgpr(),
        earlier: &[unless!(
            |site, last| site.unit == Unit::Smem && site.reads.meets(&last.writes),
            |site, _| site.unit == Unit::Salu || site.waitcnt().is_some_and(|counts| counts.lgkm == 0)
        )],
    },
    Rule {
        name: "the vector ALU overwrites exec after the scalar ALU read it",
        generations: RDNA1,
        last: |site| site.is_vector() && site.writes.contains(Reg::EXEC),
        earlier: &[unless!(
            |site, _| site.unit == Unit::Salu && site.reads.contains(Reg::EXEC),
            |site, _| site.drains(Depctr::SA_SDST) || (site.is_vector() && site.writes_sgpr())
        )],
    },
    Rule {
        name: "LDS follows memory across a branch",
        generations: RDNA1,
        last: |site| site.unit == Unit::Lds,
        earlier: &[BRANCH, unless!(|site, _| site.is_memory(), |site, _| ends_access_pair(site))],
    },
    Rule {
        name: "memory follows LDS across a branch",
        generations: RDNA1,
        last: |site| site.is_memory(),
        earlier: &[BRANCH, unless!(|site, _| site.unit == Unit::Lds, |site, _| ends_access_pair(site))],
    },
    Rule {
        name: "v_permlane follows v_cmpx",
        generations: RDNA1,
        last: |site| site.op.name().starts_with("v_permlane"),
        earlier: PERMLANE_AFTER_CMPX,
    },
    Rule {
        name: "v_permlane follows v_cmpx",
        generations: Gfx::Gfx11..=Gfx::Gfx12,
        last: |site| site.op.name().starts_with("v_permlane"),
        earlier: PERMLANE_AFTER_CMPX,
    },
    Rule {
        name: "a transcendental result is read too early",
        generations: Gfx::Gfx11..=Gfx::Gfx11,
        last: |site| site.is_vector(),
        earlier: &[Step {
            matches: |site, last| site.op.is_transcendental() && site.writes.meets(&last.reads),
            // Six vector instructions are enough, and so are two transcendental ones.
            adds: |site, _| match site.is_vector() {
                true if site.op.is_transcendental() => 3,
                true => 1,
                false => 6 * u8::from(site.waits_for_vgprs()),
            },
            safe: 6,
        }],
    },
    Rule {
        name: "a lane mask is read after the scalar ALU overwrote it",
        generations: Gfx::Gfx11..=Gfx::Gfx11_5,
        last: |site| (site.is_vector() || site.unit == Unit::Salu) && only_sgpr(site),
        earlier: &[
            unless!(|site, last| site.unit == Unit::Salu && site.writes.meets(&last.sgprs), |site, _| site
                .waits_for_scalar_results()),
            unless!(
                |site, last| {
                    let mask = site
                        .inst
                        .srcs
                        .last()
                        .filter(|_| site.op.src_types().last() == Some(&OperandType::Mask));
                    mask.is_some_and(|&mask| mask.dwords() == 2 && RegSet::of(&[mask]) == last.sgprs)
                },
                |site, _| site.is_vector() && site.sgprs != RegSet::default()
            ),
        ],
    },
    Rule {
        name: "an attribute load overtakes a vector instruction that uses its VGPR",
        generations: Gfx::Gfx11..=Gfx::Gfx12,
        last: |site| site.op.family() == Format::Ldsdir && site.inst.fields.wait > 0,
        earlier: &[Step {
            matches: |site, last| {
                site.is_vector() && (site.reads.meets(&last.writes) || site.writes.meets(&last.writes))
            },
            // Scaled so that as many instructions as the load waits for make the safe distance.
            adds: |site, last| match site.is_vector() {
                true => 120u8.div_ceil(last.inst.fields.wait),
                false => 120 * u8::from(site.waits_for_vgprs()),
            },
            safe: 120,
        }],
    },
    Rule {
        name: "an SGPR that the vector ALU once read is read right after a scalar write",
        generations: Gfx::Gfx12..=Gfx::Gfx12,
        last: |site| (site.is_vector() || site.unit == Unit::Salu) && only_sgpr(site),
        earlier: &[
            Step {
                matches: |site, last| site.unit == Unit::Salu && site.writes.meets(&last.sgprs),
                adds: |site, _| {
                    if site.waits_for_scalar_results() { 10 } else { u8::from(site.unit == Unit::Salu) }
                },
                safe: 10,
            },
            VECTOR_READ,
        ],
    },
];
