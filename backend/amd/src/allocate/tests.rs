//! Random programs with vectors, constraints and loops, allocated with no register to spare.

use amd_isa::{Chip, Machine, Reg};
use fastrand::Rng;
use ir_syntax::ir::Stage;
use nir::Origin;

use super::allocate;
use crate::mir::{Block, BlockIndex, Class, File, Instr, Opcode, Operand, Program, Temp, Test};
use crate::{budget, check, liveness, lower, spill};

struct Generator {
    rng: Rng,
    program: Program,
    /// The temporaries whose definitions dominate this point.
    known: Vec<Temp>,
}

impl Generator {
    fn program(seed: u64) -> Program {
        let mut rng = Rng::with_seed(seed);
        let chip =
            Chip::by_name(["gfx601", "gfx900", "gfx1030", "gfx1100"][rng.usize(..4)]).unwrap();
        let mut this = Generator {
            rng,
            program: Program::new(Machine { chip, wave: 64 }, Stage::Compute),
            known: Vec::new(),
        };
        this.open(&[]);
        this.push(Opcode::Start, &[], &[]);
        this.region(3);
        this.program
    }

    fn current(&self) -> BlockIndex {
        self.program.blocks.len() as BlockIndex - 1
    }

    fn open(&mut self, preds: &[BlockIndex]) -> BlockIndex {
        self.program.blocks.push(Block { is_logical: true, ..Block::default() });
        preds.iter().for_each(|&pred| self.link(pred, self.current()));
        self.current()
    }

    fn link(&mut self, from: BlockIndex, to: BlockIndex) {
        let [from_block, to_block] =
            self.program.blocks.get_disjoint_mut([from as usize, to as usize]).unwrap();
        [&mut from_block.linear_succs, &mut from_block.logical_succs]
            .into_iter()
            .for_each(|succs| succs.push(to));
        [&mut to_block.linear_preds, &mut to_block.logical_preds]
            .into_iter()
            .for_each(|preds| preds.push(from));
    }

    fn push(&mut self, opcode: Opcode, defs: &[Operand], operands: &[Operand]) -> &mut Instr {
        self.known.extend(defs.iter().filter_map(|def| def.temp()));
        let instrs = &mut self.program.blocks.last_mut().unwrap().instrs;
        instrs.push(Instr::new(opcode, defs, operands, Origin::NONE));
        instrs.last_mut().unwrap()
    }

    fn class(&mut self) -> Class {
        Class {
            file: if self.rng.bool() { File::Sgpr } else { File::Vgpr },
            dwords: [1, 1, 1, 2, 2, 3, 4][self.rng.usize(..7)],
        }
    }

    fn value(&mut self, class: Class) -> Operand {
        let fitting: Vec<Temp> =
            self.known.iter().copied().filter(|temp| temp.class == class).collect();
        match self.rng.choice(fitting).filter(|_| self.rng.u8(..12) > 0) {
            Some(temp) => temp.into(),
            None if class.dwords <= 2 => Operand::constant(self.rng.u64(..100), class.dwords),
            None => Operand::undef(class),
        }
    }

    fn fresh(&mut self, class: Class) -> Operand {
        self.program.new_temp(class).into()
    }

    fn instr(&mut self) {
        let (class, other) = (self.class(), self.class());
        let (def, a, b) = (self.fresh(class), self.value(class), self.value(other));
        let single = Class { dwords: 1, ..class };
        match self.rng.u8(..9) {
            0 => {
                let pieces: Vec<Operand> = (0..class.dwords).map(|_| self.value(single)).collect();
                self.push(Opcode::Vector, &[def], &pieces);
            }
            1 => {
                let pieces: Vec<Operand> = (0..class.dwords).map(|_| self.fresh(single)).collect();
                self.push(Opcode::Split, &pieces, &[a]);
            }
            2 => self.push(Opcode::Opaque, &[def], &[a, b]).traits.tied = Some(0),
            3 => self.push(Opcode::Opaque, &[def], &[a, b]).traits.early_clobber = true,
            4..=6 => {
                let constraints =
                    [(Reg::SCC, Class::S1), (Reg::M0, Class::S1), (Reg::VCC, Class::S2)];
                let [(written, of_def), (read, of_operand)] =
                    [(); 2].map(|()| constraints[self.rng.usize(..3)]);
                let (fixed_def, fixed_operand) =
                    (self.fresh(of_def).fixed(written), self.value(of_operand).fixed(read));
                self.push(Opcode::Opaque, &[def, fixed_def], &[b, fixed_operand]);
            }
            _ => drop(self.push(Opcode::Opaque, &[def], &[a, b])),
        }
    }

    fn region(&mut self, depth: u32) {
        for _ in 0..self.rng.u32(1..4) {
            (0..self.rng.u32(..12)).for_each(|_| self.instr());
            match self.rng.u8(..3) {
                0 if depth > 0 => self.diamond(depth - 1),
                1 if depth > 0 => self.repeat(depth - 1),
                _ => {}
            }
        }
    }

    fn fork(&mut self) -> BlockIndex {
        let flag = self.value(Class::S1).fixed(Reg::SCC);
        self.push(Opcode::Branch(Test::SccClear), &[], &[flag]);
        self.current()
    }

    /// Ends the block with a jump, and picks what it gives to phis of these classes.
    fn leave(&mut self, classes: &[Class]) -> (BlockIndex, Vec<Operand>) {
        self.push(Opcode::Branch(Test::Always), &[], &[]);
        (self.current(), classes.iter().map(|&class| self.value(class)).collect())
    }

    fn phi(&mut self, class: Class, operands: &[Operand]) {
        let def = self.fresh(class);
        self.push(
            if class.file == File::Vgpr { Opcode::Phi } else { Opcode::LinearPhi },
            &[def],
            operands,
        );
    }

    fn diamond(&mut self, depth: u32) {
        let classes: Vec<Class> = (0..self.rng.u32(..6)).map(|_| self.class()).collect();
        let (head, known) = (self.fork(), self.known.len());
        let sides = [(); 2].map(|()| {
            self.open(&[head]);
            self.region(depth);
            let side = self.leave(&classes);
            self.known.truncate(known);
            side
        });
        self.open(&[sides[0].0, sides[1].0]);
        classes
            .iter()
            .enumerate()
            .for_each(|(index, &class)| self.phi(class, &[sides[0].1[index], sides[1].1[index]]));
    }

    fn repeat(&mut self, depth: u32) {
        let classes: Vec<Class> = (0..self.rng.u32(..8)).map(|_| self.class()).collect();
        let (before, initial) = self.leave(&classes);
        let header = self.open(&[before]);
        classes.iter().zip(initial).for_each(|(&class, operand)| self.phi(class, &[operand]));
        self.region(depth);
        let test = self.fork();
        self.open(&[test]);
        let (latch, carried) = self.leave(&classes);
        self.link(latch, header);
        let header = &mut self.program.blocks[header as usize];
        header.loop_end = Some(latch);
        header.instrs.iter_mut().zip(carried).for_each(|(phi, operand)| phi.operands.push(operand));
        self.open(&[test]);
    }
}

fn allocated(seed: u64, force_spilling: bool) -> Result<Program, nir::Error> {
    let mut program = Generator::program(seed);
    check::structure(&program, "generation")?;
    let mut liveness = liveness::analyze(&mut program, &|| ())?;
    spill::spill(&mut program, &mut liveness, force_spilling, &|| ())?;
    check::structure(&program, "spilling")?;
    if force_spilling {
        // No instruction here needs more.
        assert!(
            liveness.peak.vgprs <= 12 && liveness.peak.sgprs <= 24,
            "seed {seed}: {:?}",
            liveness.peak
        );
    }
    let limit = budget::limit(&program);
    allocate(&mut program, &liveness, liveness.peak, limit, &|| ())?;
    Ok(program)
}

#[test]
fn every_operand_finds_its_value() {
    for (seed, force_spilling) in (0..40).flat_map(|seed| [(seed, false), (seed, true)]) {
        let result = allocated(seed, force_spilling)
            .and_then(|program| check::allocation(&program).and(lower::lower(&program, &|| ())));
        assert_eq!(result.err(), None, "seed {seed}, forced spilling {force_spilling}");
    }
}

#[test]
fn the_checker_notices_a_missing_copy() {
    let is_added =
        |instr: &Instr| instr.opcode == Opcode::Copy && instr.defined_temps().next().is_none();
    let programs = (0..12).map(|seed| allocated(seed, false).unwrap());
    let mut programs: Vec<Program> = programs
        .filter(|program| program.instrs().filter(|instr| is_added(instr)).count() > 3)
        .collect();
    assert!(programs.len() > 5);
    for program in &mut programs {
        program.blocks.iter_mut().for_each(|block| block.instrs.retain(|instr| !is_added(instr)));
        assert!(check::allocation(program).is_err());
    }
}
