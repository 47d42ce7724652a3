//! What each kind of access leaves where it is, so that one does not undo another's work.

use amd_isa::{Format, Unit};

use super::crossing::Obstacle;
use crate::mir::{Instr, Opcode};

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Access {
    Scalar,
    Vector,
    Shared,
    Attribute,
    /// To vector memory.
    Store,
    /// The export that the rasteriser waits for.
    Position,
}

pub(super) enum Step {
    Try,
    Stay,
    Stop,
}

impl Access {
    pub(super) fn of(instr: &Instr) -> Option<Access> {
        let has_result = instr.defined_temps().next().is_some();
        let op = match instr.opcode {
            Opcode::Reload(_) if instr.defs[0].is_vgpr() => return Some(Access::Vector),
            Opcode::Spill(_) if instr.operands[0].is_vgpr() => return Some(Access::Store),
            _ => instr.op().filter(|_| !instr.operands.is_empty())?,
        };
        match op.unit() {
            Unit::Smem if has_result => Some(Access::Scalar),
            Unit::Vmem | Unit::Flat if has_result => Some(Access::Vector),
            Unit::Vmem | Unit::Flat => Some(Access::Store),
            Unit::Lds if has_result => Some(Access::Shared),
            Unit::Interp if op.family() == Format::Ldsdir => Some(Access::Attribute),
            _ => None,
        }
    }

    pub(super) fn is_local(self) -> bool {
        matches!(self, Access::Shared | Access::Attribute)
    }

    /// What to do with `instr`, which stands above `own`. `is_far` says that many stay in between.
    pub(super) fn above(self, own: &Instr, instr: &Instr, is_far: bool) -> Step {
        let is_lds = instr.op().is_some_and(|op| op.unit() == Unit::Lds);
        match (self, Access::of(instr)) {
            // Only a descriptor's load is worth delaying vector memory for.
            (Access::Scalar, Some(Access::Vector | Access::Store))
                if is_far || reads_buffer(own) =>
            {
                Step::Stop
            }
            (Access::Scalar, Some(Access::Scalar)) if reads_buffer(own) => Step::Stop,
            (Access::Scalar, _) if is_lds => Step::Stay,
            (Access::Vector, Some(Access::Vector)) => Step::Stay,
            (Access::Scalar | Access::Vector, _) => Step::Try,
            (_, Some(Access::Scalar | Access::Vector | Access::Store)) => Step::Stop,
            (_, other) if self.is_local() && (is_lds || other.is_some()) => Step::Stay,
            _ => Step::Try,
        }
    }

    pub(super) fn gives_up_above(self, obstacle: Obstacle, instr: &Instr) -> bool {
        let is_lds = instr.op().is_some_and(|op| op.unit() == Unit::Lds);
        match obstacle {
            Obstacle::Wall | Obstacle::Memory => true,
            _ if self.is_local() => !is_lds && Access::of(instr).is_none(),
            // A vector load goes on looking for a clause to join.
            Obstacle::Registers => self != Access::Vector,
            _ => false,
        }
    }

    /// Whether nothing from `instr` on is looked at to fill this load's latency.
    pub(super) fn ends_at(self, instr: &Instr) -> bool {
        let is_slower = Access::of(instr).is_some_and(|other| !other.is_local());
        matches!(instr.opcode, Opcode::Branch(_)) || (self.is_local() && is_slower)
    }

    /// A vector access that depends on a scalar load has more need of what follows.
    pub(super) fn leaves_work_to(self, user: &Instr) -> bool {
        self == Access::Scalar && matches!(Access::of(user), Some(Access::Vector | Access::Store))
    }

    /// Whether raising a use of `load` would only make the wave wait there instead.
    pub(super) fn waits_for(self, load: &Instr) -> bool {
        self == Access::Vector && Access::of(load) == Some(Access::Vector)
    }

    pub(super) fn gives_up_behind(self, obstacle: Obstacle, instr: &Instr) -> bool {
        match obstacle {
            Obstacle::Wall => true,
            Obstacle::Registers => !self.is_local(),
            Obstacle::Memory => self == Access::Scalar,
            Obstacle::Result => self.leaves_work_to(instr),
            Obstacle::Operand | Obstacle::Order => false,
        }
    }
}

/// A scalar load through a descriptor, rather than from an address.
pub(super) fn reads_buffer(instr: &Instr) -> bool {
    Access::of(instr) == Some(Access::Scalar) && instr.operands[0].dwords() == 4
}

/// Whether two accesses of vector memory are likely to share cache lines.
pub(super) fn form_clause(a: &Instr, b: &Instr) -> bool {
    let source = |instr: &Instr| {
        instr
            .op()
            .map(|op| (op.family(), (op.unit() == Unit::Vmem).then(|| instr.operands[0].place)))
    };
    Access::of(a) == Access::of(b) && source(a) == source(b)
}
