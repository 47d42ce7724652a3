//! What the two texts say about inputs, outputs and resources having moved between them.

use ir_syntax::ir::{Deref, DerefKind, InstrId, InstrKind, Role, Shader, Src, Stage};
use ir_syntax::ops::{Effect, Intrinsic, Memory};
use nir::interpreter::{Direction, Home, Prepared, printed_location};
use nir::slots;
use rustc_hash::FxHashSet;
use world::{Buffer, Location, Place, Varying, mix};

/// Things between which a pass may move data.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(super) enum Class {
    Inputs,
    Uniforms,
    Storage,
    Images,
    Textures,
    SystemValues,
    Outputs,
}

impl Class {
    pub(super) const ALL: [Class; 7] = {
        use Class::*;
        [Inputs, Uniforms, Storage, Images, Textures, SystemValues, Outputs]
    };

    pub(super) fn of(place: &Place) -> Self {
        match place {
            Place::Input(_) => Class::Inputs,
            Place::Uniform(_)
            | Place::Member { is_storage: false, .. }
            | Place::Buffer(Buffer::Uniform(_) | Buffer::PushConstants, _) => Class::Uniforms,
            Place::Memory(_) | Place::Buffer(..) | Place::Member { .. } => Class::Storage,
            Place::Texel { .. } => Class::Images,
            Place::SystemValue { .. } => Class::SystemValues,
            Place::Output(_) | Place::Event { .. } => Class::Outputs,
        }
    }

    pub(super) fn name(self) -> &'static str {
        match self {
            Class::Inputs => "inputs",
            Class::Uniforms => "uniforms",
            Class::Storage => "buffers",
            Class::Images => "images",
            Class::Textures => "textures",
            Class::SystemValues => "system values",
            Class::Outputs => "outputs",
        }
    }
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(super) struct Classes(u8);

impl Classes {
    pub(super) fn matching(holds: impl Fn(Class) -> bool) -> Self {
        Classes(Class::ALL.into_iter().filter(|&it| holds(it)).map(|it| 1 << it as u8).sum())
    }

    pub(super) fn has(self, class: Class) -> bool {
        self.0 >> class as u8 & 1 == 1
    }

    pub(super) fn is_empty(self) -> bool {
        self.0 == 0
    }

    pub(super) fn with(self, other: Classes) -> Self {
        Classes(self.0 | other.0)
    }

    pub(super) fn without(self, other: Classes) -> Self {
        Classes(self.0 & !other.0)
    }

    pub(super) fn iter(self) -> impl Iterator<Item = Class> {
        Class::ALL.into_iter().filter(move |&class| self.has(class))
    }

    /// `inputs, uniforms and textures`.
    pub(super) fn names(self) -> String {
        let mut names: Vec<_> = self.iter().map(Class::name).collect();
        let last = names.pop().unwrap_or_default();
        if names.is_empty() { last.to_owned() } else { format!("{} and {last}", names.join(", ")) }
    }
}

/// How one form reaches what is outside it.
#[derive(Default)]
pub(super) struct Surface {
    /// Hashes of its declarations and of the ways in which it accesses each class.
    traits: FxHashSet<(Class, u64)>,
    /// The slot, or else the base, and the component of all that its intrinsics can store.
    stored: FxHashSet<(Location, u8)>,
    /// Hashes of the inputs and the system values that it reads.
    reads: FxHashSet<(Class, u64)>,
    /// The outputs that it names without declaring them.
    undeclared: Vec<String>,
    intrinsics: FxHashSet<Intrinsic>,
    /// Of those that an effect depends on.
    pub(super) instructions: usize,
    pub(super) has_lowered_inputs: bool,
}

impl Surface {
    pub(super) fn of(form: &Prepared) -> Self {
        let shader = form.shader;
        let mut surface = Surface::default();
        for variable in &shader.variables {
            let (name, ty) = (&shader[variable.name], &shader[shader[variable.ty].name]);
            let location = (variable.location.map(|it| &shader[it]), variable.first_component);
            surface.traits.extend(match declared_class(&shader[variable.mode], ty) {
                Some(class @ (Class::Inputs | Class::Outputs)) => {
                    Some((class, mix((name, ty, location))))
                }
                Some(class @ Class::Textures) => Some((class, mix((name, ty, variable.binding)))),
                class => class.map(|class| (class, mix((name, ty)))),
            });
        }
        for id in (0..shader.instrs.len() as u32).map(InstrId).filter(|&id| form.is_live(id)) {
            surface.instructions += 1;
            match &shader[id].kind {
                InstrKind::Tex(tex) => {
                    let role = |src: &Src| match src.role {
                        Role::Tex(role) => mix(role.name()),
                        _ => 0,
                    };
                    let roles = shader.srcs(id).iter().map(role).fold(0, u64::wrapping_add);
                    surface.traits.insert((Class::Textures, mix((tex.op.name(), roles))));
                }
                InstrKind::Deref(deref) => surface.add_deref(shader, deref),
                &InstrKind::Intrinsic(op, _) => surface.add_intrinsic(form, id, op),
                _ => {}
            }
        }
        surface
    }

    fn add_deref(&mut self, shader: &Shader, deref: &Deref) {
        let (DerefKind::Var { name, variable, .. }, Some((mode, _))) = (deref.kind, deref.modes)
        else {
            return;
        };
        let (name, mode) = (&shader[name], &shader[mode]);
        match Home::of(mode) {
            Home::Input => drop(self.reads.insert((Class::Inputs, mix(name)))),
            Home::System => drop(self.reads.insert((Class::SystemValues, mix(name)))),
            Home::Output if variable.is_none() => self.undeclared.push(name.to_owned()),
            _ => {}
        }
        let class = declared_class(mode, "").filter(|_| variable.is_none());
        self.traits.extend(class.map(|class| (class, mix(name))));
    }

    fn add_intrinsic(&mut self, form: &Prepared, id: InstrId, op: Intrinsic) {
        self.intrinsics.insert(op);
        if op.memory().is_none() && op.info().dest.is_some() {
            self.reads.insert((Class::SystemValues, mix(op.name())));
        }
        let class = match op.memory() {
            Some(Memory::Ubo | Memory::Uniform | Memory::PushConstant | Memory::KernelInput) => {
                Class::Uniforms
            }
            Some(Memory::Ssbo | Memory::Global | Memory::Buffer | Memory::Counter) => {
                Class::Storage
            }
            Some(Memory::Input) => Class::Inputs,
            Some(Memory::Output) => Class::Outputs,
            _ if op.image_op().is_some() => Class::Images,
            _ => return,
        };
        self.traits.insert((class, mix(op.name())));
        let Some((direction, slot, base)) = printed_location(form.shader, id) else { return };
        self.has_lowered_inputs |= direction == Direction::Input;
        let indices = form.indices(id);
        self.reads.insert((class, mix((slot.unwrap_or(base), indices.component))));
        for nth in 0..indices.slots.clamp(1, 64) {
            let by_base = Location::Base(base.wrapping_add(nth));
            let location = slot.map_or(by_base.clone(), |slot| Location::Slot(slot + nth));
            self.traits.insert((class, mix((&location, indices.high_16bits))));
            if op.effect() == Some(Effect::Store) {
                for written in
                    world::lanes_of(u64::from(indices.write_mask) << (indices.component % 4))
                {
                    let component = written as u8;
                    self.stored
                        .extend([(location.clone(), component), (by_base.clone(), component)]);
                }
            }
        }
    }

    /// The classes in which a later form has something that this one has not.
    pub(super) fn moved_in(&self, later: &Surface) -> Classes {
        Classes::matching(|class| later.traits.difference(&self.traits).any(|it| it.0 == class))
    }

    /// Whether one of the two reads something of a class that the other never does.
    pub(super) fn reads_other_than(&self, other: &Surface, class: Class) -> bool {
        self.reads.symmetric_difference(&other.reads).any(|it| it.0 == class)
    }

    /// Whether a later form can be this one with some operations exchanged.
    pub(super) fn has_the_shape_of(&self, later: &Surface) -> bool {
        self.instructions == later.instructions && self.intrinsics == later.intrinsics
    }

    pub(super) fn has_outputs(&self) -> bool {
        self.traits.iter().any(|it| it.0 == Class::Outputs)
    }

    pub(super) fn has_lowered_outputs(&self) -> bool {
        !self.stored.is_empty()
    }

    /// Whether the linker can have taken an output from this form, as the next stage does not read
    /// it.
    pub(super) fn has_lost(&self, form: &Prepared, output: &Varying) -> bool {
        let is_kept = match self.has_lowered_outputs() {
            true => {
                self.stored.contains(&(output.location.clone(), output.component))
                    || output.location == Location::Slot(slots::POS)
            }
            false => {
                let is_in = |name: &String| match &output.location {
                    Location::Named(path) => path.split(['[', '.']).next() == Some(name),
                    _ => false,
                };
                form.variable_at(Direction::Output, output).is_some()
                    || self.undeclared.iter().any(is_in)
            }
        };
        form.stage != Stage::Fragment && !is_kept
    }
}

fn declared_class(mode: &str, ty: &str) -> Option<Class> {
    Some(match Home::of(mode) {
        Home::Input => Class::Inputs,
        Home::Output => Class::Outputs,
        Home::Storage => Class::Storage,
        Home::Uniform if mode == "image" || ty.contains("image") => Class::Images,
        Home::Uniform if ty.contains("sampler") || ty.contains("texture") => Class::Textures,
        Home::Uniform => Class::Uniforms,
        Home::Private | Home::Shared | Home::System => return None,
    })
}
