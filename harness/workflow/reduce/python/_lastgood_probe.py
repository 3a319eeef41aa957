"""Tell the reducer which lines of a candidate run, and what plain values they use.

A candidate imports this first, in the environment under test, so it may be any Python from 3.7 on.
"""

import json
import os
import re
import sys
import threading

TYPE_CHECKING = False
if TYPE_CHECKING:
    from types import FrameType
    from typing import Any

LONGEST_LITERAL = 100
LONGEST_TABLE = 800  # whose columns can go later
MOST_ELEMENTS = 12
MOST_LOOKS = 40  # at one line, but for the moment at which it fails
SHORTEST_SECRET = 8
NAMES_SECRET = re.compile(r"(?i)(^|[\W_])(token|secret|password|passwd|api_?key)\W*$")
FOLDER = os.path.dirname(os.path.abspath(__file__))
# By the top-level module of an array's type, the module that makes such arrays.
ARRAY_MAKERS = {
    "numpy": "numpy",
    "jax": "jax.numpy",
    "jaxlib": "jax.numpy",
    "torch": "torch",
    "tensorflow": "tensorflow",
}

record = sys.modules["_lastgood_recorder"].record
with open(os.path.join(FOLDER, "_lastgood_probe.json"), encoding="utf-8") as file:
    # By path and line, the number and the source of each expression to look at.
    watched = {os.path.join(FOLDER, path): lines for path, lines in json.load(file).items()}
private = {value for value in os.environ.values() if len(value) >= SHORTEST_SECRET}
looks: "dict[tuple[str, int], int]" = {}
latest: "dict[int, str]" = {}
order = iter(range(sys.maxsize))


def describe_array(value: "Any", maker: str) -> str:
    shape = tuple(int(size) for size in value.shape)
    name = getattr(value.dtype, "name", str(value.dtype))
    kind = name if maker == "torch" else repr(name)
    if not shape and maker == "numpy" and not hasattr(value, "__len__"):
        return f"numpy.{name}({describe(value.item())})"
    try:
        small = len(shape) < 3 and all(size <= MOST_ELEMENTS for size in shape)
        elements = describe(value.tolist()) if small else ""
    except Exception:
        elements = ""  # It is being traced, and has no elements.
    function = {"torch": "tensor", "tensorflow": "constant"}.get(maker, "array")
    exact = f"{maker}.{function}({elements}, dtype={kind})"
    if elements and len(exact) <= LONGEST_LITERAL:
        return exact
    return f"{maker}.ones({shape}, dtype={kind})"


def describe_table(value: "Any") -> str:
    kind = type(value).__name__
    if kind in ("Timestamp", "Timedelta"):
        return f"pandas.{kind}({str(value)!r})"
    if kind == "Series":
        return f"pandas.Series({describe(value.iloc[:2].tolist())})"
    columns = value.iloc[:2].to_dict("list").items()
    cells = ", ".join(f"{describe(name)}: {describe(column)}" for name, column in columns)
    return f"pandas.DataFrame({{{cells}}})"


def describe_named(name: object, value: object) -> str:
    """What is named like a secret is no longer written down, under any name."""
    if isinstance(value, str) and NAMES_SECRET.search(str(name)) and len(value) >= SHORTEST_SECRET:
        private.add(value)
    return describe(value)


def describe(value: "Any") -> str:
    """Give code that makes it, or something of its shape. Raises an exception if there is none."""
    kind = type(value)
    package = kind.__module__.partition(".")[0]
    if kind in (list, tuple, dict) and len(value) <= MOST_ELEMENTS:
        if kind is dict:
            pairs = [f"{describe(key)}: {describe_named(key, value[key])}" for key in value]
            return "{" + ", ".join(pairs) + "}"
        elements = ", ".join(describe(each) for each in value)
        return f"[{elements}]" if kind is list else f"({elements}{',' * (len(value) == 1)})"
    if kind is list:
        return f"[{describe(value[0])}] * {len(value)}"
    if kind is float and value - value != 0:
        return f"float('{value}')"
    if kind in (bool, int, float, type(None), range):
        return repr(value)
    # Neither a secret nor a path of this machine belongs in a case.
    if kind in (str, bytes) and len(value) <= LONGEST_LITERAL:
        text = os.fsdecode(value)
        top = text[1:].partition("/")[0]
        is_path = text.startswith("/") and top in os.listdir("/")
        if not is_path and not any(each in text for each in private):
            return repr(value)
    name = getattr(value, "__name__", "") if isinstance(value, type) else ""
    for maker in ARRAY_MAKERS.values():
        if name and vars(sys.modules.get(maker, sys)).get(name) is value:
            return f"{maker}.{name}"  # such as a dtype
    if package in ARRAY_MAKERS:
        return describe_array(value, ARRAY_MAKERS[package])
    if package == "pandas":
        return describe_table(value)
    raise ValueError("it has no literal")


def look(frame: "FrameType") -> None:
    for number, source in watched[frame.f_code.co_filename].get(str(frame.f_lineno), []):
        try:
            literal = describe_named(source, eval(source, frame.f_globals, frame.f_locals))
        except Exception:
            literal = ""
        if len(literal) > (LONGEST_TABLE if literal.startswith("pandas.") else LONGEST_LITERAL):
            literal = ""
        if latest.get(number) != literal:
            latest[number] = literal
            record("ran", json.dumps(["value", next(order), number, literal]))


def trace_lines(frame: "FrameType", event: str, argument: object) -> "Any":
    place = (frame.f_code.co_filename, frame.f_lineno)
    count = looks.get(place, 0)
    if event == "line":
        looks[place] = count + 1
        if count == 0:
            record("ran", json.dumps(["line", 0, place[0][len(FOLDER) + 1 :], place[1]]))
    # An exception comes to each line on its way up, once that has its last values.
    if event == "exception" or (event == "line" and count < MOST_LOOKS):
        look(frame)
    return trace_lines


def trace_calls(frame: "FrameType", event: str, argument: object) -> "Any":
    return trace_lines if frame.f_code.co_filename in watched else None


importer: "FrameType | None" = sys._getframe()
while importer:
    importer.f_trace = trace_calls(importer, "call", None)
    importer = importer.f_back
threading.settrace(trace_calls)
sys.settrace(trace_calls)
