//! The flags that choose a chip.

use analysis::{Origin, Target, TargetChoice, Targeting};
use anyhow::{Result, ensure};
use clap::builder::{PossibleValuesParser, TypedValueParser};

#[derive(clap::Args)]
pub(super) struct TargetFlags {
    /// The chip, such as gfx1100 or navi21 [default: the file's comment, what the log shows, or
    /// gfx1030]
    #[arg(long)]
    target: Option<Target>,
    /// The wave size [default: the file's comment, what the log shows, or 64]
    #[arg(long, value_parser = wave_parser())]
    wave: Option<u8>,
}

pub(super) fn wave_parser() -> impl TypedValueParser<Value = u8> {
    PossibleValuesParser::new(["32", "64"]).try_map(|size| size.parse::<u8>())
}

impl TargetFlags {
    pub(super) fn choice(&self) -> Result<TargetChoice> {
        if let (Some(target), Some(wave)) = (self.target, self.wave) {
            ensure!(target.wave_sizes().contains(&wave), "{target} has no waves of {wave}");
        }
        Ok(TargetChoice { target: self.target, wave: self.wave, needs_chip: false })
    }
}

/// For standard error, where the output itself cannot say it: a target that the flags did not give,
/// or one that the log contradicts.
pub(super) fn remark(targeting: &Targeting) -> String {
    let conflict =
        targeting.conflict().map_or(String::new(), |conflict| format!(", but {conflict}"));
    match targeting.target_origin == Origin::Flag && conflict.is_empty() {
        true => String::new(),
        false => format!("note: for {} ({}){conflict}\n", targeting.name(), targeting.provenance()),
    }
}
