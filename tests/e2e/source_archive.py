"""A source archive for the test indexes, whose build hands over a ready wheel."""

import io
import tarfile

PROJECT = '[build-system]\nrequires = {requires}\nbuild-backend = "backend"\nbackend-path = ["."]\n'
BACKEND = """\
import shutil
{build}
def build_wheel(folder, *_):
    shutil.copy({filename!r}, folder)
    return {filename!r}
"""


def source_archive(stem, filename, wheel, build="", requires=()):
    """`build` is a statement that the build runs first, and `requires` what it needs for that."""
    files = {
        "pyproject.toml": PROJECT.format(requires=list(requires)).encode(),
        "backend.py": BACKEND.format(build=build, filename=filename).encode(),
        filename: wheel,
    }
    buffer = io.BytesIO()
    with tarfile.open(fileobj=buffer, mode="w:gz") as archive:
        for path, content in files.items():
            member = tarfile.TarInfo(f"{stem}/{path}")
            member.size = len(content)
            archive.addfile(member, io.BytesIO(content))
    return buffer.getvalue()
