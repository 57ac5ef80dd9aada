"""Figures of scores, and of the search for a better one."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass

import numpy as np
from matplotlib.axes import Axes
from matplotlib.colors import LinearSegmentedColormap
from matplotlib.patches import Rectangle
from matplotlib.ticker import MaxNLocator
from numpy.typing import ArrayLike

from helpers.show import style

SCORE = "Profit Index (%)"
HEIGHTS = LinearSegmentedColormap.from_list("heights", ["white", style.SKY, style.BLUE])


def _few_ticks(ax: Axes) -> None:
    ax.xaxis.set_major_locator(MaxNLocator(5, steps=[1, 2, 5, 10]))
    ax.yaxis.set_major_locator(MaxNLocator(5, steps=[1, 2, 5, 10]))


def bet_rectangles(positions: np.ndarray, targets: np.ndarray, ax: Axes | None = None) -> Axes:
    """A few bets, each as a rectangle whose area is position * target. Both are (bets,)."""
    ax = style.axes(ax)
    for number, (position, target) in enumerate(zip(positions, targets, strict=True), start=1):
        gain = position * target
        colour, hatch = (style.GREEN, None) if gain > 0 else (style.RED, "//")
        ax.add_patch(Rectangle((0, 0), position, target, color=colour, alpha=0.35, hatch=hatch))
        ax.plot(position, target, "o", color=style.INK, markersize=4)
        label = f"  minute {number}: {gain:+.1f}%  "
        ax.text(position, target, label, ha="left" if position > 0 else "right", va="center")
    reach = 1.35 * np.abs(targets).max()
    corners = {
        (1, 1): "long, and it rose: gain",
        (1, -1): "long, and it fell: loss",
        (-1, 1): "short, and it rose: loss",
        (-1, -1): "short, and it fell: gain",
    }
    for (x, y), text in corners.items():
        side = "right" if x > 0 else "left"
        ax.text(0.98 * x, 0.9 * reach * y, text, ha=side, va="center", color=style.GREY)
    ax.axhline(0, color=style.INK, linewidth=0.8)
    ax.axvline(0, color=style.INK, linewidth=0.8)
    ax.set(xlim=(-1, 1), ylim=(-reach, reach), xlabel="position", ylabel="target (%)")
    ax.set_title(f"Gains minus losses come to {np.sum(positions * targets):+.1f}%")
    return ax


def score_bars(scores: Mapping[str, float], ax: Axes | None = None) -> Axes:
    """A labelled bar for each named score, the first at the top."""
    ax = style.axes(ax)
    bars = ax.barh(list(scores), list(scores.values()), color=style.BENCHMARK, height=0.6)
    ax.bar_label(bars, fmt="%+.4f", padding=4)
    ax.axvline(0, color=style.INK, linewidth=0.8)
    ax.invert_yaxis()
    ax.margins(x=0.13)
    ax.grid(axis="y", visible=False)
    ax.set_xlabel(SCORE)
    return ax


def right_and_wrong(positions: np.ndarray, targets: np.ndarray, ax: Axes | None = None) -> Axes:
    """Every move, from the smallest to the biggest, shaded by whether the bet on it was right."""
    ax = style.axes(ax)
    order = np.argsort(np.abs(targets))
    order = order[np.linspace(0, len(order) - 1, 400).astype(int)]  # enough for the eye
    sizes, gains = np.abs(targets[order]), (positions * targets)[order]
    share = np.linspace(0, 1, len(order))
    ax.plot(share, sizes, color=style.INK, linewidth=0.8)
    ax.fill_between(share, sizes * (gains > 0), color=style.GREEN, linewidth=0, label="right")
    ax.fill_between(
        share, sizes * (gains < 0), facecolor=style.RED, edgecolor="white", hatch="//",
        linewidth=0, label="wrong",
    )  # fmt: skip
    ax.set(xlabel="windows, from smallest move to biggest", ylabel="size of the move (%)")
    _few_ticks(ax)
    style.percent_axis(ax, "x")
    ax.set_ylim(bottom=0)
    ax.legend(loc="upper left")
    return ax


def running_total(gains: np.ndarray, reach: float, ax: Axes | None = None) -> Axes:
    """The sum of `gains` (windows,) so far, on an axis from at least -reach to reach."""
    ax = style.axes(ax)
    total = np.cumsum(gains)
    reach = max(reach, np.abs(total).max())
    ax.axhline(0, color=style.GREY, linewidth=0.8)
    ax.plot(total, color=style.AGENT)
    ax.set(xlabel="windows, in order of time", ylabel="gains added up (%)", ylim=(-reach, reach))
    _few_ticks(ax)
    return ax


def score_histogram(
    scores: ArrayLike,
    marks: Mapping[str, float] | None = None,
    reach: float | None = None,
    ax: Axes | None = None,
) -> Axes:
    """How often each score came up, with a line for each of up to three named `marks`.

    `reach` fixes the axis at -reach to reach, so that two histograms can be compared.
    """
    ax = style.axes(ax)
    counts, edges = np.histogram(scores, bins=40)
    ax.stairs(counts, edges, fill=True, color=style.GREY, alpha=0.55)
    looks = [(style.INK, "--"), (style.AGENT, "-"), (style.LATER, ":")]
    for (name, value), (colour, dashes) in zip((marks or {}).items(), looks, strict=False):
        ax.axvline(value, color=colour, linestyle=dashes, label=f"{name}: {value:+.4f}")
    if reach:
        ax.set_xlim(-reach, reach)
    ax.set(xlabel=f"{SCORE} of one batch", ylabel="batches", ylim=(0, 1.35 * counts.max()))
    _few_ticks(ax)
    if marks:
        ax.legend(loc="upper left", framealpha=1)
    return ax


@dataclass(frozen=True, eq=False)
class Landscape:
    """A score for every pair of weights on a square grid."""

    grid: np.ndarray  # (points,): the values that each weight takes
    heights: np.ndarray  # (points, points): a row for each second weight


def survey(
    score: Callable[[np.ndarray], float], low: float, high: float, points: int = 41
) -> Landscape:
    """Try `score(weights)` all over a square. This is the slow part: do it outside a slider."""
    grid = np.linspace(low, high, points)
    heights = [[score(np.array([first, second])) for first in grid] for second in grid]
    return Landscape(grid, np.array(heights))


def landscape(
    ground: Landscape,
    path: ArrayLike | None = None,
    tries: ArrayLike | None = None,
    ax: Axes | None = None,
) -> Axes:
    """A map of the scores, darker for higher, with a search drawn on it.

    `path` (steps, 2) is where the search stood, and `tries` (any number, 2) is where it looked.
    """
    ax = style.axes(ax)
    ax.contourf(ground.grid, ground.grid, ground.heights, levels=10, cmap=HEIGHTS)
    if tries is not None:
        ax.plot(*np.transpose(tries), ".", color=style.INK, alpha=0.4, ms=3, label="tried")
    if path is not None:
        steps = np.asarray(path)
        ax.plot(*steps.T, ".-", color=style.INK, linewidth=1.1, markersize=4)
        ax.plot(*steps[0], "s", color=style.INK, markerfacecolor="white", label="start")
        ax.plot(*steps[-1], "*", color=style.INK, mfc="white", markersize=12, label="end")
        ax.legend(loc="upper right", handletextpad=0.2, borderpad=0.2, labelspacing=0.3)
    ends = ground.grid[0], ground.grid[-1]
    ax.set(xlim=ends, ylim=ends, xlabel="first weight", ylabel="second weight")
    ax.grid(False)
    _few_ticks(ax)
    return ax


def staircase(scores: ArrayLike, ax: Axes | None = None) -> Axes:
    """A learning curve from the scores (generations,) alone: each one, and the record so far."""
    ax = style.axes(ax)
    each = np.asarray(scores)
    record = np.maximum.accumulate(each)
    kept = np.flatnonzero(each > np.append(-np.inf, record[:-1]))
    ax.plot(each, ".", color=style.GREY, markersize=3, label="each child")
    ax.plot(record, color=style.AGENT, drawstyle="steps-post", label="record")
    ax.plot(kept, each[kept], "o", color=style.AGENT, markersize=4)
    low, high = ax.get_ylim()
    ax.set(xlabel="generation", ylabel=SCORE, ylim=(low - 0.16 * (high - low), high))
    ax.set_title(f"{len(kept)} of {len(each)} children were kept")
    _few_ticks(ax)
    ax.legend(loc="lower right", ncols=2, borderpad=0.2, borderaxespad=0.2)
    return ax


def calls_on_prices(prices: ArrayLike, positions: np.ndarray, ax: Axes | None = None) -> Axes:
    """The price (windows,) when each position was chosen, marked long or short."""
    ax = style.axes(ax)
    price = np.asarray(prices)
    ax.plot(price, color=style.PRICE, linewidth=0.6)
    for name, side, colour, marker in [
        ("long", 1, style.GREEN, "^"),
        ("short", -1, style.RED, "v"),
    ]:
        at = np.flatnonzero(np.sign(positions) == side)
        ax.plot(at, price[at], marker, color=colour, markersize=3.5, label=name)
    low, high = ax.get_ylim()
    ax.set(xlabel="later windows", ylabel="price ($)", ylim=(low - 0.16 * (high - low), high))
    _few_ticks(ax)
    ax.legend(loc="lower right", ncols=2, markerscale=1.7, borderpad=0.2, borderaxespad=0.2)
    return ax


def records_and_retests(results: ArrayLike, ax: Axes | None = None) -> Axes:
    """For each seed, a row of `results`: its record, its earlier score and its later score."""
    ax = style.axes(ax)
    record, earlier, later = np.transpose(results)
    seeds = np.arange(len(record))
    ax.axhline(0, color=style.INK, linewidth=0.8)
    ax.vlines(seeds, earlier, record, color=style.GREY, linewidth=0.8)
    ax.plot(record, "o", color=style.AGENT, label="record")
    ax.plot(earlier, "s", color=style.EARLIER, label="all earlier windows")
    ax.plot(seeds + 0.15, later, "D", color=style.LATER, markersize=5, label="all later windows")
    low, high = ax.get_ylim()
    ax.set(xticks=seeds, xlabel="seed", ylabel=SCORE, ylim=(low, high + 0.16 * (high - low)))
    ax.legend(loc="upper right", ncols=3)
    return ax


def record_bars(record: float, earlier: float, later: float, ax: Axes | None = None) -> Axes:
    """One network's record, beside its scores on all the earlier and all the later windows."""
    ax = style.axes(ax)
    colours = [style.AGENT, style.EARLIER, style.LATER]
    bars = ax.bar(["record", "earlier", "later"], [record, earlier, later], color=colours)
    ax.bar_label(bars, fmt="%+.4f", padding=2)
    ax.axhline(0, color=style.INK, linewidth=0.8)
    ax.use_sticky_edges = False
    ax.margins(y=0.15)
    ax.yaxis.set_major_locator(MaxNLocator(5, steps=[1, 2, 5, 10]))
    ax.set(ylabel=SCORE, title=f"Its exam score is {later:+.4f}")
    return ax


def heights_reached(heights: ArrayLike, ground: Landscape, ax: Axes | None = None) -> Axes:
    """The score after each kept step of a climb, below the highest on the map."""
    ax = style.axes(ax)
    climbed, low, top = np.asarray(heights), ground.heights.min(), ground.heights.max()
    ax.axhline(top, color=style.BENCHMARK, linestyle="--")
    ax.plot(climbed, ".-", color=style.AGENT)
    ax.set(xlabel="kept steps", ylabel=SCORE, xlim=(-0.5, max(len(climbed), 5)))
    ax.set_ylim(low - 0.05 * (top - low), top + 0.05 * (top - low))
    ax.set_title(f"It reached {climbed[-1]:.2f}; the summit is {top:.2f}")
    _few_ticks(ax)
    return ax


def changed_weights(
    before: np.ndarray, after: np.ndarray, name: str, ax: Axes | None = None
) -> Axes:
    """How far each weight of one layer (inputs, neurons) has moved: white for not at all."""
    ax = style.axes(ax)
    moved = np.abs(after - before)
    shades = np.ma.masked_equal(moved, 0)
    ax.pcolormesh(shades, cmap=HEIGHTS, vmin=-0.3 * moved.max(), edgecolors="white")
    ax.set(xlabel="neurons", ylabel="inputs", xticks=[], yticks=[])
    ax.spines[:].set_visible(True)
    ax.set_title(f"{name}: {np.count_nonzero(moved)} of {moved.size} weights changed")
    return ax


def seed_shares(shares: np.ndarray, ax: Axes | None = None) -> Axes:
    """A bar for each seed's later score (seeds,), as a share of perfect foresight's."""
    ax = style.axes(ax)
    seeds = np.arange(len(shares))
    ax.bar(seeds, shares, color=style.AGENT)
    ax.axhline(1, color=style.BENCHMARK, linestyle="--")
    ax.set(xticks=seeds, xlabel="seed", ylabel="share of the ceiling, later candles")
    style.percent_axis(ax)
    return ax
