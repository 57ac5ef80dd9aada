# %% [markdown]
# # 05 · Learning by mutation
#
# **How can we improve 21,622 parameters when all we have is a score?**
#
# Farmers bred wheat from wild grass without knowing what a gene was. Each year's plants differed a little by chance, and the farmers sowed the seeds of the best ones. That method needs only two things: random variety, and a way to choose. We can get variety from a random number generator. And since lesson 04 we have a way to choose, which is the [Profit Index](glossary.md#profit-index).
#
# By the end of this lesson you will be able to:
#
# - write a complete learning algorithm in about ten lines;
# - use it to master a market whose pattern we know;
# - read a learning curve on real prices, and test whether it shows any learning at all.
#
# The lesson takes about 125 minutes, in two sittings.

# %%
import matplotlib.pyplot as plt
import numpy as np

import helpers
from helpers import show
from lessons.lesson_05_mutation import check, draw

# %% [markdown]
# The second half of the lesson describes these prices, NVIDIA's minutes in January 2023. If you swap in others, trust the figures over the text.

# %% tags=["data"]
minutes = helpers.load_sample("NVDA", "1m")

# %% [markdown]
# ## An easy market
#
# Real prices are a poor place to try a new method. If it fails there, you cannot tell whether the method is broken, or whether there was nothing to find. So we begin with a [**synthetic market**](glossary.md#synthetic-market), which is one that we make up ourselves. Its price swings between \$50 and \$150 every 40 candles, with no volume and no surprises.

# %% alt="A perfectly regular wave between 50 and 150 dollars. The first four fifths are the training data, and the last fifth the test data."
wave_train, wave_test = helpers.split(helpers.wave_market(1100, swing=0.5))
X_wave, y_wave = helpers.make_windows(wave_train)
ax = show.train_and_test(wave_train, wave_test)
ax.set(title="A synthetic market that anyone could trade", ylim=(40, 185))
plt.show()

# %% [markdown]
# You could trade this easily. But the program that does the training, which we call the *learner*, never sees the picture. All that it can do is to try some weights, and be told their score.
#
# ## Two weights
#
# We cannot draw 21,622 parameters, so let us start with a trader that has only two. Its logit for buy is the first weight times the oldest open in the window, plus the second weight times the newest open. Its logit for sell is simply the window's mean open.
#
# For example, suppose that the oldest open is \$80, the newest is \$120, and the mean is \$100. With the weights (0, 1), the logits are 120 for buy and 100 for sell, so the trader leans towards buying. With the weights (1, 0), they are 80 and 100, so it leans towards selling.
#
# As in the last two lessons, the softmax turns the logits into bets, and the Profit Index scores the bets. We use the first 200 windows, which are five whole waves.

# %%
# A row of X is open, volume, ..., open, volume, and then the mean open.
oldest = X_wave[:200, 0]
newest = X_wave[:200, -3]
mean_open = X_wave[:200, -1]


def height(weights):
    buy = weights[0] * oldest + weights[1] * newest
    logits = np.column_stack([buy, mean_open])
    return helpers.profit_index(helpers.biased_softmax(logits), y_wave[:200])


# %% [markdown]
# We named the score `height` because of a useful picture. Think of the two weights as a place on a map. The first says how far east you are, and the second says how far north. The score is the height of the ground at that place. All the possible weights together then form a [**landscape**](glossary.md#landscape), and to learn is to find high ground.
#
# The obvious way to find it is to try every place. With 50 values for each of two weights, that is 50 × 50 = 2,500 scores, which is easy. But every extra weight multiplies the work by 50. With only ten weights, at a million scores a second, we would need three thousand years.
#
# So we need a method that looks only near where we are. Imagine that you stand on this ground in thick fog, with a device that tells you your height. You can still climb. Take a step in a random direction, and read the device. If you are higher, stay there. If you are not, step back. Here are a starting place and three steps, which we chose by hand.

# %%
for place in [(-0.7, 1.5), (-0.7, 1.3), (-0.5, 1.5), (-0.3, 1.4)]:
    print(f"{place}: {height(place):.2f}")

# %% tags=["claim"]
walk = [height(place) for place in [(-0.7, 1.5), (-0.7, 1.3), (-0.5, 1.5), (-0.3, 1.4)]]
assert walk[1] < walk[0] < walk[2] < walk[3]

# %% [markdown]
# The first step goes south, and the score falls, so we go back to the start. The second goes east, and the score is better than at the start, so we stay. The third step sets out from that new place, and it is better again.
#
# This method is called [**hill climbing**](glossary.md#hill-climbing), and it borrows its words from breeding. A random change is a [**mutation**](glossary.md#mutation), and it turns a *parent* into a *child*. One round of trying and choosing is a [**generation**](glossary.md#generation).
#
# To make a child, we add a random number to each weight. The numbers come from `rng.standard_normal`, so they have a mean of 0 and a standard deviation of 1. We first multiply them by the [**step size**](glossary.md#step-size). For example, if the step size is 0.2 and the random numbers are (1.0, −0.5), the parent (−0.5, 1.5) has the child (−0.3, 1.4).
#
# In the code, `path` lists the places where we have stood, so the parent is always `path[-1]`.


# %%
def climb(start, step_size, generations, rng):
    path, trials = [np.array(start)], []
    for _ in range(generations):
        child = path[-1] + step_size * rng.standard_normal(2)
        trials.append(child)
        if height(child) > height(path[-1]):
            path.append(child)
    return path, trials


# %% [markdown]
# With only two weights, we *can* afford to score a whole grid, and so we can draw the map. Darker ground is higher. Remember that the climber does not see it.
#
# **Try it**, with one slider at a time:
#
# 1. Move `generations` down to 5 and then up again, to watch the climb.
# 2. Try the smallest step size, and then the largest, each with a few seeds. How many steps are kept, and how high do they get?
# 3. Go back to 0.2, and move the `start` to the flat ground in the south-west. Which step sizes get away from it? Try a few seeds.

# %% alt="Left: a map of the score over two weights, with one long hill. A zigzag path climbs from the north-west to the top, among grey dots for rejected children. Right: the height rises with each kept step, and ends near the summit."
ground = draw.survey(height, low=-1, high=2)
starts = {"hillside": (-0.7, 1.5), "flat": (-0.6, -0.6)}


@show.slider(
    step_size=[0.01, 0.03, 0.1, 0.2, 0.5, 1.0, 3.0],
    generations=[5, 10, 20, 40, 60, 100],
    start=starts,
    seed=range(20),
    panels=2,
)
def climb_in_fog(axes, step_size=0.2, generations=60, start="hillside", seed=0):
    path, trials = climb(
        starts[start], step_size, generations, np.random.default_rng(seed)
    )
    draw.landscape(ground, path, trials, axes[0])
    axes[0].set_title(f"{len(path) - 1} of {generations} steps were kept")
    draw.heights_reached([height(place) for place in path], ground, axes[1])


# %% tags=["claim"]
def climbs(start, step_size):
    return [
        climb(starts[start], step_size, 60, np.random.default_rng(s))[0]
        for s in range(10)
    ]


def tops(paths):
    return np.array([height(path[-1]) for path in paths]) / ground.heights.max()


assert (
    tops(climbs("hillside", 0.2))[0] > 0.9
    and tops(climbs("hillside", 0.01)).max() < 0.3
)
assert 25 < np.mean([len(path) - 1 for path in climbs("hillside", 0.01)]) < 35
assert np.mean([len(path) - 1 for path in climbs("hillside", 3.0)]) < 9
assert np.median(tops(climbs("hillside", 3.0))) < np.median(
    tops(climbs("hillside", 0.2))
)
assert tops(climbs("hillside", 3.0)).min() > 0.6
assert tops(climbs("flat", 0.2)).max() < 0 and tops(climbs("flat", 1.0)).min() > 0.6
assert (starts["flat"][0] * oldest + starts["flat"][1] * newest < 0).all()

# %% [markdown]
# <details>
# <summary>What you should have seen</summary>
#
# With tiny steps, about half of the children are kept, because on a smooth hillside half of all directions lead upwards. But the climber hardly moves. With huge steps, about nine children in ten are thrown away. A lucky jump lands on the hill, but the climber can seldom make the small move that would reach the very top. Here, a step that is too small does far more harm than one that is too large.
#
# From the flat ground, steps of 0.2 or less get nowhere, and steps of 1 escape.
#
# </details>
#
# Flat ground like that in the south-west is called a [**plateau**](glossary.md#plateau). Why is it flat? Both weights are negative there, so the logit for buy is negative, while the logit for sell is positive. As you saw in lesson 03, our biased softmax always gives 99.87% when the signs are opposite. So a small change to the weights changes no bet. Every child gets the same score as its parent, and the climber cannot tell which way to go. A whole network will have the same trouble.
#
# ## From two weights to a whole network
#
# Nothing in this method depends on there being two weights. We only need a way to mutate a network. Remember that a network is a list of `(weights, biases)` pairs, with one pair for each layer.
#
# ### Exercise 1: mutate everything
#
# Return a new list of pairs, in which every weight and every bias has taken its own random step. Leave the parent as it was. The check needs your random numbers to match ours, so go through the layers in order. In each layer, call `rng.standard_normal(shape)` for the weights first, and then for the biases.


# %% exercise="my_mutate" points=2
def my_mutate(network, step_size, rng):
    """A new network, with a random step added to every weight and bias."""
    ### BEGIN SOLUTION
    child = []
    for weights, biases in network:
        new_weights = weights + step_size * rng.standard_normal(weights.shape)
        new_biases = biases + step_size * rng.standard_normal(biases.shape)
        child.append((new_weights, new_biases))
    return child
    ### END SOLUTION


# %%
mutate = check("my_mutate")

# %% [markdown]
# Hint: Start with an empty list, loop with `for weights, biases in network:`, and append one new pair for each layer.
#
# Hint: The new weights are `weights + step_size * rng.standard_normal(weights.shape)`.
#
# Solution: It is the line from `climb`, once for each array. `+` makes a new array, so the parent survives, and we need it to: most children will be thrown away.

# %% [markdown]
# Changing everything at once has a drawback. A good change in one place can be spoiled by bad changes elsewhere. So now and then we will make a *partial* mutation instead. In each layer, it changes only one row of weights (all those that leave one input), and one bias.
#
# ### Exercise 2: find the bug
#
# This partial mutation returns exactly the right child. But a climber that used it could never step back. Find out why, and fix it without changing the random draws.


# %% exercise="my_mutate_partly" points=1
def my_mutate_partly(network, step_size, rng):
    """A new network, with one row of weights and one bias changed in each layer."""
    ### BEGIN SOLUTION
    # stub: child = list(network)
    child = [(weights.copy(), biases.copy()) for weights, biases in network]
    ### END SOLUTION
    for weights, biases in child:
        row = rng.integers(len(weights))
        weights[row] += step_size * rng.standard_normal(weights.shape[1])
        neuron = rng.integers(len(biases))
        biases[neuron] += step_size * rng.standard_normal()
    return child


# %%
mutate_partly = check("my_mutate_partly")

# %% [markdown]
# Hint: What does the *parent* look like after the call?
#
# Hint: `list(network)` makes a new list that holds the same arrays, and `+=` changes an array in place. An array's `.copy()` makes one that is really new.
#
# Solution: Parent and child shared their arrays, so every change to the child was made to the parent too, and a rejected mutation stayed for good. No error would ever have told you.

# %% [markdown]
# Here is what the two do to the weights of one small layer. Each square is a weight, and its shade is how far it moved.

# %% alt="Two grids of 6 by 12 weights. After a full mutation every square is shaded. After a partial one only a single row is."
rng = np.random.default_rng(0)
parent = helpers.new_network([6, 12], rng)
full, partial = mutate(parent, 0.1, rng), mutate_partly(parent, 0.1, rng)
fig, (left, right) = plt.subplots(1, 2, figsize=(8, 2.4))
draw.changed_weights(parent[0][0], full[0][0], "Full", left)
draw.changed_weights(parent[0][0], partial[0][0], "Partial", right)
plt.show()

# %% [markdown]
# ## The training loop
#
# To score a network, we join up the last three lessons. The forward pass gives logits, the softmax gives probabilities, and the Profit Index compares them with the targets.


# %%
def score(network, X, y):
    probabilities = helpers.biased_softmax(helpers.forward(network, X))
    return helpers.profit_index(probabilities, y)


# %% [markdown]
# Scoring a large network on thousands of windows is slow, so we take two shortcuts that `climb` did not take. First, we score each child on a random [mini-batch](glossary.md#mini-batch) of windows. Second, we do not score the parent again. We just remember the best score so far, which we call the *record*.
#
# For example, suppose that the first four children score 1, 3, 2 and 4. The first is kept, because there is no record yet, and it becomes the parent. The second beats the record of 1, so it becomes the parent in turn. The third does not beat 3, so we throw it away, and make the fourth from the same parent. That one is kept, and the record ends at 4. A child that only equals the record is thrown away too.
#
# ### Exercise 3: evolve
#
# Write the body of the loop, so that it returns the network that holds the record, and a list of every child's score. `inputs` and `targets` are our `X` and `y`. To get the same random numbers as the check, follow two rules.
#
# - Use `mutate_partly` in generations 0, 10, 20 and so on, and `mutate` in all the others.
# - Make the child first. Then pick its mini-batch, with `rng.integers(len(inputs), size=batch_size)`.


# %% exercise="my_evolve" points=3
def my_evolve(network, inputs, targets, rng, step_size, generations, batch_size):
    """The best network found, and a list of every child's score."""
    best, record, scores = network, -np.inf, []  # any first child beats minus infinity
    for generation in range(generations):
        ### BEGIN SOLUTION
        change = mutate_partly if generation % 10 == 0 else mutate
        child = change(best, step_size, rng)
        batch = rng.integers(len(inputs), size=batch_size)
        scores.append(score(child, inputs[batch], targets[batch]))
        if scores[-1] > record:
            best, record = child, scores[-1]
        ### END SOLUTION
    return best, scores


# %%
evolve = check("my_evolve")

# %% [markdown]
# Hint: Each generation does four things. It makes a child of `best`, picks the rows of a mini-batch, and appends the child's score on those rows to `scores`. Then, if that score beats `record`, it updates both `best` and `record`.
#
# Hint: `generation % 10 == 0` is true in generations 0, 10, 20 and so on. `inputs[batch]` and `targets[batch]` pick the same rows from both arrays. The last step needs no `else`, because leaving `best` alone is the step back.
#
# Solution: Nothing in this loop knows about prices or layers. So the same few lines can improve anything that you can mutate and score.

# %% [markdown]
# To train a network, we initialise it with random weights, and then evolve it. `hidden` lists the sizes of the hidden layers, between the 41 features and the 2 logits.
#
# The loop will choose the weights, but we have to choose the hidden sizes, the step size, the number of generations and the batch size. These are our [**hyperparameters**](glossary.md#hyperparameter).


# %%
def train(X, y, hidden, step_size, seed=0, generations=300, batch_size=200):
    rng = np.random.default_rng(seed)
    network = helpers.new_network([41, *hidden, 2], rng)
    return evolve(network, X, y, rng, step_size, generations, batch_size)


# %% [markdown]
# ## Learning the wave
#
# We use one hidden layer of 16 neurons. We begin with a large step size of 0.3, which is three times a typical initial weight. We found these hyperparameters by trying a few on this same wave. That is fair only because we are just asking whether the loop can learn at all.
#
# We judge the result on the test data, which the loop never sees. To make its score easy to read, we divide it by the *ceiling*. That is the score of [perfect foresight](glossary.md#perfect-foresight), the cheat from lesson 04 who is fully on the right side of every move.

# %%
X_wave_test, y_wave_test = helpers.make_windows(wave_test)
ceiling = np.mean(np.abs(y_wave_test)) / 2  # fully on the right side of every move


def share_of_ceiling(network):
    return score(network, X_wave_test, y_wave_test) / ceiling


# %% [markdown]
# The left panel below is a [**learning curve**](glossary.md#learning-curve), which shows the score as training goes on. Each dot is one child, and the line above the dots is the record. The right panel shows what the trained network does on the test data.


# %% alt="Left: the record climbs from near zero to near 3, and many children score well. Right: on the test data the network is long on the way up and short on the way down."
@show.slider(
    step_size=[0.001, 0.01, 0.03, 0.1, 0.3, 1.0],
    generations=[10, 30, 100, 300, 1000],
    seed=range(20),
    panels=2,
    slow=True,
)
def learn_the_wave(axes, step_size=0.3, generations=300, seed=0):
    network, scores = train(X_wave, y_wave, [16], step_size, seed, generations)
    logits = helpers.forward(network, X_wave_test)
    positions = helpers.to_positions(helpers.biased_softmax(logits))
    draw.staircase(scores, axes[0]).set_ylim(-2.5, 3.5)
    draw.calls_on_prices(wave_test["close"].iloc[19:-1], positions, axes[1])
    axes[1].set_title(f"{share_of_ceiling(network):.0%} of perfect foresight")


# %% [markdown]
# It works! The network is long on the way up and short on the way down, although it turns a little early at the top. Nobody told it what a wave is. It got there by random changes and one comparison.
#
# **Try it:** set `generations` to 10, and then move it up one step at a time, to watch the positions fall into place.
#
# ### How large a step?
#
# That was one step size and one seed. The seed decides the initialisation, the mutations and the mini-batches, so a single run cannot tell us whether we chose well or were just lucky. Let us try four step sizes, and give each of them the same ten seeds. We will say that a network *masters* the wave if it passes 80% of the ceiling.
#
# **Predict:** will a smaller step learn the same thing more slowly, for every seed alike? Or will the seeds disagree?

# %% alt="Four rows of ten dots, one row for each step size. At 0.001 most seeds are near zero. At 0.01 they split into a group near zero and a group near 90 percent. At 0.03 most are high, and at 0.3 all are."
wave_networks, shares = {}, {}
for size in helpers.progress([0.001, 0.01, 0.03, 0.3], "Step sizes"):
    wave_networks[size] = [train(X_wave, y_wave, [16], size, s)[0] for s in range(10)]
    shares[size] = [share_of_ceiling(one) for one in wave_networks[size]]
draw.seed_shares(shares)
plt.show()

# %% tags=["claim"]
assert [sum(share > 0.8 for share in row) for row in shares.values()] == [0, 4, 8, 10]
assert 0.93 < np.median(shares[0.3]) < 0.97 and max(shares[0.001]) < 0.5
for size in (0.01, 0.03):
    for one, share in zip(wave_networks[size], shares[size], strict=True):
        sides = set(helpers.forward(one, X_wave_test).argmax(axis=1))
        assert share > 0.8 or (abs(share) < 0.1 and len(sides) == 1)
fresh = [helpers.new_network([41, 16, 2], np.random.default_rng(s)) for s in range(20)]
assert sum(len(set(helpers.forward(n, X_wave).argmax(axis=1))) == 1 for n in fresh) > 10
assert helpers.count_parameters(wave_networks[0.3][0]) == 706

# %% [markdown]
# They disagree. Look at the row for 0.01. Four seeds master the wave, six learn nothing, and none is in between. If we had run only one of them, we could have "shown" that this step size works, or that it fails.
#
# The six are on a plateau. The opens in a window are all positive and much alike, so a new network usually picks the same side in every window, and these six still do. A larger step gives a better *chance* of getting away. No seed masters the wave at 0.001, eight do at 0.03, and all ten do at 0.3, typically with 95% of the ceiling.
#
# This is an easy test, because the waves in the test data are just like those in the training data. But it answers our question: **the loop can learn**.
#
# ### Exercise 4: how small can the network be?
#
# That network has 706 parameters. Find hyperparameters that do the job with **at most 200**. Return a list of hidden sizes and a step size, such as `[30, 10], 0.01`. The list may be empty.
#
# The check trains seeds 0 to 9 for 300 generations, and at least 7 of them must reach 80% of perfect foresight. It measures that on the training data, because we should never use test data to choose hyperparameters. You can experiment in a new cell, with `train`, `score`, `X_wave` and `y_wave`. On those windows, perfect foresight scores `np.mean(np.abs(y_wave)) / 2`.


# %% exercise="my_small_settings" points=2
def my_small_settings():
    """The hidden layers' sizes, and the step size."""
    ### BEGIN SOLUTION
    return [], 0.3
    ### END SOLUTION


# %%
small_settings = check("my_small_settings")

# %% [markdown]
# Hint: Each neuron in a single hidden layer costs 44 parameters, so you can afford four. Do you need even one?
#
# Hint: The two-weight trader had no hidden layer at all. Keep the steps large.
#
# Solution: With no hidden layer there are 84 parameters, and that is plenty. "Is the price higher or lower than it was a moment ago?" is a weighted sum of the inputs, and on a wave it is nearly all there is to know.

# %% [markdown]
# ---
#
# **This is a good place for a break.** You have written a learning algorithm, and seen it work. In the second sitting, we give it real prices. When you come back, run the cells above again before you go on.
#
# ---
#
# ## Real prices
#
# Now we use NVIDIA's minutes, and the full network of 21,622 parameters. We train for 300 generations, with a small step size of 0.001. These are the hyperparameters that the first slider of lesson 00 used, and later lessons call this whole design the *mutation recipe*.

# %% alt="A cloud of 300 scores around zero, with a staircase of records that climbs to 0.013."
real_train, real_test = helpers.split(minutes)
X, y = helpers.make_windows(real_train)
full_size = [100, 100, 60, 20]
best, scores = train(X, y, full_size, step_size=0.001)
ax = draw.staircase(scores)
ax.set_title(f"The record climbs from {scores[0]:+.4f} to {max(scores):+.4f}")
plt.show()

# %% [markdown]
# It climbs! In lesson 04, always long scored 0.0019 on these windows, and perfect foresight scored 0.048. Our record is 0.0134. That is seven times always long, in a stock that rose 27%, and it is more than a quarter of the way to knowing the future.
#
# You have now built the first agent of lesson 00. From here on, `helpers.train_by_mutation(candles, seed)` runs this same loop for you. You can keep the agent that it returns with `helpers.save_agent(agent, "name.json")`, and read it back with `helpers.load_agent("name.json")`.

# %% tags=["claim"]
agent = helpers.train_by_mutation(real_train, seed=0)
assert np.allclose(scores, agent.history["score"])
assert all(np.allclose(a[0], b[0]) for a, b in zip(best, agent.network, strict=True))
assert round(y.mean() / 2, 4) == 0.0019 and round(np.abs(y).mean() / 2, 3) == 0.048
assert round(max(scores), 4) == 0.0134 and round(max(scores) / (y.mean() / 2)) == 7
assert 0.25 < max(scores) / (np.abs(y).mean() / 2) < 0.3

# %% [markdown]
# ## Is the record real?
#
# The record was set on a mini-batch of 200 windows. If the network has really learned something, it should do about as well on all of the training data, and nearly as well on the test data.
#
# **Predict** both scores before you go on.

# %%
X_test, y_test = helpers.make_windows(real_test)
print(f"The record:            {max(scores):+.4f}")
print(f"All the training data: {score(best, X, y):+.4f}")
print(f"All the test data:     {score(best, X_test, y_test):+.4f}")

# %% tags=["claim"]
assert round(score(best, X, y), 4) == -0.0018
assert -0.0005 < score(best, X_test, y_test) < 0

# %% [markdown]
# The network that holds the record loses money, even on the data that it was trained on. So where did 0.0134 come from?
#
# Lesson 04 gives us a clue. We found there that a score on 200 windows has a [standard error](glossary.md#standard-error) of about 0.005, so it is typically that far from the truth. Let us keep this one network just as it is, and score it on 2,000 more mini-batches.

# %% alt="A histogram of one network's scores on 2,000 batches. It is centred just below zero, and the record lies far out in its right tail."
probabilities = helpers.biased_softmax(helpers.forward(best, X))
window_scores = helpers.to_positions(probabilities) * y / 2
batches = np.random.default_rng(0).integers(len(y), size=(2000, 200))
retests = window_scores[batches].mean(axis=1)

lines = {"on all windows": window_scores.mean(), "the record": max(scores)}
ax = draw.score_histogram(retests, lines)
matched = np.sum(retests >= max(scores))
ax.set_title(f"The same network matches its record in {matched} of 2,000 batches")
plt.show()

# %% tags=["claim"]
assert 1 <= np.sum(retests >= max(scores)) <= 3 and round(retests.std(), 3) == 0.005

# %% [markdown]
# This losing network gets a wonderful score now and then, just by drawing a lucky mini-batch. Here that happens only about once in a thousand batches. But training drew 300 mini-batches and kept the highest score, so it had 300 chances of something like it. **The loop did not select a good network. It selected a lucky mini-batch.**
#
# Whenever you pick the best of many noisy scores, the winner's score is probably too high, because good luck helped it to win. This is known as the [**winner's curse**](glossary.md#winners-curse). And it gets worse. Once a lucky score holds the record, a child that really is a little better has almost no chance of beating it.
#
# That is our explanation, but we should try to prove it wrong. The way to do so is a **control experiment**: we repeat the run with one thing taken away, and see whether the result stays. The thing that we take away is the learning. We set the step size to **zero**, which makes every child an exact copy of its parent.
#
# **Predict:** what will the learning curve look like if our explanation is right? And if it is wrong?

# %% alt="Two learning curves, one with mutation and one with a step size of zero. They look almost the same: a flat cloud under a rising staircase."
_, clone_scores = train(X, y, full_size, step_size=0)
fig, (left, right) = plt.subplots(1, 2, sharey=True)
draw.staircase(scores, left).set_title(f"With mutation: a record of {max(scores):.4f}")
draw.staircase(clone_scores, right)
right.set_title(f"With none: a record of {max(clone_scores):.4f}")
plt.show()

# %% tags=["claim"]
assert abs(max(clone_scores) - max(scores)) < 0.001
for other in (1, 2, 3):
    assert max(train(X, y, full_size, 0, other)[1]) > 0.009
assert abs(np.mean(scores[-100:]) - np.mean(scores[:100])) < 0.0015

# %% [markdown]
# We get almost the same curve, from a network that never changed. (The seed is the same, so both runs drew the same mini-batches.) A record can only go up, so **a rising record is no evidence of learning**. Look at the cloud of dots instead. On the wave, many of the later children scored far above the first ones. Here, the cloud ends where it began.
#
# ### Exercise 5: count the records
#
# The number of times that the record was broken is a second clue. You are given an array of one or more `scores`. Return how many of them are strictly higher than every score before them. The first always counts. For example, 1, 3, 2, 3, 4 has three records.


# %% exercise="my_count_records" points=1
def my_count_records(scores):
    """How many scores beat all the earlier ones."""
    ### BEGIN SOLUTION
    record, count = -np.inf, 0
    for value in scores:
        if value > record:
            record, count = value, count + 1
    return count
    ### END SOLUTION


# %%
count_records = check("my_count_records")

# %% [markdown]
# Hint: Walk through the scores, and remember the highest so far.
#
# Hint: Start the record at `-np.inf`. Each time a score beats it, update it and add 1 to a counter.
#
# Solution: This is `evolve` with the networks taken out. It counts the children that would have been kept.

# %% [markdown]
# How many records would pure chance set? If the scores are nothing but noise, each of the first $n$ is equally likely to be the highest of them. So the second score is a record half the time, the third a third of the time, and the 300th once in 300. On average that makes
#
# $$1 + \tfrac{1}{2} + \tfrac{1}{3} + \dots + \tfrac{1}{300}$$
#
# records. Compare that sum with rows of plain random numbers, and with our training run.

# %%
noise = np.random.default_rng(0).standard_normal((1000, 300))
by_chance = np.mean([count_records(row) for row in noise])
print(f"The sum:             {np.sum(1 / np.arange(1, 301)):.1f}")
print(f"300 random numbers:  {by_chance:.1f} on average")
print(f"Our 300 generations: {count_records(np.array(scores))}")

# %% tags=["claim"]
assert (
    count_records(np.array(scores)) == 6
    and round(np.sum(1 / np.arange(1, 301)), 1) == 6.3
)
assert 22 <= count_records(np.array(train(X_wave, y_wave, [16], 0.3)[1])) <= 28
assert 6.1 < np.mean([count_records(row) for row in noise]) < 6.5

# %% [markdown]
# Six children were kept, which is just what chance would keep. On the wave, about 25 were kept. Six *large* steps could still have changed the network a lot. But these were steps of 0.001, on weights of about 0.1. So the "trained" network is very nearly the random one that we started with.
#
# Was seed 0 just unlucky? Let us train the next four seeds, and put their results beside it.


# %% alt="For each of five seeds, the record is between 0.010 and 0.016, while the scores on all the training data and all the test data lie close to zero."
def retest(network):
    return score(network, X, y), score(network, X_test, y_test)


results = [[max(scores), *retest(best)]]
for seed in helpers.progress([1, 2, 3, 4], "Seeds"):
    network, history = train(X, y, full_size, 0.001, seed)
    results.append([max(history), *retest(network)])
draw.records_and_retests(results)
plt.show()

# %% tags=["claim"]
table = np.array(results)
assert (table[:, 0] > 0.01).all() and np.abs(table[:, 1:]).max() < 0.0025
assert abs(table[:, 1].mean()) < 0.001 and abs(table[:, 2].mean()) < 0.0005
assert round(y_test.std() / 2 / np.sqrt(len(y_test)), 3) == 0.002

# %% [markdown]
# Every seed sets a fine record, and none comes near it when we score it properly. On the test data, the standard error of a score is about 0.002, so we cannot tell any of these five from zero.
#
# Can other hyperparameters rescue it? **Predict, then slide:**
#
# 1. Which batch size will give the highest record? Does that make a better network?
# 2. What do fewer generations do to the record, and to the other two scores?
# 3. Large steps won on the wave. Do they win here? Try several seeds before you decide.


# %% alt="Left: a learning curve on real prices. Right: three bars. The record is long, and the scores on all the training data and all the test data are close to zero."
@show.slider(
    batch_size=[12, 50, 200, 400],
    generations=[10, 30, 100, 300],
    step_size=[0.0, 0.001, 0.01, 0.1, 0.3],
    seed=range(20),
    panels=2,
    widths=[3, 2],
    slow=True,
)
def learn_real_prices(axes, batch_size=200, generations=300, step_size=0.001, seed=0):
    network, history = train(X, y, full_size, step_size, seed, generations, batch_size)
    draw.staircase(history, axes[0])
    draw.record_bars(max(history), *retest(network), axes[1])


# %% tags=["claim"]
def trial(step_size=0.001, **settings):
    runs = [train(X, y, full_size, step_size, s, **settings) for s in range(4)]
    retested = [[score(n, X, y), score(n, X_test, y_test)] for n, _ in runs]
    assert np.abs(retested).max() < 0.003
    return np.mean([max(history) for _, history in runs])


assert 3 < trial(batch_size=12) / table[:4, 0].mean() < 5.5
assert trial(generations=10) < 0.8 * table[:4, 0].mean() and trial(0.3) > 0.01

# %% [markdown]
# <details>
# <summary>What you should have seen</summary>
#
# 1. The *smallest* batch gives the best record. Twelve windows are about a sixteenth of 200, so by the square-root law their standard error is four times as large. The record is about four times as large too, and the network is no better. If a worse measurement gives you a better result, you should suspect that the result is luck.
# 2. Fewer generations give fewer chances to be lucky, so the record falls. The other two scores stay near zero.
# 3. No. The network changes more, but its record is still mostly luck.
#
# </details>
#
# ### Why did it work on the wave?
#
# Compare two numbers: the real difference between a good network and a bad one, and the standard error of a mini-batch. On the wave, a perfect network scores 2.8 and a useless one scores 0, while the standard error is only about 0.2. So the better child nearly always wins. On NVIDIA, always long scores 0.0019 and always short −0.0019. That whole difference is smaller than the standard error of 0.005, so luck often decides.
#
# If that is the reason, then noise should spoil the wave too. At a step size of 0.3, all ten seeds mastered it. We will keep everything the same, except that we add random errors to the training targets. A typical target on the wave is a move of about 6%. The errors have a standard deviation of 10 percentage points the first time, and 100 the second.

# %%
errors = np.random.default_rng(0).standard_normal(len(y_wave))
masters = {}
for error_size in [10, 100]:
    noisy_y = y_wave + error_size * errors
    seeds = helpers.progress(range(10), "Seeds")
    trained = [train(X_wave, noisy_y, [16], 0.3, s)[0] for s in seeds]
    masters[error_size] = sum(share_of_ceiling(one) > 0.8 for one in trained)
    print(f"Errors of {error_size}: {masters[error_size]} of 10 seeds master the wave")

# %% tags=["claim"]
assert masters[100] <= 1 and masters[100] < masters[10] < 10
assert np.std(y_wave) / 2 / np.sqrt(200) < ceiling / 10
assert 1 < np.std(y_wave + 100 * errors) / 2 / np.sqrt(200) / ceiling < 1.5
assert y.mean() < retests.std()
assert round(np.abs(y_wave).mean() / 2, 1) == 2.8 and round(np.abs(y_wave).mean()) == 6
assert round(np.std(y_wave) / 2 / np.sqrt(200), 1) == 0.2
assert round(np.std(y_wave + 100 * errors) / 2 / np.sqrt(200), 1) == 3.5

# %% [markdown]
# Errors of 100 raise the standard error of a mini-batch to 3.5, which is more than the 2.8 between a perfect network and a useless one. The pattern is still there, but the loop no longer finds it. So noise alone is enough to stop this learner.
#
# That suggests a cure for the real prices. We could score every child on *all* the training windows, so that no mini-batch can be lucky. That is slow for the full network, so we use the small one that mastered the wave, with the same step size, for 100 generations.
#
# **Predict:** will it now improve on the training data? And on the test data?


# %% tags=["nbval-ignore-output"]
def train_on_all_windows(seed):
    rng = np.random.default_rng(seed)
    parent, record = helpers.new_network([41, 16, 2], rng), -np.inf
    for _ in range(100):
        child = mutate(parent, 0.3, rng)
        child_score = score(child, X, y)
        if child_score > record:
            parent, record = child, child_score
    return parent


five_seeds = helpers.progress(range(5), "Seeds")
cured = np.array([retest(train_on_all_windows(seed)) for seed in five_seeds])
print("Training data:", cured[:, 0].round(4))
print("Test data:    ", cured[:, 1].round(4))

# %% tags=["claim"]
assert cured[:, 0].min() > y.mean() / 2 and round(cured[:, 0].mean(), 3) == 0.003
assert cured[:, 1].mean() < 0 and cured[:, 1].max() < 0.001

# %% [markdown]
# Now the loop really does climb. On the training data, these five networks score about 0.003, and every one of them beats the 0.0019 of always long. But on the test data, the gain is gone. The training data is itself only a sample, like one large mini-batch, and the networks seem to have fitted its accidents. This is called [**overfitting**](glossary.md#overfitting). So lucky mini-batches were not our only problem, and the next lesson will find another.
#
# ## In practice
#
# Networks are not usually trained by mutation. They are trained with gradients, as you will see in lesson 15. But "try many candidates, and keep the one with the best score" is the everyday way to choose *hyperparameters*, and the winner's curse is just as real there.
#
# In scikit-learn, that search is called `GridSearchCV`. Let us give it our control experiment. A `DummyClassifier` ignores its features and tosses a coin, so it cannot learn. We let the search choose among 100 seeds for the coin, by their accuracy on the last 200 training windows.

# %%
from sklearn.dummy import DummyClassifier
from sklearn.model_selection import GridSearchCV, TimeSeriesSplit

coin = DummyClassifier(strategy="uniform")
last_200 = TimeSeriesSplit(n_splits=2, test_size=100)  # two stretches of 100 windows
search = GridSearchCV(coin, {"random_state": range(100)}, cv=last_200).fit(X, y > 0)
print(f"The best coin's accuracy in the search: {search.best_score_:.0%}")
print(f"Its accuracy on the test data:          {search.score(X_test, y_test > 0):.0%}")

# %% tags=["claim"]
assert search.best_score_ > 0.56 and abs(search.score(X_test, y_test > 0) - 0.5) < 0.035

# %% [markdown]
# The search finds a coin that seems to have real skill, and the test data shows that it has none. `best_score_` is the same kind of number as our record. Use it to choose a model, but do not report it as that model's performance.
#
# ## What you have learned
#
# - Mutate, score, and keep the better one. That is a whole learning algorithm, and it mastered the wave.
# - Small steps are slow, and leave many seeds stuck on a plateau. Judge any choice of hyperparameters on many seeds.
# - Selection works only when the real differences are larger than the standard error of the score. Otherwise it selects luck.
# - The best of many noisy scores is too high. Score the winner again, on data that played no part in choosing it. Even a real gain on the training data may be overfitting.
# - To test a learning curve, switch the learning off, and see whether the curve still rises.
#
# We have not shown that there is nothing to learn in these prices, only that this loop did not learn it. [Lesson 14](14_evolution_strategies.ipynb) builds a better loop.
#
# Still, in lesson 00 one of these networks made 27%. You cannot spend a Profit Index, so it is time to open an account. What would such a network have earned, in dollars, after fees?
#
# **Read on**
#
# - [Optimization](https://cs231n.github.io/optimization-1/), in Stanford's notes on neural networks, uses today's loop to recognise pictures. It is called *random local search* there.
# - [Nested cross-validation](https://scikit-learn.org/stable/auto_examples/model_selection/plot_nested_cross_validation_iris.html), at scikit-learn, shows the winner's curse far from any market, and a way to allow for it.
#
# **Next:** [lesson 06, the backtest](06_backtest.ipynb).
