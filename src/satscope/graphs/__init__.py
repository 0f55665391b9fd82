"""The graphs of a formula as CSR arrays, and the algorithms on them."""
