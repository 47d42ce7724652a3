//! Reading and writing one scalar of any memory, and noticing when invocations race for it.

use std::hash::Hash;

use ir_syntax::ops::Effect;
use rustc_hash::FxHashMap;
use world::memory::{MAX_SCRATCH_BYTES_PER_LANE, SHARED_BYTES};
use world::{Datum, Kind, Place, Position, mix};

use super::memory::{Address, GIVEN_BYTES, Space};
use super::{Call, Result, Subgroup, Workgroup, invocation_at};
use crate::Error;

/// The memory that a workgroup has to itself.
#[derive(Default)]
pub(super) struct Owned {
    shared: Bytes,
    /// By invocation.
    scratch: FxHashMap<u32, Bytes>,
    /// By a hash of what was written.
    last_writes: FxHashMap<u64, (Turn, u64)>,
}

/// Each byte with whether it is defined. Those past the end are not.
#[derive(Default)]
struct Bytes(Vec<(u8, bool)>);

impl Bytes {
    fn read(&self, offset: u64, size: u8) -> Datum {
        gather(size, |at| self.0.get(offset as usize + at).copied().unwrap_or_default())
    }

    fn write(&mut self, offset: u64, datum: Datum, limit: usize) -> Option<()> {
        let datum = if datum.size == 1 { datum.resized(Kind::Boolean, 32) } else { datum };
        let (start, count) = (offset as usize, usize::from(datum.size / 8));
        let end = Some(start + count).filter(|&end| end <= limit)?;
        self.0.resize(self.0.len().max(end), (0, false));
        for (cell, byte) in self.0[start..end].iter_mut().zip(datum.bits.to_le_bytes()) {
            *cell = (byte, !datum.is_undefined);
        }
        Some(())
    }
}

fn gather(size: u8, byte: impl Fn(usize) -> (u8, bool)) -> Datum {
    let stored = if size == 1 { 32 } else { size };
    let bytes = (0..usize::from(stored / 8)).rev().map(byte);
    let (bits, is_defined) = bytes.fold((0, true), |(bits, all), (byte, is_defined)| {
        (bits << 8 | u64::from(byte), all && is_defined)
    });
    Datum::new(bits, stored).resized(Kind::Boolean, size).undefined_if(!is_defined)
}

/// Who touches memory, and between which barriers. Atomics count as one invocation.
#[derive(Clone, Copy, PartialEq, Eq)]
struct Turn {
    invocation: Option<u32>,
    barriers_passed: u32,
}

/// The lanes of a subgroup, as one instruction uses memory.
#[derive(Clone, Copy)]
pub(super) struct Team<'a> {
    position: Position<'a>,
    constants: &'a [u8],
    helpers: u64,
    is_atomic: bool,
    /// `None` if races do not matter.
    barriers_passed: Option<u32>,
}

/// One lane of a [`Team`].
#[derive(Clone, Copy)]
pub(super) struct Member<'a> {
    pub(super) invocation: u32,
    pub(super) is_helper: bool,
    constants: &'a [u8],
    turn: Option<Turn>,
}

impl<'a> Subgroup<'a> {
    pub(super) fn team(&self, call: &Call) -> Team<'a> {
        Team {
            position: self.position,
            constants: &self.shader.constant_data,
            helpers: self.helpers,
            is_atomic: call.op.effect() == Some(Effect::Atomic),
            barriers_passed: self.options.races_are_undefined.then_some(self.barriers_passed),
        }
    }
}

impl<'a> Team<'a> {
    pub(super) fn atomically(self) -> Self {
        Team { is_atomic: true, ..self }
    }

    pub(super) fn member(self, lane: usize) -> Member<'a> {
        let invocation = invocation_at(self.position, lane);
        let turn = self.barriers_passed.map(|barriers_passed| Turn {
            invocation: (!self.is_atomic).then_some(invocation),
            barriers_passed,
        });
        Member {
            invocation,
            is_helper: self.helpers >> lane & 1 == 1,
            constants: self.constants,
            turn,
        }
    }
}

impl Owned {
    /// Has shared memory start as zeros rather than undefined.
    pub(super) fn clear_shared(&mut self) {
        self.shared.0 = vec![(0, true); SHARED_BYTES];
    }

    /// What another has written to `cell` with no barrier since.
    fn rival(&self, cell: u64, turn: Turn) -> Option<u64> {
        let &(last, bits) = self.last_writes.get(&cell)?;
        (last != turn && last.barriers_passed == turn.barriers_passed).then_some(bits)
    }

    /// `datum` as `member` reads it from `cell`.
    pub(super) fn as_read(&self, cell: impl Hash, datum: Datum, member: Member) -> Datum {
        let is_raced = |turn| !self.last_writes.is_empty() && self.rival(mix(cell), turn).is_some();
        datum.undefined_if(member.turn.is_some_and(is_raced))
    }

    /// `datum` as `cell` holds it once `member` has written it.
    pub(super) fn as_written(&mut self, cell: impl Hash, datum: Datum, member: Member) -> Datum {
        let Some(turn) = member.turn else { return datum };
        let cell = mix(cell);
        let is_raced = self.rival(cell, turn).is_some_and(|bits| bits != datum.bits);
        // Once rivals disagree, no later one can agree with them all.
        self.last_writes.insert(cell, (turn, if is_raced { mix(cell) } else { datum.bits }));
        datum.undefined_if(is_raced)
    }
}

impl Workgroup<'_> {
    pub(super) fn load(
        &self,
        address: Address,
        kind: Kind,
        size: u8,
        member: Member,
    ) -> Result<Datum> {
        let Address { space, offset } = address;
        let in_world = |place| self.world.read(&place, kind, size);
        let datum = match space {
            Space::Global => in_world(Place::Memory(offset))?,
            Space::Buffer { size: bytes, .. } if is_past(offset, size, bytes) => {
                Datum::new(0, size)
            }
            Space::Buffer { address, .. } => in_world(Place::Memory(address + offset))?,
            Space::Given(buffer) => {
                in_world(Place::Buffer(buffer, offset as u32))?.undefined_if(offset >= GIVEN_BYTES)
            }
            Space::Shared => self.memory.shared.read(offset, size),
            Space::Scratch => {
                let own = self.memory.scratch.get(&member.invocation);
                return Ok(own.map_or(Datum::undefined(size), |bytes| bytes.read(offset, size)));
            }
            Space::Constant if member.constants.is_empty() => {
                return Err(Error::new("the log does not have the constant data that this reads"));
            }
            Space::Constant => gather(size, |at| {
                member.constants.get(offset as usize + at).map_or((0, false), |&it| (it, true))
            }),
        };
        Ok(self.memory.as_read(address, datum, member))
    }

    pub(super) fn store(&mut self, address: Address, datum: Datum, member: Member) -> Result<()> {
        let Address { space, offset } = address;
        let outside = |name| Error::new(format!("offset {offset:#x} is outside {name} memory"));
        if space == Space::Scratch {
            let own = self.memory.scratch.entry(member.invocation).or_default();
            let done = own.write(offset, datum, MAX_SCRATCH_BYTES_PER_LANE);
            return done.ok_or_else(|| outside("scratch"));
        }
        if member.is_helper {
            return Ok(());
        }
        let datum = self.memory.as_written(address, datum, member);
        let place = match space {
            Space::Global => Place::Memory(offset),
            Space::Buffer { size, .. } if is_past(offset, datum.size, size) => return Ok(()),
            Space::Buffer { address, .. } => Place::Memory(address + offset),
            Space::Given(_) if offset >= GIVEN_BYTES => return Ok(()),
            Space::Given(buffer) => Place::Buffer(buffer, offset as u32),
            Space::Shared => {
                let done = self.memory.shared.write(offset, datum, SHARED_BYTES);
                return done.ok_or_else(|| outside("shared"));
            }
            Space::Scratch | Space::Constant => {
                return Err(Error::new("this memory cannot be written"));
            }
        };
        Ok(self.world.write(&place, datum)?)
    }

    /// Reads a place that other invocations may write.
    pub(super) fn read(
        &self,
        place: &Place,
        kind: Kind,
        size: u8,
        member: Member,
    ) -> Result<Datum> {
        Ok(self.memory.as_read(place, self.world.read(place, kind, size)?, member))
    }

    pub(super) fn write(&mut self, place: &Place, datum: Datum, member: Member) -> Result<()> {
        if member.is_helper {
            return Ok(());
        }
        let datum = self.memory.as_written(place, datum, member);
        Ok(self.world.write(place, datum)?)
    }
}

fn is_past(offset: u64, size: u8, buffer_bytes: u64) -> bool {
    offset + if size == 1 { 4 } else { u64::from(size / 8) } > buffer_bytes
}
