//! The capabilities that only instruction selection and the optimiser ask about.
