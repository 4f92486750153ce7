"""Learning which text the formulas depend on, and keeping them true when it is translated."""
