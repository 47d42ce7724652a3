//! From the allocated machine IR to real instructions, and the clean-up that real registers allow.

mod branches;
mod calls;
mod copies;
mod graph;
mod scalar;
mod shorten;
mod spills;
#[cfg(test)]
mod tests;

use amd_isa::{Arg, Fields, Inst, Machine, Op, OperandType, Reg, Unit};
use ir_syntax::ir::Stage;
use nir::{Error, Origin};
use smallvec::SmallVec;

use super::finish::{Code, Mark, Pending, Placed};
use super::liveness::Demand;
use super::mir::{Block, File, Instr, Opcode, Operand, Place, Program, Storage, Test, Traits};
use graph::{Item, Node};

pub(crate) use shorten::accumulating_form;

const HIGHEST_PRIORITY: u16 = 3;
/// The instructions between two checks for cancellation.
const POLL_INTERVAL: usize = 256;
/// Our own bound: stopping early only leaves some scalar work in the code.
const CLEANUP_ROUNDS: usize = 3;

struct Lowering<'a> {
    program: &'a Program,
    machine: Machine,
    /// The first registers above those that were allocated.
    spare_sgpr: Reg,
    whole_wave: Reg,
    /// The scratch address that the spare SGPR holds.
    scratch_base: Option<u32>,
    origin: Origin,
    items: Vec<Item>,
    moves: Vec<copies::Move>,
    /// What lines without machine code read. No instruction shows that, so these registers always
    /// count as live.
    read_unseen: graph::Scalars,
}

/// Also returns how many registers the code takes, not counting `vcc`.
pub(crate) fn lower(program: &Program, poll: &dyn Fn()) -> Result<(Code, Demand), Error> {
    let mut lowering = Lowering::new(program);
    let mut nodes = Vec::with_capacity(program.blocks.len());
    // As in ACO, which lets these stages go first because all later ones wait for them.
    if matches!(program.stage, Stage::Vertex | Stage::TessEval) {
        lowering.push(Placed::new(Inst::sopp(Op::s_setprio, HIGHEST_PRIORITY), Origin::NONE));
    }
    for block in &program.blocks {
        lowering.items.reserve(block.instrs.len());
        for (position, instr) in block.instrs.iter().enumerate() {
            if position % POLL_INTERVAL == 0 {
                poll();
            }
            lowering.instr(instr)?;
        }
        nodes.push(lowering.close(block));
    }
    // Each leaves work for the others: a side of an `if` vanishes once its write of `exec` has.
    for _ in 0..CLEANUP_ROUNDS {
        poll();
        branches::thread_jumps(&mut nodes);
        scalar::simplify(program.machine, &mut nodes, lowering.read_unseen);
        branches::thread_jumps(&mut nodes);
        branches::remove_exec_skips(program.machine, &mut nodes);
    }
    branches::thread_jumps(&mut nodes);
    let spare = graph::scalars(Arg::reg(lowering.spare_sgpr, 1));
    let used = Demand {
        sgprs: i32::from(lowering.spare_sgpr.0)
            + i32::from(
                nodes.iter().flat_map(|node| &node.items).any(|item| item.writes & spare != 0),
            ),
        vgprs: i32::from(lowering.whole_wave.0 - Reg::vgpr(0).0)
            + i32::from(program.whole_wave_vgprs),
    };
    Ok((
        Code {
            machine: program.machine,
            blocks: graph::lay_out(nodes),
            constant_data: program.constant_data.clone(),
            has_markers: program.has_markers,
        },
        used,
    ))
}

impl Lowering<'_> {
    fn new(program: &Program) -> Lowering<'_> {
        let mut lowering = Lowering {
            program,
            machine: program.machine,
            spare_sgpr: Reg::sgpr(0),
            whole_wave: Reg::vgpr(program.whole_wave_base),
            scratch_base: None,
            origin: Origin::NONE,
            items: Vec::new(),
            moves: Vec::new(),
            read_unseen: 0,
        };
        for &operand in program
            .instrs()
            // A parameter may be handed back in a register that nothing else names.
            .flat_map(|instr| {
                if instr.opcode == Opcode::Return { &instr.operands[..] } else { &instr.defs }
            })
            .filter(|def| !matches!(def.place, Place::WholeWave(..)))
        {
            match lowering.register(operand) {
                Some(reg) if reg.is_vgpr() => {
                    lowering.whole_wave =
                        lowering.whole_wave.max(reg.offset(operand.dwords().into()))
                }
                Some(reg) if reg < Reg::VCC => {
                    lowering.spare_sgpr =
                        lowering.spare_sgpr.max(reg.offset(operand.dwords().into()))
                }
                _ => {}
            }
        }
        lowering
    }

    fn instr(&mut self, instr: &Instr) -> Result<(), Error> {
        self.origin = instr.origin;
        match instr.opcode {
            Opcode::Phi | Opcode::LinearPhi | Opcode::Branch(_) => {}
            Opcode::Start => self.enter_shader()?,
            Opcode::Call => self.call(instr)?,
            Opcode::Return => self.leave_shader(instr)?,
            Opcode::Opaque => {
                for &operand in &instr.operands {
                    let register =
                        self.register(operand).map(|reg| Arg::reg(reg, operand.dwords()));
                    self.read_unseen |= register.map_or(0, graph::scalars);
                }
            }
            Opcode::Copy | Opcode::Vector | Opcode::Split => self.parallel_copy(instr)?,
            Opcode::Machine(_) | Opcode::Sequence(_) if instr.traits.masked => {
                let (operands, masks) = instr.operands.split_at(instr.operands.len() - 2);
                self.set_exec(masks[0])?;
                let traits = Traits { masked: false, ..instr.traits };
                self.instr(&Instr { operands: operands.into(), traits, ..instr.clone() })?;
                self.set_exec(masks[1])?;
            }
            Opcode::Machine(op) => self.machine_instr(op, instr)?,
            Opcode::Spill(slot) | Opcode::Reload(slot) => self.spill_or_reload(instr, slot)?,
            Opcode::Sequence(index) => {
                for inner in &self.program.sequences[index as usize] {
                    self.instr(&substitute(inner, instr))?;
                }
            }
            Opcode::ConstantAddress => {
                self.constant_address(instr.defs[0].reg.expect("the address is allocated"))?
            }
            Opcode::Fence(storage) => {
                let global = storage.overlaps(Storage::GLOBAL);
                let (lds, exports) =
                    (storage.overlaps(Storage::SHARED), storage.overlaps(Storage::OUTPUT));
                let pending =
                    Pending { lds, loads: global, stores: global, scalar_loads: global, exports };
                let wait = if instr.traits.within_workgroup {
                    Placed::order_in_workgroup
                } else {
                    Placed::wait_for
                };
                self.push(wait(pending, instr.origin));
            }
        }
        Ok(())
    }

    fn close(&mut self, block: &Block) -> Node {
        let conditional = match block.instrs.last().map(|last| last.opcode) {
            Some(Opcode::Branch(Test::SccClear)) => Some(Op::s_cbranch_scc0),
            Some(Opcode::Branch(Test::ExecEmpty)) => Some(Op::s_cbranch_execz),
            Some(Opcode::Branch(Test::ExecNotEmpty)) => Some(Op::s_cbranch_execnz),
            _ => None,
        };
        let successor =
            |slot: usize| block.linear_succs.get(slot).map(|&successor| successor as usize);
        let items = std::mem::take(&mut self.items);
        self.scratch_base = None;
        Node {
            items,
            branch: conditional.zip(successor(1)),
            next: successor(0),
            origin: self.origin,
            loop_depth: block.loop_depth,
        }
    }

    fn push(&mut self, placed: Placed) {
        let item = Item::new(self.machine, placed);
        if item.writes & graph::scalars(Arg::reg(self.spare_sgpr, 1)) != 0 {
            self.scratch_base = None;
        }
        self.items.push(item);
    }

    fn set_exec(&mut self, lanes: Operand) -> Result<(), Error> {
        let exec = Operand::new(Place::Special(Reg::EXEC, self.machine.lane_mask_dwords()));
        self.parallel_copy(&Instr::new(Opcode::Copy, &[exec], &[lanes], self.origin))
    }

    fn constant_address(&mut self, low: Reg) -> Result<(), Error> {
        let [whole, low, high] = [Arg::reg(low, 2), Arg::reg(low, 1), Arg::reg(low.offset(1), 1)];
        self.emit(Op::s_getpc_b64, &[whole], &[])?;
        if self.machine.gfx().has_getpc_zero_extension() {
            self.emit(Op::s_sext_i32_i16, &[high], &[high])?;
        }
        let add = Inst::raw(Op::s_add_u32, &[low], &[low, Arg::Literal(0)], Fields::default());
        self.push(Placed { mark: Mark::ConstantData, ..Placed::new(add, self.origin) });
        // Drivers keep a shader within one 4 GiB window, so nothing carries.
        Ok(())
    }

    fn register(&self, operand: Operand) -> Option<Reg> {
        match operand.place {
            Place::Special(reg, _) => Some(reg),
            Place::WholeWave(first, _) => Some(self.whole_wave.offset(first.into())),
            _ => operand.reg,
        }
    }

    fn machine_instr(&mut self, op: Op, instr: &Instr) -> Result<(), Error> {
        let is_memory =
            matches!(op.unit(), Unit::Smem | Unit::Lds | Unit::Vmem | Unit::Flat | Unit::Export);
        let is_implicit = |operand: &&Operand| operand.reg == Some(Reg::M0) || operand.is_exec();
        let shown = match is_memory {
            true => {
                instr.operands.len()
                    - instr.operands.iter().skip(1).rev().take_while(is_implicit).count()
            }
            false => op.src_types().len(),
        };
        let register =
            |operand: Operand| self.register(operand).map(|reg| Arg::reg(reg, operand.dwords()));
        let mut inst = Inst::raw(op, &[], &[], instr.fields);
        // What it writes back to its sources comes first, as that is tied.
        let defs = instr.defs.iter().skip(op.updates_sources().into());
        inst.defs.extend(defs.take(op.def_types().len()).filter_map(|&def| register(def)));
        // A compare-and-swap takes more registers than it returns.
        if let (true, [Arg::Reg { dwords, .. }]) = (op.is_atomic(), &mut inst.defs[..]) {
            *dwords = op.def_types()[0].dwords().unwrap_or(*dwords);
        }
        let mut srcs: SmallVec<[Arg; 8]> = SmallVec::new();
        for (position, &operand) in instr.operands.iter().take(shown).enumerate() {
            srcs.push(match (register(operand), operand.bits()) {
                (Some(register), _) => register,
                (None, Some(bits)) => {
                    let ty = if is_memory { OperandType::B32 } else { inst.src_type(position) };
                    let refusal = || {
                        Error::at(
                            self.origin,
                            format!("cannot encode {}: {bits:#x} is no constant for it", op.name()),
                        )
                    };
                    Arg::constant(bits, ty, self.machine.gfx()).ok_or_else(refusal)?
                }
                (None, None) => Arg::Off,
            });
        }
        self.emit_with(op, &inst.defs, &srcs, instr.fields)
    }

    fn emit(&mut self, op: Op, defs: &[Arg], srcs: &[Arg]) -> Result<(), Error> {
        self.emit_with(op, defs, srcs, Fields::default())
    }

    fn emit_with(
        &mut self,
        op: Op,
        defs: &[Arg],
        srcs: &[Arg],
        fields: Fields,
    ) -> Result<(), Error> {
        let inst = Inst::new(self.machine, op, defs, srcs, fields)
            .map_err(|refusal| Error::at(self.origin, refusal.to_string()))?;
        self.push(Placed::new(shorten::shorten(self.machine, inst), self.origin));
        Ok(())
    }
}

/// An instruction of a sequence, with the registers of the instruction that runs the sequence.
fn substitute(inner: &Instr, outer: &Instr) -> Instr {
    let mut instr = Instr { origin: outer.origin, ..inner.clone() };
    for operand in instr.defs.iter_mut().chain(&mut instr.operands) {
        match operand.place {
            Place::OuterOperand(position) => *operand = outer.operands[usize::from(position)],
            Place::OuterDef(position) => *operand = outer.defs[usize::from(position)],
            Place::Undef(class) if operand.reg.is_none() => {
                operand.reg =
                    Some(if class.file == File::Vgpr { Reg::vgpr(0) } else { Reg::sgpr(0) });
            }
            _ => {}
        }
    }
    instr
}
