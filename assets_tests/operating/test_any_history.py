"""After any run of changes, whatever is called fresh has the bytes of a clean build."""

import pytest

from assets_tests.operating.histories import check_histories, check_history, first_folder
from assets_tests.operating.inputs import MAKERS
from deception_assets import catalog


def test_a_few_histories(tmp_path):
    counts = check_histories(tmp_path, count=3, rounds=1, tables=["outings"])
    assert counts["fresh tables compared"]


def test_every_source_is_drawn():
    assert {source.name for source in catalog.sources()} == {*MAKERS, "raw_pitches"}


@pytest.mark.thorough
def test_the_site_follows_every_source_and_a_change_within_a_month(tmp_path):
    def store_all(version):
        return [("store_source", (name, 2025), version) for name in MAKERS]

    night = [("add", (2025, 5)), ("add", (2025, 2), "aaa"), *store_all(0), ("refresh",)]
    later = [("add", (2025, 6)), ("revise", (2025, 5), "pitch_type"), *store_all(1), ("refresh",)]
    counts = check_history(first_folder(tmp_path, ["report"]), [*night, *later])
    assert counts["fresh tables compared"]


@pytest.mark.slow
def test_thirty_histories_of_the_whole_site(tmp_path):
    assert check_histories(tmp_path, count=30, rounds=2, tables=["report"])["histories"] == 30


@pytest.mark.slow
def test_three_hundred_histories(tmp_path):
    counts = check_histories(tmp_path, count=300, rounds=2, tables=["scored_appearances"])
    print(dict(counts))
    assert counts["histories"] == 300
