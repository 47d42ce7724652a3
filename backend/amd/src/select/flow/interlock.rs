//! The section that overlapping fragments run one after another.
//!
//! From GFX11 the hardware waits, and the last export ends the section. Before that a wave polls
//! until the newest wave that overlaps it has left. The fields are those of AMD's primitive-ordered
//! pixel shading, as ACO uses them.

use amd_isa::{Gfx, Op, Reg};

use crate::abi::Input;
use crate::mir::{Class, Operand, Place, Storage, Test};
use crate::select::emit::int;
use crate::select::{Selected, Selector};

/// Fields of [`Input::Overlap`], as the first bit and the count.
const OWN_WAVE: (u32, u32) = (0, 10);
const NEWEST_OVERLAPPED: (u32, u32) = (16, 10);
const PACKER: u32 = 28;
const OVERLAPS: u32 = 31;

const MSG_ORDERED_PS_DONE: u16 = 7;

fn field((first, count): (u32, u32)) -> Operand {
    int(count << 16 | first)
}

fn hardware_register(number: u16, first: u16, count: u16) -> u16 {
    number | first << 6 | (count - 1) << 11
}

impl Selector<'_> {
    fn require_interlock(&self) -> Selected {
        match self.gfx {
            gfx if !gfx.has_ordered_pixel_shading() => Err(self.lacks("ordered pixel shading")),
            _ if !self.is_at_top_level() => Err("an interlock cannot be in control flow".into()),
            _ => Ok(()),
        }
    }

    pub(in crate::select) fn begin_interlock(&mut self) -> Selected {
        self.require_interlock()?;
        if self.machine.has(Op::s_wait_event) {
            // The bit that asks for the wait was one that left it out on GFX11.
            let export_ready = if self.gfx >= Gfx::Gfx12 { 2 } else { 0 };
            let wait = self.effect(Op::s_wait_event, &[]);
            (wait.fields.imm, wait.traits.storage) = (export_ready, Storage::ALL);
            return Ok(());
        }
        let (head, overlap) = (self.current(), self.input(Input::Overlap, Class::S1));
        let overlaps = self.op(Op::s_bitcmp1_b32, &[overlap, int(OVERLAPS)]);
        let [waits, goes_on] = self.fork(Test::SccClear, Some(overlaps));
        self.open(vec![waits], Some(&[head]));
        self.name_packer(overlap);
        self.await_overlapped(overlap);
        let (waited, mut edges) = (self.current(), Vec::from_iter(self.leave()));
        self.open(vec![goes_on], Some(&[head]));
        let tails = [waited, self.current()];
        edges.extend(self.leave());
        self.open(edges, Some(&tails));
        Ok(())
    }

    /// Says whose waves to watch.
    fn name_packer(&mut self, overlap: Operand) {
        const MODE: u16 = 1;
        const POPS_PACKER: u16 = 25;
        let is_rdna = self.gfx.is_rdna();
        let packer = self.op(Op::s_bfe_u32, &[overlap, field((PACKER, 1 + u32::from(is_rdna)))]);
        let (value, register) = match is_rdna {
            // Its number, above a bit that turns the watch on.
            true => (
                self.op(Op::s_lshl1_add_u32, &[packer, int(1)]),
                hardware_register(POPS_PACKER, 0, 3),
            ),
            // A bit for each of the two.
            false => (self.op(Op::s_add_u32, &[packer, int(1)]), hardware_register(MODE, 24, 2)),
        };
        self.effect(Op::s_setreg_b32, &[value]).fields.imm = register;
    }

    fn await_overlapped(&mut self, overlap: Operand) {
        let numbers = int((1 << OWN_WAVE.1) - 1);
        let mut newest = self.op(Op::s_bfe_u32, &[overlap, field(NEWEST_OVERLAPPED)]);
        if !self.gfx.is_rdna() {
            // GFX9 gives one too few once the numbers have wrapped.
            let own = self.op(Op::s_and_b32, &[overlap, numbers]);
            let has_wrapped = self.op(Op::s_cmp_gt_u32, &[newest, own]);
            newest = self.op(Op::s_add_u32, &[newest, has_wrapped]);
        }
        // The numbers wrap, so they are compared with this wave's own moved to the top.
        let shift = self.op(Op::s_nand_b32, &[overlap, numbers]);
        let newest = self.op(Op::s_add_u32, &[newest, shift]);

        let header = self.open_header(&[]);
        let leaving = Operand::new(Place::Special(Reg::POPS_EXITING_WAVE_ID, 1));
        let leaving = self.op(Op::s_add_u32, &[leaving, shift]);
        self.last().traits.effect = true;
        let has_left = self.op(Op::s_cmp_lt_u32, &[newest, leaving]);
        let [done, again] = self.fork(Test::SccClear, Some(has_left));
        self.open(vec![again], Some(&[header]));
        // From GFX10 a wave that leaves wakes the others.
        self.effect(Op::s_sleep, &[]).fields.imm = if self.gfx.is_rdna() { u16::MAX } else { 3 };
        let (latch, back) = (self.current(), self.leave());
        self.close_header(header, &[], back, &[latch]);
        self.program.blocks[header as usize..].iter_mut().for_each(|block| block.loop_depth += 1);
        self.open(vec![done], Some(&[header]));
    }

    pub(in crate::select) fn end_interlock(&mut self) -> Selected {
        self.require_interlock()?;
        if !self.machine.has(Op::s_wait_event) {
            self.report_section_done();
            let skips = std::mem::take(&mut self.flow.skips);
            self.flow.skips_of_section.extend(skips);
        }
        Ok(())
    }

    pub(super) fn report_section_done(&mut self) {
        self.send_message(MSG_ORDERED_PS_DONE, Operand::undef(Class::S1));
    }
}
