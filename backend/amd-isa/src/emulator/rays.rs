//! The instructions that walk acceleration structures, on the world's stand-ins.

use world::device::{Ray, next_node};
use world::{Error, lanes_of};

use super::Result;
use super::wave::Wave;
use crate::{Arg, Inst, Op};

impl Wave {
    pub(super) fn intersect_ray(&mut self, inst: &Inst) -> Result<()> {
        let descriptor = std::array::from_fn(|index| self.dword(inst.srcs[0], index, 0));
        let updated = if inst.op == Op::image_bvh8_intersect_ray { &inst.srcs[5..7] } else { &[] };
        for lane in lanes_of(self.exec()) {
            let address = self.words(inst.srcs[3..].iter(), lane);
            let ray = Ray::new(&address).ok_or_else(|| Error::new("the ray has 16-bit parts"))?;
            self.set_words(inst.defs.iter().chain(updated), lane, ray.intersect(descriptor));
        }
        Ok(())
    }

    pub(super) fn step_traversal_stack(&mut self, inst: &Inst) {
        let offset = inst.fields.offset as u32;
        let size = if self.machine.gfx().has_vimage_encoding() {
            offset & 31
        } else {
            8 << (offset >> 12 & 3)
        };
        for lane in lanes_of(self.exec()) {
            let words = self.words(inst.srcs.iter(), lane);
            let results = next_node(words[0], words[1], &words[2..], size);
            self.set_words([&inst.srcs[0], &inst.defs[0]].into_iter(), lane, results);
        }
    }

    fn set_words<'a>(
        &mut self,
        args: impl Iterator<Item = &'a Arg>,
        lane: usize,
        words: impl IntoIterator<Item = u32>,
    ) {
        args.flat_map(|arg| arg.regs())
            .zip(words)
            .for_each(|(reg, word)| self.set_word(reg, lane, word));
    }
}
