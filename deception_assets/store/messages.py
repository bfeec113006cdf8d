"""Tell the text that is only shown to people from the code that shapes a result.

A message is the text given to a raised error, a failed assertion, a log call or a warning.
"""

import ast
import re
from collections.abc import Collection, Iterator
from typing import Any

LOG_CALL = re.compile(r"_?(log|logger|logging)\.(debug|info|warning|error|exception|critical)")
# Calls in a message that change nothing. Any other still counts as code.
HARMLESS = frozenset({"format", "join", "len", "list", "repr", "sorted", "str", "upper"})
# Names by which code can read a message back, other than with `except ... as`.
READS_BACK = frozenset({
    "__exit__", "addFilter", "addHandler", "exc_info", "exception", "format_exc", "showwarning",
})  # fmt: skip


def remove_messages(statement: ast.stmt, imported: Collection[str]) -> list[ast.expr]:
    """Take the messages out of a statement's tree, and return them."""
    removed: list[ast.expr] = []

    def without_text(given: ast.expr) -> ast.expr:
        if not _is_text(given):
            return given
        removed.append(given)
        return ast.List(list(_effects(given)))

    for node in list(ast.walk(statement)):
        if isinstance(node, ast.Assert) and node.msg:
            node.msg = without_text(node.msg)
        elif call := _call_with_message(node, imported):
            call.args = [without_text(given) for given in call.args]
    return removed


def reads_messages(statement: ast.stmt) -> bool:
    """Tell whether a statement, with its messages removed, may turn one into a value."""
    nodes = list(ast.walk(statement))
    caught = {node.name for node in nodes if isinstance(node, ast.ExceptHandler)}
    causes = [node.cause for node in nodes if isinstance(node, ast.Raise)]
    for node in nodes:
        match node:
            case ast.Name(id=name) if name in caught and node not in causes:
                return True
            case ast.Name(id=name) | ast.Attribute(attr=name) | ast.FunctionDef(name=name):
                if name in READS_BACK:
                    return True
            case ast.keyword(arg="record"):  # as in `warnings.catch_warnings(record=True)`
                return True
    return False


def _call_with_message(node: ast.AST, imported: Collection[str]) -> ast.Call | None:
    match node:
        case ast.Raise(exc=ast.Call() as call):
            return call
        case ast.Expr(value=ast.Call() as call):
            called = ast.unparse(call.func)
            logs = "logging" in imported and LOG_CALL.fullmatch(called)
            warns = "warnings" in imported and called in ("warn", "warnings.warn")
            return call if logs or warns else None
    return None


def _is_text(node: ast.expr) -> bool:
    match node:
        case ast.Constant(value=str()) | ast.JoinedStr():
            return True
        case ast.BinOp(left=one, right=other) | ast.IfExp(body=one, orelse=other):
            return _is_text(one) or _is_text(other)
    return False


def _effects(node: ast.AST) -> Iterator[Any]:
    """Yield the parts of a message that may do more than make text."""
    calls = isinstance(node, ast.Call) and ast.unparse(node.func).split(".")[-1] not in HARMLESS
    if calls or isinstance(node, ast.NamedExpr | ast.Yield | ast.YieldFrom | ast.Await):
        yield node
    else:
        for part in ast.iter_child_nodes(node):
            yield from _effects(part)
