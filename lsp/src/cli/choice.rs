//! The flags that choose shaders of a log, or one dump.

use analysis::{DumpChoice, ShaderFilter, Stage};
use clap::builder::{PossibleValuesParser, TypedValueParser};

use crate::json::STAGES;

#[derive(clap::Args)]
pub(super) struct FilterFlags {
    /// Only this shader: its number from 0, its name, or the start of its source's hash
    #[arg(long, value_name = "N|NAME|HASH")]
    shader: Option<String>,
    /// Only the shaders of this stage
    #[arg(long, value_parser = stage_parser(), hide_possible_values = true)]
    stage: Option<Stage>,
}

fn stage_parser() -> impl TypedValueParser<Value = Stage> {
    PossibleValuesParser::new(STAGES.map(|(_, name)| name)).try_map(|name| {
        STAGES.iter().find(|row| row.1 == name).map(|row| row.0).ok_or("no such stage")
    })
}

impl FilterFlags {
    pub(super) fn filter(&self) -> ShaderFilter {
        ShaderFilter { shader: self.shader.clone(), stage: self.stage }
    }
}

#[derive(clap::Args)]
pub(super) struct DumpFlags {
    #[command(flatten)]
    filter: FilterFlags,
    /// The dump with this number, or after the pass of this name [default: the shader's last]
    #[arg(long, value_name = "N|NAME")]
    pass: Option<String>,
    /// Take the dump that the pass started from
    #[arg(long)]
    before: bool,
}

impl DumpFlags {
    pub(super) fn choice(&self) -> DumpChoice {
        DumpChoice { filter: self.filter.filter(), pass: self.pass.clone(), before: self.before }
    }
}
