"""Does a strategy look ahead? Change the future, and see whether its past positions move.

The future is changed and not cut off. A shorter series would also trouble honest strategies:
one that needs a minimum of candles, or sells at the last candle of each day.
"""

import warnings
from collections.abc import Callable, Iterable, Sequence
from contextlib import suppress
from dataclasses import dataclass, field
from functools import partial
from numbers import Integral
from typing import Any

import numpy as np
import pandas as pd
from numpy.lib.stride_tricks import sliding_window_view

from trading_support.inputs import Prices, as_prices
from trading_support.probes.other_futures import (
    RESTLESS,
    boom_or_crash,
    other_survivors,
    race,
    rescaled,
    wandering,
)
from trading_support.probes.strategy_calls import Strategy, call_strategy
from trading_support.running.progress import progress

TOLERANCE = 1e-4  # of the largest position: far above rounding, even in 32 bits
COMB = 48  # in the search for rare leaks, every 48th candle is changed at once
CHANGED = " (the later candles changed, to test for look-ahead)"
Future = Callable[[Prices, int], Prices]
TRENDS: list[Future] = [partial(boom_or_crash, direction=way) for way in (1, -1)]
# A direction, window or threshold that was picked from all the candles may survive both trends.
WALKS: list[Future] = [partial(wandering, echo=echo) for echo in RESTLESS]
# A basket can also give away which of its assets will do best, and which will last.
RACES: list[Future] = [partial(race, direction=way) for way in (1, -1)]
ENDINGS: list[Future] = [partial(other_survivors, direction=way) for way in (1, -1)]


@dataclass(frozen=True, eq=False)
class Leak:
    """The position at `time` moved when only the candles from `changed_from` on were changed."""

    time: pd.Timestamp
    changed_from: pd.Timestamp
    real: pd.Series = field(repr=False)  # the positions before `changed_from`
    altered: pd.Series = field(repr=False)  # the same, given the other future
    asset: Any = None  # in a basket, the one whose weights those are


def _gaps(real: np.ndarray, other: np.ndarray) -> np.ndarray:
    """How far each position (candles, assets) moved beyond rounding. Missing is a value too.

    `other` may stop before `real` does.
    """
    gaps, differ = np.zeros_like(other), real[: len(other)] != other
    if differ.any():  # most positions are just as they were, and need no arithmetic
        size = np.abs(real).max(where=np.isfinite(real), initial=0.0) or 1.0
        pair = real[: len(other)][differ], other[differ]
        one, two = (np.nan_to_num(p / size, nan=9, posinf=8, neginf=-8) for p in pair)
        moved = np.abs(one - two)
        gaps[differ] = np.where(moved > TOLERANCE, moved, 0.0)
    return gaps


def _suspects(strategy: Strategy, prices: Prices, real: np.ndarray) -> np.ndarray:
    """Cuts, the most suspicious first: candles that positions seem to react to beforehand.

    One cut tests one candle. This tries them all in 48 calls, but proves nothing by itself.
    """
    moves = prices.log_moves
    flips = (-3 * moves - np.sign(moves) * np.abs(moves).mean()).cumsum(axis=1)
    scores = np.zeros(len(prices))
    for offset in range(COMB):
        teeth = slice(offset, None, COMB)
        combed = rescaled(prices, flips[teeth], teeth)
        other = call_strategy(strategy, combed, CHANGED, leverage=None)
        gaps = np.append(np.zeros(15), _gaps(real, other).max(axis=1))
        before = sliding_window_view(gaps[:-1], 15)[teeth]  # the 15 candles before each tooth
        just_before = before[:, -1] + before[:, -5:].max(axis=1)
        scores[teeth] = just_before - 4 * before[:, :-5].max(axis=1)
    return np.argsort(-scores, kind="stable")[: np.count_nonzero(scores > 0)]


def _moved(
    strategy: Strategy, prices: Prices, real: np.ndarray, cut: int, future: Future
) -> Leak | None:
    try:
        other = call_strategy(strategy, future(prices, cut), CHANGED, leverage=None)
    except ValueError:
        if future in TRENDS:
            raise
        return None  # an honest rule may well fail on prices that stand still
    moved, times = _gaps(real, other[:cut]), prices.table.index[:cut]
    if not moved.any():
        return None
    row, column = np.argwhere(moved)[0].tolist()
    before, after = (pd.Series(p[:cut, column], times) for p in (real, other))
    asset = None if prices.assets is None else prices.assets[column]
    return Leak(times[row], prices.table.index[cut], before, after, asset)


def _check_that_it_repeats(strategy: Strategy, prices: Prices, real: np.ndarray) -> None:
    if _gaps(real, call_strategy(strategy, prices, leverage=None)).any():
        raise ValueError(
            "The strategy gave other positions when called again on the same candles, so "
            "it cannot be tested. If it remembers something between calls, such as its "
            "position, set that afresh at the start of each call. If it draws random "
            "numbers, make its generator inside it, from the seed."
        )


def leak_at(
    strategy: Strategy,
    prices: Prices,
    cut: int,
    thorough: bool = False,
    real: np.ndarray | None = None,
    for_baskets: Sequence[Future] = (*RACES, *ENDINGS),
) -> Leak | None:
    """The look-ahead that shows when the candles from row `cut` on are changed, or None."""
    futures = TRENDS + list(for_baskets) * (prices.assets is not None) + WALKS * thorough
    with warnings.catch_warnings(action="ignore"):  # about prices that we made up
        real = call_strategy(strategy, prices, leverage=None) if real is None else real
        for future in futures:
            if not (leak := _moved(strategy, prices, real, cut, future)):
                continue
            _check_that_it_repeats(strategy, prices, real)
            # At an exact tie, rounding alone can flip a position. A leak is there without ties.
            nudges = np.random.default_rng(0).normal(0, 1e-8, prices.log_moves.shape)
            nudged = rescaled(prices, nudges)
            untied = call_strategy(strategy, nudged, CHANGED, leverage=None)
            if _moved(strategy, nudged, untied, cut, future):
                return leak
    return None


def _usual_cuts(strategy: Strategy, prices: Prices, real: np.ndarray) -> list[int]:
    count = len(prices)
    if count <= 2 * COMB:
        return list(range(count))
    early = [1, 2, 4, 8, 16, 32, 64, 128]  # where back-filling and centred windows show
    spread = [*np.random.default_rng(0).integers(count, size=12), count // 4, count // 2, count - 1]
    wildest = np.argsort(-np.abs(prices.log_moves.sum(axis=1)).max(axis=1))[:4]
    cuts = [*early, *spread, *wildest, *_suspects(strategy, prices, real)[:16]]
    return [cut for cut in cuts if cut < count]


def search(strategy: Strategy, prices: Prices, cuts: Iterable[int] | None = None) -> Leak | None:
    """`find_leak`, for prices that are already checked."""
    with warnings.catch_warnings(action="ignore"):  # about prices that we made up
        real = call_strategy(strategy, prices, leverage=None)
        _check_that_it_repeats(strategy, prices, real)
        chosen = _usual_cuts(strategy, prices, real) if cuts is None else cuts
    rows = list(chosen) if np.iterable(chosen) else [chosen]
    inside = all(isinstance(row, Integral) and 0 <= int(row) < len(prices) for row in rows)
    if not inside or not any(rows):
        raise ValueError(
            f"cuts must list row numbers from 1 to {len(prices) - 1}: others would test nothing."
        )
    tested = sorted({int(row) for row in rows} - {0})
    # Late enough for a slow rule to have begun, and early enough for the future to sway a choice.
    thorough = {min(tested, key=lambda cut: abs(cut - len(prices) / n)) for n in (8, 4, 2)}
    for turn, cut in enumerate(progress(tested, "Look-ahead")):
        # A ranking over the whole future shows at any cut, so the thorough ones are enough for it.
        # A rule that sees one asset's end coming may show only here, so the halves take turns.
        few = cuts is None and cut not in thorough
        for_baskets = [ENDINGS[turn % 2]] if few else RACES + ENDINGS
        if leak := leak_at(strategy, prices, cut, cut in thorough, real, for_baskets):
            return leak
    return None


def find_leak(
    strategy: Strategy, candles: pd.DataFrame, cuts: Iterable[int] | None = None
) -> Leak | None:
    """The earliest look-ahead that is found, or None. `cuts` are the rows to change from."""
    return search(strategy, as_prices(candles, 2, "a test for look-ahead"), cuts)


def needs_calendar(strategy: Strategy, prices: Prices) -> bool:
    """Whether a position changes when later candles are added, as if it knew their times."""
    real = call_strategy(strategy, prices, leverage=None)
    for end in np.random.default_rng(0).integers(len(prices) // 2, len(prices), size=8):
        # An honest rule may refuse a shorter history.
        with suppress(ValueError), warnings.catch_warnings(action="ignore"):
            if _gaps(real[:end], call_strategy(strategy, prices[:end], leverage=None))[-1].any():
                return True
    return False


def leak_on_first_call(
    train: Callable[[], Strategy], used: Strategy, prices: Prices
) -> Leak | None:
    """A strategy may fit itself to the first candles that it is shown. So show a new one others."""
    real = call_strategy(used, prices, leverage=None)
    with warnings.catch_warnings(action="ignore"):
        leak = _moved(train(), prices, real, len(prices) // 2, WALKS[0])
    # A learner that ignores its seed gives another strategy each time, and that is no leak.
    return (
        leak
        if leak and not _gaps(real, call_strategy(train(), prices, leverage=None)).any()
        else None
    )
