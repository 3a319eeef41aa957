"""Fail a script that passed unless its work, in this process, ran on the TPU.

Frameworks load one another (for tf.data, for Pallas), so it is enough that one of
those loaded used the TPU. Each *_complaint function returns None if its own did.
"""

from __future__ import annotations

import importlib
import sys


class FallbackError(Exception):
    """The work did not run where the target says."""


def torch_xla_complaint() -> str | None:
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
        return "torch_xla ran nothing through XLA"
    model = importlib.import_module("torch_xla.core.xla_model")
    hardware = model.xla_device_hw(model.xla_device())
    return None if hardware == "TPU" else f"torch_xla ran on the {hardware}"


def jax_complaint() -> str | None:
    jax = sys.modules["jax"]
    try:
        tpus = jax.local_devices(backend="tpu")
    except RuntimeError:
        return "JAX found no TPU"
    if tpus[0].client.live_executables():
        return None
    # Programs are freed with their functions, so their absence alone proves nothing.
    try:
        if jax.local_devices(backend="cpu")[0].client.live_executables():
            return "JAX ran on the CPU"
    except RuntimeError:
        pass  # JAX_PLATFORMS left the CPU out.
    statistics = [tpu.memory_stats() or {} for tpu in tpus if hasattr(tpu, "memory_stats")]
    if statistics and all(each.get("peak_bytes_in_use") == 0 for each in statistics):
        return "JAX put nothing on the TPU"
    return None


def tensorflow_complaint() -> str | None:
    config = sys.modules["tensorflow"].config
    tpus = config.list_logical_devices("TPU")
    if not tpus:
        return "TensorFlow found no TPU"
    try:
        peaks = [config.experimental.get_memory_info(tpu.name)["peak"] for tpu in tpus]
    except (AttributeError, ValueError):
        return None  # This build keeps no statistics; that it set up the TPU is all we know.
    return None if any(peaks) else "TensorFlow put nothing on the TPU"


def check_tpu_was_used() -> None:
    complaints = []
    for framework, find_complaint in (
        ("torch_xla", torch_xla_complaint),
        ("jax", jax_complaint),
        ("tensorflow", tensorflow_complaint),
    ):
        if framework in sys.modules:
            complaint = find_complaint()
            if complaint is None:
                return
            complaints.append(complaint)
    reason = "; ".join(complaints) or "the script loaded none of JAX, TensorFlow and torch_xla"
    raise FallbackError(f"the TPU went unused: {reason}")


check_tpu_was_used()
