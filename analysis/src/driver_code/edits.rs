//! What an edit of the NIR does to the driver's code: it is out of date, and ours shows the change.

use std::hash::Hasher;

use backend::{Compiled, Figures};
use rustc_hash::FxHasher;

use crate::document::Section;
use crate::machine_code::MachineCode;
use crate::markdown::{count, join};
use crate::parsed::Parsed;
use crate::{Snapshot, db};

pub(crate) fn digest(parsed: &Parsed) -> u64 {
    let (shader, mut hasher) = (&parsed.shader, FxHasher::default());
    let fields = shader.header.fields.iter().map(|field| field.span);
    for span in fields.chain(shader.instrs.iter().map(|instr| instr.span)) {
        let words = parsed.source(span).split_ascii_whitespace();
        words.flat_map(str::bytes).for_each(|byte| hasher.write_u8(byte));
    }
    // An instruction can move into another block and keep its text and its order.
    shader.instrs.iter().for_each(|instr| hasher.write_usize(instr.block.index()));
    hasher.finish()
}

impl Snapshot {
    /// Whether a shader's NIR is no longer what the driver compiled.
    pub(crate) fn is_edited(&self, section: &Section) -> bool {
        let digest = |source| db::digest(&self.db, source);
        section.original.is_some_and(|original| digest(original) != digest(section.source))
    }

    /// How an edit has changed the figures of our code, in words.
    pub(crate) fn change_since_edit(&self, section: &Section, now: &MachineCode) -> Option<String> {
        let original = section.original.filter(|_| self.is_edited(section))?;
        let before = db::compiled(&self.db, original, now.targeting().options()).ok();
        let is_whole = |code: &Compiled| code.unsupported.is_empty();
        let comparable = before.filter(|before| is_whole(before) && is_whole(now.compiled()));
        let Some((before, now)) =
            comparable.and_then(|it| figures(&it).zip(figures(now.compiled())))
        else {
            return Some("the NIR has been edited".to_owned());
        };
        let changed = before.into_iter().zip(now).filter(|(before, now)| before != now);
        let changes = changed.map(|((before, noun, rest), (now, ..))| {
            let sign = if now > before { '+' } else { '-' };
            format!("{sign}{}{rest}", count(now.abs_diff(before), noun))
        });
        Some(match join(changes, ", ") {
            none if none.is_empty() => "the edit changes none of our figures".to_owned(),
            changes => format!("the edit changes ours by {changes}"),
        })
    }
}

/// Each with its noun and the words behind that.
fn figures(compiled: &Compiled) -> Option<[(u32, &'static str, &'static str); 5]> {
    let Figures::Gcn(gcn) = &compiled.figures else { return None };
    Some([
        (compiled.instructions.len() as u32, "instruction", ""),
        (gcn.demand.vgprs, "live VGPR", ""),
        (gcn.demand.sgprs, "live SGPR", ""),
        (gcn.spilled.vgprs + gcn.spilled.sgprs, "spilled register", ""),
        (gcn.waves_per_simd, "wave", " per SIMD"),
    ])
}
