//! The flags that choose a chip.

use analysis::TargetChoice;
use anyhow::{Result, ensure};
use backend::Target;
use clap::builder::{PossibleValuesParser, TypedValueParser};

#[derive(clap::Args)]
pub(super) struct TargetFlags {
    /// The chip, such as gfx1100 or navi21 [default: the file's comment, or gfx1030]
    #[arg(long)]
    target: Option<Target>,
    /// The wave size [default: the file's comment, the shader's header, or 64]
    #[arg(long, value_parser = PossibleValuesParser::new(["32", "64"]).try_map(|size| size.parse::<u8>()))]
    wave: Option<u8>,
}

impl TargetFlags {
    pub(super) fn choice(&self) -> Result<TargetChoice> {
        if let (Some(target), Some(wave)) = (self.target, self.wave) {
            ensure!(target.wave_sizes().contains(&wave), "{target} has no waves of {wave}");
        }
        Ok(TargetChoice { target: self.target, wave: self.wave })
    }
}
