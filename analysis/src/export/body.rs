//! A function's control flow, its phis, and the names of its values.

use ir_syntax::ir::{
    BlockId, CfNode, Dest, FunctionId, If, InstrId, InstrKind, Jump, Loop, Role, Span, Src, ValueId,
};
use rustc_hash::{FxHashMap, FxHashSet};

use super::helpers::Helper;
use super::{Attempt, Writer};
use crate::markdown::join;
use crate::reduce::{own_jumps, visit};

const OLD_SYNTAX: &str =
    "today's Mesa has no such registers or modifiers; `rewrite modernize` converts the dump";

/// A phi can be given its sources only when all their blocks are built.
#[derive(Default)]
struct Phis {
    /// Those that need not wait, since they join the two sides of an `if`.
    of_branches: FxHashSet<InstrId>,
    /// The blocks that the waiting phis name.
    preds: FxHashSet<BlockId>,
    /// What finishes them.
    lines: Vec<String>,
}

impl<'a> Writer<'a> {
    pub(super) fn function_body(&mut self, id: FunctionId) {
        let (shader, function) = (self.shader, &self.shader[id]);
        let is_straight = function.body.len() == 1
            && function.elisions.is_empty()
            && function.impl_name.is_none();
        if !(function.is_whole || is_straight || function.body.is_empty()) {
            let line = self.parsed.line_around(function.span.start);
            return self.refusals.push((line, "part of this function is missing".into()));
        }
        self.variables(Some(id));
        let mut phis = Phis::default();
        let mut ends_branch = FxHashMap::default();
        visit(&function.body, None, &mut |node, within| {
            let follows_branch =
                ends_branch.insert(within, matches!(node, CfNode::If(_))) == Some(true);
            let CfNode::Block(block) = *node else { return };
            let own = shader[block].instr_ids().filter(|&it| shader[it].kind == InstrKind::Phi);
            for phi in own {
                match shader.srcs(phi) {
                    [_, _] if follows_branch => _ = phis.of_branches.insert(phi),
                    sources => phis.preds.extend(sources.iter().filter_map(pred)),
                }
            }
        });
        self.nodes(&function.body, None, &mut phis);
        if !phis.lines.is_empty() {
            self.paragraph();
        }
        phis.lines.iter().for_each(|line| self.line(line));
    }

    /// `continued` is the loop whose body this is, if it is given a `continue` construct.
    fn nodes(&mut self, list: &'a [CfNode], mut continued: Option<&'a Loop>, phis: &mut Phis) {
        for (at, node) in list.iter().enumerate() {
            match node {
                CfNode::Block(block) => {
                    self.block(*block, continued.take(), phis);
                    // Inserting a loop replaces an empty block before it.
                    if phis.preds.contains(block)
                        && !matches!(list.get(at + 1), Some(CfNode::Loop(_)))
                    {
                        self.line(format!(
                            "nir_block *{} = nir_cursor_current_block(b->cursor);",
                            self.block_name(*block)
                        ));
                    }
                }
                CfNode::If(branch) => {
                    self.branch(branch, phis);
                }
                CfNode::Loop(repeat) => {
                    let before = if let Some(CfNode::Block(it)) = list[..at].last() {
                        Some(*it)
                    } else {
                        None
                    };
                    self.repeat(repeat, before.filter(|it| phis.preds.contains(it)), phis);
                }
            }
        }
    }

    fn nested(&mut self, list: &'a [CfNode], continued: Option<&'a Loop>, phis: &mut Phis) {
        self.depth += 1;
        self.nodes(list, continued, phis);
        self.depth -= 1;
    }

    fn branch(&mut self, branch: &'a If, phis: &mut Phis) {
        let hints = [
            ("don't flatten", "dont_flatten"),
            ("flatten", "flatten"),
            ("divergent always taken", "divergent_always_taken"),
        ];
        let control = self
            .hint(branch.instr, &hints)
            .map(|it| format!("->control = nir_selection_control_{it}"));
        self.attempt(self.shader[branch.instr].span, |writer| {
            let condition = writer.operands(branch.instr)?.concat();
            writer.line(format!("nir_push_if(b, {condition}){};", control.unwrap_or_default()));
            Ok(())
        });
        self.nested(&branch.then_body, None, phis);
        let is_idle = |node: &CfNode| matches!(node, CfNode::Block(it) if self.shader[*it].instrs.is_empty() && !phis.preds.contains(it));
        if !branch.else_body.iter().all(is_idle) {
            self.line("nir_push_else(b, NULL);");
            self.nested(&branch.else_body, None, phis);
        }
        self.line("nir_pop_if(b, NULL);");
    }

    fn repeat(&mut self, repeat: &'a Loop, before: Option<BlockId>, phis: &mut Phis) {
        let (shader, name) = (self.shader, loop_name(repeat));
        self.line(format!("nir_loop *{name} = nir_push_loop(b);"));
        if let Some(hint) =
            self.hint(repeat.instr, &[("don't unroll", "dont_unroll"), ("unroll", "unroll")])
        {
            self.line(format!("{name}->control = nir_loop_control_{hint};"));
        }
        let continues = own_jumps(shader, &repeat.body)
            .iter()
            .any(|&it| shader[it].kind == InstrKind::Jump(Jump::Continue));
        let lacks_construct = continues && repeat.continue_body.is_empty();
        if lacks_construct {
            let assumption = "this loop has an empty `continue` construct, without which today's Mesa allows no `continue`";
            self.assume(shader[repeat.instr].span, assumption.into());
        }
        if continues || !repeat.continue_body.is_empty() {
            self.line(format!("nir_loop_add_continue_construct({name});"));
        }
        if let Some(block) = before.map(|it| self.block_name(it)) {
            self.line(format!(
                "nir_block *{block} = nir_cf_node_as_block(nir_cf_node_prev(&{name}->cf_node));"
            ));
        }
        self.nested(&repeat.body, lacks_construct.then_some(repeat), phis);
        if !repeat.continue_body.is_empty() {
            self.line(format!("b->cursor = nir_before_cf_list(&{name}->continue_list);"));
            self.nested(&repeat.continue_body, None, phis);
        }
        self.line(format!("nir_pop_loop(b, {name});"));
    }

    /// The name for the first of the words that the comment on an instruction's line has.
    fn hint(&self, instr: InstrId, words: &[(&str, &'static str)]) -> Option<&'static str> {
        let (_, comment) = self.line_of(instr).rsplit_once("// ")?;
        words.iter().find(|(word, _)| comment.starts_with(word)).map(|it| it.1)
    }

    /// From the instruction on, with its comment.
    pub(super) fn line_of(&self, instr: InstrId) -> &'a str {
        let span = self.shader[instr].span;
        self.parsed.source(Span { start: span.start, ..self.parsed.line_around(span.end) })
    }

    fn block(&mut self, block: BlockId, continued: Option<&'a Loop>, phis: &mut Phis) {
        for instr in self.shader[block].instr_ids() {
            self.attempt(self.shader[instr].span, |writer| match &writer.shader[instr].kind {
                _ if matches!(writer.shader[instr].dest, Dest::Register(_)) => {
                    Err(OLD_SYNTAX.into())
                }
                InstrKind::Alu(alu) if alu.saturate.is_some() => Err(OLD_SYNTAX.into()),
                InstrKind::Alu(alu) => writer.alu(instr, alu),
                InstrKind::Const(numbers) => writer.constant(instr, &writer.shader[*numbers]),
                InstrKind::Undef => {
                    let call = format!("{}({})", writer.helper(Helper::Undef), writer.size(instr)?);
                    writer.define(instr, &call);
                    Ok(())
                }
                InstrKind::Intrinsic(intrinsic, indices) => {
                    writer.intrinsic(instr, *intrinsic, &writer.shader[*indices])
                }
                InstrKind::Tex(tex) => writer.texture(instr, tex),
                InstrKind::Deref(deref) => writer.deref(instr, deref),
                InstrKind::Phi => writer.phi(instr, continued, phis),
                InstrKind::Call(callee) => writer.call(instr, *callee),
                InstrKind::Jump(Jump::Goto(_) | Jump::GotoIf { .. }) => {
                    Err("unstructured control flow is not supported".into())
                }
                InstrKind::Jump(_) => {
                    let kind = super::c::enumerator(
                        "nir_jump_",
                        writer.parsed.source(writer.shader[instr].op_span),
                    )?;
                    writer.line(format!("nir_jump(b, {kind});"));
                    Ok(())
                }
                InstrKind::ParallelCopy { .. } => {
                    Err("today's Mesa no longer has such parallel copies".into())
                }
                _ => Err(format!(
                    "`{}` is not known",
                    writer.parsed.source(writer.shader[instr].op_span)
                )),
            });
        }
    }

    fn phi(&mut self, instr: InstrId, continued: Option<&Loop>, phis: &mut Phis) -> Attempt<()> {
        let shader = self.shader;
        let source = |src: &Src| {
            Ok((pred(src).ok_or("a block of this phi is missing")?, self.operand(src)?))
        };
        let mut sources: Vec<_> = shader.srcs(instr).iter().map(source).collect::<Attempt<_>>()?;
        sources.sort();
        if let (true, [(_, then), (_, otherwise)]) =
            (phis.of_branches.contains(&instr), &sources[..])
        {
            self.define(instr, &format!("nir_if_phi(b, {then}, {otherwise})"));
            return Ok(());
        }
        let value = shader
            .dest_value(instr)
            .filter(|_| !sources.is_empty())
            .ok_or("this phi has no sources")?;
        let name = format!("phi{}", shader[value].number);
        let creation = format!("{}({})", self.helper(Helper::CreatePhi), self.size(instr)?);
        self.line(format!("nir_phi_instr *{name} = {creation};"));
        if self.is_read(value) {
            self.define(instr, &format!("&{name}->def"));
        }
        let finish = self.helper(Helper::FinishPhi);
        let mut sources: Vec<_> = sources
            .iter()
            .map(|(it, value)| format!("{{{}, {value}}}", self.block_name(*it)))
            .collect();
        if let (Some(repeat), 2..) = (continued, sources.len()) {
            // The ways back meet in the construct first.
            phis.lines.push(format!("nir_phi_instr *next_{name} = {creation};"));
            phis.lines
                .push(format!("{finish}(next_{name}, {{{}}});", join(sources.drain(1..), ", ")));
            sources.push(format!(
                "{{nir_loop_first_continue_block({}), &next_{name}->def}}",
                loop_name(repeat)
            ));
        }
        phis.lines.push(format!("{finish}({name}, {{{}}});", join(sources, ", ")));
        Ok(())
    }

    fn block_name(&self, block: BlockId) -> String {
        format!("b{}", self.shader[block].label.map_or(block.0, |(number, _)| number))
    }

    /// `components, bits` of an instruction's result.
    pub(super) fn size(&self, instr: InstrId) -> Attempt<String> {
        let value = &self.shader[self.shader.dest_value(instr).ok_or("it has no result")?];
        Ok(format!("{}, {}", value.components, value.bits))
    }

    pub(super) fn is_read(&self, value: ValueId) -> bool {
        !self.cx.uses(value).is_empty() || self.indexing.contains(&value)
    }

    pub(super) fn is_deref(&self, value: ValueId) -> bool {
        self.shader[value]
            .def
            .is_some_and(|def| matches!(self.shader[def].kind, InstrKind::Deref(_)))
    }

    /// A `nir_def *`, or for a deref a `nir_deref_instr *`.
    pub(super) fn value_name(&self, value: ValueId) -> String {
        format!("{}{}", if self.is_deref(value) { "deref" } else { "v" }, self.shader[value].number)
    }

    /// A statement that makes an instruction, and names its result if anything reads that.
    pub(super) fn define(&mut self, instr: InstrId, call: &str) {
        match self.shader.dest_value(instr).filter(|&value| self.is_read(value)) {
            Some(value) => {
                let ty = if self.is_deref(value) { "nir_deref_instr" } else { "nir_def" };
                self.line(format!("{ty} *{} = {call};", self.value_name(value)));
            }
            None => self.line(format!("{call};")),
        }
    }

    /// As a `nir_def *`, without its swizzle.
    pub(super) fn operand(&self, src: &Src) -> Attempt<String> {
        let value = src.value().filter(|_| !src.negate && !src.abs).ok_or(OLD_SYNTAX)?;
        match self.value_name(value) {
            _ if self.shader[value].def.is_none() => {
                Err(format!("`{}` is not defined here", self.parsed.value_name(value)))
            }
            name if self.is_deref(value) => Ok(format!("&{name}->def")),
            name => Ok(name),
        }
    }

    pub(super) fn operands(&self, instr: InstrId) -> Attempt<Vec<String>> {
        self.shader.srcs(instr).iter().map(|src| self.operand(src)).collect()
    }
}

fn pred(src: &Src) -> Option<BlockId> {
    if let Role::Pred(block) = src.role { block.id } else { None }
}

fn loop_name(repeat: &Loop) -> String {
    format!("loop{}", repeat.instr.0)
}
