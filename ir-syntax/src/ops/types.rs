//! The types that operations give their operands and results.

use std::fmt;

/// How an operation interprets the bits of a value.
#[derive(Clone, Copy, Debug, Eq, Hash, Ord, PartialEq, PartialOrd)]
pub enum BaseType {
    Int,
    Uint,
    Float,
    Bool,
}

impl BaseType {
    pub const ALL: &'static [Self] = &[Self::Int, Self::Uint, Self::Float, Self::Bool];

    pub fn name(self) -> &'static str {
        match self {
            Self::Int => "int",
            Self::Uint => "uint",
            Self::Float => "float",
            Self::Bool => "bool",
        }
    }
}

/// A type such as `float32`, or `float` for a float of any size.
#[derive(Clone, Copy, Debug, Eq, Hash, Ord, PartialEq, PartialOrd)]
pub struct AluType {
    pub base: BaseType,
    /// 0 stands for any size.
    pub bits: u8,
}

impl AluType {
    pub const fn new(base: BaseType, bits: u8) -> Self {
        Self { base, bits }
    }

    /// Reads a type as Mesa prints it.
    pub fn from_name(name: &str) -> Option<Self> {
        let (base, size) =
            BaseType::ALL.iter().find_map(|&base| Some((base, name.strip_prefix(base.name())?)))?;
        let bits = match size {
            "" => 0,
            "1" => 1,
            "8" => 8,
            "16" => 16,
            "32" => 32,
            "64" => 64,
            _ => return None,
        };
        Some(Self { base, bits })
    }
}

impl fmt::Display for AluType {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(self.base.name())?;
        if self.bits != 0 {
            write!(f, "{}", self.bits)?;
        }
        Ok(())
    }
}
