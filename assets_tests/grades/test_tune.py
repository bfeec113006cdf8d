import pytest

from deception_assets.catalog.simulated import store_league
from deception_assets.errors import InputError
from deception_assets.settings import load_settings
from deception_assets.sources.simulated import simulate
from deception_assets.store.folder import Store


@pytest.mark.parametrize(
    ("params", "named"),
    [
        ({"stuf": {"eta": 0.1}}, "'stuff'"),
        ({"stuff": {"depth": 3}}, "stuff.depth is not one of"),
        ({"stuff": {"max_depth": 2.5}}, "whole number"),
        ({"location": {"eta": 0}}, "location.eta must be"),
    ],
)
def test_bad_settings_are_named(params, named, tmp_path):
    with pytest.raises(InputError, match=named):
        load_settings(tmp_path, grade_params=params)


def test_tune_replaces_poor_settings_repeatably_and_keeps_the_rest(cli):
    store = Store()
    store_league(store, simulate(2024, teams=4, dates=20))
    path = store.root / "deception.toml"
    poor = "max_depth = 12\neta = 1.0\nmin_child_weight = 0\n"
    written = []
    for _ in range(2):
        path.write_text(f"seed = 4  # mine\n\n[grade_params.location]\n{poor}")
        assert cli("tune", "--trials", 2, "--model", "location").status == 0
        written.append(path.read_text())
    assert written[0] == written[1]
    assert written[0].startswith("seed = 4  # mine\n")
    assert load_settings(store.root).grade_params["location"]["max_depth"] <= 7


def test_tune_says_what_it_lacks(cli):
    status, output = cli("tune")
    assert (status, "No mlb pitches are stored" in output) == (1, True)
    assert cli("tune", "--model", "luck").status == 2
