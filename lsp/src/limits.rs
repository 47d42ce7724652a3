//! The bounds that the command line and the server share.

/// The largest file or document that is read.
pub(crate) const MAX_FILE_BYTES: u64 = 2 << 30;

/// The stack of every thread that analyses NIR: enough for the deepest nesting that the parser
/// accepts.
pub(crate) const STACK_BYTES: usize = 16 << 20;

/// The largest GLSL or HLSL file that is shown.
pub(crate) const MAX_SOURCE_BYTES: u64 = 16 << 20;

/// The largest member of an archive that is read.
pub(crate) const MAX_MEMBER_BYTES: u64 = 256 << 20;
