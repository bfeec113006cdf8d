import pytest

from deception_assets.catalog.lines import imported_lines
from deception_assets.errors import InputError
from deception_assets.sources import season_tables
from deception_assets.sources.season_tables import parse_season_table, store_season_tables
from deception_assets.sources.tables import read_table
from deception_assets.store.folder import Store


@pytest.fixture
def parse(tmp_path):
    def call(text, name="pitchers-2019.csv", season=None):
        path = tmp_path / name
        path.write_text(text)
        return parse_season_table(read_table(path), path, season)

    return call


@pytest.mark.parametrize(
    ("innings", "outs"),
    [("0.2", 2), ("5.1", 16), ("5.33", 16), ("5.667", 17), ("5 2/3", 17), ("5", 15)],
)
def test_innings_come_in_thirds(parse, innings, outs):
    assert parse(f"Name,MLBAMID,IP\nA,1,{innings}")["outs"].item() == outs


@pytest.mark.parametrize("row", ["A,1,9,25.5%", "A,1,9,25.5", "A,1,9,0.255", "A;1;9;25,5 %"])
def test_percentages_become_shares(parse, row):
    header = "Name,MLBAMID,IP,K%".replace(",", row[1])
    assert parse(f"{header}\n{row}")["k_pct"].item() == pytest.approx(0.255)


def test_the_season_comes_from_a_column_the_option_or_the_name(parse):
    table = "Name,MLBAMID,IP\nA,1,9"
    assert parse(table)["season"].item() == 2019
    assert parse(table, "2018 saved 2020-01-05.csv")["season"].item() == 2018
    assert parse(table, season=2017)["season"].item() == 2017
    both = parse("Season,MLBAMID,IP\n2015,1,9\n2016,1,9")
    assert both["season"].to_list() == [2015, 2016]


@pytest.mark.parametrize("name", ["x.csv", "2015-2019.csv", "2015-19.csv", "x-2020-01-05.csv"])
def test_an_unclear_season_is_asked_for(parse, name):
    with pytest.raises(InputError, match="--season"):
        parse("Name,MLBAMID,IP\nA,1,9", name)


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("Name,PlayerId,IP\nA,7,9", "MLBAMID"),
        ("Name,MLBAMID,IP\nA,1,9.5", "line 2: ip '9.5' is not in thirds"),
        ("Name,MLBAMID,IP\nA,1,950", "not totals"),
        ("Name,MLBAMID,IP,SO\nA,1,9,7.4", "projections"),
        ("Name,MLBAMID,IP,ERA\nA,1,9,low", "not a number"),
        ("Team,MLBAMID,IP\nSEA,1,9\nBOS,1,8", "several lines"),
    ],
)
def test_unusable_tables_are_refused_with_the_cause(parse, text, cause):
    with pytest.raises(InputError, match=cause):
        parse(text)


def test_fangraphs_ids_are_looked_up_when_mlbs_are_absent(parse, monkeypatch):
    monkeypatch.setattr(season_tables, "mlbam_ids", lambda ids: {7: 700})
    assert parse("Name,PlayerId,IP\nA,7,9\nB,sa8,9")["pitcher_id"].to_list() == [700]


def test_a_row_of_totals_is_left_out(parse):
    assert parse("Name,MLBAMID,IP\nA,1,9\nTotal,,4000")["outs"].to_list() == [27]


def test_a_traded_pitchers_total_stands_for_his_teams(parse):
    assert parse("Team,MLBAMID,IP\nSEA,1,9\n- - -,1,17\nBOS,1,8")["outs"].to_list() == [51]


def test_imports_fill_blanks_and_overwrite_only_when_told(parse):
    def add(text, replace=False):
        changed, summary = store_season_tables(
            Store(), "mlb", imported_lines, [parse(text)], replace
        )
        rows = Store().read("mlb", imported_lines, "2019").select("outs", "era", "fip").collect()
        return changed, rows.rows(), "conflict" in summary

    first = "MLBAMID,IP,ERA\n1,9,3.004"
    assert add(first) == (["2019"], [(27, 3.004, None)], False)
    assert add(first) == ([], [(27, 3.004, None)], False)
    assert add("MLBAMID,IP,FIP\n1,5,2") == ([], [(27, 3.004, None)], True)  # another line's FIP
    assert add("MLBAMID,ERA,FIP\n1,3.00,4") == (["2019"], [(27, 3.004, 4)], False)
    assert add("MLBAMID,IP,ERA\n1,9,5") == ([], [(27, 3.004, 4)], True)
    assert add("MLBAMID,IP,ERA\n1,9,5", replace=True) == (["2019"], [(27, 5, 4)], True)
    assert add("MLBAMID,IP,ERA\n1,20,6", replace=True) == (["2019"], [(60, 6, None)], True)
