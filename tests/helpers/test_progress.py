"""The progress bar is for a person who is waiting, and for nobody else."""

import contextlib
import io

import pytest

import helpers


@pytest.fixture(autouse=True)
def impatient(monkeypatch):
    monkeypatch.delenv("TQDM_DISABLE", raising=False)
    monkeypatch.setattr("trading_support.running.progress.PATIENCE_SECONDS", -1)
    # tqdm reads that variable once, as it is imported.
    monkeypatch.setattr("tqdm.tqdm", lambda items, desc, **_: print(desc) or items)


def test_slow_work_gets_a_bar_and_loses_no_item(capsys):
    assert list(helpers.progress(range(5), "Seeds")) == [0, 1, 2, 3, 4]
    assert "Seeds" in capsys.readouterr().out


def test_an_answer_that_is_being_checked_gets_no_bar():
    with contextlib.redirect_stdout(io.StringIO()) as printed:
        assert list(helpers.progress(range(5), "Seeds")) == [0, 1, 2, 3, 4]
    assert not printed.getvalue()
