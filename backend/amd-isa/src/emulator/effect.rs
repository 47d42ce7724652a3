//! What running an instruction takes, worked out once for all waves.

use super::alu::Alu;
use super::counters::{self, Queue};
use super::image::ImageOp;
use super::interpolate::is_interpolation;
use super::lanes::is_exchange;
use super::scalar::Scc;
use super::transfer::Transfer;
use crate::{Chip, Format, Inst, Op, Unit};

pub(super) enum Effect {
    Scalar(Alu, Scc),
    /// The second is for the other half of a VOPD pair.
    Vector(Alu, Option<Alu>),
    Exchange,
    RelativeMove,
    HardwareRegister,
    Memory(Transfer),
    Image(ImageOp),
    Interpolate,
    Matrix,
    Ray,
    TraversalStack,
    Export,
    Message,
    Wait(Vec<(Queue, u16)>),
    /// Branches, barriers and whatever else needs no more than its opcode.
    Control,
}

impl Effect {
    /// `None` for an instruction that the emulator does not know.
    pub(super) fn of(inst: &Inst, chip: Chip) -> Option<Effect> {
        let (op, name) = (inst.op, inst.op.name());
        let alu = |inst: &Inst| Alu::new(inst.op, |index| inst.src_type(index), chip);
        Some(match op.unit() {
            _ if is_exchange(op) => Effect::Exchange,
            _ if is_interpolation(op) => Effect::Interpolate,
            _ if matches!(op, Op::image_bvh64_intersect_ray | Op::image_bvh8_intersect_ray) => {
                Effect::Ray
            }
            Unit::Lds if op.updates_sources() => Effect::TraversalStack,
            _ if op.family() == Format::Mimg => Effect::Image(ImageOp::of(op)?),
            _ if op == Op::v_wmma_f32_16x16x16_f16 && inst.fields.neg | inst.fields.neg_hi == 0 => {
                Effect::Matrix
            }
            _ if op == Op::s_sendmsg => Effect::Message,
            Unit::Export => Effect::Export,
            _ if name.contains("movrel") => Effect::RelativeMove,
            _ if name.contains("etreg_") => Effect::HardwareRegister,
            _ if name.starts_with("s_wait") => Effect::Wait(counters::waits(inst, chip.gfx)),
            _ if matches!(op, Op::v_nop | Op::s_getpc_b64 | Op::s_memtime | Op::s_memrealtime) => {
                Effect::Control
            }
            _ if name.starts_with("s_sendmsg_rtn") => Effect::Control,
            Unit::Branch | Unit::Control => Effect::Control,
            Unit::Salu => Effect::Scalar(alu(inst)?, Scc::of(op)),
            Unit::Valu => Effect::Vector(
                alu(inst)?,
                inst.dual.as_deref().map(alu).map_or(Some(None), |alu| alu.map(Some))?,
            ),
            Unit::Smem | Unit::Lds | Unit::Vmem | Unit::Flat => Effect::Memory(Transfer::of(op)?),
            _ => return None,
        })
    }
}
