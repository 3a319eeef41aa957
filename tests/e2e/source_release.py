"""A release that has no wheel on the index, and so must be built."""

from dataclasses import dataclass, field
from datetime import date
from functools import cached_property

from conftest import Release
from source_archive import source_archive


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
        """What the index serves in place of one."""
        built = Release(self.module, self.version, self.uploaded, requires=self.requires)
        stem = f"{self.module}-{self.version}"
        return source_archive(stem, built.filename, built.wheel, self.build, self.build_requires)


class OldWheel(Release):
    """For a Python that nobody has."""

    @property
    def filename(self):
        return f"{self.module}-{self.version}-cp27-none-any.whl"
