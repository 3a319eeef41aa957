"""Write bytecode where it is wanted, while PYTHONDONTWRITEBYTECODE protects all other folders.

It is checked by hash: environments change in place, and two releases of a file can agree in size
and time. Like the recorder, this imports only what the interpreter has built in.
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


def store(path: str, source: bytes, code: "CodeType") -> None:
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


def keep_own(path: str) -> None:
    """Spare later runs from compiling a file of ours."""
    try:
        with open(path, "rb") as file:
            source = file.read()
    except OSError:
        return  # The next run has it written again.
    store(path, source, compile(source, path, "exec", dont_inherit=True))


def keep_below(folders: "tuple[str, ...]") -> None:
    loader: Any = importing.SourceFileLoader
    compile_source = loader.source_to_code

    def source_to_code(
        self: "Any", data: "Any", path: "Any", *args: "Any", **options: "Any"
    ) -> "CodeType":
        code: CodeType = compile_source(self, data, path, *args, **options)
        ordinary = type(self) is loader and isinstance(data, bytes) and not options
        if ordinary and isinstance(path, str) and path.startswith(folders):
            store(path, data, code)
        return code

    loader.source_to_code = source_to_code
