//! Random instructions of every opcode, in every form that the machine takes.

use fastrand::Rng;

use super::table::NO_ADDRESS;
use super::*;
use crate::{Gfx, Machine};

/// Between one and `count` instances of each of the machine's opcodes, then some VOPD pairs.
pub(super) fn samples(machine: Machine, count: usize) -> impl Iterator<Item = Inst> {
    let mut maker = Maker { machine, gfx: machine.gfx(), rng: Rng::with_seed(1) };
    let mut insts = Vec::new();
    for op in Op::all().filter(|&op| machine.has(op)) {
        let before = insts.len();
        insts.extend((0..20_000).filter_map(|_| maker.inst(op)).take(count));
        assert!(insts.len() > before, "{op:?} is never legal on {}", machine.chip.name);
    }
    let duals: Vec<_> =
        Op::all().filter(|&op| machine.has(op) && op.dual_number().is_some()).collect();
    for _ in 0..if machine.gfx().has_vopd() { 200 * count } else { 0 } {
        let [x, y] = [0; 2].map(|_| maker.rng.usize(..duals.len()));
        insts.extend(
            maker
                .inst(duals[x])
                .zip(maker.inst(duals[y]))
                .and_then(|(x, y)| Inst::pair(machine, &x, &y)),
        );
    }
    insts.into_iter()
}

struct Maker {
    machine: Machine,
    gfx: Gfx,
    rng: Rng,
}

impl Maker {
    fn inst(&mut self, op: Op) -> Option<Inst> {
        let mut inst = Inst::raw(op, &[], &[], Fields::default());
        match op.family() {
            Format::Sop1 | Format::Sop2 | Format::Sopk | Format::Sopc | Format::Sopp => {
                self.scalar(&mut inst)
            }
            Format::Smem | Format::Ds | Format::Mubuf | Format::Mtbuf => self.memory(&mut inst),
            Format::Flat | Format::Global | Format::Scratch => self.memory(&mut inst),
            Format::Mimg => self.image(&mut inst),
            Format::Exp => self.export(&mut inst),
            _ => self.vector(&mut inst),
        }
        Inst::new(self.machine, op, &inst.defs, &inst.srcs, inst.fields).ok()
    }

    fn one_in(&mut self, n: u8) -> bool {
        self.rng.u8(..n) == 0
    }

    fn sometimes(&mut self, limit: u8) -> u8 {
        if self.one_in(5) { self.rng.u8(..limit) } else { 0 }
    }

    fn vgprs(&mut self, dwords: u8) -> Arg {
        let limit = if self.one_in(5) { 240 } else { 100 };
        if dwords == 0 { Arg::Off } else { Arg::reg(Reg::vgpr(self.rng.u16(..limit)), dwords) }
    }

    fn sgprs(&mut self, dwords: u8) -> Arg {
        match dwords {
            0 => Arg::Off,
            1 | 2 if self.one_in(4) => Arg::reg(Reg::VCC, dwords),
            _ => Arg::reg(
                Reg::sgpr(self.rng.u16(..80) & !(u16::from(dwords).next_power_of_two().min(4) - 1)),
                dwords,
            ),
        }
    }

    fn scalar_source(&mut self, ty: OperandType) -> Arg {
        let dwords = ty.dwords().unwrap_or(1);
        let bits = match self.rng.u8(..9) {
            0 => self.rng.i64(-16..=64) as u64,
            1 => Arg::Inline(self.rng.u8(240..=248)).value(ty).unwrap(),
            2 => Arg::Literal(self.rng.u32(..)).value(ty).unwrap(),
            3 if dwords == 1 => return Arg::reg(Reg::M0, 1),
            4 if dwords <= 2 => return Arg::reg(Reg::EXEC, dwords),
            _ => return self.sgprs(dwords),
        };
        Arg::constant(bits, ty, self.gfx).unwrap_or(Arg::ZERO)
    }

    fn scalar(&mut self, inst: &mut Inst) {
        use Op::*;
        let op = inst.op;
        inst.defs = op.def_types().iter().map(|ty| self.sgprs(ty.dwords().unwrap())).collect();
        inst.srcs = op.src_types().iter().map(|&ty| self.scalar_source(ty)).collect();
        if op.is_tied() {
            *inst.srcs.last_mut().unwrap() = inst.defs[0];
        }
        if op.name().starts_with("s_waitcnt_") && op.family() == Format::Sopk {
            inst.srcs[0] = Arg::reg(Reg::NULL, 1);
        }
        inst.fields.imm = match op {
            s_endpgm | s_barrier | s_icache_inv | s_code_end | s_wait_idle => 0,
            s_waitcnt => Waitcnt::unpack(self.gfx, self.rng.u16(..)).pack(self.gfx),
            s_waitcnt_depctr => self
                .rng
                .choice(Depctr::ALL)
                .unwrap()
                .lower(Depctr::none(self.gfx), self.rng.u16(..3)),
            s_delay_alu => self.rng.u16(..0x600),
            s_sendmsg | s_sendmsghalt => self.rng.choice([3, 9, 0x22, 0x112, 1]).unwrap(),
            s_sendmsg_rtn_b32 | s_sendmsg_rtn_b64 => self.rng.u16(0x80..0x85),
            _ if matches!(op.family(), Format::Sopk | Format::Sopp) => self.rng.u16(..),
            _ => 0,
        };
    }

    fn vector(&mut self, inst: &mut Inst) {
        let (op, machine) = (inst.op, self.machine);
        let size = |ty: OperandType, index| op.matrix_dwords(machine, index).or(ty.dwords());
        for &ty in op.def_types() {
            inst.defs.push(match size(ty, 2) {
                None if op.writes_exec() && self.gfx.has_no_sdst_cmpx() => {
                    Arg::reg(Reg::EXEC, machine.lane_mask_dwords())
                }
                None => self.mask(),
                Some(dwords) if op.has_scalar_result() => self.sgprs(dwords),
                Some(dwords) => self.vgprs(dwords),
            });
        }
        for (index, &ty) in op.src_types().iter().enumerate() {
            inst.srcs.push(match size(ty, index) {
                None => self.mask(),
                Some(dwords) if ty == OperandType::Any || !self.one_in(3) => self.vgprs(dwords),
                Some(_) => self.scalar_source(ty),
            });
        }
        if op.is_tied() {
            *inst.srcs.last_mut().unwrap() = inst.defs[0];
        }
        if matches!(op, Op::v_swap_b32 | Op::v_swap_b16) {
            inst.srcs = inst.defs.iter().rev().copied().collect();
        }
        if op == Op::v_interp_mov_f32 {
            inst.srcs[0] = Arg::Inline(self.rng.u8(128..=130));
        }
        inst.fields =
            if op.unit() == Unit::Interp { self.interpolation(op) } else { self.modifiers(op) };
    }

    fn mask(&mut self) -> Arg {
        let dwords = self.machine.lane_mask_dwords();
        if self.rng.bool() { Arg::reg(Reg::VCC, dwords) } else { self.sgprs(dwords) }
    }

    fn interpolation(&mut self, op: Op) -> Fields {
        let mut fields = Fields::default();
        if op != Op::lds_direct_load {
            (fields.attribute, fields.channel) = (self.rng.u8(..32), self.rng.u8(..4));
        }
        if op.family() == Format::Ldsdir {
            (fields.wait, fields.wait_vsrc) =
                (self.rng.u8(..16), self.gfx.has_lds_wait_vm_vsrc() && self.rng.bool());
        }
        fields.high = op.family() == Format::Vop3 && self.rng.bool();
        fields
    }

    fn modifiers(&mut self, op: Op) -> Fields {
        let mut fields =
            Fields { neg: self.sometimes(8), abs: self.sometimes(8), ..Fields::default() };
        (fields.opsel, fields.omod, fields.clamp) =
            (self.sometimes(16), self.sometimes(4), self.one_in(6));
        match op.family() {
            Format::Vop3p => {
                fields.opsel_hi = 7 ^ self.sometimes(8);
                fields.neg_hi = self.sometimes(8);
            }
            Format::Vinterp => fields.wait = self.rng.u8(..8),
            _ => {}
        }
        let mut sel = || self.rng.choice(Sel::ALL).unwrap();
        let (src, dst) = ([sel(), sel()], sel());
        let unused = self.rng.choice([Unused::Pad, Unused::Sext, Unused::Preserve]).unwrap();
        let (fetch_inactive, bound_ctrl) = (self.one_in(3), self.rng.bool());
        let (ctrl, row_mask, bank_mask) =
            (self.rng.u16(0xe0..0x170), self.rng.u8(..16), self.rng.u8(..16));
        match self.rng.u8(..8) {
            0 | 1 => {
                fields.sdwa =
                    Some(Sdwa { src, dst, unused, sext: [self.one_in(4), self.one_in(4)] })
            }
            2 => {
                fields.dpp =
                    Some(Dpp::Row { ctrl, row_mask, bank_mask, bound_ctrl, fetch_inactive })
            }
            3 => fields.dpp = Some(Dpp::Eight { lanes: self.rng.u32(..1 << 24), fetch_inactive }),
            _ => {}
        }
        fields
    }

    fn cache(&mut self, op: Op) -> Cache {
        let th = if op.takes_no_operands() || op.is_atomic() { 0 } else { self.sometimes(4) };
        Cache {
            glc: self.one_in(3),
            slc: self.one_in(3),
            dlc: self.one_in(3),
            th,
            scope: self.sometimes(4),
        }
    }

    fn memory(&mut self, inst: &mut Inst) {
        let (op, format) = (inst.op, inst.op.family());
        let transposed = op.transposed_dwords(self.machine);
        for dwords in op.def_types().iter().filter_map(|ty| ty.dwords().or(transposed)) {
            inst.defs.push(if format == Format::Smem {
                self.sgprs(dwords)
            } else {
                self.vgprs(dwords)
            });
        }
        inst.fields.cache = self.cache(op);
        if op.takes_no_operands() {
            return;
        }
        let fields = &mut inst.fields;
        fields.offset = if self.one_in(3) { 0 } else { self.rng.i32(offset_range(self.gfx, op)) };
        let [a, b] = [self.rng.u8(..3), self.rng.u8(..3)];
        let addresses = match format {
            Format::Smem => vec![self.sgprs(op.base_dwords()), self.sgprs(a & 1)],
            Format::Ds => {
                fields.offset1 = if op.has_two_offsets() { self.rng.u8(..) } else { 0 };
                fields.gds = self.one_in(4);
                vec![self.vgprs(u8::from(!op.is(NO_ADDRESS)))]
            }
            Format::Mubuf | Format::Mtbuf => {
                (fields.offen, fields.idxen, fields.addr64) =
                    (self.rng.bool(), self.rng.bool(), self.one_in(3));
                if format == Format::Mtbuf {
                    fields.format =
                        buffer_format(self.gfx, self.rng.u8(1..15), self.rng.u8(..8)).unwrap_or(1);
                }
                vec![self.sgprs(4), self.vgprs(fields.buffer_address_dwords()), self.sgprs(a & 1)]
            }
            _ => vec![self.vgprs(a), self.sgprs(b)],
        };
        inst.srcs.extend(addresses);
        inst.srcs.extend(op.src_types().iter().map(|ty| self.vgprs(ty.dwords().unwrap())));
        if op.is_atomic() && format != Format::Ds && self.rng.bool() {
            inst.defs.clear();
        } else if op.is_atomic() && format == Format::Mubuf {
            inst.defs[0] = Arg::reg(inst.data().first().unwrap(), inst.defs[0].dwords());
        }
    }

    fn image_fields(&mut self, op: Op) -> Fields {
        let mut fields =
            Fields { cache: self.cache(op), dmask: self.rng.u8(1..16), ..Fields::default() };
        (fields.unrm, fields.da, fields.a16) = (self.rng.bool(), self.rng.bool(), self.one_in(4));
        if self.gfx.has_mimg_dim() {
            fields.dim = self.rng.choice(Dim::ALL).unwrap();
        }
        (fields.d16, fields.tfe) = (self.one_in(4), self.one_in(5));
        if op.is_ray_query() {
            Fields { r128: true, dmask: 0xf, a16: fields.a16, ..Fields::default() }
        } else {
            fields
        }
    }

    fn image(&mut self, inst: &mut Inst) {
        let op = inst.op;
        inst.fields = self.image_fields(op);
        let data = self.vgprs(inst.image_data_dwords(self.gfx));
        if !op.def_types().is_empty() && (!op.is_atomic() || self.rng.bool()) {
            let halved = op.name().ends_with("cmpswap");
            inst.defs.push(Arg::reg(
                data.first().unwrap(),
                data.dwords().div_ceil(1 + u8::from(halved)),
            ));
        }
        inst.srcs.push(self.sgprs(if inst.fields.r128 { 4 } else { 8 }));
        inst.srcs.push(self.sgprs(if op.has_sampler() { 4 } else { 0 }));
        inst.srcs.push(if op.src_types().is_empty() { Arg::Off } else { data });
        let dwords = inst.image_address_dwords();
        let pieces = if self.rng.bool() {
            inst.image_address_pieces(self.gfx, dwords)
        } else {
            [dwords][..].into()
        };
        inst.srcs.extend(pieces.into_iter().map(|dwords| self.vgprs(dwords)));
    }

    fn export(&mut self, inst: &mut Inst) {
        let fields = &mut inst.fields;
        let other = if self.gfx >= Gfx::Gfx11 { export::DUAL_SRC0 } else { export::PARAM0 + 5 };
        fields.target =
            self.rng.choice([export::MRT0 + 2, export::MRTZ, export::POS0 + 1, other]).unwrap();
        (fields.enable, fields.compr) = (self.rng.u8(..16), self.one_in(3));
        (fields.done, fields.vm) = (self.rng.bool(), self.rng.bool());
        inst.srcs = (0..4).map(|_| self.vgprs(1)).collect();
    }
}
