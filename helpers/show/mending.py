"""Figures of repairs to a learner: how it searches, and what it is shown."""

from collections.abc import Mapping

import numpy as np
import pandas as pd
from matplotlib.axes import Axes
from matplotlib.ticker import FuncFormatter, PercentFormatter
from numpy.typing import ArrayLike

from helpers.show import search, style
from helpers.show.dots import capture_rows

DASHES = ["-", "--", "-.", ":"]


def _zero_line(ax: Axes) -> None:
    ax.axhline(0, color=style.INK, linewidth=0.8)


def ladder(rungs: Mapping[str, ArrayLike], ax: Axes | None = None) -> Axes:
    """`capture_rows` for a list of repairs, in a figure that grows with each one."""
    if ax is None:
        ax = style.axes()
        ax.figure.set_figheight(0.9 + 0.36 * len(rungs))  # type: ignore[union-attr]
    capture_rows(rungs, ax)
    before, after = (round(100 * np.median(np.asarray(r))) for r in list(rungs.values())[-2:])
    ax.set_title(f"The median capture goes from {before}% to {after}%")
    return ax


def verdicts(true: np.ndarray, measured: np.ndarray, name: str, ax: Axes | None = None) -> Axes:
    """Each child's true lead over its parent against the measured one. Both are (children,)."""
    ax = style.axes(ax)
    right = true * measured > 0
    ax.plot(true[right], measured[right], ".", color=style.AGENT, ms=4, label="right")
    ax.plot(true[~right], measured[~right], "x", color=style.RED, ms=4, label="wrong")
    _zero_line(ax)
    ax.axvline(0, color=style.INK, linewidth=0.8)
    reach = 1.35 * np.abs(measured).max()
    ax.set(xlabel="lead on all earlier candles", ylabel="measured lead", ylim=(-reach, reach))
    ax.set_title(f"{name}: {right.mean():.0%} judged rightly")
    ax.locator_params(nbins=4, steps=[1, 2, 5, 10])
    ax.legend(loc="upper left", ncols=2, handletextpad=0, columnspacing=0.6, borderpad=0.2)
    return ax


def _arrow(ax: Axes, start: np.ndarray, way: np.ndarray, colour: str, width: float) -> None:
    tip = start + 1.2 * way / (np.linalg.norm(way) or 1)
    look = {"arrowstyle": "-|>", "color": colour, "linewidth": width, "shrinkA": 0, "shrinkB": 0}
    ax.annotate("", tuple(tip), tuple(start), arrowprops=look)


def ballot(
    ground: search.Landscape,
    children: np.ndarray,
    scores: np.ndarray,
    slope: np.ndarray,
    true_slope: np.ndarray,
    ax: Axes | None = None,
) -> Axes:
    """Mirrored `children` (population, 2) on a map, with arrows for their vote and the truth."""
    ax = search.landscape(ground, ax=ax)
    won = scores > np.roll(scores, len(scores) // 2)
    ax.plot(*children[won].T, "o", color=style.INK, ms=4, label="beat its twin")
    ax.plot(*children[~won].T, "o", color=style.INK, mfc="white", ms=4, label="lost")
    ax.plot([], [], color=style.GREY, linewidth=5, label="straight uphill")
    ax.plot([], [], color=style.RED, linewidth=2, label="the vote")
    _arrow(ax, children.mean(axis=0), true_slope, style.GREY, 5)
    _arrow(ax, children.mean(axis=0), slope, style.RED, 2)
    turn = np.angle(complex(*slope) * complex(*true_slope).conjugate(), deg=True)
    ax.set(aspect="equal", xlabel="weight on the newest return", ylabel="weight on the one before")
    ax.set_title(f"The vote is {abs(turn):.0f}° from straight uphill")
    ax.legend(loc="center left", bbox_to_anchor=(1.02, 0.5))
    return ax


def capture_curves(generations: ArrayLike, captures: ArrayLike, ax: Axes | None = None) -> Axes:
    """A line for each seed's `captures` (seeds, checks), taken at `generations` (checks,)."""
    ax = style.axes(ax)
    curves = np.asarray(captures)
    ax.axhline(1, color=style.BENCHMARK, linestyle="--")
    ax.plot(generations, curves.T, ".-", color=style.AGENT, alpha=0.7)
    ax.set(xlabel="generation", ylabel="capture", ylim=(min(-0.1, curves.min() - 0.05), 1.08))
    style.few_ticks(ax)
    style.percent_axis(ax)
    return ax


def gains_over_time(earlier: np.ndarray, later: np.ndarray, ax: Axes | None = None) -> Axes:
    """The running sum of position * return, through the earlier candles and then the later."""
    ax = style.axes(ax)
    total, cut = np.cumsum(np.append(earlier, later)), len(earlier)
    ax.plot(total[:cut], color=style.EARLIER, label="earlier")
    ax.plot(np.arange(cut, len(total)), total[cut:], color=style.LATER, label="later")
    ax.axvline(cut, color=style.GREY, linestyle=":")
    ax.set(xlabel="candle", ylabel="gains added up, before costs")
    style.few_ticks(ax)
    ax.yaxis.set_major_formatter(PercentFormatter(1, decimals=0))
    ax.legend(loc="upper left")
    return ax


def scaled_input(
    scaled: np.ndarray, name: str, times: pd.Index, cut: int, ax: Axes | None = None
) -> Axes:
    """One scaled input (candles,). A band shows its range in the first `cut` candles."""
    ax = style.axes(ax)
    x = style.time_axis(ax, times)
    ax.axhspan(scaled[:cut].min(), scaled[:cut].max(), color=style.EARLIER, alpha=0.15, lw=0)
    ax.plot(x[:cut], scaled[:cut], color=style.EARLIER, linewidth=0.7, label="earlier")
    ax.plot(x[cut:], scaled[cut:], color=style.LATER, linewidth=0.7, label="later")
    ax.axvline(cut, color=style.GREY, linestyle=":")
    outside = (scaled[cut:] < scaled[:cut].min()) | (scaled[cut:] > scaled[:cut].max())
    ax.set_title(f"{outside.mean():.0%} of later {name} are out of range")
    ax.set(ylabel="scaled input (standard deviations)", ylim=(-7, 5.5))
    ax.legend(loc="lower left", ncols=2, borderpad=0.2, borderaxespad=0.2)
    return ax


def trend_lines(
    close: np.ndarray, then: np.ndarray, now: np.ndarray, ax: Axes | None = None
) -> Axes:
    """Two lines, each fitted to as many closes as it is long. Crosses mark where they disagree."""
    ax = style.axes(ax)
    past = len(then)
    flipped = np.flatnonzero((close[:past] > then) != (close[:past] > now[:past]))
    ax.plot(close, color=style.GREY, linewidth=0.7, alpha=0.5)
    ax.plot(close[: len(now)], color=style.PRICE, linewidth=0.8)
    ax.plot(then, "--", color=style.GREY, linewidth=2, label=f"the line on day {past}")
    ax.plot(now, color=style.AGENT, linewidth=2, label=f"the line on day {len(now)}")
    ax.plot(flipped, close[flipped], "x", color=style.RED, ms=4, label="changed sides")
    span = np.ptp(close)
    ax.set(xlabel="day", ylabel="synthetic price ($)")
    ax.set_ylim(close.min() - 0.3 * span, close.max() + 0.1 * span)
    ax.set_title(f"Later prices reverse {len(flipped)} of the first {past} positions")
    style.few_ticks(ax)
    ax.legend(loc="lower center", ncols=3, borderpad=0.2, borderaxespad=0.2)
    return ax


def price_and_means(
    close: pd.Series, means: Mapping[str, np.ndarray], ax: Axes | None = None
) -> Axes:
    """The closes, under one or two named means that end on the same candle and are no shorter."""
    ax = style.axes(ax)
    x = style.time_axis(ax, close.index)
    ax.plot(x, close.to_numpy(), color=style.PRICE, linewidth=0.8)
    looks = zip([style.BLUE, style.PURPLE], DASHES, strict=False)
    for (name, mean), (colour, dashes) in zip(means.items(), looks, strict=False):
        ax.plot(x, mean[-len(x) :], dashes, color=colour, label=name)
    low, high = ax.get_ylim()
    ax.set(ylabel="price ($)", ylim=(low, high + 0.12 * (high - low)))
    ax.locator_params(axis="y", nbins=4)
    ax.legend(loc="upper left", ncols=2, borderpad=0.2)
    return ax


def rsi_panel(values: np.ndarray, times: pd.Index, ax: Axes | None = None) -> Axes:
    """The last of the RSI's `values`, one for each of `times`, with a band from 30 to 70."""
    ax = style.axes(ax)
    x = style.time_axis(ax, times)
    ax.axhspan(30, 70, color=style.GREY, alpha=0.15, linewidth=0)
    ax.plot(x, values[-len(x) :], color=style.AGENT)
    ax.set(ylabel="RSI", ylim=(0, 100), yticks=[0, 30, 70, 100])
    return ax


def macd_panel(
    line: np.ndarray, signal: np.ndarray, times: pd.Index, ax: Axes | None = None
) -> Axes:
    """The end of the MACD's `line` and `signal`, one for each of `times`, and their gap."""
    ax = style.axes(ax)
    x = style.time_axis(ax, times)
    line, signal = line[-len(x) :], signal[-len(x) :]
    ax.plot(x, line, color=style.INK, linewidth=1.1, label="line")
    ax.plot(x, signal, "--", color=style.GREEN, linewidth=1.1, label="signal")
    ax.fill_between(x, line - signal, step="mid", color=style.GREY, lw=0, label="histogram")
    low, high = ax.get_ylim()
    ax.set(ylabel="MACD ($)", ylim=(low, high + 0.25 * (high - low)))
    ax.legend(loc="upper left", ncols=3, borderpad=0.2, borderaxespad=0.2)
    return ax


def memories(correlations: Mapping[str, ArrayLike], ax: Axes | None = None) -> Axes:
    """For up to four indicators, the correlation with the return at lag 1, 2, and so on."""
    ax = style.axes(ax)
    _zero_line(ax)
    for (name, values), marker in zip(correlations.items(), "os^x", strict=False):
        ax.plot(1 + np.arange(np.size(values)), values, marker=marker, markersize=4, label=name)
    ax.set(xlabel="lag of the return, in candles (1 is the newest)", ylabel="correlation")
    ax.set_xticks([1, *range(5, int(ax.get_xlim()[1]) + 1, 5)])
    ax.legend(loc="upper right", ncols=2)
    return ax


def contest(table: pd.DataFrame, ax: Axes | None = None) -> Axes:
    """Each entrant's "validation" and "test" score, with the winner of each marked."""
    ax = style.axes(ax)
    _zero_line(ax)
    points = table[["validation", "test"]].to_numpy()
    ax.plot(*points.T, ".", color=style.GREY)
    first, second = points[points.argmax(axis=0)]
    ax.plot(*first, "*", color=style.AGENT, markersize=13, label="best on validation")
    ax.plot(*second, "D", color=style.LATER, mfc="none", mew=2, ms=9, label="best on test")
    low, high = ax.get_ylim()
    ax.set(xlabel="validation score", ylabel="test score", ylim=(low, high + 0.3 * (high - low)))
    ax.locator_params(nbins=4, steps=[1, 2, 5, 10])
    ax.legend(loc="upper left", ncols=2, handletextpad=0.1, columnspacing=0.6, borderpad=0.2)
    return ax


def survivors(growth: np.ndarray, chosen: np.ndarray, today: int, ax: Axes | None = None) -> Axes:
    """What a dollar became, (months, stocks). The `chosen` stocks were picked in month `today`."""
    ax = style.axes(ax)
    years = np.arange(len(growth)) / 12
    low, high = growth.min(axis=1), growth.max(axis=1)
    everyone = f"all {growth.shape[1]} stocks"
    ax.fill_between(years, low, high, color=style.GREY, alpha=0.2, linewidth=0, label=everyone)
    drawn = chosen[:: -(-len(chosen) // 10)]  # more than ten would be a blur
    lines = ax.plot(years, growth[:, drawn], color=style.AGENT, linewidth=1)
    some = f"{len(drawn)} of " if len(drawn) < len(chosen) else ""
    lines[0].set_label(f"{some}the {len(chosen)} kept")
    ax.axvline(years[today], color=style.INK, linestyle="--", label="the winners are picked")
    ax.set(yscale="log", xlabel="year", ylabel="what $1 became", xlim=(0, years[-1]))
    ax.set_xticks(years[::60])
    ax.yaxis.set_major_formatter(FuncFormatter(lambda value, _: f"${value:g}"))
    ax.minorticks_off()
    ax.legend(loc="lower left")
    return ax
