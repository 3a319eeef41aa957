"""Make the run untestable unless libtpu can describe a TPU to compile for."""

import importlib
import importlib.util
import os
import sys


def require_tpu_compiler() -> None:
    if importlib.util.find_spec("libtpu") is None and "TPU_LIBRARY_PATH" not in os.environ:
        sys.exit("libtpu is not installed")
    try:
        topologies = importlib.import_module("jax.experimental.topologies")
    except Exception as error:
        sys.exit(f"JAX, which drives libtpu's compiler, cannot be imported: {error}")
    try:
        topologies.get_topology_desc(platform="tpu", topology_name="v5e:2x2")
    except Exception as error:
        sys.exit(f"libtpu cannot describe a TPU topology: {error}")


require_tpu_compiler()
