//! ACO's programs from the corpus, with their waits and hints taken out and put back.

use std::collections::BTreeMap;

use amd_isa::{Inst, Op, Unit, decode};
use nir::Origin;

use super::*;
use crate::corpus;

/// The hints and waits by kind; anything else is `None`.
fn kind(inst: &Inst) -> Option<&'static str> {
    match inst.op {
        Op::s_delay_alu | Op::s_clause | Op::s_nop | Op::v_nop | Op::s_waitcnt_depctr => {
            Some(inst.op.name())
        }
        op => op
            .name()
            .starts_with("s_wait")
            .then_some("s_waitcnt")
            .filter(|_| op != Op::s_wait_event),
    }
}

/// ACO's program as the register allocator would have handed it over.
fn stripped(shader: &corpus::Shader) -> Code {
    let machine = shader.machine;
    let (mut starts, mut offset) = (Vec::new(), 0);
    for line in &shader.lines {
        starts.extend(line.starts_block.then_some(offset));
        offset += line.words.len();
    }
    let (mut blocks, mut offset) = (Vec::<CodeBlock>::new(), 0usize);
    for line in &shader.lines {
        blocks.extend(line.starts_block.then(CodeBlock::default));
        offset += line.words.len();
        let inst = decode(machine, &line.words).unwrap().0;
        let insts = &mut blocks.last_mut().unwrap().insts;
        if matches!(inst.op, Op::s_barrier | Op::s_barrier_signal) {
            insts.push(Placed::order_in_workgroup(
                Pending { lds: true, ..Pending::default() },
                Origin::NONE,
            ));
        }
        if inst.op.unit() == Unit::Branch {
            let target = offset.wrapping_add_signed((inst.fields.imm as i16).into());
            insts.push(Placed::branch(
                inst.op,
                starts.partition_point(|&start| start <= target) - 1,
                Origin::NONE,
            ));
        } else if kind(&inst).is_none() {
            insts.push(Placed::new(inst, Origin::NONE));
        }
    }
    Code { machine, blocks, constant_data: Vec::new(), has_markers: false }
}

#[test]
#[ignore = "needs NIR_CORPUS"]
fn corpus_waits_and_hints_are_as_many_as_acos() {
    // By chip and kind: ACO's count, ours in ACO's order, and ours after scheduling again.
    let mut counts: BTreeMap<(&str, &str), [usize; 3]> = BTreeMap::new();
    for shader in &recent_shaders() {
        let mut tally = |column: usize, inst: &Inst| {
            for kind in kind(inst).into_iter().chain(["all"]) {
                counts.entry((shader.machine.chip.name, kind)).or_default()[column] += 1;
            }
        };
        // Most of ACO's `s_nop`s align loops, which we do only when assembling.
        let theirs = shader.lines.iter().map(|line| decode(shader.machine, &line.words).unwrap().0);
        theirs.filter(|inst| inst.op != Op::s_nop).for_each(|inst| tally(0, &inst));
        let (mut as_is, mut again) = (stripped(shader), stripped(shader));
        schedule::schedule(&mut again);
        for (column, code) in [(1, &mut as_is), (2, &mut again)] {
            insert_waits_and_hints(code);

            code.insts().for_each(|inst| tally(column, inst));
        }
    }
    for ((chip, kind), [theirs, ours, again]) in &counts {
        println!("{chip:8} {kind:17} {theirs:7} {ours:7} {again:7}");
    }
    for (key, [theirs, ours, again]) in counts.into_iter().filter(|((_, kind), _)| *kind == "all") {
        assert!(
            ours.abs_diff(theirs).max(again.abs_diff(theirs)) * 50 < theirs,
            "{key:?} is off by more than 2%"
        );
    }
}

/// Mesa 22.3 inserted its waits by other rules.
fn recent_shaders() -> Vec<corpus::Shader> {
    let is_recent = |shader: &corpus::Shader| shader.path.iter().all(|part| part != "22.3");
    corpus::shaders().into_iter().filter(is_recent).collect()
}
