"""Try a student's function on an exercise's cases, and say what is wrong with it."""

import ast
import contextlib
import copy
import functools
import inspect
import io
import re
import sys
import textwrap
import time
import traceback
import warnings
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from typing import Any

import numpy as np
import pandas as pd

from trading_course.marking.comparing import difference, in_the_form_of, kind_of, written
from trading_course.marking.run_limits import Runaway, run_within_limits

Function = Callable[..., Any]
NOT_WRITTEN = "Not written yet."
NOTHING_BACK = "It gave nothing back. Does it end with `return`?"
# The time for one case, beyond a few times what the reference takes. A browser's Python is slower.
SECONDS = 12.0 if sys.platform == "emscripten" else 4.0
MOST_PRINTED = 2000  # characters of what an answer prints on the case that it gets wrong


@dataclass(frozen=True)
class Exercise:
    """One function for the student to write."""

    name: str  # what the student's function is called
    reference: Function  # the finished version, which stands in until theirs passes
    cases: Sequence[tuple]  # the arguments to try, easiest first
    mistakes: dict[str, Function]  # what to say to a student whose answer acts like this one
    # For tasks with many right answers: accept(got, *case) gives None, or what is wrong.
    accept: Callable[..., str | None] | None = None
    in_place: bool = False  # the answer is the change made to the first argument
    exact_container: bool = False  # a list will not do for an array: the container is the point
    extra_seconds: float = 0.0  # for answers that are slow to start, as JAX's are


def written_with(pattern: str, mistake: Function) -> Function:
    """A mistake whose advice names some code, and so is only for answers that match `pattern`."""

    @functools.wraps(mistake)
    def marked(*arguments: Any) -> Any:
        return mistake(*arguments)

    marked.pattern = pattern  # type: ignore[attr-defined]
    return marked


@dataclass(frozen=True)
class Problem:
    """Why an answer did not pass, with the input, the expected value and what it gave."""

    message: str
    evidence: dict[str, str] = field(default_factory=dict)


class Printed(io.StringIO):
    def write(self, text: str) -> int:  # a print in an endless loop must not flood the page
        super().write(text[: max(0, MOST_PRINTED - self.tell())])
        return len(text)


@dataclass(frozen=True)
class _Call:
    got: Any  # what the function gave, or raised
    after: tuple  # its arguments afterwards
    printed: str


def code_of(function: Function) -> str:
    """A function's source without its comments and docstring, or "" if there is none."""
    try:
        source = textwrap.dedent(inspect.getsource(function))
    except (OSError, TypeError):
        return ""
    with contextlib.suppress(SyntaxError):  # a lambda may be part of a longer statement
        source = ast.unparse(ast.parse(source))
    return re.sub(r'(?s)""".*?"""', "", source)


def _call(
    function: Function, case: tuple, exercise: Exercise, seconds: float | None = None
) -> _Call:
    """Give `seconds` for a student's function. The course's own functions need no limits."""
    arguments, printed = copy.deepcopy(case), Printed()
    task = functools.partial(function, *arguments)
    try:
        with contextlib.redirect_stdout(printed):
            result = task() if seconds is None else run_within_limits(task, seconds)
        result = arguments[0] if exercise.in_place else result
    except (Exception, SystemExit, Runaway) as error:
        result = error
    return _Call(result, arguments, printed.getvalue())


def error_text(error: BaseException, answer: Function) -> str:
    if isinstance(error, Runaway):
        return (
            f"It {error}, so the check stopped it. Is there a loop that never ends? "
            "If it is a long search, run that in a cell of your own, and return what it found."
        )
    file = getattr(getattr(answer, "__code__", None), "co_filename", None)
    own = [frame for frame in traceback.extract_tb(error.__traceback__) if frame.filename == file]
    where = f"\nThe line was: {own[-1].line}" if own and own[-1].line else ""
    return f"It stopped with {type(error).__name__}: {error}{where}"


def _conformed(exercise: Exercise, expected: Any, got: Any, case: tuple) -> Any:
    return got if exercise.exact_container else in_the_form_of(expected, got, case)


def _fault(exercise: Exercise, case: tuple, expected: Any, got: Any, seconds: float) -> str | None:
    if got is None and expected is not None:
        return NOTHING_BACK
    try:
        got = _conformed(exercise, expected, got, case)
        if not exercise.accept:
            return difference(expected, got)
        judge = functools.partial(exercise.accept, got, *copy.deepcopy(case))
        # An answer that is itself a function runs again here, and may be endless too.
        return run_within_limits(judge, 3 * seconds) if callable(got) else judge()
    except Runaway as error:
        return error_text(error, got)
    except Exception:  # an answer so unlike the expected one that it cannot be compared
        return (
            f"It gave {kind_of(got)} of another form than the task asks for: read the task again."
        )


def _alike(one: Any, other: Any) -> bool:
    if isinstance(one, BaseException) or isinstance(other, BaseException):
        return repr(one) == repr(other)
    try:
        return difference(one, other) is None
    except Exception:
        return False


def changed_arguments(case: tuple, after: tuple) -> list[int]:
    """Which arguments are no longer what they were."""
    kinds = (np.ndarray, pd.Series, pd.DataFrame, list, tuple, dict)
    return [
        at for at, old in enumerate(case) if isinstance(old, kinds) and not _alike(old, after[at])
    ]


def _known_mistake(exercise: Exercise, answer: Function, seconds: float) -> str | None:
    """The advice for the mistake that acts just like `answer` on every case."""
    observed = []
    for case in exercise.cases:
        observed.append(_call(answer, case, exercise, seconds))
        if isinstance(observed[-1].got, Runaway):
            return None

    def acts_alike(mistake: Function, case: tuple, seen: _Call) -> bool:
        wrong = _call(mistake, case, exercise)
        got = _conformed(exercise, wrong.got, seen.got, case)
        if exercise.accept and callable(wrong.got) and callable(got):  # alike if faulted alike
            first, second = (_fault(exercise, case, None, f, seconds) for f in (wrong.got, got))
            return first == second
        return _alike(wrong.got, got) and not changed_arguments(wrong.after, seen.after)

    for advice, mistake in exercise.mistakes.items():
        if re.search(getattr(mistake, "pattern", ""), code_of(answer)):
            if all(map(functools.partial(acts_alike, mistake), exercise.cases, observed)):
                return advice
    return None


def _unwritten(error: NotImplementedError, answer: Function) -> Problem:
    """The stub's own line, in this function or in another exercise that it calls."""
    raiser = traceback.extract_tb(error.__traceback__)[-1].name
    if raiser.startswith("my_") and raiser != getattr(answer, "__name__", ""):
        return Problem(f"It calls `{raiser}`, which is not written yet.")
    return Problem(NOT_WRITTEN)


def _problem_with(
    exercise: Exercise, answer: Function, case: tuple, patience: float
) -> Problem | None:
    started = time.monotonic()
    expected = _call(exercise.reference, case, exercise).got
    seconds = patience + 3 * (time.monotonic() - started)
    call = _call(answer, case, exercise, seconds)
    if isinstance(call.got, NotImplementedError):
        return _unwritten(call.got, answer)

    names = list(inspect.signature(exercise.reference).parameters)
    evidence = {name: written(value) for name, value in zip(names, case, strict=False)}
    raised = isinstance(call.got, BaseException)
    if raised:
        fault: str | None = error_text(call.got, answer)
    else:
        fault = _fault(exercise, case, expected, call.got, seconds)
    if fault:
        if not exercise.accept:  # where many answers are right, one would give it away
            evidence["expected"] = written(expected)
        if not raised:
            evidence["got"] = written(call.got)
    elif changed := [
        at for at in changed_arguments(case, call.after) if at or not exercise.in_place
    ]:
        name = names[changed[0]]
        fault = f"Its result is right, but it changed the caller's `{name}`. Work on a copy."
        evidence = {f"{name} before": evidence[name], "afterwards": written(call.after[changed[0]])}
    else:
        return None
    if call.printed:
        evidence["it printed"] = call.printed.rstrip()
    advice = None if isinstance(call.got, Runaway) else _known_mistake(exercise, answer, seconds)
    return Problem(f"{fault}\n{advice}" if advice else fault, evidence)


def missing_function(name: str) -> Problem:
    return Problem(f"There is no function called {name}. Run the cell above first.")


def find_problem(exercise: Exercise, answer: Any, patience: float = SECONDS) -> Problem | None:
    """None if `answer` passes every case. Whatever the answer does, this does not raise."""
    if not callable(answer):
        return missing_function(exercise.name)
    with warnings.catch_warnings(action="ignore"):
        patience += exercise.extra_seconds
        problems = (_problem_with(exercise, answer, case, patience) for case in exercise.cases)
        return next(filter(None, problems), None)


def fit_for_the_lesson(exercise: Exercise, answer: Function) -> Function:
    """A right answer, giving the containers that later cells expect: an array for a list, say."""
    if exercise.exact_container or exercise.in_place:
        return answer
    with warnings.catch_warnings(action="ignore"):
        for case in exercise.cases:
            model = _call(exercise.reference, case, exercise).got
            got = _call(answer, case, exercise, seconds=60).got
            if in_the_form_of(model, got, case) is not got:
                break
        else:
            return answer

    @functools.wraps(answer)
    def converting(*arguments: Any, **named: Any) -> Any:
        return in_the_form_of(model, answer(*arguments, **named), (*arguments, *named.values()))

    return converting
