"""Factorization by a multiplier whose output is fixed."""

from typing import Annotated, Any

from pydantic import Field

from satscope.errors import InputError
from satscope.formula.cnf import Formula
from satscope.formula.generators.circuit import Circuit
from satscope.formula.generators.dice import Dice
from satscope.formula.generators.multipliers import array_sum, partial_products
from satscope.formula.generators.parameters import about, switch
from satscope.formula.generators.primes import PROVEN_BITS, is_prime, random_prime, random_semiprime

_MAX_BITS = 1024


def factorization(
    dice: Dice,
    bits: Annotated[int, about("Size of a seeded number.", 4, _MAX_BITS)] = 20,
    prime: Annotated[bool, switch("Seed a prime, not a product of two.")] = False,
    number: Annotated[
        int | None, Field(description="The number itself; replaces bits and prime.", ge=2)
    ] = None,
) -> Formula:
    """Write a number as a product of two factors above 1.

    Satisfiable exactly when the number is composite.
    """
    number = number or (random_prime if prime else random_semiprime)(dice, bits)
    size = number.bit_length()
    if size > _MAX_BITS:
        raise InputError(f"the number has {size:,} bits, past the limit of {_MAX_BITS:,}")
    circuit = Circuit()
    x, y = circuit.inputs(max(2, (size + 1) // 2)), circuit.inputs(max(2, size - 1))
    for place, bit in enumerate(array_sum(circuit, partial_products(circuit, x, y))):
        circuit.require(bit if number >> place & 1 else -bit)
    circuit.require(*x[1:])
    circuit.require(*y[1:])
    return circuit.formula()


def has_factors(prime: bool, number: int | None, **_: Any) -> bool | None:
    if number is None:
        return not prime
    if not is_prime(number):
        return True
    return False if number.bit_length() <= PROVEN_BITS else None
