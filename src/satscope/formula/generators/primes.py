"""Primality, and seeded primes."""

from satscope.formula.generators.dice import Dice

_BASES = (2, 3, 5, 7, 11, 13, 17, 19, 23, 29, 31, 37, 41)
PROVEN_BITS = 81


def is_prime(number: int) -> bool:
    """The Miller-Rabin test. False is always right, and so is True up to `PROVEN_BITS` bits."""
    if number < 2 or any(number % base == 0 for base in _BASES):
        return number in _BASES
    twos = ((number - 1) & (1 - number)).bit_length() - 1
    odd = (number - 1) >> twos

    def passes(base: int) -> bool:
        power = pow(base, odd, number)
        return power == 1 or any(pow(power, 1 << i, number) == number - 1 for i in range(twos))

    return all(map(passes, _BASES))


def random_prime(dice: Dice, bits: int) -> int:
    """An odd prime of exactly `bits` bits, at least two."""
    while not is_prime(candidate := dice.bits(bits) | 1 << (bits - 1) | 1):
        pass
    return candidate


def random_semiprime(dice: Dice, bits: int) -> int:
    """A product of two primes of about equal size, of exactly `bits` bits, at least four."""
    while True:
        product = random_prime(dice, bits // 2) * random_prime(dice, bits - bits // 2)
        if product.bit_length() == bits:
            return product
