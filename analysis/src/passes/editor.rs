//! Pass logs in an open document. Diagnostics never come here.

use std::sync::Arc;

use ir_syntax::ir::Span;
use rayon::prelude::*;

use super::history::History;
use super::summary::Summary;
use super::timeline::{self, Dump, PassLog};
use crate::db::{self, Source};
use crate::outline::{OutlineItem, OutlineKind};
use crate::{Cancellable, Snapshot};

/// Small, and kept for every dump, so that an edit parses one of them again.
#[salsa::tracked(returns(clone), no_eq)]
fn dump_summary(db: &dyn salsa::Database, source: Source) -> Arc<Summary> {
    Arc::new(Summary::new(&db::parse_uncached(db, source), &db::checked(db, source).diagnostics))
}

impl Snapshot {
    /// `None` unless some shader is printed again after a pass.
    pub fn passes(&self) -> Cancellable<Option<PassLog>> {
        self.query(|| self.pass_log())
    }

    /// The index of the shader at or before `offset`. The name of a pass belongs to the dump below
    /// it.
    pub fn shader_index(&self, offset: u32) -> usize {
        let text = self.text();
        let next = text.line(offset) + 1;
        let is_double_spaced = text.slice(text.line_span(next)).trim().is_empty();
        let below = text.line_span(next + u32::from(is_double_spaced)).start.max(offset);
        let is_title = |start| start <= below && self.log_title(start).is_some();
        let started =
            self.shaders().take_while(|it| it.span.start <= offset || is_title(it.span.start));
        started.count().saturating_sub(1)
    }

    /// The section that has a shader, with the log behind it.
    pub fn shader_text(&self, index: usize) -> Option<(Span, String)> {
        let span = self.shaders().nth(index)?.span;
        Some((span, self.text().slice(span).into_owned()))
    }

    /// Of the instruction on the line of `offset`. `log` is this snapshot's.
    pub fn history(&self, log: &PassLog, offset: u32) -> Cancellable<Option<History>> {
        self.query(|| {
            let sections: Vec<_> = self.shaders().collect();
            let pass = sections.iter().rposition(|section| section.span.start <= offset)?;
            let load = |at: usize| {
                (sections[at].span.start, db::parse_uncached(&self.db, sections[at].source))
            };
            (sections.len() == log.passes.len()).then(|| log.history(pass, offset, &load))?
        })
    }

    fn pass_log(&self) -> Option<PassLog> {
        let titles: Vec<_> =
            self.shaders().map(|it| (it.span.start, self.log_title(it.span.start))).collect();
        titles.iter().skip(1).find_map(|(_, title)| timeline::pass_name(title.as_ref()?))?;
        let sources: Vec<_> = self.shaders().map(|section| section.source).collect();
        let summaries: Vec<_> = sources
            .into_par_iter()
            .map_with(self.db.clone(), |db, source| dump_summary(db, source))
            .collect();
        let dumps = titles.into_iter().zip(summaries);
        let dumps: Vec<_> =
            dumps.map(|((start, title), summary)| Dump { start, title, summary }).collect();
        Some(PassLog::new(&dumps)).filter(|log| log.timelines.len() < log.passes.len())
    }

    /// Turns the outline of a pass log, with one item for each dump, into its timelines. Editors
    /// name the first item that has the cursor, so no two overlap: a timeline that the log comes
    /// back to gets a further item.
    pub(crate) fn grouped_by_timeline(&self, dumps: Vec<OutlineItem>) -> Vec<OutlineItem> {
        let Some(log) = self.pass_log() else { return dumps };
        let mut dumps = dumps.into_iter().zip(self.shaders());
        let timelines = log.passes.chunk_by(|a, b| a.timeline == b.timeline).map(|run| {
            let passes = run.iter().zip(dumps.by_ref()).map(|(pass, (item, section))| {
                let title = self.log_title(section.span.start);
                OutlineItem {
                    name: pass.name.clone(),
                    detail: if pass.made_progress { pass.summary() } else { "no change".into() },
                    span: title.map_or(item.span, |title| {
                        item.span.cover(Span::new(title.range.start, title.range.end))
                    }),
                    ..item
                }
            });
            let (timeline, first) = (&log.timelines[run[0].timeline], run[0].span);
            let is_start = log.passes[timeline.passes[0]].span == first;
            let detail = if is_start { log.summary(timeline) } else { "continued".to_owned() };
            OutlineItem::new(OutlineKind::Shader, &timeline.title, detail, first, first)
                .with(passes)
        });
        timelines.collect()
    }
}
