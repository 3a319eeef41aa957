"""Tell lastgood what this interpreter imports and how it ends.

Each event is at once appended to the file $LASTGOOD_RECORD, so that it survives an abort or a
timeout. replay/record.c reads it. Only what the interpreter has built in is imported here: any
more would cost time, and could change what a case does.
"""

from __future__ import annotations

import _frozen_importlib_external as importing
import _imp
import atexit
import marshal
import os
import posix
import sys

TYPE_CHECKING = False
if TYPE_CHECKING:
    from types import CodeType, TracebackType
    from typing import Any, NoReturn

MESSAGE_LIMIT = 65536
CHECKED_HASH_FLAGS = b"\x03\0\0\0"  # PEP 552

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

    def note(self, names: list[str]) -> None:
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


def failing_modules(error: BaseException | None) -> list[str]:
    """Name the modules on the stack, innermost first, and then those of the error's causes."""
    modules: list[str] = []
    visited = set()
    while error is not None and id(error) not in visited:
        visited.add(id(error))
        position = len(modules)
        entry = error.__traceback__
        while entry is not None:
            name = describe(entry.tb_frame.f_globals.get("__name__", ""))
            modules.insert(position, name.partition(".")[0])
            entry = entry.tb_next
        error = error.__cause__ or error.__context__
    return modules


def record_exception(error: BaseException) -> None:
    record("exception", type(error).__name__, describe(error), *failing_modules(error))


def record_exit(code: object) -> None:
    if code is not None and not isinstance(code, int):
        record("exit-message", describe(code))


def watch_endings() -> None:
    print_exception = sys.excepthook
    real_exit = sys.exit

    def excepthook(
        kind: type[BaseException], error: BaseException, stack: TracebackType | None
    ) -> None:
        record_exception(error)
        print_exception(kind, error, stack)

    # No hook sees a SystemExit, and its message is printed like any other line.
    def recording_exit(code: Any = None) -> NoReturn:
        record_exit(code)
        real_exit(code)

    recording_exit.__module__ = "sys"
    recording_exit.__name__ = recording_exit.__qualname__ = "exit"
    sys.excepthook = excepthook
    sys.exit = recording_exit


def store_bytecode(path: str, source: bytes, code: CodeType) -> None:
    """Write it whole or not at all. Python's own writer may keep what a full disk cut short."""
    magic = importing.MAGIC_NUMBER
    digest = _imp.source_hash(int.from_bytes(magic, "little"), source)
    data = magic + CHECKED_HASH_FLAGS + digest + marshal.dumps(code)
    cached = importing.cache_from_source(path)
    # Through posix, since a case may have put mocks into os.
    draft = f"{cached}.{posix.urandom(8).hex()}"
    importing.SourceFileLoader("", path).set_data(draft, data)
    try:
        if posix.stat(draft).st_size == len(data):
            posix.replace(draft, cached)
        else:
            posix.unlink(draft)
    except OSError:
        pass  # The next run tries again.


def keep_own_bytecode(path: str) -> None:
    """Spare later runs from compiling a file of ours."""
    if os.path.exists(importing.cache_from_source(path)):
        return
    try:
        with open(path, "rb") as file:
            source = file.read()
    except OSError:
        return  # The next run has it written again.
    store_bytecode(path, source, compile(source, path, "exec", dont_inherit=True))


def keep_bytecode(folders: tuple[str, ...]) -> None:
    """Write bytecode below these folders, while PYTHONDONTWRITEBYTECODE protects all others.

    It is checked by hash: environments change in place, and two releases of a file can agree in
    size and time.
    """
    loader: Any = importing.SourceFileLoader
    compile_source = loader.source_to_code

    def source_to_code(self: Any, data: Any, path: Any, *args: Any, **options: Any) -> CodeType:
        code: CodeType = compile_source(self, data, path, *args, **options)
        ordinary = type(self) is loader and isinstance(data, bytes) and not options
        if ordinary and isinstance(path, str) and path.startswith(folders):
            store_bytecode(path, data, code)
        return code

    loader.source_to_code = source_to_code


def install() -> None:
    if not record_path or any(isinstance(finder, ImportWatcher) for finder in sys.meta_path):
        return
    record("start", sys.prefix)
    keep_own_bytecode(__file__)
    keep_own_bytecode(os.path.join(os.path.dirname(__file__), "sitecustomize.py"))
    watcher = ImportWatcher()
    watcher.note_loaded()
    sys.meta_path.insert(0, watcher)
    atexit.register(record, "end")
    atexit.register(watcher.note_loaded)  # Later finders may have gone in front of ours.
    watch_endings()
    cache = os.environ.get("LASTGOOD_BYTECODE")
    if cache:
        keep_bytecode((os.path.join(cache, ""), os.path.join(os.path.realpath(cache), "")))
