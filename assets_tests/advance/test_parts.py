import polars as pl
import pytest

from deception_assets.matchups import batters, names, pitcher, plans
from deception_assets.report import advance_page
from deception_assets.season.players import split_lineup


@pytest.mark.parametrize(
    ("event", "account", "name"),
    [
        ("walk", "Ronald Acuña Jr. walks. Matt Olson to 2nd.", "Ronald Acuña Jr."),
        ("strikeout", "Elly De La Cruz called out on strikes.", "Elly De La Cruz"),
        ("field_out", "Travis d'Arnaud bunt pops out to first.", "Travis d'Arnaud"),
        ("hit_by_pitch", "J.P.  Crawford hit by pitch.", "J.P. Crawford"),
        ("single", "Mets challenged (tag play), call was upheld: Jo Adell singles.", "Jo Adell"),
        ("intent_walk", "Chris Sale intentionally walks Aaron Judge.", None),
        ("caught_stealing_2b", "Luis Arraez caught stealing 2nd base. Jo Adell out.", None),
    ],
)
def test_a_play_names_its_batter(event, account, name):
    raw = pl.LazyFrame({"game_date": [1], "batter": [7], "events": [event], "des": [account]})
    assert names.batter_names(raw)["batter_name"].item() == name


@pytest.mark.parametrize(
    ("text", "lineup"),
    [
        ("Judge, Bobby Witt, Jr., Soto,", ["Judge", "Bobby Witt Jr.", "Soto"]),
        ("Judge, Aaron; Soto, Juan", ["Judge, Aaron", "Soto, Juan"]),
        ("Judge\r\nSoto (L)\r\n", ["Judge", "Soto (L)"]),
    ],
)
def test_a_lineup_is_split_as_it_was_meant(text, lineup):
    assert split_lineup(text) == lineup


def test_a_record_is_shrunk_toward_the_league_and_his_own_level():
    # Batter 1 misses 30 of 40 sliders and 10 of 60 four-seamers. The league misses 40% and 20%.
    swings = [(1, "SL", 30, 40), (2, "SL", 370, 960), (1, "FF", 10, 60), (2, "FF", 190, 940)]
    pitches = pl.LazyFrame(
        {
            "batter": who,
            "pitch_type": code,
            "description": "swinging_strike" if n < missed else "foul",
        }
        for who, code, missed, swung in swings
        for n in range(swung)
    ).with_columns(
        *(pl.lit("R").alias(name) for name in ("stand", "p_throws")),
        *(
            pl.lit(0.0).alias(n)
            for n in ("woba_denom", "woba_value", "estimated_woba_using_speedangle")
        ),
        incomplete=False,
    )
    lineup = pl.DataFrame({"order": [1, 2], "batter_id": [1, None], "stand": "R"})
    sums = batters.family_sums(pitches, lineup["batter_id"])
    found = batters.against_families(sums, lineup, "R").filter(family="slider").sort("order")
    overall = (14 - 2) / (100 + 60)
    expected = 0.4 + overall + (14 - 40 * overall) / (40 + 150)
    assert found["miss_rate"].to_list() == pytest.approx([expected, 0.4])
    assert found["n_swings"].to_list() == [40, 0]
    assert found["xwoba"].is_null().all()


def test_in_and_away_follow_the_batters_side():
    pitches = pl.DataFrame({"stand": ["L", "R"] * 5, "plate_x": 0.6, "plate_z": 1.6})
    pitches = pitches.with_columns(pitch_class=pl.lit("SL"), situation=pl.lit("behind"))
    words = dict(pitcher.locations(pitches)["stand", "location"].rows())
    assert words == {"L": "low in", "R": "low away"}


def test_the_put_away_pitch_need_not_be_the_likeliest():
    both = {"stand": "R", "pitch_class": ["FF", "SL"]}
    chances = pl.DataFrame(
        both | {"order": 1, "situation": "two strikes", "probability": [0.6, 0.4], "location": "up"}
    )
    best = plans.put_away_pitches(chances, pl.DataFrame(both | {"put_away_rate": [0.1, 0.3]}))
    assert best["put_away", "put_away_share"].rows() == [("SL", pytest.approx(2 / 3))]


@pytest.mark.parametrize(
    ("spots", "words"),
    [
        ([(-0.8, 2.5), (0.8, 2.5), (-0.8, 2.5), (0.8, 2.5), (0, 2.5)], "in or away"),
        ([(0, 3.4), (0, 1.6), (0.8, 2.5), (0, 3.4), (0, 1.6)], "varies"),
        ([(0, 2.5), (0.1, 2.4), (0, 2.6), (0.8, 2.5), (0, 3.4)], "middle"),
    ],
)
def test_a_pitch_is_in_the_middle_only_if_it_goes_there(spots, words):
    pitches = pl.DataFrame(spots, {"plate_x": pl.Float64, "plate_z": pl.Float64}, orient="row")
    named = {"stand": "R", "pitch_class": "SI", "situation": "behind"}
    pitches = pitches.with_columns(pl.lit(value).alias(name) for name, value in named.items())
    assert pitcher.locations(pitches)["location"].item() == words


def test_the_pitches_that_have_no_line_are_still_counted():
    classes = ["FF", "SI", "CU", "FC", "CH", "SV", "SL", "ST"]
    chances = [0.25, 0.2, 0.15, 0.1, 0.09, 0.08, 0.07, 0.06]
    pitches = pl.DataFrame({"pitch_class": classes, "probability": chances}).to_dicts()
    found = advance_page._situation(pitches)
    assert len(found["pitches"]) == 4 and found["rest"] == "30% CH SV SL +1"
