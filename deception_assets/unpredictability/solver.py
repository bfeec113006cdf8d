"""Thousands of small ridge multinomial logits, by preconditioned Newton-CG.

A row's classes fill the 16 lanes of one vector register, so a sparse one-hot row costs one
instruction for each of its terms. Numba won't vectorise so short a loop, hence the `Lanes` type.
It is defined here because numba's cache would not notice an edit in another file.
"""

import operator
from typing import Any

import numpy as np
from llvmlite import ir
from numba import extending, njit, types
from numba.core.cgutils import get_or_insert_function
from numba.extending import models, overload, register_model

LANES = 16
MAX_NEWTON_STEPS = 60
MAX_CG_STEPS = 200
CG_REDUCTION = 0.02  # of the squared residual: an exact Newton step isn't worth its price

# The scratch matrices, by row and by term.
COUNTS, PROBABILITIES, EXPECTED = range(3)
WEIGHTS, STEP, FREE, RESIDUAL, DIAGONAL = range(5)
PRECONDITIONED, DIRECTION, HESSIAN_PRODUCT, INVERSE, RANK_ONE = range(5, 10)

Array = np.ndarray
jit = njit(cache=True, nogil=True, error_model="numpy")
intrinsic: Any = extending.intrinsic  # callers leave out its first argument
VECTOR = ir.VectorType(ir.FloatType(), LANES)


class Lanes(types.Type):
    """Sixteen 32-bit floats, held in registers."""


lanes = Lanes("Lanes")


@register_model(Lanes)
class _LanesModel(models.PrimitiveModel):
    def __init__(self, manager: Any, kind: Lanes) -> None:
        super().__init__(manager, kind, VECTOR)


def _row_pointer(context: Any, builder: Any, signature: Any, args: Any) -> Any:
    data = context.make_array(signature.args[0])(context, builder, args[0]).data
    return builder.gep(builder.bitcast(data, VECTOR.as_pointer()), [args[1]])


@intrinsic
def load(_: Any, matrix: Any, row: Any) -> Any:
    def emit(context: Any, builder: Any, signature: Any, args: Any) -> Any:
        return builder.load(_row_pointer(context, builder, signature, args), align=4)

    return lanes(matrix, types.intp), emit


@intrinsic
def store(_: Any, matrix: Any, row: Any, value: Any) -> Any:
    def emit(context: Any, builder: Any, signature: Any, args: Any) -> None:
        builder.store(args[2], _row_pointer(context, builder, signature, args), align=4)

    return types.void(matrix, types.intp, lanes), emit


@intrinsic
def broadcast(_: Any, number: Any) -> Any:
    def emit(context: Any, builder: Any, signature: Any, args: Any) -> Any:
        first = builder.insert_element(VECTOR(ir.Undefined), args[0], ir.IntType(32)(0))
        return builder.shuffle_vector(first, first, ir.VectorType(ir.IntType(32), LANES)(None))

    return lanes(types.float32), emit


@intrinsic
def total(_: Any, value: Any) -> Any:
    def emit(context: Any, builder: Any, signature: Any, args: Any) -> Any:
        kind = ir.FunctionType(ir.FloatType(), [ir.FloatType(), VECTOR])
        add = get_or_insert_function(builder.module, kind, f"llvm.vector.reduce.fadd.v{LANES}f32")
        return builder.call(add, [ir.FloatType()(-0.0), args[0]], fastmath=["reassoc"])

    return types.float32(lanes), emit


def _define(symbol: Any, instruction: str) -> None:
    @intrinsic
    def apply(_: Any, a: Any, b: Any) -> Any:
        return lanes(a, b), lambda _, builder, __, args: getattr(builder, instruction)(*args)

    overload(symbol)(lambda a, b: (lambda a, b: apply(a, b)) if a == b == lanes else None)


_define(operator.add, "fadd")
_define(operator.sub, "fsub")
_define(operator.mul, "fmul")
_define(operator.truediv, "fdiv")


def workspace(n_rows: int, n_terms: int) -> tuple[Array, Array]:
    """Allocate scratch space by row and by term, so that no vector straddles two cache lines."""

    def aligned(count: int, height: int) -> Array:
        size = count * height * LANES
        block = np.zeros(size + LANES, np.float32)
        return block[-block.ctypes.data % 64 // 4 :][:size].reshape(count, height, LANES)

    return aligned(EXPECTED + 1, n_rows), aligned(RANK_ONE + 1, n_terms)


@jit
def fit_windows(
    codes: Array, numbers: Array, patterns: Array, classes: Array, windows: Array,
    feature_of: Array, penalties: Array, drop_first: bool, tolerance: float,
    by_row: Array, by_term: Array, seen: Array, weights: Array,
) -> None:  # fmt: skip
    """Fit each window of rows, minimising the negative log likelihood + Σ penalty·weight².

    Terms are the intercept, then `numbers`' columns, then the levels that `codes` name. Rows with
    the same `patterns` value are merged. With `drop_first`, each factor's first level and the
    first class stay at zero. The results go in `seen`, of shape (n_windows, n_terms), and
    `weights`, of shape (n_windows, n_terms, LANES).
    """
    n_terms, n_dense = len(penalties), 1 + numbers.shape[1]
    counts, height = by_row[COUNTS], by_row.shape[1]
    starts, terms = np.zeros(height + 1, np.uint32), np.zeros(n_terms, np.int32)
    columns = np.zeros(height * (n_dense + codes.shape[1]), np.int32)
    values, ridge = np.zeros(len(columns), np.float32), np.zeros(n_terms, np.float32)
    merged = np.zeros(len(patterns), np.int32)  # by pattern: 1 + its row in this window
    for window in range(len(windows)):
        first, stop, used = windows[window, 0], windows[window, 1], seen[window]
        for i in range(first, stop):
            for feature in range(codes.shape[1]):
                used[codes[i, feature]] = True
        n_used, previous = 0, -1
        for term in range(n_terms):
            if used[term] and drop_first and feature_of[term] != previous:
                used[term], previous = False, feature_of[term]
            elif used[term] or term < n_dense:
                used[term], terms[term], ridge[n_used] = True, n_used, 2 * penalties[term]
                n_used += 1

        n_rows = at = 0
        for i in range(first, stop):
            if not merged[patterns[i]]:
                for term in range(n_dense):
                    columns[at], values[at] = term, numbers[i, term - 1] if term else 1
                    at += 1
                for feature in range(codes.shape[1]):
                    columns[at], values[at] = terms[codes[i, feature]], 1
                    at += used[codes[i, feature]]
                store(counts, n_rows, broadcast(0))
                n_rows += 1
                merged[patterns[i]], starts[n_rows] = n_rows, at
            counts[merged[patterns[i]] - 1, classes[i]] += 1
        for i in range(first, stop):
            merged[patterns[i]] = 0

        rows = (starts[: n_rows + 1], columns, values)
        thrown = _newton(rows, ridge[:n_used], drop_first, tolerance, by_row, by_term)
        for term in range(n_terms):
            if used[term]:
                for k in thrown:
                    weights[window, term, k] = by_term[WEIGHTS, terms[term], k]


@jit
def _newton(
    rows: Any, ridge: Array, drop_first: bool, tolerance: float, by_row: Array, by_term: Array
) -> Array:
    """Leave the best weights in `by_term[WEIGHTS]`, and return the classes that were thrown."""
    weights, step, masks = by_term[WEIGHTS], by_term[STEP], by_term[FREE]
    thrown, n_thrown, totals = np.zeros(LANES, np.int64), 0, broadcast(0)
    for row in range(len(rows[0]) - 1):
        totals = totals + load(by_row[COUNTS], row)
    store(step, 0, totals)
    for term in range(len(ridge)):
        store(weights, term, broadcast(0))
    store(masks, 0, broadcast(0))
    for k in range(LANES):
        if step[0, k]:
            thrown[n_thrown], masks[0, k] = k, n_thrown > 0 or not drop_first
            weights[0, k] = np.log(
                step[0, k] / (step[0, thrown[0]] if drop_first else total(totals))
            )
            n_thrown += 1
    thrown = thrown[:n_thrown]

    loss = _evaluate(rows, ridge, thrown, by_row, by_term)
    for _ in range(MAX_NEWTON_STEPS):
        decrement = _newton_step(rows, ridge, by_row[PROBABILITIES], by_row[EXPECTED], by_term)
        move, length, before = 1.0, 1.0, loss
        while True:
            for term in range(len(ridge)):
                store(weights, term, load(weights, term) + broadcast(move) * load(step, term))
            if decrement < tolerance or length < 1e-4:
                return thrown
            loss = _evaluate(rows, ridge, thrown, by_row, by_term)
            # Near the optimum a full step is safe, and rounding would hide its gain.
            if loss < before or decrement < 0.01:
                break
            length /= 2
            move = -length
    return thrown


@jit
def _evaluate(rows: Any, ridge: Array, thrown: Array, by_row: Array, by_term: Array) -> float:
    """Return the loss, and store the probabilities, negative gradient and Hessian's diagonal."""
    starts, columns, values = rows
    counts, probabilities = by_row[COUNTS], by_row[PROBABILITIES]
    weights, negative_gradient, diagonal = by_term[WEIGHTS], by_term[RESIDUAL], by_term[DIAGONAL]
    loss = 0.0
    for term in range(len(ridge)):
        penalty = broadcast(-ridge[term]) * load(weights, term)
        loss -= total(penalty * load(weights, term)) / 2
        store(negative_gradient, term, penalty)
        store(diagonal, term, broadcast(0))
    for row in range(len(starts) - 1):
        logit = broadcast(0)
        for at in range(starts[row], starts[row + 1]):
            logit = logit + broadcast(values[at]) * load(weights, columns[at])
        store(probabilities, row, logit)
        count = load(counts, row)
        loss += total(count) * _softmax(probabilities, row, thrown) - total(count * logit)
    for row in range(len(starts) - 1):
        expected = load(probabilities, row) * broadcast(total(load(counts, row)))
        store(by_row[EXPECTED], row, expected)
        residual = load(counts, row) - expected
        for at in range(starts[row], starts[row + 1]):
            term, value = columns[at], broadcast(values[at])
            store(negative_gradient, term, load(negative_gradient, term) + value * residual)
            store(diagonal, term, load(diagonal, term) + value * value * expected)
    return loss


@njit(cache=True, error_model="numpy", inline="always")
def _softmax(matrix: Array, row: int, thrown: Array) -> float:
    """Turn logits, zero outside `thrown`, into probabilities. Returns the log normaliser."""
    top, scale = matrix[row, thrown[0]], np.float32(0)
    for k in thrown:
        top = max(top, matrix[row, k])
    for k in thrown:
        matrix[row, k] = np.exp(matrix[row, k] - top)
        scale += matrix[row, k]
    for k in thrown:
        matrix[row, k] /= scale
    return np.log(scale) + top


@jit
def _newton_step(
    rows: Any, ridge: Array, probabilities: Array, expected: Array, by_term: Array
) -> float:
    """Solve Hessian·STEP = RESIDUAL by conjugate gradients, and return the Newton decrement."""
    starts, columns, values = rows
    step, residual, diagonal = by_term[STEP], by_term[RESIDUAL], by_term[DIAGONAL]
    free = load(by_term[FREE], 0)  # 1 for each class whose weights may move
    preconditioned, direction, product = (
        by_term[PRECONDITIONED],
        by_term[DIRECTION],
        by_term[HESSIAN_PRODUCT],
    )
    inverse, rank_one = by_term[INVERSE], by_term[RANK_ONE]
    # A term's own block of the Hessian is close to diagonal minus rank one, which inverts cheaply.
    # The 0.02 keeps that preconditioner from being nearly singular.
    for term in range(len(ridge)):
        m = load(diagonal, term)
        store(inverse, term, free / (m + broadcast(ridge[term])))
        share = m * load(inverse, term)
        rest = total(m * (broadcast(1) - free) + share * broadcast(ridge[term]))
        store(rank_one, term, share * broadcast(1 / np.sqrt(rest + 0.02 * total(m) + 1e-9)))
        store(step, term, broadcast(0))
        store(direction, term, broadcast(0))
    decrement, first, size = 0.0, 0.0, np.inf
    for _ in range(MAX_CG_STEPS):
        squares = broadcast(0)
        for term in range(len(ridge)):
            r, t = load(residual, term), load(rank_one, term)
            store(preconditioned, term, r * load(inverse, term) + t * broadcast(total(t * r)))
            squares = squares + r * load(preconditioned, term)
        beta, size = broadcast(total(squares) / size), total(squares)
        first = first or size
        if size <= CG_REDUCTION * first:
            break
        for term in range(len(ridge)):
            store(direction, term, load(preconditioned, term) + beta * load(direction, term))
            store(product, term, broadcast(ridge[term]) * load(direction, term))
        for row in range(len(starts) - 1):
            change = broadcast(0)
            for at in range(starts[row], starts[row + 1]):
                change = change + broadcast(values[at]) * load(direction, columns[at])
            change = (change - broadcast(total(load(probabilities, row) * change))) * load(
                expected, row
            )
            for at in range(starts[row], starts[row + 1]):
                store(
                    product,
                    columns[at],
                    load(product, columns[at]) + broadcast(values[at]) * change,
                )
        squares = broadcast(0)
        for term in range(len(ridge)):
            squares = squares + load(direction, term) * load(product, term)
        length = size / total(squares)
        decrement += length * size
        for term in range(len(ridge)):
            store(step, term, load(step, term) + broadcast(length) * load(direction, term))
            store(residual, term, load(residual, term) - broadcast(length) * load(product, term))
    return decrement


@jit
def predict_windows(
    codes: Array, numbers: Array, windows: Array, starts: Array, terms: Array, weights: Array,
    table: Array, probabilities: Array,
) -> None:  # fmt: skip
    """Fill `probabilities` for each fit's test pitches. A NaN weight marks an unseen class."""
    thrown, row = np.zeros(LANES, np.int64), 0
    for fit in range(len(windows)):
        for term in range(len(table)):
            store(table, term, broadcast(0))
        n_thrown = 0
        for k in range(weights.shape[1]):
            if not np.isnan(weights[starts[fit], k]):
                thrown[n_thrown] = k
                n_thrown += 1
                for at in range(starts[fit], starts[fit + 1]):
                    table[terms[at], k] = weights[at, k]
        for i in range(windows[fit, 2], windows[fit, 3]):
            logit = load(table, 0)
            for number in range(numbers.shape[1]):
                logit = logit + broadcast(numbers[i, number]) * load(table, 1 + number)
            for feature in range(codes.shape[1]):
                logit = logit + load(table, codes[i, feature])
            store(probabilities, row, logit)
            _softmax(probabilities, row, thrown[:n_thrown])
            row += 1
