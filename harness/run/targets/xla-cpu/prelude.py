"""Have XLA leave a trace of its first compilation: TensorFlow offers no counter."""

import importlib.util
import os
import tempfile

if importlib.util.find_spec("tensorflow") is not None:
    # check.py reads the folder; this name keeps it alive until the run ends.
    xla_dump = tempfile.TemporaryDirectory(prefix="lastgood-xla-")
    # The user's flags come last, so that a dump of their own wins.
    os.environ["XLA_FLAGS"] = (
        f"--xla_dump_to={xla_dump.name} --xla_dump_max_hlo_modules=1 "
        + os.environ.get("XLA_FLAGS", "")
    )
