"""Operations on a whole attention head, as one wide LLVM vector that it splits to suit the processor.

Left to itself, LLVM vectorises such short loops several times worse. Each argument is a C-contiguous array
and an index into its flattened numbers, which are float32 or else the bits of bfloat16.
"""

from typing import Any

from llvmlite import ir
from numba import types
from numba.core import cgutils
from numba.extending import intrinsic

CACHE_LINE = 64
FAST = ("fast",)
vector_operation: Any = intrinsic(prefer_literal=True)


def _pointer(context: Any, builder: Any, kind: Any, place: Any, width: int) -> Any:
    array, index = place
    first = builder.gep(context.make_array(kind)(context, builder, array).data, [index])
    return builder.bitcast(first, ir.VectorType(context.get_value_type(kind.dtype), width).as_pointer())


def _load(context: Any, builder: Any, kind: Any, place: Any, width: int) -> Any:
    numbers = builder.load(_pointer(context, builder, kind, place, width), align=1)
    if kind.dtype == types.float32:
        return numbers
    words = ir.VectorType(ir.IntType(32), width)
    widened = builder.shl(builder.zext(numbers, words), words([16] * width))
    return builder.bitcast(widened, ir.VectorType(ir.FloatType(), width))


@vector_operation
def dot(_: Any, left: Any, left_at: Any, right: Any, right_at: Any, size: Any) -> Any:
    width = size.literal_value

    def generate(context: Any, builder: Any, _: Any, given: Any) -> Any:
        sides = (
            _load(context, builder, left, given[:2], width),
            _load(context, builder, right, given[2:4], width),
        )
        products, single = builder.fmul(*sides, flags=FAST), ir.FloatType()
        kind = ir.FunctionType(single, [single, products.type])
        add_up = cgutils.get_or_insert_function(builder.module, kind, f"llvm.vector.reduce.fadd.v{width}f32")
        return builder.call(add_up, [single(-0.0), products], fastmath=FAST)

    return types.float32(left, types.intp, right, types.intp, size), generate


@vector_operation
def add_scaled(_: Any, total: Any, total_at: Any, term: Any, term_at: Any, factor: Any, size: Any) -> Any:
    width = size.literal_value

    def generate(context: Any, builder: Any, _: Any, given: Any) -> Any:
        before = _load(context, builder, total, given[:2], width)
        first_lane = builder.insert_element(before, given[4], ir.IntType(32)(0))
        factors = builder.shuffle_vector(
            first_lane, first_lane, ir.VectorType(ir.IntType(32), width)([0] * width)
        )
        scaled = builder.fmul(_load(context, builder, term, given[2:4], width), factors, flags=FAST)
        after = builder.fadd(before, scaled, flags=FAST)
        builder.store(after, _pointer(context, builder, total, given[:2], width), align=1)
        return context.get_dummy_value()

    return types.none(total, types.intp, term, types.intp, types.float32, size), generate


@vector_operation
def prefetch(_: Any, array: Any, at: Any, size: Any) -> Any:
    """Start bringing numbers into the cache."""

    def generate(context: Any, builder: Any, _: Any, given: Any) -> Any:
        word, address = ir.IntType(32), ir.IntType(8).as_pointer()
        first = builder.bitcast(_pointer(context, builder, array, given[:2], 1), address)
        kind = ir.FunctionType(ir.VoidType(), [address, word, word, word])
        fetch = cgutils.get_or_insert_function(builder.module, kind, "llvm.prefetch.p0")
        for offset in range(0, size.literal_value * array.dtype.bitwidth // 8, CACHE_LINE):
            builder.call(
                fetch, [builder.gep(first, [word(offset)]), word(0), word(2), word(1)]
            )  # read, L2, data
        return context.get_dummy_value()

    return types.none(array, types.intp, size), generate
