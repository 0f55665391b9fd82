"""How hot loops are compiled, and the few machine instructions that numba does not expose.

The cache follows a kernel's file, this one, and in turn each file of kernels from which its module
imports a function or a class. So take a kernel's constants and named tuples from those files alone.
"""

import hashlib
import pickle
from collections.abc import Callable
from contextlib import suppress
from pathlib import Path
from typing import Any, TypeVar, cast

import numba
import numpy as np
from llvmlite import ir
from numba import types
from numba.core import caching, cgutils, event
from numba.core.runtime import rtsys
from numba.extending import intrinsic

from satscope.errors import InputError
from satscope.progress import say

F = TypeVar("F", bound=Callable[..., Any])

_OWN_SOURCE = hashlib.sha256(Path(__file__).read_bytes()).digest()
_STAMPS: dict[str, set[str]] = {}  # by module with kernels: those of the files that it follows


def kernel(function: F) -> F:
    """Compile `function` at its first call and cache it on disk. It runs without the GIL."""
    compiled = numba.njit(nogil=True, error_model="numpy", no_cfunc_wrapper=True)(function)
    try:
        compiled._cache = _Cache(function)
    except RuntimeError:
        raise InputError(
            "neither the installation nor your cache folder can hold compiled kernels; "
            "set NUMBA_CACHE_DIR to a folder that you can write to"
        ) from None
    return cast(F, compiled)


class _Cache(caching.FunctionCache):  # type: ignore[misc]
    def __init__(self, function: Callable[..., Any]) -> None:
        super().__init__(function)
        module = function.__module__
        imported = {getattr(value, "__module__", None) for value in function.__globals__.values()}
        followed = [_STAMPS[name] for name in _STAMPS if name in imported and name != module]
        _STAMPS[module] = {repr(self._impl.locator.get_source_stamp())}.union(*followed)
        source = sorted(_STAMPS[module]), _OWN_SOURCE
        self._cache_file = _Files(self.cache_path, self._impl.filename_base, source)

    def load_overload(self, signature: Any, context: Any) -> Any:
        """Compiled code needs only numba's runtime. The parent also imports the whole compiler."""
        rtsys.initialize(context)
        return self._load_overload(signature, context)


class _Files(caching.IndexDataCacheFile):  # type: ignore[misc]
    """Names each file by all that its code depends on: signature, processor, source and numba.

    numba numbers the files in an index, without a lock. Two writers can take the same number,
    and one of them then loads code for the other's processor or argument types.
    """

    def save(self, key: Any, data: Any) -> None:
        with suppress(OSError):  # a full disk costs only another compilation
            self._save_data(self._name(key), data)

    def load(self, key: Any) -> Any:
        with suppress(OSError, EOFError, pickle.UnpicklingError):
            return self._load_data(self._name(key))

    def _name(self, key: Any) -> Any:
        facts = repr((key, self._source_stamp, self._version)).encode()
        return self._data_name(int.from_bytes(hashlib.sha256(facts).digest()[:10]))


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


def instruction(define: Callable[..., Any]) -> Callable[..., Any]:
    return cast(Callable[..., Any], intrinsic(define))


def _address(context: Any, builder: Any, signature: Any, args: Any, pointee: Any) -> Any:
    """The address of `args[0][args[1]]`, unchecked, as a pointer to `pointee`."""
    array = context.make_array(signature.args[0])(context, builder, args[0])
    index = context.cast(builder, args[1], signature.args[1], types.intp)
    return builder.bitcast(builder.gep(array.data, [index]), pointee.as_pointer())


@instruction
def prefetch(_: Any, array: Any, index: Any) -> Any:
    """Start loading `array[index]` into the cache. Any index is harmless."""

    def generate(context: Any, builder: Any, signature: Any, args: Any) -> None:
        address = _address(context, builder, signature, args, ir.IntType(8))
        word = ir.IntType(32)
        shape = ir.FunctionType(ir.VoidType(), [address.type, word, word, word])
        call = cgutils.get_or_insert_function(builder.module, shape, "llvm.prefetch.p0")
        builder.call(call, [address, word(0), word(3), word(1)])

    return types.void(array, index), generate


@instruction
def load_word(_: Any, array: Any, index: Any) -> Any:
    """The eight bytes from `array[index]` on, as a little-endian uint64."""

    def generate(context: Any, builder: Any, signature: Any, args: Any) -> Any:
        return builder.load(_address(context, builder, signature, args, ir.IntType(64)), align=1)

    return types.uint64(array, index), generate


@instruction
def store_word(_: Any, array: Any, index: Any, word: Any) -> Any:
    """Write a 64-bit word over the eight bytes from `array[index]` on."""

    def generate(context: Any, builder: Any, signature: Any, args: Any) -> None:
        address = _address(context, builder, signature, args, ir.IntType(64))
        builder.store(args[2], address, align=1)

    return types.void(array, index, types.int64), generate


@instruction
def trailing_zeros(_: Any, word: Any) -> Any:
    """The number of zero bits below the lowest set bit of a 64-bit word; 64 for zero."""

    def generate(context: Any, builder: Any, signature: Any, args: Any) -> Any:
        return builder.cttz(args[0], ir.IntType(1)(0))

    return types.int64(types.uint64), generate


@instruction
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
