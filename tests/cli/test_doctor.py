"""walltally doctor."""
import os

import pytest
from harness import report_of, walltally


@pytest.fixture(scope="module")
def checkup():
    return report_of("doctor")


def test_what_it_says_of_each_collector_is_what_run_finds(checkup):
    collectors = checkup["doctor"]["collectors"]
    assert [each["name"] for each in collectors] == ["kernel", "events", "basic", "none"]
    for each in collectors:
        result = walltally("run", "--collector", each["name"], "true",
                           status=0 if each["available"] else 125)
        assert each["available"] or each["remedy"] in result.stderr
    assert checkup["collector"] == report_of("run", "true")["collector"]


def test_noise_is_measured(checkup):
    noise = checkup["doctor"]["noise"]
    assert noise["sampled_ns"] >= 500_000_000
    assert 0 <= noise["queued_share"] <= 1
    assert 0 <= noise["others_cpus"] <= checkup["machine"]["cpus"]


def test_an_ordinary_user_is_told_how_to_get_the_best_collector():
    as_nobody = dict(user=65534, group=65534, extra_groups=[]) if os.geteuid() == 0 else {}
    try:
        text = walltally("doctor", **as_nobody).stdout
    except PermissionError:
        pytest.skip("an ordinary user cannot reach the build folder")
    assert "it needs root" in text
    assert "Runs will use the collector" in text or "No collector works" in text


def test_a_saved_checkup_prints_the_same(tmp_path):
    first = walltally("doctor", "--json", tmp_path / "machine.json").stdout
    assert walltally("report", tmp_path / "machine.json").stdout == first
