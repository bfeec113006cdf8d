"""Keep the source of each module as it was imported, so that a build knows what really ran."""

import sys
import zlib
from collections.abc import Sequence
from importlib.machinery import ModuleSpec, PathFinder, SourceFileLoader
from pathlib import Path
from types import CodeType

ROOT = Path(__file__).resolve().parent
PACKAGE = ROOT.name
IMPORTED: dict[str, bytes] = {}  # by the file's path in the package


class _Loader(SourceFileLoader):
    def get_code(self, fullname: str) -> CodeType | None:
        file = fullname.partition(".")[2].replace(".", "/")
        file += "/__init__.py" if self.is_package(fullname) else ".py"
        self._source = IMPORTED[file] = super().get_data(self.path)
        return super().get_code(fullname)

    def get_data(self, path: str) -> bytes:
        return self._source if path == self.path else super().get_data(path)

    def path_stats(self, path: str) -> dict[str, int]:
        """Python trusts bytecode by its source's time in seconds, which misses a quick edit."""
        return {"mtime": zlib.crc32(self._source), "size": len(self._source)}


class _Finder:
    def find_spec(
        self, name: str, path: Sequence[str] | None, _: object = None
    ) -> ModuleSpec | None:
        spec = PathFinder.find_spec(name, path) if name.startswith(f"{PACKAGE}.") else None
        if spec and isinstance(spec.loader, SourceFileLoader):
            spec.loader = _Loader(name, spec.loader.path)
        return spec


def watch() -> None:
    sys.meta_path.insert(0, _Finder())
