//! Where the parts of an array, a matrix or a struct are.
//!
//! A dump does not list a struct's members, so they are taken to be those that its derefs name.

use std::cell::RefCell;

use ir_syntax::ir::{DerefKind, InstrKind, Shader, Shape, Symbol, TypeId};
use rustc_hash::FxHashMap;

use super::Refusal;

/// Types nest no deeper, whatever the text says.
const MAX_NESTING: u32 = 24;
/// The most vectors that one copy or initializer is unrolled into.
pub(super) const MAX_LEAVES: usize = 4096;

/// The unit of offsets, and the rule for padding.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(super) enum Packing {
    /// One for each scalar or resource, without padding.
    Scalars,
    /// The 32-bit channels of inputs and outputs: each vector starts a slot of four.
    Channels,
    /// Bytes.
    Std140,
    /// Bytes.
    Std430,
}

#[derive(Clone, Copy, Default)]
pub(super) struct Extent {
    pub size: u32,
    pub align: u32,
    /// The bits of the widest scalar.
    pub widest: u8,
}

/// A vector or a scalar within a larger type.
#[derive(Clone, Copy)]
pub(super) struct Leaf {
    pub offset: u32,
    pub bits: u8,
    pub components: u8,
}

struct Struct {
    extent: Extent,
    offsets: FxHashMap<Symbol, u32>,
}

pub(super) struct Layouts<'a> {
    shader: &'a Shader,
    members: FxHashMap<TypeId, Vec<(Symbol, TypeId)>>,
    structs: RefCell<FxHashMap<(TypeId, Packing), Struct>>,
}

impl Packing {
    /// The room that one component takes.
    pub(super) fn unit(self, bits: u8) -> u32 {
        match (self, bits) {
            (Packing::Channels, 64) => 2,
            (Packing::Scalars | Packing::Channels, _) => 1,
            (_, 0 | 1) => 4,
            _ => u32::from(bits / 8).max(1),
        }
    }

    fn vector(self, bits: u8, rows: u8) -> Extent {
        let size = self.unit(bits) * u32::from(rows.max(1));
        let align = match self {
            Packing::Scalars => 1,
            Packing::Channels => 4,
            Packing::Std140 | Packing::Std430 => size.next_power_of_two(),
        };
        Extent { size, align, widest: bits }
    }

    /// An element of an array, with its padding.
    fn padded(self, element: Extent) -> Extent {
        let align = element.align.max(if self == Packing::Std140 { 16 } else { 1 });
        Extent { size: align_up(element.size, align), align, ..element }
    }
}

pub(super) fn align_up(offset: u32, align: u32) -> u32 {
    offset.checked_next_multiple_of(align).unwrap_or(offset)
}

/// What a type's name says about its layout, as `mat4x16a0BRM` does.
#[derive(Clone, Copy)]
pub struct ExplicitStride {
    pub bytes: u32,
    /// It parts the components of a vector, as in a row-major matrix, and not the columns.
    pub is_across: bool,
}

pub fn explicit_stride(shader: &Shader, ty: TypeId) -> Option<ExplicitStride> {
    let Shape::Numeric { columns, .. } = shader[ty].shape else { return None };
    let (layout, order) = shader[shader[ty].name].rsplit_once('x')?.1.split_once('B')?;
    let bytes = layout.split_once('a')?.0.parse().ok().filter(|&bytes| bytes != 0)?;
    Some(ExplicitStride { bytes, is_across: columns <= 1 || order.starts_with("RM") })
}

impl<'a> Layouts<'a> {
    pub(super) fn new(shader: &'a Shader) -> Self {
        let mut members: FxHashMap<TypeId, Vec<(Symbol, TypeId)>> = FxHashMap::default();
        let mut seen = rustc_hash::FxHashSet::default();
        for instr in &shader.instrs {
            let InstrKind::Deref(deref) = instr.kind else { continue };
            let (DerefKind::Struct { field }, Some((ty, _))) = (deref.kind, deref.ty) else {
                continue;
            };
            let parent = shader[instr.srcs].first().and_then(|src| shader[src.value()?].def);
            if let Some(InstrKind::Deref(parent)) = parent.map(|parent| &shader[parent].kind)
                && let Some((owner, _)) = parent.ty
                && seen.insert((owner, field))
            {
                members.entry(owner).or_default().push((field, ty));
            }
        }
        for list in members.values_mut() {
            list.sort_by_key(|&(name, ty)| {
                let is_unsized = matches!(shader[ty].shape, Shape::Array { length: 0, .. });
                (
                    is_unsized,
                    shader[name]
                        .strip_prefix("field")
                        .and_then(|number| number.parse::<u32>().ok()),
                )
            });
        }
        Layouts { shader, members, structs: RefCell::default() }
    }

    pub(super) fn extent(&self, ty: TypeId, packing: Packing) -> Extent {
        self.nested_extent(ty, packing, 0)
    }

    fn nested_extent(&self, ty: TypeId, packing: Packing, depth: u32) -> Extent {
        let repeat = |element, count: u32| {
            let element = packing.padded(element);
            Extent { size: element.size.saturating_mul(count), ..element }
        };
        if let (Shape::Numeric { scalar, rows, columns }, Some(stride)) =
            (self.shader[ty].shape, self.explicit(ty, packing))
        {
            let count = if stride.is_across { rows } else { columns };
            let size = stride.bytes.saturating_mul(count.into());
            return Extent { size, ..packing.padded(packing.vector(scalar.bits, rows)) };
        }
        match self.shader[ty].shape {
            Shape::Numeric { scalar, rows, columns: 0 | 1 } => packing.vector(scalar.bits, rows),
            Shape::Numeric { scalar, rows, columns } => {
                repeat(packing.vector(scalar.bits, rows), columns.into())
            }
            Shape::Array { element, length } if depth < MAX_NESTING => {
                repeat(self.nested_extent(element, packing, depth + 1), length)
            }
            Shape::Opaque if depth < MAX_NESTING && self.members.contains_key(&ty) => {
                self.struct_extent(ty, packing, depth)
            }
            _ => packing.vector(32, 1),
        }
    }

    fn struct_extent(&self, ty: TypeId, packing: Packing, depth: u32) -> Extent {
        if let Some(known) = self.structs.borrow().get(&(ty, packing)) {
            return known.extent;
        }
        // Different structs can share a name, so one may seem to contain itself.
        let placeholder = Struct { extent: packing.vector(32, 1), offsets: FxHashMap::default() };
        self.structs.borrow_mut().insert((ty, packing), placeholder);
        let (mut whole, mut offsets) =
            (Extent { align: 1, ..Extent::default() }, FxHashMap::default());
        for &(name, member) in self.members.get(&ty).into_iter().flatten() {
            let part = self.nested_extent(member, packing, depth + 1);
            let offset = align_up(whole.size, part.align);
            offsets.insert(name, offset);
            whole.size = offset.saturating_add(part.size);
            whole.align = whole.align.max(part.align);
            whole.widest = whole.widest.max(part.widest);
        }
        let extent = packing.padded(whole);
        self.structs.borrow_mut().insert((ty, packing), Struct { extent, offsets });
        extent
    }

    pub(super) fn member_offset(&self, ty: TypeId, field: Symbol, packing: Packing) -> Option<u32> {
        self.struct_extent(ty, packing, 0);
        self.structs.borrow().get(&(ty, packing))?.offsets.get(&field).copied()
    }

    /// The stride and the count of the elements, columns or components that an index chooses from.
    pub(super) fn elements(&self, ty: TypeId, packing: Packing) -> Option<(u32, u32)> {
        let explicit = self.explicit(ty, packing);
        match self.shader[ty].shape {
            Shape::Numeric { scalar, rows, columns: 0 | 1 } => Some((
                explicit.map_or(packing.unit(scalar.bits), |stride| stride.bytes),
                rows.into(),
            )),
            Shape::Numeric { scalar, rows, columns } => {
                let stride = match explicit {
                    Some(stride) if stride.is_across => packing.unit(scalar.bits),
                    Some(stride) => stride.bytes,
                    None => packing.padded(packing.vector(scalar.bits, rows)).size,
                };
                Some((stride, columns.into()))
            }
            Shape::Array { element, length } => Some((self.stride(element, packing), length)),
            _ => None,
        }
    }

    /// A stride in bytes means nothing to a variable in registers.
    pub(super) fn explicit(&self, ty: TypeId, packing: Packing) -> Option<ExplicitStride> {
        explicit_stride(self.shader, ty)
            .filter(|_| matches!(packing, Packing::Std140 | Packing::Std430))
    }

    /// The bytes of a type's numbers alone; `None` if it has a struct.
    pub(super) fn unpadded_bytes(&self, ty: TypeId) -> Option<u32> {
        let Shape::Numeric { scalar, .. } = self.shader[self.innermost(ty)].shape else {
            return None;
        };
        self.extent(ty, Packing::Scalars).size.checked_mul(u32::from(scalar.bits / 8))
    }

    pub(super) fn element(&self, ty: TypeId) -> Option<TypeId> {
        match self.shader[ty].shape {
            Shape::Array { element, .. } => Some(element),
            _ => None,
        }
    }

    pub(super) fn stride(&self, element: TypeId, packing: Packing) -> u32 {
        packing.padded(self.extent(element, packing)).size
    }

    /// What is left of a type without its array dimensions.
    pub(super) fn innermost(&self, ty: TypeId) -> TypeId {
        std::iter::successors(Some(ty), |&ty| self.element(ty))
            .take(MAX_NESTING as usize)
            .last()
            .unwrap_or(ty)
    }

    /// The vectors of a type, in order.
    pub(super) fn leaves(&self, ty: TypeId, packing: Packing) -> Result<Vec<Leaf>, Refusal> {
        let (mut leaves, mut pending, mut steps) = (Vec::new(), vec![(ty, 0u32)], 0);
        while let Some((ty, offset)) = pending.pop() {
            let (stride, count) = self.elements(ty, packing).unwrap_or((0, 1));
            let at = |index: u32| offset.wrapping_add(index.wrapping_mul(stride));
            let members = self.members.get(&ty).map_or(&[][..], Vec::as_slice);
            steps += count as usize + members.len();
            if steps > 6 * MAX_LEAVES {
                return Err(format!(
                    "`{}` is too large to copy piece by piece",
                    &self.shader[self.shader[ty].name]
                ));
            }
            match self.shader[ty].shape {
                Shape::Numeric { scalar, rows, columns } => {
                    let bits = if scalar.bits == 0 { 32 } else { scalar.bits };
                    let leaf = |column| Leaf { offset: at(column), bits, components: rows.max(1) };
                    leaves.extend((0..columns.max(1).into()).map(leaf));
                }
                Shape::Array { element, length } => {
                    pending.extend((0..length).rev().map(|index| (element, at(index))))
                }
                Shape::Opaque => pending.extend(members.iter().rev().map(|&(name, member)| {
                    (
                        member,
                        offset.wrapping_add(self.member_offset(ty, name, packing).unwrap_or(0)),
                    )
                })),
                _ => leaves.push(Leaf { offset, bits: 32, components: 1 }),
            }
        }
        Ok(leaves)
    }
}
