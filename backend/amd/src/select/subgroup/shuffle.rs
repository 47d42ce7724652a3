//! Moving a dword between lanes, by the cheapest means that the generation has.

use amd_isa::{Dpp, Fields, Machine, Op};
use ir_syntax::ops::Intrinsic::{self, *};

use crate::mir::Operand;
use crate::select::Selector;
use crate::select::emit::int;

/// Which lane each lane reads.
#[derive(Clone, Copy)]
pub(super) enum Route {
    /// This one for all, or the first active one.
    Broadcast(Option<Operand>),
    /// A DPP control that permutes each quad.
    Quad(u16),
    /// In each half of the wave `(lane & and | or) ^ xor`, with five bits for each as
    /// `ds_swizzle_b32` has them.
    Swizzle(u16),
    /// Each lane has its own.
    Indexed(Operand),
}

pub(super) fn swizzle_pattern(and: u16, or: u16, xor: u16) -> u16 {
    and & 31 | (or & 31) << 5 | (xor & 31) << 10
}

/// The DPP control that does what a swizzle pattern does.
pub(super) fn as_dpp(machine: Machine, pattern: u16) -> Option<u16> {
    let (or, xor) = (pattern >> 5 & 31, pattern >> 10 & 31);
    let (and, flip) = (pattern & 31 & !or, or ^ xor);
    match (and, flip) {
        _ if !machine.gfx().has_dpp() => None,
        (28.., ..4) => Some(Dpp::quad_perm([0, 1, 2, 3].map(|lane| (lane & and ^ flip) as u8))),
        (31, 7) => Some(Dpp::ROW_HALF_MIRROR),
        (31, 15) => Some(Dpp::ROW_MIRROR),
        (31, 8) => Some(Dpp::ROW_ROR + 8),
        (31, ..16) if machine.gfx().has_dpp_row_share() => Some(Dpp::ROW_XMASK + flip),
        (16, ..16) if machine.gfx().has_dpp_row_share() => Some(Dpp::ROW_SHARE + flip),
        _ => None,
    }
}

impl Selector<'_> {
    pub(super) fn route(
        &mut self,
        intrinsic: Intrinsic,
        argument: Option<Operand>,
        is_uniform: bool,
        pattern: u32,
        cluster: u32,
    ) -> Option<Route> {
        let constant = argument.and_then(Operand::bits);
        let lane = |this: &mut Self| this.lanes_below(this.lanes(u64::MAX), int(0));
        Some(match (intrinsic, constant) {
            (read_first_invocation | as_uniform, _) => Route::Broadcast(None),
            (read_invocation, _) => Route::Broadcast(Some(self.uniform(argument?))),
            (shuffle, _) if is_uniform => Route::Broadcast(Some(self.uniform(argument?))),
            (quad_swap_horizontal, _) => Route::Quad(Dpp::quad_perm([1, 0, 3, 2])),
            (quad_swap_vertical, _) => Route::Quad(Dpp::quad_perm([2, 3, 0, 1])),
            (quad_swap_diagonal, _) => Route::Quad(Dpp::quad_perm([3, 2, 1, 0])),
            (quad_broadcast, Some(index)) => Route::Quad(Dpp::quad_perm([index as u8; 4])),
            (quad_swizzle_amd, _) => Route::Quad(pattern as u16 & 0xff),
            (masked_swizzle_amd, _) if pattern & 0xff00 == 0x8000 => {
                Route::Quad(pattern as u16 & 0xff)
            }
            (masked_swizzle_amd, _) => Route::Swizzle(pattern as u16),
            (shuffle_xor, Some(mask @ ..32)) => Route::Swizzle(swizzle_pattern(31, 0, mask as u16)),
            (shuffle, _) => Route::Indexed(argument?),
            (shuffle_xor | shuffle_up | shuffle_down, _) => {
                let (own, argument) = (lane(self), argument?);
                Route::Indexed(match intrinsic {
                    shuffle_xor => self.xor(own, argument),
                    shuffle_up => self.sub(own, argument),
                    _ => self.add(own, argument),
                })
            }
            (quad_broadcast | rotate, _) => {
                let own = lane(self);
                let (group, within) = match intrinsic {
                    quad_broadcast => (4, argument?),
                    _ => (
                        if cluster == 0 { self.machine.wave.into() } else { cluster },
                        self.add(own, argument?),
                    ),
                };
                Route::Indexed(self.op(Op::v_bfi_b32, &[int(group - 1), within, own]))
            }
            _ => return None,
        })
    }

    pub(super) fn follow(&mut self, route: Route, value: Operand) -> Operand {
        match route {
            Route::Broadcast(lane) => self.read_lane(value, lane),
            Route::Quad(control) => self.permute(value, control),
            Route::Swizzle(pattern) => match as_dpp(self.machine, pattern) {
                Some(control) => self.permute(value, control),
                None => self.swizzle(value, pattern),
            },
            Route::Indexed(lane) => self.read_indexed(value, lane),
        }
    }

    pub(in crate::select) fn read_lane(
        &mut self,
        value: Operand,
        lane: Option<Operand>,
    ) -> Operand {
        match lane {
            _ if !value.is_vgpr() => value,
            None => self.across_lanes(Op::v_readfirstlane_b32, &[value], Fields::default()),
            Some(lane) => {
                let lane = lane.bits().map_or(lane, |lane| int(lane as u32 % 64));
                self.across_lanes(Op::v_readlane_b32, &[value, lane], Fields::default())
            }
        }
    }

    /// Applies a DPP control. Before GFX8 it has to be one that permutes quads.
    pub(in crate::select) fn permute(&mut self, value: Operand, ctrl: u16) -> Operand {
        if !self.gfx.has_dpp() {
            return self.swizzle(value, 0x8000 | ctrl);
        }
        let dpp = Dpp::row(ctrl, self.gfx.has_dpp_fetch_inactive());
        self.across_lanes(Op::v_mov_b32, &[value], Fields { dpp: Some(dpp), ..Fields::default() })
    }

    fn swizzle(&mut self, value: Operand, pattern: u16) -> Operand {
        self.across_lanes(
            Op::ds_swizzle_b32,
            &[value],
            Fields { offset: pattern.into(), ..Fields::default() },
        )
    }

    /// On GFX10 and GFX11 `ds_bpermute_b32` stays within each half of a wave of 64.
    fn read_indexed(&mut self, value: Operand, lane: Operand) -> Operand {
        let spans_wave = !self.gfx.has_half_wave_bpermute() || self.machine.wave == 32;
        if !self.machine.has(Op::ds_bpermute_b32)
            || (!spans_wave && !self.machine.has(Op::v_permlane64_b32))
        {
            let lane = self.vgpr(lane);
            return self.read_lane_by_lane(value, lane);
        }
        let address = self.shift_left(lane, int(2));
        let address = self.vgpr(address);
        let near = self.across_lanes(Op::ds_bpermute_b32, &[address, value], Fields::default());
        if spans_wave {
            return near;
        }
        let (far, own) = (
            self.permute_other_half(address, value),
            self.lanes_below(self.lanes(u64::MAX), int(0)),
        );
        let distance = self.xor(own, lane);
        let half = self.and(distance, int(32));
        let is_near = self.compare("eq", "u32", half, int(0));
        self.choose(is_near, near, far)
    }
}
