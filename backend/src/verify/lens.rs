//! The seeded world as one side sees it, when the two may not agree on where things are.

use std::cell::RefCell;

use rustc_hash::{FxHashMap, FxHashSet};
use world::{Datum, Error, Fetch, Image, Kind, Place, Seeded, World};

use super::moves::{Class, Classes};

/// What a pass can move by itself.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub(super) enum Key {
    Scalar(Place),
    Image(Image),
    Texture(u32),
}

impl Key {
    fn of(place: &Place) -> Self {
        match place {
            Place::Texel { image, .. } => Key::Image(image.clone()),
            _ => Key::Scalar(place.clone()),
        }
    }

    pub(super) fn class(&self) -> Class {
        match self {
            Key::Scalar(place) => Class::of(place),
            Key::Image(_) => Class::Images,
            Key::Texture(_) => Class::Textures,
        }
    }
}

/// What a run has used of the world.
#[derive(Default)]
pub(super) struct Touched {
    /// By class, in the order of first use, as the shader named them.
    keys: [Vec<Key>; Class::ALL.len()],
    ranks: FxHashMap<Key, usize>,
    /// The places that were read before they were written, with what they held.
    pub(super) inputs: Vec<(Place, Kind, Datum)>,
    seen: FxHashSet<Place>,
    /// An input did not fit the 16 bits with which it was read.
    pub(super) has_overflowed: bool,
}

impl Touched {
    pub(super) fn keys(&self, class: Class) -> &[Key] {
        &self.keys[class as usize]
    }

    /// Those of a class that `other` does not have.
    pub(super) fn beyond<'t>(
        &'t self,
        other: &'t Touched,
        class: Class,
    ) -> impl Iterator<Item = &'t Key> {
        self.keys(class).iter().filter(|key| !other.ranks.contains_key(key))
    }

    fn rank(&mut self, key: &Key) -> usize {
        if let Some(&rank) = self.ranks.get(key) {
            return rank;
        }
        let keys = &mut self.keys[key.class() as usize];
        keys.push(key.clone());
        self.ranks.insert(key.clone(), keys.len() - 1);
        keys.len() - 1
    }
}

#[derive(Clone, Copy, Default)]
pub(super) struct View<'v> {
    /// In these classes, the n-th thing that the shader uses is the n-th that another run used.
    pub(super) by_order: Option<(Classes, &'v Touched)>,
    /// In these, everything of one kind holds the same value, so that no move can show.
    pub(super) flat: Classes,
    /// These read as undefined.
    pub(super) withheld: Option<&'v FxHashSet<Key>>,
    /// A place, and who is told when it is written.
    pub(super) watch: Option<(&'v Place, &'v dyn Fn())>,
}

pub(super) struct Lens<'v> {
    world: Seeded,
    view: View<'v>,
    touched: RefCell<Touched>,
    stored: FxHashSet<Place>,
}

impl<'v> Lens<'v> {
    pub(super) fn new(world: Seeded, view: View<'v>) -> Self {
        Lens { world, view, touched: RefCell::default(), stored: FxHashSet::default() }
    }

    fn tell_watcher(&self, written: &Place) {
        if let Some((_, tell)) = self.view.watch.filter(|(place, _)| *place == written) {
            tell();
        }
    }

    pub(super) fn finish(self) -> (FxHashMap<Place, Datum>, Touched) {
        (self.world.into_written(), self.touched.into_inner())
    }

    /// Notes the use, and gives what the key stands for if that is another.
    fn resolve(&self, key: &Key) -> Option<&'v Key> {
        let (rank, class) = (self.touched.borrow_mut().rank(key), key.class());
        let (_, other) = self.view.by_order.filter(|(classes, _)| classes.has(class))?;
        other.keys(class).get(rank)
    }

    fn resolve_place(&self, place: &Place, key: &Key) -> Place {
        match (self.resolve(key), place) {
            (Some(Key::Scalar(other)), _) => other.clone(),
            (Some(Key::Image(image)), &Place::Texel { coordinates, component, .. }) => {
                Place::Texel { image: image.clone(), coordinates, component }
            }
            _ => place.clone(),
        }
    }

    fn is_withheld(&self, key: &Key) -> bool {
        self.view.withheld.is_some_and(|withheld| withheld.contains(key))
    }
}

impl World for Lens<'_> {
    fn load(&self, address: u64, bytes: usize) -> Result<u64, Error> {
        self.world.load(address, bytes)
    }

    fn store(&mut self, address: u64, bytes: usize, value: u64) -> Result<(), Error> {
        self.world.store(address, bytes, value)
    }

    fn has_graphics(&self) -> bool {
        true
    }

    fn read(&self, place: &Place, kind: Kind, size: u8) -> Result<Datum, Error> {
        let key = Key::of(place);
        let mut place = self.resolve_place(place, &key);
        let is_stored = self.stored.contains(&place);
        if self.view.flat.has(key.class()) && !is_stored {
            let what = match kind {
                Kind::Float => "float",
                Kind::Integer => "integer",
                Kind::Boolean => "boolean",
            };
            let path = format!("each {what} in the {}", key.class().name()).into();
            place = Place::Member { path, component: u8::MAX, is_storage: false };
        }
        let datum = self.world.read(&place, kind, size)?;
        let touched = &mut *self.touched.borrow_mut();
        touched.has_overflowed |= datum.is_undefined && !is_stored;
        if !is_stored && !touched.seen.contains(&place) {
            touched.seen.insert(place.clone());
            touched.inputs.push((place, kind, datum));
        }
        Ok(datum.undefined_if(self.is_withheld(&key)))
    }

    fn note_output(&self, output: &world::Varying) {
        if self.view.watch.is_some() {
            self.tell_watcher(&Place::Output(output.clone()));
        }
    }

    fn write(&mut self, place: &Place, datum: Datum) -> Result<(), Error> {
        if Class::of(place) == Class::Outputs {
            // A geometry shader hands each vertex over as it emits it.
            if matches!(place, Place::Output(it) if it.invocation.and(it.vertex).is_some()) {
                self.tell_watcher(place);
            }
            return self.world.write(place, datum);
        }
        let place = self.resolve_place(place, &Key::of(place));
        self.tell_watcher(&place);
        self.world.write(&place, datum)?;
        self.stored.insert(place);
        Ok(())
    }

    fn texel(&self, fetch: &Fetch, component: u8) -> Result<u32, Error> {
        let (texture, operands) = match self.resolve(&Key::Texture(fetch.texture)) {
            _ if self.view.flat.has(Class::Textures) => (0, Vec::new()),
            Some(&Key::Texture(other)) => (other, fetch.operands.clone()),
            _ => return self.world.texel(fetch, component),
        };
        let component = if self.view.flat.has(Class::Textures) { 0 } else { component };
        self.world.texel(&Fetch { texture, operands, ..*fetch }, component)
    }
}
