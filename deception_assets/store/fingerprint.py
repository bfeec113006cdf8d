"""Code versions, derived from the source of what a function really runs.

A trace starts at one top-level definition and follows every name it uses, across the package.
It hashes syntax trees without docstrings or annotations, so comments and formatting don't count.
"""

import ast
import os
from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property, lru_cache
from pathlib import Path

from deception_assets.errors import DeceptionError
from deception_assets.store.files import stamp
from deception_assets.store.manifest import digest

ROOT = Path(__file__).resolve().parent.parent
PACKAGE = ROOT.name
# Settings count by their values, and the other two only carry data and errors to and fro.
NOT_MATH = (f"{PACKAGE}.settings", f"{PACKAGE}.errors", f"{PACKAGE}.store")
LOOSE = "<statements>"  # top-level code that binds no name could affect anything in its module


@dataclass(frozen=True)
class Trace:
    hashes: dict[str, str]  # by module or file
    attributes: frozenset[tuple[str, str]]  # each `owner.attribute` that the code reads


class Code:
    """The package's files at one moment."""

    def __init__(self, files: dict[str, bytes]) -> None:
        self._files = files
        self._modules = {
            f"{PACKAGE}/{name[:-3]}".removesuffix("/__init__").replace("/", "."): content
            for name, content in self._files.items()
            if name.endswith(".py")
        }
        self._traces: dict[tuple[str, ...], Trace] = {}

    @staticmethod
    def on_disk() -> "Code":
        """The files as they are now. Traces are kept for as long as none of them changes."""
        stamps = []
        for folder, inner, names in os.walk(ROOT):
            inner[:] = [name for name in inner if name != "__pycache__"]
            # Editors' hidden and backup files come and go.
            paths = (f"{folder}/{n}" for n in names if not n.startswith(".") and n[-1] not in "~#")
            stamps += [(path, stamp(path)) for path in paths]
        return _read(tuple(stamps))

    def trace(self, module: str, name: str, files: Sequence[str] = ()) -> Trace:
        """What a top-level definition runs, and the package's files that match `files`."""
        if (module, name, *files) not in self._traces:
            trace = self._trace(module, name)
            others = {
                path: digest(content.hex())
                for path, content in self._files.items()
                if any(Path(path).match(pattern) for pattern in files)
            }
            self._traces[module, name, *files] = Trace(trace.hashes | others, trace.attributes)
        return self._traces[module, name, *files]

    def _trace(self, module: str, name: str) -> Trace:
        texts: dict[str, dict[str, list[str]]] = defaultdict(dict)
        attributes: set[tuple[str, str]] = set()
        todo = [(module, name)]
        while todo:
            module, name = todo.pop()
            if module not in self._modules or module.startswith(NOT_MATH) or name in texts[module]:
                continue
            try:
                definitions, imports = _index(self._modules[module])
            except SyntaxError as error:
                raise DeceptionError(
                    f"{module} has a syntax error on line {error.lineno}: {error.msg}."
                ) from None
            if name not in definitions and name not in imports:
                continue
            texts[module][name] = [d.text for d in definitions.get(name, [])]
            texts[module][name] += sorted(imports.get(name, []))
            todo.append((module, LOOSE))
            todo += [target.rpartition(".")[::2] for target in imports.get(name, [])]
            for definition in definitions.get(name, []):
                names, reads = definition.uses
                attributes |= reads
                todo += [(module, used) for used in names]
                todo += [(m, attr) for owner, attr in reads for m in imports.get(owner, [])]
        hashes = {m.removeprefix(f"{PACKAGE}."): digest(t) for m, t in texts.items() if t}
        return Trace(hashes, frozenset(attributes))


@lru_cache(maxsize=1)
def _read(stamps: tuple[tuple[str, object], ...]) -> Code:
    paths = (Path(path) for path, _ in stamps)
    return Code({path.relative_to(ROOT).as_posix(): path.read_bytes() for path in paths})


class _Definition:
    def __init__(self, node: ast.stmt) -> None:
        self._node = node

    @cached_property
    def _bare(self) -> list[ast.AST]:
        """Its nodes, the root first, once everything that isn't run is taken out."""
        root = self._node
        if isinstance(root, ast.FunctionDef):
            # The declaration names parents and checks. What counts of it is hashed by value.
            root.decorator_list = [
                d for d in root.decorator_list if not ast.unparse(d).startswith("artifact(")
            ]
        for node in list(ast.walk(root)):
            if isinstance(node, ast.FunctionDef | ast.ClassDef) and ast.get_docstring(node):
                node.body = node.body[1:] or [ast.Pass()]
            if isinstance(node, ast.FunctionDef):
                node.returns = None
                node.body = [n for n in node.body if not _is_import(n)]
            elif isinstance(node, ast.arg):
                node.annotation = None
        return list(ast.walk(root))

    @cached_property
    def text(self) -> str:
        return ast.unparse(self._bare[0])

    @cached_property
    def uses(self) -> tuple[set[str], set[tuple[str, str]]]:
        root, nodes = self._bare[0], self._bare
        names = {n.id for n in nodes if isinstance(n, ast.Name)}
        if isinstance(root, ast.FunctionDef):
            signature = list(ast.walk(root.args))
            names -= {n.arg for n in signature if isinstance(n, ast.arg)}
            names |= {n.id for n in signature if isinstance(n, ast.Name)}
        reads = {
            (getattr(n.value, "id", None) or getattr(n.value, "attr", ""), n.attr)
            for n in nodes
            if isinstance(n, ast.Attribute)
        }
        return names, reads


@lru_cache(maxsize=512)
def _index(source: bytes) -> tuple[dict[str, list[_Definition]], dict[str, set[str]]]:
    """A module's top-level statements by the names they bind, and its imports, lazy ones too."""
    tree = ast.parse(source)
    imports: dict[str, set[str]] = defaultdict(set)
    for node in _statements(tree.body):
        if isinstance(node, ast.Import | ast.ImportFrom):
            prefix = f"{node.module}." if isinstance(node, ast.ImportFrom) else ""
            for alias in node.names:
                imports[alias.asname or alias.name].add(prefix + alias.name)
    definitions: dict[str, list[_Definition]] = defaultdict(list)
    for node in tree.body:
        definition = _Definition(node)
        for name in _bound(node):
            definitions[name].append(definition)
    return dict(definitions), dict(imports)


def _statements(body: list[ast.stmt]) -> Iterator[ast.stmt]:
    for node in body:
        yield node
        for block in ("body", "orelse", "finalbody", "handlers", "cases"):
            yield from _statements(getattr(node, block, []))


def _bound(node: ast.stmt) -> list[str]:
    match node:
        case ast.FunctionDef() | ast.ClassDef():
            return [node.name]
        case ast.Assign() | ast.AnnAssign() | ast.AugAssign():
            targets = node.targets if isinstance(node, ast.Assign) else [node.target]
            return [n.id for t in targets for n in ast.walk(t) if isinstance(n, ast.Name)]
        case ast.Import() | ast.ImportFrom() | ast.Expr(value=ast.Constant()):
            return []
        case ast.If(test=ast.Name(id="TYPE_CHECKING")):
            return []
    stored = (n for n in ast.walk(node) if isinstance(n, ast.Name))
    return [LOOSE, *(n.id for n in stored if isinstance(n.ctx, ast.Store))]


def _is_import(node: ast.stmt) -> bool:
    return isinstance(node, ast.Import | ast.ImportFrom)


# What this process runs. Builds refuse to write once the files on disk say something else.
LOADED = Code.on_disk()
