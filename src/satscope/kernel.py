"""How hot loops are compiled, and the few machine instructions that numba does not expose.

numba's cache notices an edit only in a kernel's own file. So a kernel calls kernels of its own
file and those here, nothing else; after editing this file, run `make clean`.
"""

from collections.abc import Callable
from typing import Any, TypeVar, cast

import numba
import numpy as np
from llvmlite import ir
from numba import types
from numba.core import cgutils, event
from numba.extending import intrinsic

from satscope.progress import say

F = TypeVar("F", bound=Callable[..., Any])


def kernel(function: F) -> F:
    """Compile `function` at its first call and cache it on disk. It runs without the GIL."""
    compile_ = numba.njit(cache=True, nogil=True, error_model="numpy", no_cfunc_wrapper=True)
    return cast(F, compile_(function))


class _Notice(event.Listener):  # type: ignore[misc]
    """Explains the wait, once, when a kernel of ours is not in the cache."""

    given = False

    def on_start(self, compilation: Any) -> None:
        if not self.given and compilation.data["dispatcher"].__module__.startswith("satscope."):
            self.given = True
            say("satscope is compiling kernels for this machine; later runs reuse them.")

    def on_end(self, compilation: Any) -> None:
        pass


event.register("numba:compile", _Notice())


def _instruction(define: Callable[..., Any]) -> Callable[..., Any]:
    return cast(Callable[..., Any], intrinsic(define))


def _address(context: Any, builder: Any, signature: Any, args: Any, pointee: Any) -> Any:
    """The address of `args[0][args[1]]`, unchecked, as a pointer to `pointee`."""
    array = context.make_array(signature.args[0])(context, builder, args[0])
    index = context.cast(builder, args[1], signature.args[1], types.intp)
    return builder.bitcast(builder.gep(array.data, [index]), pointee.as_pointer())


@_instruction
def prefetch(_: Any, array: Any, index: Any) -> Any:
    """Start loading `array[index]` into the cache. Any index is harmless."""

    def generate(context: Any, builder: Any, signature: Any, args: Any) -> None:
        address = _address(context, builder, signature, args, ir.IntType(8))
        word = ir.IntType(32)
        shape = ir.FunctionType(ir.VoidType(), [address.type, word, word, word])
        call = cgutils.get_or_insert_function(builder.module, shape, "llvm.prefetch.p0")
        builder.call(call, [address, word(0), word(3), word(1)])

    return types.void(array, index), generate


@_instruction
def load_word(_: Any, array: Any, index: Any) -> Any:
    """The eight bytes from `array[index]` on, as a little-endian uint64."""

    def generate(context: Any, builder: Any, signature: Any, args: Any) -> Any:
        return builder.load(_address(context, builder, signature, args, ir.IntType(64)), align=1)

    return types.uint64(array, index), generate


@_instruction
def store_word(_: Any, array: Any, index: Any, word: Any) -> Any:
    """Write a 64-bit word over the eight bytes from `array[index]` on."""

    def generate(context: Any, builder: Any, signature: Any, args: Any) -> None:
        address = _address(context, builder, signature, args, ir.IntType(64))
        builder.store(args[2], address, align=1)

    return types.void(array, index, types.int64), generate


@_instruction
def trailing_zeros(_: Any, word: Any) -> Any:
    """The number of zero bits below the lowest set bit of a 64-bit word; 64 for zero."""

    def generate(context: Any, builder: Any, signature: Any, args: Any) -> Any:
        return builder.cttz(args[0], ir.IntType(1)(0))

    return types.int64(types.uint64), generate


@_instruction
def count_ones(_: Any, word: Any) -> Any:
    """The number of set bits in a 64-bit word."""

    def generate(context: Any, builder: Any, signature: Any, args: Any) -> Any:
        return builder.ctpop(args[0])

    return types.int64(types.uint64), generate


@kernel
def scramble(counter: int) -> int:
    """63 random bits for each counter (SplitMix64). A stream is `scramble(seed)` and on from it."""
    word = (np.uint64(counter) + np.uint64(1)) * np.uint64(0x9E3779B97F4A7C15)
    word = (word ^ (word >> np.uint64(30))) * np.uint64(0xBF58476D1CE4E5B9)
    word = (word ^ (word >> np.uint64(27))) * np.uint64(0x94D049BB133111EB)
    return np.int64((word ^ (word >> np.uint64(31))) >> np.uint64(1))  # type: ignore[return-value]


@kernel
def below(word: int, bound: int) -> int:
    """A uniform integer below `bound`, which is under 2**31, from the low 32 bits of `word`."""
    return ((word & 0xFFFFFFFF) * np.int64(bound)) >> 32  # type: ignore[return-value]


@kernel
def row_holds(starts: Any, items: Any, row: int, item: int) -> bool:
    """Whether a sorted CSR row has `item`, by binary search."""
    low, high = np.int64(starts[row]), np.int64(starts[row + 1])
    while high - low > 1:
        middle = (low + high) >> 1
        low, high = (middle, high) if items[middle] <= item else (low, middle)
    return bool(high > low and items[low] == item)
