//! A record of each value of a run.

use std::cell::{Cell, RefCell};
use std::collections::BTreeMap;

use ir_syntax::ir::{Dest, InstrId, InstrKind};
use ir_syntax::ops::Intrinsic::{decl_reg, deref_texture_src};
use nir::interpreter::{Observer, Prepared};
use world::{Datum, Kind};

use super::naming;

/// A longer run is recorded up to here.
const MAX_ENTRIES: usize = 1 << 20;
/// How many of a line's values in a loop are kept.
const MAX_SHOWN: usize = 8;

/// What one line gave in one invocation.
#[derive(Clone, Debug, PartialEq)]
pub struct Observed {
    pub instr: InstrId,
    /// The first few times that it ran.
    pub values: Vec<String>,
    pub times: usize,
}

/// A result, or what a store wrote or a branch tested.
pub(super) struct Entry {
    pub(super) instr: InstrId,
    pub(super) invocation: u32,
    pub(super) data: Box<[Datum]>,
}

pub(super) struct Trace {
    /// In the order of execution.
    pub(super) entries: Vec<Entry>,
    /// How many there were when the result in question was last written, if that is known.
    pub(super) written_after: Option<usize>,
}

impl Trace {
    /// Derefs and the handles of registers are left out, as their values are our own numbers.
    pub(super) fn record<T>(
        form: &Prepared,
        only: Option<u32>,
        run: impl FnOnce(Observer) -> T,
    ) -> (Self, T) {
        Self::record_with_writes(form, only, |observer, _| run(observer))
    }

    /// `run` calls its second argument whenever the result in question is written.
    pub(super) fn record_with_writes<T>(
        form: &Prepared,
        only: Option<u32>,
        run: impl FnOnce(Observer, &dyn Fn()) -> T,
    ) -> (Self, T) {
        let (entries, written_after) = (RefCell::new(Vec::new()), Cell::new(None));
        let observer: Observer = &|instr, invocation, data| {
            let is_handle = matches!(
                form.shader[instr].kind,
                InstrKind::Deref(_) | InstrKind::Intrinsic(decl_reg | deref_texture_src, _)
            );
            let mut entries = entries.borrow_mut();
            if !is_handle && entries.len() < MAX_ENTRIES && only.is_none_or(|it| it == invocation) {
                entries.push(Entry { instr, invocation, data: data.into() });
            }
        };
        let result = run(observer, &|| written_after.set(Some(entries.borrow().len())));
        (Trace { entries: entries.take(), written_after: written_after.get() }, result)
    }

    /// In the order of the text.
    pub(super) fn observed(&self, form: &Prepared, invocation: u32) -> Vec<Observed> {
        let mut lines = BTreeMap::new();
        for entry in self.entries.iter().filter(|entry| entry.invocation == invocation) {
            let instr = entry.instr;
            let line =
                lines.entry(instr).or_insert(Observed { instr, values: Vec::new(), times: 0 });
            line.times += 1;
            if line.times <= MAX_SHOWN {
                line.values.push(entry.describe(form));
            }
        }
        lines.into_values().collect()
    }
}

impl Entry {
    pub(super) fn kind(&self, form: &Prepared, component: usize) -> Kind {
        let (shader, instr) = (form.shader, self.instr);
        let shown = match shader[instr].kind {
            InstrKind::Intrinsic(op, _) if op.info().dest.is_none() => op.source("value"),
            InstrKind::If => None,
            _ => return form.result_kind(instr, component),
        };
        match shown.and_then(|source| shader.srcs(instr).get(source)) {
            Some(src) => src.value().map_or(Kind::Float, |value| form.kind(value, component)),
            None => Kind::Boolean,
        }
    }

    pub(super) fn describe(&self, form: &Prepared) -> String {
        let part = |(index, &datum)| naming::number(datum, self.kind(form, index));
        let written = match &form.shader[self.instr].dest {
            Dest::Register(dest) => dest.write_mask.map_or(u16::MAX, |it| it.0),
            _ => u16::MAX,
        };
        naming::vector(
            self.data.iter().enumerate().filter(|it| written >> it.0 & 1 == 1).map(part).collect(),
        )
    }
}
