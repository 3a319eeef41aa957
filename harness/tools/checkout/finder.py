"""Serves the modules that the build of a checkout made, also where it has stale ones of its own."""

from __future__ import annotations

import os
import sys

BUILT: dict[str, str] = {}


class Finder:
    @staticmethod
    def find_spec(name: str, path: object = None, target: object = None) -> object:
        if name not in BUILT:
            return None
        from importlib.util import spec_from_file_location

        return spec_from_file_location(name, os.path.join(os.path.dirname(__file__), BUILT[name]))


sys.meta_path.insert(0, Finder)  # type: ignore[arg-type]
