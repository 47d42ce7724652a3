//! Sampling, texel fetches, queries and derivatives.

use ir_syntax::ops::{SamplerDim, TexOp, TexSource};
use nir::{Src, Tex, Value};

use super::build::{Binding, Parts, parts};
use super::memory::DRIVER_CONSTANTS;
use super::{Call, Selection, Selector, Words};
use crate::Class;
use crate::isa::{Field, Op};
use crate::mir::{Operand, Order, Source, Transfer, Work};

/// Textures are numbered after the constant buffers.
const TEXTURES: u32 = 18;
/// The word of the driver's constants at which the facts about textures start.
const TEXTURE_FACTS: u32 = 32;

struct Sample<'a> {
    tex: &'a Tex,
    srcs: Vec<Words>,
    /// By its declaration, or without one by its single result.
    has_shadow_sampler: bool,
}

impl Sample<'_> {
    fn get(&self, role: TexSource) -> Option<&Words> {
        self.srcs.get(self.tex.position(role)?)
    }

    fn scalar(&self, role: TexSource) -> Option<Operand> {
        self.get(role)?.first().copied()
    }
}

/// What the sampler is given, and how its answer is read.
struct Request {
    address: Parts,
    /// The coordinates that count texels, as bits.
    unnormalized: u32,
    modifier: u32,
    compares: bool,
    /// The sampler's component for each of the result.
    components: [u32; 4],
}

fn driver_fact(word: u32) -> Operand {
    Source::Constant { buffer: DRIVER_CONSTANTS, word: TEXTURE_FACTS + word.min(1024) }.into()
}

impl Selector<'_> {
    pub(super) fn derivative(&mut self, call: &Call, op: Op, is_fine: bool) -> Words {
        let fields = [
            (Field::Resource, TEXTURES),
            (Field::Normalized, 0xf),
            (Field::Modifier, is_fine.into()),
        ];
        let mut gradient = Transfer::new(op, &fields);
        self.swizzled(&mut gradient, [Some(call.word(0, 0)), None, None, None]);
        self.fetch(gradient, 0, &[true], Order::Free)
    }

    pub(super) fn texture(&mut self, tex: &Tex, srcs: &[Src], dest: Value) -> Selection {
        use TexSource::*;
        let is_known = |role: &&TexSource| {
            matches!(
                role,
                coord
                    | comparator
                    | offset
                    | bias
                    | lod
                    | ddx
                    | ddy
                    | backend1
                    | backend2
                    | texture_offset
                    | sampler_offset
            )
        };
        if let Some(role) = tex.sources.iter().find(|role| !is_known(role)) {
            return Err(format!("a texture source `{}` is not supported", role.name()));
        }
        if tex.sparse
            || srcs
                .iter()
                .map(|src| src.value)
                .chain([dest])
                .any(|value| self.nir[value].bits != 32)
        {
            return Err("textures take and give only plain 32-bit values".into());
        }
        let wanted = self.wanted(dest);
        let sample = Sample {
            tex,
            srcs: srcs.iter().map(|src| self.values[src.value.index()].clone()).collect(),
            has_shadow_sampler: self
                .declared
                .is_shadow(tex.texture_index)
                .unwrap_or(wanted.len() == 1),
        };
        let choice = sample.scalar(texture_offset).unwrap_or(0.into());
        let texture = self.binding(choice, 0)?.after(tex.texture_index).after(TEXTURES);
        match tex.op {
            TexOp::txs => {
                let (number, level) =
                    (self.add(choice, tex.texture_index), sample.scalar(lod).unwrap_or(0.into()));
                Ok(self.texture_size(texture, number, (tex.dim, tex.is_array), level, &wanted))
            }
            TexOp::query_levels => {
                Ok(self.query(Op::GET_TEXTURE_RESINFO, texture, 0.into(), 3, &wanted))
            }
            TexOp::texture_samples => {
                Ok(self.query(Op::GET_NUMBER_OF_SAMPLES, texture, 0.into(), 3, &wanted))
            }
            TexOp::txf if tex.dim == SamplerDim::Buf => {
                Ok(self.buffer_texel(&sample, texture, &wanted))
            }
            _ => self.sample(&sample, texture, &wanted),
        }
    }

    pub(super) fn query(
        &mut self,
        op: Op,
        texture: Binding,
        level: Operand,
        first: u32,
        wanted: &[bool],
    ) -> Words {
        let mut query = Transfer::new(op, &[(Field::Normalized, 0xf)]);
        texture.apply(&mut query);
        self.swizzled(&mut query, [Some(level); 4]);
        self.fetch(query, first, wanted, Order::Free)
    }

    /// `number` counts from the first texture or image, as the driver's facts about them do.
    pub(super) fn texture_size(
        &mut self,
        texture: Binding,
        number: Operand,
        shape: (SamplerDim, bool),
        level: Operand,
        wanted: &[bool],
    ) -> Words {
        match shape {
            (SamplerDim::Buf, _) if self.is_evergreen() => self.buffer_size(texture),
            (SamplerDim::Buf, _) => {
                [driver_fact(number.bits().unwrap_or(0).saturating_mul(8) | 5)][..].into()
            }
            (SamplerDim::Cube, true) if wanted.get(2) == Some(&true) => {
                let mut size = self.query(Op::GET_TEXTURE_RESINFO, texture, level, 0, &wanted[..2]);
                size.push(number.bits().map(driver_fact).unwrap_or_else(|| {
                    let address =
                        self.op(Op::MULADD_UINT24, &[number, 4.into(), (4 * TEXTURE_FACTS).into()]);
                    self.constant_word(Binding::fixed(DRIVER_CONSTANTS), address)
                }));
                size
            }
            _ => self.query(Op::GET_TEXTURE_RESINFO, texture, level, 0, wanted),
        }
    }

    fn buffer_texel(&mut self, sample: &Sample, texture: Binding, wanted: &[bool]) -> Words {
        let read =
            self.buffer_read(texture, sample.scalar(TexSource::coord).unwrap_or(0.into()), &[]);
        let mut texel = self.fetch(read, 0, wanted, Order::Free);
        if !self.is_evergreen() {
            // The fetch leaves anything in the channels that the format lacks; the driver supplies
            // masks and an alpha.
            let facts = sample.tex.texture_index.min(128) * 8;
            for (word, nth) in texel.iter_mut().zip(0..) {
                *word = self.op(Op::AND_INT, &[*word, driver_fact(facts + nth)]);
                if nth == 3 {
                    *word = self.op(Op::OR_INT, &[*word, driver_fact(facts + 4)]);
                }
            }
        }
        texel
    }

    fn sample(&mut self, sample: &Sample, texture: Binding, wanted: &[bool]) -> Selection {
        let tex = sample.tex;
        let request = driver_request(sample).map_or_else(|| self.request(sample), Ok)?;
        let offsets = sample.get(TexSource::offset).cloned().unwrap_or_default();
        let has_varying_offsets =
            offsets.iter().any(|offset| offset.bits().is_none_or(|bits| bits.wrapping_add(8) > 15));
        let op = sampling_op(tex, request.compares, has_varying_offsets)
            .filter(|op| op.exists(self.class));
        let op = op.ok_or_else(|| format!("this form of `{}` is not supported", tex.op.name()))?;
        let sampler = match sample.scalar(TexSource::sampler_offset) {
            same if same == sample.scalar(TexSource::texture_offset) && texture.index != 0 => {
                Binding { number: 0, ..texture }
            }
            other => self.binding(other.unwrap_or(0.into()), 1)?,
        };
        let mut blank = Transfer::new(op, &[(Field::Normalized, !request.unnormalized & 0xf)]);
        texture.apply(&mut blank);
        let preparations = [
            (Op::SET_GRADIENTS_H, sample.get(TexSource::ddx)),
            (Op::SET_GRADIENTS_V, sample.get(TexSource::ddy)),
            (Op::SET_TEXTURE_OFFSETS, has_varying_offsets.then_some(&offsets)),
        ];
        let mut fetches = Vec::new();
        for (op, words) in preparations.into_iter().filter_map(|(op, words)| Some((op, words?))) {
            let mut preparation = blank.clone();
            (preparation.instr.op, preparation.instr[Field::Normalized]) = (op, 0xf);
            self.swizzled(
                &mut preparation,
                [0, 1, 2, 3].map(|nth| Some(words.get(nth).copied().unwrap_or(0.into()))),
            );
            fetches.push(preparation);
        }
        let mut fetch = blank;
        // The sampler of a texel fetch is not printed. OpenGL numbers it as the texture.
        let first_sampler = if op == Op::LD { tex.texture_index % 32 } else { tex.sampler_index };
        fetch.instr[Field::Sampler] = sampler.after(first_sampler).number;
        (fetch.instr[Field::SamplerIndex], fetch.instr[Field::Modifier]) =
            (sampler.index, request.modifier);
        for (field, offset) in
            Field::OFFSETS.into_iter().zip(offsets).filter(|_| !has_varying_offsets)
        {
            // In halves of a texel.
            fetch.instr[field] = offset.bits().unwrap_or(0) << 1 & 0x1f;
        }
        self.swizzled(&mut fetch, request.address);
        let components =
            wanted.iter().zip(request.components).map(|(is_wanted, nth)| is_wanted.then_some(nth));
        let words = self.results(&mut fetch, components);
        fetches.push(fetch);
        self.push(
            Work::Fetch(Op::TEX, fetches),
            if texture.index + sampler.index == 0 { Order::Free } else { Order::Kept },
        );
        Ok(words)
    }

    /// For NIR that the driver has not lowered. A cube's coordinates are already those of a face.
    fn request(&self, sample: &Sample) -> Selection<Request> {
        let tex = sample.tex;
        let mut address = parts(sample.get(TexSource::coord).ok_or("there is no coordinate")?);
        if tex.dim == SamplerDim::Dim1D && tex.is_array {
            address.swap(1, 2);
        }
        let level = sample.scalar(TexSource::lod).or(sample.scalar(TexSource::bias));
        let level = level.or((tex.op == TexOp::txf).then_some(0.into()));
        match (level, sample.scalar(TexSource::comparator)) {
            (Some(_), Some(_)) if address[2].is_some() => {
                return Err("the sampler takes only four numbers".into());
            }
            (Some(_), comparator @ Some(_)) => (address[2], address[3]) = (comparator, level),
            (level, comparator) => address[3] = level.or(comparator),
        }
        let components = match tex.op {
            TexOp::lod => [1, 0, 2, 3],
            TexOp::tg4 if self.class != Class::Cayman => [1, 2, 0, 3],
            _ => [0, 1, 2, 3],
        };
        let has_layers = tex.is_array || tex.dim == SamplerDim::Cube;
        let unnormalized = if tex.dim == SamplerDim::Rect { 3 } else { 4 * u32::from(has_layers) };
        Ok(Request {
            address,
            unnormalized,
            modifier: if tex.op == TexOp::tg4 { tex.component.into() } else { 0 },
            compares: tex.is_shadow,
            components,
        })
    }
}

/// The driver packs the address into `backend1`, and describes it in `backend2`.
fn driver_request(sample: &Sample) -> Option<Request> {
    let (address, words) =
        (parts(sample.get(TexSource::backend1)?), sample.get(TexSource::backend2)?);
    let [mask, flags, modifier, order] = parts(words).map(|word| word.and_then(Operand::bits));
    let (mask, flags, order) = (mask?, flags?, order?);
    // A comparison is not printed. Its reference is in w, or where w holds a level in z, like a
    // volume's depth.
    let compares = match sample.tex.op {
        TexOp::tex | TexOp::txd | TexOp::tg4 => mask & 8 != 0,
        TexOp::txl | TexOp::txb => mask & !flags & 4 != 0 && sample.has_shadow_sampler,
        _ => false,
    };
    Some(Request {
        address: std::array::from_fn(|nth| address[nth].filter(|_| mask >> nth & 1 != 0)),
        unnormalized: flags,
        compares,
        modifier: modifier?,
        components: if order == 0 { [0, 1, 2, 3] } else { order.to_le_bytes().map(u32::from) },
    })
}

fn sampling_op(tex: &Tex, compares: bool, has_varying_offsets: bool) -> Option<Op> {
    let [plain, comparing] = match tex.op {
        TexOp::tg4 if has_varying_offsets => [Op::GATHER4_O, Op::GATHER4_C_O],
        _ if has_varying_offsets => return None,
        TexOp::tg4 => [Op::GATHER4, Op::GATHER4_C],
        TexOp::tex => [Op::SAMPLE, Op::SAMPLE_C],
        TexOp::txb => [Op::SAMPLE_LB, Op::SAMPLE_C_LB],
        TexOp::txl => [Op::SAMPLE_L, Op::SAMPLE_C_L],
        TexOp::txd => [Op::SAMPLE_G, Op::SAMPLE_C_G],
        TexOp::txf => [Op::LD; 2],
        TexOp::txf_ms if tex.position(TexSource::backend1).is_some() => [Op::LD; 2],
        TexOp::lod => [Op::GET_LOD; 2],
        _ => return None,
    };
    Some(if compares { comparing } else { plain })
}
