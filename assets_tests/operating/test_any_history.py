"""After any run of changes, whatever is called fresh has the bytes of a clean build."""

import pytest

from assets_tests.operating.histories import check_histories


def test_a_few_histories(tmp_path):
    counts = check_histories(tmp_path, count=3, rounds=1, tables=["outings"])
    assert counts["fresh tables compared"]


@pytest.mark.slow
def test_three_hundred_histories(tmp_path):
    counts = check_histories(tmp_path, count=300, rounds=2, tables=["scored_appearances"])
    print(dict(counts))
    assert counts["histories"] == 300
