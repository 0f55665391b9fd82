"""Learning rules by SAT: formulas in disjunctive normal form, and suffixes."""
