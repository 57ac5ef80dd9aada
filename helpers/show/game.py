"""The trading game of lesson 00: thirty hidden candles, and three buttons."""

from pathlib import Path
from typing import Any

import ipywidgets as widgets
import numpy as np
import pandas as pd

from helpers.judge.backtest import Backtest, backtest
from helpers.market.candles import PRICES
from helpers.market.samples import load_sample
from helpers.show import style
from helpers.show.candles import candlesticks
from helpers.show.canvas import Canvas

HISTORY, TURNS = 20, 30
MOVES = {"buy": 1.0, "sit": 0.0, "sell": -1.0}
RECORD = Path("my-games.txt")  # beside the notebooks: one finished game a line


def game_candles() -> pd.DataFrame:
    """The 31 days of the game: the one that you start from, and the 30 that are hidden."""
    return _all_candles().iloc[HISTORY - 1 :]


def _all_candles() -> pd.DataFrame:
    candles = load_sample("NFLX").iloc[-(HISTORY + TURNS) :].copy()
    candles[PRICES] *= 100 / candles["close"].iloc[HISTORY - 1]  # so that nobody can look it up
    return candles


def score(moves: list[str]) -> Backtest:
    """The backtest of a game so far. Each move is "buy", "sit" or "sell"."""
    positions = [MOVES[move] for move in moves]
    return backtest(game_candles().iloc[: len(moves) + 1], [*positions, 0])


def first_game() -> list[str] | None:
    """The moves of the first game that was finished in this folder, if there is one."""
    lines = RECORD.read_text(encoding="utf-8").splitlines() if RECORD.exists() else []
    games = (line.split() for line in lines)
    return next(
        (moves for moves in games if len(moves) == TURNS and set(moves) <= set(MOVES)), None
    )


class Game:
    """Show it at the end of a cell to play."""

    def __init__(self) -> None:
        self.candles = _all_candles()
        self.moves: list[str] = []
        self.canvas = Canvas(panels=2, widths=[3, 2])
        labels = {"buy": "▲ Buy", "sit": "● Sit", "sell": "▼ Sell"}
        self.buttons = {move: widgets.Button(description=text) for move, text in labels.items()}
        for move, button in self.buttons.items():
            button.on_click(lambda _button, move=move: self.play(move))
        self.message = widgets.Label()
        row = widgets.HBox([*self.buttons.values(), self.message], layout={"flex_flow": "row wrap"})
        self.widget = widgets.VBox([row, self.canvas.image])
        self._draw()

    def play(self, move: str) -> None:
        if len(self.moves) == TURNS:  # a quick hand can click again before the buttons go grey
            return
        self.moves.append(move)
        self._draw()
        if len(self.moves) == TURNS:
            for button in self.buttons.values():
                button.disabled = True
            try:
                with RECORD.open("a", encoding="utf-8") as file:
                    print(*self.moves, file=file)
                self.message.value = f"Saved in {RECORD}, for lesson 10."
            except OSError as error:
                self.message.value = f"The game could not be saved: {error.strerror}."

    def _draw(self) -> None:
        left, right = self.canvas.clear()
        turn = len(self.moves)
        candlesticks(self.candles.iloc[: HISTORY + turn], left)
        left.axvspan(HISTORY + turn - 0.5, HISTORY + TURNS, color=style.GREY, alpha=0.15, lw=0)
        left.set_xticks(np.arange(0, TURNS + 1, 10) + HISTORY - 1, ["0", "10", "20", "30"])
        left.set(xlim=(-1, HISTORY + TURNS), xlabel="day (grey bars: volume)")
        left.set_title(f"{TURNS - turn} days are still hidden" if turn < TURNS else "Game over")
        if turn == TURNS - 1:
            left.set_title("One day is still hidden")

        yours = holder = np.array([1000.0])
        if turn:
            result = score(self.moves)
            yours, holder = result.account.equity, result.buy_and_hold.account.equity
        right.plot(holder, ".-", color=style.BENCHMARK, label="buying and holding")
        right.plot(yours, ".-", color=style.AGENT, label="you")
        right.set(xlim=(-1, TURNS + 1), xlabel="day", ylabel="your account ($)")
        right.set_title(f"You have ${yours[-1]:,.0f}")
        right.legend(loc="best")
        self.canvas.send()

    def _repr_mimebundle_(self, **_options: Any) -> dict[str, Any]:
        return self.canvas.bundle(self.widget, "The trading game")
