//! Gives each variable its place: a binding, an offset or a location.

use ir_syntax::ir::{FunctionId, Shader, Shape, Stage, Variable, VariableId};
use rustc_hash::{FxHashMap, FxHashSet};

use super::layout::{Layouts, Packing, align_up};
use crate::slots;

/// The kind of place that a variable has.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(super) enum Class {
    Temporary,
    Input,
    Output,
    System,
    Shared,
    /// Push constants, and the uniforms of the default block.
    Uniform,
    Ubo,
    Ssbo,
    Global,
    Texture,
    Image,
    AtomicCounter,
    Other,
}

#[derive(Clone, Copy)]
pub(super) struct Binding {
    pub class: Class,
    /// The binding of a resource, or the first slot of an input or an output.
    pub index: u32,
    /// In bytes.
    pub offset: u32,
    /// The text does not give the index, or gives it to another variable too.
    pub is_invented: bool,
}

pub(super) struct Bindings {
    variables: Vec<Binding>,
    pub shared_size: u32,
    pub textures: Vec<VariableId>,
    /// The location of the input or output that has each driver location.
    locations: FxHashMap<(Class, u32), u32>,
    /// The variables that have an initializer, by the function that they belong to.
    pub initialized: FxHashMap<Option<FunctionId>, Vec<VariableId>>,
}

impl Class {
    pub(super) fn of_mode(mode: &str) -> Self {
        match mode {
            "function_temp" | "shader_temp" | "constant" => Class::Temporary,
            "shader_in" => Class::Input,
            "shader_out" => Class::Output,
            "system" | "system_value" => Class::System,
            "shared" => Class::Shared,
            "uniform" | "push_const" => Class::Uniform,
            "ubo" => Class::Ubo,
            "ssbo" => Class::Ssbo,
            "global" => Class::Global,
            "image" => Class::Image,
            _ => Class::Other,
        }
    }

    fn of_variable(shader: &Shader, layouts: &Layouts, variable: &Variable) -> Self {
        let class = Class::of_mode(&shader[variable.mode]);
        let ty = shader[layouts.innermost(variable.ty)];
        match (class, ty.shape) {
            (Class::Uniform, _) if &shader[ty.name] == "atomic_uint" => Class::AtomicCounter,
            (Class::Uniform, Shape::Resource { .. }) if shader[ty.name].contains("image") => {
                Class::Image
            }
            (Class::Uniform, Shape::Resource { .. }) => Class::Texture,
            _ => class,
        }
    }

    pub(super) fn packing(self) -> Packing {
        match self {
            Class::Input | Class::Output => Packing::Channels,
            Class::Uniform | Class::Ubo => Packing::Std140,
            Class::Shared | Class::Ssbo | Class::Global | Class::AtomicCounter => Packing::Std430,
            _ => Packing::Scalars,
        }
    }
}

/// Hands out the numbers that the text asks for, and unused ones where it asks for none or for one
/// twice.
#[derive(Default)]
struct Numbers {
    taken: FxHashSet<(Class, u32)>,
    /// For each class, a number above all that are asked for.
    spare: FxHashMap<Class, u32>,
    /// The bytes used so far in each block.
    filled: FxHashMap<(Class, u32), u32>,
}

impl Numbers {
    fn fresh(&mut self, class: Class, count: u32) -> u32 {
        let spare = self.spare.entry(class).or_default();
        std::mem::replace(spare, spare.saturating_add(count))
    }

    fn distinct(&mut self, class: Class, wanted: Option<u32>, count: u32) -> u32 {
        wanted
            .filter(|&wanted| self.taken.insert((class, wanted)))
            .unwrap_or_else(|| self.fresh(class, count))
    }
}

impl Bindings {
    pub(super) fn new(shader: &Shader, stage: Stage, layouts: &Layouts) -> Self {
        let mut numbers = Numbers::default();
        let mut wishes = Vec::with_capacity(shader.variables.len());
        for variable in &shader.variables {
            let class = Class::of_variable(shader, layouts, variable);
            let (wanted, count, least) = wish(shader, stage, layouts, variable, class);
            let spare = numbers.spare.entry(class).or_insert(least);
            *spare = (*spare).max(wanted.map_or(0, |wanted| wanted.saturating_add(count)));
            wishes.push((variable, class, wanted, count));
        }
        let place = |(variable, class, wanted, count): (&Variable, Class, Option<u32>, u32)| {
            let is_block = shader[layouts.innermost(variable.ty)].shape == Shape::Opaque;
            let index = match class {
                Class::Input | Class::Output => {
                    wanted.unwrap_or_else(|| numbers.fresh(class, count))
                }
                Class::Texture | Class::Image => numbers.distinct(class, wanted, count),
                Class::Ubo | Class::Ssbo if is_block => numbers.distinct(class, wanted, count),
                // The members of a block without a name are variables that share its binding.
                Class::Ubo | Class::Ssbo | Class::AtomicCounter => wanted.unwrap_or(0),
                _ => 0,
            };
            let extent = layouts.extent(variable.ty, class.packing());
            let filled = numbers.filled.entry((class, index)).or_default();
            let offset = align_up(*filled, extent.align);
            *filled = offset.saturating_add(extent.size);
            let is_numbered = matches!(
                class,
                Class::Input
                    | Class::Output
                    | Class::Texture
                    | Class::Image
                    | Class::Ubo
                    | Class::Ssbo
            );
            Binding { class, index, offset, is_invented: is_numbered && wanted != Some(index) }
        };
        let variables: Vec<Binding> = wishes.into_iter().map(place).collect();
        let textures =
            variables.iter().zip(0..).filter(|(binding, _)| binding.class == Class::Texture);
        let located =
            shader.variables.iter().zip(&variables).filter(|(_, binding)| !binding.is_invented);
        let locations = located
            .filter_map(|(variable, binding)| {
                Some(((binding.class, variable.driver_location?), binding.index))
            })
            .collect();
        let mut initialized: FxHashMap<_, Vec<_>> = FxHashMap::default();
        for (variable, id) in
            shader.variables.iter().zip(0..).filter(|(variable, _)| variable.initializer.is_some())
        {
            initialized.entry(variable.function).or_default().push(VariableId(id));
        }
        Bindings {
            textures: textures.map(|(_, id)| VariableId(id)).collect(),
            variables,
            shared_size: numbers.filled.get(&(Class::Shared, 0)).copied().unwrap_or(0),
            locations,
            initialized,
        }
    }

    pub(super) fn location_at(&self, class: Class, base: u32) -> Option<u32> {
        self.locations.get(&(class, base)).copied()
    }

    pub(super) fn of(&self, variable: VariableId) -> Binding {
        self.variables[variable.index()]
    }
}

/// The number that a variable asks for, how many it takes, and the least that one without a wish
/// may get.
fn wish(
    shader: &Shader,
    stage: Stage,
    layouts: &Layouts,
    variable: &Variable,
    class: Class,
) -> (Option<u32>, u32, u32) {
    if !matches!(class, Class::Input | Class::Output) {
        let count = match (class, shader[variable.ty].shape) {
            (Class::Texture | Class::Image, _) => {
                layouts.extent(variable.ty, Packing::Scalars).size
            }
            (_, Shape::Array { length, .. }) if is_block_array(shader, variable) => length,
            _ => 1,
        };
        return (variable.binding, count.max(1), 0);
    }
    let location = variable.location.and_then(|location| slots::by_name(&shader[location]));
    let least = match (stage, class) {
        (Stage::Vertex, Class::Input) => slots::ATTRIB_GENERIC0,
        (Stage::Fragment, Class::Output) => slots::FRAG_DATA0,
        _ => slots::VAR0,
    };
    (location, layouts.extent(variable.ty, Packing::Channels).size.div_ceil(4), least)
}

/// An array of blocks and an array of structs in a block print alike, unless the block's type has
/// no name.
pub(super) fn is_block_array(shader: &Shader, variable: &Variable) -> bool {
    matches!(&shader[variable.mode], "ubo" | "ssbo")
        && matches!(shader[variable.ty].shape, Shape::Array { element, .. } if shader[shader[element].name].starts_with("struct"))
}
