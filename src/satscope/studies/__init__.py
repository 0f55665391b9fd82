"""One module a research question: formulas and data frames in, data frames out."""
