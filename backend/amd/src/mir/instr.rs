//! Machine instructions over temporaries, and the pseudo instructions that allocation resolves.

use amd_isa::{Fields, Op};
use nir::Origin;
use smallvec::SmallVec;

use super::{Operand, Place, Temp};

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) enum Opcode {
    /// Operands and definitions are in the order of [`Inst`](amd_isa::Inst). Those that its
    /// syntax does not show follow, fixed to `scc` or `m0`, or as `exec`.
    Machine(Op),
    /// The first instruction of the program: defines its inputs, each fixed to a register.
    Start,
    /// Defines a VGPR, from one operand of any kind for each logical predecessor.
    Phi,
    /// Defines an SGPR, from one scalar operand for each linear predecessor.
    LinearPhi,
    /// Copies each operand to its definition, all at once. A VGPR is never copied to an SGPR.
    Copy,
    /// Joins the operands into one definition.
    Vector,
    /// Cuts the operand into the definitions.
    Split,
    /// Runs this entry of [`Program::sequences`](super::Program::sequences) with nothing in
    /// between, so that it may change `exec` for a while. Its definitions share no register with
    /// its operands.
    Sequence(u32),
    /// Defines an SGPR pair with the address of the constant data, and clobbers `scc` as its second
    /// definition.
    ConstantAddress,
    /// Stands for an unsupported line: reads its operands, defines its definitions and emits
    /// nothing.
    Opaque,
    /// Writes the first operand to this slot: lanes of the whole-wave VGPRs for SGPRs, else dwords
    /// of scratch memory.
    Spill(u32),
    /// Reads the first definition from such a slot.
    Reload(u32),
    /// Waits for earlier memory accesses of these kinds; none is moved across it.
    Fence(Storage),
    /// Runs another shader. Operands and definitions are fixed to the registers of its parameters.
    /// The last operand is the stack pointer, which alone can stay live across it.
    Call,
    /// Ends the program by going on to another shader. Its operands are fixed likewise.
    Return,
    /// Ends every block that has linear successors. With two, it goes to the second when the test
    /// holds.
    Branch(Test),
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) enum Test {
    Always,
    /// The operand, fixed to `scc`, is 0.
    SccClear,
    /// No lane is active. The branch may be dropped where running the first successor without lanes
    /// is harmless.
    ExecEmpty,
    /// Some lane is active.
    ExecNotEmpty,
}

/// The kinds of writable memory that an instruction touches. Accesses to one kind keep their order
/// unless both are loads.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub(crate) struct Storage(u8);

impl Storage {
    pub(crate) const NONE: Storage = Storage(0);
    pub(crate) const SHARED: Storage = Storage(1);
    /// Buffers, images and global memory.
    pub(crate) const GLOBAL: Storage = Storage(2);
    pub(crate) const SCRATCH: Storage = Storage(4);
    /// Exports and messages.
    pub(crate) const OUTPUT: Storage = Storage(8);
    pub(crate) const ALL: Storage = Storage(15);

    pub(crate) fn overlaps(self, other: Storage) -> bool {
        self.0 & other.0 != 0
    }
}

impl std::ops::BitOr for Storage {
    type Output = Storage;

    fn bitor(self, other: Storage) -> Storage {
        Storage(self.0 | other.0)
    }
}

/// What passes must know of an instruction beyond its opcode.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub(crate) struct Traits {
    /// `NONE` also for loads from memory that nothing writes.
    pub(crate) storage: Storage,
    /// It is kept even if nothing reads its results: a store, an atomic, an export, a volatile
    /// load.
    pub(crate) effect: bool,
    /// Its result depends on other lanes, or on which of them are active.
    pub(crate) cross_lane: bool,
    /// Its definitions share no register with its operands.
    pub(crate) early_clobber: bool,
    /// The first definition takes the register of the operand at this position.
    pub(crate) tied: Option<u8>,
    /// It reads the same value in every lane, so vector instructions may use its operand in its
    /// place.
    pub(crate) as_uniform: bool,
    /// It runs without helper lanes: its last two operands are the `exec` to run under and the one
    /// to go back to.
    pub(crate) masked: bool,
    /// A fence that only the waves of the workgroup depend on.
    pub(crate) within_workgroup: bool,
    /// The id of the temporary that it spills or reloads.
    pub(crate) spill: Option<u32>,
    pub(crate) exact: bool,
    pub(crate) keeps_signed_zero: bool,
    pub(crate) keeps_inf_and_nan: bool,
    /// Its result is a boolean, so that its bits for inactive lanes do not matter.
    pub(crate) is_mask_logic: bool,
    /// It changes the sign of a float, rather than just any top bit.
    pub(crate) is_float_sign: bool,
    /// The value that it shifts fits in 24 bits, signed or not.
    pub(crate) has_24bit_source: bool,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) struct Instr {
    pub(crate) opcode: Opcode,
    pub(crate) defs: SmallVec<[Operand; 2]>,
    pub(crate) operands: SmallVec<[Operand; 3]>,
    pub(crate) fields: Fields,
    pub(crate) traits: Traits,
    pub(crate) origin: Origin,
}

impl Instr {
    pub(crate) fn new(
        opcode: Opcode,
        defs: &[Operand],
        operands: &[Operand],
        origin: Origin,
    ) -> Self {
        let (fields, traits) = Default::default();
        let (defs, operands) = (SmallVec::from_slice(defs), SmallVec::from_slice(operands));
        Instr { opcode, defs, operands, fields, traits, origin }
    }

    pub(crate) fn op(&self) -> Option<Op> {
        match self.opcode {
            Opcode::Machine(op) => Some(op),
            _ => None,
        }
    }

    pub(crate) fn is_phi(&self) -> bool {
        matches!(self.opcode, Opcode::Phi | Opcode::LinearPhi)
    }

    pub(crate) fn defined_temps(&self) -> impl Iterator<Item = Temp> + '_ {
        self.defs.iter().filter_map(|def| def.temp())
    }

    pub(crate) fn used_temps(&self) -> impl Iterator<Item = Temp> + '_ {
        self.operands.iter().filter_map(|operand| operand.temp())
    }

    /// An instruction of a sequence, with the operands of the one that runs the sequence.
    pub(crate) fn within(&self, outer: &Instr) -> Instr {
        let mut instr = Instr { origin: outer.origin, ..self.clone() };
        for operand in instr.defs.iter_mut().chain(&mut instr.operands) {
            match operand.place {
                Place::OuterOperand(position) => *operand = outer.operands[usize::from(position)],
                Place::OuterDef(position) => *operand = outer.defs[usize::from(position)],
                _ => {}
            }
        }
        instr
    }

    pub(crate) fn writes_exec(&self) -> bool {
        self.defs.iter().any(|def| def.is_exec())
    }

    /// Whether it mentions a whole-wave VGPR, which is not in SSA form, so that it has to stay
    /// where it is.
    pub(crate) fn uses_whole_wave(&self) -> bool {
        self.defs
            .iter()
            .chain(&self.operands)
            .any(|operand| matches!(operand.place, Place::WholeWave(..)))
    }

    /// Whether it has to run even if nothing reads its temporaries.
    pub(crate) fn is_needed(&self) -> bool {
        self.traits.effect
            || matches!(self.opcode, Opcode::Start | Opcode::Fence(_) | Opcode::Branch(_))
            || self
                .defs
                .iter()
                .any(|def| matches!(def.place, Place::Special(..) | Place::WholeWave(..)))
    }
}
