//! Stand-ins for the hardware that walks acceleration structures. They are no ray tracer: they give
//! a walk that ends, and in which every operand counts.

use crate::mix;

const NO_NODE: u32 = u32::MAX;
/// What the stack returns when it is empty.
const LAST_NODE: u32 = u32::MAX - 1;

/// A request to test one node, as the address words of its instruction.
#[derive(Clone, Copy)]
pub enum Ray<'a> {
    /// The node's address, the ray's extent, origin and direction, and the direction's inverse.
    Four(&'a [u32; 12]),
    /// The structure's address, the extent, a mask of instances, origin, direction and the node.
    Eight(&'a [u32; 11]),
}

impl<'a> Ray<'a> {
    pub fn new(words: &'a [u32]) -> Option<Self> {
        words.try_into().map(Ray::Four).or_else(|_| words.try_into().map(Ray::Eight)).ok()
    }

    /// A box's children, or a triangle's distances. With eight children, the origin and the
    /// direction follow, which an instance changes.
    pub fn intersect(self, descriptor: [u32; 4]) -> Vec<u32> {
        match self {
            Ray::Four(&[low, high, ref reals @ ..]) => {
                let key = mix((descriptor, low, high));
                let word = |index| match low & 4 {
                    0 => distance(key, index, reals),
                    _ => child(key, index, 4),
                };
                (0..4).map(word).collect()
            }
            Ray::Eight(&[low, high, extent, instances, ref ray @ .., node]) => {
                const INSTANCE: u32 = 6;
                let key = mix((descriptor, low, high, instances, node));
                let reals = [&[extent], &ray[..]].concat();
                let word = |index| match (node & 4, index) {
                    (0, 0..=2 | 4..=6) => distance(key, index, &reals),
                    (0, _) | (_, 8..) => mix((key, index)) as u32 & 0xff,
                    _ => child(key, index, 8),
                };
                let flip = u32::from(node & 15 == INSTANCE) << 31;
                (0..10).map(word).chain(ray.iter().map(|word| word ^ flip)).collect()
            }
        }
    }
}

/// A node has less than one child on average, so that every walk ends.
fn child(key: u64, index: u32, count: u32) -> u32 {
    // Triangles, boxes and instances, by the low bits of a node's number.
    const KINDS: [u32; 4] = [0, 1, 5, 6];
    let dice = mix((key, index));
    let is_hit = index < count / 2 && (dice >> 32).is_multiple_of((count / 2 + 1).into());
    if is_hit { dice as u32 & 0xf_fff0 | KINDS[dice as usize % 4] } else { NO_NODE }
}

/// Between 0 and 2, and smooth in the ray, so that a last bit that differs stays a last bit.
fn distance(key: u64, index: u32, reals: &[u32]) -> u32 {
    let term = |(position, &bits): (usize, &u32)| {
        let weight = (mix((key, index, position)) % 64 + 1) as f64 / 640.0;
        weight * f64::from(f32::from_bits(bits)).tanh()
    };
    ((1.0 + reals.iter().enumerate().map(term).sum::<f64>()) as f32).to_bits()
}

/// The stack's new address, and the node to visit. It keeps nothing, so a walk never turns back.
pub fn next_node(address: u32, last_visited: u32, children: &[u32], size: u32) -> [u32; 2] {
    let first = children.iter().position(|&child| child != NO_NODE && child != last_visited);
    let step = first.map_or(0, |position| position as u32 + size);
    [address.wrapping_add(step), first.map_or(LAST_NODE, |position| children[position])]
}
