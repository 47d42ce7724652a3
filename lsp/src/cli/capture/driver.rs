//! Finds a RADV for a chip, and has it compile in a child process, where it may crash.

use std::io::{Seek, Write};
use std::process::{Command, Output, Stdio};
use std::{env, fmt};

use analysis::Target;
use anyhow::{Context, Error, Result, anyhow, bail, ensure};

use super::pipeline::Job;
use super::variables;
use super::vulkan::{Answer, Gpu, Question};

const SHIM: &str = "libamdgpu_noop_drm_shim.so";

/// How RADV gets a chip, by one of Mesa's names for it.
#[derive(Clone)]
enum Hardware {
    /// Whatever the machine and the user's variables give.
    Own,
    /// RADV's own pretence, up to Mesa 25.
    Null(String),
    /// A library that answers in place of the kernel.
    Shim(String),
}

pub(super) struct Driver {
    hardware: Hardware,
    gpu: Gpu,
    /// None for a chip that RADV knows and we do not.
    pub(super) target: Option<Target>,
}

pub(super) struct Compiled {
    pub(super) printed: String,
    /// The wave sizes that the user's stages got.
    pub(super) waves: Vec<u32>,
}

/// What came of asking for the GPUs.
enum Search {
    Found(Vec<Driver>),
    ShimIsMissing,
    /// Mesa aborts on a name that it does not know. This is what it said.
    Aborted(String),
}

impl Driver {
    /// The machine's AMD GPUs.
    pub(super) fn own() -> Result<Vec<Driver>> {
        match Hardware::Own.search()? {
            Search::Found(drivers) => Ok(drivers),
            Search::ShimIsMissing | Search::Aborted(_) => Ok(Vec::new()),
        }
    }

    pub(super) fn with_own_gpu_or_default() -> Result<Driver> {
        let own = Driver::own()?.into_iter().next();
        own.map_or_else(|| Driver::standing_in_for(Target::default().name()), Ok)
    }

    pub(super) fn standing_in_for(chip: &str) -> Result<Driver> {
        let target = chip.parse::<Target>();
        if let Ok(target) = target {
            ensure!(target.is_gcn(), "RADV has no {target}; it compiles for GCN and RDNA");
        }
        let said = match Driver::try_names(chip)? {
            Ok(driver) => return Ok(driver),
            Err(said) => said,
        };
        let target = target.map_err(|error| anyhow!("{error}"))?;
        let relatives = Target::all().filter(|other| {
            other.generation() == target.generation()
                && matches!(Driver::try_names(other.name()), Ok(Ok(_)))
        });
        let relatives: Vec<_> = relatives.map(Target::name).collect();
        let generation = target.generation();
        match relatives.as_slice() {
            [] => bail!("the installed RADV has no {chip}, nor any other {generation} chip{said}"),
            some => bail!(
                "the installed RADV has no {chip}; of {generation} it has {}",
                some.join(", ")
            ),
        }
    }

    /// Mesa renames chips, and no release says beforehand which way and which names it takes.
    fn try_names(chip: &str) -> Result<Result<Driver, String>> {
        let target = chip.parse::<Target>().ok();
        let mut names = target.map_or(Vec::new(), |it| [it.aliases(), &[it.name()]].concat());
        // A chip's own name is more exact than the target that it shares with others.
        if target.is_none_or(|target| target.name() != chip) {
            names.retain(|name| *name != chip);
            names.insert(0, chip);
        }
        let is_wanted = |driver: &Driver| match target {
            Some(_) => driver.target == target,
            None => driver.gpu.chip().eq_ignore_ascii_case(chip),
        };
        let mut said = String::new();
        for way in [Hardware::Null, Hardware::Shim] {
            for name in &names {
                match way((*name).to_owned()).search()? {
                    Search::Found(drivers) => match drivers.into_iter().find(is_wanted) {
                        Some(driver) => return Ok(Ok(driver)),
                        None => break,
                    },
                    Search::Aborted(last_words) => said = last_words,
                    Search::ShimIsMissing if said.is_empty() => bail!(
                        "RADV needs {SHIM} to stand in for {chip}; install mesa-drm-shim (Debian), \
                         or build Mesa with -Dtools=drm-shim and put it in LD_LIBRARY_PATH"
                    ),
                    Search::ShimIsMissing => break,
                }
            }
        }
        Ok(Err(said))
    }

    /// The inner error is the driver's refusal or crash.
    pub(super) fn compile(&self, job: &Job) -> Result<Result<Compiled, Error>> {
        let mut command = self.hardware.child()?;
        variables::for_radv(&mut command);
        let waves = match job.wave {
            Some(32) => "cswave32,pswave32,gewave32,rtwave32",
            Some(_) => "rtwave64",
            None => "",
        };
        // Mesa 22 keeps mesh shaders and ray tracing pipelines behind the first two.
        variables::add_flags(&mut command, "RADV_PERFTEST", &format!("ext_ms,rt,{waves}"));
        let question = Question::Compile { gpu: self.gpu.name.clone(), job: job.clone() };
        let (answer, finished) = ask(command, &question)?;
        let printed = String::from_utf8_lossy(&finished.stderr).into_owned();
        Ok(match answer {
            Some(Answer::Compiled { waves }) => Ok(Compiled { printed, waves }),
            Some(Answer::Failed(reason)) => Err(anyhow!("{self}: {reason}{}", quote(&finished))),
            _ => Err(anyhow!("{self} crashed ({}){}", finished.status, quote(&finished))),
        })
    }

    /// Gives a program this chip too.
    pub(super) fn apply(&self, command: &mut Command) {
        self.hardware.apply(command);
    }
}

impl fmt::Display for Driver {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "RADV of {} for {}", self.gpu.mesa, self.gpu.chip().to_lowercase())
    }
}

impl Hardware {
    fn apply(&self, command: &mut Command) {
        match self {
            Hardware::Own => return,
            Hardware::Null(chip) => command.env("RADV_FORCE_FAMILY", chip),
            Hardware::Shim(chip) => {
                let mut libraries = env::var_os("LD_PRELOAD").unwrap_or_default();
                if !libraries.to_string_lossy().contains(SHIM) {
                    libraries.push(format!(" {SHIM}"));
                }
                command.env_remove("RADV_FORCE_FAMILY");
                command.env("LD_PRELOAD", libraries).env("AMDGPU_GPU_ID", chip)
            }
        };
        load_only_radv(command);
    }

    fn child(&self) -> Result<Command> {
        let mut command = Command::new(env::current_exe()?);
        command.arg("capture-child");
        self.apply(&mut command);
        load_only_radv(&mut command);
        // Overlays would print, or change shaders.
        variables::set_unless_set(&mut command, "VK_LOADER_LAYERS_DISABLE", "~implicit~");
        Ok(command)
    }

    fn search(&self) -> Result<Search> {
        let (answer, finished) = ask(self.child()?, &Question::ListGpus)?;
        let lacks_shim = String::from_utf8_lossy(&finished.stderr)
            .lines()
            .any(|line| line.contains(SHIM) && line.contains("cannot be preloaded"));
        let driver = |gpu: Gpu| {
            let target = gpu.chip().parse().ok().filter(|target: &Target| target.is_gcn());
            Driver { hardware: self.clone(), gpu, target }
        };
        Ok(match answer {
            Some(Answer::Failed(reason)) => bail!(reason),
            _ if lacks_shim => Search::ShimIsMissing,
            Some(Answer::Gpus(gpus)) => Search::Found(gpus.into_iter().map(driver).collect()),
            _ => {
                Search::Aborted(format!(" (it ended with {}){}", finished.status, quote(&finished)))
            }
        })
    }
}

fn load_only_radv(command: &mut Command) {
    variables::set_unless_set(command, "VK_LOADER_DRIVERS_SELECT", "*radeon*");
}

/// There is no answer if the child has crashed.
fn ask(mut command: Command, question: &Question) -> Result<(Option<Answer>, Output)> {
    let mut input = tempfile::tempfile()?;
    input.write_all(&serde_json::to_vec(question)?)?;
    input.rewind()?;
    let finished = command.stdin(Stdio::from(input)).output().context("cannot start the driver")?;
    // A driver may print there too.
    let mut lines = finished.stdout.rsplit(|&byte| byte == b'\n');
    Ok((lines.find_map(|line| serde_json::from_slice(line).ok()), finished))
}

/// The end of what a child printed, to follow a message.
fn quote(finished: &Output) -> String {
    const LINES: usize = 12;
    let printed = String::from_utf8_lossy(&finished.stderr);
    let is_news = |line: &&str| !line.trim().is_empty() && !line.contains("not a conformant");
    let lines: Vec<_> = printed.lines().filter(is_news).collect();
    lines[lines.len().saturating_sub(LINES)..].iter().map(|line| format!("\n  | {line}")).collect()
}
