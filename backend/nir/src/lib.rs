//! What a shader means: typed NIR, its passes, and its evaluation. It knows no instruction set.
//!
//! NIR that a driver has already lowered passes through as it is, so that our code can be compared
//! with the driver's. Anything else is also simplified afterwards, as a driver would.

pub mod bases;
mod builder;
mod callees;
mod cfg;
mod compare;
mod compiled;
pub mod components;
mod convention;
mod dead_code;
mod divergence;
mod edit;
mod error;
pub mod eval;
mod expand;
mod fragment;
mod import;
pub mod interpreter;
mod intrinsics;
pub mod invocation;
pub mod line_status;
mod locals;
mod numbering;
mod options;
mod origin;
mod outputs;
mod phis;
mod print;
mod program;
mod repair;
mod retry;
mod simplify;
mod texture;
mod texture_shapes;
pub mod validate;

use ir_syntax::ir::Shader;
use ir_syntax::ops::{TexOp, TexSource};

pub use builder::{Builder, Operand, Rewrite, rewrite};
pub use callees::Callees;
pub use compiled::peak::Viewpoint;
pub use compiled::*;
pub use convention::{Callee, Param};
pub use divergence::divergence;
pub use edit::Cursor;
pub use error::Error;
pub use expand::is_move;
pub use import::{explicit_stride, stage};
pub use ir_syntax::decode::{
    Access, AtomicOp, FloatControls, Indices, InterpMode, Modes, Scope, Semantics, slots,
};
pub use options::{AluShape, Lowering};
pub use origin::Origin;
pub use program::*;
pub use texture_shapes::{TextureShape, texture_shapes};

/// The shader's entry point in SSA form, without dead code, with its divergence marked and its
/// loops closed.
///
/// What cannot be lowered is [`Operation::Opaque`], with a reason in [`Program::unsupported`].
pub fn lower(shader: &Shader, options: &Lowering, poll: &dyn Fn()) -> Result<Program, Error> {
    let import::Imported { mut program, is_fragment, mut lowered } =
        import::import(shader, options, poll)?;
    forget_unread_indices(&mut program);
    bases::separate(&mut program);
    lowered |= outputs::gather(&mut program);
    repair::repair(&mut program);
    if program.local_count() > 0 {
        locals::promote(&mut program, unwritten(is_fragment), poll);
    }
    let mut passes = Passes { program: &mut program, poll };
    passes.run("SSA construction", phis::remove_trivial)?;
    passes.run("dead code", dead_code::remove)?;
    lowered |= passes.run("intrinsics, textures and vectors", |program| {
        rewrite(program, |b, instr| match b.program[instr].op {
            Operation::Alu(..) => expand::split_vector(b, instr, options),
            Operation::Intrinsic(intrinsic, _) if (options.keeps)(intrinsic) => Rewrite::Keep,
            Operation::Intrinsic(..) => intrinsics::modernize(b, instr),
            Operation::Tex(_) => texture::lower(b, instr, options, shader.dialect.ssa_names),
            _ => Rewrite::Keep,
        })
    })?;
    lowered |= passes.run("non-uniform resources", retry::lower)?;
    lowered |= passes.run("vector phis", |program| phis::split_vectors(program, options))?;
    if lowered {
        passes.tidy()?;
    }
    if passes.run("opcodes", |program| expand::expand(program, options))? || lowered {
        passes.tidy()?;
    }
    if passes.run("divergence", divergence::analyze)? {
        passes.run("vector phis after loops", |program| phis::split_vectors(program, options))?;
    }
    Ok(program)
}

/// The entry point in SSA form, with only what a [`Program`] cannot express lowered: calls,
/// returns, `continue` constructs, registers, source modifiers and variables. Dead code stays.
pub fn copy(shader: &Shader) -> Result<Program, Error> {
    let import::Imported { mut program, is_fragment, .. } =
        import::import(shader, &Lowering::NONE, &|| ())?;
    program.restore_ssa_with(unwritten(is_fragment));
    // Old releases gave a `tex` outside fragment shaders its level without renaming it.
    for instr in &mut program.instrs {
        if let Operation::Tex(tex) = &mut instr.op
            && tex.op == TexOp::tex
            && tex.position(TexSource::lod).is_some()
        {
            tex.op = TexOp::txl;
        }
    }
    Ok(program)
}

/// What no back end reads must not keep two loads from merging.
fn forget_unread_indices(program: &mut Program) {
    for instr in &mut program.instrs {
        if let (Operation::Intrinsic(_, indices), Some(_)) = (&mut instr.op, instr.dest) {
            (indices.io_qualifiers, indices.words) = Default::default();
        }
    }
}

/// What a register or a variable holds before the text assigns it.
fn unwritten(is_fragment: bool) -> Operation {
    if is_fragment { Operation::Argument } else { Operation::Undef }
}

struct Passes<'a> {
    program: &'a mut Program,
    poll: &'a dyn Fn(),
}

impl Passes<'_> {
    fn run<T>(&mut self, name: &str, pass: impl FnOnce(&mut Program) -> T) -> Result<T, Error> {
        (self.poll)();
        let result = pass(self.program);
        if cfg!(debug_assertions)
            && let Some(problem) = validate::problems(self.program).first()
        {
            return Err(Error::new(format!("internal error after the pass `{name}`: {problem}")));
        }
        Ok(result)
    }

    fn tidy(&mut self) -> Result<(), Error> {
        self.run("simplification", simplify::simplify)?;
        self.run("value numbering", simplify::number_values)?;
        self.run("trivial phis", phis::remove_trivial)?;
        self.run("dead code", dead_code::remove)?;
        if self.run("empty ifs", dead_code::remove_empty_ifs)? {
            self.run("dead code", dead_code::remove)?;
        }
        Ok(())
    }
}
