//! The macros that turn a table's rows into an enum that can be looked up by name.

/// Declares an enum from rows of `variant ["other spelling" ...] "description";`.
///
/// The name of a variant is its identifier unless the row has `= "name"`.
macro_rules! named_enum {
    (
        $(#[$meta:meta])* $enum:ident
        $($variant:ident $(= $name:literal)? $([$($alias:literal)*])? : $description:literal;)*
    ) => {
        $(#[$meta])*
        #[allow(non_camel_case_types)]
        #[derive(Clone, Copy, Eq, Hash, Ord, PartialEq, PartialOrd)]
        #[non_exhaustive]
        pub enum $enum {
            $(#[doc = $description] $variant,)*
        }

        impl $enum {
            /// Every variant, in declaration order.
            pub const ALL: &'static [Self] = &[$(Self::$variant),*];

            /// The name that Mesa gives it.
            pub fn name(self) -> &'static str {
                static NAMES: &[&str] = &[$($crate::ops::table::name_of!($variant $($name)?)),*];
                NAMES[self as usize]
            }

            /// Looks up a name, or any other spelling that a release has printed.
            pub fn from_name(name: &str) -> Option<Self> {
                static ALIASES: &[(&str, $enum)] = &[$($($(($alias, $enum::$variant),)*)?)*];
                static BY_NAME: std::sync::LazyLock<rustc_hash::FxHashMap<&str, $enum>> =
                    std::sync::LazyLock::new(|| {
                        let names = $enum::ALL.iter().map(|&variant| (variant.name(), variant));
                        names.chain(ALIASES.iter().copied()).collect()
                    });
                BY_NAME.get(name).copied()
            }

            /// What it means, in a sentence or two of Markdown.
            pub fn description(self) -> &'static str {
                static DESCRIPTIONS: &[&str] = &[$($description),*];
                DESCRIPTIONS[self as usize]
            }
        }

        impl std::fmt::Display for $enum {
            fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
                f.pad(self.name())
            }
        }

        impl std::fmt::Debug for $enum {
            fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
                f.pad(self.name())
            }
        }
    };
}

macro_rules! name_of {
    ($variant:ident) => {
        stringify!($variant)
    };
    ($variant:ident $name:literal) => {
        $name
    };
}

/// Concatenates the rows of several files and hands them to the macro `$declare`.
///
/// An enum has to be declared in one piece, so each file wraps its rows in a macro named `rows`
/// that appends them to what it is given and calls back here.
macro_rules! gather {
    ($declare:ident [] $($rows:tt)*) => {
        $declare! { $($rows)* }
    };
    ($declare:ident [$file:ident $($files:ident)*] $($rows:tt)*) => {
        $file::rows! { $declare [$($files)*] $($rows)* }
    };
}

/// Reads the column that a row gives as a fact of this pattern.
macro_rules! cell {
    ($row:expr, $($fact:pat => $value:expr),+ $(,)?) => {
        $row.facts().iter().find_map(|fact| match *fact {
            $($fact => Some($value),)+
            _ => None,
        })
    };
}

pub(super) use {cell, gather, name_of, named_enum};
