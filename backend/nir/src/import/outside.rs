//! What a fragment of a function exchanges with the lines that it does not show.

use ir_syntax::ir::{
    Dest, FunctionId, InstrId, InstrKind, Operand, RegisterId, Role, Shader, Src, ValueId,
};
use ir_syntax::ops::{Components, IndexKind, TexSource};
use rustc_hash::FxHashMap;

use super::Size;
use super::printed::{self, Printed};

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
enum Name {
    Value(ValueId),
    Register(RegisterId),
}

#[derive(Default)]
pub(super) struct Outside {
    /// By [`ValueId`]; empty for a whole function.
    used: Vec<bool>,
    is_fragment: bool,
    /// What the uses say about the names whose size is not printed. Either number is 0 if they say
    /// nothing.
    inferred: FxHashMap<Name, Size>,
    constants: FxHashMap<ValueId, Printed>,
}

impl Outside {
    pub(super) fn new(shader: &Shader, entry: FunctionId) -> Self {
        if shader[entry].is_whole {
            return Outside::default();
        }
        let used = vec![false; shader.values.len()];
        let mut outside = Outside { used, is_fragment: true, ..Outside::default() };
        for id in shader[entry].instr_ids() {
            for (position, src) in shader.srcs(id).iter().enumerate() {
                let name = match src.operand {
                    Operand::Value(value) => {
                        outside.used[value.index()] = true;
                        Name::Value(value)
                    }
                    Operand::Register(register) => Name::Register(register.id),
                    _ => continue,
                };
                outside.learn(name, size_of_use(shader, id, position, src));
            }
            if let Dest::Register(dest) = &shader[id].dest {
                let components =
                    dest.write_mask.map_or(0, |(mask, _)| 16 - mask.leading_zeros() as u8);
                outside.learn(
                    Name::Register(dest.register.id),
                    (fixed_result_bits(shader, id), components),
                );
            }
        }
        for (value, constant) in printed::constants(shader) {
            outside.learn(Name::Value(value), constant.size());
            outside.constants.insert(value, constant);
        }
        outside
    }

    fn learn(&mut self, name: Name, (bits, components): Size) {
        let known = self.inferred.entry(name).or_default();
        *known = (if known.0 == 0 { bits } else { known.0 }, known.1.max(components));
    }

    pub(super) fn constant(&self, value: ValueId) -> Option<&Printed> {
        self.constants.get(&value)
    }

    pub(super) fn is_fragment(&self) -> bool {
        self.is_fragment
    }

    /// A result that no line of a fragment uses is presumably used by one that is not shown.
    pub(super) fn may_be_used_outside(&self, dest: &Dest) -> bool {
        match dest {
            Dest::Value(value) => self.used.get(value.index()) == Some(&false),
            _ => self.is_fragment,
        }
    }

    pub(super) fn size(&self, shader: &Shader, value: ValueId) -> Size {
        self.complete(Name::Value(value), (shader[value].bits, shader[value].components))
    }

    pub(super) fn register_size(&self, shader: &Shader, register: RegisterId) -> Size {
        self.complete(
            Name::Register(register),
            (shader[register].bits, shader[register].components),
        )
    }

    fn complete(&self, name: Name, printed: Size) -> Size {
        let (bits, components) = match printed {
            (0, _) | (_, 0) => self.inferred.get(&name).copied().unwrap_or(printed),
            _ => printed,
        };
        (if matches!(bits, 1 | 8 | 16 | 64) { bits } else { 32 }, components.clamp(1, 16))
    }
}

fn fixed_result_bits(shader: &Shader, id: InstrId) -> u8 {
    match shader[id].kind {
        InstrKind::Alu(alu) => alu.op.info().output.bits,
        _ => 0,
    }
}

fn size_of_use(shader: &Shader, id: InstrId, position: usize, src: &Src) -> Size {
    let printed = |value: ValueId| (shader[value].bits, shader[value].components);
    let dest = shader.dest_value(id).map_or((0, 0), printed);
    match &shader[id].kind {
        InstrKind::Alu(alu) => {
            let info = alu.op.info();
            let Some(input) = info.inputs.get(position) else { return (0, 0) };
            let open_inputs =
                info.inputs.iter().zip(shader.srcs(id)).filter(|(input, _)| input.ty.bits == 0);
            let sibling = open_inputs.filter_map(|(_, src)| Some(printed(src.value()?).0)).max();
            let open = if info.output.bits == 0 { dest.0 } else { sibling.unwrap_or(0) };
            let channels = usize::from(if input.size == 0 { dest.1 } else { input.size })
                .max(src.swizzle.len());
            let components =
                (0..channels).map(|channel| src.swizzle.get(channel) + 1).max().unwrap_or(0);
            (if input.ty.bits == 0 { open } else { input.ty.bits }, components)
        }
        InstrKind::Intrinsic(intrinsic, _) => {
            let bits = u8::from(intrinsic.source("condition") == Some(position));
            let write_mask = shader.intrinsic_index(id, IndexKind::write_mask);
            let written = write_mask
                .and_then(|index| index.number)
                .map(|mask| 16 - (mask as u16).leading_zeros());
            match intrinsic.info().sources.get(position).map(|source| source.components) {
                Some(Components::Fixed(count)) => (bits, count),
                Some(Components::Variable) => (dest.0, written.map_or(dest.1, |count| count as u8)),
                _ => (bits, 0),
            }
        }
        InstrKind::Tex(tex) => match src.role {
            Role::Tex(TexSource::coord | TexSource::ddx | TexSource::ddy | TexSource::offset) => {
                (0, tex.dim.map_or(2, |dim| dim.coordinate_components()))
            }
            Role::Tex(TexSource::texture_handle) => (32, 8),
            Role::Tex(TexSource::sampler_handle) => (32, 4),
            _ => (0, 0),
        },
        InstrKind::Phi => dest,
        InstrKind::If => (1, 1),
        _ => (0, 0),
    }
}
