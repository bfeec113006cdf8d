"""What each top-level statement of a module reads, and what it may change.

Names are given in full, as in `package.module.NAME.attribute`, however they were imported.
"""

import ast
import re
from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field
from functools import cached_property, lru_cache
from importlib.util import resolve_name
from typing import Any

from deception_assets.loading import PACKAGE
from deception_assets.store.messages import reads_messages, remove_messages

Function = ast.FunctionDef | ast.AsyncFunctionDef
MUTATORS = frozenset({
    "add", "append", "clear", "discard", "extend", "fill", "insert", "pop", "popitem", "register",
    "remove", "reverse", "setdefault", "update", "__setitem__", "__setattr__",
})  # fmt: skip
SETTERS = frozenset({"setattr", "delattr", "setitem"})  # these change their first argument
# Decorators that are known to pay no heed to annotations.
PLAIN = frozenset({
    "artifact", "cache", "cached_property", "classmethod", "contextmanager", "jit", "lru_cache",
    "njit", "property", "staticmethod",
})  # fmt: skip
REGISTERS = re.compile("register|overload")  # decorators that hand a function to another library
ANY_SETTING = "*"  # the settings are handed on whole, so any of them may be read


@dataclass
class Uses:
    """Names, by how they are used."""

    reads: set[str] = field(default_factory=set)
    writes: set[str] = field(default_factory=set)  # assigned to, or changed in place
    calls: set[str] = field(default_factory=set)
    passes: set[str] = field(default_factory=set)  # given to a function on import
    handles: set[str] = field(default_factory=set)  # used on import, for the effect alone
    extends: set[str] = field(default_factory=set)
    renames: set[str] = field(default_factory=set)  # given another name at the top level

    def absorb(self, other: "Uses", translate: Callable[[str], Iterable[str]]) -> None:
        for use, names in vars(other).items():
            getattr(self, use).update(*map(translate, filter(None, names)))


@dataclass(eq=False)
class Statement:
    """One top-level statement of a module."""

    module: str
    node: ast.stmt
    uses: Uses = field(default_factory=Uses)
    binds: set[str] = field(default_factory=set)
    alters: set[str] = field(default_factory=set)  # its functions that change an argument
    words: set[str] = field(default_factory=set)  # attributes, and the functions that it defines
    strings: set[str] = field(default_factory=set)
    settings: set[str] = field(default_factory=set)  # each `x` of `.settings.x`, or `ANY_SETTING`
    messages: list[ast.expr] = field(default_factory=list)  # taken out of `node`
    is_effect: bool = False  # it does more than define names
    declaration: "Statement | None" = None  # an `@artifact(...)`, which is kept apart

    @cached_property
    def text(self) -> str:
        """What it does, as text that comments, formatting and messages don't change."""
        return _as_text([self.node, sorted(self.uses.reads)])

    @cached_property
    def text_with_messages(self) -> str:
        return self.text + _as_text(self.messages)

    @cached_property
    def reads_messages(self) -> bool:
        return reads_messages(self.node)

    @cached_property
    def vocabulary(self) -> str:
        """The names and attributes that it reads, one to a line, for a pattern to search."""
        return "\n".join([*self.uses.reads, *self.words])

    @cached_property
    def is_constant(self) -> bool:
        parts = ast.walk(getattr(self.node, "value", None) or self.node)
        frozen = ast.Constant | ast.Tuple | ast.UnaryOp | ast.BinOp | ast.Load
        return all(isinstance(part, frozen | ast.operator | ast.unaryop) for part in parts)


@dataclass
class Module:
    statements: list[Statement]
    definitions: dict[str, list[Statement]]
    imports: dict[str, set[str]]  # at the top level, by the name that they bind
    imported: set[str]  # everything that it imports, inside functions too


@lru_cache(maxsize=1024)
def index(module: str, package: str, source: bytes) -> Module:
    """Parse a module, and note what each of its statements defines and uses."""
    body = [node for node in ast.parse(source).body if not _is_docstring(node)]
    reader = _Reader(module, package)
    statements = [s for node in body for s in reader.read(node)]
    definitions = defaultdict(list)
    for statement in statements:
        for name in statement.binds:
            definitions[name].append(statement)

    def in_full(name: str) -> Iterator[str]:
        first, dot, rest = name.partition(".")
        yield from (target + dot + rest for target in reader.imports.get(first, ()))
        if not first:
            yield rest
        elif first in definitions or first not in reader.imports:
            yield from (f"{origin}.{name}" for origin in (module, *reader.imports.get("*", ())))

    for each in (*statements, *(s.declaration for s in statements if s.declaration)):
        written, each.uses = each.uses, Uses()
        each.uses.absorb(written, in_full)
    return Module(statements, dict(definitions), dict(reader.imports), reader.imported)


@dataclass
class _Scope:
    """Names as they are written. One that starts with a dot is already in full."""

    bound: set[str] = field(default_factory=set)
    shared: set[str] = field(default_factory=set)  # declared `global`
    imports: dict[str, set[str]] = field(default_factory=lambda: defaultdict(set))
    aliases: dict[str, set[str]] = field(default_factory=lambda: defaultdict(set))
    uses: Uses = field(default_factory=Uses)

    def outside(self, name: str) -> Iterator[str]:
        """Yield what a name means in the enclosing scope. A local variable means nothing there."""
        first, dot, rest = name.partition(".")
        yield from (f".{target}{dot}{rest}" for target in self.imports.get(first, ()))
        if first in self.shared or not (first in self.bound or first in self.imports):
            yield name


class _Reader(ast.NodeVisitor):
    """Notes what each statement uses, and removes its docstrings and plain annotations."""

    def __init__(self, module: str, package: str) -> None:
        self.module, self.package = module, package
        self.imports: dict[str, set[str]] = defaultdict(set)
        self.imported: set[str] = set()

    def read(self, node: ast.stmt) -> Iterator[Statement]:
        declaration = None
        if isinstance(node, Function):
            for call in [d for d in node.decorator_list if _name(d, calls=True) == "artifact"]:
                node.decorator_list.remove(call)
                (declaration,) = self.read(ast.copy_location(ast.Expr(call), call))
        self.statement = statement = Statement(self.module, node, declaration=declaration)
        self.scope = scope = _Scope(imports=self.imports, uses=statement.uses)
        self.on_import = True
        self.visit(node)
        statement.messages = remove_messages(node, self.imported)
        statement.binds |= scope.bound
        scope.uses.renames.update(*scope.aliases.values())
        match node:
            case ast.Import() | ast.ImportFrom():
                return
            case ast.If(test=test, orelse=[]) if _name(test).endswith("TYPE_CHECKING"):
                return
            case ast.FunctionDef() | ast.AsyncFunctionDef() | ast.ClassDef():
                pass
            case ast.Assign() | ast.AnnAssign() if statement.binds:
                pass
            case _:
                statement.is_effect = True
                scope.uses.handles |= scope.uses.reads
        yield statement

    @contextmanager
    def _inner(self, parameters: ast.arguments | None = None, name: str = "") -> Iterator[None]:
        outer, on_import = self.scope, self.on_import
        given = [a for a in ast.walk(parameters) if isinstance(a, ast.arg)] if parameters else []
        self.scope = inner = _Scope(bound={a.arg for a in given})
        self.on_import &= parameters is None
        yield
        self.scope, self.on_import = outer, on_import
        changed = {written.partition(".")[0] for written in inner.uses.writes}
        if name != "__init__" and changed & {a.arg for a in given}:
            self.statement.alters.add(name)
        inner.uses.writes.update(inner.shared, *(inner.aliases[local] for local in changed))
        self.statement.binds |= inner.shared
        outer.uses.absorb(inner.uses, inner.outside)

    def _visit_all(self, nodes: Iterable[ast.AST | None]) -> None:
        for node in filter(None, nodes):
            self.visit(node)

    def _define(self, node: Function | ast.ClassDef) -> None:
        self.scope.bound.add(node.name)
        self.statement.words.add(node.name)
        node.body = [part for part in node.body if not _is_docstring(part)] or [ast.Pass()]
        self._visit_all(node.decorator_list)
        if self.on_import:
            for decorator in node.decorator_list:
                self.scope.uses.handles.update(map(_name, ast.walk(decorator)))
                self.statement.is_effect |= bool(REGISTERS.search(_name(decorator, calls=True)))

    def visit_FunctionDef(self, node: Function) -> None:
        self._define(node)
        if {_name(d, calls=True).rpartition(".")[2] for d in node.decorator_list} <= PLAIN:
            node.returns = None
            for part in ast.walk(node.args):
                if isinstance(part, ast.arg):
                    part.annotation = None
        self._visit_all([node.args, node.returns])
        with self._inner(node.args, node.name):
            self._visit_all(node.body)

    visit_AsyncFunctionDef = visit_FunctionDef

    def visit_Lambda(self, node: ast.Lambda) -> None:
        self.visit(node.args)
        with self._inner(node.args):
            self.visit(node.body)

    def visit_ClassDef(self, node: ast.ClassDef) -> None:
        self._define(node)
        self.scope.uses.extends.update(map(_name, node.bases))
        self.statement.words |= {keyword.arg or "" for keyword in node.keywords}
        bound = set(self.scope.bound)  # a class's names hide nothing from its methods
        self._visit_all([*node.bases, *node.keywords])
        for part in node.body:  # a field's annotation is read by dataclasses and pydantic
            (self.generic_visit if isinstance(part, ast.AnnAssign) else self.visit)(part)
        self.scope.bound = bound

    def visit_ListComp(self, node: Any) -> None:
        self.visit(node.generators[0].iter)
        with self._inner():
            self.generic_visit(node)

    visit_SetComp = visit_DictComp = visit_GeneratorExp = visit_ListComp

    def visit_Import(self, node: ast.Import) -> None:
        for alias in node.names:
            target = alias.name if alias.asname else alias.name.partition(".")[0]
            self.scope.imports[alias.asname or target].add(target)
            self.imported.add(alias.name)

    def visit_ImportFrom(self, node: ast.ImportFrom) -> None:
        origin = resolve_name("." * node.level + (node.module or ""), self.package)
        for alias in node.names:
            target = origin if alias.name == "*" else f"{origin}.{alias.name}"
            self.scope.imports[alias.asname or alias.name].add(target)
            self.imported |= {origin, target}

    def visit_Global(self, node: ast.Global) -> None:
        self.scope.shared.update(node.names)

    def visit_Assign(self, node: ast.Assign) -> None:
        for target in node.targets:
            if isinstance(target, ast.Name) and (original := _name(node.value)):
                self.scope.aliases[target.id].add(original)
        self.generic_visit(node)

    def visit_AnnAssign(self, node: ast.AnnAssign) -> None:
        node.annotation = ast.Constant(None)
        self.generic_visit(node)

    def visit_AugAssign(self, node: ast.AugAssign) -> None:
        if self.on_import and isinstance(node.target, ast.Name):
            self.scope.uses.reads.add(node.target.id)
        self.generic_visit(node)

    def visit_Name(self, node: ast.Name) -> None:
        (self.scope.uses.reads if isinstance(node.ctx, ast.Load) else self.scope.bound).add(node.id)

    def visit_Attribute(self, node: ast.Attribute) -> None:
        self._note_assignment(node)
        owner: Any = node
        following = ANY_SETTING
        while isinstance(owner, ast.Attribute):
            self.statement.words.add(owner.attr)
            if owner.attr == "settings":
                self.statement.settings.add(following)
            owner, following = owner.value, owner.attr
        if isinstance(owner, ast.Name):
            self.scope.uses.reads.add(_name(node))
        else:
            self.visit(owner)

    def visit_Subscript(self, node: ast.Subscript) -> None:
        self._note_assignment(node)
        self.generic_visit(node)

    def _note_assignment(self, node: ast.Attribute | ast.Subscript) -> None:
        if not isinstance(node.ctx, ast.Load):
            self.scope.uses.writes.add(_name(node, calls=True))

    def visit_Call(self, node: ast.Call) -> None:
        uses, given = self.scope.uses, [*node.args, *(keyword.value for keyword in node.keywords)]
        called = getattr(node.func, "attr", None) or _name(node.func)
        uses.calls.add(_name(node.func))
        if isinstance(node.func, ast.Attribute) and called in MUTATORS:
            uses.writes.add(_name(node.func.value))
        if called in SETTERS:
            uses.writes.update(_name(first, calls=True) for first in given[:1])
        if self.on_import:  # later, arrays are handed to kernels that fill others in place
            uses.passes.update(map(_name, given))
        if called in ("globals", "vars", "locals") and not given:
            uses.reads.add(f".{self.module}")
        self.generic_visit(node)

    def visit_Constant(self, node: ast.Constant) -> None:
        if isinstance(node.value, str):
            self.statement.strings.add(node.value)
            if node.value.startswith(f"{PACKAGE}."):  # as for `import_module`
                self.scope.uses.reads.add(f".{node.value}")

    def visit_MatchClass(self, node: ast.MatchClass) -> None:
        self.statement.words.update(node.kwd_attrs)
        if "settings" in node.kwd_attrs:
            self.statement.settings.add(ANY_SETTING)
        self.generic_visit(node)


def _name(node: ast.AST, calls: bool = False) -> str:
    """Return the dotted name that an expression starts with, if any: `a.b` for `a.b[0].c`."""
    path: list[str] = []
    while not isinstance(node, ast.Name):
        if isinstance(node, ast.Attribute):
            path, node = [node.attr, *path], node.value
        elif isinstance(node, ast.Subscript):
            node, path = node.value, []
        elif isinstance(node, ast.Call) and calls:
            node, path = node.func, []
        else:
            return ""
    return ".".join([node.id, *path])


def _is_docstring(node: ast.stmt) -> bool:
    return isinstance(node, ast.Expr) and isinstance(node.value, ast.Constant)


def _as_text(node: object) -> str:
    """Write a tree as text that, unlike `ast.dump`'s, is the same in every Python."""
    if isinstance(node, ast.Constant):
        return ascii(node.value)
    if isinstance(node, ast.JoinedStr):
        return "f" + _as_text([part for part in node.values if getattr(part, "value", None) != ""])
    if isinstance(node, ast.AST):
        parts = (f"{k}={_as_text(v)}" for k, v in ast.iter_fields(node) if v and k != "ctx")
        return f"{type(node).__name__}({','.join(parts)})"
    return f"[{','.join(map(_as_text, node))}]" if isinstance(node, list) else ascii(node)
