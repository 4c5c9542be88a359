"""Mark a function, by trying it on fresh random inputs."""

import copy
import traceback
import warnings
from collections.abc import Callable, Iterator, Sequence
from contextlib import redirect_stdout
from functools import partial
from io import StringIO
from itertools import islice
from typing import Any

import numpy as np

from firm.course.questions.model import Part
from firm.course.questions.text import plain
from firm.course.questions.versions import Version, run
from firm.course.questions.watching import Borrowed, OutOfTime, calls_to, time_limit

TRIALS = 12
PATIENCE = 5  # seconds for one call


class Fault(Exception):
    """Something is wrong with the learner's function. The message says what."""


class Unwritten(Exception):
    """The function is still a stub, or gives nothing back."""


def fault_in_function(f: Any, version: Version, part: Part) -> str | None:
    """Say what is wrong with ``f``, or return nothing if it is right."""
    if not callable(f):
        return f"Pass the function itself, as {part.name} with no brackets after it."
    rng, names = np.random.default_rng(), [name.strip() for name in part.arguments.split(",")]
    start = {**version.before(part), "rng": rng, "np": np}
    drawn = [run(version.fill(part.trial), start | {"nth": nth}) for nth in range(TRIALS)]
    trials = [[values[name] for name in names] for values in drawn]
    true = [_as_arrays(version.answer(part)(*copy.deepcopy(args))) for args in trials]

    def guarded(*args: Any) -> Any:
        return _call(f, args, part.forbid)

    same = partial(_same, slack=part.slack)
    try:
        got = [_as_arrays(guarded(*args)) for args in trials]
        missed = [case for case in zip(trials, got, true, strict=True) if not same(*case[1:])]
        for mistaken, says in version.wrong_answers(part) if missed else []:
            if all(same(a, _quietly(mistaken, args)) for a, args in zip(got, trials, strict=True)):
                return plain(says)
        if missed and (fault := _fault_in_form(got, true)):
            return fault
        for values in drawn[:3]:
            run(version.fill(part.verify), {**values, "f": lambda *a: np.asarray(guarded(*a))})
    except (Fault, AssertionError) as fault:
        return str(fault)
    if not missed:
        return None
    args, mine, theirs = missed[0]
    example = ", ".join(f"{k}={_brief(v)}" for k, v in zip(names, args, strict=True))
    return (
        f"It is wrong on {len(missed)} of {TRIALS} random inputs, such as {example}. "
        + _how_it_differs(mine, theirs)
    )


def _call(f: Callable[..., Any], args: Sequence[Any], forbid: Sequence[str]) -> Any:
    own = copy.deepcopy(args)
    try:
        with time_limit(PATIENCE), calls_to(forbid):
            result = _silently(f, own)
    except Borrowed as name:
        raise Fault(f"It calls firm's own {name}. Write this one yourself.") from None
    except NotImplementedError:
        raise Unwritten from None
    except OutOfTime as error:
        raise Fault(f"It was still running after {PATIENCE} seconds{_where(error, f)}.") from None
    except (Exception, SystemExit) as error:
        raise Fault(f"It raised {type(error).__name__}{_where(error, f)}: {error}"[:400]) from None
    if result is None or result is ...:
        raise Unwritten("The function returns nothing yet. Use return, and not print.")
    for before, after in zip(args, own, strict=True):
        if isinstance(before, np.ndarray) and not np.array_equal(before, after, equal_nan=True):
            raise Fault("It changes its input. Work on a copy, and avoid operators like -=.")
    return result


def _silently(f: Callable[..., Any], args: Sequence[Any]) -> Any:
    with warnings.catch_warnings(), redirect_stdout(StringIO()):
        warnings.simplefilter("ignore")
        result = f(*args)
        return list(islice(result, 10_000)) if isinstance(result, Iterator) else result


def _quietly(mistaken: Callable[..., Any], args: Sequence[Any]) -> list[Any]:
    return _as_arrays(_silently(mistaken, copy.deepcopy(args)))


def _where(error: BaseException, f: Any) -> str:
    file = getattr(getattr(f, "__code__", None), "co_filename", None)
    own = [frame for frame in traceback.extract_tb(error.__traceback__) if frame.filename == file]
    if not own:
        return ""
    line = f" ({own[-1].line})" if own[-1].line else ""
    return f" in {own[-1].name}, at line {own[-1].lineno}{line}"


def _as_arrays(result: Any) -> list[Any]:
    """Return a result as one array, or as several if it is ragged, like a list of folds."""
    if isinstance(result, Iterator):
        result = list(result)
    if isinstance(result, np.ndarray | np.complexfloating):
        result = np.real_if_close(result)  # np.linalg.eig can leave an imaginary part of 0
    try:
        return [np.asarray(result, dtype=float)]
    except (TypeError, ValueError):
        if isinstance(result, list | tuple):
            return [array for item in result for array in _as_arrays(item)]
        advice = " Return the plain number, with no formatting." if isinstance(result, str) else ""
        raise Fault(f"It should return numbers, not a {type(result).__name__}.{advice}") from None


def _same(got: list[Any], true: list[Any], slack: float = 0) -> bool:
    return [a.shape for a in got] == [b.shape for b in true] and all(
        np.allclose(a, b, rtol=1e-5, atol=1e-7 + slack, equal_nan=True)
        for a, b in zip(got, true, strict=True)
    )


def _fault_in_form(got: list[list[Any]], true: list[list[Any]]) -> str | None:
    if all(_same(result, got[0]) for result in got) and np.isfinite(got[0][0]).all():
        return "It returns the same value whatever it is given. Use its arguments."
    for mine, theirs in zip(got, true, strict=True):
        if len(mine) == len(theirs) == 1 and mine[0].shape != theirs[0].shape:
            return f"It returns {_brief(mine[0], True)} where {_brief(theirs[0], True)} is due."
        if len(mine) == len(theirs) == 1 and (np.isfinite(theirs[0]) > np.isfinite(mine[0])).any():
            return "It returns NaN or infinity. Look for a gap, or a division by zero."
    return _fault_in_units(got, true)


def _fault_in_units(got: list[list[Any]], true: list[list[Any]]) -> str | None:
    """Recognise a right result that was dressed up for reading."""
    mine, theirs = ([a for result in results for a in result] for results in (got, true))
    if _same([a / 100 for a in mine], theirs):
        return "It returns a percentage. Return the plain number, without multiplying by 100."
    for places in range(1, 8):
        if _same(mine, [a.round(places) for a in theirs]):
            return "It rounds its result. Return every digit, and round only what you print."
        if _same(mine, [(100 * a).round(places - 1) for a in theirs]):
            return "It returns a rounded percentage. Return the plain number, with every digit."
    return None


def _how_it_differs(got: list[Any], true: list[Any]) -> str:
    if [a.shape for a in got] != [b.shape for b in true]:
        return "There its result has the wrong number of entries."
    mine, theirs = (np.concatenate([a.ravel() for a in arrays]) for arrays in (got, true))
    off = ~np.isclose(mine, theirs, rtol=1e-5, atol=1e-7, equal_nan=True)
    if len(mine) == 1:
        return f"There it returns {mine[0]:.4g}."
    factor = mine[theirs != 0] / theirs[theirs != 0]
    if off.all() and factor[0] and np.allclose(factor, factor[0]):
        if np.isclose(factor[0], -1):
            return "There every sign is reversed."
        return "There the proportions are right, and the scale is not."
    return f"There {off.sum()} of the {len(mine)} entries are wrong."


def _brief(value: Any, shape_only: bool = False) -> str:
    if callable(value):
        return "a function"
    if isinstance(value, list):  # perhaps ragged, like folds
        return f"a list of {len(value)}"
    if np.ndim(value) == 0:
        return "a single number" if shape_only else f"{value:.4g}"
    if shape_only or np.size(value) > 6:
        return f"an array of shape {np.shape(value)}"
    return str(np.round(value, 4).tolist())
