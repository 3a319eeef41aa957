"""A release that has no wheel on the index, and so must be built."""

import io
import tarfile
from dataclasses import dataclass, field
from datetime import date
from functools import cached_property

from conftest import Release


@dataclass
class SourceRelease(Release):
    uploaded: date = date(2021, 1, 1)
    build_requires: list[str] = field(default_factory=list)
    build: str = ""  # a statement run by its build

    @property
    def filename(self) -> str:
        return f"{self.module}-{self.version}.tar.gz"

    @cached_property
    def wheel(self) -> bytes:
        """What the index serves: an archive whose build hands over a ready wheel."""
        built = Release(self.module, self.version, self.uploaded, requires=self.requires)
        backend = (
            f"import shutil\n{self.build}\n"
            f"def build_wheel(to, *_): shutil.copy({built.filename!r}, to); "
            f"return {built.filename!r}\n"
        )
        project = (
            f"[build-system]\nrequires = {self.build_requires}\n"
            'build-backend = "backend"\nbackend-path = ["."]\n'
        )
        files = {"backend.py": backend.encode(), "pyproject.toml": project.encode()}
        source = io.BytesIO()
        with tarfile.open(fileobj=source, mode="w:gz") as archive:
            for name, content in (files | {built.filename: built.wheel}).items():
                member = tarfile.TarInfo(f"{self.module}-{self.version}/{name}")
                member.size = len(content)
                archive.addfile(member, io.BytesIO(content))
        return source.getvalue()
