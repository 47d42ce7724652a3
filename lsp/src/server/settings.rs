//! The user's settings, from the JSON that clients send.

use analysis::{HintAmount, TargetChoice};
use serde_json::{Map, Value};

pub(super) const SECTION: &str = "nir-analyzer";
const NAMES: [&str; 4] = ["target", "wave", "hints", "lens"];

#[derive(Clone, PartialEq)]
pub(super) struct Settings {
    pub(super) analysis: analysis::Settings,
    pub(super) lens: bool,
}

impl Default for Settings {
    fn default() -> Self {
        Settings { analysis: analysis::Settings::default(), lens: true }
    }
}

/// Our part of a message: clients send it bare, or under the section's name.
pub(super) fn section(value: &Value) -> Option<&Map<String, Value>> {
    let bare = || value.as_object().filter(|object| NAMES.iter().any(|name| object.contains_key(*name)));
    value.get(SECTION).and_then(Value::as_object).or_else(bare)
}

impl Settings {
    /// These settings with those of a section on top, and a complaint for each value that is left out.
    pub(super) fn with(&self, section: &Map<String, Value>) -> (Settings, Vec<String>) {
        let mut settings = self.clone();
        let given = section.iter().filter(|(_, value)| !value.is_null());
        let complain = |(name, value): (&String, _)| {
            Some(format!("The setting {SECTION}.{name} is ignored: {}", settings.set(name, value).err()?))
        };
        let complaints = given.filter_map(complain).collect();
        (settings, complaints)
    }

    fn set(&mut self, name: &str, value: &Value) -> Result<(), String> {
        match name {
            "target" => self.analysis.target.target = target(value)?,
            "wave" => self.analysis.target.wave = wave(value)?,
            "hints" => self.analysis.hints = hints(value)?,
            "lens" => self.lens = value.as_bool().ok_or("it takes true or false")?,
            // The section also holds the settings of the editor's extension.
            _ => {}
        }
        Ok(())
    }
}

/// The `target` and `wave` of a request, which are written as in the settings.
pub(super) fn choice(target_name: &Value, wave_size: &Value) -> Result<TargetChoice, String> {
    Ok(TargetChoice { target: target(target_name)?, wave: wave(wave_size)? })
}

fn target(value: &Value) -> Result<Option<backend::Target>, String> {
    match value {
        Value::Null => Ok(None),
        Value::String(name) => name.parse().map(Some).map_err(|error: backend::Error| error.to_string()),
        _ => Err("a target is a name such as \"gfx1030\"".to_owned()),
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
