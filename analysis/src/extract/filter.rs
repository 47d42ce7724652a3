//! Chooses shaders of a log by number, name, hash or stage.

use std::fmt;

use ir_syntax::ir::{Shader, Stage};
use rayon::prelude::*;

use crate::markdown::{count, join, printable};
use crate::outline::stage_name;
use crate::parsed::Parsed;
use crate::{File, PassLog};

/// Fewer digits would be the start of some hash by chance, as `fade` is.
const MIN_HASH_DIGITS: usize = 6;
/// Digits alone are a number, until they are as many as in a printed word of a hash.
const WORD_DIGITS: usize = 8;
const MAX_LISTED: usize = 12;

/// What a dump's header says of its shader.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Identity {
    stage: Option<Stage>,
    /// `name` and `label`.
    names: Vec<String>,
    /// Of the source, as the words that Mesa prints.
    hash: Vec<u32>,
}

impl Identity {
    pub(crate) fn of(shader: &Shader) -> Self {
        let names = ["name", "label"].iter().filter_map(|field| shader.header_field(field));
        let hash = ["source_blake3", "source_sha1"].iter().find_map(|it| shader.header_field(it));
        let words = hash.unwrap_or_default().split("0x").skip(1);
        let hash: Vec<_> = words
            .filter_map(|word| u32::from_str_radix(word.get(..WORD_DIGITS)?, 16).ok())
            .collect();
        Identity {
            stage: shader.header.stage,
            names: names.map(printable).collect(),
            hash: if hash.iter().all(|&word| word == 0) { Vec::new() } else { hash },
        }
    }

    /// A hash is also known by its bytes in order, which is how Mesa names files after it.
    fn answers_to(&self, name: &str) -> bool {
        let digits = name.to_lowercase().replace("0x", "").replace(['{', '}', ',', ' '], "");
        let starts_hash = |order: fn(u32) -> u32| {
            let words = self.hash.iter().map(|&word| format!("{:08x}", order(word)));
            words.collect::<String>().starts_with(&digits)
        };
        self.names.iter().any(|it| it == name)
            || digits.len() >= MIN_HASH_DIGITS
                && (starts_hash(|word| word) || starts_hash(u32::swap_bytes))
    }
}

impl fmt::Display for Identity {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(self.stage.map_or("fragment of NIR", stage_name))?;
        self.names.iter().try_for_each(|name| write!(f, " `{name}`"))?;
        self.hash.first().map_or(Ok(()), |word| write!(f, ", hash {word:08x}"))
    }
}

/// The default lets everything through.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct ShaderFilter {
    /// The number of a dump, a name, or the start of a hash.
    pub shader: Option<String>,
    pub stage: Option<Stage>,
}

impl ShaderFilter {
    pub fn number(&self) -> Option<usize> {
        self.shader.as_ref().filter(|text| text.len() < WORD_DIGITS)?.parse().ok()
    }

    fn name(&self) -> Option<&str> {
        self.shader.as_deref().filter(|_| self.number().is_none())
    }

    fn admits(&self, dumps: &[usize], identity: &Identity) -> bool {
        self.stage.is_none_or(|stage| identity.stage == Some(stage))
            && self.number().is_none_or(|number| dumps.contains(&number))
            && self.name().is_none_or(|name| identity.answers_to(name))
    }

    /// The places of the shaders that pass. Each is given with its dumps.
    fn choose(&self, shaders: &[(&[usize], &Identity)]) -> Result<Vec<usize>, NoMatch> {
        let passes = |&at: &usize| self.admits(shaders[at].0, shaders[at].1);
        let chosen: Vec<_> = (0..shaders.len()).filter(passes).collect();
        let dumps = shaders.iter().map(|(dumps, _)| dumps.len()).sum();
        match self.number() {
            _ if !chosen.is_empty() => Ok(chosen),
            Some(number) if number >= dumps => Err(NoMatch(format!(
                "there is no shader {number}: the file has {}, counted from 0",
                count(dumps, "shader")
            ))),
            _ => Err(NoMatch(format!("no shader matches; the file has:{}", listed(shaders)))),
        }
    }
}

/// A line for each, by the number of its last dump.
pub(super) fn listed(shaders: &[(&[usize], &Identity)]) -> String {
    let line = |(dumps, identity): &(&[usize], &Identity)| {
        format!("\n  {}: {identity}", dumps.last().copied().unwrap_or_default())
    };
    let more = shaders.len().saturating_sub(MAX_LISTED);
    let more = (more > 0).then(|| format!("\n  and {more} more"));
    join(shaders.iter().take(MAX_LISTED).map(line).chain(more), "")
}

/// Why no shader, or no single one, was chosen.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct NoMatch(pub(super) String);

impl fmt::Display for NoMatch {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.0)
    }
}

impl std::error::Error for NoMatch {}

impl PassLog {
    /// The indices of the timelines that pass. A number stands for the timeline with that dump.
    pub fn chosen_timelines(&self, filter: &ShaderFilter) -> Result<Vec<usize>, NoMatch> {
        let shaders = self.timelines.iter().map(|it| (&it.passes[..], &it.identity));
        filter.choose(&shaders.collect::<Vec<_>>())
    }
}

impl File<'_> {
    /// The dumps that pass, in order. A name also chooses the dumps of a pass log from before Mesa
    /// had given their shader that name.
    pub fn chosen_shaders(&self, filter: &ShaderFilter) -> Result<Vec<usize>, NoMatch> {
        let all = Vec::from_iter(0..self.shader_count());
        if *filter == ShaderFilter::default() {
            return Ok(all);
        }
        if let Some(log) = filter.name().and_then(|_| self.passes()) {
            let timelines = log.chosen_timelines(filter)?;
            let is_chosen = |&dump: &usize| timelines.contains(&log.passes[dump].timeline);
            return Ok(all.into_iter().filter(is_chosen).collect());
        }
        let identities: Vec<_> = all.par_iter().map(|&index| self.identity(index)).collect();
        filter.choose(&all.chunks(1).zip(&identities).collect::<Vec<_>>())
    }

    /// Reads no more than the header.
    pub(super) fn identity(&self, index: usize) -> Identity {
        let text = self.shader_text(index).map_or("", |(_, text)| text);
        let header = text.split("decl_function ").next().unwrap_or(text);
        Identity::of(&Parsed::new(header.to_owned()).shader)
    }
}
