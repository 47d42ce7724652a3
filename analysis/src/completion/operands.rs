//! Completes what the shader defines: the values that dominate the cursor and fit, and other names.

use ir_syntax::cfg::Cfg;
use ir_syntax::ir::{BlockId, FunctionId, InstrKind, Value, ValueId};
use ir_syntax::ops::{AluOp, Components};

use super::context::{Context, List, Operation};
use super::{Completion, CompletionKind};
use crate::markdown::printable;
use crate::parsed::Parsed;
use crate::signatures::{alu_info, intrinsic_info};

/// Typing a digit finds the ones that are further away.
const MAX_VALUES: usize = 100;

/// What an operand must be; 0 allows any number.
#[derive(Clone, Copy, Default)]
struct Wanted {
    bits: u8,
    components: u8,
    deref: bool,
}

impl Wanted {
    fn accepts(self, parsed: &Parsed, value: &Value) -> bool {
        let matches = |wanted: u8, actual: u8| wanted == 0 || actual == 0 || wanted == actual;
        let is_deref =
            || value.def.is_some_and(|def| matches!(parsed.shader[def].kind, InstrKind::Deref(_)));
        matches(self.bits, value.bits)
            && matches(self.components, value.components)
            && (!self.deref || is_deref())
    }
}

/// The cursor's place in its function.
struct Scope<'a> {
    parsed: &'a Parsed,
    function: FunctionId,
    cfg: Cfg,
    block: BlockId,
    line_start: u32,
    typed: &'a str,
}

pub(super) fn complete(
    parsed: &Parsed,
    context: &Context,
    operation: Operation,
    list: &List,
) -> Vec<Completion> {
    let Some(scope) = Scope::new(parsed, context) else { return Vec::new() };
    let position = list.finished.len();
    let starts_operand = list.current.trim_start_matches('-').trim_start_matches("abs(").is_empty();
    let wanted = match operation {
        Operation::Phi => return scope.phi_source(context, list),
        Operation::DerefVar if list.current == "&" => return scope.variables(),
        Operation::Call if position == 0 && list.current.is_empty() => return functions(parsed),
        Operation::Goto if list.current.is_empty() || list.current.ends_with("else") => {
            return scope.blocks();
        }
        Operation::DerefPath if list.current.ends_with(['&', '[', '*', ')']) => {
            Wanted { components: 1, deref: list.current.ends_with(['&', '*']), ..Wanted::default() }
        }
        Operation::Goto => Wanted { bits: 1, components: 1, deref: false },
        Operation::Call => Wanted::default(),
        Operation::DerefVar | Operation::DerefPath => return Vec::new(),
        _ if !starts_operand => return Vec::new(),
        Operation::If => Wanted { components: 1, bits: scope.condition_bits(), deref: false },
        Operation::Alu(op) => match scope.alu_bits(op, context, list) {
            Some(bits) => Wanted { bits, ..Wanted::default() },
            None => return Vec::new(),
        },
        Operation::Intrinsic(op) => {
            match intrinsic_info(op, parsed.shader.dialect).sources.get(position) {
                Some(source) => Wanted {
                    components: if let Components::Fixed(count) = source.components {
                        count
                    } else {
                        0
                    },
                    deref: source.name == "deref",
                    bits: 0,
                },
                None => return Vec::new(),
            }
        }
        Operation::Texture(_) | Operation::Other => Wanted::default(),
    };
    let mut found = scope.values(wanted, scope.block, scope.line_start);
    found.extend(scope.registers(wanted));
    found
}

fn functions(parsed: &Parsed) -> Vec<Completion> {
    let names = parsed.shader.functions.iter().filter_map(|function| function.name);
    names.map(|name| Completion::new(CompletionKind::Function, &parsed.shader[name], "")).collect()
}

impl<'a> Scope<'a> {
    fn new(parsed: &'a Parsed, context: &Context<'a>) -> Option<Self> {
        let (shader, offset) = (&parsed.shader, context.word.start);
        let function = parsed.function_near(offset)?;
        let block = match parsed.instr_on_line(offset) {
            Some(instr) => shader[instr].block,
            None => {
                shader[function].block_ids().rfind(|&block| shader[block].span.start <= offset)?
            }
        };
        let (cfg, line_start) = (Cfg::new(shader, function), parsed.line_around(offset).start);
        Some(Scope { parsed, function, cfg, block, line_start, typed: context.typed })
    }

    /// The values that are there at `offset` in `block`, the nearest first.
    fn values(&self, wanted: Wanted, block: BlockId, offset: u32) -> Vec<Completion> {
        let shader = &self.parsed.shader;
        let mut usable: Vec<_> = shader[self.function]
            .value_ids()
            .filter_map(|value| Some((value, &shader[shader[value].def?])))
            .filter(|(_, def)| match self.cfg.is_reachable(block) && def.block != block {
                true => self.cfg.dominates(def.block, block),
                false => def.span.start < offset,
            })
            .filter(|&(value, _)| {
                wanted.accepts(self.parsed, &shader[value]) && self.matches_typed(value)
            })
            .collect();
        usable.sort_by_key(|(_, def)| {
            def.span.start.abs_diff(offset.min(self.parsed.text.len() as u32))
        });
        let nearest = usable.into_iter().take(MAX_VALUES).map(|(value, def)| {
            Completion::new(
                CompletionKind::Value,
                self.parsed.value_name(value),
                self.parsed.compact(def.span),
            )
        });
        nearest.collect()
    }

    fn matches_typed(&self, value: ValueId) -> bool {
        let digits = |name: &'a str| name.trim_start_matches(|c: char| !c.is_ascii_digit());
        digits(self.parsed.value_name(value)).starts_with(digits(self.typed))
    }

    fn registers(&self, wanted: Wanted) -> impl Iterator<Item = Completion> {
        let registers = self
            .parsed
            .shader
            .registers
            .iter()
            .filter(|register| register.function == self.function);
        let usable = registers.filter(move |register| {
            !wanted.deref && (wanted.bits == 0 || [0, wanted.bits].contains(&register.bits))
        });
        usable.map(|register| {
            Completion::new(CompletionKind::Register, format!("r{}", register.number), "register")
        })
    }

    fn variables(&self) -> Vec<Completion> {
        let shader = &self.parsed.shader;
        let visible = shader
            .variables
            .iter()
            .filter(|variable| variable.function.is_none_or(|owner| owner == self.function));
        let completions = visible.map(|variable| {
            let detail = printable(&format!(
                "{} {}",
                &shader[variable.mode], &shader[shader[variable.ty].name]
            ));
            Completion::new(CompletionKind::Variable, &shader[variable.name], detail)
        });
        completions.collect()
    }

    fn blocks(&self) -> Vec<Completion> {
        let blocks = self.parsed.shader[self.function].block_ids();
        let labelled = blocks.filter(|&block| self.parsed.shader[block].label.is_some());
        labelled
            .map(|block| {
                Completion::new(CompletionKind::Block, self.parsed.block_name(block), "block")
            })
            .collect()
    }

    /// The names of the block's predecessors, and the blocks where the text has them. In a
    /// fragment, only Mesa's comment knows them all.
    fn predecessors(&self) -> Vec<(String, Option<BlockId>)> {
        let shader = &self.parsed.shader;
        match shader[self.block].printed_preds.as_ref().filter(|_| !shader[self.function].is_whole)
        {
            Some(printed) => {
                let preds = shader[printed.blocks].iter();
                preds.map(|pred| (self.parsed.source(pred.span).to_owned(), pred.id)).collect()
            }
            None => {
                let labelled =
                    self.cfg.preds(self.block).iter().filter(|&&pred| shader[pred].label.is_some());
                labelled.map(|&pred| (self.parsed.block_name(pred), Some(pred))).collect()
            }
        }
    }

    /// A predecessor that the phi lacks, or after one the values that reach its end.
    fn phi_source(&self, context: &Context, list: &List) -> Vec<Completion> {
        let names = |piece: &str, name: &str| piece.split(':').next() == Some(name);
        let mut preds = self.predecessors().into_iter();
        if list.current.is_empty() {
            let lacking =
                preds.filter(|(name, _)| !list.finished.iter().any(|piece| names(piece, name)));
            return lacking
                .map(|(name, _)| Completion::new(CompletionKind::Block, name + ": ", "block"))
                .collect();
        }
        let wanted = Wanted { bits: context.dest_bits.unwrap_or(0), ..Wanted::default() };
        let named =
            preds.find(|(name, _)| list.current.ends_with(':') && names(list.current, name));
        let pred = named.and_then(|(_, pred)| pred);
        pred.map_or_else(Vec::new, |pred| {
            self.values(wanted, pred, self.parsed.shader[pred].span.end)
        })
    }

    /// Drivers that lower booleans to 32 bits leave no 1-bit values to branch on.
    fn condition_bits(&self) -> u8 {
        u8::from(self.parsed.shader.values.iter().any(|value| value.bits == 1))
    }

    /// The operand's own size, or the one that all open sizes of the instruction share. `None` past
    /// the last.
    fn alu_bits(&self, op: AluOp, context: &Context, list: &List) -> Option<u8> {
        let info = alu_info(op, self.parsed.shader.dialect);
        let fixed = info.inputs.get(list.finished.len())?.ty.bits;
        let of_dest = context.dest_bits.filter(|_| info.output.bits == 0);
        let mut open =
            info.inputs.iter().zip(&list.finished).filter(|(input, _)| input.ty.bits == 0);
        let of_earlier = open.find_map(|(_, operand)| self.bits_of(operand));
        Some(
            [Some(fixed), of_dest, of_earlier]
                .into_iter()
                .flatten()
                .find(|&bits| bits != 0)
                .unwrap_or(0),
        )
    }

    fn bits_of(&self, operand: &str) -> Option<u8> {
        let digits =
            operand.split_once(['%', '_'])?.1.split(|c: char| !c.is_ascii_digit()).next()?;
        let (shader, number) = (&self.parsed.shader, digits.parse::<u32>().ok()?);
        shader[self.function]
            .value_ids()
            .map(|value| &shader[value])
            .find(|value| value.number == number)
            .map(|value| value.bits)
    }
}
