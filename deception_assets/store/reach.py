"""Which statements of the package can bear on what a function returns.

It starts at the function, and takes in every definition that is named and every statement, in any
module, that may change one of those. Where a name can't be followed, it takes in the whole module
or package. So an unusual pattern counts too much, never too little.
"""

import ast
import re
from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator, Mapping
from functools import cache, cached_property

from deception_assets.loading import PACKAGE
from deception_assets.store.syntax import Module, Statement

Key = tuple[str, str]  # a module, and a name in it
ByKey = Mapping[Key, list[Statement]]
WHOLE = "*"  # the name that stands for everything in a module
ON_IMPORT = ""  # the name that stands for what importing a module does

# Names by which code can get hold of any module, or of any subclass.
ANY_MODULE = re.compile(
    r"import_module|resolve_name|getmodule|__import__|__globals__|f_globals|^runpy|^sys\.modules"
    rf"|^{PACKAGE}\..*\.(eval|exec)$",
    re.M,
)
ANY_SUBCLASS = re.compile("^(__subclasses__|__init_subclass__|metaclass)$", re.M)


def mentions(pattern: re.Pattern[str], statements: Iterable[Statement]) -> bool:
    return any(pattern.search(statement.vocabulary) for statement in statements)


class Package:
    def __init__(self, modules: Mapping[str, Module]) -> None:
        self.modules = modules
        self._statements = [each for module in modules.values() for each in module.statements]
        self._resolve = cache(self._keys)
        self._next = cache(self._follow)

    def reach(self, module: str, qualified_name: str) -> tuple[set[Key], set[Statement]]:
        """Return the names and the statements that may bear on a function's result."""
        root = (module, qualified_name.partition(".")[0])
        start: set[Key | Statement] = {root if self._defining(root) else (module, WHOLE)}
        if "<locals>" in qualified_name:  # another function made it, from its own arguments
            start |= self._with_callers(root, self._users)
        found = self._closure(start, subclasses=False)
        if mentions(ANY_SUBCLASS, (each for each in found if isinstance(each, Statement))):
            found = self._closure(start, subclasses=True)
        statements = {each for each in found if isinstance(each, Statement)}
        return {each for each in found if isinstance(each, tuple)}, statements

    def modules_named(self, statement: Statement) -> set[str]:
        """Return the other modules that a statement reads from."""
        paths = {path for name in statement.uses.reads for path, _ in self._resolve(name)}
        return paths - {statement.module}

    def _closure(self, start: set[Key | Statement], subclasses: bool) -> set[Key | Statement]:
        found, todo = set(start), list(start)
        while todo:
            new = self._next(todo.pop(), subclasses) - found
            found |= new
            todo += new
        return found

    def _follow(self, step: Key | Statement, subclasses: bool) -> set[Key | Statement]:
        """Return the names and statements that one name or statement leads to directly."""
        if isinstance(step, Statement):
            reads = step.uses.reads | ({PACKAGE} if mentions(ANY_MODULE, [step]) else set())
            # A table's attributes, other than its build function, come from its declaration.
            tables = self._definitions_of(name for name in reads if not name.endswith(".build"))
            return {
                *((step.module, name) for name in (*step.binds, ON_IMPORT)),
                *(key for name in reads for key in self._resolve(name)),
                *(table.declaration for table in tables if table.declaration),
            }
        path, name = step
        module = self.modules[path]
        if name == ON_IMPORT:
            near = [self.modules[other] for other in {path, *module.imported} & self.modules.keys()]
            return {each for other in near for each in other.statements if each.is_effect}
        found: set[Key | Statement] = {(path, ON_IMPORT), *self._defining(step)}
        if name == WHOLE:
            found.update(*(self._resolve(f"{path}.{alias}") for alias in module.imports))
            found.update(*map(self._resolve, module.imports.get("*", ())))
        for key in (step, (path, WHOLE)):
            found |= self._with_callers(key, self._writers)
        return found.union(self._subclasses.get(step, ()) if subclasses else ())

    def _keys(self, name: str, seen: tuple[str, ...] = ()) -> set[Key]:
        """Return the definitions that a full name may mean, following any re-exports."""
        parts, keys = name.split("."), set()
        if parts[0] != PACKAGE:
            return set()
        for length in range(1, len(parts)):
            path, (first, *rest) = ".".join(parts[:length]), parts[length:]
            if (module := self.modules.get(path)) and f"{path}.{first}" not in seen:
                keys.add((path, first))
                stars = (f"{star}.{first}" for star in module.imports.get("*", ()))
                for origin in (*module.imports.get(first, ()), *stars):
                    keys |= self._keys(".".join([origin, *rest]), (*seen, f"{path}.{first}"))
        if name in self.modules:
            keys |= {(path, WHOLE) for path in self.modules if f"{path}.".startswith(f"{name}.")}
        return keys

    def _defining(self, key: Key) -> list[Statement]:
        module = self.modules[key[0]]
        if key[1] == WHOLE:
            return module.statements
        return module.definitions.get(key[1]) or module.definitions.get("__getattr__", [])

    def _named(self, names: Iterable[str]) -> set[Key]:
        """Return the definitions that these names mean, leaving out the modules themselves."""
        keys = (key for name in names for key in self._resolve(name))
        return {key for key in keys if key[1] != WHOLE and ".".join(key) not in self.modules}

    def _definitions_of(self, names: Iterable[str]) -> Iterator[Statement]:
        return (statement for key in self._named(names) for statement in self._defining(key))

    def _changed_by(self, statement: Statement) -> set[Key]:
        """Return the definitions that a statement may change."""
        uses = statement.uses
        writes, suspects = set(uses.writes), set(uses.handles)
        for called in uses.calls:
            function = called.rpartition(".")[2]
            if function in self._argument_changers:
                for callee in self._definitions_of([called]):
                    if function in callee.alters:
                        suspects |= uses.passes
                    elif isinstance(callee.node, ast.Assign | ast.AnnAssign) and any(
                        function in its_class.alters
                        for its_class in self._definitions_of(callee.uses.calls)
                    ):
                        writes.add(called)
        keys = self._named(writes)
        for key in self._named(suspects):
            if not all(definition.is_constant for definition in self._defining(key)):
                keys.add(key)
        keys |= self._named(n for key in keys for d in self._defining(key) for n in d.uses.renames)
        # Whoever holds a module may set anything in it.
        held = {name for name in uses.reads if name in self.modules}
        if any(ANY_MODULE.search(name) for name in writes):
            held.add(PACKAGE)
        return keys | {key for name in held for key in self._resolve(name) if key[1] == WHOLE}

    @cached_property
    def _argument_changers(self) -> set[str]:
        return {name for statement in self._statements for name in statement.alters}

    @cached_property
    def _writers(self) -> ByKey:
        return self._by_key(self._changed_by)

    @cached_property
    def _users(self) -> ByKey:
        return self._by_key(lambda statement: self._named(statement.uses.reads))

    @cached_property
    def _subclasses(self) -> ByKey:
        return self._by_key(lambda statement: self._named(statement.uses.extends))

    def _by_key(self, keys_of: Callable[[Statement], set[Key]]) -> ByKey:
        found = defaultdict(list)
        for statement in self._statements:
            for key in keys_of(statement):
                found[key].append(statement)
        return dict(found)

    def _with_callers(self, key: Key, direct: ByKey) -> set[Statement]:
        """Return the statements that `direct` has for the key, and all their callers in turn.

        A function that changes a value is told what to put there by its callers, so they count too.
        """
        found, visited = set(), set()
        todo = [(key, statement) for statement in direct.get(key, ())]
        while todo:
            key, statement = todo.pop()
            found.add(statement)
            if statement not in visited and key not in self._named(statement.uses.handles):
                visited.add(statement)
                own = [(statement.module, name) for name in statement.binds]
                todo += [(each, user) for each in own for user in self._users.get(each, ())]
        return found
