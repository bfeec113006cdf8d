"""Code versions: hashes of the statements and data files that a function may use.

They are taken from syntax trees, so comments, docstrings, formatting and messages don't count, and
they are the same on every machine and in every Python.
"""

import re
from collections import defaultdict
from contextlib import suppress
from functools import cached_property, lru_cache
from hashlib import sha256
from pathlib import Path, PurePosixPath

from pydantic import BaseModel, ValidationError

from deception_assets.errors import DeceptionError
from deception_assets.loading import FILES, PACKAGE, ROOT, stamps
from deception_assets.store.manifest import digest
from deception_assets.store.reach import WHOLE, Package, mentions
from deception_assets.store.syntax import ANY_SETTING, Statement, index

# Names by which code can find the package's files, or read an attribute that a string names.
ANY_FILE = re.compile(
    r"__(file|path|spec)__|resources|^pkgutil|PackageLoader|loading\.(ROOT|FILES|texts_in)", re.M
)
ANY_ATTRIBUTE = re.compile(r"\.(getattr|attrgetter)$", re.M)

CACHE = ROOT / "__pycache__" / "traces.json"


class Trace(BaseModel):
    """What one function may run and read."""

    hashes: dict[str, str]  # by module or data file
    attributes: frozenset[str]  # every attribute that the code may read, of whatever object
    settings: frozenset[str]  # those of the attributes that it may read of the settings


class SavedTraces(BaseModel):
    files: str  # the hash of the files that were traced
    traces: dict[str, Trace]


class Code:
    """The package's files at one moment."""

    def __init__(self, files: dict[str, bytes], cache: Path | None = None) -> None:
        self.files, self._cache = files, cache

    @staticmethod
    def on_disk() -> "Code":
        """Return the files as they are now, which may be newer than what this process runs."""
        return _read(tuple(stamps().items()))

    def trace(self, module: str, qualified_name: str) -> Trace:
        """Hash what a function may run, and the data files that it may read."""
        traces, name = self._saved.traces, f"{module}:{qualified_name}"
        if name not in traces:
            traces[name] = self._trace(module, qualified_name)
            if self._cache:
                with suppress(OSError):
                    self._cache.parent.mkdir(exist_ok=True)
                    self._cache.write_text(self._saved.model_dump_json(), "utf-8")
        return traces[name]

    @cached_property
    def _saved(self) -> SavedTraces:
        """Load earlier traces of these files, which saves each command half a second."""
        files = digest({name: sha256(content).hexdigest() for name, content in self.files.items()})
        with suppress(OSError, ValidationError):  # it may be half written
            saved = self._cache and SavedTraces.model_validate_json(self._cache.read_bytes())
            if saved and saved.files == files:
                return saved
        return SavedTraces(files=files, traces={})

    @cached_property
    def _package(self) -> Package:
        modules = {}
        for file in sorted(name for name in self.files if name.endswith(".py")):
            path = f"{PACKAGE}/{file[:-3]}".replace("/", ".")
            name = path.removesuffix(".__init__")
            try:
                modules[name] = index(name, path.rpartition(".")[0], self.files[file])
            except SyntaxError as error:
                raise DeceptionError(
                    f"{name} has a syntax error on line {error.lineno}: {error.msg}."
                ) from None
        del modules[f"{PACKAGE}.loading"]  # it only watches the imports
        return Package(modules)

    def _trace(self, module: str, qualified_name: str) -> Trace:
        modules = self._package.modules
        if module not in modules:
            raise DeceptionError(f"{module} is outside {PACKAGE}, so its code can have no version.")
        keys, statements = self._package.reach(module, qualified_name)
        texts = defaultdict(list)
        # Code that reads what it catches could store a message, so there the wording counts.
        worded = any(statement.reads_messages for statement in statements)
        for each in sorted(statements, key=lambda each: (each.node.lineno, each.text)):
            texts[each.module].append(each.text_with_messages if worded else each.text)
        for path, name in sorted(keys):
            imports = modules[path].imports
            passed_on = imports.keys() if name == WHOLE else imports.keys() & {name}
            for alias in sorted(passed_on):
                texts[path].append(f"{alias} is {sorted(imports[alias])}")
        # A module that no name leads to has its effect only while something imports it.
        named = {path for each in statements for path in self._package.modules_named(each)}
        for path in texts.keys() - named - {module}:
            texts[path] += [name for name, other in modules.items() if path in other.imported]
        hashes = {path.removeprefix(f"{PACKAGE}."): digest(text) for path, text in texts.items()}
        dynamic = (each for each in statements if mentions(ANY_ATTRIBUTE, [each]))
        by_name = frozenset().union(*(each.strings for each in dynamic))
        attributes = by_name.union(*(each.words for each in statements))
        settings = frozenset().union(*(each.settings for each in statements))
        return Trace(
            hashes=dict(sorted(hashes.items())) | self._data_files(statements),
            attributes=attributes,
            settings=attributes if ANY_SETTING in settings or "settings" in by_name else settings,
        )

    def _data_files(self, statements: set[Statement]) -> dict[str, str]:
        """Hash the data files that the statements may read.

        Those are the files that they name. If they locate the package's folder, they may read any
        file, except those inside subpackages that they neither run nor name.
        """
        data = [PurePosixPath(name) for name in sorted(self.files) if not name.endswith(".py")]
        named = {
            part for s in statements for text in s.strings for part in re.split(r"[/\\]", text)
        }
        locates_files = mentions(ANY_FILE, statements)
        near = named | {part for statement in statements for part in statement.module.split(".")}

        def counts(file: PurePosixPath) -> bool:
            unrelated = f"{file.parts[0]}/__init__.py" in self.files and file.parts[0] not in near
            return file.name in named or (locates_files and not unrelated)

        return {str(file): _hash(self.files[str(file)]) for file in data if counts(file)}


def _hash(content: bytes) -> str:
    """Hash a file. Line endings don't count, since git may check text out with either."""
    return sha256(content if b"\0" in content else content.replace(b"\r\n", b"\n")).hexdigest()[:16]


@lru_cache(maxsize=1)
def _read(stamped: tuple[tuple[str, object], ...]) -> Code:
    files = {name: (ROOT / name).read_bytes() for name, _ in stamped}
    # The edit may be to the tracer itself, so this process saves no traces of other files.
    return LOADED if files == FILES else Code(files)


LOADED = Code(FILES, CACHE)  # what this process runs
