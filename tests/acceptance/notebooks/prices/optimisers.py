import jax.numpy as jnp
from jax.tree_util import tree_map


class Momentum:
    def __init__(self, rate, decay=0.9):
        self.rate = rate
        self.decay = decay

    def start(self, params):
        return tree_map(jnp.zeros_like, params)

    def update(self, params, state, gradients):
        state = tree_map(lambda speed, push: self.decay * speed + push, state, gradients)
        return tree_map(lambda value, speed: value - self.rate * speed, params, state), state
