//! Lining up the inputs and outputs of two forms, where a pass may have moved them.
//!
//! A dump does not give the layout of uniforms, and drivers number resources as they like. But a
//! pass that moves things leaves their uses in order, so the n-th that one side reads is taken for
//! the n-th that the other reads. That guess can show agreement, and never a difference.

use ir_syntax::ir::Stage;
use ir_syntax::ops::Intrinsic;
use rustc_hash::FxHashSet;
use world::{Buffer, Place};

use super::lens::{Key, Touched};
use super::moves::{Class, Classes, Surface};
use super::trials::Pair;
use super::{AFTER, BEFORE, Intent};

pub(super) struct LineUp {
    pub(super) surfaces: [Surface; 2],
    pub(super) intent: Intent,
    /// What the texts show to have moved.
    pub(super) moved: Classes,
    stage: Stage,
}

/// Where two runs on the same inputs have not used the world alike, in the classes that may have
/// moved.
#[derive(Clone, Copy)]
pub(super) struct Displaced {
    /// The later has used something that the earlier has not.
    unshared: Classes,
    /// That, or the order is another.
    pub(super) reordered: Classes,
    /// Empty, or the outputs.
    pub(super) outputs: Classes,
}

impl LineUp {
    pub(super) fn new(pair: &Pair, intent: Intent) -> Self {
        let surfaces = pair.forms.each_ref().map(Surface::of);
        let moved = surfaces[BEFORE].moved_in(&surfaces[AFTER]);
        // A log does not show every pass. What this one cannot have done is another's work.
        let has_grown = surfaces[AFTER].instructions > surfaces[BEFORE].instructions;
        let is_redeclared =
            [Class::Inputs, Class::Outputs, Class::Uniforms].iter().any(|&it| moved.has(it));
        let intent = match intent {
            Intent::Tidies if has_grown => Intent::Adapts,
            Intent::Tidies | Intent::Rewrites if is_redeclared => Intent::Adapts,
            _ => intent,
        };
        LineUp { surfaces, intent, moved, stage: pair.forms[AFTER].stage }
    }

    /// `after` is `None` if the later form could not finish.
    pub(super) fn displaced(&self, before: &Touched, after: Option<&Touched>) -> Displaced {
        let suspected = |class| {
            after.map_or(self.moved.has(class), |it| self.is_suspected(class, [before, it]))
        };
        let those = |differs: &dyn Fn(&Touched, Class) -> bool| {
            Classes::matching(|class| {
                class != Class::Outputs
                    && after.is_none_or(|it| differs(it, class))
                    && suspected(class)
            })
        };
        Displaced {
            unshared: those(&|after, class| after.beyond(before, class).next().is_some()),
            reordered: those(&|after, class| before.keys(class) != after.keys(class)),
            outputs: Classes::matching(|class| class == Class::Outputs && suspected(class)),
        }
    }

    /// Whether something may have moved, whether or not the texts show it.
    fn is_suspected(&self, class: Class, [before, after]: [&Touched; 2]) -> bool {
        let mut unshared = after.beyond(before, class);
        let later = &self.surfaces[AFTER];
        match (self.intent, class) {
            _ if self.moved.has(class) => true,
            (Intent::Edit | Intent::Nothing, _) | (_, Class::SystemValues) => false,
            (Intent::Adapts, _) => true,
            // The linker packs varyings anew.
            (_, Class::Outputs) => self.stage != Stage::Fragment && later.has_lowered_outputs(),
            (_, Class::Inputs) => {
                self.stage != Stage::Vertex && later.has_lowered_inputs && unshared.next().is_some()
            }
            _ => {
                let known: FxHashSet<_> = before.keys(class).iter().filter_map(resource).collect();
                // The unit of a uniform's offset is the driver's secret.
                unshared.any(|key| {
                    matches!(key, Key::Scalar(Place::Uniform(_)))
                        || resource(key).is_some_and(|it| !known.contains(&it))
                })
            }
        }
    }

    /// The sets of classes to line up by order or, for outputs, by value; the likeliest first.
    pub(super) fn ways(&self, displaced: Displaced, last: Classes) -> Vec<Classes> {
        let Displaced { unshared, reordered, outputs } = displaced;
        let shown = |classes: Classes| classes.without(classes.without(self.moved));
        let by_order = [Classes::default(), shown(unshared), shown(reordered), unshared, reordered];
        let mut ways = Vec::new();
        for way in by_order.into_iter().chain(by_order.map(|way| way.with(outputs))) {
            if !ways.contains(&way) {
                ways.push(way);
            }
        }
        ways.sort_by_key(|&way| way != last);
        ways
    }

    /// The classes that must hold one value throughout before a mismatch counts.
    pub(super) fn flat(&self, displaced: Displaced) -> Classes {
        let resampled = Classes::matching(|it| it == Class::Textures && self.moved.has(it));
        displaced.reordered.with(resampled)
    }

    /// What only one side reads, and no move accounts for. A result of it says nothing.
    pub(super) fn one_sided(
        &self,
        [before, after]: [&Touched; 2],
        flat: Classes,
    ) -> FxHashSet<Key> {
        let mut found = FxHashSet::default();
        for class in Class::ALL {
            let [gone, come] = [[before, after], [after, before]]
                .map(|[own, other]| Vec::from_iter(own.beyond(other, class).cloned()));
            if if flat.has(class) { gone.len() != come.len() } else { self.may_be_replaced(class) }
            {
                found.extend(gone.into_iter().chain(come));
            } else {
                found.extend(gone.into_iter().chain(come).filter(is_uninterpreted));
            }
        }
        found
    }

    /// Whether a driver or the linker can have put something that it knows in the place of a read.
    fn may_be_replaced(&self, class: Class) -> bool {
        let is_known =
            class == Class::SystemValues || class == Class::Inputs && self.stage != Stage::Vertex;
        is_known
            && self.intent != Intent::Edit
            && self.surfaces[BEFORE].reads_other_than(&self.surfaces[AFTER], class)
    }

    /// Whether a difference may be what the pass is for. To build something in takes other code.
    pub(super) fn may_be_meant(&self) -> bool {
        self.intent == Intent::Adapts
            && !self.surfaces[BEFORE].has_the_shape_of(&self.surfaces[AFTER])
    }
}

/// Whether it is what a driver's intrinsic gives for some operands. Others may give the same.
fn is_uninterpreted(key: &Key) -> bool {
    matches!(key, Key::Scalar(Place::SystemValue { name, .. }) if Intrinsic::from_name(name).is_none())
}

/// The buffer, image or texture that a key is in, where it has a number.
fn resource(key: &Key) -> Option<Key> {
    match key {
        &Key::Scalar(Place::Buffer(buffer @ (Buffer::Uniform(_) | Buffer::Storage(_)), _)) => {
            Some(Key::Scalar(Place::Buffer(buffer, 0)))
        }
        Key::Scalar(_) => None,
        _ => Some(key.clone()),
    }
}
