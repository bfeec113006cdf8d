"""What each build really runs, watched as it runs. Owes nothing to store/fingerprint.py."""

import ast
import sys
import threading
from collections import defaultdict
from contextlib import contextmanager
from functools import cache
from pathlib import Path
from types import CodeType, ModuleType
from typing import TypeVar

import deception_assets

ROOT = Path(deception_assets.__file__).parent
MATH = (
    "numerics", "pitches", "unpredictability", "grades", "forecast", "changes", "matchups",
    "validation", "report", "catalog",
)  # fmt: skip


@contextmanager
def watching(used: set):
    """Add to `used` the (module, top-level name) of each function called, and what it names."""
    called = {}

    def note(frame, event, _):
        called[frame.f_code] = frame.f_globals

    sys.settrace(note)
    threading.settrace(note)
    try:
        yield
    finally:
        sys.settrace(None)
        threading.settrace(None)
    for code, scope in called.items():
        if _is_math(scope.get("__name__", "")) and code.co_name != "<module>":
            used.update(_uses(code, scope))


def _is_math(module: str) -> bool:
    return module.startswith(tuple(f"{ROOT.name}.{package}." for package in MATH))


def _uses(code: CodeType, scope: dict):
    yield scope["__name__"], code.co_qualname.partition(".")[0]
    for name in _names(code):
        for module in _modules_naming(name, code, scope):
            value = getattr(module, name)
            if compiled := getattr(value, "py_func", None):  # numba's calls can't be watched
                if compiled.__code__ is not code:
                    yield from _uses(compiled.__code__, compiled.__globals__)
            elif not callable(value) and not isinstance(value, TypeVar):
                yield module.__name__, name


def _names(code: CodeType) -> set[str]:
    inner = (_names(const) for const in code.co_consts if isinstance(const, CodeType))
    return set(code.co_names).union(*inner)


def _modules_naming(name: str, code: CodeType, scope: dict):
    named = [scope.get(n) for n in code.co_names if isinstance(scope.get(n), ModuleType)]
    modules = _definers()[name]
    for module in [scope["__name__"]] if scope["__name__"] in modules else modules:
        loaded = sys.modules.get(module)
        # Two modules' small numbers are the same object, so the import must be there too.
        imported = module == scope["__name__"] or f"from {module} import" in _source(
            scope["__file__"]
        )
        if loaded and (loaded in named or (imported and scope.get(name) is getattr(loaded, name))):
            yield loaded


@cache
def _source(path: str) -> str:
    return Path(path).read_text("utf-8")


@cache
def _definers():
    found = defaultdict(list)
    for package in MATH:
        for path in (ROOT / package).glob("*.py"):
            for name in definitions(ast.parse(path.read_bytes())):
                found[name].append(f"{ROOT.name}.{package}.{path.stem}")
    return found


def definitions(tree: ast.Module) -> dict[str, ast.stmt]:
    found = {}
    for node in tree.body:
        match node:
            case (
                ast.FunctionDef(name=name)
                | ast.ClassDef(name=name)
                | ast.Assign(targets=[ast.Name(id=name)])
                | ast.AnnAssign(target=ast.Name(id=name))
            ):
                found[name] = node
    return found


def file_of(module: str) -> str:
    path = "/".join(module.split(".")[1:])
    return f"{path}.py" if (ROOT / f"{path}.py").exists() else f"{path}/__init__.py"


def edited(source: bytes, name: str) -> bytes:
    """The module with a fraction in `name` changed a little, or else with a harmless step added."""
    tree = ast.parse(source)
    node = definitions(tree)[name]
    body = getattr(node, "body", None) or [node.value]
    floats = (n for part in body for n in ast.walk(part) if isinstance(n, ast.Constant))
    if constant := next((n for n in floats if isinstance(n.value, float) and n.value % 1), None):
        constant.value *= 0.99
    elif hasattr(node, "body"):
        node.body.append(ast.parse("assert 1").body[0])
    else:
        node.value = ast.IfExp(ast.Constant(1), node.value, ast.Constant(0))
    return ast.unparse(tree).encode()
