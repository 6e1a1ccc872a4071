"""Optimal transport for a given cost matrix: POT's `emd` and `emd2`, and `solve_transport`."""

# ruff: noqa: N803  POT's callers pass numItermax by name.

import math
from collections.abc import Sequence
from typing import Any, Literal, overload

import numpy as np
from numpy.typing import ArrayLike

from textkin.arrays import Array
from textkin.errors import InvalidValue
from textkin.threads import share_out, thread_count
from textkin.wmd.distances import Plan
from textkin.wmd.signature import MAX_WORDS, as_numbers, as_shares
from textkin.wmd.solving import LOOPED, solver_for
from textkin.wmd.solving.plain import read_record, seconds_for

Log = dict[str, Any]

_CELLS_A_TASK = 1 << 18  # About a millisecond's work.


def solve_transport(cost: ArrayLike, supply: ArrayLike, demand: ArrayLike) -> Plan:
    """Return the optimal plan for any m by n costs; each set of weights is scaled to sum to 1."""
    matrix = as_numbers(cost, "costs", axes=2)
    m, n = matrix.shape
    if max(m, n) > MAX_WORDS:
        raise InvalidValue(f"The costs are {m} by {n}", f"give at most {MAX_WORDS} a side")
    shares = as_shares(supply, m), as_shares(demand, n)
    power = math.frexp(max(matrix.max(), -matrix.min()))[1]  # Scaling by it is exact.
    _, record = _solve(*shares, np.ldexp(matrix, -power))
    sources, targets, masses, potentials = _read(record, m, n)
    costs, potentials = matrix[sources, targets], np.ldexp(potentials, power)
    return Plan(float(masses @ costs), sources, targets, masses, costs, *np.split(potentials, [m]))


@overload
def emd(
    a: ArrayLike, b: ArrayLike, cost: ArrayLike, numItermax: int = ..., log: Literal[False] = ...
) -> Array: ...
@overload
def emd(
    a: ArrayLike, b: ArrayLike, cost: ArrayLike, numItermax: int = ..., *, log: Literal[True]
) -> tuple[Array, Log]: ...
def emd(
    a: ArrayLike, b: ArrayLike, cost: ArrayLike, numItermax: int = 0, log: bool = False
) -> Array | tuple[Array, Log]:
    """Return the m by n plan that moves the masses `a` to the masses `b` at least cost.

    As in POT, masses are not rescaled, their totals must agree, and an empty list stands for
    equal masses that sum to one. With `log` there is also a dictionary, with the ``cost`` and
    the potentials ``u`` and ``v``. `numItermax` is ignored: the solver never stops short.

    >>> emd([3, 1], [2, 2], [[0, 4], [2, 1]]).round(9).tolist()
    [[2.0, 1.0], [0.0, 1.0]]
    """
    supply, demand, matrix = _problem(a, b, cost)
    rows, columns, kept = _with_mass(supply, demand, matrix)
    value, record = _solve(supply[rows], demand[columns], kept)
    sources, targets, masses, potentials = _read(record, *kept.shape)
    plan = np.zeros(matrix.shape)
    cells = np.arange(len(supply))[rows][sources], np.arange(len(demand))[columns][targets]
    plan[cells] = masses * supply.sum()
    if not log:
        return plan
    # Rows and columns without mass get the highest potentials that their costs allow.
    v = (matrix[rows] - potentials[: len(kept), None]).min(axis=0)
    u = (matrix - v).min(axis=1)
    shift = (demand @ v - supply @ u) / (2 * supply.sum())
    return plan, {"cost": value, "u": u + shift, "v": v - shift, "warning": None, "result_code": 1}


@overload
def emd2(
    a: ArrayLike, b: ArrayLike, cost: ArrayLike, *, numItermax: int = ..., log: Literal[False] = ...
) -> float: ...
@overload
def emd2(
    a: ArrayLike, b: ArrayLike, cost: ArrayLike, *, numItermax: int = ..., log: Literal[True]
) -> list[Any]: ...
def emd2(
    a: ArrayLike, b: ArrayLike, cost: ArrayLike, *, numItermax: int = 0, log: bool = False
) -> Any:
    """Return the cost of `emd`'s plan, as a float.

    As in POT, `b` may hold several sets of masses as its columns, for a list of costs, and `log`
    gives each cost together with its dictionary.

    >>> round(emd2([3, 1], [2, 2], [[0, 4], [2, 1]]), 9)
    5.0
    """
    if (demand := _as_floats(b)).ndim == 2:
        return [emd2(a, one, cost, log=True) if log else emd2(a, one, cost) for one in demand.T]
    if log:
        found = emd(a, demand, cost, log=True)[1]
        return [found["cost"], found]
    supply, demand, matrix = _problem(a, demand, cost)
    rows, columns, kept = _with_mass(supply, demand, matrix)
    return _solve(supply[rows], demand[columns], kept)[0]


def emd2_batch(
    a: Sequence[ArrayLike] | Array,
    b: Sequence[ArrayLike] | Array,
    costs: Sequence[ArrayLike] | Array,
    workers: int | None = None,
) -> Array:
    """Return `emd2` for each of many problems, using `workers` threads or every core.

    Each argument has an entry for each problem, and the problems may differ in size. If they do
    not, an argument may instead be the one set of masses, or the one matrix, of them all.

    >>> emd2_batch([[1, 0], [0, 1]], [0.5, 0.5], [[0, 4], [2, 1]]).round(9).tolist()
    [2.0, 1.5]
    """
    parts = _stacked(costs, 2), _stacked(a, 1), _stacked(b, 1)
    out = np.empty(max(map(len, parts)) if all(map(len, parts)) else 0)
    if any(len(part) not in (1, len(out)) for part in parts):
        raise InvalidValue("The arguments list different numbers of problems", "give one each")
    if not len(out):
        return out
    alike = all(isinstance(part, np.ndarray) for part in parts)
    cells = sum(np.size(matrix) for matrix in parts[0]) * (len(out) // len(parts[0]))
    solver = solver_for("solve_stack", seconds_for(cells, len(out)))
    step = 1 + _CELLS_A_TASK * len(out) // (cells + 1000 * len(out)) if alike else 1

    def solve(start: int, _: int) -> int:
        some = [part[start : start + step] if len(part) > 1 else part[:] for part in parts]
        supply, demand, matrix = _problem(some[1][0], some[2][0], some[0][0])
        stacks = some if alike else (matrix[None], supply[None], demand[None])
        solver.solve_stack(*stacks, out[start : start + step])
        return 1

    solve(0, 0)  # Ctrl-C reaches only this thread, so any compiling happens here.
    threads = min(thread_count(workers), solver.MOST_THREADS)
    share_out(solve, range(step, len(out), step), threads, lambda _: None)
    return out


def _as_floats(values: ArrayLike) -> Array:
    try:
        return np.asarray(values, np.float64, order="C")
    except (TypeError, ValueError, OverflowError) as error:
        raise InvalidValue("The masses and the costs must be dense arrays of numbers.") from error


def _stacked(values: Any, axes: int) -> Any:
    """Return arrays of `axes` axes as one stack, or as a list if their sizes differ."""
    try:
        stack = _as_floats(values)
    except InvalidValue:
        return [_as_floats(value) for value in values]
    stack = stack[None] if stack.ndim == axes else stack
    return stack if stack.size else list(stack)


def _problem(a: ArrayLike, b: ArrayLike, cost: ArrayLike) -> tuple[Array, Array, Array]:
    """Return float64 masses and costs whose shapes agree."""
    supply, demand, matrix = _as_floats(a), _as_floats(b), _as_floats(cost)
    if matrix.ndim != 2 or not matrix.size:
        raise InvalidValue("The costs must be a table of numbers, with rows of one length.")
    m, n = matrix.shape
    supply = supply if supply.size else np.full(m, 1 / m)
    demand = demand if demand.size else np.full(n, 1 / n)
    if supply.shape != (m,) or demand.shape != (n,):
        raise InvalidValue(
            f"The costs are {m} by {n}, and the masses have the shapes {supply.shape} and "
            f"{demand.shape}",
            "give a mass for each row and for each column",
        )
    return supply, demand, matrix


def _with_mass(supply: Array, demand: Array, matrix: Array) -> tuple[Any, Any, Array]:
    """Return the rows and the columns that are worth solving for, and the costs between them."""
    if 0 < np.count_nonzero(supply) * np.count_nonzero(demand) < matrix.size // 2:
        rows, columns = supply.nonzero()[0], demand.nonzero()[0]
        return rows, columns, matrix[rows[:, None], columns]
    return ..., ..., matrix


def _solve(supply: Array, demand: Array, matrix: Array) -> tuple[float, Array]:
    """Return the least cost, and a record for `_read`."""
    if _is_wide(*matrix.shape):
        value, record = _solve(demand, supply, matrix.T.copy())
        return value * float(supply.sum() / demand.sum()), record
    out = np.empty(1)
    solver = solver_for("solve_stack", LOOPED + seconds_for(matrix.size))
    record = solver.solve_stack(matrix[None], supply[None], demand[None], out)
    return out.item(), record


def _read(record: Array, m: int, n: int) -> tuple[Array, Array, Array, Array]:
    if not _is_wide(m, n):
        return read_record(record, m, n)
    columns, rows, masses, potentials = read_record(record, n, m)
    return rows, columns, masses, np.roll(potentials, m)


def _is_wide(m: int, n: int) -> bool:
    """Say whether to solve the transpose: a greedy start searches a whole row for each column."""
    return n > 1000 + 30 * m
