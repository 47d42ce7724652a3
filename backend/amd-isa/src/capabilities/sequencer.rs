//! How waves are launched, and how their instructions are fetched and issued.

use crate::{Gfx, Machine};

capabilities! {
    /// Fragments that overlap can take turns.
    has_ordered_pixel_shading: Gfx9..,
    /// A SIMD starts 32 lanes in each cycle and stalls for results, where GCN's takes four cycles
    /// over 64 lanes and has each result in time for the next instruction.
    is_rdna: Gfx10..,
    has_wave32: Gfx10..,
    /// LLVM 22 has no assembler for it.
    is_unknown_to_llvm: Gfx11_7..=Gfx11_7,
    /// Two compute units form a workgroup processor, over which a workgroup can spread.
    has_wgp_mode: Gfx10..,
    /// Geometry can reach the rasteriser without NGG.
    has_legacy_geometry: ..=Gfx10_3,
    /// A mesh workgroup can export more vertices and primitives than it has lanes.
    has_mesh_fast_launch_2: Gfx11..,
    /// A wave can give up its VGPRs by a message while its stores drain.
    has_dealloc_vgprs: Gfx11..,
    /// `s_waitcnt_depctr`, which GFX12 calls `s_wait_alu`.
    has_depctr: Gfx10..,
    has_delay_alu: Gfx11..,
    /// Code is fetched some cache lines before it runs.
    has_inst_prefetch: Gfx10..,
    /// `s_inst_prefetch` can keep lines behind the program counter. These are the generations on
    /// which ACO uses it: on GFX10.1 it can hang (InstFwdPrefetchBug).
    has_inst_prefetch_modes: Gfx10_3..=Gfx11,
}

/// Three cache lines of 16 words.
const PREFETCHED_WORDS: usize = 48;

impl Gfx {
    pub fn wave_sizes(self) -> &'static [u8] {
        if self.has_wave32() { &[32, 64] } else { &[64] }
    }

    /// The size that `words` of code are padded to, so that no prefetch runs off their end. The
    /// figures are those of Mesa's `ac_align_shader_binary_for_prefetch`.
    pub fn padded_code_words(self, words: usize) -> usize {
        let alignment = if self >= Gfx::Gfx11 { 32 } else { 16 };
        match self.has_inst_prefetch() {
            true => (words + PREFETCHED_WORDS).next_multiple_of(alignment),
            false => words,
        }
    }
}

impl Machine {
    /// Some VGPRs are common to the two halves of the wave.
    pub fn has_shared_vgprs(self) -> bool {
        self.wave == 64 && matches!(self.gfx(), Gfx::Gfx10 | Gfx::Gfx10_3)
    }
}
