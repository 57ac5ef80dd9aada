"""The fill rule: a position decided at one candle's close is traded at the next one's open."""

import numpy as np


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
