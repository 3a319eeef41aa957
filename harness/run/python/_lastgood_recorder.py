"""Tell lastgood what this interpreter imports and how it ends.

Each event is at once appended to the file $LASTGOOD_RECORD, so that it survives an abort or a
timeout. run/record.c reads it. Only what the interpreter has built in is imported here: any
more, even __future__, would cost time, and could change what a case does.
"""

import atexit
import os
import sys

TYPE_CHECKING = False
if TYPE_CHECKING:
    from types import TracebackType
    from typing import Any, NoReturn

MESSAGE_LIMIT = 65536
# In the order in which their bytecode is written, so that this one's vouches for all.
OWN_MODULES = ("sitecustomize", "_lastgood_runner", "_lastgood_bytecode", "_lastgood_recorder")

record_path = os.environ.get("LASTGOOD_RECORD")


def record(event: str, *fields: str) -> None:
    """Append one line: the event, the process id and the fields, with tabs between."""
    if not record_path:
        return
    escaped = [
        field.replace("\\", "\\\\").replace("\n", "\\n").replace("\t", "\\t").replace("\0", " ")
        for field in fields
    ]
    line = "\t".join([event, str(os.getpid()), *escaped]) + "\n"
    try:
        # Opened each time, because a case may close or reuse any descriptor.
        descriptor = os.open(record_path, os.O_WRONLY | os.O_APPEND)
        try:
            os.write(descriptor, line.encode("utf-8", "replace"))
        finally:
            os.close(descriptor)
    except OSError:
        pass  # The log still tells how the run ended.


class ImportWatcher:
    """A finder that finds nothing, and notes every top-level module that is asked for."""

    def __init__(self) -> None:
        self.seen: set[str] = set()

    def note(self, names: "list[str]") -> None:
        new = {name.partition(".")[0] for name in names} - self.seen
        if new:
            self.seen |= new
            record("import", *new)

    def find_spec(self, name: str, path: object = None, target: object = None) -> None:
        self.note([name])

    def note_loaded(self) -> None:
        self.note([name for name in list(sys.modules) if isinstance(name, str)])


def describe(value: object) -> str:
    try:
        return str(value)[:MESSAGE_LIMIT]
    except Exception:
        return "<unprintable>"


def describe_frames(error: BaseException) -> "list[str]":
    """Give the file, line, function and module of each frame, innermost first."""
    fields: list[str] = []
    entry = error.__traceback__
    while entry is not None:
        code = entry.tb_frame.f_code
        module = describe(entry.tb_frame.f_globals.get("__name__", ""))
        fields[:0] = code.co_filename, str(entry.tb_lineno), code.co_name, module
        entry = entry.tb_next
    return fields


def record_exception(error: "BaseException | None") -> None:
    """Record the error, and then each one that led to it."""
    event = "exception"
    visited = set()
    while error is not None and id(error) not in visited:
        visited.add(id(error))
        record(event, type(error).__name__, describe(error), *describe_frames(error))
        event = "cause" if error.__cause__ else "context"
        error = error.__cause__ or error.__context__


def record_exit(code: object) -> None:
    if code is not None and not isinstance(code, int):
        record("exit-message", describe(code))


def watch_endings() -> None:
    print_exception = sys.excepthook
    real_exit = sys.exit

    def excepthook(
        kind: "type[BaseException]", error: BaseException, stack: "TracebackType | None"
    ) -> None:
        record_exception(error)
        print_exception(kind, error, stack)

    # No hook sees a SystemExit, and its message is printed like any other line.
    def recording_exit(code: "Any" = None) -> "NoReturn":
        record_exit(code)
        real_exit(code)

    recording_exit.__module__ = "sys"
    recording_exit.__name__ = recording_exit.__qualname__ = "exit"
    sys.excepthook = excepthook
    sys.exit = recording_exit


def keep_bytecode() -> None:
    cache = os.environ.get("LASTGOOD_BYTECODE")
    is_compiled = os.path.exists(globals()["__spec__"].cached)
    if is_compiled and not cache:
        return

    import _lastgood_bytecode as bytecode

    if not is_compiled:
        for name in OWN_MODULES:
            bytecode.keep_own(os.path.join(os.path.dirname(__file__), f"{name}.py"))
    if cache:
        bytecode.keep_below((os.path.join(cache, ""), os.path.join(os.path.realpath(cache), "")))


def install() -> None:
    if not record_path or any(isinstance(finder, ImportWatcher) for finder in sys.meta_path):
        return
    record("start", sys.prefix)
    watcher = ImportWatcher()
    watcher.note_loaded()
    sys.meta_path.insert(0, watcher)
    atexit.register(record, "end")
    atexit.register(watcher.note_loaded)  # Later finders may have gone in front of ours.
    watch_endings()
    keep_bytecode()
