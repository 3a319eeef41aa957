"""Start the recorder in every Python of a run, then give way to any other sitecustomize.

A command may start a Python of any age, so this file keeps to syntax that all of them read.
"""

import os
import sys

if sys.hexversion >= 0x03070000:
    import _lastgood_recorder

    _lastgood_recorder.install()

folder = os.path.dirname(__file__)
sys.path[:] = [entry for entry in sys.path if entry != folder]

this_module = sys.modules.pop("sitecustomize")
try:
    __import__("sitecustomize")
except ImportError as error:
    if getattr(error, "name", "sitecustomize") != "sitecustomize":
        raise
finally:
    sys.modules.setdefault("sitecustomize", this_module)
