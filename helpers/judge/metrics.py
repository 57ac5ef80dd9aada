"""Numbers that sum up an equity curve."""

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike


def drawdown(equity: ArrayLike) -> np.ndarray:
    """How far equity is below its highest point so far, as a fraction: 0.2 is 20% down."""
    values = np.asarray(equity, dtype=float)
    return 1 - values / np.maximum.accumulate(values)


def max_drawdown(equity: ArrayLike) -> float:
    """The deepest fall from a peak, as a fraction."""
    return float(drawdown(equity).max())


def equity_returns(equity: ArrayLike) -> np.ndarray:
    """The return from each close to the next, up to the one that empties the account."""
    values = np.asarray(equity, dtype=float)
    before, after = values[:-1], values[1:]
    return after[before > 0] / before[before > 0] - 1


def sharpe_ratio(returns: ArrayLike, per_year: float = 252) -> float:
    """Mean return / its sample standard deviation, scaled to a year. 0 if returns never vary."""
    values = np.asarray(returns, dtype=float)
    if len(values) < 2 or values.std() < 1e-14:
        return 0.0
    return float(values.mean() / values.std(ddof=1) * np.sqrt(per_year))


def candles_per_year(times: pd.Index) -> float:
    """How many such candles a year has: 252 for a stock's days, 252 * 390 for its minutes."""
    per_day = pd.DatetimeIndex(times).normalize().value_counts(sort=False)
    days = pd.DatetimeIndex(per_day.index)
    gap = np.median((days[1:] - days[:-1]) / pd.Timedelta(days=1)) if len(days) > 1 else 1
    if gap > 4:  # longer than a long weekend: weekly or monthly candles
        return float(365.25 / gap)
    open_on_saturdays = (days.day_of_week == 5).any()
    return float(per_day.median() * (365 if open_on_saturdays else 252))
