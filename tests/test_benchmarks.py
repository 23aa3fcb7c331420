"""`make bench` writes its figures into the manual. Nothing is measured here."""

import os
from pathlib import Path

import pytest

import benchmarks
from benchmarks import manual
from benchmarks.__main__ import main
from benchmarks.figure import Figure
from benchmarks.peers.comparison import OURS, PEER, Sample, table_of

BEFORE = "Method.\n\n<!-- sandbox -->\nOld sandbox.\n<!-- /sandbox -->\n\nLimits.\n\n"
PAGE = f"{BEFORE}<!-- peers -->\nOld peers.\n<!-- /peers -->\n"


@pytest.fixture
def page():
    Path("benchmarks.md").write_text(PAGE)
    return Path("benchmarks.md")


@pytest.fixture
def bench(page, monkeypatch):
    """Runs a benchmark that yields these results, and gives the exit code."""

    def run(name, results):
        monkeypatch.setattr(f"benchmarks.{name}.measure", lambda: results)
        return main([name], page)

    return run


def test_a_benchmark_replaces_its_own_table_and_nothing_else(bench, page):
    assert bench("sandbox", [Figure("Added", 35.26, "ms", 100), Figure("Rows", 2000, "")]) == 0
    text = page.read_text()
    assert "| Added | 35.3 ms | ≤100: met |\n| Rows | 2,000 |  |" in text
    assert f"{os.cpu_count()} cores" in text and "Old sandbox" not in text
    assert text.startswith("Method.\n\n<!-- sandbox -->\n\n| Figure |")
    assert text.endswith(PAGE[PAGE.index("<!-- /sandbox -->") :])


def test_a_second_run_replaces_the_first_and_a_miss_fails_the_command(bench, page):
    bench("sandbox", [Figure("Added", 35, "ms", 100)])
    assert bench("sandbox", [Figure("Added", 120, "ms", 100)]) == 1
    assert "| Added | 120 ms | ≤100: **missed** |" in page.read_text()
    assert page.read_text().count("Added") == 1


def test_a_benchmark_that_is_skipped_or_breaks_keeps_its_last_figures(bench, page):
    def breaks():
        yield Figure("Added", 35, "ms")
        raise RuntimeError

    assert bench("peers", []) == 0
    with pytest.raises(RuntimeError):
        bench("sandbox", breaks())
    assert page.read_text() == PAGE


def test_a_benchmark_with_no_markers_is_told_which_to_add(bench, page):
    with pytest.raises(SystemExit, match="<!-- lists --> and <!-- /lists -->"):
        bench("lists", [Figure("Export", 1, "ms")])
    assert page.read_text() == PAGE


def test_the_peers_table_says_where_the_peer_is_ahead_or_why_it_is_absent(bench, page):
    slow, quick = Sample(176, 10, 1, 51_907, 1124, 6, 6), Sample(165, 14, 1, 1998, 1484, 5, 6)
    medians = {"Summary": {OURS: slow, PEER: quick}, "Count": {OURS: quick, PEER: slow}}
    bench("peers", [table_of(medians), Figure("Summary: requests", 1, "", 1)])
    text = page.read_text()
    assert "| Summary: ClinAgent | 176 | 10 | 1 | 51,907 | 1,124 | 6/6 |" in text
    assert "BioMCP was quicker on: Summary.\n" in text and "| Summary: requests | 1 |" in text

    bench("peers", [table_of({"Summary": {OURS: slow}}, "it is not installed")])
    assert "BioMCP was left out: it is not installed." in page.read_text()


def test_the_manual_has_a_place_for_each_benchmark(page):
    for name in benchmarks.by_name():
        page.write_text(manual.PAGE.read_text())
        manual.write(page, name, [Figure("A new figure", 1, "ms")])
        section = page.read_text().partition(f"\n## {name}\n")[2].partition("\n## ")[0]
        assert "A new figure" in section, name
