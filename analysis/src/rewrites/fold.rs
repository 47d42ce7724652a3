//! Folds conversions from and to 16 bits into the texture and image instructions beside them.

use backend::Target;
use ir_syntax::decode::{FloatControls, Indices};
use ir_syntax::ir::{InstrId, InstrKind, Role, Shader, Shape, Src, Tex, ValueId};
use ir_syntax::ops::{
    AluFact, AluOp, AluType, BaseType, ImageOp, IndexKind, Intrinsic, Naming, SamplerDim, TexOp,
    TexSource,
};
use ir_syntax::print::{component_letters, constant};
use world::float::{self, Rounding};

use super::editor::Editor;
use super::samplers::{Sampler, numeric_sources};
use crate::diagnostics::{Checker, Size};

/// How many copies a component is followed through. It keeps a long chain from being quadratic.
const MAX_COPIES: usize = 32;

/// What 16 bits have to mean for a source to keep its value.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Reading {
    Exactly(BaseType),
    /// A texel coordinate with bit 15 set is out of range whichever way it is extended.
    AnyInteger,
}

/// One component of a source, in 16 bits.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Half {
    Undefined,
    Constant(u16),
    Of(ValueId, u8),
}

struct Source<'a> {
    src: &'a Src,
    halves: Vec<Half>,
}

/// What can be folded into one instruction.
struct Fold<'a> {
    instr: InstrId,
    addresses: Vec<Source<'a>>,
    data: Option<Source<'a>>,
    result: Option<ValueId>,
}

pub(super) fn run(editor: &Editor, sampler: Sampler) {
    for fold in folds(editor, sampler) {
        let instr = fold.instr;
        for source in fold.addresses.iter().chain(&fold.data) {
            editor.replace(source.src.span, gather(editor, instr, source));
        }
        if fold.data.is_some() {
            editor.narrow_type(instr, IndexKind::src_type);
        }
        if let Some(result) = fold.result {
            narrow_result(editor, instr, result);
        }
    }
}

/// The instructions where the default target would be spared a conversion, each with the parts
/// concerned.
pub(crate) fn foldable_parts(cx: &Checker) -> Vec<(InstrId, Vec<&'static str>)> {
    if cx.shader.values.iter().all(|value| value.bits != 16) {
        return Vec::new();
    }
    let is_converted =
        |source: &Source| source.halves.iter().any(|half| matches!(half, Half::Of(..)));
    let parts = folds(cx, Sampler::new(Target::default(), None)).into_iter().map(|fold| {
        let parts = [
            (fold.addresses.iter().any(is_converted), "sources"),
            (fold.data.as_ref().is_some_and(is_converted), "data"),
            (fold.result.is_some(), "result"),
        ];
        (fold.instr, parts.iter().filter(|part| part.0).map(|part| part.1).collect::<Vec<_>>())
    });
    parts.filter(|(_, parts)| !parts.is_empty()).collect()
}

fn folds<'a>(cx: &Checker<'a>, sampler: Sampler) -> Vec<Fold<'a>> {
    let mut folds = Vec::new();
    let (declared_dims, rounding) = (declared_dims(cx.shader), required_rounding(cx.shader));
    for function in cx.shader.functions.iter().filter(|_| sampler.has_16_bits) {
        let finder = Finder {
            cx,
            sampler,
            rounding,
            declared_dims: &declared_dims,
            sees_all_uses: function.is_whole,
        };
        folds.extend(function.instr_ids().filter_map(|instr| match &cx.shader[instr].kind {
            InstrKind::Tex(tex) => finder.texture(instr, tex),
            InstrKind::Intrinsic(intrinsic, _) => finder.image(instr, *intrinsic),
            _ => None,
        }));
    }
    folds
}

fn declared_dims(shader: &Shader) -> Vec<SamplerDim> {
    let is_declared = |dim: &SamplerDim| {
        shader
            .types
            .iter()
            .any(|ty| matches!(ty.shape, Shape::Resource { dim: Some(it), .. } if it == *dim))
    };
    SamplerDim::ALL.iter().copied().filter(is_declared).collect()
}

/// How the header says that plain `f2f16` rounds.
fn required_rounding(shader: &Shader) -> Option<Rounding> {
    let controls = FloatControls::of(shader);
    if controls.truncates(16) {
        return Some(Rounding::TowardZero);
    }
    (controls.round_to_even & 16 != 0).then_some(Rounding::NearestEven)
}

struct Finder<'f, 'a> {
    cx: &'f Checker<'a>,
    sampler: Sampler,
    rounding: Option<Rounding>,
    declared_dims: &'f [SamplerDim],
    sees_all_uses: bool,
}

impl<'a> Finder<'_, 'a> {
    fn texture(&self, instr: InstrId, tex: &Tex) -> Option<Fold<'a>> {
        use TexOp::{
            fragment_fetch_amd, fragment_mask_fetch_amd, tex_prefetch, tg4, txb, txd, txf, txf_ms,
            txl,
        };
        let gives_texels = matches!(
            tex.op,
            TexOp::tex | txb | txl | txd | txf | txf_ms | tg4 | tex_prefetch | fragment_fetch_amd
        );
        if !gives_texels && tex.op != fragment_mask_fetch_amd {
            return None;
        }
        let group = |leader| {
            let sources = numeric_sources(self.cx, instr, tex.op);
            let members = sources.filter(|&(_, role, _)| self.sampler.leader(role) == Some(leader));
            let reading = |base| {
                if base == BaseType::Float { Reading::Exactly(base) } else { Reading::AnyInteger }
            };
            members
                .map(|(src, _, base)| self.source(src, reading(base)))
                .collect::<Option<Vec<_>>>()
        };
        let leaders = [TexSource::coord, TexSource::ddx].into_iter();
        let groups = leaders.filter(|_| self.has_plain_address(instr, tex)).filter_map(group);
        let ty = tex.dest_type.filter(|_| gives_texels && !tex.sparse);
        let result = ty.and_then(|(ty, _)| self.result(instr, ty.base));
        Some(Fold { instr, addresses: groups.flatten().collect(), data: None, result })
    }

    /// A buffer has more texels than 16 bits count, and a cube's face is chosen in 32 bits. Where
    /// the dump does not show the dimension, the width of the coordinate and the declarations have
    /// to rule both out.
    fn has_plain_address(&self, instr: InstrId, tex: &Tex) -> bool {
        let shader = self.cx.shader;
        let source = |role| shader.srcs(instr).iter().find(|src| src.role == Role::Tex(role));
        let Some(coord) =
            source(TexSource::coord).filter(|_| source(TexSource::backend1).is_none())
        else {
            return false;
        };
        let declared = || match self.cx.type_behind(source(TexSource::texture_deref)?)?.shape {
            Shape::Resource { dim, .. } => dim,
            _ => None,
        };
        if let Some(dim) = tex.dim.or_else(declared) {
            return !matches!(dim, SamplerDim::Cube | SamplerDim::Buf);
        }
        let suspect = match (tex.op, self.cx.size(coord).components) {
            (TexOp::txf, 1) => SamplerDim::Buf,
            (TexOp::tex | TexOp::txb | TexOp::txl | TexOp::txd | TexOp::tg4, 3..) => {
                SamplerDim::Cube
            }
            _ => return true,
        };
        !self.declared_dims.is_empty() && !self.declared_dims.contains(&suspect)
    }

    fn image(&self, instr: InstrId, intrinsic: Intrinsic) -> Option<Fold<'a>> {
        use ImageOp::{Atomic, Load, SparseLoad, Store};
        let op = intrinsic.image_op().filter(|op| matches!(op, Load | SparseLoad | Store | Atomic));
        let op = op.filter(|_| intrinsic.naming() != Some(Naming::Heap))?;
        let indices = Indices::of(self.cx.shader, instr);
        let named = |name| {
            let position = intrinsic.info().sources.iter().position(|it| it.name == name)?;
            self.cx.shader.srcs(instr).get(position)
        };
        // The coordinate, the sample and the level share one size.
        let addresses = || {
            let dim = indices.image_dim.filter(|&dim| dim != SamplerDim::Buf)?;
            let has_samples = matches!(dim, SamplerDim::Ms | SamplerDim::SubpassMs);
            let srcs = [named("coord"), named("sample").filter(|_| has_samples), named("lod")];
            srcs.into_iter().flatten().map(|src| self.source(src, Reading::AnyInteger)).collect()
        };
        let data = || self.source(named("value")?, Reading::Exactly(indices.src_type?.base));
        let result = || self.result(instr, indices.dest_type?.base);
        Some(Fold {
            instr,
            addresses: Option::unwrap_or_default(addresses()),
            data: (op == Store).then(data).flatten(),
            result: (op == Load).then(result).flatten(),
        })
    }

    fn source(&self, src: &'a Src, reading: Reading) -> Option<Source<'a>> {
        let size = Some(self.cx.size(src)).filter(|size| size.bits == 32)?;
        let halves =
            (0..size.components).map(|component| self.half(src.value()?, component, reading));
        Some(Source { src, halves: halves.collect::<Option<_>>()? })
    }

    fn half(&self, mut value: ValueId, mut component: u8, reading: Reading) -> Option<Half> {
        let shader = self.cx.shader;
        for _ in 0..MAX_COPIES {
            let def = shader[value].def?;
            let op = match &shader[def].kind {
                InstrKind::Undef => return Some(Half::Undefined),
                InstrKind::Const(bits) => {
                    return narrowed(*shader[*bits].get(usize::from(component))? as u32, reading)
                        .map(Half::Constant);
                }
                _ => plain_opcode(shader, def)?,
            };
            let is_vector = op.is(AluFact::Vector);
            let (operand, channel) = if is_vector { (component, 0) } else { (0, component) };
            let src = shader.srcs(def).get(usize::from(operand))?;
            (value, component) = (src.value()?, src.swizzle.get(channel.into()));
            if !is_vector && op != AluOp::mov {
                return (shader[value].bits == 16 && widens(op, reading))
                    .then_some(Half::Of(value, component));
            }
        }
        None
    }

    /// The result, if all that happens to it is a conversion that the texture unit can do as well.
    fn result(&self, instr: InstrId, base: BaseType) -> Option<ValueId> {
        let shader = self.cx.shader;
        let value = shader
            .dest_value(instr)
            .filter(|&value| self.sees_all_uses && shader[value].bits == 32)?;
        let narrows = |op| match (base, op) {
            (BaseType::Float, AluOp::f2f16 | AluOp::f2fmp) => {
                self.rounding.is_none() || self.rounding == self.sampler.rounding
            }
            (BaseType::Float, AluOp::f2f16_rtz) => {
                self.sampler.rounding == Some(Rounding::TowardZero)
            }
            (BaseType::Float, AluOp::f2f16_rtne) => {
                self.sampler.rounding == Some(Rounding::NearestEven)
            }
            (BaseType::Int | BaseType::Uint, AluOp::i2i16 | AluOp::u2u16 | AluOp::i2imp) => true,
            _ => false,
        };
        let uses = self.cx.uses(value);
        let is_foldable =
            uses.iter().all(|used| plain_opcode(shader, used.instr).is_some_and(narrows));
        (is_foldable && !uses.is_empty()).then_some(value)
    }
}

/// The opcode of an ALU instruction without modifiers.
fn plain_opcode(shader: &Shader, instr: InstrId) -> Option<AluOp> {
    let InstrKind::Alu(alu) = shader[instr].kind else { return None };
    (alu.saturate.is_none() && shader.srcs(instr).iter().all(|src| !src.negate && !src.abs))
        .then_some(alu.op)
}

fn widens(op: AluOp, reading: Reading) -> bool {
    matches!(
        (op, reading),
        (AluOp::f2f32, Reading::Exactly(BaseType::Float))
            | (AluOp::i2i32, Reading::Exactly(BaseType::Int) | Reading::AnyInteger)
            | (AluOp::u2u32, Reading::Exactly(BaseType::Uint) | Reading::AnyInteger)
    )
}

/// A constant in 16 bits, if they hold it.
fn narrowed(bits: u32, reading: Reading) -> Option<u16> {
    let (signed, unsigned) =
        (i16::try_from(bits as i32).ok().map(|it| it as u16), u16::try_from(bits).ok());
    match reading {
        Reading::Exactly(BaseType::Float) => {
            let number = float::decode(bits.into(), 32);
            let half = float::encode(number, 16, Rounding::NearestEven);
            (float::decode(half, 16) == number).then_some(half as u16)
        }
        Reading::Exactly(BaseType::Int) => signed,
        Reading::Exactly(BaseType::Uint) => unsigned,
        Reading::Exactly(BaseType::Bool) => None,
        Reading::AnyInteger => signed.or(unsigned),
    }
}

/// Names a 16-bit value with the components of a source, and defines one if there is none yet.
fn gather(editor: &Editor, instr: InstrId, source: &Source) -> String {
    let (shader, place, halves) = (editor.shader, editor.before(instr), &source.halves[..]);
    let define = |components: usize, divergent, operation: &str| {
        editor.define(
            &place,
            instr,
            Size { bits: 16, components: components as u8 },
            divergent,
            operation,
        )
    };
    let name = |value: ValueId| {
        let source_name =
            shader[value].name.map_or(String::new(), |name| format!(".{}", &shader[name]));
        format!("{}{source_name}", editor.name(value))
    };
    if let Some(&Half::Of(value, _)) = halves.first()
        && halves.iter().copied().eq((0..shader[value].components).map(|it| Half::Of(value, it)))
    {
        return name(value);
    }
    let operand = |half: &Half| match *half {
        Half::Undefined => define(1, false, "undefined"),
        Half::Constant(bits) => define(
            1,
            false,
            &format!("load_const {}", constant(shader.dialect, &[bits.into()], 16)),
        ),
        Half::Of(value, _) if shader[value].components == 1 => name(value),
        Half::Of(value, it) => {
            format!("{}.{}", name(value), component_letters([it], shader[value].components))
        }
    };
    let operands = halves.iter().map(operand).collect::<Vec<_>>().join(", ");
    let opcode = match halves {
        [Half::Of(..)] => "mov".to_owned(),
        [_] => return operands,
        _ => format!("vec{}", halves.len()),
    };
    define(halves.len(), editor.may_diverge(source.src), &format!("{opcode} {operands}"))
}

/// The conversions become copies, which keeps their names and swizzles.
fn narrow_result(editor: &Editor, instr: InstrId, result: ValueId) {
    editor.push(editor.retype(result, Size { bits: 16, ..editor.dest_size(instr) }));
    match &editor.shader[instr].kind {
        InstrKind::Tex(tex) => {
            // Mesa 20.3 prints the type without a size.
            if let Some((ty, span)) = tex.dest_type.filter(|(ty, _)| ty.bits != 0) {
                editor.replace(span, AluType { bits: 16, ..ty }.to_string());
            }
        }
        _ => editor.narrow_type(instr, IndexKind::dest_type),
    }
    for used in editor.uses(result) {
        editor.replace(editor.shader[used.instr].op_span, "mov");
    }
}
