"""A progress bar that appears only when the work turns out to be slow."""

import os
import time
from collections.abc import Iterable, Iterator
from contextvars import ContextVar
from typing import TypeVar

Item = TypeVar("Item")
PATIENCE_SECONDS = 1.0
QUIET = ContextVar("quiet", default=False)  # set during work that has a bar of its own


def progress(items: Iterable[Item], label: str, total: int | None = None) -> Iterator[Item]:
    """Loop over `items`. Give `total` if they have no len(). TQDM_DISABLE=1 hides the bar."""
    hidden = QUIET.get() or os.environ.get("TQDM_DISABLE")
    deadline = time.monotonic() + PATIENCE_SECONDS
    remaining = iter(items)
    for done, item in enumerate(remaining, start=1):
        yield item
        if not hidden and time.monotonic() > deadline:
            # Made late, because even a hidden notebook bar would slow every slider.
            from tqdm.auto import tqdm

            total = total or len(items)  # type: ignore[arg-type]
            yield from tqdm(remaining, desc=label, initial=done, total=total, leave=False)
