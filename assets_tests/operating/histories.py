"""Draw runs of changes to a small data folder, and hold it against a clean build after each."""

import importlib
import os
import shutil
from collections import Counter
from contextlib import suppress
from functools import cache, partial

import polars as pl
import pytest
import typer
from hypothesis import HealthCheck, Phase, given, seed, settings
from hypothesis import strategies as st

from assets_tests.operating.inputs import DATES, MAKERS, league_of, rows_of
from assets_tests.operating.test_math_changes import FILES
from deception_assets import catalog
from deception_assets.catalog.raw import raw_pitches
from deception_assets.errors import DeceptionError
from deception_assets.graph import building
from deception_assets.graph.journal import Journal
from deception_assets.levels import LEVELS
from deception_assets.pitches.clean import KEPT
from deception_assets.store import build
from deception_assets.store.fingerprint import LOADED, Code
from deception_assets.store.folder import Store
from deception_assets.store.lineage import Node
from deception_assets.store.manifest import digest

STORED = {2024: (0, 1, 2, 4, 5), 2025: (3, 4)}  # at the start
SETTINGS = ["seed = 1", "baseline_alpha = 7", "decay = 1", 'model = "reference"', ""]
CONSTANTS = [
    ("pitches.tendencies", "PRIOR_TRIES"),
    ("unpredictability.histories", "MIN_HISTORY"),
    ("unpredictability.scales", "FEWEST_PITCHERS"),
]
ALIKE = {"SL": "ST", "CH": "FS", "CU": "KC"}
TABLES = [artifact.name for artifact in catalog.artifacts()]

days = st.tuples(st.sampled_from(sorted(STORED)), st.integers(0, DATES - 1))
stored_days = st.sampled_from([(season, n) for season in STORED for n in STORED[season]])
# Savant revises pitch types most, and a column that no table reads is the least telling.
columns = (
    st.just("pitch_type")
    | st.sampled_from(sorted(KEPT.keys() & {c.name for c in raw_pitches.columns}))
    | st.sampled_from([c.name for c in raw_pitches.columns])
).filter(lambda name: name not in (*raw_pitches.key, "game_date"))
revisions = st.tuples(st.just("revise"), stored_days, columns)
sources = st.tuples(st.sampled_from(sorted(MAKERS)), st.sampled_from(sorted(STORED)))
CHANGES = st.one_of(
    revisions,
    revisions.map(tuple),
    st.tuples(st.just("add"), days),
    st.tuples(st.just("remove"), stored_days),
    st.tuples(st.just("add"), days, st.just("aaa")),
    st.tuples(st.just("store_source"), sources, st.integers(0, 1)),
    st.tuples(st.just("drop_source"), sources),
    st.tuples(st.just("add_season"), st.sampled_from([2023, 2026])),
    st.tuples(st.just("set"), st.sampled_from(SETTINGS)),
    st.tuples(st.just("edit"), st.sampled_from(CONSTANTS), st.sampled_from([-1, 0, 1])),
)
BUILDS = st.just(("refresh",)) | st.tuples(
    st.just("select"), st.sampled_from([2024, 2025, 2023, 2026]), st.sampled_from(TABLES)
)


@cache
def dates_of(season, level="mlb"):
    return league_of(season, level).pitches.partition_by("game_date")


def revised(rows, column):
    """Each pitch takes a neighbour's value, or the value of a column without any is filled in."""
    if column == "pitch_type":
        return rows.with_columns(pl.col(column).replace(ALIKE | {b: a for a, b in ALIKE.items()}))
    if column == "game_type":
        return rows.with_columns(pl.col(column).replace({"R": "S", "S": "R"}))
    if rows[column].null_count() == rows.height:
        return rows.with_columns(pl.lit(1).cast(rows.schema[column]).alias(column))
    return rows.with_columns(pl.col(column).shift().fill_null(pl.col(column)))


class Folder:
    def __init__(self, root, patch):
        self.store, self.patch, self.edits = Store(root), patch, {}
        patch.setenv("DECEPTION_DATA", str(root))
        patch.setattr(building, "build", ensure_all)  # the same builds, without Dagster's run
        # These change no byte, and would take most of the time.
        patch.setattr(os, "fsync", lambda _: None)
        patch.setattr(Code, "on_disk", lambda: LOADED)
        patch.setattr("deception_assets.calibration.seasons.FULL_SEASON_DATES", 5)
        # So that a league this small has scores and scales.
        patch.setattr("deception_assets.unpredictability.histories.MIN_HISTORY", 20)
        patch.setattr("deception_assets.unpredictability.scales.FEWEST_PITCHERS", 3)

    def _put(self, rows, level="mlb"):
        kinds = {kind: {"status": "verified"} for kind in rows["game_type"]}
        self.store.put(level, raw_pitches, str(rows["game_date"][0]), rows, game_types=kinds)

    def _folder(self, day):
        return self.store.folder("mlb", raw_pitches, str(dates_of(day[0])[day[1]]["game_date"][0]))

    def add(self, day, level="mlb"):
        self._put(dates_of(day[0], level)[day[1]], level)

    def store_source(self, which, version):
        source, season = catalog.find(which[0]), which[1]
        self.store.put("mlb", source, str(season), rows_of(source, season, version))

    def drop_source(self, which):
        folder = self.store.folder("mlb", catalog.find(which[0]), str(which[1]))
        shutil.rmtree(folder, ignore_errors=True)

    def remove(self, day):
        shutil.rmtree(self._folder(day), ignore_errors=True)

    def revise(self, day, column):
        if self._folder(day).exists():
            rows = self.store.read("mlb", raw_pitches, self._folder(day).name).collect()
            self._put(revised(rows, column))

    def add_season(self, season):
        for n in range(5 if season < min(STORED) else 1):
            self.add((season, n))

    def set(self, setting):
        (self.store.root / "deception.toml").write_text(setting)

    def edit(self, constant, step):
        """Both in the source and in the loaded module, as a restart would."""
        path, name = constant
        module = importlib.import_module(f"deception_assets.{path}")
        self.edits[constant] = getattr(module, name) + step
        self.patch.setattr(module, name, self.edits[constant])
        files = dict(FILES)
        for (path, name), value in sorted(self.edits.items()):
            file = f"{path.replace('.', '/')}.py"
            files[file] += f"{name} = {value}\n".encode()
        code = Code(files)
        self.patch.setattr(catalog.plan, "__defaults__", (code,))
        self.patch.setattr(Code, "on_disk", lambda: code)

    def refresh(self):
        with suppress(typer.Exit):  # as when a season's last date was removed
            building.refresh(Journal(), Store(), ["mlb"])

    def select(self, season, name):
        with suppress(DeceptionError):
            building.build_season(Journal(), self.store, "mlb", season, building.selected([name]))

    def check(self, clean):
        plan = catalog.plan(self.store, "mlb")
        built = [Node(a, season) for a in catalog.artifacts() for season in plan.built(a)]
        fresh = [node for node in built if not plan.reasons(node)]
        for node in fresh:
            ensure_all(None, clean, "mlb", node.season, [node.table])
        for pattern in ("*.parquet", "manifest.json"):
            for node in fresh:
                ours, right = (
                    {f.name: f.read_bytes() for f in s.folder("mlb", *named(node)).glob(pattern)}
                    for s in (self.store, clean)
                )
                is_same = ours == right
                assert is_same, f"{node} is called fresh, and its {pattern} is not a clean build's"
        return len(fresh)

    def sources(self):
        """Everything that a clean build depends on."""
        stored = {
            f"{level}/{source.name}/{partition}": manifest.output_hash
            for level in LEVELS
            for source in catalog.sources()
            for partition, manifest in self.store.manifests(level, source).items()
        }
        toml = self.store.root / "deception.toml"
        said = toml.read_text() if toml.exists() else ""
        return digest([stored, said, str(self.edits)])


def named(node):
    return node.table, node.partition


def ensure_all(_journal, store, level, season, artifacts):
    for artifact in artifacts:
        list(build.ensure(partial(catalog.plan, store, level), Node(artifact, season)))


def first_folder(tmp_path, tables):
    """Store the dates that every history starts with, and build `tables`."""
    start = tmp_path / "start"
    with pytest.MonkeyPatch.context() as patch:
        folder = Folder(start, patch)
        folder.store.admit(simulated=True)
        for day in [(season, n) for season in STORED for n in STORED[season]]:
            folder.add(day)
        for season in STORED:
            building.build_season(Journal(), folder.store, "mlb", season, building.selected(tables))
    return start


def check_history(start, steps):
    """Take these steps in a copy of `start`, and count them and the tables compared."""
    work, counts = start.with_name("work"), Counter(histories=1)
    shutil.rmtree(work, ignore_errors=True)
    with pytest.MonkeyPatch.context() as patch:
        folder = Folder(shutil.copytree(start, work / "data"), patch)
        for name, *details in steps:
            getattr(folder, name)(*details)
            # One clean folder for each state: it only ever gains tables.
            clean = work / folder.sources()
            if not clean.exists():
                derived = shutil.ignore_patterns(*TABLES, "site", "locks")
                shutil.copytree(folder.store.root, clean, ignore=derived)
            counts[name] += 1
            counts["fresh tables compared"] += folder.check(Store(clean))
    return counts


def check_histories(tmp_path, count, rounds, tables):
    """Each history starts with `tables` built, and has `rounds` of changes and then builds."""
    start, counts = first_folder(tmp_path, tables), Counter()
    changes = st.lists(CHANGES, min_size=1, max_size=2)
    builds = st.lists(BUILDS, min_size=1, max_size=2, unique=True)

    @seed(12)
    @settings(
        max_examples=count,
        deadline=None,
        database=None,
        phases=[Phase.generate],
        suppress_health_check=list(HealthCheck),
    )
    @given(st.lists(st.tuples(changes, builds), min_size=1, max_size=rounds))
    def history(steps):
        counts.update(check_history(start, (s for both in steps for part in both for s in part)))

    history()
    return counts
