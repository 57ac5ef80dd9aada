# %% [markdown]
# # 10 · Luck
#
# **Some of our seeds did well. Was that skill, or luck?**
#
# Fill a hall with 1,024 people, and ask them to guess ten tosses of a coin, one after another. Whoever is wrong sits down. About 512 survive the first toss, and 256 the second. On average, one person is still standing at the end. That person has a perfect record, and may well have a theory about coins.
#
# If you met only the winner, you would be impressed. But you saw the whole hall, so you are not. Part III is about telling skill from luck, and our first tool is to simulate that hall. By the end of this lesson you will be able to:
#
# - compare any result with what luck alone would give, starting with your own game;
# - notice when that comparison is unfair, and design a fair one;
# - say what happens to the best of many trials, and correct for it.
#
# The lesson takes about 130 minutes, in two sittings. [Primer B](B_chance.ipynb) is an optional introduction to chance.

# %%
from statistics import NormalDist

import matplotlib.pyplot as plt
import numpy as np
import pandas as pd

import helpers
from helpers import show
from lessons.lesson_10_luck import check, draw
from lessons.shared import game

# %% [markdown]
# The text describes the prices on which we built our two agents. If you load others, your figures will differ from the text.

# %% tags=["data"]
minutes = helpers.load_sample("NVDA", "1m")
days = helpers.load_sample("AAPL").loc["2014-01-02":"2018-01-02"]

# %% [markdown]
# ## You against the coins
#
# In lesson 00 you traded 30 hidden days. The next cell loads your first finished game. If there is none, a substitute who buys every day takes your place. <!-- jupyter -->If you would like to play, finish the game in [lesson 00](00_start_here.ipynb) now, and then run this lesson again from the top.<!-- /jupyter --> What follows will give the prices away.

# %%
saved = game.first_game()
moves, player = (saved, "you") if saved else (["buy"] * 30, "the substitute")
your_positions = np.array([game.MOVES[move] for move in moves])
print("Found your game." if saved else "No saved game: a substitute always buys.")

# %% [markdown]
# Your rivals are 1,000 players who never look at the chart. Each day they toss a coin, and go long for heads and short for tails.
#
# To score so many players, we need a quick backtest. `helpers.fill_returns` gives the return that each position earns, from its [fill](glossary.md#fill) at the next open to the fill after that. (The last candle's position is never filled, so we drop it.) We leave out costs for now, because we are asking who can predict.

# %%
game_returns = helpers.fill_returns(game.game_candles())[:-1]
tosses = np.random.default_rng(0).choice([-1, 1], size=(1000, 30))

# %% [markdown]
# ### Exercise 1: score all the players
#
# `positions` has the shape (players, candles), and `returns` has the shape (candles,). Return an array with each player's compounded return, as a fraction.
#
# Suppose that the price gains 10% and then loses 5%, and that a player is long and then short. That player wins both times, so a dollar grows to 1.10 × 1.05 = 1.155, and the answer is 0.155. You may find `np.prod` useful. It multiplies in the same way as `np.sum` adds.


# %% exercise="my_total_returns" points=1
def my_total_returns(positions, returns):
    """Each player's return over all the candles, before costs."""
    ### BEGIN SOLUTION
    return np.prod(1 + positions * returns, axis=1) - 1
    ### END SOLUTION


# %%
total_returns = check("my_total_returns")

# %% [markdown]
# Hint: In one candle, a dollar becomes `1 + position * return`. Broadcasting does that for every player at once.
#
# Hint: Multiply along each row with `axis=1`, then take away the dollar that you began with.
#
# Solution: Without costs, the whole ledger of lesson 06 shrinks to one product.

# %% [markdown]
# Now we can score you and all of your rivals. (`[None]` turns your 30 positions into a table with one row.)

# %%
yours = total_returns(your_positions[None], game_returns)[0]
flippers = total_returns(tosses, game_returns)
print(f"Before costs, {player} made {yours:+.1%}")

# %% [markdown]
# **Predict:** how much will the luckiest of the 1,000 make, in 30 days?

# %% alt="Left: a hundred grey equity curves fan out from 1,000 dollars, with the player's in blue. Right: a histogram of 1,000 coin-flippers' returns, dark to the right of the player's."
fig, (left, right) = plt.subplots(1, 2)
draw.race(tosses[:100] * game_returns, your_positions * game_returns, player, left)
left.set_title(f"100 coin-flippers and {player}")
draw.tail(flippers, yours, player, right)
right.set_title(f"The best of all 1,000 made {flippers.max():+.0%}")
plt.show()

# %% tags=["claim"]
assert np.isclose(yours, game.score(moves).return_before_costs)
assert round(flippers.max(), 2) == 0.38 and 0.15 < np.mean(flippers >= 0.1) < 0.21

# %% [markdown]
# The dark bars are the coin-flippers who did at least as well as you, or your substitute. The luckiest made 38% in six weeks, and nearly one in five made 10% or more. Not one of them looked at a price. So a return means little until you know how much luck alone can give.
#
# ## The p-value
#
# We can turn that picture into one number. We begin by supposing the dull explanation: *you have no skill, and you are just one more coin-flipper*. This is called the **[null hypothesis](glossary.md#null-hypothesis)**. The histogram shows which results we should expect if it is true, and how often. That is called the **[null distribution](glossary.md#null-distribution)**.
#
# Now we ask where your result lies in the null distribution. Suppose that you made 4%, and that nine coin-flippers made these returns, in percent:
#
# $$-6,\ -4,\ -2,\ -1,\ 0,\ 1,\ 3,\ \mathbf{5},\ \mathbf{7}$$
#
# If the null hypothesis is true, you are just a tenth player of the same kind. Three of the ten made 4% or more: you, and the two in bold. So luck does this well about 3 times in 10. That share, 0.3, is the **[p-value](glossary.md#p-value)**.
#
# Why do we count you too? Suppose that you had beaten all nine. Without you, the share would be 0, which would say that luck *never* does so well. Nine rivals cannot show that. With you it is 1 in 10, which is the chance that a player with no skill comes first.
#
# ### Exercise 2: the p-value
#
# `score` is a number, and `null_scores` is an array of the rivals' scores. Return the p-value. A tie counts as doing as well. So against the nine rivals above, a score of 4% gives 0.3, and a score of 3% gives 0.4.


# %% exercise="my_p_value" points=2
def my_p_value(score, null_scores):
    """How often luck does at least this well."""
    ### BEGIN SOLUTION
    return (1 + np.sum(null_scores >= score)) / (1 + len(null_scores))
    ### END SOLUTION


# %%
p_value = check("my_p_value")

# %% [markdown]
# Hint: `null_scores >= score` is an array of True and False, and its sum counts the Trues.
#
# Hint: To count yourself, add 1 to that sum, and 1 to the number of rivals.
#
# Solution: This is all that a p-value is. The formulas in statistics books are ways to get the same number without a simulation.

# %%
print(f"The p-value for {player}: {p_value(yours, flippers):.3f}")
print(f"To reach 0.05 takes a return of about {np.quantile(flippers, 0.95):+.0%}")

# %% [markdown]
# A small p-value says that luck seldom does this well. By custom, 0.05 or less counts as evidence against the null hypothesis, and the result is then called *statistically significant*.
#
# People often misread a p-value in two ways. It is not the chance that you have no skill, because we *assumed* that you have none in order to calculate it. And a large p-value does not prove that you have no skill. It only says that these 30 days have not shown any.
#
# What p-values do players with no skill get? Let us test 4,000 new coin-flippers, against a null distribution of 20,000 others. **Predict:** will most of their p-values be near 0.5?

# %%
hall = total_returns(
    np.random.default_rng(0).choice([-1, 1], (24_000, 30)), game_returns
)
newcomers, rivals = hall[:4000], hall[4000:]
lucky_p = np.array([p_value(score, rivals) for score in newcomers])

# %% alt="A histogram of 4,000 p-values, roughly flat from 0 to 1. A dashed line marks off the first of its twenty bars."
fig, ax = plt.subplots(figsize=(8, 2.6))
ax.hist(lucky_p, bins=20, range=(0, 1), color=show.BENCHMARK, edgecolor="white")
ax.axvline(0.05, color=show.INK, linestyle="--")
ax.set(xlabel="p-value (left of the dashes: 0.05 or less)", ylabel="coin-flippers")
ax.set_title(f"{np.mean(lucky_p <= 0.05):.1%} of players with no skill pass the test")
plt.show()

# %% tags=["claim"]
assert 0.035 < np.mean(lucky_p <= 0.05) < 0.065

# %% [markdown]
# No, they lie evenly from 0 to 1. A coin-flipper is just as likely to come first as to come exactly in the middle. So about one in twenty lands in the top 5%, and passes the test. Each of those is a **[false alarm](glossary.md#false-alarm)**, which books call a *false positive* or a *type I error*. When we chose 0.05, we agreed to that rate of false alarms.
#
# ## A hundred networks
#
# Now for our agents. One seed tells us little, so we want a hundred of them, but a hundred full trainings would take a long time. Luckily, lesson 06 showed that training hardly changes a network. So in this lesson we train the networks for 5 generations in place of 300. (We compared the two for four seeds, and no test return changed by as much as half a percentage point.)
#
# The function `rerun` trains `count` agents, each with its own seed, on the [training data](glossary.md#training-data). It gives their positions on the training data and on the [test data](glossary.md#test-data), with one row for each seed.


# %%
def rerun(learner, train, test, count, **settings):
    on_train, on_test = [], []
    for seed in helpers.progress(range(count), "Seeds"):
        agent = learner(train, seed, **settings)
        on_train.append(agent(train))
        on_test.append(agent(test))
    return np.array(on_train), np.array(on_test)


# %%
train_minutes, test_minutes = helpers.split(minutes)
minute_moves = helpers.fill_returns(test_minutes)
nets_train, nets_test = rerun(
    helpers.train_by_mutation, train_minutes, test_minutes, 100, generations=5
)
networks = total_returns(nets_test, minute_moves)
coins = total_returns(
    np.random.default_rng(0).choice([-1, 1], nets_test.shape), minute_moves
)

# %% alt="Left: test returns of 100 networks and 100 coin-flippers. Both rows centre near zero, and the coins vary more. Right: the networks' mean positions pile up at minus 1 and plus 1, and the long ones tend to gain."
fig, (left, right) = plt.subplots(1, 2)
draw.beside({"networks": networks, "coins": coins}, ax=left)
left.set_title(f"The median network has p = {p_value(np.median(networks), coins):.2f}")
draw.position_and_return({"networks": (nets_test, networks)}, right)
right.set_title(
    f"{np.mean(np.abs(nets_test.mean(axis=1)) > 0.9):.0%} pick a side and stay"
)
plt.show()

# %% tags=["claim"]
assert (
    0.35 < p_value(np.median(networks), coins) < 0.65 and coins.max() > networks.max()
)
assert 0.5 < np.mean(np.abs(nets_test.mean(axis=1)) > 0.9) < 0.65
full = [helpers.train_by_mutation(train_minutes, s)(test_minutes) for s in range(4)]
assert np.abs(total_returns(np.array(full), minute_moves) - networks[:4]).max() < 0.005
assert (
    np.prod(1 + minute_moves) > 1
    and np.corrcoef(nets_test.mean(axis=1), networks)[0, 1] > 0.5
)

# %% [markdown]
# On the left, the typical network does about as well as the typical coin, and the best coin beats the best network. On the right, each dot is a network. A mean position near +1 says that it was nearly always long, and one near −1 that it was nearly always short. Most networks choose a side and stay there. The price rose, so the long ones tend to win. They are like coin-flippers who toss only once.
#
# ## Two hundred Q-traders
#
# A Q-trader cannot go short, so coins would be the wrong rivals for it. Its rivals will be traders who roll a die each day to choose between sit, buy and sell. We will call them the *dice*.
#
# Q-traders are much quicker to train, so we can have 200 of them, and give each its full training. As in lesson 00, each may hold up to ten shares, and its position is its number of shares divided by 10. Less of its money lies unused than in lesson 09, where there was no limit, so its returns will be higher.

# %%
train_days, test_days = helpers.split(days)
day_moves = helpers.fill_returns(test_days)
q_train, q_test = rerun(helpers.train_q_table, train_days, test_days, 200)
rolls = np.random.default_rng(0).integers(3, size=q_test.shape)
dice_test = np.array([helpers.shares_held(actions, 10) / 10 for actions in rolls])
traders, dice = total_returns(q_test, day_moves), total_returns(dice_test, day_moves)

# %% alt="Test returns of 200 Q-traders and 200 dice-rollers. The Q-traders lie well to the right of the dice, though mostly left of buy-and-hold."
ax = draw.beside(
    {"Q-traders": traders, "dice": dice}, buy_and_hold=np.prod(1 + day_moves) - 1
)
passed = sum(p_value(score, dice) <= 0.05 for score in traders)
ax.set_title(f"Against the dice, {passed} of 200 Q-traders have p ≤ 0.05")
plt.show()

# %% tags=["claim"]
assert 1.7 < np.median(traders) / np.median(dice) < 2.3 and passed > 60
assert p_value(np.prod(1 + day_moves) - 1, dice) <= 0.01

# %% [markdown]
# This is a surprise. The typical Q-trader makes about twice as much as the typical rival. We would expect about ten false alarms among 200, and far more than ten pass. Have we found skill?
#
# **Think first:** the dashed line is buy-and-hold, and it would pass this test easily. What does buy-and-hold know about the market?

# %% alt="Test return against mean position. Q-traders and dice lie along the same rising line, with the Q-traders further up it."
ax = draw.position_and_return(
    {"Q-traders": (q_test, traders), "dice": (dice_test, dice)}
)
ax.set_title(
    f"Mean position: Q-traders {q_test.mean():.2f}, dice {dice_test.mean():.2f}"
)
plt.show()

# %% tags=["claim"]
assert q_test.mean() > dice_test.mean() + 0.2

# %% [markdown]
# Buy-and-hold knows nothing. It holds shares, and the shares went up. In this figure, the Q-traders and the dice lie along much the same line. The Q-traders are further up the line because they *hold more*.
#
# If that is the whole explanation, their advantage should vanish in a market that does not rise. We can test that. Let us subtract the mean return from every day, and score the same positions again.

# %%
flat_moves = day_moves - day_moves.mean()
flat_traders = total_returns(q_test, flat_moves)
flat_dice = total_returns(dice_test, flat_moves)
print("Median return   Q-traders    dice")
print(f"as it was       {np.median(traders):+9.1%} {np.median(dice):+7.1%}")
print(f"without the rise{np.median(flat_traders):+9.1%} {np.median(flat_dice):+7.1%}")

# %% tags=["claim"]
lead, flat_lead = (
    np.median(traders) - np.median(dice),
    np.median(flat_traders) - np.median(flat_dice),
)
assert abs(flat_lead) < 0.25 * lead

# %% [markdown]
# Without the rise, most of the advantage is gone.
#
# ## A fairer null distribution
#
# The p-values were not wrong. They told us that the Q-traders are not dice, and that is true. But we wanted to know something else, which is whether they hold shares *at the right times*. For that, the rivals must be like the trader in everything except timing.
#
# Here is a simple way to make such rivals. Take the trader's own positions, and shuffle them. If it held 1, 1, 0, 0.5, then one rival might hold 0, 1, 0.5, 1. Each rival holds just as much as the trader did, but on other days. This is called a **[permutation test](glossary.md#permutation-test)**, because a permutation is a change of order.


# %%
def shuffled(positions, count=199):
    copies = np.tile(positions, (count, 1))  # one row for each rival
    return np.random.default_rng(0).permuted(copies, axis=1)


def shuffle_p_value(positions, returns, shuffles=199):
    score = total_returns(positions[None], returns)[0]
    null_scores = total_returns(shuffled(positions, shuffles), returns)
    return p_value(score, null_scores)


# %% [markdown]
# A test that nobody can pass is useless. So we also test a cheat, who holds shares on exactly the days that will rise. **Predict** how many Q-traders will pass now.

# %%
fair_p = np.array([shuffle_p_value(positions, day_moves) for positions in q_test])
cheat = 1.0 * (day_moves > 0)
print(f"Q-traders with p ≤ 0.05: {np.sum(fair_p <= 0.05)} of 200")
print(f"The cheat: p = {shuffle_p_value(cheat, day_moves):.3f}")

# %% tags=["claim"]
assert (
    np.sum(fair_p <= 0.05) <= 15
    and shuffle_p_value(q_test.mean(axis=0), day_moves) > 0.1
)
assert shuffle_p_value(cheat, day_moves) == 0.005

# %% [markdown]
# The cheat beats every shuffle. The Q-traders pass no more often than false alarms would explain.
#
# But be careful with that count. All 200 traded the *same* days, so they are not 200 separate pieces of evidence. If those days happened to suit their habits, they would all look good together. More seeds tell you more about the learner, but only more days tell you more about the market. So it is better to test just once. We imagine one trader who holds the mean of all 200 positions each day.

# %%
average = q_test.mean(axis=0)
average_p = shuffle_p_value(average, day_moves, shuffles=9999)
print(f"The Q-traders' average position: p = {average_p:.2f}")

# %% tags=["claim"]
assert 0.33 < average_p < 0.42
guesser = np.random.default_rng(0)
for accuracy, low, high in [(0.55, 0.17, 0.33), (0.6, 0.57, 0.78)]:
    right = guesser.random((400, len(day_moves))) < accuracy
    skilled = 1.0 * (right == (day_moves > 0))
    power = np.mean([shuffle_p_value(one, day_moves) <= 0.05 for one in skilled])
    assert low < power < high

# %% [markdown]
# More than a third of the shuffles do as well, so we have no evidence of timing. A small skill could still be hidden, though. We also simulated traders who guess the next move correctly on 55% of days, and only about one in four of them passed. At 60%, about two in three did. The share of skilled traders that a test finds is called its [statistical power](glossary.md#statistical-power), and 200 days do not give us much.
#
# ### Exercise 3: design a null distribution
#
# Shuffling is not always fair either. Suppose that we want to judge traders *after* costs, at 20 basis points (0.2%) a trade. Here are 200 slow coin-flippers, who toss only every tenth day, and keep their position in between. They have no skill, so about 5% of them should pass.
#
# To keep the score simple, `after_costs` adds up the daily returns, and subtracts the cost of the [turnover](glossary.md#turnover). It can score one trader, or a table with a row for each.


# %%
def after_costs(positions):
    turnover = np.abs(np.diff(positions, prepend=0)).sum(axis=-1)
    return positions @ day_moves - 0.002 * turnover


slow_tosses = np.random.default_rng(0).choice([-1.0, 1.0], (200, len(day_moves)))
slow_coins = np.repeat(slow_tosses, 10, axis=1)[:, : len(day_moves)]


def false_alarms(make_rivals):
    found = [p_value(after_costs(c), after_costs(make_rivals(c))) for c in slow_coins]
    return np.mean(np.array(found) <= 0.05)


print(f"Against their shuffles, {false_alarms(shuffled):.0%} pass")

# %% [markdown]
# Most of them pass! Work out why, and then design better rivals. Given one trader's positions, return an array with at least 50 different rivals, one in each row. They should be like the trader in every way that affects this score, except for their timing. There are several good ways to do it, and the check will tell you how your rivals differ from the trader.


# %% exercise="my_rivals" points=3
def my_rivals(positions):
    """Rivals with no skill, in an array of shape (rivals, candles)."""
    ### BEGIN SOLUTION
    # stub: return shuffled(positions)
    return np.array([np.roll(positions, by) for by in range(1, len(positions))])
    ### END SOLUTION


# %%
fair_rivals = check("my_rivals")

# %% [markdown]
# Hint: Print `slow_coins[0, :30]`, and the start of one of its shuffles. Which of the two pays more in costs?
#
# Hint: You need to move the positions to other days without breaking up the long stretches. You could shuffle whole stretches, or see what `np.roll` does.
#
# Solution: A shuffle changes its position far more often than a slow trader, so it loses on costs alone. Our rivals are the same positions shifted in time, with the end moved round to the start. They hold as much as the trader, and they trade about as often.

# %%
print(f"Against the new rivals, {false_alarms(fair_rivals):.0%} pass")

# %% tags=["claim"]
assert false_alarms(shuffled) > 0.55 and 0.015 < false_alarms(fair_rivals) < 0.09

# %% [markdown]
# Whenever you see a p-value, ask what the null distribution was. ([Lesson 13](13_audit.ipynb) finds one more kind of trader that can fool a shuffle.)
#
# ---
#
# **This is a good place for a break.** You can now test one result. In the second sitting, you will see what changes when that result is the best of many. When you come back, run the cells above again before you go on.
#
# ---
#
# ## The best of N
#
# Nobody would trade the median seed. The natural plan is to train N agents, keep the one that did best on the training data, and trade with that one. A result on the data that we used for training or choosing is called **[in-sample](glossary.md#in-sample)**. A result on new data is **[out-of-sample](glossary.md#out-of-sample)**. Here is such a contest, with N = 3.
#
# | Agent | In-sample | Out-of-sample |
# | --- | --- | --- |
# | first | 1% | 8% |
# | second | **9%** | 2% |
# | third | 4% | 5% |
#
# The champion is the second agent. It promised 9%, and it delivered 2%.
#
# ### Exercise 4: find the bug
#
# `before` holds in-sample scores and `after` holds out-of-sample scores. Both have the shape (contests, N). This function should return two arrays, with each champion's in-sample score and its out-of-sample score. But it makes choosing a champion look like a wonderful idea. Fix it. If two agents tie, take the first.


# %% exercise="my_champions" points=2
def my_champions(before, after):
    """The in-sample and out-of-sample scores of each contest's champion."""
    ### BEGIN SOLUTION
    # stub: return before.max(axis=1), after.max(axis=1)
    rows, winners = np.arange(len(before)), before.argmax(axis=1)
    return before[rows, winners], after[rows, winners]
    ### END SOLUTION


# %%
champions = check("my_champions")

# %% [markdown]
# Hint: What does it give for the table above? Whose 8% is that?
#
# Hint: `argmax` can give each contest's winner, as a column number. Two arrays as an index, `table[rows, columns]`, pick one entry for each pair of a row and a column.
#
# Solution: The bug chose a second champion, with hindsight. The out-of-sample winner is always impressive, and never known in time.

# %% [markdown]
# We will hold such contests in three groups: the Q-traders, the coins and the networks. For the coins, the first half of your game is in-sample, and the second half is out-of-sample.

# %%
q_in_sample = total_returns(q_train, helpers.fill_returns(train_days))
nets_in_sample = total_returns(nets_train, helpers.fill_returns(train_minutes))
first_half = total_returns(tosses[:, :15], game_returns[:15])
second_half = total_returns(tosses[:, 15:], game_returns[15:])
groups = {
    "Q-traders": (q_in_sample, traders),
    "coins": (first_half, second_half),
    "networks": (nets_in_sample, networks),
}

# %% [markdown]
# One contest could go any way by chance, so we hold 2,000, each among N agents that are drawn at random. The two periods differ in length, so we cannot compare their returns directly. Instead we compare the champion's *standing*, which is the share of its whole group that it beats. If it beats 190 of the 200 Q-traders, its standing is 95%. An ordinary agent has a standing of 50%.


# %%
def standings(before, after, n):
    entrants = np.random.default_rng(0).integers(len(before), size=(2000, n))
    promised, delivered = champions(before[entrants], after[entrants])
    in_sample = np.mean(promised[:, None] > before)  # each champion against each agent
    out_of_sample = np.mean(delivered[:, None] > after)
    return in_sample, out_of_sample


sizes = [1, 2, 5, 10, 20, 50, 100]
curves = {
    name: np.array([standings(*groups[name], n) for n in sizes]) for name in groups
}

# %% [markdown]
# **Predict:** what standing will the best of 20 Q-traders have in sample, and out of sample?
#
# **Then slide.** On the left is one contest, among the first N of the group. On the right is the average of 2,000 contests.
#
# 1. Raise N from 1 to 100. What does a wider search gain in sample, and what does it gain out of sample?
# 2. Switch to the coins, where we know that there is no skill. Does the picture change?
# 3. Switch to the networks. Something is different. Can you explain it?


# %% alt="Left: training against test return for 20 Q-traders, a shapeless cloud with a star on the rightmost. Right: as N grows, the champion's in-sample standing climbs towards 100 percent, while its out-of-sample standing stays near or below 50."
@show.slider(N=sizes, group=groups, panels=2)
def best_of(axes, N=20, group="Q-traders"):
    before, after = groups[group]
    draw.contest(before, after, N, axes[0]).set_title(f"One contest, with N = {N}")
    promised, delivered = curves[group][sizes.index(N)]
    draw.fade(sizes, curves[group], N, axes[1])
    axes[1].set_title(f"{promised:.0%} in sample, {delivered:.0%} out of sample")


# %% tags=["claim"]
assert all(curve[-1, 0] > 0.97 for curve in curves.values())
assert (
    curves["Q-traders"][:, 1].max() < 0.55
    and np.abs(curves["coins"][:5, 1] - 0.5).max() < 0.1
)
assert (
    curves["networks"][2:5, 1].min() > 0.6
    and (np.diff(curves["networks"][1:]) < 0).all()
)
assert nets_test[np.argsort(groups["networks"][0])[-20:]].mean() > 0.8
assert np.prod(1 + helpers.fill_returns(train_minutes)) > 1
had_it_fallen = total_returns(nets_test, minute_moves - 2 * minute_moves.mean())
assert standings(groups["networks"][0], had_it_fallen, 10)[1] < 0.5

# %% [markdown]
# <details>
# <summary>What you should have seen</summary>
#
# 1. A wider search always gives a better in-sample result. But out of sample, the Q-traders' champions are ordinary or worse.
# 2. The coins behave in the same way. (At large N the out-of-sample curves wander, because the same few agents win most of the contests.)
# 3. The networks' champions also have a lower standing out of sample, but it stays above 50%. They are mostly the networks that are always long, and the price happened to rise in both periods. If it had fallen in the second period, they would have been below average.
#
# </details>
#
# Why does this happen? Every score is partly skill and partly luck. When we pick the top score, we tend to pick an agent that had good luck. So the champion's in-sample score is too high, which is called **[selection bias](glossary.md#selection-bias)**. You met it in lesson 05 as the winner's curse. In the next period it keeps whatever skill it has, but it gets new luck, which is average on the whole. So its score falls back, which is called **[regression to the mean](glossary.md#regression-to-the-mean)**.
#
# ## Correcting for multiple testing
#
# Choosing the best spoils p-values too. The easiest way to see that is to do it yourself.
#
# ### Exercise 5: make a genius
#
# `coin_p_value` plays your game with a coin, and tests the result. Find a seed whose p-value is 0.01 or less, and return that seed. Notice how many you had to try.


# %%
def coin_p_value(seed):
    calls = np.random.default_rng(seed).choice([-1, 1], size=(1, 30))
    return p_value(total_returns(calls, game_returns)[0], flippers)


# %% exercise="my_genius" points=1
def my_genius():
    """The seed of a coin that looks brilliant."""
    ### BEGIN SOLUTION
    # stub: return 0
    seed = 0
    while coin_p_value(seed) > 0.01:
        seed += 1
    return seed
    ### END SOLUTION


# %%
genius = check("my_genius")

# %% [markdown]
# Hint: No cleverness is needed, and that is the point.
#
# Hint: Count upwards from 0, and stop at the first seed that passes.
#
# Solution: About one seed in a hundred passes. Report that one alone, and every number in your report is true, while its message is false.

# %%
print(f"Seed {genius()} has p = {coin_p_value(genius()):.3f}")

# %% [markdown]
# Each seed that you tested was a **[trial](glossary.md#trial)**, and this is the problem of **[multiple testing](glossary.md#multiple-testing)**. The p-value says how often *one* trial would look so good by luck. But you showed us the best of many. So the fair question is how often the *best of that many trials* would look so good.
#
# Take two unrelated, worthless trials, and a p-value of 0.1. Each trial fails to reach that p-value with a chance of 0.9. Both fail with a chance of 0.9 × 0.9 = 0.81. In all other cases at least one succeeds, so the chance of that is 0.19. We should therefore report 0.19, and not 0.1. This is the **[Šidák correction](glossary.md#sidak-correction)** for multiple testing.
#
# ### Exercise 6: correct a p-value
#
# Write that correction for any p-value and any number of trials. For 0.1 and three trials, the answer is 0.271. (In `helpers`, this function is named `discount`. It has nothing to do with the discount factor of lesson 08.)


# %% exercise="my_discount" points=2
def my_discount(p_value, trials):
    """The chance that at least one of the trials has so small a p-value."""
    ### BEGIN SOLUTION
    return 1 - (1 - p_value) ** trials
    ### END SOLUTION


# %%
discount = check("my_discount")

# %% [markdown]
# Hint: First find the chance that every trial fails.
#
# Hint: That is `1 - p_value`, multiplied by itself `trials` times. You want the opposite event.
#
# Solution: With one trial it gives back `p_value`. With more, it climbs towards 1 and never passes it.

# %% [markdown]
# There is also a rougher rule that you can use in your head: multiply the p-value by the number of trials, and stop at 1. That is the **[Bonferroni correction](glossary.md#bonferroni-correction)**. Let us check both by counting. We make 2,000 teams of 20 new coin-flippers, and see how often a team's best player reaches a given p-value.

# %%
team_tosses = np.random.default_rng(1).choice([-1, 1], (2000 * 20, 30))
teams = total_returns(team_tosses, game_returns).reshape(2000, 20)
best_p = np.array([p_value(best, rivals) for best in teams.max(axis=1)])

print("    p   counted   Šidák   Bonferroni")
for p in [0.005, 0.01, 0.05]:
    counted = np.mean(best_p <= p)
    print(f"{p:5} {counted:9.2f} {discount(p, 20):7.2f} {min(1, 20 * p):12.2f}")

# %% tags=["claim"]
for p in [0.005, 0.01, 0.05]:
    assert abs(np.mean(best_p <= p) - discount(p, 20)) < 0.03
    assert np.isclose(discount(p, 20), helpers.discount(p, 20))
assert round(discount(0.05, 20), 2) == 0.64

# %% [markdown]
# The counts agree closely with Šidák's formula. Look at the last row. If you try 20 worthless ideas, then nearly two times in three you will have a "discovery" at 0.05. For small p-values the two corrections nearly agree, and for larger ones Bonferroni's is too strict.
#
# Now we can judge the Q-trader with the smallest p-value against its shuffles. It was the best of 200 trials. As before, we make sure that the test can be passed, by giving the cheat the same correction. **Predict:** the cheat beat all 199 of its shuffles. Will it pass?

# %%
finalists = {"best Q-trader": q_test[fair_p.argmin()], "cheat": cheat}


def final_round(shuffles):
    for name, positions in finalists.items():
        p = shuffle_p_value(positions, day_moves, shuffles)
        print(f"{name:14} p = {p:.4f}, and after 200 trials {discount(p, 200):.2f}")


final_round(shuffles=199)

# %% [markdown]
# Even the cheat fails, so the fault must be in our test. With 199 shuffles, the best that anyone can do is to come first out of 200. So no p-value can be below 0.005, and the correction turns that into 0.63.
#
# To be significant after a correction for 200 trials, a p-value must be below about 0.05 / 200, which is 1 in 4,000. To show that something is so rare, we need at least 4,000 scores in the null distribution. Let us use more.

# %%
final_round(shuffles=9999)

# %% tags=["claim"]
assert round(discount(0.005, 200), 2) == 0.63 and discount(1 / 4000, 200) < 0.05
assert round(discount(shuffle_p_value(cheat, day_moves, 9999), 200), 2) == 0.02
for contender in q_test[fair_p <= max(0.05, fair_p.min())]:
    assert discount(shuffle_p_value(contender, day_moves, 9999), 200) > 0.3

# %% [markdown]
# Now the cheat passes, so a failure means something. The best Q-trader still fails. It is just the kind of result that 200 trials give by luck.
#
# The Šidák correction assumes that the trials are unrelated, so it is too strict for near-copies of one idea. But the greater danger is that you forget to count some. Every seed, hyperparameter and stock that you looked at and then dropped was a trial.
#
# ## In practice
#
# Researchers often skip the simulation, and use a formula. They give each day a score, and ask whether the mean of those scores is further above 0 than luck would put it.
#
# Our daily score must measure only timing. So we subtract the mean from the positions and from the returns, and multiply what is left. Suppose that a trader usually holds 0.7, and the stock usually gains 0.1%. If it holds 0.9 on a day that gains 1.1%, it scores 0.2 × 1% = 0.2%. If it holds only 0.5 on that day, it scores −0.2%. A trader who always holds the same amount scores 0 every day.
#
# Then we divide the mean score by its [standard error](glossary.md#standard-error), which says how far luck typically moves such a mean. The result is called a **[t-statistic](glossary.md#t-statistic)**. With plenty of data, its null distribution is the [bell curve](glossary.md#bell-curve), so a value above 2 is rare. `NormalDist().cdf(t)` gives the share of that curve below `t`, and the rest is the p-value.

# %%
timing = pd.Series((average - average.mean()) * (day_moves - day_moves.mean()))
t = timing.mean() / timing.sem()  # sem is the standard error of the mean
print(f"By formula:   t = {t:.2f}, which gives p = {1 - NormalDist().cdf(t):.2f}")
print(f"By shuffling: p = {average_p:.2f}")

# %% tags=["claim"]
assert abs(1 - NormalDist().cdf(t) - average_p) < 0.04 and t < 1.5

# %% [markdown]
# For the Q-traders' average position, the formula gives about the same answer as 9,999 shuffles, for much less work. Lesson 13 builds its test on this idea.
#
# ## What you have learned
#
# - To judge a result, simulate the null distribution, and count how often it does as well. That share is the p-value.
# - The null distribution should differ from the trader only in the skill that is being claimed. Holding more of a rising stock is not timing, and neither is trading less.
# - The best of N looks better in sample as N grows. Whatever part of that was luck is gone out of sample.
# - Count your trials, and correct for multiple testing. Then check that a cheat could still pass.
#
# Neither of our agents has shown any skill. But that could mean two very different things. Is there nothing to find in these prices, or are our agents unable to find it?
#
# **Read on**
#
# - scikit-learn has a ready-made permutation test. The page on [`permutation_test_score`](https://scikit-learn.org/stable/modules/generated/sklearn.model_selection.permutation_test_score.html) shows how to use it with a real model.
# - Phipson and Smyth, [Permutation p-values should never be zero](https://arxiv.org/abs/1603.05766), explains why we count the player too, and why that matters most when there are many trials.
#
# **Next:** [lesson 11, a market with a known answer](11_known_answer.ipynb).
