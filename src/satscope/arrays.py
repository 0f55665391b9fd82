"""Names for the array types that several layers use. Graphs have their own, in `csr`."""

import numpy as np
from numpy.typing import NDArray

Floats = NDArray[np.float64]
Integers = NDArray[np.int64]
Mask = NDArray[np.bool_]
Positions = NDArray[np.intp]
