"""How kernels are compiled, and the random numbers that they draw.

Those that linking needs are written as loops: `sum`, `argmax` and the like make Numba import SciPy as it loads them.
"""

from collections.abc import Callable
from typing import Any, TypeVar, cast

import numba
import numpy as np
from llvmlite import ir
from numba.core.caching import FunctionCache
from numba.core.runtime.nrt import rtsys
from numba.extending import intrinsic, register_jitable

from linkwalk.types.arrays import RandomState

Function = TypeVar("Function", bound=Callable[..., Any])


_FLAGS: dict[str, Any] = {
    "fastmath": {"reassoc", "contract", "arcp", "nsz"},
    "error_model": "numpy",
    "no_cfunc_wrapper": True,
}


class _Cache(FunctionCache):
    """Numba's own imports its whole compiler before it loads anything, which is a third of a short run."""

    def load_overload(self, sig: Any, target_context: Any) -> Any:
        rtsys.initialize(target_context)
        return self._load_overload(sig, target_context)


def kernel(function: Function) -> Function:
    """Machine code that releases the GIL and is cached on disk. Sums may reorder; infinities still work."""
    compiled: Any = numba.njit(nogil=True, **_FLAGS)(function)
    compiled._cache = _Cache(function)
    return cast(Function, compiled)


def part(function: Function) -> Function:
    """For kernels alone to call. It compiles sooner than a kernel, and is cached as part of its callers."""
    return register_jitable(**_FLAGS)(function)


def borrowing(function: Function) -> Function:
    """A part that may slice its arrays, but not allocate or return one. A call then counts no references."""
    return register_jitable(_nrt=False, forceinline=True, **_FLAGS)(function)


def inlined(function: Function) -> Function:
    """Pasted into its caller before compiling, so that a borrowing caller may get a slice from it."""
    return cast(Function, numba.njit(inline="always")(function))


def random_stream(seed: int, stream: int) -> RandomState:
    """A stream of its own for each unit of work, so that threads do not change what is drawn."""
    return np.asarray(np.random.SeedSequence([seed, stream]).generate_state(1, np.uint64), np.uint64)


@part
def draw(state: RandomState, bound: int) -> int:
    """A number from 0 to `bound` - 1, for bounds under 2**32, by SplitMix64."""
    state[0] += np.uint64(0x9E3779B97F4A7C15)
    mixed = state[0]
    mixed = (mixed ^ (mixed >> np.uint64(30))) * np.uint64(0xBF58476D1CE4E5B9)
    mixed = (mixed ^ (mixed >> np.uint64(27))) * np.uint64(0x94D049BB133111EB)
    return np.int64(((mixed >> np.uint64(32)) * np.uint64(bound)) >> np.uint64(32))  # type: ignore[return-value]


def _prefetch(_: Any, address: Any) -> Any:
    def generate(context: Any, builder: Any, signature: Any, arguments: Any) -> None:
        pointer, number = ir.IntType(8).as_pointer(), ir.IntType(32)
        shape = ir.FunctionType(ir.VoidType(), [pointer, number, number, number])
        function = builder.module.declare_intrinsic("llvm.prefetch", [pointer], shape)
        builder.call(function, [builder.inttoptr(arguments[0], pointer), number(1), number(2), number(1)])

    return numba.void(numba.intp), generate


# For kernels: asks the CPU to bring the memory at an address into its cache, without waiting.
prefetch = cast(Callable[[int], None], intrinsic(_prefetch))
