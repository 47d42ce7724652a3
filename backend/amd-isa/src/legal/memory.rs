//! The limits of memory instructions and exports.

use smallvec::SmallVec;

use super::{Check, require};
use crate::table::NO_ADDRESS;
use crate::{Arg, Cache, Chip, Dim, Fields, Format, Gfx, Inst, Op, Reg, offset_range};

impl Inst {
    pub(super) fn legalize_export(&mut self, gfx: Gfx) -> Check {
        let fields = &mut self.fields;
        require(
            !fields.compr || gfx.has_compressed_export(),
            "exports are not compressed from GFX11",
        )?;
        fields.vm &= gfx.has_export_valid_mask();
        // The syntax derives the enable mask from the operands, so the two have to agree.
        let mut enable = 0;
        for (index, arg) in self.srcs.iter_mut().enumerate() {
            let bits = fields.export_bits(index);
            if fields.enable & bits == 0 || *arg == Arg::Off {
                *arg = Arg::Off;
            } else {
                require(arg.is_vgpr(), "an exported value is not a VGPR")?;
                enable |= bits;
            }
        }
        fields.enable = enable;
        Ok(())
    }

    pub(super) fn legalize_memory(&mut self, chip: Chip, format: Format) -> Check {
        let gfx = chip.gfx;
        self.legalize_cache(chip, format);
        require(chip.has_tfe() || !self.fields.tfe, "the target has no tfe")?;
        if self.op.takes_no_operands() {
            return Ok(());
        }
        require(
            offset_range(gfx, self.op).contains(&self.fields.offset),
            "the offset is out of range",
        )?;
        let may_omit_result = self.op.is_atomic() && format != Format::Ds && self.defs.is_empty();
        require(
            may_omit_result || self.defs.len() == self.op.def_types().len(),
            "wrong number of results",
        )?;
        if format == Format::Smem {
            return self.check_scalar_load(gfx);
        }
        require(self.defs.iter().all(|def| def.is_vgpr()), "the result is not in VGPRs")?;
        let returns_in_place =
            self.op.is_atomic() && matches!(format, Format::Mubuf | Format::Mimg);
        if let Some(def) = self.defs.first().filter(|_| returns_in_place) {
            require(
                def.first() == self.data().first(),
                "an atomic returns its result in its data",
            )?;
        }
        if format == Format::Mimg {
            return self.legalize_image(gfx);
        }
        let data = &self.srcs[self.srcs.len() - self.op.src_types().len()..];
        for (arg, ty) in data.iter().zip(self.op.src_types()) {
            require(
                arg.is_vgpr() && Some(arg.dwords()) == ty.dwords(),
                "the data is not VGPRs of the right size",
            )?;
        }
        for (def, ty) in self.defs.iter().zip(self.op.def_types()) {
            let dwords = ty.dwords().map(|n| n + u8::from(self.fields.tfe));
            require(dwords.is_none_or(|it| it == def.dwords()), "the result has the wrong size")?;
        }
        match format {
            Format::Ds => self.check_shared(chip),
            Format::Mubuf | Format::Mtbuf => self.legalize_buffer(gfx),
            _ => self.check_flat(gfx, format),
        }
    }

    /// The data that a buffer, image or flat instruction stores, or `Off`.
    pub fn data(&self) -> Arg {
        let index = if matches!(self.op.family(), Format::Mubuf | Format::Mtbuf) { 3 } else { 2 };
        self.srcs.get(index).copied().unwrap_or_default()
    }

    fn legalize_cache(&mut self, chip: Chip, format: Format) {
        let gfx = chip.gfx;
        let Cache { mut glc, mut slc, mut dlc, mut th, scope } = self.fields.cache;
        if self.op.is_atomic() {
            glc = !self.defs.is_empty();
            th = th & !1 | u8::from(glc);
        }
        slc &= format != Format::Smem;
        glc &= format != Format::Smem || gfx.has_smem_glc();
        let is_scoped = chip.has_scope_bits() && format != Format::Smem;
        dlc &= is_scoped || if self.op.is_atomic() { gfx.has_atomic_dlc() } else { gfx.has_dlc() };
        self.fields.cache = match gfx.has_cache_scopes() {
            _ if format == Format::Ds || self.op == Op::s_dcache_inv => Cache::default(),
            true => Cache { th, scope, ..Cache::default() },
            false if self.op.takes_no_operands() && is_scoped => {
                Cache { glc, dlc, ..Cache::default() }
            }
            false if self.op.takes_no_operands() => Cache::default(),
            false => Cache { glc, slc, dlc, ..Cache::default() },
        };
    }

    fn check_scalar_load(&mut self, gfx: Gfx) -> Check {
        let result = self.op.def_types()[0].dwords();
        require(self.defs[0].is_sgpr() && Some(self.defs[0].dwords()) == result, "wrong result")?;
        require(sgprs(self.srcs[0], self.op.base_dwords()), "wrong base")?;
        if self.srcs[1] == Arg::ZERO || self.srcs[1].first() == Some(Reg::NULL) {
            self.srcs[1] = Arg::Off;
        }
        let has_register = self.srcs[1] != Arg::Off;
        require(!has_register || sgprs(self.srcs[1], 1), "the offset is not an SGPR")?;
        require(
            gfx.has_smem_sgpr_imm_offset() || !has_register || self.fields.offset == 0,
            "two offsets before GFX9",
        )?;
        require(
            gfx.has_smem_byte_offset() || self.fields.offset % 4 == 0,
            "the offset is not a multiple of four",
        )
    }

    fn legalize_buffer(&mut self, gfx: Gfx) -> Check {
        let fields = &self.fields;
        require(sgprs(self.srcs[0], 4), "the descriptor is not four SGPRs")?;
        require(
            !fields.addr64 || (gfx.has_addr64() && !fields.offen && !fields.idxen),
            "addr64 is not available",
        )?;
        require(
            vgprs(self.srcs[1], fields.buffer_address_dwords()),
            "the address does not match offen and idxen",
        )?;
        if self.srcs[2] == Arg::Off || self.srcs[2] == Arg::ZERO {
            self.srcs[2] =
                if gfx.has_restricted_soffset() { Arg::reg(Reg::NULL, 1) } else { Arg::ZERO };
        }
        let is_inline = matches!(self.srcs[2], Arg::Inline(_)) && !gfx.has_restricted_soffset();
        require(is_inline || sgprs(self.srcs[2], 1), "the scalar offset is not encodable")
    }

    fn check_shared(&self, chip: Chip) -> Check {
        let needs_gds =
            matches!(self.op, Op::ds_ordered_count | Op::ds_add_gs_reg_rtn | Op::ds_sub_gs_reg_rtn);
        let has_gds = chip.has_gds() && !self.op.is_lane_exchange() && !self.op.updates_sources();
        require(
            if self.fields.gds { has_gds } else { !needs_gds },
            "it does not work on that memory",
        )?;
        require(vgprs(self.srcs[0], u8::from(!self.op.is(NO_ADDRESS))), "wrong address")
    }

    fn check_flat(&self, gfx: Gfx, format: Format) -> Check {
        let (vaddr, saddr) = (self.srcs[0], self.srcs[1]);
        let is_legal = match (format, vaddr.dwords(), saddr.dwords()) {
            (Format::Flat | Format::Global, 2, 0) | (Format::Global, 1, 2) => true,
            (Format::Scratch, 1, 0) | (Format::Scratch, 0, 1) => true,
            (Format::Scratch, 0, 0) => gfx.has_flat_scratch_st_mode(),
            (Format::Scratch, 1, 1) => gfx.has_flat_scratch_svs_mode(),
            _ => false,
        };
        require(
            is_legal && vgprs(vaddr, vaddr.dwords()) && sgprs(saddr, saddr.dwords()),
            "wrong address",
        )
    }

    fn legalize_image(&mut self, gfx: Gfx) -> Check {
        let fields = &mut self.fields;
        require(
            sgprs(self.srcs[0], if fields.r128 { 4 } else { 8 }),
            "the descriptor has the wrong size",
        )?;
        require(sgprs(self.srcs[1], if self.op.has_sampler() { 4 } else { 0 }), "wrong sampler")?;
        require(
            gfx.has_packed_image_operands() || !(fields.a16 || fields.d16),
            "16-bit image operands need GFX9",
        )?;
        if gfx.has_mimg_dim() {
            fields.da = false;
        } else {
            fields.dim = Default::default();
        }
        fields.unrm &= !gfx.has_vimage_encoding() || self.op.has_sampler();
        if self.op.is_ray_query() {
            *fields = Fields {
                dmask: 0xf,
                unrm: !gfx.has_vimage_encoding(),
                r128: true,
                a16: fields.a16 && !self.op.updates_sources(),
                ..Fields::default()
            };
        }
        self.check_image_fields(gfx)?;
        if self.op.src_types().is_empty() {
            require(
                self.srcs[2] == Arg::Off || self.srcs[2] == self.defs[0],
                "the old value is not in the result",
            )?;
            self.srcs[2] = Arg::Off;
            require(
                self.defs[0].dwords() == self.image_data_dwords(gfx),
                "the result does not match dmask",
            )?;
        } else {
            require(
                vgprs(self.srcs[2], self.image_data_dwords(gfx)),
                "the data does not match dmask",
            )?;
        }
        require(self.srcs[3..].iter().all(|arg| arg.is_vgpr()), "an address is not in VGPRs")?;
        let registers: SmallVec<[Reg; 16]> =
            self.srcs[3..].iter().flat_map(|arg| arg.regs()).collect();
        let is_complete =
            !gfx.has_mimg_dim() || registers.len() == usize::from(self.image_address_dwords());
        require(is_complete, "the number of addresses does not match the opcode and dim")?;
        self.srcs.truncate(3);
        self.srcs.extend(self.split_addresses(gfx, &registers)?);
        Ok(())
    }

    fn check_image_fields(&self, gfx: Gfx) -> Check {
        let (op, fields) = (self.op, &self.fields);
        let name = op.name();
        let dmask_fits = match fields.dmask {
            dmask if op.gathers(gfx) => dmask.count_ones() == 1,
            dmask if name.ends_with("cmpswap") => matches!(dmask, 0x3 | 0xf),
            dmask if op.is_atomic() => matches!(dmask, 0x1 | 0x3),
            dmask => (1..16).contains(&dmask),
        };
        require(dmask_fits, "it takes no such dmask")?;
        let converts = !op.is_atomic() && !name.contains("_pck") && !name.starts_with("image_get");
        require(converts || !fields.d16, "it takes no d16")?;
        require(
            !fields.tfe || (op.src_types().is_empty() && !(fields.d16 && op.gathers(gfx))),
            "it takes no tfe",
        )?;
        let is_msaa = matches!(fields.dim, Dim::D2Msaa | Dim::D2MsaaArray);
        let takes_dim = if is_msaa {
            !op.has_sampler() && !name.contains("_mip")
        } else {
            op != Op::image_msaa_load
        };
        require(takes_dim, "it takes no such dim")
    }

    /// One vector where the registers allow it, and otherwise as many pieces as the encoding has
    /// fields.
    fn split_addresses(
        &self,
        gfx: Gfx,
        registers: &[Reg],
    ) -> Result<SmallVec<[Arg; 8]>, &'static str> {
        let is_run = |regs: &[Reg]| regs.windows(2).all(|pair| pair[1] == pair[0].offset(1));
        if !gfx.has_vimage_encoding() && is_run(registers) {
            return Ok(SmallVec::from_slice(&[Arg::reg(registers[0], registers.len() as u8)]));
        }
        let mut rest = registers;
        let mut pieces = SmallVec::new();
        for dwords in self.image_address_pieces(gfx, registers.len() as u8) {
            let (piece, after) = rest.split_at(usize::from(dwords));
            require(
                is_run(piece) && (dwords == 1 || gfx.has_partial_nsa_encoding()),
                "too many separate addresses",
            )?;
            pieces.push(Arg::reg(piece[0], dwords));
            rest = after;
        }
        Ok(pieces)
    }
}

fn vgprs(arg: Arg, dwords: u8) -> bool {
    if dwords == 0 { arg == Arg::Off } else { arg.is_vgpr() && arg.dwords() == dwords }
}

fn sgprs(arg: Arg, dwords: u8) -> bool {
    if dwords == 0 { arg == Arg::Off } else { arg.is_sgpr() && arg.dwords() == dwords }
}
