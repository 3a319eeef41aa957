"""Python compiles its main file anew each time, so this is all of ours."""

import os
import sys

sys.path.insert(0, os.path.dirname(__file__))

import _lastgood_runner

_lastgood_runner.main(*sys.argv[1:])
