"""An account that follows a list of positions, worked out for all candles at once."""

from dataclasses import dataclass

import numpy as np

from helpers.market.fills import fill_growth


@dataclass(frozen=True, eq=False)
class Account:
    """What happened at each candle. Every array has shape (candles,)."""

    held: np.ndarray  # the position from this candle's open on
    after_fill: np.ndarray  # the account's value just after the trade at the open
    equity: np.ndarray  # its value at the close
    traded: np.ndarray  # that trade, as a share of the value after the fill before it


def run_account(
    opens: np.ndarray, closes: np.ndarray, positions: np.ndarray, cash: float, cost_bps: float
) -> Account:
    """Fill each position at the next open. The three arrays have shape (candles,).

    Each step multiplies the account by a factor that does not depend on its size,
    so a running product can stand in for a loop over the candles.
    """
    padded = np.append([0.0, 0.0], positions[:-1])  # in cash until the first fill
    held_before, held = padded[:-1], padded[1:]
    price_ratio = np.ones(len(opens))
    np.divide(opens[1:], opens[:-1], out=price_ratio[1:])
    growth, traded = fill_growth(held_before, held, price_ratio, cost_bps)
    growth[0] = cash

    # `out=` reuses an array. On a long series, fresh memory costs more than the arithmetic.
    after_fill = np.cumprod(np.maximum(growth, 0, out=growth), out=growth)
    to_close = np.divide(closes, opens, out=price_ratio)
    equity = ((to_close - 1) * held + 1) * after_fill

    if equity.min() <= 0:  # an account that reaches zero is closed for good
        end = np.argmax(equity <= 0)
        equity[end:] = 0
        after_fill[end + 1 :] = 0
        held[after_fill == 0] = traded[after_fill == 0] = 0
    return Account(held, after_fill, equity, traded)
