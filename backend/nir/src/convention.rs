//! The signatures with which RADV's ray tracing shaders call each other.
//!
//! A dump gives the size of each parameter, but not which are uniform. The order is that of
//! `radv_nir_rt_stage_functions.c`.

/// Components and bits: where each lane and where the wave is headed, the launch's id and size,
/// three tables of descriptors, and the shader binding table.
const COMMON: [(u8, u8); 8] =
    [(1, 64), (1, 64), (3, 32), (3, 32), (1, 32), (1, 32), (1, 32), (1, 64)];

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Param {
    pub bits: u8,
    pub components: u8,
    pub is_uniform: bool,
}

/// A function whose body is in another shader.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Callee {
    pub name: String,
    pub params: Vec<Param>,
}

impl Param {
    /// The position of the address that a lane is headed for.
    pub const LANE_TARGET: usize = 0;
    /// The position of the address that the wave jumps to.
    pub const WAVE_TARGET: usize = 1;

    /// `None` for a signature that is not one of RADV's.
    pub fn list(sizes: &[(u8, u8)]) -> Option<Vec<Param>> {
        let rest = sizes.strip_prefix(&COMMON)?;
        // Later releases add a word about the queue. Any-hit and intersection shaders, which alone
        // take booleans, are not given the address of the traversal shader.
        let has_queue = rest.first() == Some(&(1, 32));
        let can_trace = rest.iter().all(|&(_, bits)| bits != 1);
        let last_uniform = COMMON.len() - 1 + usize::from(has_queue) + usize::from(can_trace);
        let param = |(position, &(components, bits)): (usize, &(u8, u8))| {
            let is_uniform =
                position == Self::WAVE_TARGET || (3..=last_uniform).contains(&position);
            let is_sized = components > 0 && (bits > 1 || (bits, components) == (1, 1));
            is_sized.then_some(Param { bits, components, is_uniform })
        };
        sizes.iter().enumerate().map(param).collect()
    }
}
