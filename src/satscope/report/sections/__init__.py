"""One module a section of a page: `section(run)` turns tables into findings and blocks."""
