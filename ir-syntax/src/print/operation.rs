//! Writes what follows an instruction's `=`.

use super::{Printer, constant, mask_letters};
use crate::ir::{Alu, Deref, DerefKind, Index, InstrId, InstrKind, Jump, Role, Src, Tex};
use crate::ops::{BaseType, IndexKind, Intrinsic, TexOp, TexSource, Version};

impl Printer<'_> {
    /// An instruction without its destination.
    pub fn operation(&self, instr: InstrId) -> String {
        let shader = self.shader;
        let srcs = shader.srcs(instr);
        match &shader[instr].kind {
            InstrKind::Alu(alu) => self.alu(alu, srcs),
            InstrKind::Const(components) => {
                let bits = shader.dest_value(instr).map_or(32, |value| shader[value].bits);
                format!("load_const {}", constant(self.dialect, &shader[*components], bits))
            }
            InstrKind::Undef => "undefined".to_owned(),
            InstrKind::Intrinsic(intrinsic, indices) => {
                self.intrinsic(*intrinsic, srcs, &shader[*indices])
            }
            InstrKind::Tex(tex) => self.texture(tex, srcs),
            InstrKind::Deref(deref) => self.deref(deref, srcs),
            InstrKind::Phi => spaced("phi", &self.operands(srcs)),
            InstrKind::Jump(jump) => self.jump(*jump, srcs),
            InstrKind::Call(name) if shader[*name].starts_with("cmat_call_") => {
                spaced(&shader[*name], &self.operands(srcs))
            }
            InstrKind::Call(name) => {
                spaced(&format!("call {}", &shader[*name]), &self.operands(srcs))
            }
            InstrKind::ParallelCopy { .. } => match srcs {
                [read, written] => format!("*{} = {}", self.src(written), self.src(read)),
                _ => self.operands(srcs),
            },
            InstrKind::If => format!("if {} {{", self.operands(srcs)),
            InstrKind::Loop => "loop {".to_owned(),
            InstrKind::Unknown { .. } | InstrKind::Broken => self.copied(instr),
        }
    }

    /// An operand with its role and, in the dialects that have it, its inline constant.
    fn operand(&self, src: &Src, is_float: bool) -> String {
        let shader = self.shader;
        let inline = src.value().filter(|_| !self.dialect.vec_types).and_then(|value| {
            Some(constant::inline(shader.constant(value)?, shader[value].bits, is_float))
        });
        let text = self.src_with(src, &inline.unwrap_or_default());
        match src.role {
            Role::Plain => text,
            Role::Pred(block) => format!("{}: {text}", self.block_ref(block)),
            Role::Tex(role) => format!("{text} ({role})"),
            Role::UnknownTex(role) => format!("{text} ({})", &shader[role]),
        }
    }

    fn operands(&self, srcs: &[Src]) -> String {
        join(srcs.iter().map(|src| self.operand(src, false)))
    }

    fn alu(&self, alu: &Alu, srcs: &[Src]) -> String {
        let flags = alu.flags;
        let preserved = chosen([
            (flags.preserve_signed_zero, "sz"),
            (flags.preserve_inf, "inf"),
            (flags.preserve_nan, "nan"),
        ]);
        let in_comment =
            !preserved.is_empty() || self.dialect.at_least >= Some(Version::new(25, 1));
        let suffixes = chosen([
            (flags.exact && !in_comment, "!"),
            (alu.saturate.is_some(), ".sat"),
            (flags.no_signed_wrap, ".nsw"),
            (flags.no_unsigned_wrap, ".nuw"),
        ]);
        let is_float = |at: usize| {
            alu.op.info().inputs.get(at).is_some_and(|input| input.ty.base == BaseType::Float)
        };
        let operands =
            join(srcs.iter().enumerate().map(|(at, src)| self.operand(src, is_float(at))));
        let text = spaced(&format!("{}{}", alu.op, suffixes.concat()), &operands);
        let preserve = format!("preserve:{}", preserved.join(","));
        let comment =
            chosen([(flags.exact && in_comment, "exact"), (!preserved.is_empty(), &preserve)]);
        if comment.is_empty() { text } else { format!("{text} // {}", comment.join(", ")) }
    }

    fn intrinsic(&self, intrinsic: Intrinsic, srcs: &[Src], indices: &[Index]) -> String {
        let dialect = self.dialect;
        let width = srcs
            .iter()
            .filter_map(|src| Some(self.shader[src.value()?].components))
            .max()
            .unwrap_or(1);
        let lists =
            [self.operands(srcs), join(indices.iter().map(|index| self.index(index, width)))];
        let keeps_empty_lists = dialect.vec_types
            || dialect.at_least < Some(Version::new(24, 0))
                && dialect.at_most.is_some_and(|last| last < Version::new(24, 3));
        let lists = lists.iter().filter(|list| keeps_empty_lists || !list.is_empty());
        lists.fold(format!("{}{intrinsic}", self.intrinsic_mark()), |text, list| {
            format!("{text} ({list})")
        })
    }

    fn index(&self, index: &Index, width: u8) -> String {
        let Some(kind) = index.kind else { return self.text[index.span.range()].to_owned() };
        let name = kind.printed_name();
        let words = index.words.map(|words| &self.shader[words]);
        let number = index.number.unwrap_or(0);
        match (kind, words) {
            (IndexKind::write_mask, None) if self.dialect.vec_types => {
                format!("{name}={} /*{number}*/", mask_letters(number as u16, width))
            }
            (IndexKind::write_mask, None) => {
                format!("{name}={}", mask_letters(number as u16, width))
            }
            (IndexKind::image_array, None) => format!("{name}={}", number != 0),
            (_, None) => format!("{name}={number}"),
            (IndexKind::io_semantics, Some(words)) => format!("{name} {words}"),
            (IndexKind::io_xfb | IndexKind::io_xfb2, Some(words)) => format!("{name}{words}"),
            (IndexKind::preamble_class, Some(words)) => format!("class={words}"),
            (_, Some(words)) if kind == IndexKind::fp_math_ctrl || words.starts_with("coopmat") => {
                words.to_owned()
            }
            (_, Some(words)) => format!("{name}={words}"),
        }
    }

    fn texture(&self, tex: &Tex, srcs: &[Src]) -> String {
        use TexSource::{bias, comparator, coord, ddx, ddy, lod, min_lod, projector};
        let filters = matches!(
            tex.op,
            TexOp::tex | TexOp::txb | TexOp::txl | TexOp::txd | TexOp::lod | TexOp::tg4
        );
        let is_float = |role| {
            filters
                && matches!(
                    role,
                    Role::Tex(coord | projector | comparator | bias | lod | min_lod | ddx | ddy)
                )
        };
        let offsets =
            |offsets: [[i8; 2]; 4]| join(offsets.iter().map(|[x, y]| format!("({x}, {y})")));
        let flag = |is_set: bool, words: &str| is_set.then(|| words.to_owned());
        let details = [
            flag(tex.implicit_lod, "implicit lod"),
            tex.gather_component.map(|component| format!("{component} (gather_component)")),
            tex.gather_offsets.map(|pairs| format!("{{ {} }} (offsets)", offsets(pairs))),
            tex.texture_index.map(|index| format!("{index} (texture)")),
            tex.sampler_index.map(|index| format!("{index} (sampler)")),
            flag(tex.texture_non_uniform, "texture non-uniform"),
            flag(tex.sampler_non_uniform, "sampler non-uniform"),
            flag(tex.sparse, "sparse"),
            (tex.backend_flags != 0).then(|| format!("backend_flags={:#X}", tex.backend_flags)),
            tex.dim.map(|dim| dim.to_string()),
            tex.is_array.map(|is_array| if is_array { "array" } else { "no array" }.to_owned()),
        ];
        let items = srcs
            .iter()
            .map(|src| self.operand(src, is_float(src.role)))
            .chain(details.into_iter().flatten());
        let ty = tex.dest_type.map_or("invalid".to_owned(), |(ty, _)| ty.to_string());
        let name =
            if tex.op == TexOp::tex_prefetch { "tex (pre-dispatchable)" } else { tex.op.name() };
        spaced(&format!("({ty}){name}"), &join(items))
    }

    fn deref(&self, deref: &Deref, srcs: &[Src]) -> String {
        let shader = self.shader;
        let src = |at: usize| srcs.get(at).map(|src| self.operand(src, false)).unwrap_or_default();
        let ty = deref.ty.map(|(ty, _)| &shader[shader[ty].name]);
        let link = match deref.kind {
            DerefKind::Var { name, .. } => format!("deref_var &{}", &shader[name]),
            DerefKind::Array => format!("deref_array &(*{})[{}]", src(0), src(1)),
            DerefKind::PtrAsArray => format!("deref_ptr_as_array &(*{})[{}]", src(0), src(1)),
            DerefKind::ArrayWildcard => format!("deref_array &(*{})[*]", src(0)),
            DerefKind::Struct { field } => format!("deref_struct &{}->{}", src(0), &shader[field]),
            DerefKind::Cast { .. } => format!("deref_cast ({} *){}", ty.unwrap_or("void"), src(0)),
        };
        let modes = deref.modes.map_or("", |(modes, _)| &shader[modes]);
        let Some(text) = ty.map(|ty| format!("{link} ({modes} {ty})")) else { return link };
        let DerefKind::Cast { stride, align_mul, align_offset } = deref.kind else { return text };
        let layout =
            format!("ptr_stride={stride}, align_mul={align_mul}, align_offset={align_offset}");
        if self.dialect.vec_types {
            format!("{text}  /* {layout} */")
        } else {
            format!("{text}  ({layout})")
        }
    }

    fn jump(&self, jump: Jump, srcs: &[Src]) -> String {
        match jump {
            Jump::Break => "break".to_owned(),
            Jump::Continue => "continue".to_owned(),
            Jump::Return => "return".to_owned(),
            Jump::Halt => "halt".to_owned(),
            Jump::Goto(target) => format!("goto {}", self.block_ref(target)),
            Jump::GotoIf { then, otherwise } => {
                format!(
                    "goto {} if {} else {}",
                    self.block_ref(then),
                    self.operands(srcs),
                    self.block_ref(otherwise)
                )
            }
        }
    }

    /// The operation as the text has it, with its values renamed.
    fn copied(&self, id: InstrId) -> String {
        let instr = &self.shader[id];
        let mut at = instr.span.start as usize;
        if self.dest(id).is_some() {
            at += self.text[instr.span.range()].find('=').map_or(0, |sign| sign + 1);
        }
        let mut text = String::new();
        for src in self.shader.srcs(id) {
            if let (Some(value), Some(before)) =
                (src.value(), self.text.get(at..src.name_span.start as usize))
            {
                text += before;
                text += &self.value(value);
                at = src.name_span.end as usize;
            }
        }
        text += self.text.get(at..instr.span.end as usize).unwrap_or_default();
        let text = text.trim_ascii_start();
        match text.strip_prefix("intrinsic ").or(text.strip_prefix('@')) {
            Some(rest) => format!("{}{rest}", self.intrinsic_mark()),
            None => text.to_owned(),
        }
    }

    fn intrinsic_mark(&self) -> &'static str {
        if self.dialect.vec_types { "intrinsic " } else { "@" }
    }
}

fn join(items: impl Iterator<Item = String>) -> String {
    items.collect::<Vec<_>>().join(", ")
}

fn spaced(name: &str, operands: &str) -> String {
    if operands.is_empty() { name.to_owned() } else { format!("{name} {operands}") }
}

fn chosen<const N: usize>(options: [(bool, &str); N]) -> Vec<&str> {
    options.into_iter().filter_map(|(is_chosen, text)| is_chosen.then_some(text)).collect()
}
