# %%
import csv
import json
from dataclasses import dataclass
from functools import partial

import jax
import jax.numpy as jnp
import numpy as np
from layers import dropout, init_mlp, mlp
from optimisers import Momentum

print(jax.devices())


# %%
@dataclass
class Config:
    hidden: tuple = (32, 16)
    rate: float = 0.02
    keep: float = 0.9
    batch: int = 64
    epochs: int = 3
    seed: int = 2024


config = Config()
with open("settings.json") as file:
    settings = json.load(file)
print(config)

# %%
with open("data/orders.csv") as file:
    rows = list(csv.DictReader(file))
products = sorted({row["product"] for row in rows})
print(len(rows), "orders of", products)


# %%
def encode(row):
    kinds = [float(row["product"] == name) for name in products]
    return [float(row["quantity"]), float(row["discount"]), *kinds]


features = np.array([encode(row) for row in rows], dtype="float32")
prices = np.array([float(row["unit_price"]) for row in rows], dtype="float32")
mean, spread = features.mean(axis=0), features.std(axis=0)
features = (features - mean) / spread
targets = np.log(prices)
print(features.shape)

# %%
order = np.random.default_rng(config.seed).permutation(len(features))
held_out = len(order) // 5
test_x, test_y = features[order[:held_out]], targets[order[:held_out]]
train_x, train_y = features[order[held_out:]], targets[order[held_out:]]


def batches(x, y, size):
    for start in range(0, len(x) - size + 1, size):
        yield x[start : start + size], y[start : start + size]


# %%
key = jax.random.PRNGKey(config.seed)
key, init_key = jax.random.split(key)
sizes = (features.shape[1], *config.hidden, 1)
params = init_mlp(init_key, sizes)
count = sum(leaf.size for leaf in jax.tree_util.tree_leaves(params))
print(count, "parameters")

# %%
# The same seed must give the same start as in the published run.
first_weights = params[0]["weights"]
fingerprint = float(jnp.abs(first_weights).sum())
assert abs(fingerprint - 99.377) < 0.01, f"the initial weights changed: {fingerprint:.3f}"


# %%
def loss_of(params, x, y, key=None):
    if key is not None:
        x = dropout(key, x, config.keep)
    return jnp.mean((mlp(params, x)[:, 0] - y) ** 2)


optimiser = Momentum(config.rate)


@partial(jax.jit, donate_argnums=())
def step(params, state, x, y, key):
    loss, gradients = jax.value_and_grad(loss_of)(params, x, y, key)
    params, state = optimiser.update(params, state, gradients)
    return params, state, loss


# %%
state = optimiser.start(params)
history = []
for epoch in range(config.epochs):
    losses = []
    for x, y in batches(train_x, train_y, config.batch):
        key, step_key = jax.random.split(key)
        params, state, loss = step(params, state, x, y, step_key)
        losses.append(float(loss))
    history.append((np.mean(losses), float(loss_of(params, test_x, test_y))))
    print(f"epoch {epoch}: train {history[-1][0]:.3f}, test {history[-1][1]:.3f}")

# %%
predicted = np.exp(np.asarray(mlp(params, test_x))[:, 0])
actual = np.exp(test_y)
error = np.abs(predicted - actual)
print(f"Mean error {error.mean():.2f} {settings['currency']}")
for name, column in zip(products, test_x[:, 2:].T, strict=True):
    chosen = column > 0
    print(f"{name:8} {actual[chosen].mean():7.2f} {predicted[chosen].mean():7.2f}")

# %%
sensitivity = jax.vmap(jax.grad(lambda x: mlp(params, x[None])[0, 0]))(test_x)
ranking = np.argsort(-np.abs(np.asarray(sensitivity)).mean(axis=0))
names = ["quantity", "discount", *products]
[names[index] for index in ranking]

# %%
flat = {}
for depth, layer in enumerate(params):
    for name, value in layer.items():
        flat[f"{name}{depth}"] = np.asarray(value)
np.savez("model.npz", mean=mean, spread=spread, **flat)
print("Saved", sorted(flat))
