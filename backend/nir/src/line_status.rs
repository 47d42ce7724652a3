//! What became of each line that has no instruction of its own.

use ir_syntax::ir::{Dest, InstrId, InstrKind, Shader};
use smallvec::SmallVec;

use crate::LineStatus;

/// The most lines that one is said to be folded into.
const MAX_HOSTS: usize = 8;

/// What needs a line's value.
#[derive(Clone, Default)]
struct Need {
    /// The lines with code that it reaches.
    hosts: SmallVec<[InstrId; 4]>,
    /// Something without code takes it, such as a phi or a store to a variable.
    is_taken: bool,
}

/// Settles the lines that are still `Unused`.
pub fn settle(shader: &Shader, statuses: &mut [LineStatus]) {
    let mut needs = vec![Need::default(); shader.values.len()];
    let lines = || (0..shader.instrs.len() as u32).map(InstrId);
    for result in
        shader.entrypoint().into_iter().flat_map(|entry| crate::fragment::results(shader, entry))
    {
        needs[result.index()].is_taken = true;
    }
    // A phi can come before its sources, so it cannot wait for its turn.
    for phi in lines().filter(|&line| {
        shader[line].kind == InstrKind::Phi && statuses[line.index()] != LineStatus::Unused
    }) {
        pass_on(shader, statuses, phi, &need_of(phi, &statuses[phi.index()]), &mut needs);
    }
    let entry = shader.entrypoint().map_or(0..0, |entry| shader[entry].instrs.range());
    for line in lines().rev() {
        let status = &mut statuses[line.index()];
        let need = match (&*status, &shader[line].dest) {
            (LineStatus::Unused, &Dest::Value(value)) => {
                let mut need = std::mem::take(&mut needs[value.index()]);
                need.hosts.sort_unstable();
                let is_free = matches!(shader[line].kind, InstrKind::Undef | InstrKind::Phi)
                    || need.hosts.is_empty();
                if need.is_taken || !need.hosts.is_empty() {
                    *status = if is_free {
                        LineStatus::Free
                    } else {
                        LineStatus::FoldedInto(need.hosts.clone())
                    };
                }
                need
            }
            (LineStatus::Unused, _) if entry.contains(&line.index()) => {
                *status = LineStatus::Free;
                need_of(line, status)
            }
            _ => need_of(line, status),
        };
        pass_on(shader, statuses, line, &need, &mut needs);
    }
}

fn need_of(line: InstrId, status: &LineStatus) -> Need {
    Need {
        hosts: (*status == LineStatus::Emitted).then_some(line).into_iter().collect(),
        is_taken: matches!(
            status,
            LineStatus::Free | LineStatus::Unsupported | LineStatus::Untraced
        ),
    }
}

fn pass_on(
    shader: &Shader,
    statuses: &[LineStatus],
    line: InstrId,
    need: &Need,
    needs: &mut [Need],
) {
    let is_open = |def: InstrId| matches!(statuses[def.index()], LineStatus::Unused);
    let values = shader.srcs(line).iter().filter_map(|src| src.value());
    for value in values.filter(|&value| shader[value].def.is_some_and(is_open)) {
        let known = &mut needs[value.index()];
        known.is_taken |= need.is_taken;
        for &host in &need.hosts {
            if !known.hosts.contains(&host) {
                // Lines come last first, and the earliest are the ones to keep.
                known.hosts.truncate(MAX_HOSTS - 1);
                known.hosts.insert(0, host);
            }
        }
    }
}
