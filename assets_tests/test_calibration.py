from datetime import date, timedelta

import pytest

from deception_assets.calibration.seasons import choose_calibration, has_ended, is_full
from deception_assets.errors import InputError
from deception_assets.store.declare import Calibration


def run_of(start, days, full=True):
    return {start + timedelta(n): full for n in range(days)}


def test_the_latest_earlier_full_season_is_chosen():
    stored = (
        run_of(date(2022, 4, 1), 180)
        | run_of(date(2023, 4, 1), 120)
        | run_of(date(2024, 4, 1), 119)
        | run_of(date(2025, 4, 1), 180)
    )
    assert choose_calibration(2025, stored) == Calibration(2023, date(2023, 7, 29), False)


def test_partial_dates_do_not_make_a_full_season():
    stored = run_of(date(2023, 4, 1), 180, full=False) | run_of(date(2024, 4, 1), 180)
    assert choose_calibration(2024, stored).season == 2024


@pytest.mark.parametrize(
    ("first", "last", "through", "provisional"),
    [
        (date(2024, 4, 1), date(2024, 9, 20), date(2024, 9, 20), True),
        (date(2024, 4, 1), date(2024, 9, 19), date(2024, 8, 31), True),
        (date(2024, 4, 11), date(2024, 5, 3), date(2024, 4, 30), True),
        (date(2024, 4, 12), date(2024, 5, 3), date(2024, 5, 3), True),
    ],
)
def test_a_season_that_calibrates_itself(first, last, through, provisional):
    stored = run_of(first, (last - first).days + 1)
    assert choose_calibration(2024, stored) == Calibration(
        2024, through, provisional, full=through == date(2024, 9, 20)
    )


@pytest.mark.parametrize(
    ("first", "ended", "provisional"),
    [
        (date(2024, 4, 1), [2024], False),
        (date(2024, 4, 1), [], True),
        (date(2024, 9, 25), [2024], True),
    ],
)
def test_a_scale_is_provisional_until_its_season_is_whole_and_over(first, ended, provisional):
    stored = run_of(first, (date(2024, 9, 26) - first).days)
    assert choose_calibration(2024, stored, ended=ended).provisional == provisional
    assert choose_calibration(2023, stored, 2024, ended).provisional == provisional


def test_a_season_ends_with_its_schedule_or_a_postseason_game():
    fifteen = {"R": {"games": list(range(15))}}
    assert not has_ended([fifteen] * 161 + [{"S": {"games": list(range(99))}}])
    assert has_ended([fifteen] * 162)
    assert has_ended([fifteen, {"F": {"games": [1]}}])


def test_a_named_season_wins_and_must_be_stored():
    stored = run_of(date(2022, 4, 1), 30) | run_of(date(2023, 4, 1), 180)
    assert choose_calibration(2024, stored, named=2022).season == 2022
    with pytest.raises(InputError, match="calibration_season is 2019"):
        choose_calibration(2024, stored, named=2019)


@pytest.mark.parametrize(
    ("coverage", "full"),
    [
        ({"status": "unverified"}, True),
        ({"status": "partial", "games": [1], "downloaded": [], "missing": []}, False),
        ({"status": "partial", "downloaded": [1, 2, 3, 4], "missing": [5]}, True),
        ({"status": "partial", "downloaded": [1, 2, 3], "missing": [5]}, False),
    ],
)
def test_a_download_that_lacks_a_few_untracked_games_is_a_full_date(coverage, full):
    assert is_full(coverage) == full
