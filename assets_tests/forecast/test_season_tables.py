import polars as pl
import pytest

from deception_assets.catalog.lines import imported_lines
from deception_assets.errors import InputError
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
        ("Name,MLBAMID,IP\nA,1,9.5", "line 2: IP '9.5' is not in thirds"),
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
    monkeypatch.setattr("deception_assets.sources.season_ids.mlbam_ids", lambda ids: {7: 700})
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


STONE = {"pitcher_id": 800001, "pitcher_name": "Abel Stone", "outs": 571, "batters_faced": 770}


@pytest.mark.parametrize(
    "text",
    [
        '"last_name, first_name",player_id,p_formatted_ip,pa,strikeout\n'
        '"Stone, Abel",800001,190.1,770,220',
        "last_name, first_name,player_id,p_formatted_ip,p_total_pa,p_strikeout\n"
        "Stone, Abel,800001,190.1,770,220",
        "Name,Lev,IP,BF,SO,mlbID\nAbel Stone*,Maj-AL,190.1,770,220,800001",
        "xMLBAMID,Name,IP,TBF,SO\n800001,<a href='x?a=1&b=2'>Abel Stone</a>,190.1,770,220",
        "player_name,x_mlbamid,ip,tbf,so\nAbel Stone,800001,190⅓,770,220",
        "fullName,pitcher_id,outs,battersFaced,strikeOuts\nAbel Stone,800001,571,770,220",
        "Name,MLBAMID,Level,IP,TBF,SO\nAbel Stone,800001,MLB,190.1,770,220\nA,800001,AAA,5,20,4",
    ],
)
def test_each_sites_headers_give_the_same_line(parse, text):
    assert parse(text).select(*STONE, "strikeouts").to_dicts() == [STONE | {"strikeouts": 220}]


@pytest.mark.parametrize("header", ["K-BB%", "K Bb%", "k_bb_percent", "K.BB.", "K-BB_pct"])
def test_a_header_may_have_been_tidied(parse, header):
    assert parse(f"MLBAMID,IP,K/BB,{header}\n1,9,0.5,0.2")["k_bb_pct"].item() == 0.2


@pytest.mark.parametrize(
    ("headers", "values", "fip"),
    [
        ("Fip,FIP", "112,3.2", 3.2),
        ("FIP,Fip", "3.2,112", 3.2),
        ("FIP-,fip", "112,3.2", 3.2),
        ("FIP,FIP", "3.2,3.2", 3.2),
        ("Fip,Fip", "3.2,3.9", None),
        ("fip", "112", None),
    ],
)
def test_fip_is_never_read_from_another_column(parse, caplog, headers, values, fip):
    assert parse(f"MLBAMID,IP,{headers}\n1,90,{values}")["fip"].item() == fip
    assert ("FIP was not read" in caplog.text) == (fip is None)


@pytest.mark.parametrize(
    ("text", "name"),
    [
        ("MLBAMID,IP,SO,InterSD\n1,165,172,", "2019.csv"),
        ("MLBAMID,IP,SO,ADP\n1,165.7,172,50", "2019.csv"),
        ("MLBAMID,IP,SO\n1,165.7,172", "steamer-2019.csv"),
        ("MLBAMID,IP,ER,ERA\n1,165.7,57,3.09596", "2019.csv"),
        ("MLBAMID,IP,ER,ERA\n1,60,25,3.81\n2,180,70,3.48", "2019.csv"),
    ],
)
def test_a_projection_is_refused_though_its_counts_are_whole(parse, text, name):
    with pytest.raises(InputError, match="is a projection"):
        parse(text, name)


def test_a_real_season_is_not_taken_for_a_projection(parse):
    text = "MLBAMID,IP,ER,ERA,ADP\n1,190.1,60,2.84,5\n2,150.2,68,4.0599999999,9\n3,0.0,2,inf,"
    assert parse(text, "actual-against-zips-2019.csv")["outs"].to_list() == [571, 452, 0]


def test_the_club_and_the_rates_per_pitch_are_kept(parse):
    text = (
        "MLBAMID,Team,IP,Swing%,Contact%,Strikes,Pitches\n1,<a href='x'>DET</a>,9,50%,80%,650,1.000"
    )
    row = parse(text).select("team", "whiff_rate", "strike_rate").row(0)
    assert row == ("DET", pytest.approx(0.1), 0.65)


def test_real_kinds_of_table(shared):
    def read(name):
        path = shared / f"data/failing/{name}.csv"
        return parse_season_table(read_table(path), path, None).row(0, named=True)

    for name in (
        "actual_after_zips_2025",
        "fangraphs_api_html_names",
        "savant_custom_leaderboard",
        "bref_pitching_2023",
    ):
        assert STONE.items() <= read(name).items()
    assert read("fip_twice_2024")["fip"] == pytest.approx(3.267, abs=0.001)
    for name, cause in (("zips_projection_2025", "projection"), ("idfg_only", "network")):
        with pytest.raises(InputError, match=cause):
            read(name)


@pytest.mark.parametrize("cells", ["0.24%,8%", "24%,0.08%"])
def test_a_fraction_with_a_percent_sign_is_refused(parse, cells):
    with pytest.raises(InputError, match=r"line 2: .* is under 1%"):
        parse(f"MLBAMID,IP,K%,BB%\n1,90,{cells}")


def test_one_pitcher_may_walk_under_one_batter_in_a_hundred(parse):
    rows = parse("MLBAMID,IP,BB%\n1,30,0.9%\n2,30,8%\n3,30,7%")
    assert rows["bb_pct"][0] == pytest.approx(0.009)


def test_a_rookie_whom_the_register_lacks_is_found_by_name(tmp_path, monkeypatch, caplog):
    monkeypatch.setattr("deception_assets.sources.season_ids.mlbam_ids", lambda ids: {7: 700})
    (path := tmp_path / "2019.csv").write_text("Name,PlayerId,IP\nA B,7,9\nJose C,8,9\nD E,9,9")
    lines = pl.DataFrame({"pitcher_id": [700, 800], "pitcher_name": ["A B", "José C"]})
    rows = parse_season_table(read_table(path), path, None, "mlb", lambda season: lines)
    assert rows["pitcher_id"].to_list() == [700, 800]
    assert "left out 1 rows whose FanGraphs ids" in caplog.text


def test_wins_saves_and_holds_are_read(parse):
    rows = parse("MLBAMID,IP,W,SV,HLD\n1,60,4,31,2")
    assert rows.select("wins", "saves", "holds").rows() == [(4, 31, 2)]


@pytest.mark.thorough
def test_a_warning_about_several_seasons_is_given_once(cli, tmp_path):
    path = tmp_path / "qualified.csv"
    rows = (f"{season},{i},180,3.5\n" for season in (2017, 2018, 2019) for i in range(1, 50))
    path.write_text("Season,MLBAMID,IP,ERA\n" + "".join(rows))
    cli("import", path)
    output = cli("season", 2017, 2018, 2019, "--offline", "--select", "season_lines").output
    assert output.count("only part of a league") == 1 and "also holds for 2018, 2019" in output


def test_xfip_is_told_from_xfip_minus_when_tidying_gave_them_one_header(parse):
    assert parse("MLBAMID,IP,X Fip,X Fip\n1,90,68,2.78")["xfip"].item() == 2.78
