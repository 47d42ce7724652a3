//! How large a shader may be. Past a limit the parser reports one error and reads no further.

/// Bytes in one section of a log: a shader and the text up to the next.
pub const MAX_SHADER_BYTES: usize = 1 << 30;
/// Bytes in one line of NIR. Other lines may be longer.
pub const MAX_LINE_BYTES: usize = 4 << 20;
/// `if` and `loop` constructs inside each other. Code that walks a function's body may recurse this
/// deep.
pub const MAX_DEPTH: usize = 1000;
/// Values in one shader.
pub const MAX_VALUES: usize = 2_000_000;
/// Lines of NIR in one shader.
pub const MAX_LINES: usize = 4_000_000;
/// Errors in one shader.
pub const MAX_ERRORS: usize = 10_000;
/// Bytes in one section of a log that is read as a stream. The rest starts another section.
pub const MAX_STREAMED_BYTES: usize = 128 << 20;
