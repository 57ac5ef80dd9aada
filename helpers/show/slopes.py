"""Figures about slopes, and about learners that follow them: primer C, lessons 15 and 20."""

from collections.abc import Callable, Mapping, Sequence

import numpy as np
from matplotlib.axes import Axes
from numpy.typing import ArrayLike

from helpers.agents.network import Network
from helpers.show import style


def _few_ticks(ax: Axes) -> None:
    ax.locator_params(nbins=5)


def nudged_line(
    function: Callable, x: np.ndarray, at: float, nudge: float, ax: Axes | None = None
) -> Axes:
    """A curve over `x`, and the straight line through its points at `at` and `at + nudge`."""
    ax = style.axes(ax)
    start, end, heights = function(at), function(at + nudge), function(x)
    slope = (end - start) / nudge
    ax.plot(x, heights, color=style.INK)
    ax.plot(x, start + slope * (x - at), color=style.BLUE, linewidth=1.2)
    ax.plot([at, at + nudge, at + nudge], [start, start, end], "--", color=style.ORANGE)
    ax.plot([at, at + nudge], [start, end], "o", color=style.BLUE)
    ax.set_title(f"A nudge of {nudge:g} from {at:g} measures a slope of {slope:.2f}")
    ax.set_ylim(heights.min(), heights.max() + 0.25 * np.ptp(heights))
    return ax


def chain(values: Mapping[str, float], links: Sequence[float], ax: Axes | None = None) -> Axes:
    """Named values in a row, each link's own slope, and the running product on the way back."""
    ax = style.axes(ax)
    ax.figure.set_figheight(2.3)  # type: ignore[union-attr]
    back = np.append(np.cumprod(links[::-1])[::-1], 1)
    for x, (name, value) in enumerate(values.items()):
        for y, text, colour in [
            (1, f"{name}\n{value:.3g}", style.INK),
            (0, f"slope\n{back[x]:.3g}", style.BLUE),
        ]:
            box = {"boxstyle": "round,pad=0.5", "facecolor": "white", "edgecolor": colour}
            ax.text(x, y, text, ha="center", va="center", color=colour, bbox=box)
    for x, link in enumerate(links):
        for y, arrow, colour in [(1, "<-", style.INK), (0, "->", style.BLUE)]:
            line = {"arrowstyle": arrow, "color": colour}
            ax.annotate("", (x + 0.27, y), (x + 0.73, y), arrowprops=line)
        ax.text(x + 0.5, 0.1, f"× {link:.3g}", ha="center", color=style.BLUE)
    ax.set(xlim=(-0.4, len(links) + 0.4), ylim=(-0.5, 1.5))
    first = next(iter(values))
    ax.set_title(f"Values go forward and slopes come back: the slope for {first} is {back[0]:.3g}")
    ax.axis("off")
    return ax


def walk(
    function: Callable, x: np.ndarray, y: np.ndarray, path: np.ndarray, ax: Axes | None = None
) -> Axes:
    """A contour map of `function([x, y])`, and a path (steps, 2) across it."""
    ax = style.axes(ax)
    ax.contourf(x, y, function(np.array(np.meshgrid(x, y))), levels=14, cmap="Blues", alpha=0.6)
    ax.plot(*path.T, ".-", color=style.INK, linewidth=1)
    ax.plot(*path[0], "s", color=style.ORANGE, label="start")
    ax.set(xlim=(x[0], x[-1]), ylim=(y[0], y[-1]))
    ax.grid(False)
    ax.legend(loc="upper right")
    _few_ticks(ax)
    return ax


def agreement(calculated: Network, measured: Network, ax: Axes | None = None) -> Axes:
    """Two gradients of a network with two layers, one against the other."""
    ax = style.axes(ax)
    ax.axline((0, 0), slope=1, color=style.GREY, linewidth=1)
    looks = [("first layer", "x", style.PURPLE), ("last layer", "o", style.BLUE)]
    wrong = total = 0
    for ours, theirs, (name, marker, colour) in zip(calculated, measured, looks, strict=True):
        y, x = np.append(*ours), np.append(*theirs)
        ax.plot(x, y, marker, color=colour, markersize=4, label=name)
        wrong, total = wrong + int((~np.isclose(x, y)).sum()), total + len(x)
    ax.set_title(f"{wrong} of {total} slopes are wrong" if wrong else f"All {total} slopes agree")
    ax.set(xlabel="slope measured by nudging", ylabel="slope calculated")
    ax.legend(loc="upper left")
    _few_ticks(ax)
    return ax


def curves(
    steps: ArrayLike, scores: Mapping[str, ArrayLike], best: float, ax: Axes | None = None
) -> Axes:
    """Two learning curves, and a level line for what the best strategy scores."""
    ax = style.axes(ax)
    colours = {"training": style.EARLIER, "validation": style.LATER, "Adam": style.AGENT}
    ax.axhline(best, color=style.BENCHMARK, linestyle=":", label="best strategy")
    for (name, values), line in zip(scores.items(), ["--", "-"], strict=True):
        ax.plot(steps, values, line, color=colours.get(name, style.PURPLE), label=name)
    ax.set(xlabel="step", ylabel="Profit Index", xlim=(0, np.max(steps)))
    ax.legend(loc="lower right", ncols=3, columnspacing=1, handlelength=1.6)
    _few_ticks(ax)
    return ax


def response(newest: np.ndarray, positions: np.ndarray, ax: Axes | None = None) -> Axes:
    """Positions against the newest return, beside the rule that earns most in a planted market."""
    ax = style.axes(ax)
    ax.plot([-3, 0, 0, 3], [-1, -1, 1, 1], ":", color=style.INK, linewidth=1.2)
    ax.plot(newest, positions, ".", color=style.AGENT, markersize=3, alpha=0.5)
    ax.set(xlim=(-3, 3), ylim=(-1.1, 1.1), xticks=[-2, 0, 2], yticks=[-1, 0, 1])
    ax.set(xlabel="newest return (standard deviations)", ylabel="position")
    return ax


def against_cost(
    costs: np.ndarray, aware: ArrayLike, unaware: ArrayLike, ax: Axes | None = None
) -> Axes:
    """One measure of two learners at each cost: one was trained with it, and one without."""
    ax = style.axes(ax)
    if np.min(unaware) < 0:
        ax.axhline(0, color=style.GREY, linewidth=1)
    ax.plot(costs, unaware, "s--", color=style.PURPLE, label="trained without costs")
    ax.plot(costs, aware, "o-", color=style.AGENT, label="trained with this cost")
    ax.set(xlabel="cost (basis points)", xticks=costs)
    ax.legend(loc="lower left")
    return ax


def input_slopes(slopes: np.ndarray, ax: Axes | None = None) -> Axes:
    """The mean size of the position's slope for each input, from slopes (rows, inputs)."""
    ax = style.axes(ax)
    sizes = np.abs(slopes).mean(axis=0)
    ax.bar(range(len(sizes)), sizes, color=style.AGENT)
    ax.set(xticks=range(len(sizes)), xlabel="the return's age (candles)")
    ax.set_ylabel("mean size of the position's slope")
    ratio = sizes[0] / sizes[1:].max()
    ax.set_title(f"The newest return counts {ratio:.0f} times as much as any other")
    return ax
