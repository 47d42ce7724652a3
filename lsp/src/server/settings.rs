//! The user's settings, from the JSON that clients send.

use std::collections::BTreeMap;
use std::path::PathBuf;

use analysis::{HintAmount, Target, TargetChoice};
use serde::de::IgnoredAny;
use serde::{Deserialize, Deserializer};

use super::rpc::lsp::Url;

pub(super) const SECTION: &str = "nir-analyzer";

/// One member of an object, read so that a bad value does not take the others with it.
#[derive(Default, Deserialize)]
#[serde(untagged)]
enum Member<T> {
    #[default]
    #[serde(skip)]
    Absent,
    Null,
    Typed(T),
    Mistyped(IgnoredAny),
}

impl<T> Member<T> {
    fn is_present(&self) -> bool {
        !matches!(self, Member::Absent)
    }

    fn is_set(&self) -> bool {
        !matches!(self, Member::Absent | Member::Null)
    }

    fn typed(&self) -> Option<&T> {
        if let Member::Typed(value) = self { Some(value) } else { None }
    }
}

/// Other members pass, since the section also holds the settings of the editor's extension.
#[derive(Default, Deserialize)]
#[serde(default)]
pub(super) struct Section {
    files: Member<BTreeMap<String, Member<FileSection>>>,
    hints: Member<String>,
    lens: Member<bool>,
    #[serde(rename = "sourceDirs")]
    source_dirs: Member<Vec<PathBuf>>,
    #[serde(flatten)]
    chip: Chip,
}

#[derive(Deserialize)]
struct FileSection {
    #[serde(flatten)]
    chip: Chip,
}

/// A target and a wave size, as settings and requests write them.
#[derive(Default, Deserialize)]
#[serde(default)]
pub(super) struct Chip {
    target: Member<String>,
    wave: Member<Wave>,
}

#[derive(Deserialize)]
#[serde(untagged)]
enum Wave {
    Number(u8),
    Text(String),
}

/// Clients send the section bare, or under its name.
#[derive(Deserialize)]
struct Message {
    #[serde(default, rename = "nir-analyzer")]
    named: Member<Section>,
    #[serde(flatten)]
    bare: Section,
}

impl Section {
    /// `None` if the message has no settings of ours.
    pub(super) fn in_message<'a>(message: impl Deserializer<'a>) -> Option<Section> {
        match Message::deserialize(message).ok()? {
            Message { named: Member::Typed(section), .. } => Some(section),
            Message { bare, .. } => bare.has_members().then_some(bare),
        }
    }

    fn has_members(&self) -> bool {
        self.files.is_present()
            || self.hints.is_present()
            || self.lens.is_present()
            || self.source_dirs.is_present()
            || self.chip.target.is_present()
            || self.chip.wave.is_present()
    }

    fn hints(&self) -> Result<HintAmount, String> {
        match self.hints.typed().map(String::as_str) {
            Some("off") => Ok(HintAmount::Off),
            Some("peak") => Ok(HintAmount::Peak),
            Some("changes") => Ok(HintAmount::Changes),
            Some("all") => Ok(HintAmount::All),
            _ => Err("it takes \"off\", \"peak\", \"changes\" or \"all\"".to_owned()),
        }
    }

    fn source_dirs(&self) -> Result<Vec<PathBuf>, String> {
        self.source_dirs.typed().cloned().ok_or_else(|| "it takes a list of folders".to_owned())
    }

    fn lens(&self) -> Result<bool, String> {
        self.lens.typed().copied().ok_or_else(|| "it takes true or false".to_owned())
    }
}

impl Chip {
    pub(super) fn choice(&self) -> Result<TargetChoice, String> {
        Ok(TargetChoice { target: self.target()?, wave: self.wave()?, needs_chip: false })
    }

    fn target(&self) -> Result<Option<Target>, String> {
        match self.target.typed().map(String::as_str) {
            Some("auto") => Ok(None),
            Some(name) => name.parse::<Target>().map(Some).map_err(|error| error.to_string()),
            None if !self.target.is_set() => Ok(None),
            None => Err("a target is \"auto\" or a name such as \"gfx1030\"".to_owned()),
        }
    }

    fn wave(&self) -> Result<Option<u8>, String> {
        let text = self.wave.typed().map(|wave| match wave {
            Wave::Number(size) => size.to_string(),
            Wave::Text(text) => text.clone(),
        });
        match text.as_deref() {
            Some("32") => Ok(Some(32)),
            Some("64") => Ok(Some(64)),
            Some("auto" | "null") => Ok(None),
            None if !self.wave.is_set() => Ok(None),
            _ => Err("a wave size is 32, 64 or \"auto\"".to_owned()),
        }
    }
}

#[derive(Clone, PartialEq)]
pub(super) struct Settings {
    analysis: analysis::Settings,
    files: BTreeMap<Url, TargetChoice>,
    pub(super) lens: bool,
    pub(super) source_dirs: Vec<PathBuf>,
}

impl Default for Settings {
    fn default() -> Self {
        Settings {
            analysis: analysis::Settings::default(),
            files: BTreeMap::new(),
            lens: true,
            source_dirs: Vec::new(),
        }
    }
}

impl Settings {
    pub(super) fn of_document(&self, uri: &Url) -> analysis::Settings {
        let mut settings = self.analysis;
        settings.file_target = self.files.get(uri).copied().unwrap_or_default();
        settings
    }

    /// These settings with those of a section on top, and a complaint for each value that is left
    /// out.
    pub(super) fn with(&self, section: &Section) -> (Settings, Vec<String>) {
        let (mut new, mut complaints) = (self.clone(), Vec::new());
        let mut note = |name: &str, outcome: Result<(), String>| {
            if let Err(reason) = outcome {
                complaints.push(format!("The setting {SECTION}.{name} is ignored: {reason}"));
            }
        };
        if section.files.is_set() {
            note("files", new.set_files(section));
        }
        if section.hints.is_set() {
            note("hints", section.hints().map(|hints| new.analysis.hints = hints));
        }
        if section.lens.is_set() {
            note("lens", section.lens().map(|lens| new.lens = lens));
        }
        if section.source_dirs.is_set() {
            note("sourceDirs", section.source_dirs().map(|dirs| new.source_dirs = dirs));
        }
        if section.chip.target.is_set() {
            note("target", section.chip.target().map(|chip| new.analysis.target.target = chip));
        }
        if section.chip.wave.is_set() {
            note("wave", section.chip.wave().map(|wave| new.analysis.target.wave = wave));
        }
        (new, complaints)
    }

    /// One bad entry does not cost the other files their choices.
    fn set_files(&mut self, section: &Section) -> Result<(), String> {
        let files =
            section.files.typed().ok_or("it maps the URIs of documents to their choices")?;
        self.files.clear();
        let mut problem = Ok(());
        for (uri, file) in files {
            if let Err(reason) = self.set_file(uri, file) {
                problem = Err(format!("for {uri}, {reason}"));
            }
        }
        problem
    }

    fn set_file(&mut self, uri: &str, file: &Member<FileSection>) -> Result<(), String> {
        let url = uri.parse().map_err(|_| "it is no URI")?;
        if let Member::Mistyped(_) = file {
            return Err("a choice is an object with `target` and `wave`".to_owned());
        }
        let choice = file.typed().map(|file| file.chip.choice()).transpose()?;
        self.files.insert(url, choice.unwrap_or_default());
        Ok(())
    }
}
