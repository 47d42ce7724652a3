//! What a chip can do, as named questions, so that no other code has to compare generations.
//!
//! A question is asked of the least that settles it: a `Gfx`, a `Chip` or a `Machine`.

mod selection;
