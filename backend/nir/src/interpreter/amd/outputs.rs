//! Exports and messages, and the exports that our own code makes of `store_output`.

use ir_syntax::decode::{Indices, slots};
use ir_syntax::ir::{InstrId, InstrKind, Shader, Stage};
use ir_syntax::ops::{AluOp, IndexKind, Intrinsic};
use rustc_hash::FxHashMap;
use world::memory::{ATTRIBUTE_RING, Table};
use world::{Datum, Location, Place, Varying, device, lanes_of};

use super::memory::Spot;
use super::roles::Role;
use super::{Hardware, OwnAbi};
use crate::interpreter::{Call, Result, Subgroup, Workgroup};

// Export targets.
const DEPTH: u8 = 8;
const PRIMITIVE: u8 = 20;
const FIRST_PARAMETER: u8 = 32;

#[derive(Default)]
pub(super) struct Stored {
    /// The lanes that have stored any output.
    begun: u64,
    /// The 16-bit halves, by lane, target, channel and whether it is the high one.
    halves: FxHashMap<(usize, u8, u8, bool), Datum>,
}

/// Older releases spell it `base`.
fn target(indices: &Indices) -> u8 {
    indices.target as u8 | indices.base as u8
}

/// The targets whose channels each hold two numbers of 16 bits.
pub(super) fn packed_targets(shader: &Shader) -> Vec<Location> {
    use AluOp::*;
    let source_of = |instr, index: usize| shader[shader.srcs(instr).get(index)?.value()?].def;
    let packs = |instr: InstrId| {
        matches!(shader[instr].kind, InstrKind::Alu(alu) if matches!(
            alu.op,
            pack_half_2x16_split | pack_half_2x16_rtz_split | pack_unorm_2x16 | pack_snorm_2x16
                | pack_32_2x16 | pack_32_2x16_split
        ))
    };
    let exports = (0..shader.instrs.len() as u32).map(InstrId).filter(|&instr| {
        let channels =
            source_of(instr, 0).into_iter().flat_map(|it| [0, 1].map(|n| source_of(it, n)));
        matches!(shader[instr].kind, InstrKind::Intrinsic(Intrinsic::export_amd, _))
            && channels.flatten().any(packs)
    });
    let targets = exports.map(|instr| target(&Indices::of(shader, instr))).filter(|&it| it < DEPTH);
    targets.map(|target| device::export(0, target, 0).location).collect()
}

impl Subgroup<'_> {
    pub(super) fn amd_output(
        &mut self,
        hardware: &Hardware,
        call: &Call,
        workgroup: &mut Workgroup,
    ) -> Option<Result<()>> {
        use Intrinsic::*;
        const ALLOCATE: u16 = 9;
        let (sources, first) = (&call.sources, self.active.trailing_zeros() as usize);
        let has_exports =
            matches!(self.prepared.stage, Stage::Vertex | Stage::TessEval | Stage::Fragment);
        Some(match call.op {
            export_amd | export_row_amd => self.export(call, target(call.indices()), 0, workgroup),
            export_dual_src_blend_amd => {
                (0..2).try_for_each(|colour| self.export(call, colour, colour.into(), workgroup))
            }
            sendmsg_amd => {
                self.send(call.indices().base as u16, sources.datum(0, first, 0), workgroup)
            }
            alloc_vertices_and_primitives_amd => {
                let counts = sources.scalar(0, first) | sources.scalar(1, first) << 12;
                let counts = Datum::new(counts, 32).undefined_if(self.suspect & self.active != 0);
                self.send(ALLOCATE, counts, workgroup)
            }
            export_primitive_amd => lanes_of(self.active).try_for_each(|lane| {
                let varying = device::export(self.invocation(lane), PRIMITIVE, 0);
                self.set_own_output(varying, sources.datum(0, lane, 0), workgroup)
            }),
            // What it exports is written as it is stored.
            export_vertex_amd => hardware.own(call).map(drop),
            store_output if has_exports => {
                hardware.own(call).and_then(|own| self.store_output(hardware, own, call, workgroup))
            }
            _ => return None,
        })
    }

    /// A fragment's outputs wait for its end, as it may yet be discarded.
    pub(super) fn set_own_output(
        &self,
        varying: Varying,
        datum: Datum,
        workgroup: &mut Workgroup,
    ) -> Result<()> {
        if self.prepared.stage != Stage::Fragment {
            return Ok(workgroup.world.write(&Place::Output(varying), datum)?);
        }
        workgroup.outputs.values.insert(varying, datum);
        Ok(())
    }

    fn export(
        &mut self,
        call: &Call,
        target: u8,
        source: usize,
        workgroup: &mut Workgroup,
    ) -> Result<()> {
        const COMPRESSED: u32 = 1;
        let (indices, lanes) = (call.indices(), self.position.grid.lanes as u64);
        // Older releases spell it as a write mask.
        let enabled =
            call.number(IndexKind::enabled_channels).or(call.number(IndexKind::write_mask));
        let enabled = enabled.unwrap_or(0xf);
        let is_enabled = |&channel: &u8| match indices.flags & COMPRESSED {
            0 => enabled >> channel & 1 == 1,
            _ => enabled >> (2 * channel) & 3 != 0,
        };
        for lane in lanes_of(self.active & !self.helpers) {
            let invocation = match call.op {
                Intrinsic::export_row_amd => {
                    (call.sources.scalar(1, lane) * lanes + lane as u64) as u32
                }
                _ => self.invocation(lane),
            };
            for channel in (0..4).filter(is_enabled) {
                let datum = call.sources.datum(source, lane, channel.into());
                let datum = Datum { size: 32, ..datum }.undefined_if(datum.size != 32);
                self.set_own_output(device::export(invocation, target, channel), datum, workgroup)?;
            }
        }
        Ok(())
    }

    fn send(&mut self, message: u16, payload: Datum, workgroup: &mut Workgroup) -> Result<()> {
        let place = device::message(self.invocation(0), message, self.amd.messages_sent);
        self.amd.messages_sent += 1;
        Ok(workgroup.world.write(&place, payload)?)
    }

    fn store_output(
        &mut self,
        hardware: &Hardware,
        own: &OwnAbi,
        call: &Call,
        workgroup: &mut Workgroup,
    ) -> Result<()> {
        let (indices, size) = (call.indices(), call.sources.shape(0).bits);
        let put = |this: &Self,
                   lane,
                   (target, channel): (u8, u8),
                   datum,
                   workgroup: &mut Workgroup| {
            let invocation = this.invocation(lane);
            if target < FIRST_PARAMETER || !own.has_attribute_ring {
                return this.set_own_output(
                    device::export(invocation, target, channel),
                    datum,
                    workgroup,
                );
            }
            let (binding, roles) = ([ATTRIBUTE_RING.into()], Role::of_buffer(true));
            let ring =
                hardware.descriptor(workgroup.world, &binding, Table::Rings.address(), &roles)?;
            let offset = 16 * u64::from(target - FIRST_PARAMETER) + 4 * u64::from(channel);
            let spot = Spot::in_buffer(&ring, this.position.local_index(lane).into(), offset)?;
            Ok(workgroup.world.write(&Place::Memory(spot.address), datum)?)
        };
        for lane in lanes_of(self.active & !self.helpers) {
            // A vertex exports these whether it has stored them or not.
            if self.amd.outputs.begun >> lane & 1 == 0 {
                let all = own.exports.iter().flat_map(|it| (0..4).map(|channel| (it.1, channel)));
                for to in all {
                    put(self, lane, to, Datum::undefined(32), workgroup)?;
                }
                self.amd.outputs.begun |= 1 << lane;
            }
            let offset = call.sources.scalar(1, lane) as u32;
            let location = indices.location.wrapping_add(offset) + u32::from(indices.dual_source);
            let dwords = usize::from(size.div_ceil(32));
            for (index, dword) in call.written(0).flat_map(|it| (0..dwords).map(move |n| (it, n))) {
                let position = u32::from(indices.component) + (index * dwords + dword) as u32;
                let whole = call.sources.datum(0, lane, index);
                let datum = Datum::new(whole.bits >> (32 * dword), size.min(32))
                    .undefined_if(whole.is_undefined || size < 16);
                let output = (location + position / 4, position as u8 % 4);
                for (target, channel) in self.destinations(own, output) {
                    let is_colour = target < DEPTH;
                    let (channel, datum) = match size {
                        16 if is_colour => {
                            self.pair(lane, target, channel / 2, channel % 2 == 1, datum)
                        }
                        16 => self.pair(lane, target, channel, indices.high_16bits, datum),
                        _ => (channel, Datum { size: 32, ..datum }),
                    };
                    put(self, lane, (target, channel), datum, workgroup)?;
                }
            }
        }
        Ok(())
    }

    /// The targets and channels to which a component of an output goes as it is.
    fn destinations(&self, own: &OwnAbi, (location, component): (u32, u8)) -> Vec<(u8, u8)> {
        if self.prepared.stage == Stage::Fragment {
            let alone = |channel| Vec::from_iter((component == 0).then_some((DEPTH, channel)));
            return match location {
                slots::FRAG_DEPTH => alone(0),
                slots::FRAG_STENCIL => alone(1),
                slots::FRAG_SAMPLE_MASK => alone(2),
                _ => vec![((location.saturating_sub(slots::FRAG_DATA0) % 8) as u8, component)],
            };
        }
        // The other three share a position with the point size, in ways of their own.
        let is_packed = matches!(location, slots::EDGE | slots::LAYER | slots::VIEWPORT);
        let targets = own.exports.iter().filter(|it| it.0 == location).map(|it| it.1);
        targets
            .filter(|&it| !is_packed || it >= FIRST_PARAMETER)
            .map(|it| (it, component))
            .collect()
    }

    /// The channel once one half of it is stored. It is undefined until both are.
    fn pair(
        &mut self,
        lane: usize,
        target: u8,
        channel: u8,
        is_high: bool,
        half: Datum,
    ) -> (u8, Datum) {
        let halves = &mut self.amd.outputs.halves;
        halves.insert((lane, target, channel, is_high), half);
        let [low, high] = [false, true].map(|which| {
            halves.get(&(lane, target, channel, which)).copied().unwrap_or(Datum::undefined(16))
        });
        let whole = Datum::new(low.bits | high.bits << 16, 32);
        (channel, whole.undefined_if(low.is_undefined || high.is_undefined))
    }
}
