//! Joins two vector instructions into one VOPD instruction.

use smallvec::SmallVec;

use super::{Arg, Fields, Form, Inst, Op, OperandType, Reg};
use crate::{Gfx, Machine};

/// The VGPR banks that serve each source. The two halves have to read from different ones.
const BANKS: [u16; 3] = [4, 4, 2];

impl Inst {
    /// Whether it could be half of a pair, given the right partner.
    pub fn can_pair(&self, machine: Machine) -> bool {
        machine.gfx().has_vopd()
            && machine.wave == 32
            && self.op.dual_number().is_some()
            && self.form == Form::Native
            && self.fields == Fields::default()
    }

    /// One instruction that does what `first` and then `second` do. The two may change places, and
    /// exchange their sources.
    pub fn pair(machine: Machine, first: &Inst, second: &Inst) -> Option<Inst> {
        if !first.can_pair(machine) || !second.can_pair(machine) {
            return None;
        }
        let [a, b] = [first, second].map(|inst| inst.defs[0].first().map_or(0, |reg| reg.0));
        if a % 2 == b % 2 || second.srcs.contains(&first.defs[0]) {
            return None;
        }
        // The second half may overwrite a source of the first half, but not the other way round.
        let must_keep_order = first.srcs.contains(&second.defs[0]);
        let (firsts, seconds) = (equivalents(first), equivalents(second));
        let in_order = firsts.iter().flat_map(|x| seconds.iter().map(move |y| (x, y)));
        let reversed = in_order.clone().map(|(x, y)| (y, x)).filter(|_| !must_keep_order);
        let (x, y) = in_order.chain(reversed).find(|(x, y)| fit_together(machine.gfx(), x, y))?;
        let half = |inst: &Inst| Inst { form: Form::Dual, ..inst.clone() };
        Some(Inst { dual: Some(Box::new(half(y))), ..half(x) })
    }
}

/// The instruction itself, and others with the same effect that read through other ports.
fn equivalents(inst: &Inst) -> SmallVec<[Inst; 2]> {
    let mut all = SmallVec::from_elem(inst.clone(), 1);
    if inst.op == Op::v_mov_b32 && inst.srcs[0].is_vgpr() {
        all.push(Inst::raw(Op::v_add_u32, &inst.defs, &[Arg::ZERO, inst.srcs[0]], inst.fields));
    } else if let Some(op) = inst.op.swapped().filter(|_| inst.srcs[0].is_vgpr()) {
        let mut swapped = Inst { op, ..inst.clone() };
        swapped.srcs.swap(0, 1);
        all.push(swapped);
    }
    all
}

fn fit_together(gfx: Gfx, x: &Inst, y: &Inst) -> bool {
    let collide = |port: usize| match (x.srcs.get(port), y.srcs.get(port)) {
        (Some(&Arg::Reg { reg: a, .. }), Some(&Arg::Reg { reg: b, .. }))
            if a.is_vgpr() && b.is_vgpr() =>
        {
            let is_shared = gfx.has_vopd_shared_source() && port < 2 && a == b;
            !is_shared && a.0.abs_diff(b.0) % BANKS[port] == 0
        }
        _ => false,
    };
    let mut scalars: SmallVec<[Arg; 4]> = SmallVec::new();
    for &arg in x.srcs.iter().chain(&y.srcs).filter(|arg| arg.is_sgpr() || arg.is_literal()) {
        if !scalars.contains(&arg) {
            scalars.push(arg);
        }
    }
    // LLVM counts the mask of a selection apart from the same register as a value.
    let selects = [x, y].iter().any(|inst| inst.op == Op::v_cndmask_b32);
    let names_vcc = [x, y].iter().any(|inst| inst.srcs[0].first() == Some(Reg::VCC));
    let reads_packed_literal =
        |inst: &Inst| inst.src_type(0) == OperandType::PkF16 && inst.srcs[0].is_literal();
    x.op.can_be_opx()
        && !(0..3).any(collide)
        && scalars.len() + usize::from(selects && names_vcc) <= 2
        && scalars.iter().filter(|arg| arg.is_literal()).count() <= 1
        && !reads_packed_literal(x)
        && !reads_packed_literal(y)
}
