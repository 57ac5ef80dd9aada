"""The audit: four questions that tell skill from luck, for any learner or rule."""

from collections.abc import Sequence
from contextlib import suppress
from functools import partial
from itertools import pairwise
from typing import Any

import numpy as np
import pandas as pd

from helpers.judge.verdict import Audit
from helpers.judge.walk_forward import fold_edges
from trading_support.inputs import checked, count
from trading_support.inputs.prices import COLUMNS, Prices, as_prices, rows_until
from trading_support.inputs.terms import dollar_in_the_bank, schedule
from trading_support.probes import strategy_calls as calls
from trading_support.probes.file_reads import files_read
from trading_support.probes.leaks import Leak, leak_at, leak_on_first_call, needs_calendar, search
from trading_support.probes.trust import Inspection
from trading_support.running.parallel import one_thread, run_many

FEWEST_CANDLES = 30  # to be judged on


def _run_fold(
    learner: calls.Learner,
    prices: Prices,
    extra: list,
    leverage: float,
    job: tuple[int, int, int],
    trained: calls.Strategy | None = None,
) -> tuple[np.ndarray, list[Any], set[str]] | Leak:
    """One seed's positions in one fold, with the `extra` columns and the files that they need."""
    seed, start, end = job

    def train(known: Prices) -> calls.Strategy:  # a plain rule starts at 0, and learns nothing
        return calls.call_learner(learner, known[: start or end], seed)

    def trade(strategy: calls.Strategy, known: Prices) -> np.ndarray:
        return calls.call_strategy(strategy, known[:end], f" of seed {seed}", leverage)[start:]

    def needs(columns: list[Any]) -> bool:
        without = Prices(prices.table.drop(columns=columns), prices.assets)
        with suppress(ValueError):
            return not np.array_equal(positions, trade(train(without), without))
        return True

    with files_read() as files:
        strategy = trained or train(prices)
        # Each seed and fold makes another strategy, so each gets a quick test of its own.
        if leak := leak_at(strategy, prices[:end], (start + end) // 2):
            return leak
        positions = trade(strategy, prices)
    if not (extra and needs(extra)):
        return positions, [], files
    return positions, [name for name in extra if len(extra) > 1 and needs([name])] or extra, files


def _first_row_after(trained_until: Any, candles: pd.DataFrame) -> int:
    first = rows_until(candles, trained_until, "trained_until")
    if len(candles) - first < FEWEST_CANDLES:
        raise ValueError(
            f"Only {len(candles) - first} candles come after trained_until={trained_until!r}, and "
            f"an audit needs {FEWEST_CANDLES}. Train on an earlier period, or get later candles."
        )
    return first


@checked(schedule, candles=None, seeds=count(1, 1000))
def audit(
    learner: calls.Learner,
    candles: pd.DataFrame,
    seeds: int = 10,
    cost_bps: float = 1,
    *,
    trials: int = 1,
    folds: int = 4,
    train: float | None = None,
    trained_until: Any = None,
    outside_data: Sequence[str] = (),
    interest: float | pd.Series = 0,
    rebalance: Any = None,
    leverage: float = 1,
    delay: int = 0,
    workers: int | None = None,
    **unknown: Any,
) -> Audit:
    """Does it look ahead? How does it do unseen? Is its timing luck? Does it cover its costs?

    `learner(candles, seed)` gives a strategy. It only learns from the first share `train` (a half),
    and walks forward through the rest in `folds`. A plain `rule(candles)` is judged on all the
    candles, or on those after `trained_until`, which is for anything fitted beforehand.
    `trials` is how many ideas you tried on these candles, this one included. `outside_data` names
    the columns, variables and files that you vouch hold nothing from the future. The candles may
    be a basket. The next four settings are as for `backtest`, and `workers` as for `run_many`.
    """
    if unknown:
        given = ", ".join(f"{name}={value!r}" for name, value in unknown.items())
        raise ValueError(
            f"audit has no setting called {', '.join(unknown)}. To give it to the learner, write "
            f"audit(partial({calls.name_of(learner)}, {given}), candles), "
            "after `from functools import partial`."
        )
    vouched = [outside_data] if isinstance(outside_data, str) else list(outside_data)
    prices = as_prices(candles, 2 * FEWEST_CANDLES, "an audit", vouched)
    first = 0 if trained_until is None else _first_row_after(trained_until, candles)
    inspection = Inspection(candles, first, fitted_earlier=trained_until is not None)
    inspection.look(learner)

    edges = fold_edges(candles, folds, 0.5 if train is None else train)
    with one_thread(), files_read() as files:
        strategy = calls.call_learner(learner, prices[: edges[0]], seed=0)
        calls.call_strategy(strategy, prices, leverage=None)
    reusable = calls.is_built_in(strategy) and first <= edges[0]  # training is the slow part
    if is_rule := isinstance(strategy, calls.PlainRule):
        edges = [first if train is None else max(first, edges[0]), len(candles)]
    elif first > edges[0]:
        edges = fold_edges(candles, folds, first / len(candles))
    judged, seeds = prices[edges[0] :], seeds if calls.takes_seed(learner) else 1
    dollar_in_the_bank(interest, judged.table.index)  # refuses a bad rate before the long work

    extra = [n for n in candles if prices.assets is None and n not in [*COLUMNS, *vouched]]
    # The course's own agents have passed the full search in its tests, so one cut is enough here.
    cuts = [len(prices) // 2] if calls.is_built_in(strategy) else None
    leak, parts = search(strategy, prices, cuts), []
    if leak is None and not is_rule and not reusable:
        leak = leak_on_first_call(
            partial(calls.call_learner, learner, prices[: edges[0]], 0), strategy, prices
        )
    if leak is None:
        jobs = [(seed, *fold) for seed in range(seeds) for fold in pairwise(edges)]
        run = partial(_run_fold, learner, prices, extra, leverage)
        with one_thread():
            parts = [run(jobs.pop(0), strategy)] if reusable else []
        parts += run_many(run, jobs, "Walking forward", workers)
        leak = next((part for part in parts if isinstance(part, Leak)), None)
    calendar = not leak and needs_calendar(strategy, prices)
    if is_rule:  # it may have fitted something on its first call, and kept that
        inspection.look(learner)
    inspection.restore()

    settings = dict(judged=calls.name_of(learner), seeds=seeds, folds=len(edges) - 1)
    settings |= {} if trained_until is None else {"trained until": trained_until}
    terms = dict(interest=interest, rebalance=rebalance, leverage=leverage, delay=delay)
    if leak:
        return Audit(leak, judged, [], cost_bps, trials, settings, terms)
    held, columns, more_files = zip(*parts, strict=True)
    found = inspection.doubts
    found |= dict.fromkeys(sorted(files.union(*more_files)), "is a file that it reads as it runs")
    found |= dict.fromkeys(sum(columns, []), "is a column that was added to the candles beforehand")
    if strangers := [name for name in vouched if name not in [*candles, *found]]:
        raise ValueError(
            f"outside_data names {strangers}, but there are only {[*candles, *found]}."
        )
    return Audit(
        None, judged, np.split(np.concatenate(held), seeds), cost_bps, trials, settings, terms,
        doubts={name: words for name, words in found.items() if name not in vouched},
        vouched=vouched, out_of_sample=not is_rule, needs_calendar=calendar,
    )  # fmt: skip
