//! Depth-limited negamax, as the textbooks have it.
