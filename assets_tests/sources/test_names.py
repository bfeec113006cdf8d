"""Finding a player by what a user types."""

import polars as pl
import pytest

from deception_assets.errors import InputError
from deception_assets.pitches.names import find_player, matching_names

NAMES = [
    "A.J. Puk", "JP Sears", "J. P. France", "Riley O'Brien", "Simeon Woods Richardson",
    "Mike King", "John King", "Michael Kopech", "Sean Reid-Foley", "José Berríos", "Gerrit Cole",
    "Dylan Coleman", "Luis García", "Luis Garcia", "Enyel De Los Santos", "Mark Leiter",
]  # fmt: skip
PITCHERS = pl.DataFrame({"pitcher_name": NAMES}).with_row_index("pitcher_id", 500)


@pytest.mark.parametrize(
    ("asked", "name"),
    [
        ("aj puk", "A.J. Puk"),
        ("j.p. sears", "JP Sears"),
        ("jp france", "J. P. France"),
        ("obrien", "Riley O'Brien"),
        ("O’Brien, Riley", "Riley O'Brien"),
        ("woods-richardson", "Simeon Woods Richardson"),
        ("reid foley", "Sean Reid-Foley"),
        ("michael king", "Mike King"),
        ("mike kopech", "Michael Kopech"),
        ("BERRIOS", "José Berríos"),
        ("delossantos", "Enyel De Los Santos"),
        ("mark leiter jr.", "Mark Leiter"),
        ("cole", "Gerrit Cole"),
        ("500", "A.J. Puk"),
    ],
)
def test_a_pitcher_is_found_however_his_name_is_typed(asked, name):
    assert find_player(PITCHERS, asked)["pitcher_name"] == name


def test_part_of_a_name_matches_everyone_who_has_it_and_punctuation_nobody():
    assert matching_names([*NAMES, None], "cole") == ["Dylan Coleman", "Gerrit Cole"]
    assert matching_names(NAMES, ".*") == []


@pytest.mark.parametrize(
    ("asked", "message"),
    [
        ("garrett cole", "nearest names are: Gerrit Cole"),
        ("berios", "nearest names are: José Berríos"),
        ("zzzz", r"'zzzz'\.$"),
        ("luis garcia", r"Luis García \(512\), Luis Garcia \(513\)"),
    ],
)
def test_nobody_is_picked_on_a_guess(asked, message):
    with pytest.raises(InputError, match=message):
        find_player(PITCHERS, asked)


def test_show_and_predict_offer_the_nearest_name(folder, cli):
    name = pl.read_parquet(folder / "mlb/roster/2025/*.parquet")["pitcher_name"][0]
    typo = name[:2] + "x" + name[2:]
    assert f"nearest names are: {name}" in cli("show", "pitchers", "--name", typo).output
    assert f"nearest names are: {name}" in cli("predict", typo).output
