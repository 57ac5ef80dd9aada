"""Small candles for tests."""

import numpy as np
import pandas as pd


def candles_of(close, **columns):
    times = pd.bdate_range("2020-01-01", periods=len(close))
    return pd.DataFrame({**columns, "close": close}, times, dtype=float)


def random_candles(n, seed, spread=0.02):
    """A random walk, with gaps between each close and the next open."""
    rng = np.random.default_rng(seed)
    path = 100 * np.exp(np.cumsum(spread * rng.standard_normal(2 * n)))
    start, end = path[0::2], path[1::2]
    high, low = np.maximum(start, end), np.minimum(start, end)
    return candles_of(end, open=start, high=high, low=low, volume=rng.integers(0, 10_000, n))
