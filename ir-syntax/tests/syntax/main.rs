//! The crate as its users see it: text in, and IR or text out.

mod aco_ir;
mod captures;
mod corpus;
mod dialects;
mod formatting;
mod generate;
mod graphs;
mod locations;
mod logs;
mod names;
mod pastes;
mod properties;
mod recovery;
mod streams;
mod support;
