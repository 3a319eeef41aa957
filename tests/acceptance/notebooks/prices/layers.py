import jax
import jax.numpy as jnp


def init_dense(key, inputs, outputs):
    scale = (2 / inputs) ** 0.5
    weights = scale * jax.random.normal(key, (inputs, outputs))
    return {"weights": weights, "bias": jnp.zeros(outputs)}


def init_mlp(key, sizes):
    keys = jax.random.split(key, len(sizes) - 1)
    return [init_dense(k, a, b) for k, a, b in zip(keys, sizes, sizes[1:], strict=False)]


def mlp(params, x):
    for layer in params[:-1]:
        x = jax.nn.relu(x @ layer["weights"] + layer["bias"])
    return x @ params[-1]["weights"] + params[-1]["bias"]


def dropout(key, x, keep):
    return jnp.where(jax.random.bernoulli(key, keep, x.shape), x / keep, 0)
