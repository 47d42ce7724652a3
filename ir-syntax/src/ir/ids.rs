//! Indices into a [`Shader`](super::Shader)'s vectors, and positions in its text.

use std::marker::PhantomData;
use std::ops::Range;

/// A byte range, relative to the start of the shader's text.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct Span {
    pub start: u32,
    pub end: u32,
}

impl Span {
    pub fn new(start: usize, end: usize) -> Self {
        Span { start: start as u32, end: end as u32 }
    }

    pub fn range(self) -> Range<usize> {
        self.start as usize..self.end as usize
    }

    pub fn is_empty(self) -> bool {
        self.start == self.end
    }

    /// Whether a cursor at `offset` is inside or just behind the span.
    pub fn touches(self, offset: u32) -> bool {
        self.start <= offset && offset <= self.end
    }

    pub fn cover(self, other: Span) -> Span {
        Span { start: self.start.min(other.start), end: self.end.max(other.end) }
    }
}

macro_rules! ids {
    ($($(#[$doc:meta])* $name:ident)*) => {$(
        $(#[$doc])*
        #[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
        pub struct $name(pub u32);

        impl $name {
            pub fn index(self) -> usize {
                self.0 as usize
            }
        }
    )*};
}

ids! {
    /// An SSA value. This is not the number that the text shows.
    ValueId
    /// An instruction. Ids ascend in the order of the text.
    InstrId
    /// A block. Ids ascend in the order of the text.
    BlockId
    /// A `decl_reg` register of the dialects before 23.3.
    RegisterId
    VariableId
    FunctionId
    TypeId
    /// An interned name.
    Symbol
}

/// A run of consecutive items in one of the shader's vectors.
#[derive(Debug, PartialEq, Eq)]
pub struct Run<T> {
    pub start: u32,
    pub end: u32,
    item: PhantomData<fn() -> T>,
}

impl<T> Run<T> {
    pub fn new(start: usize, end: usize) -> Self {
        Run { start: start as u32, end: end as u32, item: PhantomData }
    }

    pub fn range(self) -> Range<usize> {
        self.start as usize..self.end as usize
    }

    pub fn len(self) -> usize {
        self.range().len()
    }

    pub fn is_empty(self) -> bool {
        self.start == self.end
    }
}

impl<T> Clone for Run<T> {
    fn clone(&self) -> Self {
        *self
    }
}

impl<T> Copy for Run<T> {}

impl<T> Default for Run<T> {
    fn default() -> Self {
        Run::new(0, 0)
    }
}
