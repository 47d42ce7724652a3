//! The figures of many shaders, and how they changed between two sets.

mod driver;
mod measure;
mod owners;
mod pairs;
mod report;

use std::path::PathBuf;

pub use driver::DriverStats;
pub use measure::{CodeStats, NoStats, ShaderStats};
pub(crate) use owners::Dump;
pub use report::{DriverReport, StatisticChange, StatsReport};

use crate::machine_code::Statistic;

/// The shaders of some files, such as one side of a comparison.
#[derive(Clone, Debug, Default)]
pub struct Stats {
    pub files: Vec<FileStats>,
    /// One file was named, and no folder. Two such are compared whatever their names.
    pub is_one_file: bool,
}

#[derive(Clone, Debug)]
pub struct FileStats {
    /// What the user calls it.
    pub name: String,
    /// The file below the folder that was named, or else its own name.
    pub relative: PathBuf,
    /// Those that were asked for, in order.
    pub shaders: Vec<ShaderStats>,
}

impl Stats {
    pub fn shaders(&self) -> impl Iterator<Item = &ShaderStats> {
        self.files.iter().flat_map(|file| &file.shaders)
    }

    /// Those that any shader has. Files may name targets of different families.
    pub fn statistics(&self) -> Vec<Statistic> {
        named_in(self.shaders().flat_map(|shader| &shader.code).flat_map(|code| &code.figures))
    }

    /// Those that a driver printed for any shader.
    pub fn driver_statistics(&self) -> Vec<Statistic> {
        named_in(self.shaders().filter_map(ShaderStats::driver).flat_map(|it| &it.figures))
    }
}

fn named_in<'a>(figures: impl Iterator<Item = &'a (Statistic, u32)>) -> Vec<Statistic> {
    let mut found = Vec::new();
    for &(statistic, _) in figures {
        if !found.contains(&statistic) {
            found.push(statistic);
        }
    }
    found
}

#[cfg(test)]
mod tests;
