"""Two circuits that sum the partial products of a multiplication. Numbers are lowest bit first."""

from satscope.formula.generators.circuit import AND, Circuit
from satscope.formula.generators.dice import Dice

Bits = list[int]


def partial_products(circuit: Circuit, x: Bits, y: Bits) -> list[Bits]:
    """Row i is x[i] times y. Both factors have two bits or more."""
    return [[circuit.gate(AND, a, b) for b in y] for a in x]


def array_sum(circuit: Circuit, rows: list[Bits]) -> Bits:
    """The array multiplier: a ripple-carry adder adds each row to the total of those before."""
    total = rows[0]
    for shift, row in enumerate(rows[1:], 1):
        columns = [[bit, *total[shift + i : shift + i + 1]] for i, bit in enumerate(row)]
        total = total[:shift] + _ripple(circuit, columns)
    return total


def wallace_sum(circuit: Circuit, rows: list[Bits], dice: Dice) -> Bits:
    """The Wallace tree: layers of full adders, wired at random, cut each column to two bits."""
    width = len(rows) + len(rows[0])
    columns: list[Bits] = [[] for _ in range(width)]
    for shift, row in enumerate(rows):
        for place, bit in enumerate(row, shift):
            columns[place].append(bit)
    while any(len(column) > 2 for column in columns):
        layer: list[Bits] = [[] for _ in range(width + 1)]
        for place, column in enumerate(columns):
            bits = [column[i] for i in dice.permutation(len(column))]
            while len(bits) > 2:
                total, carry = circuit.add([bits.pop(), bits.pop(), bits.pop()])
                layer[place].append(total)
                layer[place + 1].append(carry)
            layer[place] += bits
        columns = layer[:width]
    return _ripple(circuit, columns)[:width]


def _ripple(circuit: Circuit, columns: list[Bits]) -> Bits:
    """Sum columns of at most two bits, of which only the last may be empty."""
    total: Bits = []
    carry: Bits = []
    for column in columns:
        bits = column + carry
        if len(bits) > 1:
            bits = list(circuit.add(bits))
        total, carry = total + bits[:1], bits[1:]
    return total + carry
