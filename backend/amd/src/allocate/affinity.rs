//! Temporaries that should share registers, so that no copy is needed between them.
//!
//! A phi, a vector or an accumulating instruction forms a group with the operands that die in it.
//! The first member to get a register settles where the group lies.

use amd_isa::{OperandType, Reg};

use crate::liveness::{Liveness, phi_count};
use crate::lower::accumulating_form;
use crate::mir::{Class, Instr, Opcode, Program, Temp};

#[derive(Clone, Copy)]
struct Member {
    /// The temporary that it is a part of; in the end, the outermost one.
    parent: u32,
    offset: u8,
    likes_vcc: bool,
    /// For the outermost one: where the group lies.
    base: Option<Reg>,
}

pub(super) struct Affinities {
    members: Vec<Member>,
    classes: Vec<Class>,
}

/// Where a temporary would like to be.
pub(super) struct Wish {
    /// The class of its whole group, and its place in that.
    pub(super) group: Class,
    pub(super) offset: u16,
    pub(super) reg: Option<Reg>,
}

impl Affinities {
    pub(super) fn new(program: &Program, liveness: &Liveness) -> Affinities {
        let alone = |parent| Member { parent, offset: 0, likes_vcc: false, base: None };
        let mut this = Affinities {
            members: (0..program.classes.len() as u32).map(alone).collect(),
            classes: program.classes.clone(),
        };
        for (block, sets) in program.blocks.iter().zip(&liveness.blocks).rev() {
            for phi in &block.instrs[..phi_count(block)] {
                for operand in
                    phi.used_temps().filter(|temp| sets.live_in.binary_search(temp).is_err())
                {
                    phi.defined_temps().for_each(|def| this.link(operand, def, 0));
                }
            }
        }
        for instr in program.instrs().rev() {
            this.link_operands(program, instr);
        }
        let jumps =
            program.instrs().rev().filter(|it| matches!(it.opcode, Opcode::Call | Opcode::Return));
        for param in jumps.flat_map(|jump| &jump.operands) {
            let place =
                param.temp().zip(param.reg).filter(|(temp, reg)| temp.is_vgpr() == reg.is_vgpr());
            place.into_iter().for_each(|(temp, reg)| this.place(temp, reg));
        }
        this
    }

    fn link_operands(&mut self, program: &Program, instr: &Instr) {
        let dying = |position: usize| {
            instr
                .operands
                .get(position)
                .filter(|operand| operand.kill && operand.subregister.is_none())?
                .temp()
        };
        let Some(def) = instr.defs.first().and_then(|def| def.temp()) else { return };
        match instr.opcode {
            Opcode::Vector => {
                let mut offset = 0;
                for (position, operand) in instr.operands.iter().enumerate() {
                    dying(position).into_iter().for_each(|piece| self.link(piece, def, offset));
                    offset += operand.dwords();
                }
            }
            Opcode::Split => {
                dying(0).into_iter().for_each(|whole| self.link_through_split(whole, instr))
            }
            Opcode::Copy => dying(0).into_iter().for_each(|source| self.link(source, def, 0)),
            Opcode::Machine(op) => {
                let tied =
                    instr
                        .traits
                        .tied
                        .map(usize::from)
                        .or(accumulating_form(program.machine, op).map(|_| 2));
                tied.and_then(dying).into_iter().for_each(|old| self.link(old, def, 0));
                let typed = instr
                    .defs
                    .iter()
                    .zip(op.def_types())
                    .chain(instr.operands.iter().zip(op.src_types()));
                for mask in typed
                    .filter(|(_, ty)| **ty == OperandType::Mask)
                    .filter_map(|(mask, _)| mask.temp())
                {
                    self.members[mask.index()].likes_vcc = true;
                }
            }
            _ => {}
        }
    }

    /// A vector that is cut up goes where its pieces are wanted if it fits there, or else brings
    /// their groups side by side.
    fn link_through_split(&mut self, whole: Temp, split: &Instr) {
        let mut start = 0;
        for piece in split.defined_temps() {
            let (root, offset) = self.root(piece.id);
            let group = Temp { id: root, class: self.classes[root as usize] };
            if root != piece.id && group.class == piece.class && group.class != whole.class {
                self.link(group, whole, start);
            } else if let Some(offset) = offset.checked_sub(start).filter(|_| root != piece.id) {
                self.link(whole, group, offset);
            }
            start += piece.class.dwords;
        }
    }

    fn link(&mut self, mut part: Temp, whole: Temp, offset: u8) {
        // A value that loops carry brings all its phis along.
        let root = self.root(part.id).0;
        if self.classes[root as usize] == part.class {
            part.id = root;
        }
        let fits = part.class.file == whole.class.file
            && offset.saturating_add(part.class.dwords) <= whole.class.dwords;
        if fits && self.members[part.index()].parent == part.id && self.root(whole.id).0 != part.id
        {
            self.members[part.index()].parent = whole.id;
            self.members[part.index()].offset = offset;
        }
    }

    /// The outermost temporary of the group and the offset in it. Shortens the way for the next
    /// time.
    fn root(&mut self, mut id: u32) -> (u32, u8) {
        let mut offset = 0;
        loop {
            let parent = self.members[id as usize].parent;
            if parent == id {
                return (id, offset);
            }
            let above = self.members[parent as usize];
            let member = &mut self.members[id as usize];
            (member.parent, member.offset) = (above.parent, member.offset + above.offset);
            (id, offset) = (member.parent, offset + member.offset);
        }
    }

    pub(super) fn likes_vcc(&self, temp: Temp) -> bool {
        self.members[temp.index()].likes_vcc
    }

    pub(super) fn wish(&mut self, temp: Temp) -> Wish {
        let (root, offset) = self.root(temp.id);
        let reg = self.members[root as usize].base.map(|base| base.offset(offset.into()));
        Wish { group: self.classes[root as usize], offset: offset.into(), reg }
    }

    /// Settles where the group of `temp` lies.
    pub(super) fn place(&mut self, temp: Temp, base: Reg) {
        let root = self.root(temp.id).0;
        self.members[root as usize].base = Some(base);
    }
}
