//! What a driver's arguments hold.
//!
//! Code has to agree with its NIR for any arguments within their stated bounds. Guessing what one
//! is for only makes a run go where real ones do.

use std::collections::BTreeMap;
use std::fmt;

use ir_syntax::ir::{InstrId, InstrKind, Shader, Stage, ValueId};
use ir_syntax::ops::{AluOp, IndexKind, Intrinsic};
use rustc_hash::FxHashMap;
use world::{Datum, Kind, Place, Position, World, mask, mix};

use super::Hardware;
use super::roles::{Role, Roles};
use crate::interpreter::{Call, Prepared, Result, Subgroup, Workgroup, invocation_at};

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub enum ArgumentId {
    Scalar(u32),
    Vector(u32),
    /// From GFX12 the workgroup's id comes in these registers.
    Trap(u32),
}

impl fmt::Display for ArgumentId {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            ArgumentId::Scalar(index) | ArgumentId::Vector(index) => write!(f, "arg{index}"),
            ArgumentId::Trap(index) => write!(f, "ttmp{index}"),
        }
    }
}

#[derive(Clone, Debug)]
pub struct Argument {
    pub id: ArgumentId,
    parts: Vec<Meaning>,
    bound: Option<u32>,
    low_zeros: u8,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
enum Meaning {
    Plain(Kind),
    Role(Role),
    WorkgroupId,
    LocalId(usize),
    /// Ten bits for each axis.
    PackedLocalId,
    /// The number of waves in a compute workgroup, and this wave's index.
    WaveInfo,
    /// The vertices and the primitives of this wave, its index, and the number of waves.
    GeometryWave,
    /// The vertices and the primitives of the workgroup.
    GeometryGroup,
}

impl Argument {
    /// Those that a shader loads, in the order of their indices.
    pub fn all(prepared: &Prepared) -> Vec<Argument> {
        of(prepared, &Roles::default(), false)
    }

    pub fn dwords(&self) -> usize {
        self.parts.len()
    }
}

fn id_of(shader: &Shader, instr: InstrId) -> Option<ArgumentId> {
    use Intrinsic::*;
    let InstrKind::Intrinsic(op, _) = shader[instr].kind else { return None };
    let make = match op {
        load_scalar_arg_amd | load_scalar_arg_wg_div_amd => ArgumentId::Scalar,
        load_vector_arg_amd => ArgumentId::Vector,
        load_ttmp_register_amd | load_ttmp_register_wg_div_amd => ArgumentId::Trap,
        _ => return None,
    };
    Some(make(shader.intrinsic_index(instr, IndexKind::base)?.number? as u32))
}

pub(super) fn of(prepared: &Prepared, roles: &Roles, packs_local_id: bool) -> Vec<Argument> {
    let (shader, mut found) = (prepared.shader, BTreeMap::new());
    let by_fields = known_by_fields(prepared);
    for instr in (0..shader.instrs.len() as u32).map(InstrId) {
        let Some((id, value)) = id_of(shader, instr).zip(shader.dest_value(instr)) else {
            continue;
        };
        let argument = found.entry(id).or_insert_with(|| {
            let count = usize::from(shader[value].components.max(1));
            let parts = (0..count).map(|at| Meaning::Plain(prepared.kind(value, at))).collect();
            Argument { id, parts, bound: None, low_zeros: 0 }
        });
        for (at, part) in argument.parts.iter_mut().enumerate() {
            let role = roles.of(Some(value), at).filter(|_| matches!(id, ArgumentId::Scalar(_)));
            *part = role.map(Meaning::Role).or(by_fields.get(&value).copied()).unwrap_or(*part);
        }
        let stated = |kind| shader.intrinsic_index(instr, kind).and_then(|index| index.number);
        let bound = stated(IndexKind::arg_upper_bound_u32_amd).filter(|&bound| bound != 0);
        argument.bound = argument.bound.into_iter().chain(bound.map(|it| it as u32)).min();
        let low_zeros = stated(IndexKind::arg_num_lsb_zero).unwrap_or(0).clamp(0, 32);
        argument.low_zeros = argument.low_zeros.max(low_zeros as u8);
    }
    let mut arguments: Vec<Argument> = found.into_values().collect();
    if matches!(prepared.stage, Stage::Compute | Stage::Kernel | Stage::Task | Stage::Mesh) {
        mark_workgroup_ids(&mut arguments);
        let size = shader.header.workgroup_size.unwrap_or([1; 3]);
        let mut axes = 0..3;
        for argument in arguments.iter_mut().filter(|it| matches!(it.id, ArgumentId::Vector(_))) {
            let last = argument.bound.map(|bound| bound.saturating_add(1));
            match &mut argument.parts[..] {
                [only] if packs_local_id => *only = Meaning::PackedLocalId,
                [only] => {
                    let axis = axes.find(|&axis| Some(size[axis]) == last);
                    *only = axis.map_or(*only, Meaning::LocalId);
                }
                parts => parts.iter_mut().zip(0..3).for_each(|(it, n)| *it = Meaning::LocalId(n)),
            }
        }
    }
    arguments
}

/// They come after the other scalars, and all but the first have a bound.
fn mark_workgroup_ids(arguments: &mut [Argument]) {
    let is_count = |it: &&mut Argument| {
        !matches!(it.id, ArgumentId::Vector(_)) && it.parts == [Meaning::Plain(Kind::Integer)]
    };
    let mut has_trap = false;
    for argument in arguments.iter_mut().rev().filter(is_count) {
        match argument.id {
            ArgumentId::Trap(_) => has_trap = true,
            _ if has_trap => break,
            _ => {}
        }
        argument.parts = vec![Meaning::WorkgroupId];
        if !has_trap && argument.bound.is_none() {
            break;
        }
    }
}

/// The scalar arguments that the hardware packs, by the fields that the shader takes from them.
fn known_by_fields(prepared: &Prepared) -> FxHashMap<ValueId, Meaning> {
    let shader = prepared.shader;
    let is_compute = matches!(prepared.stage, Stage::Compute | Stage::Kernel | Stage::Task);
    let meaning = |instr: InstrId| {
        let srcs = shader.srcs(instr);
        let value = srcs.first()?.value()?;
        matches!(id_of(shader, shader[value].def?)?, ArgumentId::Scalar(_)).then_some(())?;
        let constants = srcs[1..].iter().map(|src| shader.constant(src.value()?)?.first().copied());
        let constants: Vec<u64> = constants.collect::<Option<_>>()?;
        let meaning = match (&shader[instr].kind, &constants[..]) {
            (InstrKind::Intrinsic(Intrinsic::is_subgroup_invocation_lt_amd, _), _) => {
                Meaning::GeometryWave
            }
            (InstrKind::Alu(alu), field) => match (alu.op, field, is_compute) {
                (AluOp::ubfe, [20, 5] | [6, 6], true) | (AluOp::iand, [0xfc0], true) => {
                    Meaning::WaveInfo
                }
                (AluOp::ubfe, [24, 4] | [28, 4], false) | (AluOp::ushr, [28], false) => {
                    Meaning::GeometryWave
                }
                (AluOp::ubfe, [12 | 22, 9], false) => Meaning::GeometryGroup,
                _ => return None,
            },
            _ => return None,
        };
        Some((value, meaning))
    };
    (0..shader.instrs.len() as u32).map(InstrId).filter_map(meaning).collect()
}

impl Hardware {
    /// One word of an argument. One that the NIR does not load is zero.
    pub fn argument(
        &self,
        id: ArgumentId,
        component: usize,
        at: Position,
        lane: usize,
        world: &dyn World,
    ) -> Result<u32> {
        const WAVE_INDEX_REGISTER: u32 = 8;
        let Some(argument) = self.arguments.iter().find(|it| it.id == id) else { return Ok(0) };
        let given = |name: String, invocation, kind| -> Result<u32> {
            let place =
                Place::SystemValue { name: name.into(), component: component as u8, invocation };
            Ok(world.read(&place, kind, 32)?.bits as u32)
        };
        let filled = |what: &str| -> Result<u32> {
            let idle = given(format!("lanes without a {what}"), None, Kind::Integer)?;
            Ok(at.grid.lanes as u32 - idle % 8)
        };
        let (waves, [x, y, z]) = (at.grid.wave_count(), at.local_id(lane));
        let word = match (argument.parts.get(component), id) {
            (None, _) => 0,
            (_, ArgumentId::Trap(WAVE_INDEX_REGISTER)) => at.wave << 25,
            (Some(&Meaning::Role(role)), _) => {
                role.word(mix((id, component)), self.abi.buffer_flags)
            }
            // Most workgroups of a made-up dispatch would be out of range, and leave at once.
            (Some(Meaning::WorkgroupId), _)
                if given("is_later_workgroup".into(), None, Kind::Boolean)? == 0 =>
            {
                0
            }
            (Some(Meaning::WorkgroupId), _) => given(id.to_string(), None, Kind::Integer)?,
            (Some(&Meaning::LocalId(axis)), _) => [x, y, z][axis],
            (Some(Meaning::PackedLocalId), _) => x | y << 10 | z << 20,
            (Some(Meaning::WaveInfo), _) => waves | at.wave << 6 | at.wave << 20,
            (Some(Meaning::GeometryWave), _) => {
                filled("vertex")? | filled("primitive")? << 8 | at.wave << 24 | waves << 28
            }
            (Some(Meaning::GeometryGroup), _) => {
                (waves * filled("vertex")?) << 12 | (waves * filled("primitive")?) << 22
            }
            (Some(&Meaning::Plain(kind)), ArgumentId::Vector(_)) => {
                given(id.to_string(), Some(invocation_at(at, lane)), kind)?
            }
            (Some(&Meaning::Plain(kind)), _) => given(id.to_string(), None, kind)?,
        };
        let bounded = u64::from(word) % argument.bound.map_or(1 << 32, |it| u64::from(it) + 1);
        Ok((bounded & !mask(argument.low_zeros)) as u32)
    }
}

impl Subgroup<'_> {
    pub(super) fn argument(
        &mut self,
        hardware: &Hardware,
        call: &Call,
        workgroup: &Workgroup,
    ) -> Option<Result<()>> {
        let (id, at) = (id_of(self.shader, call.id)?, self.position);
        Some(self.define_data(call.id, |lane, index| {
            Ok(Datum::new(hardware.argument(id, index, at, lane, workgroup.world)?.into(), 32))
        }))
    }
}
