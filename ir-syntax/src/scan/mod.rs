//! The layer below parsing: lines, their log prefixes, and what kind of NIR each begins like.

mod chatter;
mod cursor;
mod head;
mod kind;
mod lines;
mod prefix;
mod quotes;

pub(crate) use chatter::{
    crash_message, is_chatter, is_log_level, is_tagged_message, lines_with_a_lack,
    starts_crash_message,
};
pub(crate) use cursor::{Cursor, is_word_byte};
pub(crate) use head::{Head, PrintedType};
pub(crate) use kind::{Kind, classify, starts_operation};
pub(crate) use lines::{Lines, has_entity, line_range};
pub(crate) use prefix::{Prefix, find_mentioned, find_nir};
pub(crate) use quotes::{closes_at, is_escaped_dump};
