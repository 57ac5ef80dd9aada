"""The backtest and the audit of a basket."""

import math
import re

import numpy as np
import pandas as pd
import pytest

import helpers
from helpers import show
from helpers.judge.luck import timing_gains
from tests.helpers.judge import basket_rules as rules
from tests.helpers.judge.rules import trend
from tests.making import random_basket, random_candles
from trading_support.inputs.prices import as_prices
from trading_support.probes.leaks import TRENDS

DAYS = pd.bdate_range("2020-01-01", periods=4)


def table(**columns):
    return pd.DataFrame(columns, DAYS, dtype=float)


PAIR = table(A=[10, 11, 12, 9], B=[50, 40, 44, 55])
HALVES = table(A=[0.5] * 4, B=[0.5] * 4)


def random_weights(basket, seed):
    rng = np.random.default_rng(seed)
    scores = basket.notna() * rng.uniform(-0.5, 1, basket.shape) * (rng.random(basket.shape) > 0.2)
    return rules.shares_of(scores).mul(rng.choice([1, 0.6], len(basket)), axis=0)


def ledger(basket, weights, cost_bps, yearly):
    """Dollars and shares, one trade at a time."""
    cash, shares, prices, equity, log = 1000.0, dict.fromkeys(basket, 0.0), {}, [], []
    for row, (time, closes) in enumerate(basket.iterrows()):
        prices |= closes.dropna().to_dict()  # one that has ended stays at its last close
        cash *= (1 + yearly) ** ((time - basket.index[row - 1]).days / 365.25) if row else 1
        equity.append(value := cash + sum(shares[name] * prices[name] for name in prices))
        if row == len(basket) - 1:
            break
        wanted = weights.loc[time]
        moved = sum(abs(wanted[name] * value - shares[name] * prices[name]) for name in prices)
        cash -= moved * cost_bps / 10_000
        value -= moved * cost_bps / 10_000
        for name, price in prices.items():
            change = wanted[name] * value / price - shares[name]
            cash, shares[name] = cash - change * price, shares[name] + change
            log += [(time, name, change, price)] if abs(change) > 1e-9 else []
    return equity, sorted(log)


@pytest.mark.parametrize("seed", range(6))
def test_it_equals_a_ledger_of_shares(seed, monkeypatch):
    monkeypatch.setattr("trading_support.running.blocks.BLOCK", 200)
    basket = random_basket(90, 6, seed, ragged=seed % 2)
    weights, cost, rate = random_weights(basket, seed), [0, 5, 80][seed % 3], 0.04 * (seed > 2)
    result = helpers.backtest(basket, weights, cost_bps=cost, interest=rate)
    equity, log = ledger(basket, weights, cost, rate)
    np.testing.assert_allclose(result.equity, equity, rtol=1e-9)
    trades, (times, names, changes, prices) = result.trades, zip(*log, strict=True)
    assert (tuple(trades["time"]), tuple(trades["asset"])) == (times, names)
    signed = np.where(trades["side"] == "buy", 1, -1) * trades["shares"]
    np.testing.assert_allclose([signed, trades["price"]], [changes, prices], atol=1e-9)


def test_a_case_by_hand():
    # Day 2: 550 + 400. Rebalanced to 475 each, day 3: 475 * 12/11 + 475 * 1.1.
    result = helpers.backtest(PAIR, HALVES, cost_bps=0)
    assert result.equity.iloc[:3].tolist() == pytest.approx([1000, 950, 475 * (12 / 11 + 1.1)])
    assert result.exposure == 1 and result.lead.abs().max() < 1e-12
    assert list(result.summary()) == ["Strategy", "Equal weights"]
    assert "equal weights" in show.equity(result).get_title("left")


@pytest.mark.parametrize("spread", [0.02, 0.6])  # the wild one empties the account
def test_a_basket_of_one_is_the_backtest_of_one_stock(spread):
    candles = random_candles(200, 3, spread)[["close"]]
    positions = pd.Series(np.random.default_rng(0).uniform(-1, 1, 200), candles.index)
    options = dict(cost_bps=7, interest=0.03, start=candles.index[20])
    one = helpers.backtest(candles, positions, **options)
    basket = helpers.backtest(candles.set_axis(["A"], axis=1), positions.to_frame("A"), **options)
    assert (one.ending_equity == 0) == (spread > 0.1)
    assert basket.summary().to_numpy().tolist() == one.summary().to_numpy().tolist()
    np.testing.assert_allclose(basket.equity, one.equity, rtol=1e-12)
    pd.testing.assert_frame_equal(basket.trades.drop(columns="asset"), one.trades)


def test_weights_are_matched_by_name():
    weights = table(A=[0.8] * 4, B=[0.2] * 4)
    expected = helpers.backtest(PAIR, weights).ending_equity
    assert helpers.backtest(PAIR, weights[["B", "A"]]).ending_equity == expected
    assert helpers.backtest(PAIR, weights[["A"]]).ending_equity == pytest.approx(
        helpers.backtest(PAIR[["A"]], weights[["A"]]).ending_equity
    )
    assert helpers.timing_z(weights.cumsum()[["B", "A"]], PAIR) == helpers.timing_z(
        weights.cumsum().to_numpy(), PAIR.to_numpy()
    )


def test_a_holding_whose_asset_ends_is_sold_at_its_last_close_and_pays_the_cost():
    basket = table(A=[10, 8, math.nan, math.nan], B=[1, 1, 1, 1])
    result = helpers.backtest(basket, table(A=[1, 1, math.nan, 0]), cost_bps=100)
    assert result.equity.tolist() == pytest.approx([1000, 792, 792, 792 * 0.99])
    assert result.trades.iloc[-1][["asset", "side", "price"]].tolist() == ["A", "sell", 8]
    assert result.buy_and_hold.positions["B"].tolist() == [0.5, 0.5, 1, 1]


def test_shorts_that_empty_the_account_are_closed_where_it_is_worth_nothing():
    basket = table(A=[10, 10, 50, 5], B=[10, 10, 30, 5])
    result = helpers.backtest(basket, -HALVES, cost_bps=0)
    assert result.equity.tolist() == [1000, 1000, 0, 0]
    assert result.trades["realised_profit"].sum() == pytest.approx(-1000)


LATE = table(A=[10, 11, 12, 9], B=[math.nan, math.nan, 44, 55])
# Each is refused with these words, and the code that the message ends with mends it.
MENDED = [
    (LATE, HALVES, "B at 2020-01-01.* no price", "weights"),
    (PAIR, table(A=[0.5, 0.6, 0, 0], B=[0.5, -0.6, 0, 0]), "2020-01-02.* sum to 1.2", "weights"),
    (PAIR, HALVES.shift(), "A at 2020-01-01.* missing", "weights"),
    (PAIR.mask(PAIR == 40), HALVES, "B has no close at 2020-01-02", "basket"),
]


@pytest.mark.parametrize("basket, weights, words, faulty", MENDED)
def test_a_refusal_names_the_day_and_its_advice_works(basket, weights, words, faulty):
    with pytest.raises(ValueError, match=words) as refusal:
        helpers.backtest(basket, weights)
    given, message = dict(basket=basket, weights=weights), str(refusal.value)
    given[faulty] = eval(message[message.index(f" {faulty}.") : -1], dict(given))
    assert helpers.backtest(*given.values()).ending_equity > 0


@pytest.mark.parametrize(
    "weights", [HALVES.to_numpy(), HALVES.iloc[0], {"B": 0.5, "A": 0.5}, [0.5, 0.5], HALVES[::2]]
)
def test_the_advice_on_weights_in_another_form_gives_the_same_account(weights):
    with pytest.raises(ValueError) as refusal:
        helpers.backtest(PAIR, weights)
    code = re.search(r"(pd\.DataFrame\(|weights\.reindex).*\)", str(refusal.value))[0]
    result = helpers.backtest(PAIR, eval(code, dict(pd=pd, basket=PAIR, weights=weights)))
    assert result.ending_equity == helpers.backtest(PAIR, HALVES).ending_equity
    assert "50%" in show.positions(result).get_title("left")


@pytest.mark.parametrize(
    "basket, weights, words",
    [
        (PAIR, HALVES.to_numpy(), "matched by name"),
        (PAIR, rules.momentum, "strategy\\(basket\\)"),
        (PAIR, HALVES.rename(columns=str.lower), "'a' is not in it"),
        (PAIR, HALVES[["A", "A"]], "twice"),
        (PAIR, HALVES[1:], "another index"),
        (PAIR, HALVES.assign(B="half"), "must be numbers"),
        (PAIR, HALVES.assign(B=math.inf), "sum to inf"),
        (PAIR.pct_change(), HALVES, "If these are returns"),
        (PAIR.assign(B="x"), HALVES, "B column holds text"),
        (PAIR[["A", "A"]], HALVES, "Two assets"),
        (PAIR[::-1], HALVES[::-1], "out of order"),
        (PAIR.set_axis(["Open", "Close"], axis=1), np.ones(4), "lower case"),
    ],
)
def test_bad_input(basket, weights, words):
    with pytest.raises(ValueError, match=words):
        helpers.backtest(basket, weights)


def test_tickers_that_look_like_the_parts_of_a_candle_and_weights_in_32_bits():
    basket = random_basket(9, 3, 0).set_axis(["LOW", "OPEN", "HIGH"], axis=1)
    assert helpers.backtest(basket, helpers.equal_weights(basket).astype("float32")).exposure > 0.99


def test_a_learner_for_one_stock_says_how_to_take_one_from_a_basket():
    with pytest.raises(ValueError, match="one asset at a time"):
        helpers.audit(helpers.train_q_table, random_basket(200, 3, 0))
    with pytest.raises(ValueError, match="written for one stock"):
        helpers.audit(trend, random_basket(200, 3, 0))


@pytest.mark.parametrize("ragged", [False, True])
@pytest.mark.parametrize("rule", rules.HONEST + rules.LEAKY)
def test_the_search_for_leaks(rule, ragged):
    leak = helpers.find_leak(rule, random_basket(240, 6, 1, ragged=ragged), cuts=[90, 150])
    assert (leak is None) == (rule in rules.HONEST)


@pytest.mark.parametrize("rule", rules.LEAKY)
def test_the_search_finds_each_leak_with_its_own_choice_of_rows(rule):
    assert helpers.find_leak(rule, random_basket(240, 6, 1))


@pytest.mark.parametrize("asset", ["A2", "A3"])
def test_a_rule_that_foresees_the_end_of_just_one_asset_is_caught(asset):
    def leaves_in_time(basket):
        weights = helpers.equal_weights(basket)
        weights[asset] *= basket[asset].shift(-1).notna()
        return weights

    assert helpers.find_leak(leaves_in_time, random_basket(240, 6, 1)).asset == asset


def test_a_ranking_that_outlives_a_boom_in_every_asset_is_caught():
    basket = random_basket(240, 6, 1)
    basket["A2"] *= 1.01 ** np.arange(240)
    for future in TRENDS:
        assert rules.best_of_all_time(future(as_prices(basket), 120).table).columns.tolist() == [
            "A2"
        ]
    report = helpers.audit(rules.best_of_all_time, basket)
    assert report.verdict == "looks ahead" and f"weight on {report.leak.asset} at" in repr(report)


def test_timing_gains_are_each_assets_own_added_up():
    basket = random_basket(40, 6, 2, ragged=True)
    weights, returns = random_weights(basket, 0), helpers.fill_returns(basket)
    expected = np.zeros(40)
    for column, name in enumerate(basket):
        rows = np.flatnonzero(basket[name].notna())
        held, earned = weights[name].to_numpy()[rows], returns[rows, column]
        for at in range(1, len(rows) - 1):
            expected[rows[at]] += (held[at] - held[:at].mean()) * (
                earned[at] - earned[at + 1 :].mean()
            )
    np.testing.assert_allclose(timing_gains(weights, returns), expected[1:-1], atol=1e-9)


def test_unequal_drift_and_a_shared_market_are_not_taken_for_skill():
    alarms = 0
    for seed in range(60):
        basket = random_basket(500, 6, seed, ragged=seed % 2)
        for rule in (rules.best_so_far, rules.all_in_after_a_rise):
            alarms += helpers.timing_p_value(rule(basket), helpers.fill_returns(basket)) <= 0.05
    assert 1 <= alarms <= 13  # 6 are expected


def test_the_audit_of_a_basket_of_one_is_that_of_one_stock():
    candles = helpers.planted_market(400, 0.2)[["close"]]
    one = helpers.audit(trend, candles)
    basket = helpers.audit(
        lambda basket: trend(basket.set_axis(["close"], axis=1)).to_frame("A"),
        candles.set_axis(["A"], axis=1),
    )
    assert repr(basket) == repr(one).replace("Buy-and-hold", "Equal weights")
    assert basket.p_value == pytest.approx(one.p_value)


def test_a_learner_finds_a_planted_edge_and_its_page_is_saved(tmp_path):
    def learner(basket, seed):
        moves = rules.returns(basket)
        moves = moves.sub(moves.mean(axis=1), axis=0)
        way = np.sign((moves * moves.shift()).sum().sum()) / (1 + seed)
        return lambda basket: way * rules.last_winners(basket)

    basket = random_basket(600, 6, 0, edge=-0.3, ragged=True).rename(columns={"A0": "<b>"})
    report = helpers.audit(learner, basket, seeds=2, folds=2)
    assert report.verdict == "skill" and len(report.backtests) == 2
    pd.testing.assert_frame_equal(report.positions[1], helpers.walk_forward(learner, basket, 1, 2))
    assert helpers.audit(learner, basket, 1, 200, folds=2).verdict == "skill, lost to costs"
    report.save(tmp_path / "page.html")
    page = (tmp_path / "page.html").read_text(encoding="utf-8")
    assert "Equal weights made" in page and "&lt;b&gt;, A1" in page
    assert "50%" in show.positions(HALVES).get_title("left")
    assert "-5.0% at first" in show.train_and_test(*helpers.split(PAIR, 0.5)).get_title("left")
