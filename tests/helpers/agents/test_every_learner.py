"""The promises that all learners make."""

import inspect
from functools import partial

import numpy as np
import pandas as pd
import pytest

import helpers
from tests.making import candles_of, random_candles

QUICK = dict(generations=10, steps=5)
FEATURES = {
    "train_by_evolution_strategy": dict(features=["returns", "rsi", "macd"]),
    "train_by_gradient": dict(features=["momentum", "detrended"]),
}


def quick(name):
    train = getattr(helpers, name)
    settings = {key: QUICK[key] for key in inspect.signature(train).parameters if key in QUICK}
    return partial(train, **settings, **FEATURES.get(name, {}))


QUICK_LEARNERS = [quick(name) for name in vars(helpers) if name.startswith("train_")]
every_learner = pytest.mark.parametrize("learner", QUICK_LEARNERS, ids=lambda f: f.func.__name__)
CANDLES = random_candles(300, seed=1)


@pytest.mark.filterwarnings("ignore:These .* candles are too few")
@every_learner
def test_later_candles_never_change_an_earlier_position(learner):
    agent = learner(CANDLES)
    whole, other = agent(CANDLES), random_candles(300, seed=2)
    assert whole.nunique() > 1
    for cut in [1, 2, 3, 19, 20, 21, *np.random.default_rng(0).integers(22, 300, 10)]:
        changed = pd.concat([CANDLES[:cut], other[cut:]])
        np.testing.assert_allclose(agent(changed)[:cut], whole[:cut], atol=1e-9)
        np.testing.assert_allclose(agent(CANDLES[:cut]), whole[:cut], atol=1e-9)


@every_learner
def test_it_passes_the_whole_search_that_the_audit_spares_it(learner):
    assert helpers.find_leak(learner(CANDLES), CANDLES) is None


def test_an_agent_with_a_feature_of_your_own_is_not_spared():
    def peeks_once(candles):
        tomorrow = candles["close"].pct_change().shift(-1).fillna(0)
        return tomorrow.where(np.arange(len(candles)) == 31, candles["close"].pct_change())

    learner = partial(helpers.train_by_gradient, features=[peeks_once], steps=20)
    assert helpers.audit(learner, CANDLES, seeds=1, folds=1).leak.time == CANDLES.index[31]


@every_learner
def test_the_seed_alone_decides(learner):
    first, again, other = (learner(CANDLES, seed)(CANDLES) for seed in (3, 3, 4))
    assert first.equals(again) and not first.equals(other)


@every_learner
@pytest.mark.parametrize(
    "candles",
    [
        candles_of([50.0] * 200),
        candles_of([50.0] * 150 + [51.0, 50.0] * 25),
        CANDLES.assign(volume=0.0),
        CANDLES[["close"]],
        CANDLES.tz_localize("America/New_York"),
    ],
    ids=["flat", "tied edges", "no volume", "closes alone", "time zone"],
)
def test_ordinary_data_works(learner, candles):
    positions = learner(candles)(candles)
    assert positions.index.equals(candles.index) and positions.between(-1, 1).all()
    assert "nan" not in repr(helpers.backtest(candles, positions))


@every_learner
def test_it_can_be_saved_and_loaded(learner, tmp_path):
    agent = learner(CANDLES, seed=np.int64(1))
    helpers.save_agent(agent, tmp_path / "mon agent préféré")
    loaded = helpers.load_agent(tmp_path / "mon agent préféré")
    assert loaded(CANDLES).equals(agent(CANDLES)) and loaded.settings == agent.settings
    assert loaded.trained_until == str(CANDLES.index[-1])
    pd.testing.assert_frame_equal(loaded.history, agent.history)


@every_learner
def test_the_audit_takes_it_and_finds_no_leak(learner):
    report = helpers.audit(learner, CANDLES, seeds=2, folds=1, workers=1)
    assert report.leak is None and report.positions.shape == (150, 2)


@every_learner
def test_too_few_candles_are_refused(learner):
    with pytest.raises(ValueError, match="Too few candles"):
        learner(CANDLES[:3])
