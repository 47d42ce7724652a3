//! Completes the comment that chooses a target: `// nir-analyzer: target=gfx1100 wave=32`.

use backend::Target;
use ir_syntax::log;

use super::{Completion, CompletionKind};

/// `None` unless `lead`, the line before the word at the cursor, is such a comment.
pub(super) fn complete(lead: &str) -> Option<Vec<Completion>> {
    let given = log::directive(lead)?;
    let value =
        |name: &str, detail: String| Completion::new(CompletionKind::EnumValue, name, detail);
    Some(if lead.ends_with("target=") {
        let named = |target: Target| {
            let names = [target.name()].into_iter().chain(target.aliases().iter().copied());
            names.map(move |name| value(name, target.description()))
        };
        Target::all().flat_map(named).collect()
    } else if lead.ends_with("wave=") {
        let target = given.target.and_then(|(name, _)| name.parse().ok()).unwrap_or_default();
        let sizes = Target::wave_sizes(target).iter();
        sizes.map(|size| value(&size.to_string(), String::new())).collect()
    } else {
        let names = [("target=", given.target), ("wave=", given.wave)].into_iter();
        let missing = names.filter(|(_, value)| value.is_none());
        missing.map(|(name, _)| Completion::new(CompletionKind::Index, name, "")).collect()
    })
}
