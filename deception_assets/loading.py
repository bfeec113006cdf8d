"""Run one version of the code for the life of a process.

Much of the package is imported lazily, perhaps long after someone has edited it. So its files are
read once, when it is first imported, and every module is loaded from that copy.
"""

import os
import re
import sys
import zlib
from collections.abc import Sequence
from contextlib import suppress
from functools import cache
from importlib.machinery import ModuleSpec, SourceFileLoader
from importlib.util import spec_from_file_location
from pathlib import Path
from tempfile import TemporaryDirectory, TemporaryFile
from types import ModuleType
from typing import Any

from deception_assets.errors import DeceptionError

ROOT = Path(__file__).resolve().parent
PACKAGE = ROOT.name
RESTART = "changed after this process started. Run it again, and restart any workers."

Stamp = tuple[int, ...]


def stamp(path: str) -> Stamp:
    """Return something that changes whenever the file does, and so can key a cache."""
    stat = os.stat(path)  # noqa: PTH116 - called for thousands of dates, and Path is slow
    return stat.st_ino, stat.st_size, stat.st_mtime_ns, stat.st_ctime_ns


def stamps() -> dict[str, Stamp]:
    """Stamp each of the package's files as it is now, by its path in the package."""
    found = {}
    for folder, inner, names in os.walk(ROOT):
        inner[:] = [name for name in inner if name != "__pycache__" and name[0] != "."]
        inside = Path(folder).relative_to(ROOT).parts
        # Editors' hidden and backup files come and go.
        for name in (n for n in names if not n.startswith(".") and n[-1] not in "~#"):
            with suppress(FileNotFoundError):
                found["/".join([*inside, name])] = stamp(f"{folder}/{name}")
    return found


STAMPS = stamps()
FILES = {name: (ROOT / name).read_bytes() for name in STAMPS}


def is_touched(file: str) -> bool:
    """Tell whether a file has been written since the start, even if that edit was undone."""
    return not (ROOT / file).exists() or stamp(f"{ROOT}/{file}") != STAMPS.get(file)


def texts_in(folder: str) -> dict[str, str]:
    """Return the text files under a folder of the package as they were at the start, by path."""
    inside = (name for name in FILES if name.startswith(f"{folder}/"))
    return {name.removeprefix(f"{folder}/"): FILES[name].decode() for name in inside}


class _Loader(SourceFileLoader):
    def __init__(self, name: str, file: str) -> None:
        super().__init__(name, str(ROOT / file))
        self.file = file

    def get_data(self, path: str) -> bytes:
        return FILES[self.file] if path == self.path else super().get_data(path)

    def path_stats(self, path: str) -> dict[str, int]:
        """Key the bytecode by the source's content, since its time misses a quick edit."""
        return {"mtime": zlib.crc32(FILES[self.file]), "size": len(FILES[self.file])}

    def exec_module(self, module: ModuleType) -> None:
        """Run the module. If numba's usual cache won't do for it, use a private one from now on.

        Numba keys its cache by the file on disk, so after an edit the old code would get the new
        code's kernels, or leave its own under the new key. It also fails with nowhere to write.
        """
        if not re.search(rb"^(from|import) numba\b", FILES[self.file], re.M):
            return super().exec_module(module)
        import numba

        config: Any = numba.config  # its names are made when it is imported
        touched = is_touched(self.file)
        if touched or not (config.CACHE_DIR or _can_cache(ROOT / self.file)):
            config.CACHE_DIR = _private_cache().name
        super().exec_module(module)
        if is_touched(self.file) != touched:
            raise DeceptionError(f"{self.file} {RESTART}")


def _can_cache(source: Path) -> bool:
    """Tell whether numba can write beside the source, or else in the user's home."""
    for folder in (source.with_name("__pycache__"), Path("~/.cache").expanduser()):
        with suppress(OSError):
            folder.mkdir(exist_ok=True)
            TemporaryFile(dir=folder).close()
            return True
    return False


@cache
def _private_cache() -> TemporaryDirectory[str]:
    return TemporaryDirectory(prefix="deception-numba-")


class _Finder:
    def find_spec(self, name: str, _: Sequence[str] | None, __: object = None) -> ModuleSpec | None:
        if not name.startswith(f"{PACKAGE}."):
            return None
        path = name.partition(".")[2].replace(".", "/")
        for file in (f"{path}/__init__.py", f"{path}.py"):
            if file in FILES:
                return spec_from_file_location(name, ROOT / file, loader=_Loader(name, file))
            if (ROOT / file).exists():
                raise DeceptionError(f"{file} {RESTART}")
        return None


def pin_source() -> None:
    """From now on, load the package's modules from `FILES`."""
    sys.meta_path.insert(0, _Finder())
