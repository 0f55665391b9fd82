"""Charts, pages and paper-ready files. Reads tables and computes no result."""
