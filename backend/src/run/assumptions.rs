//! A run must not rest on something that the text does not say.

use ir_syntax::ir::Shader;

use crate::Error;

/// Refuses a shader whose result would depend on a guess.
pub(crate) fn refuse_guesses(shader: &Shader) -> Result<(), Error> {
    // The interpreter runs some shaders that cannot be compiled, and the compiler reports those
    // itself.
    let assumed = nir::copy(shader).map_or(Vec::new(), |program| program.assumed);
    match assumed.into_iter().find(|it| it.decides_result) {
        Some(guess) => Err(Error::at(
            guess.origin,
            format!("the result would be a guess, as {}", guess.reason),
        )),
        None => Ok(()),
    }
}
