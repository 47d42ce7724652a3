//! The `nir-analyzer/` requests about one shader. docs/protocol.md describes their JSON.

use analysis::{EdgeKind, MachineCode, NoCode, TargetChoice};
use backend::Target;
use ir_syntax::ir::InstrId;
use serde::Deserialize;
use serde_json::{Map, Value, json};

use crate::figures;
use crate::server::rpc::lsp;
use crate::server::settings;
use crate::server::view::{Answer, Failure, View};

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
pub(in crate::server) struct ShaderParams {
    pub(in crate::server) text_document: lsp::TextDocumentIdentifier,
    position: Option<lsp::Position>,
    #[serde(flatten)]
    chip: Chip,
}

#[derive(Deserialize)]
pub(in crate::server) struct CompareParams {
    #[serde(flatten)]
    pub(in crate::server) shader: ShaderParams,
    other: Chip,
}

#[derive(Default, Deserialize)]
#[serde(default)]
struct Chip {
    target: Value,
    wave: Value,
}

impl ShaderParams {
    fn offset(&self, view: &View) -> u32 {
        view.offset(self.position.unwrap_or_default())
    }

    fn compile(&self, view: &View, chip: &Chip, needs_chip: bool) -> Answer<MachineCode> {
        let choice = settings::choice(&chip.target, &chip.wave).map_err(Failure::BadParams)?;
        let choice = TargetChoice { needs_chip, ..choice };
        match view.snapshot.machine_code(self.offset(view), choice)? {
            Ok(code) => Ok(Some(code)),
            Err(NoCode::NoShader) => Ok(None),
            Err(reason) => Err(Failure::Refused(reason.to_string())),
        }
    }

    /// The members that every answer about compiled code has, and those that `more` gives.
    pub(super) fn answer(
        &self,
        view: &View,
        more: impl FnOnce(&MachineCode) -> Value,
    ) -> Answer<Value> {
        self.answer_for(view, false, more)
    }

    fn answer_for(
        &self,
        view: &View,
        needs_chip: bool,
        more: impl FnOnce(&MachineCode) -> Value,
    ) -> Answer<Value> {
        Ok(self.compile(view, &self.chip, needs_chip)?.map(|code| {
            let mut answer = describe(view, &code);
            if let (Some(members), Value::Object(more)) = (answer.as_object_mut(), more(&code)) {
                members.extend(more);
            }
            answer
        }))
    }
}

pub(in crate::server) fn targets() -> Value {
    let all = Target::all()
        .map(|target| json!({ "name": target.name(), "waveSizes": target.wave_sizes() }));
    json!({ "default": Target::default().name(), "targets": all.collect::<Value>() })
}

fn describe(view: &View, code: &MachineCode) -> Value {
    let compiled = code.compiled();
    let mut figures: Map<_, _> = figures::named(compiled)
        .into_iter()
        .map(|(name, figure)| (camel_case(name), figure.into()))
        .collect();
    figures.insert("instructions".to_owned(), compiled.instructions.len().into());
    json!({
        "version": view.version,
        "shader": { "range": view.range(code.span()), "stage": figures::stage_name(compiled.stage) },
        "target": code.targeting().target.name(),
        "wave": compiled.wave,
        "targetSource": code.targeting().target_origin.name(),
        "waveSource": code.targeting().wave_origin.name(),
        "targetConflict": code.targeting().conflict(),
        "summary": code.summary(),
        "figures": figures,
    })
}

fn camel_case(name: &str) -> String {
    let capitalised = |word: &str| word[..1].to_ascii_uppercase() + &word[1..];
    name.split('_')
        .enumerate()
        .map(|(n, word)| if n == 0 { word.to_owned() } else { capitalised(word) })
        .collect()
}

pub(in crate::server) fn summary(view: &View, params: &ShaderParams) -> Answer<Value> {
    params.answer(view, |_| Value::Null)
}

pub(in crate::server) fn machine_code(view: &View, params: &ShaderParams) -> Answer<Value> {
    params.answer_for(view, true, |code| {
        let compiled = code.compiled();
        let line = |instr: InstrId| view.line(code.span_of(instr).start);
        let instructions = compiled.instructions.iter().zip(origins(compiled)).map(|(instruction, origins)| {
            json!({
                "label": instruction.label,
                "text": instruction.text,
                "bytes": figures::hex_bytes(compiled, instruction),
                "lines": origins.into_iter().map(line).collect::<Value>(),
            })
        });
        let unsupported =
            compiled.unsupported.iter().map(|part| json!({ "line": part.instr.map(line), "reason": part.reason }));
        json!({ "instructions": instructions.collect::<Value>(), "unsupported": unsupported.collect::<Value>() })
    })
}

/// For each machine instruction its own lines, then the lines that were folded into them.
fn origins(compiled: &backend::Compiled) -> impl Iterator<Item = Vec<InstrId>> {
    let mut folded = vec![Vec::new(); compiled.lines.len()];
    for (index, line) in compiled.lines.iter().enumerate() {
        if let backend::Fate::FoldedInto(hosts) = &line.fate {
            hosts.iter().for_each(|host| folded[host.index()].push(InstrId(index as u32)));
        }
    }
    compiled.instructions.iter().map(move |instruction| {
        let own = instruction.origin.into_iter().chain(instruction.second_origin);
        own.clone()
            .chain(own.filter_map(|host| folded.get(host.index())).flatten().copied())
            .collect()
    })
}

pub(in crate::server) fn control_flow(view: &View, params: &ShaderParams) -> Answer<Value> {
    let Some(graph) = view.snapshot.control_flow(params.offset(view))? else { return Ok(None) };
    let blocks = graph.blocks.iter().map(|block| {
        json!({
            "name": block.name,
            "range": view.range(block.span),
            "instructions": block.instructions,
            "loopDepth": block.loop_depth,
            "divergentBranch": block.divergent_branch,
        })
    });
    let edges = graph.edges.iter().map(|edge| {
        let kind = match edge.kind {
            EdgeKind::Then => "then",
            EdgeKind::Else => "else",
            EdgeKind::Back => "back",
            EdgeKind::Exit => "exit",
            _ => "next",
        };
        json!({ "from": edge.from, "to": edge.to, "kind": kind, "divergent": edge.divergent })
    });
    Ok(Some(json!({
        "version": view.version,
        "function": graph.function,
        "blocks": blocks.collect::<Value>(),
        "edges": edges.collect::<Value>(),
    })))
}

pub(in crate::server) fn compare_targets(view: &View, params: &CompareParams) -> Answer<Value> {
    let shader = &params.shader;
    let Some(other) = shader.compile(view, &params.other, true)? else { return Ok(None) };
    shader.answer_for(view, true, |code| {
        let comparison = code.compare(&other);
        let rows = comparison.rows.iter().map(|(name, values)| json!({ "name": name, "values": values }));
        let lines = comparison.lines.iter().map(
            |line| json!({ "line": view.line(line.span.start), "source": line.source, "code": line.code }),
        );
        json!({
            "names": comparison.names,
            "rows": rows.collect::<Value>(),
            "lines": lines.collect::<Value>(),
            "text": comparison.to_text(),
        })
    })
}
