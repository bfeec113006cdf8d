"""The rules that staleness and start-up time rest on, and the shape of the graph."""

import ast
import os
import re
import subprocess
import sys
from collections import defaultdict
from pathlib import Path

from assets_tests.operating.usage import ROOT
from deception_assets import catalog
from deception_assets.graph.defs import build_defs

ANYWHERE = ("errors", "levels", "settings", "study_options", "loading")
ARCHITECTURE = ROOT.parent / "docs/architecture.md"
TREES = {path.relative_to(ROOT): ast.parse(path.read_bytes()) for path in ROOT.rglob("*.py")}
SNAPSHOT = Path(__file__).with_name("definitions.txt")


def imports(tree):
    """Each import's full dotted target, and the name that it binds."""
    for node in ast.walk(tree):
        if isinstance(node, ast.Import | ast.ImportFrom):
            prefix = f"{'.' * node.level}{node.module}." if isinstance(node, ast.ImportFrom) else ""
            yield from ((prefix + alias.name, alias.asname or alias.name) for alias in node.names)


def test_each_package_imports_exactly_what_the_architecture_page_says():
    rows = re.findall(
        r"^\| `(\w+)(?:/|\.py)` \|.*\|([^|]*)\|$", ARCHITECTURE.read_text("utf-8"), re.M
    )
    documented = {package: set(re.findall(r"`(\w+)`", imported)) for package, imported in rows}
    found = {}
    for path, tree in TREES.items():
        own = path.parts[0].removesuffix(".py")
        targets = [target.split(".") for target, _ in imports(tree)]
        used = {parts[1] for parts in targets if parts[0] == ROOT.name} - {own, *ANYWHERE}
        used |= {"dagster" for parts in targets if parts[0].startswith("dagster")}
        found[own] = found.get(own, set()) | used
    assert all(not found.pop(name) for name in (*ANYWHERE, "__init__"))
    assert found == documented
    order = list(documented)
    for package, imported in documented.items():
        assert imported - {"dagster"} <= set(order[order.index(package) + 1 :]), package


def test_compiled_functions_use_nothing_from_other_modules():
    """numba's cache would keep the old value after an edit to the other file."""
    borrowed, compiled = [], 0
    for path, tree in TREES.items():
        foreign = {name for target, name in imports(tree) if target.startswith(ROOT.name)}
        for node in tree.body:
            names = {n.id for n in ast.walk(node) if isinstance(n, ast.Name)}
            if isinstance(node, ast.Assign) and names & foreign:
                foreign |= {
                    n.id for t in node.targets for n in ast.walk(t) if isinstance(n, ast.Name)
                }
            if any("jit" in ast.unparse(d) for d in getattr(node, "decorator_list", [])):
                compiled += 1
                borrowed += [f"{path}: {node.name} uses {name}" for name in names & foreign]
    assert compiled
    assert not borrowed


def test_the_catalog_loads_no_heavy_library():
    script = (
        "import sys; from deception_assets import catalog; catalog.tables(); print(*sys.modules)"
    )
    loaded = set(subprocess.check_output([sys.executable, "-c", script], text=True).split())
    heavy = "numpy numba xgboost sklearn scipy pandas matplotlib httpx dagster"
    assert not loaded & set(heavy.split())


def test_no_table_takes_the_folder_of_the_published_sites():
    assert "site" not in catalog.tables()
    assert sum(artifact.is_site for artifact in catalog.artifacts()) <= 1


def test_the_definitions_match_their_snapshot():
    """So that a change to the graph shows in review. UPDATE_SNAPSHOT=1 rewrites it."""
    repository = build_defs().get_repository_def()
    repository.load_all_definitions()
    levels = defaultdict(list)
    for node in sorted(repository.asset_graph.asset_nodes, key=lambda node: node.key):
        assert node.description
        assert (node.metadata.get("columns") or node.metadata["dagster/column_schema"]).columns
        level, name = node.key.path
        parents = sorted(k.to_user_string().removeprefix(f"{level}/") for k in node.parent_keys)
        checks = " ".join(sorted(key.name for key in node.check_keys))
        levels[f"{name} <- {' '.join(parents)} [{checks}]"].append(level)
    lines = [
        *sorted(line + f" at {at[0]}" * (len(at) == 1) for line, at in levels.items()),
        *sorted(f"job {job.name}" for job in repository.get_all_jobs() if job.name[0] != "_"),
        *sorted(
            f"{each.name} {each.default_status.value}"
            for each in (*repository.schedule_defs, *repository.sensor_defs)
        ),
    ]
    if os.environ.get("UPDATE_SNAPSHOT"):
        SNAPSHOT.write_text("\n".join(lines) + "\n")
    assert lines == SNAPSHOT.read_text().splitlines(), "If this is meant, set UPDATE_SNAPSHOT=1."
