"""The audit: four questions that tell skill from luck, for any learner or rule."""

from dataclasses import dataclass
from functools import cached_property, partial
from itertools import pairwise
from typing import Any

import numpy as np
import pandas as pd

from helpers.judge import calls
from helpers.judge.backtest import Backtest, backtest
from helpers.judge.leaks import Leak, find_leak
from helpers.judge.luck import discount, timing_p_value
from helpers.judge.runs import run_many
from helpers.judge.walk import fold_edges
from helpers.market.candles import check_candles
from helpers.market.fills import fill_returns
from helpers.settings import check_count, check_number

LEVEL = 0.05  # how often luck alone may pass as skill


@dataclass(frozen=True, eq=False, repr=False)
class Audit:
    """The result of `audit`. After a leak there are no positions, and the figures are NaN."""

    leak: Leak | None
    candles: pd.DataFrame  # the unseen ones
    positions: pd.DataFrame  # on those candles, a column for each seed
    cost_bps: float
    trials: int

    @cached_property
    def backtests(self) -> list[Backtest]:
        """Each seed's result on the unseen candles, after costs."""
        columns = [self.positions[seed] for seed in self.positions]
        return [backtest(self.candles, column, cost_bps=self.cost_bps) for column in columns]

    @cached_property
    def p_value(self) -> float:
        """How often luck times the market this well, given the number of `trials`."""
        if self.leak:
            return np.nan
        # Seeds trade the same prices, so they are one piece of evidence and get one test.
        average = self.positions.mean(axis=1)
        return discount(timing_p_value(average, fill_returns(self.candles)), self.trials)

    @cached_property
    def timing_profit(self) -> float:
        """The sum of (position - its mean) * return: the profit that drift does not explain."""
        average = self.positions.mean(axis=1).to_numpy()
        return float((average - average.mean()) @ fill_returns(self.candles))

    @cached_property
    def turnover(self) -> float:
        """The mean seed's. Costs are per seed, because averaging positions cancels trades."""
        free = [backtest(self.candles, self.positions[s], cost_bps=0) for s in self.positions]
        return float(pd.Series([result.turnover for result in free], dtype=float).mean())

    @property
    def break_even_bps(self) -> float:
        """The cost that would use up the whole profit from timing."""
        return max(self.timing_profit, 0) / self.turnover * 10_000 if self.turnover else 0.0

    @property
    def verdict(self) -> str:
        if self.leak:
            return "looks ahead"
        if self.p_value > LEVEL:
            return "no evidence of skill"
        return "skill" if self.break_even_bps > self.cost_bps else "skill, lost to costs"

    # The words and the figure belong to `show`, which is loaded only when they are wanted.
    def __repr__(self) -> str:
        from helpers.show.card import as_text

        return as_text(self)

    def _repr_mimebundle_(self, **_options: Any) -> dict[str, str]:
        from helpers.show.card import as_html

        return {"text/html": as_html(self), "text/plain": repr(self)}


def _run_fold(
    learner: calls.Learner, candles: pd.DataFrame, job: tuple[int, int, int]
) -> np.ndarray | Leak:
    seed, start, end = job
    strategy = calls.train(learner, candles.iloc[:start], seed)
    # Each seed and fold makes another strategy, so each gets a quick test of its own.
    if leak := find_leak(strategy, candles.iloc[:end], cuts=[(start + end) // 2]):
        return leak
    return calls.decide(strategy, candles.iloc[:end], f" of seed {seed}")[start:]


def audit(
    learner: calls.Learner,
    candles: pd.DataFrame,
    seeds: int = 10,
    cost_bps: float = 1,
    *,
    trials: int = 1,
    folds: int = 4,
    train: float = 0.5,
    workers: int | None = None,
) -> Audit:
    """Does it look ahead? How does it do unseen? Is its timing luck? Does it cover its costs?

    `learner(candles, seed)` gives a strategy; a plain `rule(candles)` that gives positions will
    do too. `trials` is how many ideas you tried on these candles, this one included. The first
    share `train` is only learned from; the rest is cut into `folds`. See `run_many` for `workers`.
    """
    check_candles(candles, at_least=60, purpose="an audit")
    check_count("seeds", seeds)
    check_count("trials", trials)
    check_number("cost_bps", cost_bps, 0, 1000)
    edges = fold_edges(candles, folds, train)
    unseen = candles.iloc[edges[0] :]

    leak = find_leak(calls.train(learner, candles.iloc[: edges[0]], seed=0), candles)
    positions = pd.DataFrame(index=unseen.index)
    if leak is None:
        count = seeds if calls.takes_seed(learner) else 1
        jobs = [(seed, *fold) for seed in range(count) for fold in pairwise(edges)]
        parts = run_many(partial(_run_fold, learner, candles), jobs, "Walking forward", workers)
        leak = next((part for part in parts if isinstance(part, Leak)), None)
        if leak is None:
            positions = pd.DataFrame(np.concatenate(parts).reshape(count, -1).T, unseen.index)
    return Audit(leak, unseen, positions, cost_bps, trials)
