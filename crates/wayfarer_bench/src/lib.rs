//! The benchmarks are in `benches/`. They have a crate of their own to keep their peers out of
//! users' dependency trees.
