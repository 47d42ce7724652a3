//! Checks a program between passes, in debug builds.
//!
//! It checks the shape of the tree, that jumps end blocks and phis start them, that phis match
//! their block's predecessors, that definitions dominate uses, and that ALU operands have the sizes
//! of their opcode. It does not check the operands of intrinsics and texture instructions, which
//! come from the text as they are.

use ir_syntax::ops::{AluFact, AluOp, AluType, BaseType};

use super::cfg::Cfg;
use super::{BlockRef, InstrRef, Node, Operation, Program, Src, Value, visit_nodes};

/// Each thing that is wrong.
pub(super) fn problems(program: &Program) -> Vec<String> {
    let mut problems = Vec::new();
    check_list(program, &program.body, &mut problems);
    let cfg = Cfg::new(program);
    let mut places = vec![None; program.instrs.len()];
    for &block in &cfg.order {
        for (position, instr) in program[block].instrs.iter().enumerate() {
            if places[instr.index()].replace((block, position)).is_some() {
                problems.push(format!("{instr:?} is listed twice"));
            }
        }
    }
    let checker = Checker { program, cfg, places };
    let mut previous = BlockRef(0);
    visit_nodes(&program.body, &mut |node| match node {
        Node::Block(block) => {
            previous = *block;
            let phis = program.phis(*block).len();
            for (position, &instr) in program[*block].instrs.iter().enumerate() {
                let problem = checker.check(instr, *block, position, position < phis).err();
                problems.extend(problem.map(|problem| format!("{problem}: {:?}", program[instr])));
            }
        }
        Node::If(branch) => {
            let info = program[branch.condition];
            if (info.bits, info.components) != (1, 1)
                || !checker.reaches(branch.condition, previous, usize::MAX)
            {
                problems.push(format!(
                    "the condition {:?} is no boolean, or is not defined there",
                    branch.condition
                ));
            }
            check_list(program, &branch.then_body, &mut problems);
            check_list(program, &branch.else_body, &mut problems);
        }
        Node::Loop(repeat) => check_list(program, &repeat.body, &mut problems),
    });
    problems
}

fn check_list(program: &Program, list: &[Node], problems: &mut Vec<String>) {
    let in_place = |(position, node): (usize, &Node)| match node {
        Node::Block(block) => {
            position % 2 == 0 && (position + 1 == list.len() || program.jump(*block).is_none())
        }
        _ => position % 2 == 1,
    };
    if list.len().is_multiple_of(2) || !list.iter().enumerate().all(in_place) {
        problems.push("blocks do not alternate with other nodes, or code follows a jump".into());
    }
}

struct Checker<'a> {
    program: &'a Program,
    cfg: Cfg,
    places: Vec<Option<(BlockRef, usize)>>,
}

impl Checker<'_> {
    fn reaches(&self, value: Value, block: BlockRef, position: usize) -> bool {
        let def = self.program[value].def;
        self.program[def].dest == Some(value)
            && self.places[def.index()].is_some_and(|(home, at)| {
                if home == block { at < position } else { self.cfg.dominates(home, block) }
            })
    }

    fn check(
        &self,
        at: InstrRef,
        block: BlockRef,
        position: usize,
        among_phis: bool,
    ) -> Result<(), &'static str> {
        let (program, instr) = (self.program, &self.program[at]);
        let size = |value: Value| (program[value].bits, program[value].components);
        let require = |holds: bool, otherwise| if holds { Ok(()) } else { Err(otherwise) };
        if let Operation::Phi(preds) = &instr.op {
            require(among_phis, "a phi follows another instruction")?;
            require(
                preds[..] == *self.cfg.preds(block) && preds.len() == instr.srcs.len(),
                "wrong predecessors",
            )?;
            let fits = |(&pred, src): (&BlockRef, &Src)| {
                self.reaches(src.value, pred, usize::MAX)
                    && instr.dest.map(size) == Some(size(src.value))
            };
            return require(
                preds.iter().zip(&instr.srcs).all(fits),
                "a source has another size or does not reach its edge",
            );
        }
        require(
            instr.srcs.iter().all(|src| self.reaches(src.value, block, position)),
            "a source is not defined there",
        )?;
        require(
            !instr.op.is_jump() || position + 1 == program[block].instrs.len(),
            "a jump does not end its block",
        )?;
        match (&instr.op, instr.dest) {
            (Operation::Alu(op, _), Some(dest)) => {
                require(alu_fits(program, *op, &instr.srcs, size(dest)), "wrong sizes")
            }
            (Operation::Tex(tex), _) => {
                require(tex.sources.len() == instr.srcs.len(), "sources without roles")
            }
            _ => require(
                instr.srcs.iter().all(|src| src.swizzle.is_empty()),
                "a swizzle outside ALU",
            ),
        }
    }
}

/// Whether some release gave the opcode these operands and a result of this size. The passes rely
/// on that.
pub(super) fn alu_fits(
    program: &Program,
    op: AluOp,
    srcs: &[Src],
    (bits, components): (u8, u8),
) -> bool {
    op.signatures().iter().any(|info| {
        let mut open = None;
        let mut bits_fit = |ty: AluType, bits: u8| {
            let expected = if ty.bits == 0 { *open.get_or_insert(bits) } else { ty.bits };
            bits == expected && (ty.base != BaseType::Float || bits >= 16)
        };
        let sources_fit = info.inputs.iter().zip(srcs).all(|(input, src)| {
            let (value, channels) =
                (&program[src.value], if input.size == 0 { components } else { input.size });
            bits_fit(input.ty, value.bits)
                && (0..channels.into()).all(|channel| src.swizzle.get(channel) < value.components)
        });
        let is_complete =
            info.output_size == 0 || info.output_size == components || op.is(AluFact::Replicated);
        srcs.len() == op.info().inputs.len()
            && sources_fit
            && bits_fit(info.output, bits)
            && is_complete
    })
}
