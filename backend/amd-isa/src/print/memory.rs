//! The text of memory instructions and exports.

use super::Printer;
use crate::{Arg, Format, Gfx, Op, buffer_format, export};

impl Printer<'_> {
    fn args(&mut self, args: impl IntoIterator<Item = Arg>) {
        for arg in args {
            self.arg(arg);
        }
    }

    fn cache(&mut self) {
        const LOADS: [&str; 8] = ["RT", "NT", "HT", "LU", "NT_RT", "RT_NT", "NT_HT", "RESERVED"];
        const STORES: [&str; 8] = ["RT", "NT", "HT", "WB", "NT_RT", "RT_NT", "NT_HT", "NT_WB"];
        const ATOMICS: [&str; 8] =
            ["RT", "RETURN", "NT", "NT_RETURN", "CASCADE_RT", "RESERVED", "CASCADE_NT", "RESERVED"];
        let (op, cache) = (self.inst.op, self.inst.fields.cache);
        let is_scoped = self.machine.chip.has_scope_bits() && op.family() != Format::Smem;
        let [glc, slc, dlc] = if is_scoped { ["sc0", "nt", "sc1"] } else { ["glc", "slc", "dlc"] };
        self.flags(&[(cache.glc, glc), (cache.slc, slc), (cache.dlc, dlc)]);
        if cache.th != 0 {
            let (kind, names) = match op.def_types() {
                _ if op.is_atomic() => ("ATOMIC", ATOMICS),
                [] => ("STORE", STORES),
                _ => ("LOAD", LOADS),
            };
            let bypasses = cache.th == 3 && cache.scope == 3 && !op.is_atomic();
            self.modifier(&format!(
                "th:TH_{kind}_{}",
                if bypasses { "BYPASS" } else { names[usize::from(cache.th & 7)] }
            ));
        }
        if cache.scope != 0 {
            self.modifier(&format!(
                "scope:SCOPE_{}",
                ["CU", "SE", "DEV", "SYS"][usize::from(cache.scope & 3)]
            ));
        }
    }

    pub(super) fn scalar_memory(&mut self) {
        let inst = self.inst;
        self.args(inst.defs.iter().copied());
        let [base, soffset] = inst.srcs[..] else { return };
        self.arg(base);
        let offset = inst.fields.offset / if self.gfx.has_smem_byte_offset() { 1 } else { 4 };
        let hex = format!("{}{:#x}", if offset < 0 { "-" } else { "" }, offset.unsigned_abs());
        if soffset == Arg::Off {
            self.operand(&hex);
        } else {
            self.arg(soffset);
            self.flags(&[(offset != 0, &format!("offset:{hex}"))]);
        }
        self.cache();
    }

    pub(super) fn shared_memory(&mut self) {
        let inst = self.inst;
        self.args(inst.defs.iter().chain(&inst.srcs).copied().filter(|&arg| arg != Arg::Off));
        self.number(
            if inst.op.has_two_offsets() { "offset0" } else { "offset" },
            inst.fields.offset,
        );
        self.number("offset1", inst.fields.offset1.into());
        self.flags(&[(inst.fields.gds, "gds")]);
    }

    pub(super) fn direct_load(&mut self) {
        let fields = self.inst.fields;
        self.arg(self.inst.defs[0]);
        if self.inst.op == Op::lds_param_load {
            self.attribute();
        }
        if self.gfx.has_lds_wait_vm_vsrc() {
            self.modifier(&format!(
                "wait_va_vdst:{} wait_vm_vsrc:{}",
                fields.wait,
                u8::from(fields.wait_vsrc)
            ));
        } else {
            self.modifier(&format!("wait_vdst:{}", fields.wait));
        }
    }

    /// The one operand that is both data and result.
    fn data_or_result(&mut self) {
        let data = self.inst.data();
        self.arg(if data == Arg::Off { self.inst.defs[0] } else { data });
    }

    pub(super) fn buffer(&mut self) {
        let (inst, fields) = (self.inst, self.inst.fields);
        let [descriptor, vaddr, soffset, ..] = inst.srcs[..] else { return self.cache() };
        self.data_or_result();
        self.args([vaddr, descriptor, soffset]);
        if inst.op.family() == Format::Mtbuf {
            self.modifier(&format!("format:{}", format_text(self.gfx, fields.format)));
        }
        self.flags(&[(fields.idxen, "idxen"), (fields.offen, "offen"), (fields.addr64, "addr64")]);
        self.number("offset", fields.offset);
        self.cache();
        self.flags(&[(fields.tfe, "tfe")]);
    }

    pub(super) fn image(&mut self) {
        const DIMS: [&str; 8] =
            ["1D", "2D", "3D", "CUBE", "1D_ARRAY", "2D_ARRAY", "2D_MSAA", "2D_MSAA_ARRAY"];
        let (inst, fields) = (self.inst, self.inst.fields);
        self.data_or_result();
        let addresses: Vec<_> =
            inst.srcs[3..].iter().map(|arg| padded(*arg).register_text(self.gfx)).collect();
        self.operand(&if addresses.len() == 1 {
            addresses.concat()
        } else {
            format!("[{}]", addresses.join(", "))
        });
        self.args(inst.srcs[..2].iter().copied().filter(|&arg| arg != Arg::Off));
        if inst.op.is_ray_query() {
            return self.flags(&[(fields.a16, "a16")]);
        }
        self.modifier(&format!("dmask:{:#x}", fields.dmask));
        self.flags(&[(
            self.gfx.has_mimg_dim(),
            &format!("dim:SQ_RSRC_IMG_{}", DIMS[fields.dim as usize]),
        )]);
        self.flags(&[(fields.unrm, "unorm")]);
        self.cache();
        self.flags(&[
            (fields.r128, "r128"),
            (fields.a16, "a16"),
            (fields.tfe, "tfe"),
            (fields.lwe, "lwe"),
        ]);
        self.flags(&[(fields.da, "da"), (fields.d16, "d16")]);
    }

    pub(super) fn flat(&mut self) {
        let inst = self.inst;
        if let [vaddr, saddr, ref data @ ..] = inst.srcs[..] {
            self.args(inst.defs.iter().chain([&vaddr]).chain(data).copied());
            self.args((inst.op.family() != Format::Flat).then_some(saddr));
            self.number("offset", inst.fields.offset);
        }
        self.cache();
    }

    pub(super) fn export(&mut self) {
        let (srcs, fields) = (&self.inst.srcs, self.inst.fields);
        self.modifier(&match fields.target {
            export::MRTZ => "mrtz".into(),
            export::NULL => "null".into(),
            export::PRIM => "prim".into(),
            target @ export::PARAM0.. => format!("param{}", target - export::PARAM0),
            target @ export::DUAL_SRC0.. => format!("dual_src_blend{}", target - export::DUAL_SRC0),
            target @ export::POS0.. => format!("pos{}", target - export::POS0),
            target => format!("mrt{}", target - export::MRT0),
        });
        self.args((0..4).map(|index| srcs[if fields.compr { index / 2 } else { index }]));
        self.flags(&[
            (fields.done, "done"),
            (fields.compr, "compr"),
            (fields.vm, "vm"),
            (fields.row_en, "row_en"),
        ]);
    }
}

/// The assembler has no vectors of 13 to 15 registers.
fn padded(address: Arg) -> Arg {
    match address {
        Arg::Reg { reg, dwords: 13..=15 } => Arg::reg(reg, 16),
        _ => address,
    }
}

fn format_text(gfx: Gfx, format: u8) -> String {
    const DATA: &str = "8 16 8_8 32 16_16 10_11_11 11_11_10 10_10_10_2 2_10_10_10 8_8_8_8 \
        32_32 16_16_16_16 32_32_32 32_32_32_32";
    const NUMBERS: [(u8, &str); 7] = [
        (0, "UNORM"),
        (1, "SNORM"),
        (2, "USCALED"),
        (3, "SSCALED"),
        (4, "UINT"),
        (5, "SINT"),
        (7, "FLOAT"),
    ];
    let mut pairs =
        (1..).zip(DATA.split(' ')).flat_map(|data| NUMBERS.map(|number| (data, number)));
    match pairs.find(|(data, number)| buffer_format(gfx, data.0, number.0) == Some(format)) {
        Some(((_, data), (_, number))) if gfx.has_unified_buffer_format() => {
            format!("[BUF_FMT_{data}_{number}]")
        }
        Some(((_, data), (_, number))) => {
            format!("[BUF_DATA_FORMAT_{data},BUF_NUM_FORMAT_{number}]")
        }
        None => format.to_string(),
    }
}
