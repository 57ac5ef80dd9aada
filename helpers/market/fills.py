"""The fill rule: a position decided at one candle's close is traded at the next one's open."""

import numpy as np
import pandas as pd

from helpers.market.candles import check_candles, closes, opens


def fill_returns(candles: pd.DataFrame) -> np.ndarray:
    """The return that each candle's position earns, from its fill to the next. Shape (candles,).

    The last position but one ends at the final close. The last is never filled, and earns 0.
    """
    check_candles(candles)
    fills = np.append(opens(candles)[1:], closes(candles)[-1])
    return np.append(fills[1:] / fills[:-1] - 1, 0.0)


def fill_growth(
    old: np.ndarray, new: np.ndarray, price_ratio: np.ndarray, cost_bps: float
) -> tuple[np.ndarray, np.ndarray]:
    """What one dollar becomes from one fill to the next, and the trade that the next one needs.

    The dollar was put at position `old`; the price has since been multiplied by `price_ratio`;
    the position is now moved to `new`. All three have one shape, as do the two results.
    """
    in_shares = old * price_ratio
    value = (1 - old) + in_shares
    traded = np.abs(new * value - in_shares)
    return value - traded * (cost_bps / 10_000), traded
