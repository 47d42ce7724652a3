//! The layer below parsing: lines, their log prefixes, and what kind of NIR each begins like.

mod cursor;
mod head;
mod kind;
mod lines;
mod prefix;

pub(crate) use cursor::{Cursor, is_word_byte};
pub(crate) use head::{Head, PrintedType};
pub(crate) use kind::{Kind, classify};
pub(crate) use lines::{Lines, has_entity, line_range};
pub(crate) use prefix::{Prefix, find_nir};
