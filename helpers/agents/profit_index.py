"""The Profit Index: one number for how well a network's bets paid."""

import numpy as np
from numpy.typing import ArrayLike

from helpers.agents.softmax import to_positions


def profit_index(probabilities: ArrayLike, percent_changes: ArrayLike) -> float:
    """The mean of (confidence - 0.5) * direction * change: half the mean of position * change.

    `probabilities` has shape (windows, 2), buy then sell; `percent_changes` has shape (windows,).
    """
    positions = to_positions(probabilities)
    changes = np.asarray(percent_changes, dtype=float)
    if changes.shape != positions.shape or changes.size == 0 or not np.isfinite(changes).all():
        raise ValueError(
            "percent_changes must hold one finite number for each row of probabilities, and at "
            f"least one: expected shape {positions.shape}, got {changes.shape}."
        )
    return float(np.mean(positions * changes) / 2)
