"""The rules that staleness and start-up time rest on, and the shape of the graph."""

import ast
import os
import subprocess
import sys
from pathlib import Path

from assets_tests.operating.usage import ROOT
from deception_assets import catalog
from deception_assets.graph.defs import build_defs

LAYERS = [
    {"errors", "levels", "loading", "settings", "study_options"},
    {"pitches"},
    {"unpredictability", "grades", "forecast", "changes", "advance"},
    {"report", "validation", "sources", "store"},
    {"catalog"},
    {"graph", "api"},
    {"cli", "definitions", "__init__"},
]
TREES = {path.relative_to(ROOT): ast.parse(path.read_bytes()) for path in ROOT.rglob("*.py")}
SNAPSHOT = Path(__file__).with_name("definitions.txt")


def imports(tree):
    """Each import's full dotted target, and the name that it binds."""
    for node in ast.walk(tree):
        if isinstance(node, ast.Import | ast.ImportFrom):
            prefix = f"{'.' * node.level}{node.module}." if isinstance(node, ast.ImportFrom) else ""
            yield from ((prefix + alias.name, alias.asname or alias.name) for alias in node.names)


def test_imports_run_one_way_and_only_the_graph_knows_dagster():
    height = {name: number for number, layer in enumerate(LAYERS) for name in layer}
    wrong = []
    for path, tree in TREES.items():
        own = path.parts[0].removesuffix(".py")
        for target, _ in imports(tree):
            top, part, *_ = [*target.split("."), ""]
            upward = top == ROOT.name and height[part] > height[own]
            if upward or (top.startswith("dagster") and own != "graph"):
                wrong.append(f"{path} imports {target}")
    assert not wrong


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
    heavy = "numpy numba xgboost sklearn scipy pandas pandera matplotlib httpx dagster"
    assert not loaded & set(heavy.split())


def test_no_table_takes_the_folder_of_the_published_sites():
    assert "site" not in catalog.tables()
    assert sum(artifact.is_site for artifact in catalog.artifacts()) <= 1


def test_the_definitions_match_their_snapshot():
    """So that a change to the graph shows in review. UPDATE_SNAPSHOT=1 rewrites it."""
    repository = build_defs().get_repository_def()
    repository.load_all_definitions()
    levels = {"mlb": [], "aaa": []}
    for node in sorted(repository.asset_graph.asset_nodes, key=lambda node: node.key):
        assert node.description
        assert (node.metadata.get("columns") or node.metadata["dagster/column_schema"]).columns
        parents = " ".join(sorted(key.path[1] for key in node.parent_keys))
        checks = " ".join(sorted(key.name for key in node.check_keys))
        levels[node.key.path[0]].append(f"{node.key.path[1]} <- {parents} [{checks}]")
    assert levels["mlb"] == levels["aaa"]
    lines = [
        *levels["mlb"],
        *sorted(f"job {job.name}" for job in repository.get_all_jobs() if job.name[0] != "_"),
        *sorted(
            f"{each.name} {each.default_status.value}"
            for each in (*repository.schedule_defs, *repository.sensor_defs)
        ),
    ]
    if os.environ.get("UPDATE_SNAPSHOT"):
        SNAPSHOT.write_text("\n".join(lines) + "\n")
    assert lines == SNAPSHOT.read_text().splitlines(), "If this is meant, set UPDATE_SNAPSHOT=1."
