//! Interns names, and resolves the numbers of values and registers within a function.

use std::hash::BuildHasher;

use super::Parser;
use crate::ir::{InstrId, Register, RegisterId, Span, Symbol, Value, ValueId};
use crate::scan::Cursor;
use rustc_hash::{FxBuildHasher, FxHashMap};

/// Entries for values and registers are never removed: one counts only if it leads to an item of
/// the present function that has the number.
pub(super) struct Names {
    /// Keyed by hash, so that a name is stored once. Names that collide take the following keys.
    symbols: FxHashMap<u64, Symbol>,
    dense_values: Vec<u32>,
    /// Numbers from here on go to `sparse_values`, which keeps memory in line with the text's size.
    dense_limit: usize,
    sparse_values: FxHashMap<u32, u32>,
    registers: FxHashMap<u32, RegisterId>,
    pub(super) first_value: u32,
    pub(super) first_register: u32,
}

impl Names {
    pub(super) fn new(text_length: usize) -> Self {
        Names {
            symbols: FxHashMap::default(),
            dense_values: Vec::new(),
            dense_limit: 1024 + text_length / 8,
            sparse_values: FxHashMap::default(),
            registers: FxHashMap::default(),
            first_value: 0,
            first_register: 0,
        }
    }

    #[inline(always)]
    fn bind(&mut self, number: u32, id: u32) {
        let slot = number as usize;
        if slot >= self.dense_limit {
            self.sparse_values.insert(number, id);
        } else {
            if slot >= self.dense_values.len() {
                self.dense_values.resize((2 * slot + 64).min(self.dense_limit), u32::MAX);
            }
            self.dense_values[slot] = id;
        }
    }
}

impl Parser<'_> {
    pub(super) fn intern(&mut self, name: &str) -> Symbol {
        let names = &mut self.shader.names;
        let mut key = FxBuildHasher.hash_one(name);
        loop {
            let symbol = *self.names.symbols.entry(key).or_insert_with(|| {
                names.push(name.into());
                Symbol(names.len() as u32 - 1)
            });
            if *names[symbol.index()] == *name {
                return symbol;
            }
            key = key.wrapping_add(1);
        }
    }

    #[inline(always)]
    pub(super) fn find_value(&self, number: u32) -> Option<ValueId> {
        let names = &self.names;
        let id = *names
            .dense_values
            .get(number as usize)
            .or_else(|| names.sparse_values.get(&number))?;
        let is_current =
            id >= names.first_value && self.shader.values.get(id as usize)?.number == number;
        is_current.then_some(ValueId(id))
    }

    #[inline]
    pub(super) fn is_defined(&self, number: u32) -> bool {
        self.find_value(number).is_some_and(|value| self.shader[value].def.is_some())
    }

    #[inline]
    fn push_value(&mut self, number: u32, span: Span, redefines: Option<ValueId>) -> ValueId {
        let id = self.shader.values.len() as u32;
        self.shader.values.push(Value {
            number,
            bits: 0,
            components: 0,
            def: None,
            redefines,
            printed_divergent: None,
            name: None,
            span,
            type_span: Span { start: span.start, end: span.start },
        });
        // Later uses stay with the first definition: a repeated name is most often a typing
        // mistake.
        if redefines.is_none() {
            self.names.bind(number, id);
        }
        ValueId(id)
    }

    #[inline(always)]
    pub(super) fn use_value(&mut self, number: u32, span: Span) -> ValueId {
        self.find_value(number).unwrap_or_else(|| self.push_value(number, span, None))
    }

    /// Defines the value as the result of the instruction that will be pushed next.
    #[inline(always)]
    pub(super) fn define_value(&mut self, number: u32, span: Span) -> ValueId {
        let id = match self.find_value(number) {
            Some(used) if self.shader[used].def.is_none() => used,
            earlier => self.push_value(number, span, earlier),
        };
        let value = &mut self.shader.values[id.index()];
        value.def = Some(InstrId(self.shader.instrs.len() as u32));
        value.span = span;
        id
    }

    /// Lets `read` see no value of the other lines, and them none of its line.
    pub(super) fn in_isolation(&mut self, line: Cursor, read: impl FnOnce(&mut Self)) {
        let known: Vec<_> =
            line.value_names().map(|(number, ..)| (number, self.find_value(number))).collect();
        known.iter().for_each(|&(number, _)| self.names.bind(number, u32::MAX));
        read(self);
        for (number, value) in known {
            self.names.bind(number, value.map_or(u32::MAX, |value| value.0));
        }
    }

    pub(super) fn use_register(&mut self, number: u32, span: Span) -> RegisterId {
        let registers = &mut self.shader.registers;
        if let Some(&id) = self.names.registers.get(&number)
            && id.0 >= self.names.first_register
            && registers.get(id.index()).is_some_and(|register| register.number == number)
        {
            return id;
        }
        let id = RegisterId(registers.len() as u32);
        let function = self.body.as_ref().map_or(crate::ir::FunctionId(0), |body| body.function);
        registers.push(Register {
            number,
            bits: 0,
            components: 0,
            array_length: 0,
            declared: false,
            function,
            span,
        });
        self.names.registers.insert(number, id);
        id
    }
}
