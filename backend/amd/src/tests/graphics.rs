//! Graphics operations, which nothing here can run, against the instructions that ACO chose for the
//! same NIR.

use std::collections::BTreeSet;

use amd_isa::{Fields, Format, Inst, Machine, Op, decode};

use crate::corpus;

/// What an image, interpolation or export instruction does, apart from its registers and its waits.
fn meaning(inst: &Inst) -> Option<String> {
    let Fields {
        dmask,
        dim,
        da,
        unrm,
        a16,
        d16,
        tfe,
        target,
        enable,
        compr,
        done,
        vm,
        attribute,
        channel,
        high,
        ..
    } = inst.fields;
    let op = inst.op;
    Some(match op.family() {
        Format::Mimg => {
            format!("{op:?} {dmask:#x} {dim:?} da={da} unrm={unrm} a16={a16} d16={d16} tfe={tfe}")
        }
        Format::Exp => format!("exp {target} {enable:#x} compr={compr} done={done} vm={vm}"),
        Format::Vintrp | Format::Ldsdir => format!("{op:?} {attribute}.{channel} high={high}"),
        _ if op.name().starts_with("v_cube")
            || op.name().contains("_format_")
            || op == Op::s_sendmsg =>
        {
            format!("{op:?} {}", inst.fields.imm)
        }
        _ => return None,
    })
}

fn meanings<'a>(machine: Machine, encodings: impl Iterator<Item = &'a [u32]>) -> BTreeSet<String> {
    encodings.filter_map(|words| meaning(&decode(machine, words).ok()?.0)).collect()
}

#[test]
#[ignore = "needs NIR_CORPUS"]
fn corpus_graphics_instructions_are_those_of_aco() {
    let (mut compared, mut differences) = (0, Vec::new());
    for theirs in corpus::shaders() {
        let path = theirs.path.to_str().unwrap();
        let is_graphics = path.contains(".frag") || path.contains(".vert");
        // Earlier releases do not print the dimension of a texture.
        if !is_graphics || !path.contains("26.1") {
            continue;
        }
        let shader = ir_syntax::parse(&std::fs::read_to_string(path).unwrap());
        let ours = super::compile_shader(theirs.machine.chip.name, &shader).unwrap();
        let words = |range: std::ops::Range<usize>| {
            ours.binary[range]
                .chunks(4)
                .map(|word: &[u8]| u32::from_le_bytes(word.try_into().unwrap()))
                .collect()
        };
        let encodings: Vec<Vec<u32>> =
            ours.instructions.iter().map(|instruction| words(instruction.bytes.clone())).collect();
        let machine = Machine { wave: ours.wave, ..theirs.machine };
        let ours = meanings(machine, encodings.iter().map(Vec::as_slice));
        let aco = meanings(machine, theirs.lines.iter().map(|line| &line.words[..]));
        compared += 1;
        differences
            .extend(ours.difference(&aco).map(|only| format!("{path}: only we have {only}")));
        differences
            .extend(aco.difference(&ours).map(|only| format!("{path}: only ACO has {only}")));
    }
    println!("{compared} shaders compared");
    assert!(compared > 0 && differences.is_empty(), "{}", differences.join("\n"));
}
