//! An opcode's name says what it does and to which types: `v_mad_u32_u24` is `mad` from `u24` to
//! `u32`.

use crate::Op;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Class {
    Unsigned,
    Signed,
    Float,
}

#[derive(Clone, Copy, Debug)]
pub struct Type {
    pub class: Class,
    pub bits: u8,
}

impl Type {
    pub const WORD: Type = Type { class: Class::Unsigned, bits: 32 };

    fn parse(word: &str) -> Option<Type> {
        let (letter, digits) = word.split_at_checked(1)?;
        let class = match letter {
            "b" | "u" => Class::Unsigned,
            "i" => Class::Signed,
            "f" => Class::Float,
            _ => return None,
        };
        Some(Type { class, bits: digits.parse().ok()? })
    }
}

pub struct Name {
    /// The words that are neither the unit nor a type.
    pub stem: String,
    pub result: Type,
    pub source: Type,
}

impl Name {
    pub fn of(op: Op) -> Name {
        let name = op.name();
        let prefix =
            ["v_pk_", "v_s_", "s_buffer_"].into_iter().find_map(|prefix| name.strip_prefix(prefix));
        let words = prefix.or_else(|| Some(name.split_once('_')?.1)).unwrap_or(name).split('_');
        let mut types = words.clone().filter_map(Type::parse);
        let result = types.next().unwrap_or(Type::WORD);
        let stem = words.filter(|word| Type::parse(word).is_none()).collect::<Vec<_>>().join("_");
        Name { stem, result, source: types.next_back().unwrap_or(result) }
    }
}
