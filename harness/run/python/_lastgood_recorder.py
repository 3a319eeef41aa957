"""Tell lastgood what this interpreter imports and how it ends.

Each event is at once appended to the file $LASTGOOD_RECORD, so that it survives an abort or a
timeout. run/record.c reads it. Only what the interpreter has built in is imported here: any
more, even __future__, would cost time, and could change what a case does.
"""

import _frozen_importlib_external as importing
import atexit
import os
import sys

TYPE_CHECKING = False
if TYPE_CHECKING:
    from types import FrameType, TracebackType
    from typing import Any, NoReturn

MESSAGE_LIMIT = 65536
MOST_MEMBERS = 32
MOST_OPENED = 10000
SYSTEM_FOLDERS = ("/proc/", "/sys/", "/dev/", "/etc/", "/usr/share/", "/usr/lib", "/lib", "/run/")
PYTEST_PLUGIN = "_lastgood_pytest"
STANDARD_LIBRARY = os.path.join(os.path.dirname(os.__file__), "")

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


def list_installed() -> "dict[str, str]":
    """Give the site-packages folder of each top-level name that this interpreter has installed."""
    sites: dict[str, str] = {}
    for folder in reversed(sys.path):
        if folder.startswith(os.path.join(sys.prefix, "")) and folder.endswith("-packages"):
            try:
                sites.update((name.partition(".")[0], folder) for name in os.listdir(folder))
            except OSError:
                continue
    return sites


def is_installed(path: str) -> bool:
    return "-packages/" in path or path.startswith((STANDARD_LIBRARY, "<frozen"))


def find_importer() -> str:
    """Give the innermost file on the stack that is neither installed nor ours."""
    frame: FrameType | None = sys._getframe()
    while frame:
        path = frame.f_code.co_filename
        if not is_installed(path) and "_lastgood_" not in path:
            return path
        frame = frame.f_back
    return ""


class ImportWatcher:
    """A finder that finds nothing, and notes every top-level module that is asked for."""

    def __init__(self) -> None:
        self.seen: set[str] = set()
        self.sites = list_installed()
        self.namespaces = {""}

    def note(self, names: "list[str]") -> None:
        new = {name.partition(".")[0] for name in names} - self.seen
        if new:
            self.seen |= new
            record("import", *new)

    def note_installed(self, name: str, path: "Any", site: str) -> None:
        """Record the import, with the file that hides the installed one, if any does."""
        spec = importing.PathFinder.find_spec(name, path)
        if spec is None:
            return
        if not spec.has_location:
            self.namespaces.add(name)
            return
        origin = os.path.abspath(str(spec.origin))
        in_standard_library = is_installed(origin) and "-packages/" not in origin
        is_hidden = not in_standard_library and not origin.startswith(os.path.join(site, ""))
        record("installed", sys.prefix, name, find_importer(), site, origin if is_hidden else "")

    def find_spec(self, name: str, path: object = None, target: object = None) -> None:
        self.note([name])
        site = self.sites.get(name.partition(".")[0])
        # pip takes that folder off the path when it builds a package.
        if site and site in sys.path and name.rpartition(".")[0] in self.namespaces:
            try:
                self.note_installed(name, path, site)
            except Exception:
                return  # A case may have mocked anything, and its import must go on.

    def note_loaded(self) -> None:
        self.note([name for name in list(sys.modules) if isinstance(name, str)])


class PluginFinder:
    """Finds our pytest plug-in, whose folder is not on the path."""

    def find_spec(self, name: str, path: object = None, target: object = None) -> "Any":
        if name != PYTEST_PLUGIN:
            return None
        return importing.PathFinder.find_spec(name, [os.path.dirname(__file__)])


def offer_plugin() -> None:
    """Only a Python that has this recorder can load the plug-in, so it is asked for from here."""
    plugins = os.environ.get("PYTEST_PLUGINS", "")
    if PYTEST_PLUGIN not in plugins:
        os.environ["PYTEST_PLUGINS"] = f"{plugins},{PYTEST_PLUGIN}".lstrip(",")
    sys.meta_path.append(PluginFinder())


def describe(value: object) -> str:
    try:
        return str(value)[:MESSAGE_LIMIT]
    except Exception:
        return "<unprintable>"


def describe_frame(frame: "FrameType", line: int) -> "list[str]":
    module = describe(frame.f_globals.get("__name__", ""))
    return [frame.f_code.co_filename, str(line), frame.f_code.co_name, module]


def describe_frames(error: BaseException) -> "list[str]":
    """Give the file, line, function and module of each frame, innermost first."""
    fields: list[str] = []
    entry = error.__traceback__
    while entry is not None:
        fields[:0] = describe_frame(entry.tb_frame, entry.tb_lineno)
        entry = entry.tb_next
    return fields


def has_base(error: BaseException, name: str) -> bool:
    """By name, since a backport or a module that is not yet imported may define it."""
    return any(kind.__name__ == name for kind in type(error).__mro__)


def list_members(error: "Any") -> "list[BaseException]":
    """Give the exceptions in a group, however deep. Any other is its own only member."""
    if not has_base(error, "BaseExceptionGroup"):
        return [error]
    return [leaf for member in error.exceptions for leaf in list_members(member)]


def record_child_output(error: "Any") -> None:
    output = getattr(error, "stderr", None) or getattr(error, "output", None)
    if isinstance(output, bytes):
        output = output.decode("utf-8", "replace")
    if isinstance(output, str) and output:
        record("child-output", output[-MESSAGE_LIMIT:])


def record_exception(error: "BaseException | None", event: str = "exception") -> None:
    """Record the error, and then each one that led to it."""
    is_member = event == "member"
    is_wrapped = event != "context"
    visited = set()
    while error is not None and id(error) not in visited:
        visited.add(id(error))
        record(event, type(error).__name__, describe(error), *describe_frames(error))
        if is_wrapped and not is_member and has_base(error, "BaseExceptionGroup"):
            for member in list_members(error)[:MOST_MEMBERS]:
                record_exception(member, "member")
            return
        if is_wrapped and has_base(error, "CalledProcessError"):
            record_child_output(error)
        is_wrapped = is_wrapped and error.__cause__ is not None
        event = "context" if error.__cause__ is None else "cause"
        error = error.__context__ if error.__cause__ is None else error.__cause__


def is_message(exit_code: object) -> bool:
    return exit_code is not None and not isinstance(exit_code, int)


def record_exit(code: object, frame: "FrameType | None") -> None:
    """For a SystemExit that is about to be raised in that frame."""
    fields = []
    while frame:
        fields += describe_frame(frame, frame.f_lineno)
        frame = frame.f_back
    record("exception", "SystemExit", describe(code), *fields)
    record_exception(sys.exc_info()[1], "context")


def leave_slice(status: object) -> None:
    """On the way out, jax.distributed waits for the other hosts, which are waiting for this one.

    So a host of a slice that has failed skips the handlers that were registered before now.
    """

    def leave() -> None:
        for finder in sys.meta_path:
            if isinstance(finder, ImportWatcher):
                finder.note_loaded()
        record("end")
        os._exit(status if isinstance(status, int) else 1)

    if status and "LASTGOOD_HOST_COUNT" in os.environ:
        atexit.register(leave)


def watch_endings() -> None:
    print_exception = sys.excepthook
    real_exit = sys.exit

    def excepthook(
        kind: "type[BaseException]", error: BaseException, stack: "TracebackType | None"
    ) -> None:
        record_exception(error)
        print_exception(kind, error, stack)
        leave_slice(1)

    # No hook sees a SystemExit, and its message is printed like any other line.
    def recording_exit(code: "Any" = None) -> "NoReturn":
        if is_message(code):
            record_exit(code, sys._getframe().f_back)
        # Only from the main file's own top level is it sure to end the process.
        if not (sys._getframe().f_back or sys._getframe()).f_back:
            leave_slice(code)
        real_exit(code)

    recording_exit.__module__ = "sys"
    recording_exit.__name__ = recording_exit.__qualname__ = "exit"
    sys.excepthook = excepthook
    sys.exit = recording_exit


def watch_files() -> None:
    """Note each file that is read, so that a bundle can take it."""
    seen: set[str] = set()
    skipped = (*SYSTEM_FOLDERS, os.path.join(sys.prefix, "lib"))
    # Taken now, since a case may mock them.
    absolute, decode, split = os.path.abspath, os.fsdecode, os.path.split

    def note(name: "Any", flags: int) -> None:
        path = decode(name)
        if is_installed(path) or len(seen) >= MOST_OPENED:
            return
        path = absolute(path)
        folder, file = split(path)
        if folder.endswith("/__pycache__"):  # Its source need not be opened at all.
            path = f"{split(folder)[0]}/{file.partition('.')[0]}.py"
        if path not in seen and not path.startswith(skipped):
            seen.add(path)
            if not flags & (os.O_WRONLY | os.O_TRUNC | os.O_EXCL):
                record("open", path)

    # Every id() comes here too, so the way out is short.
    def hook(event: str, arguments: "tuple[Any, ...]") -> None:
        if event in {"open", "import", "ctypes.dlopen"}:
            try:
                name = arguments[1 if event == "import" else 0]
                if name and name is not record_path and not isinstance(name, int):
                    note(name, arguments[2] if event == "open" else os.O_RDONLY)
            except Exception:
                return  # Or it would fail the case's own call.

    if hasattr(sys, "addaudithook"):
        sys.addaudithook(hook)


def watch_calls() -> None:
    """Note each function of an installed package when it first runs."""
    import threading

    seen: dict[int, object] = {}  # It keeps each alive, so that no other gets its id.

    def note(code: "Any") -> None:
        if code and id(code) not in seen:
            seen[id(code)] = code
            _, is_installed, path = code.co_filename.partition("/site-packages/")
            if is_installed:
                record("ran", f"{path}:{code.co_name}")

    def trace(frame: "FrameType", event: str, argument: object) -> None:
        code = frame.f_code
        note(code)
        # AutoGraph and TorchScript ask for a function's source, and run that in its place.
        if code.co_name == "findsource" and frame.f_globals.get("__name__") == "inspect":
            subject = frame.f_locals.get("object")
            note(subject.__code__ if isinstance(subject, type(note)) else None)

    threading.settrace(trace)
    sys.settrace(trace)


def record_compiling(seconds: float) -> None:
    """The clock ticks in hundredths, so most files take no time, and yet the sum is fair."""
    if seconds > 0:
        record("compiled", f"{seconds:.2f}")


def keep_bytecode() -> None:
    cache = os.environ.get("LASTGOOD_BYTECODE")
    if cache:
        import _lastgood_bytecode as bytecode

        folders = (os.path.join(cache, ""), os.path.join(os.path.realpath(cache), ""))
        bytecode.keep_below(folders, os.path.join(cache, "bytecode"), record_compiling)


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
    if "LASTGOOD_OPENED" in os.environ:
        watch_files()
    if "LASTGOOD_TRACE" in os.environ:
        watch_calls()
    keep_bytecode()
    if "LASTGOOD_TESTS" in os.environ:
        offer_plugin()
    if "LASTGOOD_WORK" in os.environ:
        import _lastgood_work

        _lastgood_work.report_at_end()
