# %% [markdown]
# # 14 · Evolution strategies
#
# **Our mutation learner finds nothing, even where there is something to find. Can we repair it?**
#
# An optician cannot see through your eyes. Like our mutation loop, she can only try something and ask you for a score. Yet she finds the right lenses in minutes. She shows you the *same* letters through a slightly stronger lens and a slightly weaker one, and asks which is better.
#
# Our loop is much less careful. It tests each new network on different candles, and compares the result with the best score that it has ever seen. In this lesson we will teach it the optician's method, one repair at a time. By the end you will be able to:
#
# - standardise a network's inputs, and compare two networks fairly;
# - estimate a gradient from scores alone, and use it to train a network;
# - test which parts of a learner it really needs.
#
# The lesson takes about 135 minutes, in two sittings.

# %%
from functools import partial

import matplotlib.pyplot as plt
import numpy as np

import helpers
from helpers import flatten, show, unflatten
from lessons.lesson_14_evolution_strategies import check, draw

# %% [markdown]
# We work on a synthetic market for most of the lesson. Near the end we try the real prices that are loaded here.

# %% tags=["data"]
minutes = helpers.load_sample("NVDA", "1m")

# %% [markdown]
# ## A market where we know the answer
#
# We use the [planted market](glossary.md#planted-market) of [lesson 11](11_known_answer.ipynb). Its returns have an [autocorrelation](glossary.md#autocorrelation) of 0.3, so each return tends to repeat a part of the one before. The best strategy is to be long after a rise and short after a fall. A learner's [capture](glossary.md#capture), which is this course's own term, is its profit on the [test data](glossary.md#test-data) as a share of that strategy's profit.
#
# In lesson 11, the mutation learner captured nothing. One reason was that its inputs left out the newest return. So we begin by giving it the last ten returns, newest first. The target `y` is the return that a position would earn once it is [filled](glossary.md#fill). We divide the targets by their standard deviation, so that scores are about the same size in a calm market as in a wild one.


# %%
def examples_of(candles):
    # The first ten rows lack a full history, and the last two lack a full target.
    returns = helpers.recent_returns(candles, window=10)[10:-2]
    earned = helpers.fill_returns(candles)[10:-2]
    return returns, earned / earned.std()


train, test = helpers.split(helpers.planted_market(40_000, edge=0.3), 0.5)
raw, y = examples_of(train)
raw_test, y_test = examples_of(test)
print(raw[:3, :5].round(4))

# %% [markdown]
# Our network is a small one, with 10 inputs, 16 hidden neurons and 2 outputs. It has 10 × 16 + 16 parameters in its first layer, and 16 × 2 + 2 in its second, which makes 210.
#
# A search does not care which layer a parameter belongs to. It is easier to keep all 210 in one row, because then a mutation is a single addition. `flatten` lays a network's weights and biases end to end in such a row. `unflatten` cuts the row up again, into the same shapes as a network that we show it.

# %%
layout = helpers.new_network([10, 16, 2], np.random.default_rng(0))
print("As one row:", flatten(layout).shape)
for W, b in unflatten(flatten(layout), like=layout):
    print("As a layer:", W.shape, b.shape)

# %% [markdown]
# The two outputs are the [logits](glossary.md#logit) for buying and for selling. Until now we have turned them into a position with the biased softmax. But as [lesson 03](03_softmax.ipynb) showed, that gives 99.87% for any two logits of opposite sign, so a small change in a weight often changes nothing at all. Today we will be measuring the effects of small changes. So from here on we use the ordinary [softmax](glossary.md#softmax).
#
# With logits of 1 and 0, it gives 73.1% for buying and 26.9% for selling, so the position is 0.731 − 0.269 = 0.462. Logits of 6 and 5 give just the same. Only the *gap* between them matters, which is buy minus sell. The S-shaped curve that leads from the gap to the position has a name, **[tanh](glossary.md#tanh)**:
#
# $$\text{position} = \tanh(\text{gap} / 2)$$

# %%
logits = np.array([[1.0, 0.0], [6.0, 5.0], [0.0, 3.0]])
gaps = logits[:, 0] - logits[:, 1]
print("By softmax:", helpers.to_positions(helpers.softmax(logits)).round(3))
print("By tanh:   ", np.tanh(gaps / 2).round(3))

# %% tags=["claim"]
assert np.allclose(np.tanh(gaps / 2), helpers.to_positions(helpers.softmax(logits)))
assert np.allclose(np.tanh(gaps / 2), helpers.soft_positions(logits))
assert round(np.tanh(0.5), 3) == 0.462 and len(flatten(layout)) == 210

# %% [markdown]
# `helpers.soft_positions` is that formula. With it we can write the two measurements that we need. `score` is the [Profit Index](glossary.md#profit-index), which is half the mean of position × target. The learner uses it during training. `capture` is for us, to judge the learner afterwards.


# %%
def positions_of(parameters, X):
    network = unflatten(parameters, like=layout)
    return helpers.soft_positions(helpers.forward(network, X))


def score(parameters, X, y):
    return np.mean(positions_of(parameters, X) * y) / 2


def capture(parameters, X_test):
    best_positions = np.sign(raw_test[:, 0])  # follow the newest return
    best_score = np.mean(best_positions * y_test) / 2
    return score(parameters, X_test, y_test) / best_score


# %% [markdown]
# Here is the loop of [lesson 05](05_mutation.ipynb) again. In each generation it makes one mutated child, and scores it on a random batch of 200 examples. If the child beats the record, it becomes the parent. In this lesson's method, the step size of a mutation is called the *noise*. The old size of 0.001 was too small to get anywhere, so we use 0.05.


# %%
def random_parameters(rng):
    return flatten(helpers.new_network([10, 16, 2], rng))


def chase_record(seed, X, noise=0.05):
    rng = np.random.default_rng(seed)
    parent, record = random_parameters(rng), -np.inf
    for _ in range(300):
        rows = rng.integers(len(y), size=200)
        child = parent + noise * rng.standard_normal(210)
        result = score(child, X[rows], y[rows])
        if result > record:
            parent, record = child, result
    return parent


# %% [markdown]
# One run tells us little, because so much depends on the seed. So for every comparison in this lesson we use the same ten seeds. We report their mean capture, give or take two [standard errors](glossary.md#standard-error). If we could run all possible seeds, their mean would very probably lie in that range. (`partial` fills in some of a function's arguments, and leaves the rest for later.)


# %%
def captures(learner, X_test):
    seeds = helpers.progress(range(10), "Seeds")
    return np.array([capture(learner(seed), X_test) for seed in seeds])


def summary(shares):
    standard_error = shares.std(ddof=1) / np.sqrt(len(shares))
    return f"{shares.mean():.1%} ± {2 * standard_error:.1%}"


unscaled = captures(partial(chase_record, X=raw), raw_test)
print("The mean capture:", summary(unscaled))

# %% [markdown]
# It still captures nothing, although the answer is now sitting in its first input. We will make three repairs. We will change the size of the inputs, score parent and child on the same batch, and try many children at once. **Predict** which of the three will matter most, and write it down.
#
# ## Repair 1: standardise the inputs
#
# Look again at the inputs that we printed. A typical return is 0.001, and a typical weight is 0.1. So an input adds about 0.0001 to a neuron. But a single mutation moves that neuron's *bias* by about 0.05, which is 500 times as much. The network's output then depends almost entirely on its biases, and hardly at all on the market.
#
# The cure is to measure each input in its own [standard deviations](glossary.md#standard-deviation) from its mean. Suppose that a column has a mean of 0.01% and a standard deviation of 0.1%. A return of 0.21% is 0.2% above the mean. That is two standard deviations, so it becomes 2. This is called **[standardisation](glossary.md#standardisation)**, and nearly every neural network's inputs go through something like it.
#
# The columns' means and standard deviations together are called a **[scaler](glossary.md#scaler)**. They are learned from data, just as weights are, so they must come from the [training data](glossary.md#training-data) alone.

# %%
scaler = raw.mean(axis=0), raw.std(axis=0)

# %% [markdown]
# ### Exercise 1: standardise
#
# `inputs` has the shape (rows, columns), and `scaler` holds two arrays with one number for each column. Return the standardised inputs. One extreme candle should not outweigh all the rest, so keep the results between −5 and 5.
#
# For a column with a mean of 10 and a standard deviation of 2, the inputs 14, 9 and 40 become 2, −0.5 and 5.


# %% exercise="my_scale" points=1
def my_scale(inputs, scaler):
    """How many standard deviations each input is from the mean, from -5 to 5."""
    mean, std = scaler
    ### BEGIN SOLUTION
    return np.clip((inputs - mean) / std, -5, 5)
    ### END SOLUTION


# %%
scale = check("my_scale")

# %% [markdown]
# Hint: Subtract the mean, and then divide. Broadcasting applies each column's numbers to every row, so you need no loop.
#
# Hint: `np.clip(values, low, high)` keeps values within limits.
#
# Solution: The function never measures the inputs that it is given. If it did, Monday's standardised value would depend on Friday's return, and that would be data leakage.

# %% [markdown]
# The test data gets the *training* data's scaler. In the figure, each dot is one seed.

# %% alt="Two rows of ten dots. With raw returns they are all at zero. With standardised returns they are scattered around 13 percent."
X, X_test = scale(raw, scaler), scale(raw_test, scaler)
standardised = captures(partial(chase_record, X=X), X_test)
first_steps = {"raw returns": unscaled, "standardised": standardised}
draw.ladder(first_steps)
plt.show()

# %% tags=["claim"]
assert np.abs(unscaled).max() < 0.02 and round(standardised.mean(), 2) == 0.13
# The biases are the cause: if they never mutate, raw returns give the right sides.
weights_only = np.repeat([0.05, 0, 0.05, 0], [160, 16, 32, 2])
sides = [
    np.sign(positions_of(chase_record(s, raw, weights_only), raw_test)) @ y_test
    for s in range(20)
]
assert np.mean(sides) / (np.sign(raw_test[:, 0]) @ y_test) > 0.12

# %% [markdown]
# Now the learner finds something, but only about 13% of what is there. The network can read its inputs, so let us look at how we choose among the children.
#
# ## Repair 2: compare on the same batch
#
# The loop asks whether the child, on today's batch, beats a record that was set on another batch. Suppose that the child is really better than its parent by 0.001. An easy batch might add 0.005 to any network's score, and a hard one might take 0.005 away. Then this can happen.
#
# | | True score | On an easy batch | On a hard batch |
# | --- | --- | --- | --- |
# | parent | 0.010 | **0.015** | 0.005 |
# | child | 0.011 | 0.016 | **0.006** |
#
# If we compare the two bold numbers, the better network loses. But if we compare within either column, it wins. Parent and child make nearly the same bets, so on the *same* batch they have nearly the same luck, and the luck cancels. This is called a **[paired comparison](glossary.md#paired-comparison)**. It is why the optician shows you the same letters through both lenses.
#
# Let us measure how much it helps. We take one parent and make 100 children. To find how much each child really improves on its parent, we score them slowly, on all of the training data.

# %%
champion = chase_record(0, X)
offspring = champion + 0.05 * np.random.default_rng(0).standard_normal((100, 210))
true_scores = np.array([score(child, X, y) for child in offspring])
true_improvements = true_scores - score(champion, X, y)


def measured_improvements(batch_size, shared):
    rng, improvements = np.random.default_rng(0), []
    for child in offspring:
        rows, other_rows = rng.integers(len(y), size=(2, batch_size))
        parent_rows = rows if shared else other_rows
        parent_score = score(champion, X[parent_rows], y[parent_rows])
        improvements.append(score(child, X[rows], y[rows]) - parent_score)
    return np.array(improvements)


# %% [markdown]
# Now we judge each child quickly, in both ways. A judgement is right if the measured improvement has the same sign as the true one. Note that the two panels have different vertical scales.
#
# **Try it:** can a larger batch make the left panel judge as well as the right one does with 200 examples?


# %% alt="Two scatter plots of measured against true improvement. With separate batches it is a shapeless cloud. With one batch the dots follow a rising line, and far fewer are wrong."
@show.slider(batch_size=[20, 50, 200, 500, 1000], panels=2, slow=True)
def judge_children(axes, batch_size=200):
    separate = measured_improvements(batch_size, shared=False)
    paired = measured_improvements(batch_size, shared=True)
    draw.verdicts(true_improvements, separate, "Two batches", axes[0])
    draw.verdicts(true_improvements, paired, "One batch", axes[1])


# %% tags=["claim"]
def judged_rightly(size, shared):
    return np.mean(measured_improvements(size, shared) * true_improvements > 0)


assert (
    0.4 < judged_rightly(200, False) < 0.62 and 0.7 < judged_rightly(200, True) < 0.85
)
assert judged_rightly(1000, False) < judged_rightly(200, True)

# %% [markdown]
# With two batches of 200, we judge hardly better than a coin would, and even 1,000 examples do not catch up. With one batch we are right about three times in four.
#
# So let us drop the record, and score the parent again beside each child. We will call this contest of two a *duel*. It really makes two changes: we forget the record, and we share the batch. To see which of them helps, we give the function a switch.


# %% alt="Two more rows are added. Without the record, the dots are widely scattered around 25 percent. With a shared batch, they all lie near 75 percent."
def duel(seed, shared, noise=0.05):
    rng = np.random.default_rng(seed)
    parent = random_parameters(rng)
    for _ in range(300):
        rows = rng.integers(len(y), size=200)
        other = rows if shared else rng.integers(len(y), size=200)
        child = parent + noise * rng.standard_normal(210)
        if score(child, X[rows], y[rows]) > score(parent, X[other], y[other]):
            parent = child
    return parent


duels = {
    "no record": captures(partial(duel, shared=False), X_test),
    "a shared batch": captures(partial(duel, shared=True), X_test),
}
draw.ladder(first_steps | duels)  # | joins two dictionaries
plt.show()

# %% tags=["claim"]
assert 0.15 < duels["no record"].mean() < 0.35
assert 0.75 < duels["a shared batch"].mean() < 0.78

# %% [markdown]
# Forgetting the record gives a small and uncertain gain. Sharing the batch takes the capture past 75%. The mutations are no better than they were before. We have only stopped choosing among them by luck.
#
# ---
#
# **This is a good place for a break.** You have a learner that works. In the second sitting, you will make it estimate a gradient. When you come back, run the cells above again before you go on.
#
# ---
#
# ## Repair 3: estimate the gradient
#
# Our loop still wastes information. When a child loses, we throw it away. Yet it has told us something: if the score falls in that direction, it probably rises in the opposite one.
#
# So let us try both, as the optician tries a stronger lens and a weaker one. We draw one random *direction*, and make two children, which we will call twins. One takes a small step along the direction, and the other takes the same step backwards. This is **[mirrored noise](glossary.md#mirrored-noise)**, also called *antithetic sampling*. From a parent at (5, 2), the direction (1, −2) and a noise of 0.1 give twins at (5.1, 1.8) and (4.9, 2.2).
#
# ### Exercise 2: find the bug
#
# `parent` has shape (parameters,) and `directions` has shape (pairs, parameters). This should return a row for each child: first all those that step forwards, then their twins in the same order.


# %% exercise="my_twins" points=1
def my_twins(parent, directions, noise):
    """Mirrored children, shape (2 * pairs, parameters)."""
    ### BEGIN SOLUTION
    # stub: children = parent + noise * directions
    # stub: return np.concatenate([children, -children])
    return parent + noise * np.concatenate([directions, -directions])
    ### END SOLUTION


# %%
twins = check("my_twins")

# %% [markdown]
# Hint: For the example above, it gives (5.1, 1.8) and (−5.1, −1.8). Which point lies half-way between those two, and which should?
#
# Hint: Flip the sign of the directions, before you add the parent.
#
# Solution: The bug flipped the whole network, and not just the mutation. Such a child is far away from its parent, so its score tells us nothing about small changes.

# %% [markdown]
# ### From twins to a gradient
#
# Twins tell us more than which of them won. Suppose that one scores 0.4, and the other −0.4. With a noise of 0.1, one has moved forwards by 0.1 times the direction, and the other backwards by 0.1, so they are 0.2 apart. The score therefore rises by 0.8 / 0.2 = 4 for each unit that we move along that direction. Such a rate of change is called a **[derivative](glossary.md#derivative)**. ([Primer C](C_slopes.ipynb) introduces derivatives slowly.)
#
# What we would really like is the derivative for each parameter separately. That list of numbers is called the **[gradient](glossary.md#gradient)**, and it points in the direction in which the score rises fastest. The obvious way to get it is to make one pair of twins for each parameter. But that takes 420 scores for a single step. Can we get a rough gradient from just a few pairs?
#
# Take a small case with two parameters, whose score is $3a + b$. The score rises by 3 for each unit of $a$, and by 1 for each unit of $b$, so the gradient is (3, 1). The learner does not know that. It stands at (0, 0), and tries two pairs of twins, with a noise of 0.1.
#
# | Direction | Forward twin's score | Backward twin's score | Derivative along the direction | Vote |
# | --- | --- | --- | --- | --- |
# | (1, 1) | 0.4 | −0.4 | 0.8 / 0.2 = 4 | 4 × (1, 1) = (4, 4) |
# | (1, −1) | 0.2 | −0.2 | 0.4 / 0.2 = 2 | 2 × (1, −1) = (2, −2) |
#
# Each pair *votes* for its own direction, as strongly as the score rises there. If the score had fallen, the derivative would be negative, and the pair would vote for the opposite direction. The mean of the two votes is (3, 1). That is the gradient, although no child went that way!
#
# We chose those two directions to make it exact. With random directions, the mean vote is only an **estimated gradient**. But each pair's error points a different way, so the errors tend to cancel as we add more pairs. All the children of one generation are called the **[population](glossary.md#population)**.
#
# ### Exercise 3: estimate the gradient
#
# `directions` has the shape (pairs, parameters). `scores` has one number for each child, in the order that `twins` gives them. Return the estimated gradient, with one number for each parameter. For the table above, `scores` is (0.4, 0.2, −0.4, −0.2), and the answer is (3, 1).


# %% exercise="my_vote" points=3
def my_vote(directions, scores, noise):
    """The mean vote, which is an estimate of the gradient."""
    ### BEGIN SOLUTION
    plus, minus = np.split(scores, 2)
    derivatives = (plus - minus) / (2 * noise)
    votes = derivatives[:, None] * directions
    return votes.mean(axis=0)
    ### END SOLUTION


# %%
vote = check("my_vote")

# %% [markdown]
# Hint: `plus, minus = np.split(scores, 2)` gives the forward and the backward twins' scores. Work out one derivative for each pair. Twins are `2 * noise` apart.
#
# Hint: `derivatives[:, None] * directions` multiplies each row by its own derivative. Then take the mean of the rows.
#
# Solution: Whatever the twins have in common, such as the parent's own score or a lucky batch, cancels in `plus - minus`. Only the effect of the direction is left.

# %% [markdown]
# We cannot draw 210 parameters. So to watch a vote, we take a trader with only two weights, one for each of the two newest returns. With so few, we can also find the true gradient, by changing one weight at a time.


# %%
def height(weights):
    positions = np.tanh(X[:2000, :2] @ weights)
    return np.mean(positions * y[:2000]) / 2


here = np.array([0.5, 1.0])
rises = [height(here + step) - height(here - step) for step in 0.001 * np.eye(2)]
true_gradient = np.array(rises) / 0.002
ground = draw.survey(height, low=-2, high=3, points=25)

# %% [markdown]
# **Try it.** The map shows the score for each pair of weights, and darker is higher.
#
# 1. With a population of 2, go through some seeds. How wrong can one pair be? Does it ever point downhill?
# 2. Raise the population, and go through the seeds again.
# 3. With 128 children, raise the noise. Does the estimate get better or worse?


# %% alt="A map that rises to the east. Pairs of dots surround the parent, with the winner of each pair on the uphill side. A red arrow for their vote lies near a grey arrow for the gradient."
@show.slider(
    population=[2, 4, 8, 32, 128],
    noise=[0.1, 0.5, 1.0, 2.0],
    seed=range(20),
    height=3.6,
)
def election(ax, population=8, noise=0.5, seed=0):
    directions = np.random.default_rng(seed).standard_normal((population // 2, 2))
    children = twins(here, directions, noise)
    scores = np.array([height(child) for child in children])
    draw.ballot(
        ground, children, scores, vote(directions, scores, noise), true_gradient, ax
    )


# %% tags=["claim"]
def angles(population, noise):
    ways = [
        np.random.default_rng(s).standard_normal((population // 2, 2))
        for s in range(20)
    ]
    votes = [
        vote(w, np.array([height(c) for c in twins(here, w, noise)]), noise)
        for w in ways
    ]
    return np.abs(
        np.angle([complex(*v) / complex(*true_gradient) for v in votes], deg=True)
    )


assert 75 < angles(2, 0.5).max() <= 90 and np.median(angles(128, 0.5)) < 10
assert np.median(angles(128, 2.0)) > 1.5 * np.median(angles(128, 0.5))

# %% [markdown]
# <details>
# <summary>What you should have seen</summary>
#
# 1. One pair can only vote along its own line, so it may be almost at right angles to the gradient. But it always picks the better end of that line.
# 2. The sideways errors cancel, and the uphill parts add up. With 128 children, the estimate is usually within 10° of the gradient.
# 3. It gets worse. Children that are far from the parent measure the shape of the whole region, and not the gradient at the parent.
#
# </details>
#
# ### Running a whole population at once
#
# A Python loop over all the children would be slow. Luckily, `@` also works on a *stack* of matrices. If you give it one batch and 32 weight matrices, it multiplies the batch by each of them.

# %%
many_weights = np.ones((32, 10, 16))
print(X[:200].shape, "@", many_weights.shape, "gives", (X[:200] @ many_weights).shape)

# %% [markdown]
# ### Exercise 4: a stack of networks
#
# `children` has the shape (population, 210). Each row holds the first layer's weights, then its biases, then the second layer's weights, and then its biases. Cut it up into `[(W1, b1), (W2, b2)]`, with the population as the first axis of all four arrays.
#
# For 32 children, `W1` has the shape (32, 10, 16). Each child's biases must [broadcast](glossary.md#broadcasting) over its 200 examples, so `b1` needs the shape (32, 1, 16). Work out the other two shapes yourself. The population may be of any size.


# %% exercise="my_stack" points=2
def my_stack(children):
    """One network whose arrays hold a layer of every child."""
    ### BEGIN SOLUTION
    w1, b1, w2, b2 = np.split(children, [160, 176, 208], axis=1)
    return [
        (w1.reshape(-1, 10, 16), b1.reshape(-1, 1, 16)),
        (w2.reshape(-1, 16, 2), b2.reshape(-1, 1, 2)),
    ]
    ### END SOLUTION


# %%
stack = check("my_stack")

# %% [markdown]
# Hint: The four parts have 160, 16, 32 and 2 columns. You can cut them out with slices, or with `np.split` along `axis=1`.
#
# Hint: `w1.reshape(-1, 10, 16)` lets NumPy work out the size of the population. All four parts need a `reshape`.
#
# Solution: Without the middle axis, NumPy would try to line up the 32 children's biases with the 200 examples. With it, `forward` runs the whole stack without any change.

# %% [markdown]
# Now we can put the pieces together. In each generation we make twins, score them all on one batch, and estimate the gradient. We keep none of the children. Instead we move the parent along the gradient, by a multiple that is called the [learning rate](glossary.md#learning-rate). Stepping along a gradient to raise a score is [gradient ascent](glossary.md#gradient-ascent). When the gradient is estimated from random mutations, the method is called an **[evolution strategy](glossary.md#evolution-strategy)**.


# %%
def evolve(
    seed, X, population=16, learning_rate=1.0, noise=0.05, generations=100, shared=True
):
    rng = np.random.default_rng(seed)
    parent = random_parameters(rng)
    for _ in range(generations):
        # One batch for all the children or, for a later experiment, one for each.
        rows = rng.integers(len(y), size=200 if shared else (population, 200))
        directions = rng.standard_normal((population // 2, 210))
        networks = stack(twins(parent, directions, noise))
        positions = helpers.soft_positions(helpers.forward(networks, X[rows]))
        scores = np.mean(positions * y[rows], axis=1) / 2
        parent = parent + learning_rate * vote(directions, scores, noise)
    return parent


# %% alt="A fifth row is added. With the estimated gradient, all ten dots lie close together, near 90 percent."
finished = captures(partial(evolve, X=X), X_test)
draw.ladder(first_steps | duels | {"estimated gradient": finished})
plt.show()

# %% tags=["claim"]
assert finished.min() > 0.85 and 0.9 < finished.mean() < 0.925

# %% [markdown]
# The mean capture is now about 91%, and the seed hardly matters any more.
#
# The population, the learning rate and the noise are **[hyperparameters](glossary.md#hyperparameter)**: numbers that we choose, and that the learner does not learn. **Predict, then slide:** which does more harm, a noise that is far too small, or one that is far too large?


# %% alt="Two curves of capture against generation, one for each of two seeds. Both rise to about 90 percent."
@show.slider(noise=[0.001, 0.05, 0.3, 1.0], slow=True)
def learn(ax, noise=0.05):
    lengths, curves = [0, 10, 25, 50, 100], []
    for seed in range(2):
        parents = [evolve(seed, X, noise=noise, generations=n) for n in lengths]
        curves.append([capture(parent, X_test) for parent in parents])
    draw.capture_curves(lengths, curves, ax)
    ax.set_title(f"Two seeds reach {curves[0][-1]:.0%} and {curves[1][-1]:.0%}")


# %% tags=["claim"]
assert captures(partial(evolve, X=X, noise=0.001), X_test).mean() > 0.89
assert captures(partial(evolve, X=X, noise=1.0), X_test).mean() < 0.5

# %% [markdown]
# <details>
# <summary>What you should have seen</summary>
#
# Too large is worse. At 1.0, a mutation is ten times the size of a starting weight, and the children hardly resemble their parent. A tiny noise does no harm. It makes the difference between the twins' scores tiny, but we divide that difference by the noise, so the derivative stays the same.
#
# </details>
#
# ## Which repair mattered most?
#
# The longest jump in our figure came from sharing a batch, so it is tempting to call that the most important repair. But what a repair adds depends on which repairs came before it. Sharing a batch could hardly help a network that cannot read its inputs.
#
# A better test is to take the finished learner, and remove one repair at a time. This is called an **[ablation](glossary.md#ablation)**, and you will find one in many machine-learning papers. **Predict** which removal will hurt most. Is it the repair that you wrote down at the start?

# %% alt="Four rows of captures. The finished learner has about 91 percent. With raw returns it has zero, with a batch for each child about half, and with one pair of twins nearly 80 percent."
ablation = {
    "all the repairs": finished,
    "raw returns": captures(partial(evolve, X=raw), raw_test),
    "a batch for each child": captures(partial(evolve, X=X, shared=False), X_test),
    "only one pair": captures(partial(evolve, X=X, population=2), X_test),
}
worst = min(ablation, key=lambda name: ablation[name].mean())
draw.capture_rows(ablation).set_title(f"The most harmful change is: {worst}")
plt.show()

# %% tags=["claim"]
assert np.abs(ablation["raw returns"]).max() < 0.02
assert 0.44 < ablation["a batch for each child"].mean() < 0.56
assert 0.77 < ablation["only one pair"].mean() < 0.8

# %% [markdown]
# This tells a different story. Without standardisation, the finished learner captures nothing, although that repair added only 13 points when we made it. Without the shared batch, it captures about half. With only one pair of twins, it still captures nearly 80%. So the question "how much does this repair add?" has no single answer. It depends on what else is there.
#
# ### Exercise 5: a fair race
#
# Our comparison was unfair in one way. The duel used 600 scores, two in each of 300 generations. The evolution strategy used 1,600. Perhaps it won only because it did more work.
#
# So let us give it a budget of **640 scores**. A population of 32 then lasts for only 20 generations, and a population of 2 for 320. Find an even population and a learning rate that reach a capture of **85% or more**. Think about which way each should move before you try numbers. To be quick, the check takes the median of five seeds. It uses only the training data, so that your search does not spoil the test data.


# %% exercise="my_budget_settings" points=2
def my_budget_settings():
    """The population and the learning rate."""
    ### BEGIN SOLUTION
    # stub: return 32, 1.0
    return 8, 1.5
    ### END SOLUTION


# %%
budget_settings = check("my_budget_settings")

# %% [markdown]
# Hint: You can afford a few steps with a good estimate of the gradient, or many steps with a rough one. Which kind of step can safely be long?
#
# Hint: Try populations of 8 and 16, with learning rates from 1 to 3.
#
# Solution: A larger population gives a better estimate, but fewer steps. So it needs a larger learning rate, and it can also bear one. The two hyperparameters have to be chosen together.

# %%
size, rate = budget_settings()
budget = dict(population=size, learning_rate=rate, generations=640 // size)
on_budget = captures(partial(evolve, X=X, **budget), X_test)
print("The duel, with 600 scores:              ", summary(duels["a shared batch"]))
print("The evolution strategy, with 640 scores:", summary(on_budget))

# %% tags=["claim"]
assert duels["a shared batch"].mean() + 0.05 < on_budget.mean() < finished.mean() - 0.02
for other_noise in [0.02, 0.04, 0.07, 0.1]:
    retuned = captures(partial(duel, shared=True, noise=other_noise), X_test)
    assert retuned.mean() < 0.8

# %% [markdown]
# With our solution, the evolution strategy is still ahead, but by less. So a part of its advantage did come from the extra work. (Tuning does not rescue the duel. We tried other noises from 0.02 to 0.1, and none of them reached 80%.)
#
# The last row of our ablation was unfair in the same way, because one pair used only an eighth of the scores. Let us give it eight times as many generations, with steps that are an eighth as long.

# %%
patient = dict(population=2, learning_rate=1 / 8, generations=800)
one_pair = captures(partial(evolve, X=X, **patient), X_test)
print("One pair, with 1,600 scores:", summary(one_pair))

# %% tags=["claim"]
assert abs(one_pair.mean() - finished.mean()) < 0.015

# %% [markdown]
# That is as good as the finished learner! Errors cancel over many short steps, just as they do over many pairs. So here the gain came from following the estimated gradient, and not from the size of the population. A population is useful because all of its children can be scored at the same time.
#
# ## An empty market, and a real one
#
# `helpers.train_by_evolution_strategy` is your learner, all the way from candles to a finished agent. It adds a better rule for the length of a step, called Adam, which [primer C](C_slopes.ipynb) explains. It also has two protections against overfitting, which come in [lesson 16](16_features.ipynb).
#
# We know that it can find an edge. We should also see what it does when there is none. **Predict** what it earns in an empty market, on the training data and on the test data.

# %% alt="Left: on the planted market the gains climb in a straight line through training and test data. Right: on the empty market they climb on the training data, and then sag."
fig, axes = plt.subplots(1, 2)
for ax, edge in zip(axes, [0.3, 0.0], strict=True):
    parts = helpers.split(helpers.planted_market(10_000, edge), 0.5)
    agent = helpers.train_by_evolution_strategy(parts[0], cost_bps=0)
    gains = [agent(part).to_numpy() * helpers.fill_returns(part) for part in parts]
    draw.gains_over_time(*gains, ax)
    ax.set_title(
        f"Edge {edge:g}: {gains[0].sum():+.0%} in training, {gains[1].sum():+.0%} in test"
    )
plt.show()

# %% tags=["claim"]
assert 0.15 < gains[0].sum() < 0.25 and abs(gains[1].sum()) < 0.08

# %% [markdown]
# With an edge, the line keeps rising after the training data ends. Without one, the learner still "earns" about 20% on the training data, and none of that continues. (Note that the two scales differ.) A search that is strong enough to find a pattern is also strong enough to memorise noise. That is [overfitting](glossary.md#overfitting), and it is why we judge only on test data.
#
# Now for real prices. The [audit](glossary.md#audit) of lesson 13 trains on the past and tests on what follows, in several stretches called folds. It then asks whether the positions were timed better than luck would time them. To keep the wait short, we use two seeds, two folds and half of the usual generations.

# %% tags=["nbval-ignore-output"]
learner = partial(helpers.train_by_evolution_strategy, steps=200)
report = helpers.audit(learner, minutes, seeds=2, folds=2)
report

# %% tags=["claim"]
assert 0.008 < report.p_value < 0.04
assert 0.9 < report.break_even_bps < 1.4 and helpers.discount(report.p_value, 7) > 0.05
assert all(
    result.total_return < result.buy_and_hold.total_return
    for result in report.backtests
)

# %% [markdown]
# On our NVDA minutes, this is a surprise. For the first time on real prices, one of our agents gets the verdict "skill", with a p-value of about 0.02. It is no way to get rich, since the timing only just covers the costs, and both seeds made less than buy-and-hold. But is it real?
#
# We should ask two things. First, the audit assumed that this was our only [trial](glossary.md#trial), and we have been trying ideas on these minutes since lesson 00. So we should correct for multiple testing. Second, a real result should not depend on a detail, such as the number of folds.

# %% tags=["nbval-ignore-output"]
for trials in [1, 3, 7]:
    corrected = helpers.discount(report.p_value, trials)
    print(f"Two folds, as the best of {trials}: p = {corrected:.2f}")
four_folds = helpers.audit(learner, minutes, seeds=2, folds=4)
print(f"Four folds: p = {four_folds.p_value:.2f}, {four_folds.verdict}")

# %% tags=["claim"]
assert report.verdict == "skill" and four_folds.verdict == "no evidence of skill"
for ticker in ["AAPL", "IBM", "MSFT"]:
    closes = helpers.load_sample(ticker, "1m")["close"]
    assert closes.pct_change().corr(minutes["close"].pct_change()) > 0.2

# %% [markdown]
# Our result fails on both counts. A handful of trials takes the p-value above 0.05. And with four folds the evidence is gone, although we changed only how often the learner is trained again.
#
# The best answer to a surprise is new data. **Think:** the course also has the minutes of Apple, IBM and Microsoft, for the same four weeks. Would they settle the question?
#
# <details>
# <summary>Answer</summary>
#
# Not really. Large stocks rise and fall together, minute by minute, so a lucky afternoon for one may be a lucky afternoon for all. A pass there could be the same luck again. A failure would not settle it either, since a pattern might belong to one stock alone. We would need *other weeks*, and the samples have none.
#
# </details>
#
# So we have not shown skill. But this time we know that the learner would have found a strong edge, if there had been one.
#
# ## In practice
#
# scikit-learn's scaler is called `StandardScaler`. You `fit` it to the training data, and then it can `transform` any data. It does not limit extreme values, so we do that ourselves.

# %%
from sklearn.linear_model import LinearRegression
from sklearn.preprocessing import StandardScaler

their_X_test = StandardScaler().fit(raw).transform(raw_test)
print("The same inputs as ours:", np.allclose(their_X_test.clip(-5, 5), X_test))

# %% [markdown]
# There is also a familiar way to look at the vote. We have some mutations and their scores, and we want to know how much the score rises with each parameter. That is a job for linear regression, which you met in lesson 11. Here are both methods, on the trader with two weights.

# %%
trial_directions = np.random.default_rng(0).standard_normal((500, 2))
trial_children = twins(here, trial_directions, 0.05)
trial_scores = np.array([height(child) for child in trial_children])

our_estimate = vote(trial_directions, trial_scores, 0.05)
their_estimate = LinearRegression().fit(trial_children, trial_scores).coef_
print("The true gradient:", true_gradient.round(3))
print("Your vote:        ", our_estimate.round(3))
print("Linear regression:", their_estimate.round(3))

# %% tags=["claim"]
assert np.allclose(their_X_test.clip(-5, 5), X_test)
errors = [np.linalg.norm(g - true_gradient) for g in (their_estimate, our_estimate)]
assert errors[0] < errors[1] < 0.15 * np.linalg.norm(true_gradient)

# %% [markdown]
# The regression is a little more exact, because it allows for directions that happened to be drawn more often than others. But it needs more pairs than there are parameters, and the vote is useful with far fewer. People use evolution strategies when a score is all that they can get, for example from a game or a robot simulator.
#
# ## What you have learned
#
# - Standardise a network's inputs, with a scaler that was fitted to the training data alone.
# - Compare two models on the same data, so that their shared luck cancels.
# - A pair of mirrored mutations measures a derivative, and many pairs estimate the gradient. An evolution strategy steps along that estimate.
# - To find out what a learner needs, run an ablation, with enough seeds to give each result a standard error.
#
# We still have to try many networks to estimate one gradient, and a larger network would need even more. Yet the score is no mystery to us, because we wrote every line of it. Could we *calculate* the gradient instead?
#
# **Read on**
#
# - David Ha, [A Visual Guide to Evolution Strategies](https://blog.otoro.net/2017/10/29/visual-evolution-strategies/), explains the method and its relatives with pictures and few equations.
# - Salimans and others, [Evolution Strategies as a Scalable Alternative to Reinforcement Learning](https://arxiv.org/abs/1703.03864), shared the population among a thousand workers, and taught a simulated body to walk in ten minutes.
#
# **Next:** [lesson 15, backpropagation](15_backpropagation.ipynb).
