//! The varyings that a user limits a rewrite to.

use std::str::FromStr;

use ir_syntax::decode::slots::{PATCH0, Space};

/// A set of varying slots up to `VAR31`, read from a list such as `VAR0,VAR2`. The default has them
/// all.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Varyings(u64);

impl Varyings {
    /// Patch varyings and 16-bit slots are in every set.
    pub(super) fn contains(self, slot: u32) -> bool {
        slot >= PATCH0 || self.0 >> slot & 1 != 0
    }
}

impl Default for Varyings {
    fn default() -> Self {
        Varyings(u64::MAX)
    }
}

impl FromStr for Varyings {
    type Err = String;

    fn from_str(list: &str) -> Result<Self, String> {
        let mut names = list.split(',').map(str::trim).filter(|name| !name.is_empty());
        names.try_fold(Varyings(0), |set, name| {
            match Space::Varying.number(&name.to_ascii_uppercase()) {
                Some(slot @ ..PATCH0) => Ok(Varyings(set.0 | 1 << slot)),
                _ => Err(format!(
                    "`{name}` is no varying slot from POS to VAR31; \
                     write VAR2, VARYING_SLOT_VAR2 or 34"
                )),
            }
        })
    }
}
