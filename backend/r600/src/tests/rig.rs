//! What the driver does between the world and a shader, and the comparison of outputs.

use ir_syntax::ir::{Shader, Stage};
use ir_syntax::ops::{BaseType, Intrinsic};
use nir::interpreter::kind;
use nir::invocation::{Output, Outputs, invocation_in};
use nir::{Operation, slots};
use rustc_hash::FxHashMap;
use world::{Error, Fetch, Kind, Lookup, Operand, Seeded, Slot, World};

use super::emulator::{Exports, emulate};
use super::memory::Space;
use crate::interface::{Interface, misc_channel};
use crate::isa::{Op, Step, export};
use crate::{Chip, Class, select};

const TEXTURES: u32 = 18;

pub(super) struct Rig {
    pub seed: u64,
    world: Seeded,
    /// The uniforms are 0 or all ones, as the driver takes booleans to be.
    pub has_boolean_uniforms: bool,
    pub longest_array: u32,
    /// The first inputs, by their bases, where they are not to be made up.
    pub given_inputs: Vec<[u32; 4]>,
    class: Class,
    stage: Stage,
    interface: Interface,
    /// Of each input, by its base.
    types: FxHashMap<u32, BaseType>,
}

pub(super) struct Sampling {
    pub op: Op,
    pub resource: u32,
    pub address: [u32; 4],
    pub offsets: [i32; 3],
    pub gradients: [[u32; 4]; 2],
}

impl Rig {
    pub(super) fn new(shader: &Shader, chip: Chip) -> Self {
        let program = nir::lower(shader, &select::lowering(chip), &|| {}).unwrap();
        let types = program.instr_order().filter_map(|instr| match &program[instr].op {
            Operation::Intrinsic(Intrinsic::load_input, indices) => {
                Some((indices.base as u32, indices.dest_type?.base))
            }
            _ => None,
        });
        let (types, interface) = (types.collect(), Interface::of(&program, chip.class));
        let lengths = program.instr_order().filter_map(|instr| match &program[instr].op {
            Operation::Intrinsic(Intrinsic::load_reg_indirect, indices) => Some(indices.range),
            _ => None,
        });
        let longest_array = lengths.max().unwrap_or(u32::MAX);
        Rig {
            seed: 0,
            world: Seeded::new(0),
            has_boolean_uniforms: false,
            longest_array,
            given_inputs: Vec::new(),
            class: chip.class,
            stage: program.stage,
            interface,
            types,
        }
    }

    pub(super) fn set_seed(&mut self, seed: u64) {
        (self.seed, self.world) = (seed, Seeded::new(seed));
    }

    fn system_value(&self, intrinsic: Intrinsic, component: u8) -> u32 {
        let is_vertex = intrinsic == Intrinsic::load_vertex_id_zero_base;
        let intrinsic = if is_vertex { Intrinsic::load_vertex_id } else { intrinsic };
        self.world
            .system_value(intrinsic.name(), component, kind(intrinsic.system_value().unwrap()))
            .unwrap()
    }

    fn by_base(&self, base: u32, channel: usize) -> u32 {
        if let Some(given) = self.given_inputs.get(base as usize) {
            return given[channel];
        }
        let kind = kind(self.types.get(&base).copied().unwrap_or(BaseType::Float));
        self.world.input(Slot { location: None, base, offset: 0 }, channel as u8, kind).unwrap()
    }

    pub(super) fn varying(&self, rank: usize, channel: usize) -> u32 {
        self.interface.varyings.get(rank).map_or(0, |&base| self.by_base(base as u32, channel))
    }

    /// The driver's own buffer holds masks that keep every channel of a texel.
    pub(super) fn constant(&self, buffer: u32, word: u32) -> u32 {
        if buffer == 15 {
            u32::from(word % 8 < 4).wrapping_neg()
        } else if self.has_boolean_uniforms {
            ((self.seed >> (word % 4)) as u32 & 1).wrapping_neg()
        } else {
            self.world.uniform(buffer, word).unwrap()
        }
    }

    pub(super) fn fill_registers(&self, class: Class, gprs: &mut [[u32; 4]]) {
        let system = |intrinsic, channel: usize| self.system_value(intrinsic, channel as u8);
        if self.stage == Stage::Vertex {
            (gprs[0][0], gprs[0][3]) =
                (system(Intrinsic::load_vertex_id, 0), system(Intrinsic::load_instance_id, 0));
            for &base in &self.interface.varyings {
                gprs[self.interface.attribute(base as u32) as usize] =
                    [0, 1, 2, 3].map(|channel| self.by_base(base as u32, channel));
            }
            return;
        }
        if self.stage != Stage::Fragment {
            let mut random = fastrand::Rng::with_seed(self.seed);
            return gprs[..2]
                .as_flattened_mut()
                .fill_with(|| random.u32(..2 + 2 * self.seed as u32));
        }
        for rank in (0..self.interface.varyings.len()).filter(|_| class < Class::Evergreen) {
            gprs[rank] = [0, 1, 2, 3].map(|channel| self.varying(rank, channel));
        }
        let Interface { position, face, sample, .. } = self.interface;
        gprs[position as usize] =
            [0, 1, 2, 3].map(|channel| system(Intrinsic::load_frag_coord, channel));
        gprs[face as usize][0] =
            if system(Intrinsic::load_front_face, 0) != 0 { 1f32 } else { -1.0 }.to_bits();
        gprs[sample as usize][3] = system(Intrinsic::load_sample_id, 0);
    }

    pub(super) fn buffer(&self, resource: u32, index: u32, offset: u32) -> [u32; 4] {
        match resource {
            16 if offset == 32 => [self.system_value(Intrinsic::load_first_vertex, 0); 4],
            // The sizes and offsets of patches.
            16 => [0, 1, 2, 3].map(|nth| 16 * (3 + offset + 5 * nth)),
            TEXTURES.. => self.sample(&Sampling {
                op: Op::LD,
                resource,
                address: [index, 0, 0, 0],
                offsets: [0; 3],
                gradients: [[0; 4]; 2],
            }),
            _ => [0, 1, 2, 3].map(|nth| {
                self.constant(resource, index.wrapping_mul(4).wrapping_add(offset / 4 + nth))
            }),
        }
    }

    /// A smooth function of all that the sampler is given.
    pub(super) fn sample(&self, sampling: &Sampling) -> [u32; 4] {
        let name = sampling.op.name().replace("_C", "");
        let is_size = sampling.op == Op::GET_TEXTURE_RESINFO;
        let real = |word: u32| f64::from(f32::from_bits(word));
        let address = sampling
            .address
            .map(|word| if sampling.op == Op::LD { f64::from(word as i32) } else { real(word) });
        let numbers = address
            .into_iter()
            .chain(sampling.offsets.map(f64::from))
            .chain(sampling.gradients.concat().into_iter().map(real));
        let terms = numbers
            .zip(3..)
            .map(|(number, nth)| number * 3.0 / f64::from(nth))
            .filter(|term| term.is_finite());
        let phase = terms.sum::<f64>() + f64::from(sampling.resource) + name.len() as f64 / 7.0;
        let wave = |nth: u32| ((0.5 + 0.5 * (phase + f64::from(nth)).sin()) as f32).to_bits();
        [0, 1, 2, 3].map(|nth| {
            if is_size { 1 + (sampling.resource.wrapping_add(nth)) % 8 } else { wave(nth) }
        })
    }

    pub(super) fn interpret(&self, shader: &Shader) -> Result<Outputs, nir::Error> {
        invocation_in(shader, &mut Interpreted { rig: self, memory: Seeded::new(self.seed) })
    }

    /// Runs code both with and without taking its jumps. With `may_omit`, it need not export every
    /// output.
    pub(super) fn compare(
        &self,
        steps: &[Step],
        expected: &Outputs,
        may_omit: bool,
    ) -> Result<(), String> {
        [true, false].into_iter().try_for_each(|is_alone| {
            match emulate(self.class, steps, self, is_alone)?.0 {
                exports if exports.is_none() != expected.discarded => {
                    Err("the kills differ".to_owned())
                }
                exports => expected
                    .values
                    .iter()
                    .try_for_each(|output| self.compare_output(output, &exports, may_omit)),
            }
        })
    }

    /// Whether two programs leave the same behind. The driver's may add words to a ring or an
    /// export.
    pub(super) fn compare_effects(&self, ours: &[Step], theirs: &[Step]) -> Result<(), String> {
        let (their_exports, their_memory) = emulate(self.class, theirs, self, true)?;
        let (exports, memory) = emulate(self.class, ours, self, true)?;
        let is_needed = |place: &&(Space, u32)| !matches!(place.0, Space::Ring(_));
        for place in memory.words.keys().chain(their_memory.words.keys().filter(is_needed)) {
            match (memory.words.get(place), their_memory.words.get(place)) {
                (Some(&word), Some(&theirs)) if is_close(word, theirs) => {}
                (word, theirs) => return Err(format!("{place:?} is {word:x?}, not {theirs:x?}")),
            }
        }
        let differs = |(place, word): &(_, u32)| {
            their_exports.as_ref().is_none_or(|theirs| {
                theirs.get(place).is_some_and(|&theirs| !is_close(*word, theirs))
            })
        };
        exports
            .into_iter()
            .flatten()
            .find(differs)
            .map_or(Ok(()), |wrong| Err(format!("{wrong:x?} differs")))
    }

    fn compare_output(
        &self,
        output: &Output,
        exports: &Exports,
        may_omit: bool,
    ) -> Result<(), String> {
        let (name, rest) = output.location.split_once(' ').unwrap_or((&output.location, ""));
        let (location, channel) =
            (slots::by_name(name).unwrap() + output.offset, usize::from(output.component));
        let place = match (self.stage, location) {
            (Stage::Fragment, slots::FRAG_DEPTH) => (export::PIXEL, 61, 0),
            (Stage::Fragment, _) => (
                export::PIXEL,
                location.saturating_sub(slots::FRAG_DATA0) + u32::from(rest.contains("dual")),
                channel,
            ),
            (_, slots::POS) => (export::POSITION, 60, channel),
            (_, slots::CLIP_DIST0 | slots::CLIP_DIST1) => {
                (export::POSITION, self.interface.clip_export(location), channel)
            }
            _ => misc_channel(location)
                .map(|channel| (export::POSITION, 61, channel))
                .unwrap_or_else(|| {
                    let rank = self
                        .interface
                        .params
                        .partition_point(|&base| base < (output.base + output.offset) as i32);
                    (export::PARAM, rank as u32, channel)
                }),
        };
        match exports.as_ref().and_then(|exports| exports.get(&place)) {
            Some(&word) if is_close(word, output.bits as u32) => Ok(()),
            // The interpreter makes an undefined value zero.
            None if may_omit && output.bits == 0 => Ok(()),
            // At link time the driver compiles for one colour buffer.
            None if may_omit && matches!(place, (export::PIXEL, 1..8, _)) => Ok(()),
            word => Err(format!("{name}.{channel} is {word:x?}, not {:x}", output.bits)),
        }
    }
}

/// Words that cannot be ordinary floats must be equal.
fn is_close(a: u32, b: u32) -> bool {
    let (x, y) = (f32::from_bits(a), f32::from_bits(b));
    let is_ordinary = |real: f32| real.is_normal() || real == 0.0;
    let is_invalid = |word: u32| word << 1 == f32::NAN.to_bits() << 1;
    a == b
        || is_invalid(a) && is_invalid(b)
        || is_ordinary(x) && is_ordinary(y) && (x - y).abs() <= 1e-4 * x.abs().max(1.0)
}

/// The world as the interpreter must see it to agree with what the rig gives machine code.
struct Interpreted<'a> {
    rig: &'a Rig,
    memory: Seeded,
}

impl World for Interpreted<'_> {
    fn load(&self, address: u64, bytes: usize) -> Result<u64, Error> {
        self.memory.load(address, bytes)
    }

    fn store(&mut self, address: u64, bytes: usize, value: u64) -> Result<(), Error> {
        self.memory.store(address, bytes, value)
    }

    fn storage_size(&self) -> u64 {
        self.memory.storage_size()
    }

    fn has_graphics(&self) -> bool {
        true
    }

    fn input(&self, slot: Slot, component: u8, _: Kind) -> Result<u32, Error> {
        Ok(match slot.location {
            Some("VARYING_SLOT_POS") => {
                self.rig.system_value(Intrinsic::load_frag_coord, component)
            }
            Some("VARYING_SLOT_FACE") => self.rig.system_value(Intrinsic::load_front_face, 0),
            _ => self.rig.by_base(slot.base + slot.offset, component.into()),
        })
    }

    fn uniform(&self, buffer: u32, word: u32) -> Result<u32, Error> {
        Ok(self.rig.constant(buffer, word))
    }

    fn system_value(&self, name: &str, component: u8, _: Kind) -> Result<u32, Error> {
        Ok(self.rig.system_value(Intrinsic::from_name(name).unwrap(), component))
    }

    fn texel(&self, fetch: &Fetch, component: u8) -> Result<u32, Error> {
        let numbers = |role| {
            let found =
                fetch.operands.iter().find(|source| source.0 == role).map(|source| &source.1);
            found.map(|numbers| [0, 1, 2, 3].map(|nth| numbers.get(nth).copied().unwrap_or(0.0)))
        };
        let reals =
            |role| numbers(role).unwrap_or_default().map(|number| (number as f32).to_bits());
        let [mask, _, _, order] = numbers(Operand::Packed(1))
            .map_or([0xf, 0, 0, 0], |words| words.map(|word| word as u32));
        let nth = if order == 0 { component } else { order.to_le_bytes()[usize::from(component)] };
        let (op, nth) = match fetch.lookup {
            Lookup::SampleWithBias => (Op::SAMPLE_LB, nth),
            Lookup::SampleAtLevel => (Op::SAMPLE_L, nth),
            Lookup::SampleWithGradients => (Op::SAMPLE_G, nth),
            Lookup::Gather => (Op::GATHER4, nth),
            Lookup::Load => (Op::LD, nth),
            Lookup::QueryLod => (Op::GET_LOD, nth ^ 1),
            Lookup::Size => (Op::GET_TEXTURE_RESINFO, nth),
            Lookup::Levels => (Op::GET_TEXTURE_RESINFO, 3),
            _ => (Op::SAMPLE, nth),
        };
        let given =
            numbers(Operand::Packed(0)).or(numbers(Operand::Coordinate)).unwrap_or_default();
        let word = |number: f64| {
            if op == Op::LD { number as i32 as u32 } else { (number as f32).to_bits() }
        };
        let offsets = numbers(Operand::Offset).unwrap_or_default();
        let sampling = Sampling {
            op,
            resource: fetch.texture.wrapping_add(TEXTURES),
            address: [0, 1, 2, 3]
                .map(|nth| if mask >> nth & 1 != 0 { word(given[nth]) } else { 0 }),
            offsets: [0, 1, 2].map(|nth| offsets[nth] as i32),
            gradients: [reals(Operand::Ddx), reals(Operand::Ddy)],
        };
        Ok(self.rig.sample(&sampling)[usize::from(nth)])
    }
}
