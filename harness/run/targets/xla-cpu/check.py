"""Fail a script that passed if its work left XLA for the host."""

from __future__ import annotations

import importlib
import os
import re
import sys


class FallbackError(Exception):
    """The work did not run where the target says."""


def check_torch_xla() -> None:
    metrics = importlib.import_module("torch_xla.debug.metrics")
    # An operator with no lowering is counted under its own name, not under xla::.
    # _local_scalar_dense is Tensor.item(), which only reads a result.
    on_host = sorted(
        name
        for name in metrics.counter_names()
        if "::" in name and not name.startswith(("xla::", "aten::_local_scalar_dense"))
    )
    if on_host:
        raise FallbackError(f"torch_xla fell back to the CPU for {', '.join(on_host)}")
    if not any("Compile" in name or "Execute" in name for name in metrics.metric_names()):
        raise FallbackError("torch_xla ran nothing through XLA")


def check_jax() -> None:
    # JAX has no kernels outside XLA, but this switch moves all control flow to Python.
    if getattr(sys.modules["jax"].config, "jax_disable_jit", False):
        raise FallbackError("JAX ran step by step from Python: jit is disabled")


def check_tensorflow() -> None:
    folders = re.findall(r"--xla_dump_to=(\S+)", os.environ.get("XLA_FLAGS", ""))
    ours = globals().get("xla_dump")
    # A script that replaced the prelude's flags left no trace to judge by.
    if ours is not None and folders == [ours.name] and not os.listdir(ours.name):
        raise FallbackError("TensorFlow ran nothing through XLA")


if "torch_xla" in sys.modules:
    check_torch_xla()
if "jax" in sys.modules:
    check_jax()
if "tensorflow" in sys.modules:
    check_tensorflow()
