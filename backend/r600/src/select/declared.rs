//! What only the declarations say about the driver's resources.

use std::collections::BTreeMap;

use ir_syntax::ir::{Shader, Shape, TypeId};

#[derive(Default)]
pub(super) struct Declared {
    /// Whether each sampler, or array of them, compares. By its first binding.
    shadows: BTreeMap<u32, bool>,
    /// Atomic counters are numbered in the order of their declarations. This is the first of each
    /// binding.
    counters: BTreeMap<u32, u32>,
}

fn elements(shader: &Shader, mut ty: TypeId) -> u32 {
    let mut count = 1u32;
    while let Shape::Array { element, length } = shader[ty].shape {
        (ty, count) = (element, count.saturating_mul(length));
    }
    count
}

impl Declared {
    pub(super) fn of(shader: &Shader) -> Self {
        let (mut declared, mut counters) = (Declared::default(), 0u32);
        for variable in &shader.variables {
            let (Some(binding), name) = (variable.binding, &shader[shader[variable.ty].name])
            else {
                continue;
            };
            if name.contains("sampler") {
                declared.shadows.insert(binding, name.contains("Shadow"));
            } else if name.starts_with("atomic_uint") {
                declared.counters.entry(binding).or_insert(counters);
                counters = counters.saturating_add(elements(shader, variable.ty));
            }
        }
        declared
    }

    pub(super) fn is_shadow(&self, binding: u32) -> Option<bool> {
        self.shadows.range(..=binding).next_back().map(|(_, &is_shadow)| is_shadow)
    }

    pub(super) fn first_counter(&self, binding: u32) -> u32 {
        self.counters.get(&binding).copied().unwrap_or(binding)
    }
}
