"""Operations on a whole attention head, as one wide LLVM vector that it splits to suit the processor.

Left to itself, LLVM vectorises such short loops worse. Numba's cache watches only a compiled function's own
file, so after a change here, change those that import this one too.
"""

from typing import Any

from llvmlite import ir
from numba import types
from numba.core import cgutils
from numba.extending import intrinsic

CACHE_LINE = 64
FAST = ("fast",)
WORD, BYTE = ir.IntType(32), ir.IntType(8)
vector_operation: Any = intrinsic(prefer_literal=True)


class Arrays:
    """Writes LLVM code on an operation's arguments: C-contiguous arrays, indexed as if they were flat."""

    def __init__(self, context: Any, builder: Any, signature: Any, given: Any) -> None:
        self._context, self._builder, self._kinds, self._given = context, builder, signature.args, given

    def pointer(self, argument: int, index: Any, lanes: int) -> Any:
        kind = self._kinds[argument]
        first = self._builder.gep(self._array(argument).data, [index])
        return self._builder.bitcast(
            first, ir.VectorType(self._context.get_value_type(kind.dtype), lanes).as_pointer()
        )

    def width(self, argument: int) -> Any:
        return self._builder.extract_value(self._array(argument).shape, 1)

    def load(self, argument: int, index: Any, lanes: int) -> Any:
        """An array of uint16 holds the bits of bfloat16, which are widened to float32."""
        numbers = self._builder.load(self.pointer(argument, index, lanes), align=1)
        if self._kinds[argument].dtype != types.uint16:
            return numbers
        words = ir.VectorType(WORD, lanes)
        widened = self._builder.shl(self._builder.zext(numbers, words), words([16] * lanes))
        return self._builder.bitcast(widened, ir.VectorType(ir.FloatType(), lanes))

    def store(self, argument: int, index: Any, vector: Any) -> None:
        self._builder.store(vector, self.pointer(argument, index, vector.type.count), align=1)

    def spread(self, vector: Any, lanes: int) -> Any:
        """Its first number in every lane."""
        return self._builder.shuffle_vector(vector, vector, ir.VectorType(WORD, lanes)([0] * lanes))

    def prefetch(self, argument: int, index: Any, lines: int) -> None:
        """It is harmless past the end of the array."""
        builder = self._builder
        first = builder.bitcast(self.pointer(argument, index, 1), BYTE.as_pointer())
        for line in range(lines):
            address = builder.gep(first, [WORD(line * CACHE_LINE)])
            self.call("llvm.prefetch.p0", ir.VoidType(), address, WORD(0), WORD(2), WORD(1))  # read, L2, data

    def call(self, name: str, result: Any, *values: Any, **flags: Any) -> Any:
        kind = ir.FunctionType(result, [value.type for value in values])
        return self._builder.call(
            cgutils.get_or_insert_function(self._builder.module, kind, name), values, **flags
        )

    def _array(self, argument: int) -> Any:
        return self._context.make_array(self._kinds[argument])(
            self._context, self._builder, self._given[argument]
        )


@vector_operation
def dot(_: Any, left: Any, left_at: Any, right: Any, right_at: Any, size: Any) -> Any:
    lanes, single = size.literal_value, ir.FloatType()

    def generate(context: Any, builder: Any, signature: Any, given: Any) -> Any:
        arrays = Arrays(context, builder, signature, given)
        products = builder.fmul(arrays.load(0, given[1], lanes), arrays.load(2, given[3], lanes), flags=FAST)
        return arrays.call(
            f"llvm.vector.reduce.fadd.v{lanes}f32", single, single(-0.0), products, fastmath=FAST
        )

    return types.float32(left, types.intp, right, types.intp, size), generate


@vector_operation
def add_scaled(_: Any, total: Any, total_at: Any, term: Any, term_at: Any, factor: Any, size: Any) -> Any:
    lanes = size.literal_value

    def generate(context: Any, builder: Any, signature: Any, given: Any) -> None:
        arrays = Arrays(context, builder, signature, given)
        before = arrays.load(0, given[1], lanes)
        factors = arrays.spread(builder.insert_element(before, given[4], WORD(0)), lanes)
        scaled = builder.fmul(arrays.load(2, given[3], lanes), factors, flags=FAST)
        arrays.store(0, given[1], builder.fadd(before, scaled, flags=FAST))

    return types.none(total, types.intp, term, types.intp, types.float32, size), generate


@vector_operation
def prefetch(_: Any, array: Any, at: Any, size: Any) -> Any:
    lines = size.literal_value * array.dtype.bitwidth // 8 // CACHE_LINE

    def generate(context: Any, builder: Any, signature: Any, given: Any) -> None:
        Arrays(context, builder, signature, given).prefetch(0, given[1], lines)

    return types.none(array, types.intp, size), generate
