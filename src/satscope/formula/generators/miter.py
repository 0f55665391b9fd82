"""Equivalence checking of two multipliers."""

from functools import partial, reduce
from typing import Annotated

from satscope.errors import InputError
from satscope.formula.cnf import Formula
from satscope.formula.generators.circuit import AND, XOR, Circuit
from satscope.formula.generators.dice import Dice
from satscope.formula.generators.multipliers import array_sum, partial_products, wallace_sum
from satscope.formula.generators.parameters import about


def miter(
    dice: Dice,
    bits: Annotated[int, about("Width of the first factor.", 2, 512)] = 5,
    other_bits: Annotated[int | None, about("Width of the second. Default: bits.", 2, 512)] = None,
    fault: Annotated[int, about("Input bits that trigger a fault; 0 for none.", 0, 1024)] = 0,
) -> Formula:
    """Find factors on which two multipliers differ.

    An array multiplier is compared with a Wallace tree. Satisfiable exactly when there is a fault,
    which inverts one partial product of the tree whenever that many input bits have seeded values.
    """
    circuit = Circuit()
    x, y = circuit.inputs(bits), circuit.inputs(other_bits or bits)
    inputs = x + y
    if fault > len(inputs):
        raise InputError(f"a fault cannot depend on {fault} of {len(inputs)} input bits")
    reference = array_sum(circuit, partial_products(circuit, x, y))
    rows = partial_products(circuit, x, y)
    if fault:
        pattern = [inputs[i] * (-1) ** dice.below(2) for i in dice.sample(len(inputs), fault)]
        trigger = reduce(partial(circuit.gate, AND), pattern)
        i, j = dice.below(len(x)), dice.below(len(y))
        rows[i][j] = circuit.gate(XOR, rows[i][j], trigger)
    outputs = zip(reference, wallace_sum(circuit, rows, dice), strict=True)
    circuit.require(*(circuit.gate(XOR, a, b) for a, b in outputs))
    return circuit.formula()
