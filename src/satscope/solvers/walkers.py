"""Random walks that never leave a cluster of solutions, 512 at a time.

A walker is one bit position, a lane, in a block of eight words a literal. A sweep visits each
variable. Where it is free, it takes the anchor's value, or the other one with a chance of so many
64ths. At a chance of 32 that is the walk at T = 0, whose equilibrium is uniform on the cluster; a
lower chance is the Metropolis weight exp(-beta * distance); and 0 is ballistic path search.
"""

import operator
from collections.abc import Sequence
from typing import Any

import numpy as np
from llvmlite import ir
from numba import types
from numba.core import cgutils
from numba.extending import models, overload, register_model
from numpy.typing import NDArray

from satscope.formula.simplify import Index, IndexArrays
from satscope.kernel import instruction, kernel, scramble

WORDS = 8
LANES = 64 * WORDS
FAIR = 32
_STRIDE = np.uint32(8)  # a long clause is read only until it holds in every lane

Solutions = NDArray[np.bool_]  # a row a solution, a column a variable from 0
Words = NDArray[np.uint64]


class Walkers:
    """One walker for each row of `solutions`, which are padded to whole blocks by repeating."""

    def __init__(self, index: Index, solutions: Solutions) -> None:
        self.index, self.count = index, len(solutions)
        true = _packed(solutions)
        self._literals = np.stack((true, ~true), axis=2).reshape(len(true), -1, WORDS)

    @property
    def solutions(self) -> Solutions:
        true = np.ascontiguousarray(self._literals[:, ::2].transpose(1, 0, 2)).view(np.uint8)
        lanes = np.unpackbits(
            true.reshape(len(true), -1), axis=1, count=self.count, bitorder="little"
        )
        return np.ascontiguousarray(lanes.T).view(np.bool_)

    def sweep(
        self, chances: Sequence[int], sweeps: int, seed: int, anchors: Solutions | None = None
    ) -> NDArray[np.float64]:
        """Make `sweeps` at each of `chances`, with one anchor a walker or one for all.

        Returns, by chance and word of 64 walkers, their mean distance from their anchors.
        """
        blocks, variables = len(self._literals), self.index.variables
        if anchors is None:
            anchors = np.zeros((1, variables), np.bool_)
        packed = np.ascontiguousarray(np.broadcast_to(_packed(anchors), (blocks, variables, WORDS)))
        distances = np.zeros((blocks, len(chances), WORDS), np.uint64)
        levels = np.array(chances, np.int64)
        _sweep(self.index.arrays, self._literals, packed, levels, sweeps, seed, distances)
        return distances.transpose(1, 0, 2).reshape(len(levels), -1) / (64 * sweeps)


def sweep_cost(index: Index) -> int:
    """The most literals that one sweep of one block reads, and its random words."""
    return int(np.square(index.clauses.sizes, dtype=np.int64).sum()) + 16 * index.variables + 1


def ballistic_paths(index: Index, origins: Solutions, targets: Solutions) -> NDArray[np.bool_]:
    """Whether flipping free variables, each only once, leads from each origin to its target."""
    walkers, reached = Walkers(index, origins), origins
    while True:
        walkers.sweep([0], 4, 0, targets)
        before, reached = reached, walkers.solutions
        if np.array_equal(before, reached):
            return np.asarray((reached == targets).all(axis=1))


def _packed(solutions: Solutions) -> Words:
    blocks = -(-len(solutions) // LANES)
    padded = solutions[np.arange(blocks * LANES) % len(solutions)]
    words = np.packbits(np.ascontiguousarray(padded.T), axis=1, bitorder="little").view(np.uint64)
    return np.ascontiguousarray(words.reshape(-1, blocks, WORDS).transpose(1, 0, 2))


# A block as one value, which LLVM keeps in the widest vector registers that the processor has.
class _BlockType(types.Type):  # type: ignore[misc]
    def __init__(self) -> None:
        super().__init__("Block")


_BLOCK, _VECTOR = _BlockType(), ir.VectorType(ir.IntType(64), WORDS)
register_model(_BlockType)(lambda manager, kind: models.PrimitiveModel(manager, kind, _VECTOR))


def _binary(result: Any, emit: Any) -> Any:
    def generate(context: Any, builder: Any, signature: Any, args: Any) -> Any:
        return emit(context, builder, signature, *args)

    return instruction(lambda _, a, b: (result(a, b), generate))


def _row(context: Any, builder: Any, signature: Any, rows: Any, row: Any) -> Any:
    data = context.make_array(signature.args[0])(context, builder, rows).data
    at = context.cast(builder, row, signature.args[1], types.intp)
    return builder.gep(builder.bitcast(data, _VECTOR.as_pointer()), [at])


def _spread(builder: Any, word: Any) -> Any:
    first = builder.insert_element(ir.Constant(_VECTOR, None), word, ir.IntType(32)(0))
    return builder.shuffle_vector(
        first, first, ir.Constant(ir.VectorType(ir.IntType(32), WORDS), None)
    )


_load = _binary(_BLOCK, lambda c, b, s, rows, row: b.load(_row(c, b, s, rows, row), align=8))


@instruction
def _store(_: Any, rows: Any, row: Any, block: Any) -> Any:
    def generate(context: Any, builder: Any, signature: Any, args: Any) -> None:
        builder.store(args[2], _row(context, builder, signature, *args[:2]), align=8)

    return types.void(rows, row, block), generate


@instruction
def _ones(_: Any, block: Any) -> Any:
    """The number of set bits in each word."""

    def generate(context: Any, builder: Any, signature: Any, args: Any) -> Any:
        shape = ir.FunctionType(_VECTOR, [_VECTOR])
        return builder.call(
            cgutils.get_or_insert_function(builder.module, shape, f"llvm.ctpop.v{WORDS}i64"), args
        )

    return block(block), generate


@instruction
def _is_full(_: Any, block: Any) -> Any:
    def generate(context: Any, builder: Any, signature: Any, args: Any) -> Any:
        whole = ir.IntType(LANES)
        return builder.icmp_unsigned("==", builder.bitcast(args[0], whole), whole(-1))

    return types.boolean(block), generate


def _define(operation: Any, name: str) -> None:
    """`block OP block`, or `block OP integer` with the integer in every word."""

    def emit(context: Any, builder: Any, signature: Any, left: Any, right: Any) -> Any:
        word = signature.args[1] != _BLOCK
        return getattr(builder, name)(left, _spread(builder, right) if word else right)

    apply = _binary(_BLOCK, emit)
    overload(operation)(lambda a, b: (lambda a, b: apply(a, b)) if a == _BLOCK else None)


for _name in ("and_", "or_", "xor", "add"):
    _define(getattr(operator, _name), _name)
_define(operator.lshift, "shl")
_define(operator.rshift, "lshr")


@kernel
def _sweep(
    index: IndexArrays,
    all_literals: Words,
    all_anchors: Words,
    chances: NDArray[np.int64],
    sweeps: int,
    seed: int,
    distances: Words,
) -> None:
    starts, codes, occurrence_starts, occurrences = index
    seeds = np.empty((2, WORDS), np.uint64)
    for at in range(2 * WORDS):
        seeds[at // WORDS, at % WORDS] = scramble((scramble(seed) >> 1) + at)
    older, newer = _load(seeds, 0), _load(seeds, 1)
    none = older ^ older
    for block in range(len(all_literals)):
        literals, anchors = all_literals[block], all_anchors[block]
        for level in range(len(chances)):
            distance, lowest = none, chances[level] & -chances[level]
            for _ in range(sweeps):
                for variable in range(len(anchors)):
                    noise, bit = none, lowest
                    while 0 < bit < 64:  # each random word halves the chance, or what it lacks of 1
                        mixed = older ^ (older << 23)  # xorshift128+
                        older, newer = newer, mixed ^ newer ^ (mixed >> 17) ^ (newer >> 26)
                        word = older + newer
                        noise = noise | word if chances[level] & bit else noise & word
                        bit *= 2
                    _store(literals, 2 * variable, none)
                    _store(literals, 2 * variable + 1, none)
                    anchor = _load(anchors, variable)
                    value = anchor ^ noise
                    for code in range(2 * variable, 2 * variable + 2):
                        spare = none ^ -1  # the lanes in which no clause needs this literal
                        for at in range(occurrence_starts[code], occurrence_starts[code + 1]):
                            clause, others = occurrences[at], none
                            begin, end = starts[clause], starts[clause + np.uint32(1)]
                            while end - begin > 2 * _STRIDE and not _is_full(others):
                                for position in range(begin, begin + _STRIDE):
                                    others = others | _load(literals, codes[position])
                                begin += _STRIDE
                            for position in range(begin, min(end, begin + 2 * _STRIDE)):
                                others = others | _load(literals, codes[position])
                            spare = spare & others
                        value = value & spare if code & 1 else value | (spare ^ -1)
                    _store(literals, 2 * variable, value)
                    _store(literals, 2 * variable + 1, value ^ -1)
                    distance = distance + _ones(value ^ anchor)
            _store(distances[block], level, distance)
