//! The `nir-analyzer/` requests about one shader's code. docs/protocol.md describes their JSON.

use std::collections::BTreeMap;

use analysis::{MachineCode, Maker, NoCode, Span, Statistic, Target, TargetChoice, Targeting};
use serde::{Deserialize, Serialize};

use super::place::Place;
use crate::json::{self, Caveats};
use crate::server::rpc::lsp;
use crate::server::settings::Chip;
use crate::server::view::{Answer, Failure, View};

#[derive(Deserialize)]
pub(in crate::server) struct ShaderParams {
    #[serde(flatten)]
    pub(in crate::server) place: Place,
    #[serde(flatten)]
    chip: Chip,
    #[serde(default)]
    code: Code,
}

/// Whose code a request is about.
#[derive(Clone, Copy, Default, Deserialize)]
#[serde(rename_all = "camelCase")]
enum Code {
    #[default]
    Ours,
    Driver,
    Preferred,
}

impl ShaderParams {
    /// For the target in effect, which for another vendor's NIR is none.
    pub(super) fn compile(&self, view: &View) -> Answer<MachineCode> {
        self.compile_for(view, &self.chip, false)
    }

    fn compile_for(&self, view: &View, chip: &Chip, needs_chip: bool) -> Answer<MachineCode> {
        let choice = TargetChoice { needs_chip, ..chip.choice().map_err(Failure::BadParams)? };
        let maker = match self.code {
            Code::Ours => Maker::Ours,
            Code::Driver => Maker::Driver,
            Code::Preferred => Maker::Preferred,
        };
        match view.snapshot.code_by(maker, self.place.offset(view), choice)? {
            Ok(code) => Ok(Some(code)),
            Err(NoCode::NoShader) => Ok(None),
            Err(reason) => Err(Failure::Refused(reason.to_string())),
        }
    }
}

/// The members that every answer about compiled code has.
#[derive(Serialize)]
#[serde(rename_all = "camelCase")]
pub(in crate::server) struct Compiled {
    version: i32,
    shader: Shader,
    code: &'static str,
    #[serde(flatten)]
    chosen: Chosen,
    summary: String,
    figures: BTreeMap<String, u32>,
}

#[derive(Serialize)]
#[serde(rename_all = "camelCase")]
struct Chosen {
    target: &'static str,
    wave: u8,
    target_source: &'static str,
    wave_source: &'static str,
    target_conflict: Option<String>,
}

impl Chosen {
    fn new(targeting: &Targeting, wave: u8) -> Self {
        Chosen {
            target: targeting.target.name(),
            wave,
            target_source: targeting.target_origin.name(),
            wave_source: targeting.wave_origin.name(),
            target_conflict: targeting.conflict(),
        }
    }
}

#[derive(Serialize)]
struct Shader {
    range: lsp::Range,
    stage: &'static str,
}

impl Compiled {
    pub(super) fn new(view: &View, code: &MachineCode) -> Self {
        let count = (Statistic::Instructions, code.instruction_count());
        let figures = code.statistics().into_iter().chain([count]);
        Compiled {
            version: view.version,
            shader: Shader {
                range: view.range(code.span()),
                stage: json::stage_name(code.stage()),
            },
            code: json::maker_name(code),
            chosen: Chosen::new(code.targeting(), code.wave()),
            summary: code.summary(),
            figures: figures.map(|(kind, figure)| (camel_case(kind.name()), figure)).collect(),
        }
    }
}

fn camel_case(name: &str) -> String {
    let capitalised = |word: &str| word[..1].to_ascii_uppercase() + &word[1..];
    name.split('_')
        .enumerate()
        .map(|(n, word)| if n == 0 { word.to_owned() } else { capitalised(word) })
        .collect()
}

pub(in crate::server) fn summary(view: &View, params: &ShaderParams) -> Answer<Compiled> {
    Ok(params.compile(view)?.map(|code| Compiled::new(view, &code)))
}

/// What holds at a place, whether or not there is anything to compile.
#[derive(Serialize)]
#[serde(rename_all = "camelCase")]
pub(in crate::server) struct InEffect {
    version: i32,
    dump: usize,
    #[serde(flatten)]
    chosen: Chosen,
    wave_sizes: &'static [u8],
    summary: String,
}

pub(in crate::server) fn in_effect(view: &View, place: &Place) -> Answer<InEffect> {
    let targeting = view.snapshot.targeting_at(place.offset(view))?;
    Ok(Some(InEffect {
        version: view.version,
        dump: place.dump(view),
        chosen: Chosen::new(&targeting, targeting.wave),
        wave_sizes: targeting.target.wave_sizes(),
        summary: targeting.label(),
    }))
}

#[derive(Serialize)]
pub(in crate::server) struct Targets {
    default: &'static str,
    targets: Vec<KnownTarget>,
}

#[derive(Serialize)]
#[serde(rename_all = "camelCase")]
struct KnownTarget {
    name: &'static str,
    wave_sizes: &'static [u8],
    aliases: &'static [&'static str],
    family: String,
    products: Option<&'static str>,
}

pub(in crate::server) fn targets() -> Targets {
    let known = |it: Target| KnownTarget {
        name: it.name(),
        wave_sizes: it.wave_sizes(),
        aliases: it.aliases(),
        family: it.family(),
        products: it.products(),
    };
    Targets { default: Target::default().name(), targets: Target::all().map(known).collect() }
}

#[derive(Serialize)]
pub(in crate::server) struct Listing {
    #[serde(flatten)]
    compiled: Compiled,
    instructions: Vec<Instruction>,
    #[serde(flatten)]
    caveats: Caveats,
}

#[derive(Serialize)]
struct Instruction {
    label: Option<String>,
    text: String,
    bytes: String,
    lines: Vec<u32>,
    #[serde(flatten)]
    printed: Option<Printed>,
}

/// What only the driver's instructions have.
#[derive(Serialize)]
#[serde(rename_all = "camelCase")]
struct Printed {
    log_line: u32,
    trace: &'static str,
    live_vgprs: u32,
    live_sgprs: u32,
}

pub(in crate::server) fn machine_code(view: &View, params: &ShaderParams) -> Answer<Listing> {
    let Some(code) = params.compile_for(view, &params.chip, true)? else { return Ok(None) };
    let line = |span: Span| view.line(span.start);
    let instructions = code.instructions().map(|instruction| Instruction {
        label: instruction.label.map(str::to_owned),
        text: instruction.text.to_owned(),
        bytes: json::hex(instruction.bytes),
        lines: instruction.sources.into_iter().map(line).collect(),
        printed: instruction.provenance.map(|it| Printed {
            log_line: line(it.span),
            trace: it.relation.name(),
            live_vgprs: it.live_vgprs,
            live_sgprs: it.live_sgprs,
        }),
    });
    Ok(Some(Listing {
        compiled: Compiled::new(view, &code),
        instructions: instructions.collect(),
        caveats: Caveats::of(&code, line),
    }))
}

#[derive(Deserialize)]
pub(in crate::server) struct CompareParams {
    #[serde(flatten)]
    pub(in crate::server) shader: ShaderParams,
    other: Chip,
}

#[derive(Serialize)]
pub(in crate::server) struct Comparison {
    #[serde(flatten)]
    compiled: Compiled,
    names: [String; 2],
    rows: Vec<ComparedRow>,
    lines: Vec<ComparedLine>,
    text: String,
}

#[derive(Serialize)]
struct ComparedRow {
    name: String,
    values: [u32; 2],
}

#[derive(Serialize)]
struct ComparedLine {
    line: u32,
    source: String,
    code: [Vec<String>; 2],
}

pub(in crate::server) fn compare_targets(
    view: &View,
    CompareParams { shader, other }: &CompareParams,
) -> Answer<Comparison> {
    let Some(other) = shader.compile_for(view, other, true)? else { return Ok(None) };
    let Some(code) = shader.compile_for(view, &shader.chip, true)? else { return Ok(None) };
    let comparison = code.compare(&other);
    let text = comparison.to_text();
    let rows = comparison.rows.into_iter().map(|(name, values)| ComparedRow { name, values });
    let lines = comparison.lines.into_iter().map(|line| ComparedLine {
        line: view.line(line.span.start),
        source: line.source,
        code: line.code,
    });
    Ok(Some(Comparison {
        compiled: Compiled::new(view, &code),
        names: comparison.names,
        rows: rows.collect(),
        lines: lines.collect(),
        text,
    }))
}
