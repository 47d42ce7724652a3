//! The rewrites of inputs and outputs: their precision, their 16-bit slots and their bases.

use ir_syntax::decode::Indices;
use ir_syntax::decode::slots::{FRAG_COLOR, FRAG_DATA0, PATCH0, Space, VAR0, VAR0_16BIT};
use ir_syntax::ops::{AluOp, AluType, BaseType, IndexKind};

use super::editor::Editor;
use super::io::{Access, accesses, type_index};
use super::samplers::conversion;
use super::{RewriteOptions, Varyings};
use crate::diagnostics::Size;

/// Locations whose names we do not know are ranked from here on, in the order of their old bases.
const AFTER_ALL_LOCATIONS: i64 = 1 << 10;

/// The `n` of `VARn`.
fn generic_varying(access: &Access) -> Option<u32> {
    access.varying().filter(|slot| (VAR0..PATCH0).contains(slot)).map(|slot| slot - VAR0)
}

pub(super) fn lower(editor: &Editor, options: &RewriteOptions) {
    for access in accesses(editor) {
        let is_chosen = access.space != Space::Varying
            || access.location.map_or(options.varyings == Varyings::default(), |it| {
                options.varyings.contains(it)
            });
        if !(access.is_mediump && is_chosen && narrow(editor, &access)) {
            continue;
        }
        if let Some(index) = generic_varying(&access).filter(|_| options.pack) {
            Access {
                location: Some(VAR0_16BIT + index / 2),
                is_high_half: index % 2 == 1,
                ..access
            }
            .write(editor);
        }
    }
}

/// Makes a 32-bit access a 16-bit one with a conversion beside it, and says whether it was one.
fn narrow(editor: &Editor, access: &Access) -> bool {
    let instr = access.instr;
    let stored = editor.shader.srcs(instr).first().filter(|_| access.is_store);
    let size = stored.map_or(editor.dest_size(instr), |src| editor.size(src));
    let Some(AluType { base, bits: 32 }) =
        access.ty.filter(|ty| ty.base != BaseType::Bool && size.bits == 32)
    else {
        return false;
    };
    match stored {
        Some(src) => editor.convert_source(
            instr,
            src,
            if base == BaseType::Float { AluOp::f2fmp } else { AluOp::i2imp },
            16,
        ),
        None => {
            // The conversion takes over the old name, so that no use has to change.
            let (name, old) = editor.redirect(instr, Size { bits: 16, ..size });
            editor.push(
                editor.after(instr).insert(&format!("{old} = {} {name}", conversion(base, 32))),
            );
        }
    }
    editor.narrow_type(instr, type_index(access.is_store));
    true
}

/// Marks what OpenGL ES could have declared `mediump`: attributes, generic varyings and colours.
pub(super) fn force(editor: &Editor, varyings: Varyings) {
    for access in accesses(editor).filter(|access| !access.is_mediump && access.ty.is_some()) {
        let may_be_mediump = match access.space {
            Space::Attribute => true,
            Space::Varying => {
                generic_varying(&access).is_some_and(|index| varyings.contains(VAR0 + index))
            }
            Space::FragmentResult => {
                access.location.is_some_and(|it| it == FRAG_COLOR || it >= FRAG_DATA0)
            }
        };
        if may_be_mediump {
            Access { is_mediump: true, ..access }.write(editor);
        }
    }
}

pub(super) fn unpack(editor: &Editor, varyings: Varyings) {
    for access in accesses(editor) {
        let Some(pair) = access.varying().and_then(|slot| slot.checked_sub(VAR0_16BIT)) else {
            continue;
        };
        let slot = VAR0 + 2 * pair + u32::from(access.is_high_half);
        if slot < PATCH0 && varyings.contains(slot) {
            Access { location: Some(slot), is_high_half: false, ..access }.write(editor);
        }
    }
}

/// Gives each access the number of slots in use below its own, for inputs and outputs apart.
pub(super) fn recompute_bases(editor: &Editor) {
    let (outputs, inputs): (Vec<_>, Vec<_>) = accesses(editor).partition(|access| access.is_output);
    let rank = |access: &Access| {
        let base = || Indices::of(editor.shader, access.instr).base as u32;
        access.location.map_or_else(|| AFTER_ALL_LOCATIONS + i64::from(base()), i64::from)
    };
    for side in [inputs, outputs] {
        let counted = side.iter().filter(|access| !access.is_second_source);
        let mut used: Vec<_> =
            counted.flat_map(|it| rank(it)..rank(it) + i64::from(extent(it))).collect();
        used.sort_unstable();
        used.dedup();
        for access in &side {
            let base = used.partition_point(|&slot| access.is_second_source || slot < rank(access));
            editor.set_index(access.instr, IndexKind::base, &base.to_string(), |_| base as i64);
        }
    }
}

/// Two elements of a `mediump` array count as one slot.
fn extent(access: &Access) -> u32 {
    if access.is_mediump {
        (access.slots + u32::from(access.is_high_half)).div_ceil(2)
    } else {
        access.slots
    }
}
