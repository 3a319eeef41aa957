"""Write bytecode where it is wanted, while PYTHONDONTWRITEBYTECODE protects all other folders.

It is checked by hash: environments change in place, and two releases of a file can agree in size
and time. It ends in a checksum of itself, which Python ignores: a file that was cut short or
garbled is compiled again. The modules that start a run get none, as nothing could check it.

Like the recorder, this imports only what the interpreter has built in.
"""

import _frozen_importlib_external as importing
import _imp
import marshal
import posix

TYPE_CHECKING = False
if TYPE_CHECKING:
    from types import CodeType
    from typing import Any

CHECKED_HASH_FLAGS = b"\x03\0\0\0"  # PEP 552
CHECKSUM_SIZE = 8


def checksum(data: bytes) -> bytes:
    return _imp.source_hash(0, data)


def store(path: str, source: bytes, code: "CodeType") -> None:
    """Write it whole or not at all. Python's own writer may keep what a full disk cut short."""
    magic = importing.MAGIC_NUMBER
    digest = _imp.source_hash(int.from_bytes(magic, "little"), source)
    data = magic + CHECKED_HASH_FLAGS + digest + marshal.dumps(code)
    data += checksum(data)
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


def keep_below(folders: "tuple[str, ...]") -> None:
    loader: Any = importing.SourceFileLoader
    compile_source = loader.source_to_code
    read = loader.get_data

    def get_data(self: "Any", path: "Any") -> bytes:
        data: bytes = read(self, path)
        is_kept = isinstance(path, str) and path.endswith(".pyc") and path.startswith(folders)
        is_checked = is_kept and "/__pycache__/" in path
        if is_checked and checksum(data[:-CHECKSUM_SIZE]) != data[-CHECKSUM_SIZE:]:
            raise OSError(f"{path} is damaged")  # Python takes that for a missing file.
        return data

    def source_to_code(
        self: "Any", data: "Any", path: "Any", *args: "Any", **options: "Any"
    ) -> "CodeType":
        code: CodeType = compile_source(self, data, path, *args, **options)
        ordinary = type(self) is loader and isinstance(data, bytes) and not options
        if ordinary and isinstance(path, str) and path.startswith(folders):
            store(path, data, code)
        return code

    loader.get_data = get_data
    loader.source_to_code = source_to_code
