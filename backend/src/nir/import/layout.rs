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

impl<'a> Layouts<'a> {
    pub(super) fn new(shader: &'a Shader) -> Self {
        let mut members: FxHashMap<TypeId, Vec<(Symbol, TypeId)>> = FxHashMap::default();
        let mut seen = rustc_hash::FxHashSet::default();
        for instr in &shader.instrs {
            let InstrKind::Deref(deref) = instr.kind else { continue };
            let (DerefKind::Struct { field }, Some((ty, _))) = (deref.kind, deref.ty) else { continue };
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
                (is_unsized, shader[name].strip_prefix("field").and_then(|number| number.parse::<u32>().ok()))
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
        let (mut whole, mut offsets) = (Extent { align: 1, ..Extent::default() }, FxHashMap::default());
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
        match self.shader[ty].shape {
            Shape::Numeric { scalar, rows, columns: 0 | 1 } => Some((packing.unit(scalar.bits), rows.into())),
            Shape::Numeric { scalar, rows, columns } => {
                Some((packing.padded(packing.vector(scalar.bits, rows)).size, columns.into()))
            }
            Shape::Array { element, length } => Some((self.stride(element, packing), length)),
            _ => None,
        }
    }

    pub(super) fn stride(&self, element: TypeId, packing: Packing) -> u32 {
        packing.padded(self.extent(element, packing)).size
    }

    /// What is left of a type without its array dimensions.
    pub(super) fn innermost(&self, ty: TypeId) -> TypeId {
        let inner = |&ty: &TypeId| match self.shader[ty].shape {
            Shape::Array { element, .. } => Some(element),
            _ => None,
        };
        std::iter::successors(Some(ty), inner).take(MAX_NESTING as usize).last().unwrap_or(ty)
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
                    (member, offset.wrapping_add(self.member_offset(ty, name, packing).unwrap_or(0)))
                })),
                _ => leaves.push(Leaf { offset, bits: 32, components: 1 }),
            }
        }
        Ok(leaves)
    }
}
