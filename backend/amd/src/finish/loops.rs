//! Fits RDNA's innermost loops to the lines of the instruction cache.
//!
//! When to pad a loop and when to change the prefetch mode are ACO's rules, from `align_block` in
//! `aco_assembler.cpp`.

use amd_isa::{Inst, Op};
use nir::Origin;

use super::Placed;
use super::branches::{Item, Layout};
use crate::mir::insert_before;

const WORDS_PER_LINE: usize = 16;
/// The prefetch mode that a wave starts in: three lines ahead and none behind. Each mode below it
/// keeps one more line behind.
const PREFETCH_AHEAD: u16 = 3;

/// An innermost loop, by positions among the items.
struct Loop {
    header: usize,
    last: usize,
}

impl Layout {
    pub(super) fn align_loops(&mut self) {
        let mut loops = self.innermost_loops().into_iter().peekable();
        let items = std::mem::take(&mut self.items);
        let words = |repeat: &Loop| {
            items[repeat.header..=repeat.last].iter().map(Item::words).sum::<usize>()
        };
        let (mut offset, mut additions) = (0, Vec::new());
        for (position, item) in items.iter().enumerate() {
            if let Some(repeat) = loops.next_if(|repeat| repeat.header == position) {
                let (words, lines) = (words(&repeat), words(&repeat).div_ceil(WORDS_PER_LINE));
                // The prefetcher can keep one or two lines behind it, and so a whole loop of two or
                // three.
                let is_kept =
                    self.machine.gfx().has_inst_prefetch_modes() && matches!(lines, 2 | 3);
                let start = (offset + usize::from(is_kept)) % WORDS_PER_LINE;
                let straddles = (start + words).div_ceil(WORDS_PER_LINE) > lines;
                let padding = if straddles && (lines == 1 || is_kept || start > WORDS_PER_LINE / 2)
                {
                    WORDS_PER_LINE - start
                } else {
                    0
                };
                additions.extend(is_kept.then(|| {
                    (position, Inst::sopp(Op::s_inst_prefetch, PREFETCH_AHEAD - (lines as u16 - 1)))
                }));
                additions
                    .extend(std::iter::repeat_n((position, Inst::sopp(Op::s_nop, 0)), padding));
                // Behind the label that follows the loop, so that branches out of it get there too.
                let exit = repeat.last
                    + 1
                    + usize::from(matches!(items.get(repeat.last + 1), Some(Item::Label(_))));
                let is_entered = loops.peek().is_some_and(|next| next.header < exit);
                additions.extend(is_kept.then(|| {
                    (
                        exit - usize::from(is_entered),
                        Inst::sopp(Op::s_inst_prefetch, PREFETCH_AHEAD),
                    )
                }));
                offset += padding + 2 * usize::from(is_kept);
            }
            offset += item.words();
        }
        let additions = additions.into_iter().map(|(position, inst)| {
            (position, Item::new(self.machine, Placed::new(inst, Origin::NONE)))
        });
        self.items = insert_before(items, additions.collect());
    }

    fn innermost_loops(&self) -> Vec<Loop> {
        let (mut labels, mut loops) = (vec![None; self.labels], Vec::<Loop>::new());
        for (position, item) in self.items.iter().enumerate() {
            match item {
                Item::Label(label) => labels[*label] = Some(position),
                Item::Inst(placed, _) => {
                    match (placed.target().and_then(|target| labels[target]), loops.last_mut()) {
                        (Some(header), Some(last)) if header == last.header => last.last = position,
                        (Some(header), last)
                            if last.as_ref().is_none_or(|last| last.last < header) =>
                        {
                            loops.push(Loop { header, last: position })
                        }
                        _ => {}
                    }
                }
            }
        }
        loops
    }
}
