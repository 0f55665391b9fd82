"""Combinational circuits in Tseitin's encoding. A wire is a literal."""

from array import array
from collections import defaultdict
from collections.abc import Sequence
from itertools import product

import numpy as np

from satscope.formula.cnf import Formula
from satscope.formula.generators.encoding import Encoding

# A gate is its clauses over pins numbered from 1; the last pin is the output.
Gate = tuple[tuple[int, ...], ...]
AND: Gate = ((1, -3), (2, -3), (-1, -2, 3))
MAJORITY: Gate = ((1, 2, -4), (1, 3, -4), (2, 3, -4), (-1, -2, 4), (-1, -3, 4), (-2, -3, 4))
XOR: Gate = ((1, 2, -3), (-1, -2, -3), (1, -2, 3), (-1, 2, 3))
XOR3: Gate = tuple((a, 2 * b, 3 * c, -4 * a * b * c) for a, b, c in product((1, -1), repeat=3))


class Circuit:
    """Gates and constraints on their wires, which are numbered in the order of their making."""

    def __init__(self) -> None:
        self._wires = 0
        self._pins: defaultdict[Gate, array[int]] = defaultdict(lambda: array("i"))
        self._constraints: list[Sequence[int]] = []

    def inputs(self, count: int) -> list[int]:
        self._wires += count
        return list(range(self._wires - count + 1, self._wires + 1))

    def gate(self, gate: Gate, *inputs: int) -> int:
        self._wires += 1
        self._pins[gate].extend((*inputs, self._wires))
        return self._wires

    def add(self, bits: Sequence[int]) -> tuple[int, int]:
        """The sum and the carry of two or three bits: a half or a full adder."""
        total, carry = (XOR, AND) if len(bits) == 2 else (XOR3, MAJORITY)
        return self.gate(total, *bits), self.gate(carry, *bits)

    def require(self, *wires: int) -> None:
        """At least one of the wires is true."""
        self._constraints.append(wires)

    def formula(self) -> Formula:
        cnf = Encoding()
        cnf.variables(self._wires)
        for gate, wires in self._pins.items():
            pins = np.array(wires, np.int32).reshape(-1, abs(gate[0][-1]))
            for clause in gate:
                cnf.add(*(pins[:, pin - 1] if pin > 0 else -pins[:, -pin - 1] for pin in clause))
        for constraint in self._constraints:
            cnf.at_least_one(constraint)
        return cnf.formula()
