//! Calls to other shaders of a pipeline, and the parameters of a shader that is called so.

use ir_syntax::ir::{InstrId, Symbol};
use ir_syntax::ops::{IndexKind, Intrinsic};

use super::{Importer, Refusal};
use crate::{Callee, Indices, Operation, Param, Src, Value};

impl Importer<'_> {
    /// `None` unless the line is an indirect call with a signature that a back end knows.
    pub(super) fn call_shader(&mut self, id: InstrId, name: Symbol) -> Option<Result<(), Refusal>> {
        let shader = self.shader;
        // The pointer comes last, and the first two arguments say the same.
        let (_, arguments) = shader.srcs(id).split_last().filter(|_| self.options.calls)?;
        let mut declared = shader.functions.iter().filter(|it| it.name == Some(name));
        let function = declared.find(|it| it.params.len() == arguments.len())?;
        let params = Param::list(&function.params)?;
        Some(self.pass(arguments, Callee { name: shader[name].to_owned(), params }))
    }

    fn pass(&mut self, arguments: &[ir_syntax::ir::Src], callee: Callee) -> Result<(), Refusal> {
        let mut srcs = crate::Srcs::new();
        for (argument, param) in arguments.iter().zip(&callee.params) {
            let value = self.operand(argument)?;
            self.require_size(value, param)?;
            srcs.push(Src::from(value));
        }
        self.b.effect(Operation::Call(Box::new(callee)), srcs);
        Ok(())
    }

    /// A parameter that the shader's caller has left in registers.
    pub(super) fn receive(
        &mut self,
        id: InstrId,
        mut indices: Indices,
        position: usize,
    ) -> Result<Option<Value>, Refusal> {
        let param = *self.b.program.params.get(position).ok_or("there is no such parameter")?;
        indices.numbers.push((IndexKind::divergent, (!param.is_uniform).into()));
        let value = self.copy_intrinsic(id, Intrinsic::load_param, indices, &[])?;
        value.map_or(Ok(()), |value| self.require_size(value, &param))?;
        Ok(value)
    }

    fn require_size(&self, value: Value, param: &Param) -> Result<(), Refusal> {
        let info = self.b.program[value];
        match (info.bits, info.components) == (param.bits, param.components) {
            true => Ok(()),
            false => Err("a value does not have the size of its parameter".into()),
        }
    }
}
