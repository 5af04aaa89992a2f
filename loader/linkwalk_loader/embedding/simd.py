"""Lets a kernel compute on sixteen floats at once, with `+` and `*`, in the CPU's vector registers.

The compiler's own vectorised loops spend most of their time in starting and ending, when rows are as short as these.
"""

import operator
from collections.abc import Callable
from typing import Any, cast

import numba
import numpy as np
from llvmlite import ir
from numba.core import cgutils
from numba.extending import intrinsic, lower_builtin, models, register_model, type_callable

from linkwalk.runtime.arrays import Floats
from linkwalk.runtime.compiled import kernel_function

LANES = 16
LANES_BYTES = 4 * LANES  # also the size of a cache line
_VECTOR = ir.VectorType(ir.FloatType(), LANES)
_PLACES = ir.VectorType(ir.IntType(32), LANES)
Lanes = Any


@kernel_function
def zero_table(rows: int, columns: int) -> Floats:
    """Return zeros whose rows each start on a cache line, with columns added up to a multiple of LANES."""
    width = -(-columns // LANES) * LANES
    spare = np.zeros(rows * width + LANES, np.float32)
    start = -np.int64(spare.ctypes.data) % LANES_BYTES // 4
    return spare[start : start + rows * width].reshape(rows, width)


class _LanesType(numba.types.Type):
    pass


_TYPE = _LanesType("Lanes")
register_model(_LanesType)(lambda manager, kind: models.PrimitiveModel(manager, kind, _VECTOR))


def _pointer(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
    table = context.make_array(signature.args[0])(context, builder, arguments[0])
    first = cgutils.get_item_pointer(context, builder, signature.args[0], table, arguments[1:3])
    return builder.bitcast(first, _VECTOR.as_pointer())


def _load(_: Any, table: Any, row: Any, column: Any) -> Any:
    def generate(context: Any, builder: Any, *call: Any) -> Any:
        return builder.load(_pointer(context, builder, *call), align=4)

    return _TYPE(table, numba.intp, numba.intp), generate


def _store(_: Any, table: Any, row: Any, column: Any, values: Any) -> Any:
    def generate(context: Any, builder: Any, signature: Any, arguments: Any) -> None:
        builder.store(arguments[3], _pointer(context, builder, signature, arguments), align=4)

    return numba.void(table, numba.intp, numba.intp, _TYPE), generate


def _repeated(_: Any, value: Any) -> Any:
    def generate(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
        first = builder.insert_element(_VECTOR(ir.Undefined), arguments[0], ir.IntType(32)(0))
        return builder.shuffle_vector(first, first, _PLACES([0] * LANES))

    return _TYPE(numba.float32), generate


def _total(_: Any, values: Any) -> Any:
    def generate(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
        shape = ir.FunctionType(ir.FloatType(), [ir.FloatType(), _VECTOR])
        add = cgutils.get_or_insert_function(builder.module, shape, f"llvm.vector.reduce.fadd.v{LANES}f32")
        return builder.call(add, [ir.FloatType()(-0.0), arguments[0]], fastmath=["reassoc"])

    return numba.float32(_TYPE), generate


def _define(operation: Callable[[Any, Any], Any], instruction: str) -> None:
    def generate(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
        return getattr(builder, instruction)(*arguments, flags=["contract"])

    type_callable(operation)(lambda _: lambda left, right: _TYPE if left == right == _TYPE else None)
    lower_builtin(operation, _LanesType, _LanesType)(generate)


_define(operator.add, "fadd")
_define(operator.mul, "fmul")
# `load` and `store` take a table, a row and the first column. Neither checks its bounds.
load = cast(Callable[[Floats, int, int], Lanes], intrinsic(_load))
store = cast(Callable[[Floats, int, int, Lanes], None], intrinsic(_store))
repeated = cast(Callable[[float], Lanes], intrinsic(_repeated))
total = cast(Callable[[Lanes], float], intrinsic(_total))
