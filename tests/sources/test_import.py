"""`clinagent import`: every form of file, bad records, and which copy is kept."""

import gzip
import io
import json
import sqlite3
import zipfile
from contextlib import closing

import pytest

from clinagent.sources import imports
from tests.fakes.records import article, study

A, B, C = (study(f"NCT9900010{n}", title=f"Étude {n}") for n in (1, 2, 3))
IDS = ["NCT99000101", "NCT99000102"]


def dumps(value, **options):
    return json.dumps(value, ensure_ascii=False, **options)


def lines(*studies):
    return "".join(f"{dumps(each)}\n" for each in studies).encode()


def zipped(members):
    with zipfile.ZipFile(packed := io.BytesIO(), "w", zipfile.ZIP_DEFLATED) as archive:
        for name, data in members.items():
            archive.writestr(name, data)
    return packed.getvalue()


def papers(*records):
    return (
        f"<?xml version='1.0'?>\n<PubmedArticleSet>{''.join(records)}</PubmedArticleSet>".encode()
    )


def revised(year, title):
    day = f"<DateRevised><Year>{year}</Year><Month>1</Month><Day>2</Day></DateRevised>"
    return article(99000101, title=title).replace("</PMID>", f"</PMID>{day}", 1)


@pytest.fixture
def load(clinagent, tmp_path):
    def run(data):
        (tmp_path / "records").write_bytes(data)
        return clinagent("import", "records")

    return run


@pytest.fixture
def offline(open_tools, monkeypatch):
    with monkeypatch.context() as patch:
        patch.setenv("CLINAGENT_OFFLINE", "1")
        return open_tools()


FORMS = {
    "lines": lines(A, B),
    "Windows lines": b"\xef\xbb\xbf" + lines(A, B).replace(b"\n", b"\r\n\r\n"),
    "old Mac lines": lines(A, B).replace(b"\n", b"\r"),
    "UTF-16": lines(A, B).decode().encode("utf-16"),
    "UTF-16 with no mark": lines(A, B).decode().encode("utf-16-be"),
    "UTF-32": lines(A, B).decode().encode("utf-32"),
    "array": dumps([A, B]).encode(),
    "indented array": dumps([A, B], indent=2).encode(),
    "page": dumps({"totalCount": 2, "studies": [A, B], "nextPageToken": "x"}).encode(),
    "page as sent": f'{{"studies":[\n{dumps(A)}\n,{dumps(B)}\n]}}\n'.encode(),
    "pages": lines({"studies": [A]}, {"studies": [B]}),
    "studies end to end": (dumps(A, indent=1) + dumps(B, indent=1)).encode(),
    "nulls": lines(A | {"resultsSection": None}, B),
    "gzip": gzip.compress(lines(A, B)),
    "bulk zip": zipped({"a.json": dumps(A), "b/b.json": dumps(B, indent=2), "notes": "Hello"}),
    "gzipped zip": gzip.compress(zipped({"all": gzip.compress(lines(A, B))})),
}


@pytest.mark.parametrize("form", FORMS)
def test_a_file_is_recognised_by_its_content(load, offline, form):
    ran = load(FORMS[form])
    assert (ran.code, ran.err) == (0, "")
    assert ran.out.startswith("2 trials: 2 added")
    assert [t.title for t in offline.sources.registry.lookup(IDS).records] == ["Étude 1", "Étude 2"]


@pytest.mark.parametrize("encoding", ["ISO-8859-1", "windows-1252", "UTF-16"])
def test_xml_is_read_in_the_encoding_that_it_declares(load, offline, encoding):
    xml = papers(article(99000101, title="Étude ± 2")).decode()
    assert load(xml.replace("?>", f" encoding='{encoding}'?>", 1).encode(encoding)).code == 0
    assert offline.sources.pubmed.lookup(["99000101"]).records[0].title == "Étude ± 2"


@pytest.mark.parametrize("encoding", ["utf-8", "utf-16", "utf-16-le"])
def test_text_that_cannot_be_decoded_spoils_only_its_record(load, encoding):
    text = lines(A, C, B).decode().replace("Étude 3", "\ud800tude 3")
    ran = load(text.encode(encoding, "surrogatepass"))
    assert ran.out.startswith("2 trials: 2 added")
    assert "line 2 (NCT99000103)" in ran.err and "UTF-8" in ran.err


def test_a_folder_is_read_through_and_other_files_are_passed_over(clinagent, tmp_path):
    (tmp_path / "in/deep").mkdir(parents=True)
    (tmp_path / "in/deep/one.json").write_text(json.dumps(A))
    (tmp_path / "in/papers.gz").write_bytes(gzip.compress(papers(article(99000101))))
    (tmp_path / "in/README").write_text("Our records")
    (tmp_path / "in/talk.mp4").write_bytes(b"\0\0\0\x18ftypmp42\xff")
    ran = clinagent("import", "in")
    assert ran.code == 0
    assert all(part in ran.out for part in ("1 trial: 1 added", "1 paper: 1 added", "2 files"))
    assert clinagent("import", "in/README").code == 2
    assert clinagent("import", "absent") == (2, "", "There is no such file or folder: absent.\n")


def test_each_bad_study_is_named_and_the_rest_are_loaded(load):
    bad = [study("NCT99000104", enrollment="many"), study("NCT99000105", start="2020-13")]
    ran = load(lines(C)[:200] + b"\n" + lines(A, *bad, study("NCT1"), {"a": 1}, 7, B))
    assert ran.code == 1
    assert ran.out.startswith("2 trials: 2 added")
    assert [line.partition(":")[0] for line in ran.err.splitlines()] == [
        "records, line 1 (NCT99000103)",
        "records, line 3 (NCT99000104)",
        "records, line 4 (NCT99000105)",
        *(f"records, line {number}" for number in (5, 6, 7)),
    ]


@pytest.mark.parametrize(
    "odd",
    [
        {"status": "Completed"},
        {"start": "15/01/2020"},
        {"enrollment": 12.5},
        {"phases": ["Phase 3"]},
    ],
)
def test_a_value_that_a_filter_would_miss_is_refused_by_name(load, odd):
    ran = load(lines(study(IDS[0], **odd)))
    assert ran.code == 2
    assert f"{next(iter(odd.values()))!r}".strip("[]") + ", and should be" in ran.err


def test_a_broken_paper_spoils_no_other(load):
    broken = article(99000102, title="a < b &e;", markup=True)
    ran = load(papers(article(99000101), broken, article(99000103)[:300], article(99000104)))
    assert (ran.code, ran.out.partition(",")[0]) == (1, "2 papers: 2 added")
    assert "record 2 (PMID 99000102): not valid XML" in ran.err
    assert "record 3 (PMID 99000103): cut short" in ran.err


@pytest.mark.parametrize(
    "data",
    [
        dumps([A, B, C]).encode()[:-100],
        f"[{dumps(A)}, {dumps(B)}, oops]".encode(),
        gzip.compress(lines(A, B))[:-4],
        papers(article(99000101), article(99000102)).removesuffix(b"</PubmedArticleSet>"),
    ],
    ids=["array", "syntax", "gzip", "XML"],
)
def test_a_damaged_file_is_reported_and_what_came_first_is_kept(load, data):
    ran = load(data)
    assert ran.code == 1
    assert ": 2 added" in ran.out
    assert ran.err.startswith("records")


def test_an_interrupted_import_is_finished_by_running_it_again(load, monkeypatch):
    monkeypatch.setattr(imports, "BATCH", 2)
    read = imports.ImportedRecord.of_study

    def interrupted(raw):
        if raw == C:
            raise KeyboardInterrupt
        return read(raw)

    with monkeypatch.context() as patch:
        patch.setattr(imports.ImportedRecord, "of_study", interrupted)
        assert load(lines(A, B, C)).code == 130
    assert load(lines(A, B, C)).out.startswith("3 trials: 1 added, 0 updated, 2 already")


@pytest.mark.parametrize("steps", ["io in", "in io", "fo in", "in fo", "io fn", "fn io"])
def test_the_newer_copy_wins_whether_imported_or_fetched(
    load, tools, offline, registry, pubmed, steps
):
    copies = {
        "o": (study(IDS[0], status="RECRUITING", updated="2023-01-01"), revised(2023, "Older")),
        "n": (study(IDS[0], status="COMPLETED", updated="2025-01-01"), revised(2025, "Newer")),
    }
    for how, age in steps.split():
        trial, paper = copies[age]
        if how == "i":
            load(zipped({"trial": dumps(trial), "paper": papers(paper)}))
        else:
            registry.add(trial)
            pubmed.add(paper)
            tools.trials(nct_ids=IDS[0])
            tools.papers(pmids="99000101")
        # So that the index has the first copy to replace.
        offline.trials(condition="heart failure")
        offline.papers(query="older")
    for reader in [offline, tools] if "f" in steps else [offline]:
        assert reader.sources.registry.lookup(IDS[:1]).records[0].status == "COMPLETED"
        assert reader.sources.pubmed.lookup(["99000101"]).records[0].title == "Newer"
    totals = [offline.trials(statuses=s).coverage[0].total for s in ("RECRUITING", "COMPLETED")]
    totals += [offline.papers(query=word).coverage[0].total for word in ("older", "newer")]
    assert totals == [0, 1, 0, 1]


def test_an_import_is_not_thinned_or_lost_with_the_cache(
    load, tools, open_tools, registry, tmp_path, monkeypatch
):
    whole = {"keywords": ["zebrafish"], "inclusion": ["Owns a kite"]}
    load(lines(study(IDS[0], **whole)))
    registry.add(newer := study(IDS[0], acronym="KITE", updated="2026-01-01", **whole))
    tools.trials(title="KITE")
    few_fields = {k: newer["protocolSection"][k] for k in ("identificationModule", "statusModule")}
    assert "1 already held" in load(lines({"protocolSection": few_fields})).out
    monkeypatch.setenv("CLINAGENT_OFFLINE", "1")
    for has_cache in (True, False):
        offline = open_tools()
        assert offline.trials(text="zebrafish").retrieved == IDS[:1]
        text = offline.trials(nct_ids=IDS[0], sections="eligibility").text
        assert "Owns a kite" in text
        assert ("has since updated" in text) == has_cache
        for file in (tmp_path / "data").glob("cache.db*"):
            file.unlink()


def test_a_library_from_a_later_release_is_left_alone(load, tools, tmp_path):
    load(lines(A))
    with closing(sqlite3.connect(tmp_path / "data/imported.db")) as db:
        db.execute("pragma user_version = 99")
    ran = load(lines(B))
    assert ran.code == 2
    assert "newer release" in ran.err
    assert tools.trials(nct_ids="NCT99000001").ok
