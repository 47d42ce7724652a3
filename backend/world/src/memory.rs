//! The global address space of a run.

use std::ops::Range;

use crate::{Error, World};

/// The bytes that each binding takes in the table at [`DESCRIPTORS`].
pub const BINDING_BYTES: u32 = 64;

/// A table in which every binding describes the storage buffer. Only the low half of this address
/// counts, because a driver compiles the high half into the shader.
pub const DESCRIPTORS: u64 = 0x0100_7000_0000;
const DESCRIPTOR_TABLE_BYTES: u32 = 1 << 20;
/// Just below a multiple of 4 GiB, so that an address computed without its carry is caught.
pub const STORAGE: u64 = 0x1234_ffff_f000;
pub const CODE: u64 = 0x0200_1000_0000;
pub const SCRATCH: u64 = 0x0300_2000_0000;
pub const ADDRESS_MASK: u64 = (1 << 48) - 1;

pub const SHARED_BYTES: usize = 1 << 16;
pub const MAX_SCRATCH_BYTES_PER_LANE: usize = 1 << 18;

/// Where a binding's sampler is, behind its buffer or image descriptor.
pub const SAMPLER_OFFSET: u32 = 32;
/// The binding among [`Table::Rings`] that takes a vertex's parameters from GFX11.
pub const ATTRIBUTE_RING: u32 = 2;

/// The bindings of one kind of resource, for a shader that no driver has given descriptors.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub enum Table {
    StorageBuffers,
    UniformBuffers,
    Textures,
    Images,
    VertexBuffers,
    /// Buffers that carry data between stages, and the stream output buffers.
    Rings,
    /// The constants themselves, as are the default block's uniforms.
    PushConstants,
}

impl Table {
    pub fn address(self) -> u64 {
        DESCRIPTORS + ((self as u64) << 32)
    }
}

/// A world of one storage buffer, to which every binding refers.
pub struct OneBuffer<Bytes> {
    storage: Bytes,
    binding: Vec<u8>,
}

impl<Bytes: AsRef<[u8]>> OneBuffer<Bytes> {
    pub fn new(storage: Bytes) -> Self {
        let size = u32::try_from(storage.as_ref().len()).unwrap_or(u32::MAX);
        // The last word selects x, y, z and w, a 32-bit format, and bounds that are counted in
        // bytes.
        let descriptor = [STORAGE as u32, (STORAGE >> 32) as u32, size, 0x3002_7fac];
        let mut binding: Vec<u8> = descriptor.into_iter().flat_map(u32::to_le_bytes).collect();
        binding.resize(BINDING_BYTES as usize, 0);
        OneBuffer { storage, binding }
    }
}

impl<Bytes: AsRef<[u8]> + AsMut<[u8]>> World for OneBuffer<Bytes> {
    fn load(&self, address: u64, bytes: usize) -> Result<u64, Error> {
        let address = address & ADDRESS_MASK;
        let in_table = (address as u32).wrapping_sub(DESCRIPTORS as u32);
        let from_table = || {
            let offset = (in_table < DESCRIPTOR_TABLE_BYTES).then_some(in_table % BINDING_BYTES)?;
            read(&self.binding, offset.into(), bytes)
        };
        let found =
            read(self.storage.as_ref(), address.wrapping_sub(STORAGE), bytes).or_else(from_table);
        found.ok_or_else(|| Error::new(format!("no memory to read at {address:#x}")))
    }

    fn store(&mut self, address: u64, bytes: usize, value: u64) -> Result<(), Error> {
        let address = address & ADDRESS_MASK;
        let done = write(self.storage.as_mut(), address.wrapping_sub(STORAGE), bytes, value);
        done.ok_or_else(|| Error::new(format!("no memory to write at {address:#x}")))
    }

    fn storage_size(&self) -> u64 {
        self.storage.as_ref().len() as u64
    }
}

fn range(offset: u64, bytes: usize) -> Option<Range<usize>> {
    let start = usize::try_from(offset).ok()?;
    Some(start..start.checked_add(bytes)?)
}

pub fn read(data: &[u8], offset: u64, bytes: usize) -> Option<u64> {
    Some(
        data.get(range(offset, bytes)?)?
            .iter()
            .rev()
            .fold(0, |value, &byte| value << 8 | u64::from(byte)),
    )
}

pub fn write(data: &mut [u8], offset: u64, bytes: usize, value: u64) -> Option<()> {
    data.get_mut(range(offset, bytes)?)?.copy_from_slice(&value.to_le_bytes()[..bytes]);
    Some(())
}
