//! Image instructions: what their address registers ask for, and where the answer goes.

use world::device::{self, Filter, ImageDescriptor, ImageFormat, Sampling};
use world::{Datum, Error, Kind, Place, World, float, lanes_of, mask, signed};

use super::Result;
use super::transfer::{Action, Transfer};
use super::wave::Wave;
use crate::name::Class;
use crate::{Arg, Gfx, Inst, Op, Reg};

#[derive(Clone, Copy)]
enum Request {
    Filtered,
    Gather,
    Lod,
    Size,
    Texel(Transfer),
}

/// An image opcode. The words of its name say which operands come with the coordinates.
#[derive(Clone, Copy)]
pub(super) struct ImageOp {
    request: Request,
    offset: bool,
    bias: bool,
    reference: bool,
    gradients: bool,
    half_gradients: bool,
    level: bool,
    level_zero: bool,
    least_level: bool,
}

impl ImageOp {
    pub(super) fn of(op: Op) -> Option<ImageOp> {
        let words: Vec<&str> = op.name().split('_').skip(1).collect();
        let has = |word| words.contains(&word);
        let request = match words[..] {
            _ if has("pck") => return None,
            ["sample", ..] => Request::Filtered,
            ["gather4", ..] => Request::Gather,
            ["get", "lod"] => Request::Lod,
            ["get", "resinfo"] => Request::Size,
            ["load" | "store" | "atomic", ..] => {
                let transfer = Transfer::of(op)?;
                let class = if has("flt") { Class::Float } else { transfer.class };
                Request::Texel(Transfer { class, ..transfer })
            }
            _ => return None,
        };
        Some(ImageOp {
            request,
            offset: has("o"),
            bias: has("b"),
            reference: has("c"),
            gradients: has("d"),
            half_gradients: has("g16"),
            level: has("l") || has("mip"),
            level_zero: has("lz"),
            least_level: has("cl"),
        })
    }
}

/// Reads one lane's address operands in order.
struct Address<'a> {
    wave: &'a Wave,
    registers: &'a [Reg],
    lane: usize,
    halves_read: usize,
}

impl Address<'_> {
    fn next(&mut self, bits: u8) -> u64 {
        let word = self.wave.word(self.registers[self.halves_read / 2], self.lane);
        let value = u64::from(word >> (self.halves_read % 2 * 16)) & mask(bits);
        self.halves_read += usize::from(bits / 16);
        value
    }

    fn real(&mut self, bits: u8) -> f64 {
        float::decode(self.next(bits), bits)
    }

    fn end_register(&mut self) {
        self.halves_read = self.halves_read.next_multiple_of(2);
    }
}

/// One image instruction as the wave runs it.
struct Access<'a> {
    inst: &'a Inst,
    op: ImageOp,
    image: ImageDescriptor,
    format: ImageFormat,
    /// GFX9 gives a one-dimensional image a second coordinate, which means nothing.
    has_filler: bool,
    registers: Vec<Reg>,
}

impl Access<'_> {
    fn address<'w>(&'w self, wave: &'w Wave, lane: usize) -> Address<'w> {
        Address { wave, registers: &self.registers, lane, halves_read: 0 }
    }

    fn address_bits(&self) -> u8 {
        if self.inst.fields.a16 { 16 } else { 32 }
    }

    fn data_bits(&self) -> u8 {
        if self.inst.fields.d16 { 16 } else { 32 }
    }

    fn vector<T: Default + Copy>(&self, count: u8, mut next: impl FnMut() -> T) -> [T; 4] {
        let mut parts = [T::default(); 4];
        for (index, part) in parts.iter_mut().enumerate().take(count.into()) {
            *part = next();
            if index == 0 && self.has_filler {
                next();
            }
        }
        parts
    }

    fn sampling(&self, wave: &Wave, lane: usize) -> Sampling {
        let (op, bits, mut address) = (self.op, self.address_bits(), self.address(wave, lane));
        let mut sampling = Sampling {
            image: self.image,
            sampler: std::array::from_fn(|index| wave.dword(self.inst.srcs[1], index, 0)),
            filter: match op.request {
                Request::Gather if op.reference => Filter::Gather(0),
                Request::Gather => Filter::Gather(self.inst.fields.dmask.trailing_zeros() as u8),
                Request::Lod => Filter::QueryLod,
                _ if op.level || op.level_zero || op.gradients => Filter::Explicit,
                _ => Filter::Implicit,
            },
            ..Sampling::default()
        };
        if op.offset {
            sampling.offset = address.next(32) as u32;
        }
        if op.bias {
            sampling.bias = address.real(bits);
            address.end_register();
        }
        sampling.reference = op.reference.then(|| address.real(32));
        let is_half = op.half_gradients || bits == 16 && wave.machine.gfx() < Gfx::Gfx10;
        for direction in sampling.gradients.iter_mut().filter(|_| op.gradients) {
            *direction =
                self.vector(self.format.axes, || address.real(if is_half { 16 } else { 32 }));
            address.end_register();
        }
        sampling.coordinates = self.vector(self.format.coordinates, || address.real(bits));
        if op.level {
            sampling.level = address.real(bits);
        } else if op.least_level {
            sampling.least_level = address.real(bits);
        }
        sampling
    }

    /// The channels of the texel that a lane names.
    fn texel(&self, wave: &Wave, lane: usize) -> [Place; 4] {
        let (bits, mut address) = (self.address_bits(), self.address(wave, lane));
        let mut next = || signed(address.next(bits), bits) as i32;
        let mut coordinates = self.vector(self.format.coordinates, &mut next);
        if self.op.level {
            coordinates[3] = next();
        }
        [0, 1, 2, 3].map(|channel| device::texel(&self.image, coordinates, channel))
    }

    /// A channel that is left out is written as zero, and from GFX12 as a copy of the first.
    fn store(&self, wave: &Wave, world: &mut dyn World, lane: usize) -> Result<()> {
        let (data, bits) = (wave.wide(self.inst.srcs[2], lane), self.data_bits());
        let given = |rank: u32| Datum::new((data >> (rank * u32::from(bits))) as u64, bits);
        let dmask = u64::from(self.inst.fields.dmask);
        self.texel(wave, lane).iter().zip(0..).try_for_each(|(place, channel)| {
            let value = match dmask >> channel & 1 {
                1 => given((dmask & mask(channel)).count_ones()),
                _ if wave.machine.gfx() >= Gfx::Gfx12 => given(0),
                _ => Datum::new(0, bits),
            };
            world.write(place, self.format.convert(value, 32))
        })
    }

    /// Returns the old value.
    fn atomic(&self, wave: &Wave, world: &mut dyn World, lane: usize, of: Transfer) -> Result<u64> {
        let operands = 1 + u32::from(self.inst.op.name().ends_with("cmpswap"));
        let Action::Atomic(change) = of.action else { return Ok(0) };
        if self.inst.fields.dmask.count_ones() != operands {
            return Err(Error::new("the emulator has no images of 64 bits"));
        }
        let ([texel, ..], data) = (self.texel(wave, lane), wave.wide(self.inst.srcs[2], lane));
        let old = world.read(&texel, self.format.kind, 32)?.bits;
        let update = Transfer { bytes: 4, ..of }.update(old.into(), data, data >> 32);
        world.write(&texel, Datum::new(change(&update), 32))?;
        Ok(old)
    }

    /// What the result registers hold afterwards.
    fn run(&self, wave: &mut Wave, world: &mut dyn World, lane: usize) -> Result<u128> {
        let channels = match self.op.request {
            Request::Size => {
                let level = self.address(wave, lane).next(32) as u32;
                device::image_size(&self.image, level).map(|size| Datum::new(size.into(), 32))
            }
            Request::Texel(Transfer { action: Action::Load, .. }) => {
                let (texel, mut channels) = (self.texel(wave, lane), [Datum::default(); 4]);
                for index in lanes_of(self.inst.fields.dmask.into()) {
                    channels[index] = world.read(&texel[index], self.format.kind, 32)?;
                }
                channels
            }
            Request::Texel(Transfer { action: Action::Store, .. }) => {
                return self.store(wave, world, lane).map(|()| 0);
            }
            Request::Texel(atomic) => return Ok(self.atomic(wave, world, lane, atomic)?.into()),
            _ => {
                let sampling = self.sampling(wave, lane);
                if sampling.needs_quad() {
                    // The quad's other lanes are read whether they are active or not.
                    let quad = [0, 1, 2, 3].map(|n| self.sampling(wave, lane & !3 | n).coordinates);
                    wave.pixels.footprints[lane].get_or_insert_default().add(Some(quad));
                }
                sampling.answer(self.format, world)?
            }
        };
        let is_gather = matches!(self.op.request, Request::Gather);
        let wanted = lanes_of(if is_gather { 0xf } else { self.inst.fields.dmask.into() });
        let bits = self.data_bits();
        let parts = wanted.map(|index| u128::from(self.format.convert(channels[index], bits).bits));
        Ok(parts.zip(0..).map(|(part, rank)| part << (rank * u32::from(bits))).sum())
    }
}

impl Wave {
    pub(super) fn image(&mut self, inst: &Inst, op: ImageOp, world: &mut dyn World) -> Result<()> {
        const MOST_ADDRESS_REGISTERS: usize = 16;
        let gfx = self.machine.gfx();
        if inst.fields.d16 && gfx < Gfx::Gfx9 {
            return Err(Error::new("the emulator has no unpacked 16-bit texels"));
        }
        let image = std::array::from_fn(|index| self.dword(inst.srcs[0], index, 0));
        // An image that the NIR never used has no known format; whatever it gives will differ.
        let unused = ImageFormat { axes: 2, coordinates: 2, kind: Kind::Float };
        let descriptors = world.descriptors();
        let descriptors = descriptors.ok_or_else(|| Error::new("this run has no images"))?;
        let mut format = descriptors.image_format(&image).unwrap_or(unused);
        if gfx >= Gfx::Gfx10 {
            let dim = inst.fields.dim;
            (format.axes, format.coordinates) = (dim.gradients(), dim.coordinates());
        }
        // Before GFX10 an instruction does not say how long its address is.
        let mut registers: Vec<Reg> = inst.srcs[3..].iter().flat_map(|arg| arg.regs()).collect();
        while registers.len() < MOST_ADDRESS_REGISTERS {
            registers.push(registers.last().map_or(Reg::NULL, |last| last.offset(1)));
        }
        let has_filler = gfx == Gfx::Gfx9 && format.axes == 1;
        let access = Access { inst, op, image, format, has_filler, registers };
        let results = self.active().map(|lane| Ok((lane, access.run(self, world, lane)?)));
        let results = results.collect::<Result<Vec<_>>>()?;
        let dest = inst.defs.first().copied().unwrap_or(Arg::Off);
        for (lane, result) in results {
            self.write(dest, lane, result);
            // Every texel is resident.
            if let Some(code) = dest.regs().last().filter(|_| inst.fields.tfe) {
                self.set_word(code, lane, 0);
            }
        }
        Ok(())
    }
}
