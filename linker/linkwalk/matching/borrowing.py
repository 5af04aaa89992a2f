"""Compiles the parts of the matcher's kernels so that a call costs nothing.

A pair of names takes dozens of small calls, and passing and counting references to their arrays would
take as long as the work itself.
"""

from typing import cast

import numba
from numba.extending import register_jitable

from linkwalk.runtime.compiled import Function


def borrowing(function: Function) -> Function:
    """Part of a kernel that only borrows its arrays: it may slice them, but not allocate or return one."""
    return register_jitable(_nrt=False, forceinline=True, error_model="numpy")(function)


def inlined(function: Function) -> Function:
    """Pasted into its caller before compiling, so that a borrowing caller may get a slice from it."""
    return cast(Function, numba.njit(inline="always")(function))
