//! Exports and messages, by which a wave hands its results to the fixed-function hardware.

use world::device::{self, Footprint};
use world::{Datum, Event, Place, World, lanes_of};

use super::Result;
use super::wave::{MAX_LANES, PerLane, Wave};
use crate::{Arg, Gfx, Inst, Reg, export};

/// What a fragment wave hands over when it ends, for the lanes that are not discarded by then.
pub(super) struct Pixels {
    /// The lanes of the export that says which fragments are left.
    coverage: Option<u64>,
    /// Each has its lane, target and channel.
    exports: Vec<(usize, u8, u8, u32)>,
    pub(super) footprints: PerLane<Option<Footprint>>,
}

impl Default for Pixels {
    fn default() -> Self {
        Pixels { coverage: None, exports: Vec::new(), footprints: [None; MAX_LANES] }
    }
}

impl Wave {
    pub(super) fn export(&mut self, inst: &Inst, world: &mut dyn World) -> Result<()> {
        let (fields, exec) = (&inst.fields, self.exec());
        let is_dual = (export::DUAL_SRC0..=export::DUAL_SRC0 + 1).contains(&fields.target);
        let is_pixel = fields.target <= export::NULL || is_dual;
        let row = self.word(Reg::M0, 0).wrapping_mul(self.lanes() as u32);
        for (&src, channel) in inst.srcs.iter().zip(0..).filter(|(src, _)| **src != Arg::Off) {
            for lane in lanes_of(exec) {
                if !is_pixel {
                    let invocation = match fields.row_en {
                        true => row.wrapping_add(lane as u32),
                        false => self.invocation(lane),
                    };
                    let place = Place::Output(device::export(invocation, fields.target, channel));
                    world.write(&place, Datum::new(self.dword(src, 0, lane).into(), 32))?;
                } else if !is_dual {
                    let value = self.dword(src, 0, lane);
                    self.pixels.exports.push((lane, fields.target, channel, value));
                } else if lane % 2 == usize::from(fields.target - export::DUAL_SRC0) {
                    // Each of the two exports has both colours of every other lane.
                    for colour in 0..2 {
                        let value = self.dword(src, 0, lane & !1 | usize::from(colour));
                        self.pixels.exports.push((lane, colour, channel, value));
                    }
                }
            }
        }
        if is_pixel && (fields.done || fields.vm) {
            self.pixels.coverage = Some(exec);
        }
        Ok(())
    }

    pub(super) fn hand_over_pixels(&self, world: &mut dyn World) -> Result<()> {
        let Pixels { coverage, exports, footprints } = &self.pixels;
        let left = self.launched & coverage.unwrap_or(u64::MAX);
        for lane in lanes_of(self.launched & !left) {
            let place = Place::Event { event: Event::Discard, invocation: self.invocation(lane) };
            world.write(&place, Datum::new(1, 1))?;
        }
        let exported = exports.iter().filter(|it| left >> it.0 & 1 == 1);
        let exported = exported.map(|&(lane, target, channel, value)| {
            (device::export(self.invocation(lane), target, channel), Datum::new(value.into(), 32))
        });
        let sampled =
            lanes_of(left).filter_map(|lane| Some(footprints[lane]?.output(self.invocation(lane))));
        exported.chain(sampled).try_for_each(|(at, datum)| world.write(&Place::Output(at), datum))
    }

    pub(super) fn send_message(&mut self, inst: &Inst, world: &mut dyn World) -> Result<()> {
        /// From GFX11 this only gives the wave's registers back early.
        const DEALLOCATE: u16 = 3;
        /// Before that, this lets the next of overlapping fragments go on.
        const ORDERED_PS_DONE: u16 = 7;
        let message = inst.fields.imm;
        if message == if self.machine.gfx() >= Gfx::Gfx11 { DEALLOCATE } else { ORDERED_PS_DONE } {
            return Ok(());
        }
        let place = device::message(self.invocation(0), message, self.messages_sent);
        self.messages_sent += 1;
        world.write(&place, Datum::new(self.word(Reg::M0, 0).into(), 32))
    }
}
