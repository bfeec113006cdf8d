"""However an edit reaches a result, it moves the code version. Python itself is the judge."""

import re
import shutil
import subprocess
import sys
from dataclasses import replace
from functools import partial

import numpy
import pytest

from assets_tests.folders import contents
from assets_tests.operating.processes import finish, start
from assets_tests.operating.test_math_changes import FILES, stale, with_descendants
from assets_tests.operating.usage import ROOT
from deception_assets import catalog
from deception_assets.errors import DeceptionError
from deception_assets.store import build
from deception_assets.store.columns import SchemaError
from deception_assets.store.fingerprint import Code
from deception_assets.store.folder import Store
from deception_assets.store.lineage import Node

# Each is a package, with P for its name. `score.build()` returns 1, and 2 once ONE is edited.
REGISTRY = "ALL = {}\ndef register(f):\n    ALL['f'] = f\n    return f\n"
HAS_K = {"other.py": "K = ONE"}
READS_K = "from P import other, setup\ndef build(): return other.K"
READS_TABLE = "from P import other, setup\ndef build(): return other.T['k']"
PATTERNS = {
    "registry": {
        "score.py": f"{REGISTRY}@register\ndef f(): return ONE\ndef build(): return ALL['f']()"
    },
    "registry filled by another module": {
        "other.py": REGISTRY,
        "plugin.py": "from P.other import register\n@register\ndef f(): return ONE",
        "score.py": "from P import other, plugin\ndef build(): return other.ALL['f']()",
    },
    "registry object behind a wrapper": {
        "other.py": "class R:\n    def enrol(s, f): s.f = f\nr = R()\ndef plug(f): r.enrol(f)",
        "plugin.py": "from P.other import plug\n@plug\ndef f(): return ONE",
        "score.py": "from P import other, plugin\ndef build(): return other.r.f()",
    },
    "registry in a closure": {
        "score.py": "def make():\n    fs = []\n    return fs.append, lambda: fs[0]\n"
        "put, get = make()\n@put\ndef f(): return ONE\ndef build(): return get()()"
    },
    "constant in settings": {
        "settings.py": "K = ONE",
        "score.py": "from P.settings import K\ndef build(): return K",
    },
    "constant in the store": {
        "store/calibration.py": "K = ONE",
        "score.py": "from P.store.calibration import K\ndef build(): return K",
    },
    "package.module.NAME": {
        "sub/other.py": "K = ONE",
        "score.py": "import P.sub.other\nfrom P import sub\ndef build(): return sub.other.K",
    },
    "dotted import": HAS_K | {"score.py": "import P.other\ndef build(): return P.other.K"},
    "relative import": HAS_K | {"score.py": "from .other import K\ndef build(): return K"},
    "lazy relative import": HAS_K
    | {"score.py": "def build():\n    from . import other as o\n    return o.K"},
    "star import": HAS_K | {"score.py": "from P.other import *\ndef build(): return K"},
    "passed on by a package": {
        "sub/__init__.py": "from .other import *",
        "sub/other.py": "K = ONE",
        "score.py": "from P.sub import K\ndef build(): return K",
    },
    "module in a variable": HAS_K
    | {"score.py": "from P import other\nm = other\ndef build(): return m.K"},
    "module in a dict": HAS_K
    | {"score.py": "from P import other\nM = {'a': other}\ndef build(): return M['a'].K"},
    "getattr": HAS_K | {"score.py": "from P import other\ndef build(): return getattr(other, 'K')"},
    "globals": {"score.py": "K = ONE\ndef build(): return globals()['K']"},
    "globals of an import": HAS_K
    | {"score.py": "from P.other import K\ndef build(): return globals()['K']"},
    "eval": {"score.py": "K = ONE\ndef build(): return eval('K')"},
    "import_module": HAS_K
    | {
        "score.py": "from importlib import import_module as load\n"
        "def build(): return load('.oth' + 'er', __package__).K"
    },
    "a module's __getattr__": {
        "other.py": "def __getattr__(name): return ONE if name == 'K' else object.absent",
        "score.py": "from P.other import K\ndef build(): return K",
    },
    "singledispatch": {
        "other.py": "from functools import singledispatch\n@singledispatch\ndef f(x): return 0",
        "plugin.py": "from P.other import f\n@f.register\ndef _(x: int): return ONE",
        "score.py": "from P import other, plugin\ndef build(): return other.f(5)",
    },
    "subclass discovery": {
        "other.py": "class Base: pass",
        "plugin.py": "from P.other import Base\nclass A(Base):\n    k = ONE",
        "score.py": "from P import other, plugin\n"
        "def build(): return other.Base.__subclasses__()[0].k",
    },
    "data file": {
        "weights/w.txt": "ONE",
        "score.py": "from pathlib import Path\n"
        "def build(): return next(Path(__file__).parent.glob('*/*.txt')).read_text()",
    },
    "assignment from another module": {
        "other.py": "K = 0",
        "setup.py": "from P import other\nother.K = ONE",
        "score.py": READS_K,
    },
    "setattr from another module": {
        "other.py": "K = 0",
        "setup.py": "from P import other\ndef tune(k): setattr(other, 'K', k)\ntune(ONE)",
        "score.py": READS_K,
    },
    "global": {
        "other.py": "K = 0\ndef tune(k):\n    global K\n    K = k",
        "setup.py": "from P.other import tune\ndef go(): tune(ONE)\ndone = go()",
        "score.py": READS_K,
    },
    "update through an alias": {
        "other.py": "T = {}",
        "setup.py": "from P import other\ndef go():\n    t = other.T\n    t.update(k=ONE)\ngo()",
        "score.py": READS_TABLE,
    },
    "filled by a helper": {
        "other.py": "T = {}",
        "setup.py": "from P.other import T\ndef put(t, k): t['k'] = k\n_ = put(T, ONE)",
        "score.py": READS_TABLE,
    },
    "default hidden by its parameter": {"score.py": "k = ONE\ndef build(k=k): return k"},
    "name that a comprehension reuses": {
        "score.py": "k = ONE\ndef build(): return k + sum(k for k in [])"
    },
    "made by a factory": {
        "other.py": "def make(k):\n    def inner(): return k\n    return inner",
        "score.py": "from P.other import make\nbuild = make(ONE)",
    },
    "message that is caught and read": {
        "other.py": "def fail(): raise ValueError('ONE')",
        "score.py": "from P.other import fail\n"
        "def build():\n    try: fail()\n    except ValueError as error: return str(error)",
    },
    "warning that is recorded": {
        "score.py": "import warnings\ndef build():\n"
        "    with warnings.catch_warnings(record=True) as seen: warnings.warn('ONE')\n"
        "    return seen[0].message"
    },
    "effect within a message": {
        "score.py": "import logging\ndef build():\n"
        "    found = []\n    logging.debug(f'{found.append(ONE)}')\n    return found[0]"
    },
    "another table's declaration": {
        "score.py": "def artifact(key): return lambda f: key\n"
        "@artifact(key=ONE)\ndef parent(): pass\ndef build(): return parent"
    },
}
RUN = "from deception_assets.score import build as b; print(b(), b.__module__, b.__qualname__)"


def package(pattern, one):
    files = {"__init__.py": "", "loading.py": ""} | pattern
    files = {f"{name.partition('/')[0]}/__init__.py": "" for name in files if "/o" in name} | files
    files |= {"store/__init__.py": ""}
    return {
        name: re.sub(r"\bP\b", ROOT.name, text).replace("ONE", str(one)).encode()
        for name, text in files.items()
    }


@pytest.mark.parametrize("name", PATTERNS)
def test_a_hidden_edit_moves_the_version_and_a_comment_does_not(name, tmp_path):
    traces = []
    for one in (1, 2):
        files = package(PATTERNS[name], one)
        for file, content in files.items():
            (tmp_path / ROOT.name / file).parent.mkdir(parents=True, exist_ok=True)
            (tmp_path / ROOT.name / file).write_bytes(content)
        said = subprocess.check_output([sys.executable, "-BSc", RUN], cwd=tmp_path, text=True)
        result, *function = said.split()
        assert result == str(one)
        traces.append(Code(files).trace(*function))
    assert traces[0].hashes != traces[1].hashes
    commented = {f: b"# Why.\n" + text if f.endswith(".py") else text for f, text in files.items()}
    assert Code(commented).trace(*function) == traces[1]


@pytest.mark.parametrize(
    "line",
    [
        "raise ValueError(TEXT)",
        "raise ValueError('Sorry. ' + TEXT) from None",
        "assert x, TEXT",
        "log.warning(TEXT, x)",
        "warnings.warn(TEXT, stacklevel=2)",
    ],
)
def test_rewording_a_message_moves_no_version(line):
    def trace(text):
        source = f"import logging, warnings\ndef build(x):\n    {line.replace('TEXT', text)}"
        return Code(package({"score.py": source}, 1)).trace(f"{ROOT.name}.score", "build")

    assert trace('"It can\'t be."') == trace('f"{x} cannot be."')


def test_rewording_the_grades_refusals_marks_nothing(tiny_built):
    file = "grades/inputs.py"
    assert b"can't be graded" in FILES[file]
    assert not stale(tiny_built, {file: FILES[file].replace(b"can't", b"cannot")})


def test_an_attribute_that_shares_a_setting_s_name_is_not_that_setting():
    plan = catalog.plan(Store(), "mlb")
    assert plan.settings_behind(catalog.find("forecast_model")) == {}
    assert not {"decay", "feature_names"} & set(plan.settings_behind(catalog.find("grade_models")))


def test_whether_a_plugin_is_imported_counts():
    files = package(PATTERNS["singledispatch"], 1)
    unplugged = files | {"score.py": files["score.py"].replace(b", plugin", b"")}
    before, after = (Code(each).trace(f"{ROOT.name}.score", "build") for each in (files, unplugged))
    assert before != after


def test_an_assignment_from_the_command_line_s_code_marks_the_descendants(tiny_built):
    line = b"\nfrom deception_assets.unpredictability import scales\nscales.TRIM = 0.02\n"
    found = stale(tiny_built, {"cli/main.py": FILES["cli/main.py"] + line})
    assert with_descendants({"standardization_params"}) <= found
    assert "pitch_scores" not in found


def test_no_plumbing_is_part_of_the_math():
    plan = catalog.plan(Store(), "mlb")
    for artifact in catalog.artifacts():
        # A build may name its own columns, which are `Column`s.
        names = plan.trace(artifact).hashes.keys() - {"store.columns"}
        plumbing = {"api", "cli", "graph", "sources"}
        plumbing |= set() if artifact.group == "report" else {"report", "store"}
        assert not plumbing & {re.split("[./]", name)[0] for name in names}, artifact.name


def test_line_endings_mark_nothing(tiny_built):
    texts = {file: content for file, content in FILES.items() if b"\0" not in content}
    assert not stale(tiny_built, {f: text.replace(b"\n", b"\r\n") for f, text in texts.items()})


def test_a_version_is_the_same_in_every_python():
    """This hash was taken under 3.11, 3.12 and 3.13, whose own dumps of the code differ."""
    source = (
        "class A(dict, total=True):\n    x: int = 0\n"
        "def build(a, /, *b, c=(1, 2.5, b'e', None), **d):\n"
        "    for i, j in a[1:, ...]:\n"
        "        yield f'{a!r:>{c}}' '😀' f\"{d['k']=}{i:.2f}{j:}\", lambda: -0.0, A\n"
    )
    files = {"__init__.py": b"", "loading.py": b"", "score.py": source.encode()}
    assert Code(files).trace(f"{ROOT.name}.score", "build").hashes == {"score": "12906c8978fe1210"}


@pytest.mark.thorough
def test_an_edit_that_is_undone_during_a_build_never_runs(tiny, tmp_path):
    copy = shutil.copytree(ROOT, tmp_path / ROOT.name)
    before = contents(tiny.root)
    shutil.rmtree(tiny.root / "mlb/baseline_tables/2025")
    # The edit keeps the file's size and time, as a quick one does, which fools Python's bytecode.
    meddle = f"""
import os, pathlib
from deception_assets import catalog
path = pathlib.Path({str(copy / "unpredictability/baselines.py")!r})
source, stat = path.read_bytes(), path.stat()
def write(content):
    path.write_bytes(content)
    os.utime(path, ns=(stat.st_atime_ns, stat.st_mtime_ns))
write(source.replace(b'"marginal"', b'"marginaL"'))
import marshal, deception_assets.unpredictability.baselines as b
assert b'marginaL' not in marshal.dumps(b.__loader__.get_code(b.__name__))
write(source)
"""
    command = ("season", 2025, "--offline", "--select", "baseline_tables")
    finish(start(tiny.root, *command, cwd=tmp_path, first=meddle))
    assert contents(tiny.root) == before
    check = "import deception_assets.unpredictability.baselines as b, marshal; import sys\n"
    check += "sys.exit(b'marginaL' in marshal.dumps(b.__loader__.get_code(b.__name__)))"
    assert subprocess.run([sys.executable, "-c", check], cwd=tmp_path).returncode == 0


def test_a_process_stores_nothing_once_the_code_on_disk_is_newer(tiny, monkeypatch):
    file = "unpredictability/baselines.py"
    newer = Code(FILES | {file: FILES[file].replace(b'"marginal"', b'"marginaL"')})
    monkeypatch.setattr(Code, "on_disk", lambda: newer)
    shutil.rmtree(tiny.root / "mlb/baseline_tables/2025")
    node = Node(catalog.find("baseline_tables"), 2025)
    with pytest.raises(DeceptionError, match="changed after this process started"):
        list(build.ensure(partial(catalog.plan, tiny, "mlb"), node))
    assert not (tiny.root / "mlb/baseline_tables/2025").exists()


def in_a_new_module(source):
    """A plan that knows of one more module, and the artifact in it."""
    module = f"{ROOT.name}.catalog.extra"
    source = (
        "import polars as pl\n"
        "from deception_assets.catalog.scouting import league_tells\n"
        "from deception_assets.store.columns import Column\n"
        "from deception_assets.store.declare import artifact\n"
        "@artifact(group='g', inputs={'who': league_tells}, key=['x'], "
        f"columns=[Column('x', pl.Float64, '', between=(0, 3000))])\n{source}"
    )
    names = {"__name__": module}
    exec(source, names)
    return Code(FILES | {"catalog/extra.py": source.encode()}), Node(names["extra"], 2025)


@pytest.fixture
def built(tiny, monkeypatch):
    def make(source):
        code, node = in_a_new_module(source)
        monkeypatch.setattr(Code, "on_disk", lambda: code)
        plan = partial(catalog.plan, tiny, "mlb", code)
        list(build.ensure(plan, node))
        return plan, node

    return make


@pytest.mark.parametrize(
    ("read", "setting"),
    [
        ("anything.calibration.season", "calibration_season = 2024"),
        ("(lambda s: s.decay)(anything.settings)", "decay = 2"),
        ("getattr(anything.settings, 'decay')", "decay = 2"),
    ],
)
def test_no_lineage_depends_on_a_variable_s_name(built, tiny, read, setting):
    plan, node = built(f"def extra(anything, who): return pl.DataFrame({{'x': [{read}]}})")
    (tiny.root / "deception.toml").write_text(setting)
    assert plan().reasons(node)


def test_a_setting_that_the_version_would_not_show_can_t_be_read(built):
    with pytest.raises(AttributeError, match="can't read `decay`"):
        built("def extra(c, who): return getattr(c.settings, 'de' + 'cay')")


@pytest.mark.parametrize("rule", [{"between": (0, 1)}, {"nullable": False}])
def test_a_tighter_rule_is_checked(tiny, rule):
    table = catalog.find("scored_appearances")
    name = "n_pitches" if "between" in rule else "deception_plus"
    columns = [replace(c, **rule) if c.name == name else c for c in table.columns]
    plan, node = partial(catalog.plan, tiny, "mlb"), Node(replace(table, columns=columns), 2024)
    assert plan().version(node.table).code_version == plan().version(table).code_version
    with pytest.raises(SchemaError, match=name):
        list(build.ensure(plan, node))


def test_a_manifest_names_the_libraries_that_made_it(tiny, tmp_path, monkeypatch):
    (tiny.root / "deception.toml").write_text("calibration_season = 2024")
    plan, fit = partial(catalog.plan, tiny, "mlb"), Node(catalog.find("league_model"), 2025)
    (tmp_path / "numpy-0.1.dist-info").mkdir()
    (tmp_path / "numpy-0.1.dist-info/METADATA").write_text("Name: numpy\nVersion: 0.1\n")
    monkeypatch.setattr(sys, "path", [*sys.path, str(tmp_path)])
    assert build._libraries.__wrapped__()["numpy"] == numpy.__version__

    same = plan().manifest(Node(fit.table, 2024))
    assert build._twin(plan(), fit, same) is not None
    assert build._twin(plan(), fit, same.model_copy(update={"libraries": {"numpy": "9"}})) is None
