//! What a SPIR-V module needs of its pipeline.

mod bindings;
mod constants;
pub(super) mod partner;
mod varyings;

use std::collections::{BTreeMap, HashMap, HashSet};
use std::panic::{self, AssertUnwindSafe};
use std::rc::Rc;

use anyhow::{Context, Result, anyhow, ensure};
use rspirv::binary::{Consumer, ParseAction, parse_words};
use rspirv::dr::{Instruction, ModuleHeader, Operand};
use rspirv::spirv::{
    BuiltIn, Capability, Decoration, ExecutionMode, ExecutionModel, MAGIC_NUMBER, Op, StorageClass,
    Word,
};

pub(super) use self::bindings::Binding;
pub(super) use self::varyings::{Number, Place, Varying};

#[derive(Default)]
pub(super) struct Module {
    pub(super) words: Vec<u32>,
    /// The bytes of the specialization constants that the user has set, by their IDs.
    pub(super) specialized: BTreeMap<u32, Vec<u8>>,
    /// The instructions ahead of the functions.
    globals: Vec<Instruction>,
    definitions: HashMap<Word, usize>,
    /// By what is decorated, and which member of it.
    decorations: HashMap<(Word, Option<u32>, Decoration), Option<Operand>>,
    functions: Vec<Function>,
}

struct Function {
    id: Word,
    mentions: HashSet<Word>,
    traces_rays: bool,
}

/// One entry point.
pub(super) struct Shader {
    pub(super) module: Rc<Module>,
    pub(super) file: String,
    pub(super) entry: String,
    pub(super) stage: ExecutionModel,
    pub(super) is_partner: bool,
    pub(super) traces_rays: bool,
    pub(super) function: Word,
    pub(super) interface: Vec<Word>,
    /// What its function mentions, and those that it calls.
    pub(super) mentions: HashSet<Word>,
}

pub(super) fn is_spirv(bytes: &[u8]) -> bool {
    bytes.starts_with(&MAGIC_NUMBER.to_le_bytes()) || bytes.starts_with(&MAGIC_NUMBER.to_be_bytes())
}

impl Module {
    pub(super) fn from_bytes(bytes: &[u8], specializations: &[(u32, String)]) -> Result<Module> {
        let (words, rest) = bytes.as_chunks();
        ensure!(rest.is_empty(), "its SPIR-V is cut off");
        let is_big_endian = bytes.starts_with(&MAGIC_NUMBER.to_be_bytes());
        let word = if is_big_endian { u32::from_be_bytes } else { u32::from_le_bytes };
        Module::new(words.iter().copied().map(word).collect(), specializations)
    }

    pub(super) fn new(words: Vec<u32>, specializations: &[(u32, String)]) -> Result<Module> {
        let mut module = Module::default();
        // rspirv panics on some operands that no valid module has.
        panic::catch_unwind(AssertUnwindSafe(|| parse_words(known(&words), &mut module)))
            .map_err(|_| anyhow!("its SPIR-V is damaged"))?
            .map_err(|error| anyhow!("its SPIR-V is damaged, or too new: {error}"))?;
        module.words = words;
        module.specialize(specializations)?;
        Ok(module)
    }

    pub(super) fn has_capability(&self, capability: Capability) -> bool {
        self.all(Op::Capability).any(|it| it.operands == [Operand::Capability(capability)])
    }

    pub(super) fn has_built_in(&self, built_in: BuiltIn) -> bool {
        self.decorations.values().flatten().any(|value| *value == Operand::BuiltIn(built_in))
    }

    pub(super) fn extensions(&self) -> impl Iterator<Item = &str> {
        self.all(Op::Extension).filter_map(|it| Some(it.operands.first()?.unwrap_literal_string()))
    }

    fn all(&self, opcode: Op) -> impl Iterator<Item = &Instruction> {
        self.globals.iter().filter(move |instruction| instruction.class.opcode == opcode)
    }

    fn definition(&self, id: Word) -> Option<&Instruction> {
        self.definitions.get(&id).map(|&index| &self.globals[index])
    }

    /// The definition of an operand. It has to come first, so following these always ends.
    fn operand(&self, of: &Instruction, index: usize) -> Option<&Instruction> {
        let defined = *self.definitions.get(&of.operands.get(index)?.id_ref_any()?)?;
        (defined < *self.definitions.get(&of.result_id?)?).then(|| &self.globals[defined])
    }

    /// Each global variable with its storage class and the type of its content.
    fn variables(&self) -> impl Iterator<Item = (Word, StorageClass, &Instruction)> {
        self.all(Op::Variable).filter_map(|variable| {
            let content = self.operand(self.definition(variable.result_type?)?, 1)?;
            Some((variable.result_id?, variable.operands.first()?.unwrap_storage_class(), content))
        })
    }

    fn is_decorated(&self, id: Word, member: Option<u32>, decoration: Decoration) -> bool {
        self.decorations.contains_key(&(id, member, decoration))
    }

    fn decoration(&self, id: Word, member: Option<u32>, kind: Decoration) -> Option<&Operand> {
        self.decorations.get(&(id, member, kind))?.as_ref()
    }

    fn decorated_number(&self, id: Word, member: Option<u32>, kind: Decoration) -> Option<u32> {
        literal(self.decoration(id, member, kind)?)
    }
}

/// The module without the capabilities and the instructions that are newer than rspirv, which would
/// refuse it whole. They declare no resource, and the driver still gets them.
fn known(words: &[u32]) -> Vec<u32> {
    const HEADER_WORDS: usize = 5;
    let (header, mut rest) = words.split_at(words.len().min(HEADER_WORDS));
    let mut kept = header.to_vec();
    while let Some((instruction @ [first, operands @ ..], after)) =
        rest.first().and_then(|first| rest.split_at_checked((first >> 16) as usize))
    {
        let is_known = match (Op::from_u32(first & 0xffff), operands) {
            (Some(Op::Capability), &[capability]) => Capability::from_u32(capability).is_some(),
            (opcode, _) => opcode.is_some(),
        };
        kept.extend(instruction.iter().filter(|_| is_known));
        rest = after;
    }
    kept.extend(rest);
    kept
}

fn literal(operand: &Operand) -> Option<u32> {
    match *operand {
        Operand::LiteralBit32(value) => Some(value),
        _ => None,
    }
}

/// rspirv's own loader refuses the global instructions of `NonSemantic` debug information.
impl Consumer for Module {
    fn initialize(&mut self) -> ParseAction {
        ParseAction::Continue
    }

    fn finalize(&mut self) -> ParseAction {
        ParseAction::Continue
    }

    fn consume_header(&mut self, _: ModuleHeader) -> ParseAction {
        ParseAction::Continue
    }

    fn consume_instruction(&mut self, instruction: Instruction) -> ParseAction {
        use Operand::{Decoration as Kind, IdRef, LiteralBit32};
        let (opcode, operands) = (instruction.class.opcode, instruction.operands.as_slice());
        match (opcode, instruction.result_id, operands, self.functions.last_mut()) {
            (Op::Function, Some(id), ..) => {
                self.functions.push(Function { id, mentions: HashSet::new(), traces_rays: false });
            }
            (.., Some(function)) => {
                function.mentions.extend(operands.iter().filter_map(Operand::id_ref_any));
                function.traces_rays |= opcode == Op::TraceRayKHR;
            }
            (Op::Decorate, _, [IdRef(id), Kind(kind), rest @ ..], _) => {
                self.decorations.insert((*id, None, *kind), rest.first().cloned());
            }
            (Op::MemberDecorate, _, [IdRef(id), LiteralBit32(at), Kind(kind), rest @ ..], _) => {
                self.decorations.insert((*id, Some(*at), *kind), rest.first().cloned());
            }
            (_, id, ..) => {
                self.definitions.extend(id.map(|id| (id, self.globals.len())));
                self.globals.push(instruction);
            }
        }
        ParseAction::Continue
    }
}

impl Shader {
    pub(super) fn all_in(module: &Rc<Module>, file: &str) -> Result<Vec<Shader>> {
        let shaders = module.all(Op::EntryPoint).map(|entry| Shader::new(module, file, entry));
        shaders.collect::<Option<_>>().context("its SPIR-V is cut off")
    }

    fn new(module: &Rc<Module>, file: &str, entry: &Instruction) -> Option<Shader> {
        use Operand::{ExecutionModel, IdRef, LiteralString};
        let [ExecutionModel(stage), IdRef(id), LiteralString(name), interface @ ..] =
            entry.operands.as_slice()
        else {
            return None;
        };
        let by_id: HashMap<_, _> = module.functions.iter().map(|it| (it.id, it)).collect();
        let mut pending = vec![*by_id.get(id)?];
        let (mut mentions, mut traces_rays) = (HashSet::new(), false);
        while let Some(function) = pending.pop() {
            traces_rays |= function.traces_rays;
            let new = function.mentions.iter().filter(|&&id| mentions.insert(id));
            pending.extend(new.filter_map(|id| by_id.get(id)));
        }
        Some(Shader {
            module: Rc::clone(module),
            file: file.to_owned(),
            entry: name.clone(),
            stage: *stage,
            is_partner: false,
            traces_rays,
            function: *id,
            interface: interface.iter().filter_map(Operand::id_ref_any).collect(),
            mentions,
        })
    }

    /// If it has the mode, the mode's number, or 0.
    pub(super) fn mode(&self, mode: ExecutionMode) -> Option<u32> {
        let start = [Operand::IdRef(self.function), Operand::ExecutionMode(mode)];
        let mut modes = self.module.all(Op::ExecutionMode);
        let rest = modes.find_map(|it| it.operands.strip_prefix(&start))?;
        Some(rest.first().and_then(literal).unwrap_or(0))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_capability_and_an_instruction_from_the_future_are_passed_on() {
        let capability = |number| [2 << 16 | Op::Capability as u32, number];
        let header = [MAGIC_NUMBER, 0x1_0600, 0, 1, 0];
        let words =
            [&header[..], &capability(65_000), &[1 << 16 | 65_000], &capability(1)].concat();
        let module = Module::new(words.clone(), &[]).unwrap();
        assert!(module.has_capability(Capability::Shader) && module.words == words);
    }
}
