//! The multiply-add of 16 by 16 matrices whose elements are spread over the lanes of a wave.

const SIDE: usize = 16;

/// Which lane holds which element. NIR's matrix intrinsic has the layout of the hardware.
#[derive(Clone, Copy)]
pub struct MatrixLayout {
    pub lanes: usize,
    /// Before GFX12, every 16 lanes have all of a factor. From then on they share it out.
    pub repeats_factors: bool,
}

impl MatrixLayout {
    /// One of a lane's elements of the product. `factor` takes which of the two, a lane and an element.
    pub fn product(
        self,
        factor: impl Fn(usize, usize, usize) -> f64,
        lane: usize,
        element: usize,
    ) -> f64 {
        let (groups, group, column) = (self.lanes / SIDE, lane / SIDE, lane % SIDE);
        let (row, held) = match self.repeats_factors {
            true => (element * groups + group, SIDE),
            false => (group % 2 * 8 + group / 2 * 4 + element, SIDE / groups),
        };
        let term = |k: usize| {
            let first = k / held * SIDE;
            factor(0, first + row, k % held) * factor(1, first + column, k % held)
        };
        (0..SIDE).map(term).sum()
    }
}
