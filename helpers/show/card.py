"""An audit in plain words, with its figure."""

import base64
import html
from statistics import NormalDist

import numpy as np
from matplotlib.axes import Axes

from helpers.judge.audit import LEVEL, Audit
from helpers.judge.leaks import Leak
from helpers.show import style
from helpers.show.canvas import Canvas

VERDICTS = {
    "looks ahead": (style.RED, "It uses the future, so no backtest of it means anything."),
    "no evidence of skill": (style.GREY, "Luck could have done this. Skill is not ruled out."),
    "skill, lost to costs": (style.ORANGE, "Its timing beats luck, but earns less than it costs."),
    "skill": (style.GREEN, "On these candles its timing beats luck, and covers its costs."),
}
BLIND_SPOTS = (
    "Ideas that you tried and did not count in trials=; a stock or period picked with hindsight; "
    "future prices that reach the strategy from outside its candles, or in a column made "
    "beforehand; skill in bets that last far longer than 20 candles; spreads and fills worse than "
    "your cost; a market that changes."
)


def _when(time: object) -> str:
    return str(time).removesuffix(" 00:00:00")


def _power(report: Audit) -> str:
    count = len(report.candles)
    z = -NormalDist().inv_cdf(LEVEL / report.trials) + NormalDist().inv_cdf(0.8)
    hit_rate = min(1.0, 0.5 + z / (2 * np.sqrt(count)))
    if (report.positions.diff().abs() > 1e-9).any(axis=1).sum() < 10:
        return "Its position changed fewer than 10 times: too little to show any timing."
    start = "There is too little data to see anything subtle. " if hit_rate > 0.55 else ""
    return (
        f"{start}With {count:,} unseen candles, a quick rule must be right on about "
        f"{hit_rate:.1%} of them to be found four times in five."
    )


def answers(report: Audit) -> dict[str, str]:
    """Each of the audit's questions, and its answer."""
    if leak := report.leak:
        return {
            "Does it look ahead?": "Yes. We changed only the candles from "
            f"{_when(leak.changed_from)} on, and its position at {_when(leak.time)} went from "
            f"{leak.real[leak.time]:+.4f} to {leak.altered[leak.time]:+.4f}.",
            "Where to look": "A shift the wrong way, a centred window, back-filling, a mean, scale "
            "or bins from the whole series, or the day's close used within the day.",
        }
    returns = [result.total_return for result in report.backtests]
    made = f"It made {returns[0]:+.1%}"
    if np.ptp(returns) > 0:
        made = (
            f"Its {len(returns)} seeds made from {min(returns):+.1%} to {max(returns):+.1%}, "
            f"with a median of {np.median(returns):+.1%},"
        )
    p = f"p = {report.p_value:.3f}" if report.p_value >= 0.001 else "p < 0.001"
    tries = f", allowing for {report.trials:,} tries" * (report.trials > 1)
    timed = report.p_value <= LEVEL
    better = "Yes" if timed else "No sign of it" if report.p_value > 0.2 else "Not clearly"
    covers = "Yes" if report.break_even_bps > report.cost_bps else "No"
    return {
        "Does it look ahead?": "No leak found: changing later candles moved no earlier position.",
        "How does it do on unseen data?": f"{made} after costs. Buy-and-hold made "
        f"{report.backtests[0].buy_and_hold.total_return:+.1%}.",
        "Is its timing better than chance?": f"{better}: {p}{tries}. "
        f"That is how often luck does as well, and we ask for {LEVEL} or less.",
        "Does timing pay for the costs?": f"{covers if timed else 'Moot, as it may be luck'}. "
        f"Timing made {report.timing_profit:+.1%} of the account, drift aside, and trading cost "
        f"{report.turnover * report.cost_bps / 10_000:.1%} at {report.cost_bps:g} bps. "
        f"The break-even cost is {report.break_even_bps:.2f} bps.",
        "How much could it see?": _power(report),
        "What it cannot see": BLIND_SPOTS,
    }


def _draw_leak(leak: Leak, ax: Axes) -> None:
    row = int(leak.real.index.searchsorted(leak.time))
    near = slice(max(0, row - 20), row + 20)
    real, altered = leak.real.iloc[near], leak.altered.iloc[near]
    x = style.time_axis(ax, real.index)
    ax.plot(x, real, "o-", color=style.AGENT, label="with the real future")
    ax.plot(x, altered, "x--", color=style.RED, label="with another future")
    ax.axvline(row - near.start, color=style.GREY, linewidth=8, alpha=0.25)
    if len(x) < 3:
        ax.set_xticks(x, [_when(time) for time in real.index])
    if real.index[-1] == leak.real.index[-1]:
        ax.axvspan(len(x) - 0.5, len(x) + 1, color=style.RED, alpha=0.1, label="changed candles")
    ax.set(xlim=(-1, len(x) + 1), ylabel="position")
    ax.set_title(f"The same past, but another position at {_when(leak.time)}")


def audit_figure(report: Audit, ax: Axes | None = None) -> Axes:
    """Each seed's equity on the unseen candles, or the positions that give a leak away."""
    ax = style.axes(ax)
    if report.leak:
        _draw_leak(report.leak, ax)
    else:
        x = style.time_axis(ax, report.candles.index)
        stock = report.backtests[0].buy_and_hold
        # Wider than the rest, so that a seed that is always long does not hide it.
        ax.plot(x, stock.account.equity, color=style.BENCHMARK, linewidth=2.6, label="buy-and-hold")
        curves = np.unique([result.account.equity for result in report.backtests], axis=0)
        lines = ax.plot(x, curves.T, color=style.AGENT, linewidth=0.9, alpha=0.8)
        lines[0].set_label("each seed" if len(curves) > 1 else "the strategy")
        ahead = sum(result.total_return > stock.total_return for result in report.backtests)
        count = f"{ahead} of {len(report.backtests)} seeds" if len(curves) > 1 else "it"
        verb = "beat" if ahead or len(curves) > 1 else "did not beat"
        ax.set_title(f"On unseen candles, {count} {verb} buy-and-hold")
        ax.set_ylabel("equity ($)")
    ax.legend(loc="best")
    return ax


def as_text(report: Audit) -> str:
    lines = [f"{question} {answer}" if question.endswith("?") else f"{question}: {answer}"
             for question, answer in answers(report).items()]  # fmt: skip
    return "\n".join([f"Verdict: {report.verdict}. {VERDICTS[report.verdict][1]}", *lines])


def as_html(report: Audit) -> str:
    colour, meaning = VERDICTS[report.verdict]
    canvas = Canvas(height=2.5)
    title = audit_figure(report, canvas.clear()).get_title("left")
    canvas.send()
    picture = base64.b64encode(canvas.png).decode()
    rows = "".join(
        f'<p style="margin:6px 0"><b>{html.escape(question)}{"" if "?" in question else ":"}</b> '
        f"{html.escape(answer)}</p>"
        for question, answer in answers(report).items()
    )
    return (
        f'<div style="border-left:6px solid {colour};padding:4px 14px;max-width:860px">'
        f'<p style="font-size:130%;margin:4px 0"><b>Verdict: {report.verdict}</b></p>'
        f'<p style="margin:4px 0 10px">{meaning}</p>{rows}<img alt="{html.escape(title)}" '
        f'style="max-width:100%" src="data:image/png;base64,{picture}">'
        "</div>"
    )
