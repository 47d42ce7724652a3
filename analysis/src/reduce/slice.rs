//! A shader cut down to what one of its lines needs.

use ir_syntax::ir::{InstrId, InstrKind, Span};
use ir_syntax::log;
use rustc_hash::FxHashSet;

use super::cut::{Cut, DROPPED, Settled};
use super::text::Mark;
use super::{faults, has_only, needs, steps};
use crate::parsed::Parsed;
use crate::{ActionKind, Cancellable, CodeAction, File, Parting, Snapshot, TargetChoice, edits};

/// The functions that it calls stay whole, and the entry point stays at least as a shell.
fn slice(parsed: &Parsed, root: InstrId) -> Option<Settled<'_>> {
    let (mut cut, shader) = (Cut::new(parsed), &parsed.shader);
    let mut is_needed = needs::needed_by(&cut, root);
    let mut called = FxHashSet::default();
    loop {
        let calls = cut.instrs().filter(|it| is_needed[it.index()]);
        let callees = calls.filter_map(|it| {
            if let InstrKind::Call(name) = shader[it].kind { Some(name) } else { None }
        });
        let known = called.len();
        called.extend(callees.map(Some));
        if called.len() == known {
            break;
        }
        let functions = shader.functions.iter().filter(|it| called.contains(&it.name));
        functions.for_each(|function| is_needed[function.instrs.range()].fill(true));
    }
    for (function, at) in shader.functions.iter().zip(0..) {
        let is_entry = shader.entrypoint().is_some_and(|it| it.0 == at);
        if !(is_entry
            || called.contains(&function.name)
            || function.instrs.range().contains(&root.index()))
        {
            cut.dropped.insert(function.span);
        }
    }
    let unused: Vec<_> = steps::unused_variables(&cut, |it| is_needed[it.index()]).collect();
    cut.dropped.extend(unused);
    cut.instrs().filter(|it| !is_needed[it.index()]).for_each(|instr| cut.set(instr, DROPPED));
    cut.settle()
}

impl File<'_> {
    /// The dump with the line of `offset`, as [`File::extract`] gives it, with only what that line
    /// needs. `None` if no instruction is there, or the rest would not be sound.
    pub fn needed_at(&self, offset: u32, flags: TargetChoice) -> Option<String> {
        let (dump, root) = self.dump_with(offset, flags)?;
        let text = slice(&dump, root)?.file(None);
        has_only(&Parsed::new(text.clone()), &faults(&dump)).then_some(text)
    }

    /// The same for the line at which two forms of a shader part. It is marked, and its value is
    /// given a use, so that no pass takes the whole for dead code.
    pub fn needed_by_parting(&self, parting: &Parting, flags: TargetChoice) -> Option<String> {
        let (dump, root) = self.dump_with(parting.span.start, flags)?;
        let (settled, known) = (slice(&dump, root)?, faults(&dump));
        let value = dump.shader.dest_value(root).filter(|_| !dump.shader.dialect.vec_types);
        let used = value.map(|value| format!("@use ({})", dump.value_name(value)));
        let above = format!("// The two forms first differ here. It gives {}", parting.value);
        let marked = |below| settled.file(Some(&Mark { instr: root, above: above.clone(), below }));
        [used, None].into_iter().map(marked).find(|it| has_only(&Parsed::new(it.clone()), &known))
    }

    fn dump_with(&self, offset: u32, flags: TargetChoice) -> Option<(Parsed, InstrId)> {
        let has_it = |&at: &usize| {
            self.shader_text(at).is_some_and(|it| it.0.range().contains(&(offset as usize)))
        };
        let index = (0..self.shader_count()).find(has_it)?;
        let placed = self.placed(index)?;
        let root = placed.instr_on_line(placed.relative(offset))?;
        let dump = Parsed::new(self.extract(index, flags)?);
        (dump.shader.instrs.len() == placed.shader.instrs.len()).then_some((dump, root))
    }
}

impl Snapshot {
    /// "Keep only what this line needs", where that takes an instruction away.
    pub fn keep_only_action(&self, offset: u32) -> Cancellable<Option<CodeAction>> {
        self.query(|| {
            let section = self.shaders_in(Span { start: offset, end: offset }).next()?;
            let placed = self.placed(section);
            let (parsed, shader) = (&*placed.parsed, &placed.shader);
            let is_plain =
                |it: &ir_syntax::ir::Function| !it.is_quoted && (it.is_whole || it.body.is_empty());
            if !shader.errors.is_empty() || !shader.functions.iter().all(is_plain) {
                return None;
            }
            let settled = slice(parsed, parsed.instr_on_line(placed.relative(offset))?)?;
            let kept = Parsed::new(settled.nir(None));
            if !settled.stays.contains(&false) || !has_only(&kept, &faults(parsed)) {
                return None;
            }
            let extent = parsed.extent();
            let first_line = parsed.line_around(extent.start);
            let start = if shader.header.span.is_some() { extent.start } else { first_line.start };
            let prefix = log::line_prefix(&parsed.text, extent.start as usize);
            let lead = if start == first_line.start { prefix } else { "" };
            let between = log::line_end(&parsed.text, start as usize).to_owned() + prefix;
            let mut new = lead.to_owned() + &kept.text.trim_end().replace('\n', &between);
            // The other comments between the lines go, but this one chooses the target.
            let directive = log::directive(parsed.source(extent));
            new.extend(
                directive
                    .map(|it| format!("{between}// {}", &parsed.source(extent)[it.span.range()])),
            );
            Some(CodeAction {
                title: "Keep only what this line needs".to_owned(),
                kind: ActionKind::Rewrite,
                edits: edits::between(
                    parsed.source(Span { start, ..extent }),
                    &new,
                    placed.start + start,
                ),
                diagnostic: None,
                preferred: false,
            })
        })
    }
}
