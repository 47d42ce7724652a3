//! Which values end up in descriptors and addresses, so that what is loaded into them makes sense.

use std::collections::VecDeque;
use std::collections::hash_map::Entry;

use ir_syntax::ir::{InstrId, InstrKind, Role as SrcRole, Shader, Src, ValueId};
use ir_syntax::ops::{AluFact, AluOp, Intrinsic, Memory, SamplerDim, TexSource};
use rustc_hash::FxHashMap;
use world::mix;

/// The size of every buffer.
pub(super) const BUFFER_BYTES: u32 = 1 << 26;
/// Of a buffer that is read by index. A shader may set lower bits of it for a ring.
const STRIDE: u32 = 256;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Role {
    /// Of 64 bits, or the low half of one.
    Address,
    /// In a buffer's descriptor it has the stride too.
    AddressHigh {
        is_indexed: bool,
    },
    Size,
    Flags,
    /// This word of an image's or a sampler's descriptor.
    Opaque(u8),
}

impl Role {
    pub(super) const HIGH: Role = Role::AddressHigh { is_indexed: false };

    pub(super) fn of_buffer(is_indexed: bool) -> [Role; 4] {
        [Role::Address, Role::AddressHigh { is_indexed }, Role::Size, Role::Flags]
    }

    /// A word for this role. Different keys give different buffers and images.
    pub(super) fn word(self, key: u64, buffer_flags: u32) -> u32 {
        const TYPE_2D: u32 = 9 << 28;
        let random = mix(key) as u32;
        match self {
            Role::Address => random & 0x7fff_0000,
            Role::AddressHigh { is_indexed } => {
                (0x1000 + random % 0x1000) | if is_indexed { STRIDE << 16 } else { 0 }
            }
            Role::Size => BUFFER_BYTES,
            Role::Flags => buffer_flags,
            // Compilers work around some types of image, and take zero for a missing one.
            Role::Opaque(3) => random >> 4 | TYPE_2D,
            Role::Opaque(_) => random | 1,
        }
    }
}

#[derive(Default)]
pub(super) struct Roles(FxHashMap<(ValueId, u8), Role>);

impl Roles {
    pub(super) fn new(shader: &Shader) -> Self {
        let ids = (0..shader.instrs.len() as u32).map(InstrId);
        let mut pending: VecDeque<_> = ids.flat_map(|id| demands(shader, id)).collect();
        let mut roles = FxHashMap::default();
        // Nearer uses come first, and so decide.
        while let Some((value, component, role)) = pending.pop_front() {
            if let Entry::Vacant(unknown) = roles.entry((value, component)) {
                unknown.insert(role);
                pending.extend(origins(shader, value, component, role));
            }
        }
        Roles(roles)
    }

    pub(super) fn of(&self, value: Option<ValueId>, component: usize) -> Option<Role> {
        self.0.get(&(value?, component as u8)).copied()
    }
}

type Demand = (ValueId, u8, Role);

/// What an instruction takes its sources for.
fn demands(shader: &Shader, id: InstrId) -> Vec<Demand> {
    let srcs = shader.srcs(id);
    let width = |src: &Src| src.value().map_or(0, |value| shader[value].components);
    let each = |src: &Src, roles: &[Role]| -> Vec<Demand> {
        let parts = roles.iter().zip(0..width(src));
        parts.filter_map(|(&role, component)| Some((src.value()?, component, role))).collect()
    };
    let opaque = [0, 1, 2, 3, 4, 5, 6, 7].map(Role::Opaque);
    match shader[id].kind {
        InstrKind::Tex(_) => srcs
            .iter()
            .flat_map(|src| match (src.role, width(src)) {
                (SrcRole::Tex(TexSource::texture_handle), 4) => each(src, &Role::of_buffer(true)),
                (SrcRole::Tex(TexSource::texture_handle | TexSource::sampler_handle), 4..) => {
                    each(src, &opaque)
                }
                _ => Vec::new(),
            })
            .collect(),
        InstrKind::Intrinsic(op, _) => {
            let first = usize::from(shader.dest_value(id).is_none() && op.image_op().is_none());
            let Some(src) = srcs.get(first) else { return Vec::new() };
            let dim = || ir_syntax::decode::Indices::of(shader, id).image_dim;
            match op.memory() {
                Some(Memory::Global) => each(src, &[Role::Address, Role::HIGH]),
                _ if width(src) < 4 => Vec::new(),
                Some(Memory::Ubo | Memory::Ssbo) => each(src, &Role::of_buffer(false)),
                Some(Memory::Buffer) => each(src, &Role::of_buffer(true)),
                _ if op.image_op().is_none() => Vec::new(),
                _ if dim() == Some(SamplerDim::Buf) => each(src, &Role::of_buffer(true)),
                _ => each(src, &opaque),
            }
        }
        _ => Vec::new(),
    }
}

/// What the definition of a component passes its role on to.
fn origins(shader: &Shader, value: ValueId, component: u8, role: Role) -> Vec<Demand> {
    use AluOp::*;
    let Some(def) = shader[value].def else { return Vec::new() };
    let srcs = shader.srcs(def);
    let from = |source: usize, channel: u8, role| {
        let src = srcs.get(source)?;
        Some((src.value()?, src.swizzle.get(channel.into()), role))
    };
    let all = |first: usize| (first..srcs.len()).map(|at| from(at, component, role)).collect();
    let found: Vec<_> = match shader[def].kind {
        InstrKind::Phi => all(0),
        InstrKind::Intrinsic(Intrinsic::read_first_invocation | Intrinsic::as_uniform, _) => all(0),
        InstrKind::Alu(alu) => match alu.op {
            op if op.is(AluFact::Vector) => vec![from(component.into(), 0, role)],
            op if op.is(AluFact::Select) => all(1),
            mov | iand | ior => all(0),
            // A table's offset is a product or a constant, and so takes no role from this.
            iadd if role == Role::Address => all(0),
            pack_64_2x32_split => vec![from(0, component, role), from(1, component, Role::HIGH)],
            pack_64_2x32 => vec![from(0, 0, role), from(0, 1, Role::HIGH)],
            unpack_64_2x32_split_x if role == Role::Address => all(0),
            unpack_64_2x32 if role == Role::Address => vec![from(0, 0, role)],
            _ => Vec::new(),
        },
        _ => Vec::new(),
    };
    found.into_iter().flatten().collect()
}
