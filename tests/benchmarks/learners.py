"""What each learner captures. Run: uv run python -m tests.benchmarks.learners (a few minutes)"""

import sys
import time

import numpy as np

import helpers

LEARNERS = {
    "evolution strategy": helpers.train_by_evolution_strategy,
    "gradient": helpers.train_by_gradient,
    "recurrent": helpers.train_recurrent,
    "deep Q": helpers.train_deep_q,
    "mended table": helpers.train_mended_table,
}
MARKETS = {
    "edge 0.3": dict(edge=0.3),
    "edge -0.3": dict(edge=-0.3),
    "edge 0.1": dict(edge=0.1),
    "3 candles back": dict(edge=0.3, lag=3),
    "10 times as volatile": dict(edge=0.3, volatility=0.01),
}


def capture(learner, seed, edge, lag=1, volatility=0.001, **settings):
    """Each seed has a market of its own: 20,000 candles to learn from, then 20,000 unseen."""
    candles = helpers.planted_market(40_000, edge, seed=seed, lag=lag, volatility=volatility)
    earlier, later = helpers.split(candles, 0.5)
    started = time.process_time()
    agent = learner(earlier, seed, cost_bps=0, **settings)
    seconds = time.process_time() - started
    return helpers.capture(later, agent(later), edge, lag=lag), seconds


if __name__ == "__main__":
    first = int(sys.argv[1]) if sys.argv[1:] else 0
    print("| Learner |", " | ".join(MARKETS), "| CPU seconds |")
    for name, learner in LEARNERS.items():
        runs = [
            [capture(learner, first + n, **market) for n in range(5)] for market in MARKETS.values()
        ]
        shares, seconds = np.transpose(runs, (2, 0, 1))
        cells = [f"{np.median(row):.0%} ({row.min():.0%})" for row in shares]
        print(f"| {name} |", " | ".join(cells), f"| {np.median(seconds):.1f} |", flush=True)
