"""Fail a case that left the worker: its pass would say nothing about a TPU Node.

This sees where new work goes once the case has ended. It cannot see work that the case
placed elsewhere inside a `tf.device` block.
"""

import tensorflow as tf

default_device: str = tf.random.uniform([]).device
if not default_device.startswith("/job:worker/"):
    raise RuntimeError(f"the default device is {default_device}, not the remote worker")
