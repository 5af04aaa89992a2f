"""How kernels are compiled, and the random numbers that they draw.

Those that linking needs are written as loops: `sum`, `argmax` and the like make Numba import SciPy as it loads them.
"""

import hashlib
from collections.abc import Callable, Iterator
from functools import lru_cache
from pathlib import Path
from types import CodeType, FunctionType, ModuleType
from typing import Any, TypeVar, cast

import numba
import numpy as np
from llvmlite import ir
from numba.core.caching import FunctionCache
from numba.core.runtime.nrt import rtsys
from numba.extending import intrinsic, register_jitable

from linkwalk.runtime.arrays import Floats, RandomState

Function = TypeVar("Function", bound=Callable[..., Any])


_FLAGS: dict[str, Any] = {
    "fastmath": {"reassoc", "contract", "arcp", "nsz"},
    "error_model": "numpy",
    "no_cfunc_wrapper": True,
}


class _Cache(FunctionCache):
    """Numba's cache on disk, made quicker to load and keyed by all that a kernel is compiled from."""

    def load_overload(self, sig: Any, target_context: Any) -> Any:
        """Load without importing Numba's whole compiler, which would be a third of a short run."""
        rtsys.initialize(target_context)
        return self._load_overload(sig, target_context)

    def _index_key(self, sig: Any, codegen: Any) -> Any:
        """Numba watches only the kernel's own file, though what the kernel calls is compiled into it."""
        return super()._index_key(sig, codegen), _sources_digest(self._py_func)  # type: ignore[no-untyped-call]


def _sources_digest(root: Any) -> str:
    """Hash the source files of a kernel and of all that it calls, and the constants that they read."""
    digest = hashlib.sha256(Path(__file__).read_bytes())
    reached = [root]
    for function in reached:
        digest.update(Path(function.__code__.co_filename).read_bytes())
        for value in _globals_read(function.__code__, function.__globals__):
            value = getattr(value, "py_func", value)
            if isinstance(value, FunctionType) and not value.__module__.startswith("numpy"):
                reached += [] if value in reached else [value]
            elif isinstance(value, np.ndarray):
                digest.update(value.tobytes())
            elif isinstance(value, int | float | str | tuple | np.generic) or hasattr(value, "_fields"):
                digest.update(repr(getattr(value, "_fields", value)).encode())
    return digest.hexdigest()


def _globals_read(code: CodeType, names: dict[str, Any]) -> Iterator[Any]:
    for value in (names[name] for name in code.co_names if name in names):
        if isinstance(value, ModuleType) and value is not np:
            yield from (vars(value).get(name) for name in code.co_names)
        yield value
    for inner in code.co_consts:
        if isinstance(inner, CodeType):
            yield from _globals_read(inner, names)


def kernel(function: Function) -> Function:
    """Machine code that releases the GIL and is cached on disk. Sums may reorder; infinities still work."""
    compiled: Any = numba.njit(nogil=True, **_FLAGS)(function)
    compiled._cache = _Cache(function)
    return cast(Function, compiled)


def kernel_function(function: Function) -> Function:
    """Compile a function that only kernels call. It compiles sooner than a kernel, and is cached with its callers."""
    return register_jitable(**_FLAGS)(function)


def non_allocating(function: Function) -> Function:
    """Compile a `kernel_function` that may slice arrays, but not make or return one. It counts no references."""
    return register_jitable(_nrt=False, forceinline=True, **_FLAGS)(function)


def inlined(function: Function) -> Function:
    """Pasted into its caller before compiling, so that a `non_allocating` caller may get a slice from it."""
    return cast(Function, numba.njit(inline="always")(function))


def random_stream(seed: int, stream: int) -> RandomState:
    """Return a stream of its own for each unit of work, so that threads do not change what is drawn."""
    return np.array([_first_state(seed, stream)], np.uint64)


@lru_cache(256)
def _first_state(seed: int, stream: int) -> int:
    return int(np.random.SeedSequence([seed, stream]).generate_state(1, np.uint64)[0])


@kernel_function
def draw(state: RandomState, bound: int) -> int:
    """Return a number from 0 to `bound` - 1, for bounds under 2**32, by SplitMix64."""
    state[0] += np.uint64(0x9E3779B97F4A7C15)
    mixed = state[0]
    mixed = (mixed ^ (mixed >> np.uint64(30))) * np.uint64(0xBF58476D1CE4E5B9)
    mixed = (mixed ^ (mixed >> np.uint64(27))) * np.uint64(0x94D049BB133111EB)
    return np.int64(((mixed >> np.uint64(32)) * np.uint64(bound)) >> np.uint64(32))  # type: ignore[return-value]


@non_allocating
def dot(left: Floats, right: Floats) -> np.float32:
    """Return the dot product of two vectors, for kernels."""
    total = np.float32(0)
    for column in range(len(left)):
        total += left[column] * right[column]
    return total


@non_allocating
def add_scaled(total: Floats, vector: Floats, weight: np.float32) -> None:
    """Add a multiple of a vector to another, for kernels."""
    for column in range(len(total)):
        total[column] += weight * vector[column]


def _prefetch(_: Any, address: Any) -> Any:
    def generate(context: Any, builder: Any, signature: Any, arguments: Any) -> None:
        pointer = ir.IntType(8).as_pointer()
        number = ir.IntType(32)
        shape = ir.FunctionType(ir.VoidType(), [pointer, number, number, number])
        function = builder.module.declare_intrinsic("llvm.prefetch", [pointer], shape)
        builder.call(function, [builder.inttoptr(arguments[0], pointer), number(1), number(2), number(1)])

    return numba.void(numba.intp), generate


# For kernels: asks the CPU to bring the memory at an address into its cache, without waiting.
prefetch = cast(Callable[[int], None], intrinsic(_prefetch))
