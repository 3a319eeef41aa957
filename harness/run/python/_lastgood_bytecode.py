"""Keep the bytecode of installed files in one store, by their content.

So a file is compiled once, whichever environments and releases hold it, and PYTHONDONTWRITEBYTECODE
can protect every other folder. An entry ends in a checksum of itself: one that was cut short or
garbled is compiled again. The modules that start a run get none, as nothing could check it.

Like the recorder, this imports only what the interpreter has built in.
"""

import _frozen_importlib_external as importing
import _imp
import _thread
import _warnings
import marshal
import posix
import sys

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable
    from types import CodeType
    from typing import Any

CHECKSUM_SIZE = 8
# Patch releases share a magic number, and may yet compile differently.
COMPILER = _imp.source_hash(0, f"{sys.version} {sys.flags.optimize}".encode())
KEY = int.from_bytes(COMPILER, "little", signed=True)


def checksum(data: bytes) -> bytes:
    return _imp.source_hash(0, data)


def locate(store: str, source: bytes) -> str:
    digest = _imp.source_hash(KEY, source).hex()
    return f"{store}/{digest[:2]}/{digest[2:]}-{len(source)}"


def load(entry: str, path: str) -> "CodeType | None":
    try:
        data = importing.FileLoader.get_data(importing.SourcelessFileLoader("", entry), entry)
    except OSError:
        return None
    if checksum(data[:-CHECKSUM_SIZE]) != data[-CHECKSUM_SIZE:]:
        return None
    code: CodeType = marshal.loads(data)
    _imp._fix_co_filename(code, path)  # type: ignore[attr-defined]
    return code


def save(entry: str, code: "CodeType") -> None:
    """Write it whole or not at all. Python's own writer may keep what a full disk cut short."""
    data = marshal.dumps(code)
    data += checksum(data)
    # Through posix, since a case may have put mocks into os.
    draft = f"{entry}.{posix.urandom(8).hex()}"
    importing.SourceFileLoader("", entry).set_data(draft, data)
    try:
        if posix.stat(draft).st_size == len(data):
            posix.replace(draft, entry)
        else:
            posix.unlink(draft)
    except OSError:
        pass  # The next run tries again.


class ThisThread:
    """In a warnings filter, it matches any module, but only for the thread that made it."""

    def __init__(self) -> None:
        self.thread = _thread.get_ident()

    def match(self, _module: str) -> bool:
        return _thread.get_ident() == self.thread


def compile_unless_it_warns(make: "Callable[[], CodeType]") -> "CodeType | None":
    """A kept file could not warn, so under `-W error` it would pass where a new one fails."""
    filters: list[Any] = getattr(sys.modules.get("warnings"), "filters", _warnings.filters)
    strict = ("error", None, Warning, ThisThread(), 0)
    filters.insert(0, strict)
    try:
        return make()
    except (SyntaxError, Warning):
        return None
    finally:
        if strict in filters:
            filters.remove(strict)


def keep_below(folders: "tuple[str, ...]", store: str, spend: "Callable[[float], None]") -> None:
    """`spend` is told the seconds that went to a file which the store did not have."""
    loader: Any = importing.SourceFileLoader
    compile_source = loader.source_to_code
    read = loader.get_data

    def get_data(self: "Any", path: "Any") -> bytes:
        # Environments change in place, and two releases of a file can agree in size and time.
        is_ours = isinstance(path, str) and path.endswith(".pyc") and path.startswith(folders)
        if is_ours and "/__pycache__/" in path:
            raise OSError(f"{path} may be stale")  # Python takes that for a missing file.
        data: bytes = read(self, path)
        return data

    def source_to_code(
        self: "Any", data: "Any", path: "Any", *args: "Any", **options: "Any"
    ) -> "CodeType":
        ordinary = type(self) is loader and isinstance(data, bytes) and not options
        is_kept = ordinary and isinstance(path, str) and path.startswith(folders)

        def make() -> "CodeType":
            code: CodeType = compile_source(self, data, path, *args, **options)
            return code

        if not is_kept:
            return make()
        entry = locate(store, data)
        code = load(entry, path)
        if code is not None:
            return code
        start = posix.times().elapsed
        code = compile_unless_it_warns(make)
        if code is not None:
            save(entry, code)
        code = code or make()
        spend(posix.times().elapsed - start)
        return code

    loader.get_data = get_data
    loader.source_to_code = source_to_code
