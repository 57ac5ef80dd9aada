"""Figures for lessons 12 and 13: leaks, folds, tests of timing and verdicts."""

from collections.abc import Mapping, Sequence
from itertools import pairwise

import matplotlib.pyplot as plt
import numpy as np
from matplotlib.axes import Axes
from matplotlib.ticker import MaxNLocator
from numpy.typing import ArrayLike

from helpers.judge.audit import LEVEL, Audit
from helpers.judge.backtest import Backtest
from helpers.show import style


def gallery(results: Mapping[str, Backtest]) -> list[Axes]:
    """Up to six equity curves, each with its name and return."""
    _, grid = plt.subplots(2, 3, figsize=(style.WIDTH, 4.4), sharex=True)
    for ax, (name, result) in zip(grid.flat, results.items(), strict=False):
        x = style.time_axis(ax, result.candles.index)
        ax.plot(x, result.account.equity, color=style.AGENT, linewidth=1)
        ax.set_title(f"{name}: {result.total_return:+,.0%}", fontsize=9.5)
        ax.locator_params(axis="y", nbins=4)
        ax.yaxis.set_major_formatter("{x:,.0f}")
    for ax in grid[:, 0]:
        ax.set_ylabel("equity ($)")
    return list(grid.flat)


def two_futures(real: ArrayLike, other: ArrayLike, cut: int, ax: Axes | None = None) -> Axes:
    """Two series of shape (rows,), one for each future, with the rows from `cut` on shaded."""
    ax = style.axes(ax)
    real, other = np.asarray(real), np.asarray(other)  # by row, not by a Series' times
    rows = len(real)
    ax.axvspan(cut - 0.5, rows, color=style.LATER, alpha=0.15, linewidth=0)
    ax.plot(real, color=style.AGENT, drawstyle="steps-mid", label="real future")
    ax.plot(other, "--", color=style.RED, drawstyle="steps-mid", label="other future")
    ax.set_xlim(-1, rows)
    ax.locator_params(nbins=4)
    return ax


def cut_test(
    prices: Sequence[ArrayLike],
    positions: Sequence[ArrayLike],
    cut: int,
    moved: np.ndarray,
    axes: Sequence[Axes],
) -> Sequence[Axes]:
    """Both futures' closes above and positions below, with a ring on each row that `moved`."""
    top, bottom = axes
    two_futures(prices[0], prices[1], cut, top).legend(loc="upper left", ncols=2)
    top.margins(y=0.4)  # room for the legend
    top.set(title=f"The candles are the same before row {cut}", ylabel="close ($)", xticks=[])
    two_futures(positions[0], positions[1], cut, bottom)
    rings = np.asarray(positions[1])[np.asarray(moved, dtype=int)]
    bottom.plot(moved, rings, "o", color=style.INK, fillstyle="none", markersize=9)
    found = f"Caught: {len(moved)} earlier position{'s' * (len(moved) > 1)} moved (ringed)"
    bottom.set_title(found if len(moved) else "No earlier position moved")
    bottom.set(xlabel="row", ylabel="position", ylim=(-1.3, 1.3), yticks=[-1, 0, 1])
    return axes


def caught_at(cuts: Mapping[str, Sequence[int]], rows: int, ax: Axes | None = None) -> Axes:
    """For each strategy, a mark at every cut that exposes it, out of the cuts 1 to rows - 1."""
    ax = style.axes(ax)
    for level, found in enumerate(cuts.values()):
        ax.plot(found, [level] * len(found), "|", color=style.RED, markersize=12, mew=3)
    ax.set_yticks(range(len(cuts)), [f"{name} ({len(found)})" for name, found in cuts.items()])
    ax.set(xlim=(0, rows), ylim=(len(cuts) - 0.5, -0.5), xlabel="the cut (row)")
    fewest = min((len(found) for found in cuts.values() if found), default=0)
    ax.set_title(f"The best-hidden leak shows at {fewest} of the {rows - 1} cuts")
    return ax


def fold_plan(edges: Sequence[int], ax: Axes | None = None) -> Axes:
    """For each fold, the rows that are learned from and the rows that are traded."""
    ax = style.axes(ax)
    starts, ends = np.array(list(pairwise(edges))).T
    folds = np.arange(1, len(edges))
    ax.barh(folds, starts, color=style.EARLIER, label="learn")
    ax.barh(folds, ends - starts, left=starts, color=style.LATER, hatch="//", label="trade")
    ax.set(yticks=folds, ylim=(len(folds) + 0.6, -0.3), xlabel="row", ylabel="fold")
    ax.set_title("Each fold is traded by a strategy that learned only from the rows before it")
    ax.legend(loc="upper right", ncols=2)
    return ax


def delays(profits: np.ndarray, ax: Axes | None = None) -> Axes:
    """The profit at each delay, shape (delays,), against the real one at delay 0."""
    ax = style.axes(ax)
    ax.plot(profits, ".", color=style.GREY, markersize=4, label="delayed")
    ax.axhline(profits[0], color=style.AGENT, label="the real timing")
    ax.set(xlabel="delay (candles)", ylabel="sum of position × return")
    ax.set_title(f"{np.mean(profits >= profits[0] - 1e-12):.0%} of the delays do at least as well")
    ax.margins(y=0.2)
    ax.legend(loc="upper right", ncols=2)
    style.percent_axis(ax)
    return ax


def p_values(found: Mapping[str, np.ndarray]) -> list[Axes]:
    """A histogram for each rule's p-values, shape (markets,). A fair test makes it flat."""
    _, grid = plt.subplots(1, len(found), sharey=True, squeeze=False)
    for ax, (name, values) in zip(grid.flat, found.items(), strict=True):
        # Bins that include their right edge, so that the first holds exactly the alarms.
        counts = np.bincount(np.ceil(values / LEVEL).astype(int).clip(1, 20) - 1, minlength=20)
        colours = [style.RED] + [style.GREY] * 19
        ax.bar(np.arange(20) * LEVEL, counts / len(values), 0.045, align="edge", color=colours)
        ax.axhline(LEVEL, color=style.INK, linestyle="--", linewidth=1)
        ax.set(title=f"{name}: {np.mean(values <= LEVEL):.1%} false alarms", xlabel="p-value")
    grid[0, 0].set_ylabel("share of the markets")
    grid[0, 0].yaxis.set_major_locator(MaxNLocator(5, steps=[1, 2, 5]))
    style.percent_axis(grid[0, 0])
    return list(grid.flat)


def hurdles(report: Audit, axes: Sequence[Axes]) -> Sequence[Axes]:
    """The p-value against its limit, and the profit from timing against the costs."""
    left, right = axes
    left.barh([0, 1], [report.p_value, LEVEL], color=[style.AGENT, style.GREY])
    left.set_yticks([0, 1], ["p-value", "limit"])
    left.set(xlim=(0, 0.5), xticks=[0, 0.25, 0.5], title=f"Verdict: {report.verdict}")
    left.set_xlabel(f"chance (p = {report.p_value:.3f})")
    costs = report.turnover * report.cost_bps / 10_000
    right.barh([0, 1], [report.timing_profit, costs], color=[style.AGENT, style.GREY])
    right.set_yticks([0, 1], ["timing", "costs"])
    right.set(xlim=(0, 2.5 * abs(report.timing_profit)), xlabel="share of the account")
    right.set_title(f"It breaks even at {report.break_even_bps:.2f} bps")
    right.locator_params(axis="x", nbins=4)
    style.percent_axis(right, "x")
    for ax in axes:
        ax.set_ylim(1.6, -0.6)
    return axes
