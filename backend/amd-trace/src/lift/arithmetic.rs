//! ALU instructions as terms. A fused opcode becomes the operations that it is made of.

use amd_isa::name::{Class, Name};
use amd_isa::{Arg, Format, Inst, Op, OperandType, Reg};
use smallvec::SmallVec;

use super::Lifter;
use super::opcodes::{self, Gate, Logic, Meaning};
use crate::terms::{Field, Label, Number, ONE, Recast, TermId};

type Sources = SmallVec<[TermId; 4]>;

impl Lifter<'_> {
    pub(super) fn arithmetic(&mut self, inst: &Inst) {
        let (op, name) = (inst.op, opcodes::name(inst.op));
        let is_wide = |ty: &OperandType| ty.dwords().is_none_or(|dwords| dwords > 1);
        let has_wide =
            |types: &[OperandType]| types.iter().any(|ty| *ty != OperandType::Mask && is_wide(ty));
        let is_comparison = op.family() == Format::Vopc || inst.defs.is_empty();
        if (has_wide(op.def_types()) || has_wide(op.src_types())) && !is_comparison {
            return self.wide(inst, name);
        }
        let is_packed = op.family() == Format::Vop3p && op.def_types()[0].is_packed();
        let result = |this: &mut Self, part| {
            let sources = this.sources(inst, part);
            let term = this.operation(inst, name, &sources);
            (this.modified(inst, term), sources)
        };
        let (term, sources) = match is_packed {
            true => {
                let [low, high] = [false, true].map(|part| result(self, Some(part)).0);
                (self.terms.pack(self.terms.plain(low), self.terms.plain(high)), Sources::new())
            }
            false => result(self, None),
        };
        if is_comparison {
            self.yields(term);
            let dest = inst.defs.first().copied().unwrap_or(Arg::reg(Reg::SCC, 1));
            dest.regs().for_each(|reg| self.write(reg, term));
            return self.switch_lanes(term);
        }
        self.scalar_result(inst, 0, term);
        self.flags(inst, name, term, &sources);
    }

    /// The sources, with the hidden ones of scalar opcodes.
    fn sources(&mut self, inst: &Inst, part: Option<bool>) -> Sources {
        let mut sources: Sources =
            (0..inst.srcs.len()).map(|index| self.source(inst, index, part)).collect();
        if inst.op.family() == Format::Sopk {
            let is_unsigned = opcodes::name(inst.op).source.class == Class::Unsigned;
            let imm = inst.fields.imm;
            sources.push(self.terms.constant(if is_unsigned {
                imm.into()
            } else {
                imm as i16 as u32
            }));
        }
        if inst.op.writes_exec() && inst.op.family() == Format::Sop1 {
            sources.push(self.register(Reg::EXEC));
        }
        if inst.op.reads_scc() {
            sources.push(self.register(Reg::SCC));
        }
        sources
    }

    fn scalar_result(&mut self, inst: &Inst, dword: u8, term: TermId) {
        let Some(dest) = inst.defs[0].regs().nth(dword.into()) else { return self.yields(term) };
        let kept = if opcodes::saves_exec(inst.op) { self.register(Reg::EXEC) } else { term };
        self.place(inst, dest, kept);
        if dword == 0 {
            self.switch_lanes(term);
        }
    }

    /// If the instruction writes `exec`, it stands for the branch on `condition`.
    fn switch_lanes(&mut self, condition: TermId) {
        let mut writes = self.flow.accesses[self.step].writes.iter();
        let condition = self.terms.plain(condition);
        if writes.any(|write| write.location == Reg::EXEC.0.into()) {
            self.results.retain(|&mut result| result == condition);
            if !self.terms[condition].label.is_fixed() {
                let side = self.terms.make(Label::function("exec"), &[condition]);
                self.sides.insert(self.step, side);
                self.results.push(side);
            }
        }
    }

    /// `scc` and the carry.
    fn flags(&mut self, inst: &Inst, name: &Name, result: TermId, sources: &[TermId]) {
        let asked = self.terms.recent.len();
        let stem = name.stem.trim_end_matches("_co");
        let flag = match stem {
            "add" | "addc" | "addk" => self.terms.make(Label::symmetric("carry"), sources),
            "sub" | "subb" => self.terms.make(Label::function("borrow"), sources),
            "subrev" | "subbrev" if sources.len() > 1 => {
                let reversed = [&[sources[1], sources[0]], &sources[2..]].concat();
                self.terms.make(Label::function("borrow"), &reversed)
            }
            _ => result,
        };
        self.terms.recent.truncate(asked);
        if inst.op.writes_scc() {
            self.write(Reg::SCC, flag);
        }
        inst.defs.get(1).into_iter().flat_map(|def| def.regs()).for_each(|it| self.write(it, flag));
    }

    /// An instruction with an operand of several dwords.
    fn wide(&mut self, inst: &Inst, name: &Name) {
        let types = (0..inst.srcs.len()).map(|index| (inst.srcs[index], inst.src_type(index)));
        let mut sources: SmallVec<[_; 3]> = types.map(|(arg, ty)| self.dwords(arg, ty)).collect();
        let stem = name.stem.as_str();
        if matches!(stem, "lshlrev" | "lshrrev" | "ashrrev") {
            sources.swap(0, 1);
        }
        let amount = sources.get(1).and_then(|it| self.terms.value(*it.first()?));
        let is_by_dword = match opcodes::meaning(inst.op) {
            Meaning::Copy | Meaning::Logic(_) => true,
            _ => matches!(stem, "cselect" | "cmov" | "wqm"),
        };
        let is_copy = (stem.starts_with("lsh") || stem.starts_with("ashr")) && amount == Some(0);
        let mut first = None;
        for dword in 0..inst.defs[0].dwords() {
            let pick = |all: &Sources| all.get(usize::from(dword)).or(all.last()).copied();
            let mut own: Sources = sources.iter().filter_map(pick).collect();
            let term = match (stem, &sources[..]) {
                _ if is_copy => own[0],
                ("getpc", _) => self.terms.make(Label::ProgramCounter, &[]),
                _ if is_by_dword => {
                    own.extend(inst.op.writes_exec().then(|| self.register(Reg::EXEC)));
                    own.extend(inst.op.reads_scc().then(|| self.register(Reg::SCC)));
                    self.operation(inst, name, &own)
                }
                ("add", [a, b]) if name.result.class != Class::Float => {
                    let sum = self.terms.add(Number::Integer, own[0], own[1]);
                    let carry = self.terms.make(Label::symmetric("carry"), &[a[0], b[0]]);
                    if dword == 0 { sum } else { self.terms.add(Number::Integer, sum, carry) }
                }
                _ => {
                    let all: Vec<TermId> = sources.iter().flatten().copied().collect();
                    let label = Label::function((stem.trim_end_matches("rev"), "wide", dword));
                    self.terms.make(label, &all)
                }
            };
            first = first.or(Some(term));
            match (inst.defs[0].dwords(), inst.defs[0].regs().nth(dword.into())) {
                (3.., Some(reg)) => {
                    self.yields(term);
                    self.write(reg, term);
                }
                _ => self.scalar_result(inst, dword, term),
            }
        }
        first.into_iter().for_each(|first| self.flags(inst, name, first, &[]));
    }

    fn operation(&mut self, inst: &Inst, name: &Name, sources: &[TermId]) -> TermId {
        let stem = name.stem.as_str();
        let relation = ["cmp_", "cmpx_", "cmpk_"].into_iter().find_map(|it| stem.strip_prefix(it));
        let known = match (opcodes::meaning(inst.op), relation, sources) {
            (Meaning::Copy, _, &[.., value]) => Some(value),
            (Meaning::Logic(logic), _, &[a, ref rest @ ..]) => {
                Some(self.logic(logic, a, *rest.first().unwrap_or(&a)))
            }
            (_, Some(relation), &[a, b]) => self.comparison(relation, name.source.class, a, b),
            _ if stem.starts_with("cvt") => self.conversion(name, sources),
            _ => (self.selection(stem, sources))
                .or_else(|| self.numeric(inst.op, name, sources))
                .or_else(|| self.shifts(inst.op, name, sources))
                .or_else(|| self.bits(name, sources)),
        };
        known.unwrap_or_else(|| {
            let stem = relation.unwrap_or(stem).trim_end_matches("_iflag");
            let key = (stem, name.source.class as u8);
            let commutes = sources.len() == 2 && inst.op.swapped() == Some(inst.op);
            let label = if commutes { Label::symmetric(key) } else { Label::function(key) };
            self.terms.make(label, sources)
        })
    }

    fn logic(&mut self, logic: Logic, a: TermId, b: TermId) -> TermId {
        let mut invert = |term, is_inverted| if is_inverted { self.terms.not(term) } else { term };
        let (a, b) = (invert(a, logic.inverts[0]), invert(b, logic.inverts[1]));
        let term = match logic.gate {
            Gate::First => a,
            Gate::And => self.terms.and(a, b),
            Gate::Or => self.terms.or(a, b),
            Gate::Xor => self.terms.xor(a, b),
        };
        let term = if logic.inverts[2] { self.terms.not(self.terms.plain(term)) } else { term };
        let undoes_not = logic.gate == Gate::First && self.terms[a].label == Label::Not;
        if undoes_not { self.terms.recast(Recast::Canonical, term) } else { term }
    }

    /// Opposite relations differ only for NaN, which tells no two lines apart.
    fn comparison(&mut self, relation: &str, class: Class, a: TermId, b: TermId) -> Option<TermId> {
        let number = if class == Class::Float { Number::Float } else { Number::Integer };
        let mut less = |a, b| self.terms.make(Label::function(("less", class as u8)), &[a, b]);
        let (term, is_opposite) = match relation {
            "lt" | "nge" => (less(a, b), false),
            "gt" | "nle" => (less(b, a), false),
            "ge" | "nlt" => (less(a, b), true),
            "le" | "ngt" => (less(b, a), true),
            "eq" | "nlg" => (self.terms.equal(number, a, b), false),
            "lg" | "neq" => (self.terms.equal(number, a, b), true),
            _ => return None,
        };
        let term = if is_opposite { self.terms.not(term) } else { term };
        Some(if term == a || term == b { self.terms.recast(Recast::NonZero, term) } else { term })
    }

    fn conversion(&mut self, name: &Name, sources: &[TermId]) -> Option<TermId> {
        let Name { result, source, .. } = *name;
        let from_integer = |class: Class| Label::function(("to float", class as u8));
        Some(match (name.stem.as_str(), source.class, result.class, sources) {
            ("cvt", Class::Float, Class::Float, &[a]) => {
                self.convert_float(a, source.bits, result.bits)
            }
            ("cvt_hi", _, _, &[a]) => {
                let high = self.terms.half(a, true);
                self.convert_float(high, 16, 32)
            }
            ("cvt_pkrtz" | "cvt_pk_rtz", _, _, &[a, b]) => {
                let [low, high] = [a, b].map(|term| self.convert_float(term, 32, 16));
                self.terms.pack(low, high)
            }
            ("cvt", Class::Float, _, _) => {
                self.terms.make(Label::function(("to integer", result.class as u8)), sources)
            }
            ("cvt", _, Class::Float, _) => self.terms.make(from_integer(source.class), sources),
            ("cvt", _, _, &[a]) => self.extend(a, name),
            (stem, _, _, &[a]) => {
                let byte: u8 = stem.strip_prefix("cvt_ubyte")?.parse().ok()?;
                let byte = self.terms.field(a, Field::unsigned(byte * 8, 8));
                self.terms.make(from_integer(Class::Unsigned), &[byte])
            }
            _ => return None,
        })
    }

    fn extend(&mut self, term: TermId, name: &Name) -> TermId {
        let is_signed = name.source.class == Class::Signed;
        self.terms.field(term, Field { offset: 0, bits: name.source.bits, is_signed })
    }

    fn selection(&mut self, stem: &str, sources: &[TermId]) -> Option<TermId> {
        Some(match (stem, sources) {
            ("cndmask" | "cmovk", &[otherwise, then, condition])
            | ("cselect" | "cmov", &[then, otherwise, condition]) => {
                self.terms.select(condition, then, otherwise)
            }
            ("readfirstlane", &[a]) => self.terms.recast(Recast::Uniform, a),
            _ => return None,
        })
    }

    fn numeric(&mut self, op: Op, name: &Name, sources: &[TermId]) -> Option<TermId> {
        let class = name.result.class;
        let number = if class == Class::Float { Number::Float } else { Number::Integer };
        let [min, max] = ["min", "max"].map(|name| Label::fold((name, class as u8)));
        let stem = name.stem.trim_end_matches("_co").trim_end_matches("_legacy");
        let terms = &mut self.terms;
        let mut chain = |inner, outer, [a, b, c]: [TermId; 3]| {
            let first = terms.make(inner, &[a, b]);
            terms.make(outer, &[first, c])
        };
        Some(match (stem, sources) {
            ("min3", &[a, b, c]) => chain(min, min, [a, b, c]),
            ("max3", &[a, b, c]) => chain(max, max, [a, b, c]),
            ("minmax", &[a, b, c]) => chain(min, max, [a, b, c]),
            ("maxmin", &[a, b, c]) => chain(max, min, [a, b, c]),
            ("med3", _) => return self.clamp(class, [min, max], sources),
            ("min" | "max", &[a, b]) if a == b => self.terms.recast(Recast::Canonical, a),
            ("min", _) => self.terms.make(min, sources),
            ("max", _) => self.terms.make(max, sources),
            ("add" | "addk", &[a, b]) => self.terms.add(number, a, b),
            ("sub", &[a, b]) | ("subrev", &[b, a]) => self.terms.sub(number, a, b),
            ("add3" | "addc", &[a, b, c]) => {
                let first = self.terms.add(number, a, b);
                self.terms.add(number, first, c)
            }
            ("subb", &[a, b, c]) | ("subbrev", &[b, a, c]) => {
                let first = self.terms.sub(number, a, b);
                self.terms.sub(number, first, c)
            }
            ("mul" | "mulk" | "mul_lo", &[a, b]) => self.terms.mul(number, a, b),
            (_, &[a, b, c]) if stem.starts_with("dot") => {
                let label = Label::symmetric((stem.trim_end_matches('c'), class as u8));
                let product = self.terms.make(label, &[a, b]);
                self.terms.add(number, product, c)
            }
            (_, &[a, b, c]) if MULTIPLY_ADDS.contains(&stem) => {
                let product = self.terms.mul(number, a, b);
                let sum = self.terms.add(number, self.terms.plain(product), c);
                let is_narrowed = op.is_mix() && name.result.bits == 16;
                if is_narrowed { self.convert_float(sum, 32, 16) } else { sum }
            }
            _ => return None,
        })
    }

    /// A median of which two operands are constants.
    fn clamp(&mut self, class: Class, [min, max]: [Label; 2], of: &[TermId]) -> Option<TermId> {
        let &term = of.iter().find(|&&term| self.terms.value(term).is_none())?;
        let mut bounds: SmallVec<[_; 2]> =
            of.iter().filter_map(|&term| Some((self.terms.value(term)?, term))).collect();
        bounds.sort_by(|&(a, _), &(b, _)| match class {
            Class::Float => f32::from_bits(a).total_cmp(&f32::from_bits(b)),
            Class::Signed => (a as i32).cmp(&(b as i32)),
            Class::Unsigned => a.cmp(&b),
        });
        Some(match bounds[..] {
            [(0, _), (ONE, _)] if class == Class::Float => self.saturate(term),
            [(_, low), (_, high)] => {
                let raised = self.terms.make(max, &[term, low]);
                self.terms.make(min, &[raised, high])
            }
            _ => return None,
        })
    }

    fn shifts(&mut self, op: Op, name: &Name, sources: &[TermId]) -> Option<TermId> {
        let is_signed = name.source.class == Class::Signed;
        Some(match (name.stem.as_str(), sources) {
            ("lshl", &[a, by]) | ("lshlrev", &[by, a]) => self.shift_left(a, by),
            ("lshr" | "ashr", &[a, by]) | ("lshrrev" | "ashrrev", &[by, a]) => {
                match self.terms.value(by).map(|by| by as u8 % name.source.bits) {
                    Some(offset) => {
                        let bits = name.source.bits - offset;
                        self.terms.field(a, Field { offset, bits, is_signed })
                    }
                    None => self.terms.make(Label::function(("right", is_signed)), &[a, by]),
                }
            }
            ("lshl_add", &[a, by, c]) => {
                let shifted = self.shift_left(a, by);
                self.terms.add(Number::Integer, shifted, c)
            }
            ("lshl_or", &[a, by, c]) => {
                let shifted = self.shift_left(a, by);
                self.terms.or(shifted, c)
            }
            ("add_lshl", &[a, b, by]) => {
                let sum = self.terms.add(Number::Integer, a, b);
                self.shift_left(sum, by)
            }
            ("bfe", &[a, offset, bits]) => {
                let (offset, bits) = (self.terms.value(offset)? & 31, self.terms.value(bits)? & 31);
                self.terms.field(a, Field { offset: offset as u8, bits: bits as u8, is_signed })
            }
            ("bfe", &[a, both]) if op.family() == Format::Sop2 => {
                let both = self.terms.value(both)?;
                let (offset, bits) = ((both & 31) as u8, (both >> 16 & 127) as u8);
                self.terms.field(a, Field { offset, bits, is_signed })
            }
            (stem, &[a, b]) => {
                let by = stem.strip_prefix("lshl")?.strip_suffix("_add")?.parse().ok()?;
                let by = self.terms.constant(by);
                let shifted = self.shift_left(a, by);
                self.terms.add(Number::Integer, shifted, b)
            }
            _ => return None,
        })
    }

    fn shift_left(&mut self, term: TermId, by: TermId) -> TermId {
        match self.terms.value(by) {
            Some(by) => {
                let factor = self.terms.constant(1 << (by & 31));
                self.terms.mul(Number::Integer, term, factor)
            }
            None => self.terms.make(Label::function("left"), &[term, by]),
        }
    }

    /// Among these are the ways to make a constant without a literal.
    fn bits(&mut self, name: &Name, sources: &[TermId]) -> Option<TermId> {
        let terms = &mut self.terms;
        Some(match (name.stem.as_str(), sources) {
            ("sext", &[a]) => self.extend(a, name),
            ("brev" | "bfrev", &[a]) => terms.constant(terms.value(a)?.reverse_bits()),
            ("bfm", &[bits, offset]) => {
                let (bits, offset) = (terms.value(bits)? & 31, terms.value(offset)? & 31);
                terms.constant(((1u32 << bits) - 1) << offset)
            }
            ("bitset0", &[bit, a]) => {
                let mask = terms.constant(!(1 << (terms.value(bit)? & 31)));
                terms.and(a, mask)
            }
            ("bitset1", &[bit, a]) => {
                let mask = terms.constant(1 << (terms.value(bit)? & 31));
                terms.or(a, mask)
            }
            (stem @ ("bitcmp0" | "bitcmp1"), &[a, bit]) if name.source.bits == 32 => {
                let bit = terms.field(a, Field::unsigned(terms.value(bit)? as u8 & 31, 1));
                if stem == "bitcmp0" { terms.not(bit) } else { terms.recast(Recast::NonZero, bit) }
            }
            ("and_or", &[a, b, c]) => {
                let masked = terms.and(a, b);
                terms.or(terms.plain(masked), c)
            }
            ("or3", &[a, b, c]) => {
                let first = terms.or(a, b);
                terms.or(first, c)
            }
            ("xor3", &[a, b, c]) => {
                let first = terms.xor(a, b);
                terms.xor(first, c)
            }
            ("xad", &[a, b, c]) => {
                let first = terms.xor(a, b);
                terms.add(Number::Integer, first, c)
            }
            ("pack", &[low, high]) => terms.pack(low, high),
            (stem, &[a, b]) => {
                let [low, high] = *stem.strip_prefix("pack_")?.as_bytes() else { return None };
                let (low, high) = (terms.half(a, low == b'h'), terms.half(b, high == b'h'));
                terms.pack(low, high)
            }
            _ => return None,
        })
    }
}

const MULTIPLY_ADDS: [&str; 11] = [
    "mad",
    "mac",
    "madak",
    "madmk",
    "fma",
    "fmac",
    "fmaak",
    "fmamk",
    "fma_mix",
    "fma_mixlo",
    "fma_mixhi",
];
