//! The solver beside a reference player. It is a binary of its own, to be built with optimisation.
