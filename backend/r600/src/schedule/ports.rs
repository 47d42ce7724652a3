//! Finds bank swizzles under which a group's operands do not compete for read ports.

use smallvec::SmallVec;

use crate::mir::{Lane, Source, Storage};

/// The cycle in which each source is read, by swizzle.
const VECTOR_CYCLES: [[usize; 3]; 6] =
    [[0, 1, 2], [0, 2, 1], [1, 2, 0], [1, 0, 2], [2, 0, 1], [2, 1, 0]];
const SCALAR_CYCLES: [[usize; 3]; 4] = [[2, 1, 0], [1, 2, 2], [2, 1, 2], [2, 2, 1]];

/// The temporary or element that each channel's port reads in each cycle.
type Ports = [[Option<Source>; 4]; 3];

pub(super) struct Reader<'a> {
    pub lane: &'a Lane,
    pub is_scalar: bool,
    pub interpolates: bool,
}

pub(super) type Swizzles = SmallVec<[u32; 5]>;

/// Temporaries that are read together and share a channel are in different registers, so none need
/// be known.
pub(super) fn solve(readers: &[Reader], storage: &Storage) -> Option<Swizzles> {
    search(readers, storage, &Ports::default())
}

fn search(readers: &[Reader], storage: &Storage, ports: &Ports) -> Option<Swizzles> {
    let Some((reader, earlier)) = readers.split_last() else { return Some(Swizzles::new()) };
    let table: &[[usize; 3]] = if reader.is_scalar { &SCALAR_CYCLES } else { &VECTOR_CYCLES };
    let mut tried = SmallVec::<[Ports; 6]>::new();
    for (swizzle, cycles) in table.iter().enumerate().skip(if reader.interpolates { 5 } else { 0 })
    {
        let Some(ports) =
            reserve(reader, cycles, storage, *ports).filter(|ports| !tried.contains(ports))
        else {
            continue;
        };
        if let Some(mut swizzles) = search(earlier, storage, &ports) {
            swizzles.push(swizzle as u32);
            return Some(swizzles);
        }
        tried.push(ports);
    }
    None
}

fn reserve(
    reader: &Reader,
    cycles: &[usize; 3],
    storage: &Storage,
    mut ports: Ports,
) -> Option<Ports> {
    let sources = || reader.lane.srcs.iter().map(|operand| operand.source);
    // The t slot spends its first cycles on its constants.
    let is_constant = |source: &Source| {
        matches!(source, Source::Bits(_) | Source::Constant { .. } | Source::Special(..))
    };
    let first_cycle = if reader.is_scalar { sources().filter(is_constant).count() } else { 0 };
    for (source, &cycle) in sources().zip(cycles) {
        let channel = match source {
            Source::Temp(temp) => Some(storage.channel(temp)),
            Source::Element(element) => Some(element.channel),
            Source::Previous(_) => None,
            _ => continue,
        };
        if cycle < first_cycle
            || channel.is_some_and(|channel| *ports[cycle][channel].get_or_insert(source) != source)
        {
            return None;
        }
    }
    (first_cycle <= 2).then_some(ports)
}
