"""A change to the math marks exactly the scores downstream of it stale."""

import ast
import shutil
from collections import defaultdict

import pytest

from assets_tests.folders import build_all, contents
from assets_tests.operating.processes import finish, start
from assets_tests.operating.usage import MATH, ROOT, definitions, edited, file_of, watching
from deception_assets import catalog
from deception_assets.catalog.simulated import store_league
from deception_assets.levels import LEVELS
from deception_assets.sources.simulated import simulate
from deception_assets.store import build
from deception_assets.store.fingerprint import Code
from deception_assets.store.folder import Store
from deception_assets.store.lineage import Node

FILES = {
    path.relative_to(ROOT).as_posix(): path.read_bytes()
    for path in ROOT.rglob("*")
    if path.is_file() and "__pycache__" not in path.parts
}
BUILD_ANEW = f"""
import pathlib, sys
sys.path.append({str(ROOT.parent)!r})
from assets_tests.folders import Store, build_all
build_all(Store(pathlib.Path("anew").resolve()))
"""


@pytest.fixture(scope="module")
def users(tmp_path_factory):
    """By module and top-level name, the assets whose builds ran it, under either model."""
    store, used = Store(tmp_path_factory.mktemp("watched")), defaultdict(set)
    store_league(store, simulate(2024, teams=4, dates=44))
    store_league(store, simulate(2024, teams=2, dates=2, level="aaa"))
    unwatched = build._build

    def watched(plan, node):
        with watching(used[node.table.name]):
            unwatched(plan, node)

    for module in FILES:  # what runs on import is not part of a build
        if module.startswith(tuple(f"{package}/" for package in MATH)) and module.endswith(".py"):
            __import__(f"{ROOT.name}.{module.removesuffix('.py').replace('/', '.')}")
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(build, "_build", watched)
        build_all(store)
        (store.root / "deception.toml").write_text('model = "reference"')
        build_all(store)
    # A view counts by the settings that it gives, not by its code.
    views = {(a.view.__module__, a.view.__name__) for a in catalog.artifacts() if a.view}
    found = defaultdict(lambda: defaultdict(set))
    for asset, pairs in used.items():
        for module, name in pairs - views:
            if name in definitions(ast.parse(FILES[file_of(module)])):
                found[file_of(module)][name].add(asset)
    return found


def with_descendants(names):
    found = set(names)
    for artifact in catalog.artifacts():  # parents first
        if any(given.table.name in found for given in artifact.inputs.values()):
            found.add(artifact.name)
    return found


def stale(root, changes):
    """The stale assets, which are to be the same in every season and level that has them."""
    code, verdicts = Code(FILES | changes), defaultdict(set)
    for level in LEVELS:
        plan = catalog.plan(Store(root), level, code)
        found = plan.stale(catalog.artifacts())
        for artifact in catalog.artifacts():
            verdicts[artifact.name] |= {Node(artifact, s) in found for s in plan.built(artifact)}
    assert all(len(verdict) == 1 for verdict in verdicts.values()), verdicts
    return {name for name, verdict in verdicts.items() if True in verdict}


def most_used(names):
    return max(sorted(names), key=lambda name: len(with_descendants(names[name])))


def class_users(users, package, assets):
    """The assets that use any of the package's classes that these `assets` use."""
    found = set()
    for file, names in users.items():
        tree = definitions(ast.parse(FILES[file])) if file.startswith(f"{package}/") else {}
        for name, node in tree.items():
            if isinstance(node, ast.ClassDef) and names.get(name, set()) & assets:
                found |= names[name]
    return found


@pytest.mark.thorough
def test_an_edit_to_any_module_marks_its_assets_and_their_descendants(users, tiny_built):
    assert {"unpredictability/solver.py", "unpredictability/network.py", "grades/trees.py"} < set(
        users
    )
    wrong = {}
    for file, names in users.items():
        name = most_used(names)
        found = stale(tiny_built, {file: edited(FILES[file], name)})
        needed = with_descendants(names[name])
        # A class is versioned whole, so an edit may also mark what uses its other methods.
        package = file.partition("/")[0]
        allowed = with_descendants(names[name] | class_users(users, package, names[name]))
        allowed |= {"slate_reports"} if "report" in allowed else set()  # no game is to come here
        if difference := (needed - found) | (found - allowed):
            wrong[file, name] = difference
    assert not wrong, str(wrong)


@pytest.mark.slow
def test_nothing_that_a_build_runs_is_left_out_of_its_version(users):
    before, missed = Code(FILES), []
    for file, names in users.items():
        for name, assets in names.items():
            after = Code(FILES | {file: edited(FILES[file], name)})
            for asset in assets:
                module = catalog.find(asset).build.__module__
                if before.trace(module, asset) == after.trace(module, asset):
                    missed.append((file, name, asset))
    assert not missed


def test_comments_docstrings_and_formatting_mark_nothing(tiny_built):
    def reworded(source):
        tree = ast.parse(source)
        for node in ast.walk(tree):
            if isinstance(node, ast.Module | ast.FunctionDef | ast.ClassDef):
                new = ast.Expr(ast.Constant("New words."))
                node.body = [new, *node.body[bool(ast.get_docstring(node)) :]]
        return f"# A new comment.\n\n{ast.unparse(tree)}".encode()

    changes = {file: reworded(text) for file, text in FILES.items() if file.endswith(".py")}
    assert stale(tiny_built, changes) == set()


def test_a_change_to_the_grades_leaves_deception_plus_fresh(tiny_built):
    changes = {}
    for file in (file for file in FILES if file.startswith("grades/")):
        changes[file] = FILES[file]
        for name in definitions(ast.parse(FILES[file])):
            changes[file] = edited(changes[file], name)
    found = stale(tiny_built, changes)
    assert {"grade_models", "pitch_grades", "arsenals", "leaderboard"} <= found
    assert not found & {"pitch_scores", "scored_appearances", "pitcher_seasons"}


def test_a_setting_marks_only_what_reads_it(tiny):
    (tiny.root / "deception.toml").write_text("baseline_alpha = 7")
    found = stale(tiny.root, {})
    assert with_descendants({"baseline_tables"}) <= found
    assert not found & {"pitch_features", "pitcher_models", "pitch_grades", "rival_scores"}


def refresh_matches_a_new_build(root, work, file, source):
    """In a copy of the package, with `file` changed. Returns what `status` said."""
    (shutil.copytree(ROOT, work / ROOT.name) / file).write_bytes(source)
    anew = work / "anew"
    built = [artifact.name for artifact in catalog.artifacts()]
    shutil.copytree(root, anew, ignore=shutil.ignore_patterns(*built, "site", "dagster"))
    said = finish(start(root, "status", cwd=work), status=1)
    finish(start(root, "refresh", cwd=work, first=BUILD_ANEW))
    assert contents(root) == contents(anew)
    return said


@pytest.mark.thorough
def test_refresh_after_an_edit_equals_a_build_from_nothing(tiny, tmp_path):
    shutil.rmtree(tiny.root / "aaa")
    file, before = "unpredictability/histories.py", contents(tiny.root)
    source = FILES[file].replace(b"\nMIN_HISTORY = ", b"\nMIN_HISTORY = -60 + ")
    said = refresh_matches_a_new_build(tiny.root, tmp_path, file, source)
    assert "mlb/outings 2024 is stale: its code changed (unpredictability.histories)" in said
    assert {p for p in before if "pitch_scores" in p} - set(contents(tiny.root))


@pytest.mark.slow
def test_refresh_after_an_edit_to_each_module_equals_a_build_from_nothing(users, tmp_path):
    store = Store(tmp_path / "built")
    store_league(store, simulate(2024, teams=4, dates=44))
    build_all(store)
    for number, (file, names) in enumerate(users.items()):
        work = tmp_path / str(number)
        root = shutil.copytree(store.root, work / "data")
        refresh_matches_a_new_build(root, work, file, edited(FILES[file], most_used(names)))
        shutil.rmtree(work)
