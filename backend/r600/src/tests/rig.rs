//! What the driver does between the world and a shader, and the comparison of outputs.

use ir_syntax::decode::IoSemantics;
use ir_syntax::ir::{InstrId, InstrKind, Shader, Stage};
use ir_syntax::ops::{BaseType, Intrinsic, Memory};
use nir::interpreter::{Prepared, SLOPE, kind};
use nir::invocation::{Outputs, run_one};
use nir::{Indices, Operation, slots};
use rustc_hash::FxHashMap;
use world::{
    Buffer, Choice, Datum, Error, Fetch, Floats, Kind, Location, Lookup, Operand, Part, Place,
    Seeded, Varying, World,
};

use super::emulator::{Exports, emulate};
use super::memory::Space;
use crate::interface::{Interface, misc_channel};
use crate::isa::{Op, Step, export};
use crate::{Chip, Class, select};

const TEXTURES: u32 = 18;

pub(super) struct Rig {
    pub seed: u64,
    /// The uniforms are 0 or all ones, as the driver takes booleans to be.
    pub has_boolean_uniforms: bool,
    pub longest_array: u32,
    /// The first inputs, by their bases, where they are not to be made up.
    pub given_inputs: Vec<[u32; 4]>,
    class: Class,
    stage: Stage,
    /// What the release that printed the shader takes the hardware's vertex index for.
    vertex_index: Intrinsic,
    interface: Interface,
    /// Of each input, by its base.
    types: FxHashMap<u32, BaseType>,
    /// The base of each slot, by whether it is an output.
    bases: FxHashMap<(bool, u32), u32>,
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
        let zero_based = Intrinsic::load_vertex_id_zero_base;
        let counts_from_zero = shader
            .instrs
            .iter()
            .any(|it| matches!(it.kind, InstrKind::Intrinsic(op, _) if op == zero_based));
        Rig {
            seed: 0,
            has_boolean_uniforms: false,
            longest_array,
            given_inputs: Vec::new(),
            class: chip.class,
            stage: program.stage,
            vertex_index: if counts_from_zero { zero_based } else { Intrinsic::load_vertex_id },
            interface,
            types,
            bases: bases(shader),
        }
    }

    fn choice(&self) -> Choice {
        Choice::plain(self.seed, Floats::Coarse)
    }

    fn word(&self, key: impl std::hash::Hash, kind: Kind) -> u32 {
        self.choice().number(key, kind, 32).bits as u32
    }

    fn base(&self, is_output: bool, varying: &Varying) -> u32 {
        match varying.location {
            Location::Slot(slot) => self.bases.get(&(is_output, slot)).map_or(slot, |&it| it),
            Location::Base(base) => base,
            Location::Named(_) => panic!("the shader's inputs and outputs are not lowered"),
        }
    }

    /// As the interpreter derives it, where it does.
    fn system_value(&self, intrinsic: Intrinsic, component: u8) -> u32 {
        let given =
            |op: Intrinsic| self.word((op.name(), component), kind(op.system_value().unwrap()));
        match (intrinsic, component) {
            (Intrinsic::load_vertex_id, _) => {
                given(Intrinsic::load_first_vertex) + given(Intrinsic::load_vertex_id_zero_base)
            }
            (Intrinsic::load_frag_coord, 0 | 1) => {
                let half = self.word(("load_pixel_coord / 2", component), Kind::Integer);
                (2.0 * half as f32 + 0.5).to_bits()
            }
            _ => given(intrinsic),
        }
    }

    fn by_base(&self, base: u32, channel: usize) -> u32 {
        if let Some(given) = self.given_inputs.get(base as usize) {
            return given[channel];
        }
        let kind = kind(self.types.get(&base).copied().unwrap_or(BaseType::Float));
        self.word((base, channel), kind)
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
            // A fetch does not say whether it reads floats or counts.
            self.word((buffer, word), if self.seed % 4 == 3 { Kind::Integer } else { Kind::Float })
        }
    }

    pub(super) fn fill_registers(&self, class: Class, gprs: &mut [[u32; 4]]) {
        let system = |intrinsic, channel: usize| self.system_value(intrinsic, channel as u8);
        if self.stage == Stage::Vertex {
            (gprs[0][0], gprs[0][3]) =
                (system(self.vertex_index, 0), system(Intrinsic::load_instance_id, 0));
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
        let mut world = Interpreted { rig: self, rest: Seeded::new(self.choice()) };
        Ok(Outputs::new(run_one(&Prepared::new(shader), &mut world)?, world.rest))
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
        (output, datum): &(Varying, Datum),
        exports: &Exports,
        may_omit: bool,
    ) -> Result<(), String> {
        let Location::Slot(location) = output.location else { panic!("{output:?} has no slot") };
        let channel = usize::from(output.component);
        let place = match (self.stage, location) {
            (Stage::Fragment, slots::FRAG_DEPTH) => (export::PIXEL, 61, 0),
            (Stage::Fragment, _) => (
                export::PIXEL,
                location.saturating_sub(slots::FRAG_DATA0)
                    + u32::from(output.part == Part::SecondSource),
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
                        .partition_point(|&base| base < self.base(true, output) as i32);
                    (export::PARAM, rank as u32, channel)
                }),
        };
        match exports.as_ref().and_then(|exports| exports.get(&place)) {
            Some(&word) if is_close(word, datum.bits as u32) => Ok(()),
            // The interpreter makes an undefined value zero.
            None if may_omit && datum.bits == 0 => Ok(()),
            // At link time the driver compiles for one colour buffer.
            None if may_omit && matches!(place, (export::PIXEL, 1..8, _)) => Ok(()),
            word => Err(format!("slot {location}.{channel} is {word:x?}, not {:x}", datum.bits)),
        }
    }
}

fn bases(shader: &Shader) -> FxHashMap<(bool, u32), u32> {
    let of_instr = |id: InstrId| {
        let InstrKind::Intrinsic(op, _) = shader[id].kind else { return None };
        let (io, base) = (IoSemantics::of(shader, id)?, Indices::of(shader, id).base as u32);
        let (is_output, slot) = (op.memory() == Some(Memory::Output), io.slot()?);
        Some((0..io.slots.unwrap_or(1)).map(move |nth| ((is_output, slot + nth), base + nth)))
    };
    (0..shader.instrs.len() as u32).map(InstrId).filter_map(of_instr).flatten().collect()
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
    rest: Seeded,
}

impl World for Interpreted<'_> {
    fn load(&self, address: u64, bytes: usize) -> Result<u64, Error> {
        self.rest.load(address, bytes)
    }

    fn store(&mut self, address: u64, bytes: usize, value: u64) -> Result<(), Error> {
        self.rest.store(address, bytes, value)
    }

    fn has_graphics(&self) -> bool {
        true
    }

    fn read(&self, place: &Place, kind: Kind, size: u8) -> Result<Datum, Error> {
        let rig = self.rig;
        let word = match place {
            Place::Input(input) => rig.by_base(rig.base(false, input), input.component.into()),
            &Place::Uniform(word) => rig.constant(0, word),
            &Place::Buffer(Buffer::Uniform(buffer), offset) => rig.constant(buffer, offset / 4),
            // The emulator has one value for an input, wherever it is interpolated.
            Place::SystemValue { name, .. } if &**name == SLOPE => 0,
            Place::SystemValue { name, component, .. } => rig.word((&**name, component), kind),
            _ => return self.rest.read(place, kind, size),
        };
        Ok(Datum::new(word.into(), 32).resized(kind, size))
    }

    fn write(&mut self, place: &Place, datum: Datum) -> Result<(), Error> {
        self.rest.write(place, datum)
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
