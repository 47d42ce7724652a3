//! The user's settings, from the JSON that clients send.

use std::collections::BTreeMap;

use analysis::{HintAmount, TargetChoice};
use serde_json::{Map, Value};

use super::rpc::lsp::Url;

pub(super) const SECTION: &str = "nir-analyzer";
const NAMES: [&str; 5] = ["target", "wave", "files", "hints", "lens"];

#[derive(Clone, PartialEq)]
pub(super) struct Settings {
    analysis: analysis::Settings,
    files: BTreeMap<Url, TargetChoice>,
    pub(super) lens: bool,
}

impl Default for Settings {
    fn default() -> Self {
        Settings { analysis: analysis::Settings::default(), files: BTreeMap::new(), lens: true }
    }
}

/// Our part of a message: clients send it bare, or under the section's name.
pub(super) fn section(value: &Value) -> Option<&Map<String, Value>> {
    let bare =
        || value.as_object().filter(|object| NAMES.iter().any(|name| object.contains_key(*name)));
    value.get(SECTION).and_then(Value::as_object).or_else(bare)
}

impl Settings {
    pub(super) fn of_document(&self, uri: &Url) -> analysis::Settings {
        let mut settings = self.analysis;
        settings.file_target = self.files.get(uri).copied().unwrap_or_default();
        settings
    }

    /// These settings with those of a section on top, and a complaint for each value that is left
    /// out.
    pub(super) fn with(&self, section: &Map<String, Value>) -> (Settings, Vec<String>) {
        let mut settings = self.clone();
        let given = section.iter().filter(|(_, value)| !value.is_null());
        let complain = |(name, value): (&String, _)| {
            Some(format!(
                "The setting {SECTION}.{name} is ignored: {}",
                settings.set(name, value).err()?
            ))
        };
        let complaints = given.filter_map(complain).collect();
        (settings, complaints)
    }

    fn set(&mut self, name: &str, value: &Value) -> Result<(), String> {
        match name {
            "target" => self.analysis.target.target = target(value)?,
            "wave" => self.analysis.target.wave = wave(value)?,
            "files" => return self.set_files(value),
            "hints" => self.analysis.hints = hints(value)?,
            "lens" => self.lens = value.as_bool().ok_or("it takes true or false")?,
            // The section also holds the settings of the editor's extension.
            _ => {}
        }
        Ok(())
    }

    /// One bad entry does not cost the other files their choices.
    fn set_files(&mut self, files: &Value) -> Result<(), String> {
        let mut problem = Ok(());
        self.files.clear();
        for (uri, picked) in
            files.as_object().ok_or("it maps the URIs of documents to their choices")?
        {
            let url = uri.parse().map_err(|_| "it is no URI".to_owned());
            match url.and_then(|url| Ok((url, choice(&picked["target"], &picked["wave"])?))) {
                Ok((url, picked)) => drop(self.files.insert(url, picked)),
                Err(reason) => problem = Err(format!("for {uri}, {reason}")),
            }
        }
        problem
    }
}

/// The `target` and `wave` of a request, which are written as in the settings.
pub(super) fn choice(target_name: &Value, wave_size: &Value) -> Result<TargetChoice, String> {
    Ok(TargetChoice { target: target(target_name)?, wave: wave(wave_size)?, needs_chip: false })
}

fn target(value: &Value) -> Result<Option<backend::Target>, String> {
    match value {
        Value::Null => Ok(None),
        Value::String(name) if name == "auto" => Ok(None),
        Value::String(name) => {
            name.parse().map(Some).map_err(|error: backend::Error| error.to_string())
        }
        _ => Err("a target is \"auto\" or a name such as \"gfx1030\"".to_owned()),
    }
}

fn wave(value: &Value) -> Result<Option<u8>, String> {
    match value.to_string().trim_matches('"') {
        "32" => Ok(Some(32)),
        "64" => Ok(Some(64)),
        "auto" | "null" => Ok(None),
        _ => Err("a wave size is 32, 64 or \"auto\"".to_owned()),
    }
}

fn hints(value: &Value) -> Result<HintAmount, String> {
    match value.as_str() {
        Some("off") => Ok(HintAmount::Off),
        Some("peak") => Ok(HintAmount::Peak),
        Some("changes") => Ok(HintAmount::Changes),
        Some("all") => Ok(HintAmount::All),
        _ => Err("it takes \"off\", \"peak\", \"changes\" or \"all\"".to_owned()),
    }
}
