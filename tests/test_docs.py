"""The manual's examples run, its links lead somewhere, and it lists what the code has."""

import inspect
import io
import json
import re
import shlex
import zipfile
from pathlib import Path

import pytest
import typer

import clinagent as package
from clinagent import Answer, ClinAgent
from clinagent.cli import app
from tests.fakes import corpus

ROOT = Path(__file__).resolve().parents[1]
PAGES = [ROOT / "README.md", *sorted(ROOT.glob("docs/*.md"))]
API = (ROOT / "docs/python.md").read_text()
COMMAND = re.compile(r"^(?:(\w+)=(\S+) )?(?:\.venv/bin/)?clinagent (.+)", re.MULTILINE)
PAPER = """<PubmedArticleSet><PubmedArticle><MedlineCitation><PMID>99000001</PMID>
<Article><ArticleTitle>Velatrexin in heart failure</ArticleTitle></Article>
</MedlineCitation></PubmedArticle></PubmedArticleSet>"""


def blocks(page, language):
    return re.findall(rf"(?ms)^```{language}\n(.*?)^```", page.read_text())


def commands(page):
    return COMMAND.findall("".join(blocks(page, "sh")))


def each(pages):
    return pytest.mark.parametrize("page", list(pages), ids=lambda page: page.name)


@pytest.fixture
def files():
    """The files that the examples name."""
    Path("watchlist.csv").write_text("NCT Number\nNCT99000001\nNCT99000002\n")
    Path("summary.md").write_text("NCT99000001 enrolled 4,000 participants.")
    Path("pubmed").mkdir()
    Path("pubmed/papers.xml").write_text(PAPER)
    with zipfile.ZipFile("ctg-studies.json.zip", "w") as bulk:
        for number, study in enumerate(corpus.studies()):
            bulk.writestr(f"{number}.json", json.dumps(study))


@pytest.fixture
def must_answer(monkeypatch):
    """A declined question raises nothing and exits with 0, but makes a poor example."""
    ask, missed = ClinAgent.ask, []

    def watched(*arguments, **keywords):
        answer = ask(*arguments, **keywords)
        if answer.status != "answered":
            missed.append(answer.markdown)
        return answer

    monkeypatch.setattr(ClinAgent, "ask", watched)
    return missed


@each(page for page in PAGES if blocks(page, "python"))
def test_the_python_examples_run(page, files, must_answer, request):
    for block in blocks(page, "python"):
        names = {}
        exec(compile(block, page.name, "exec"), names)
        for test in (value for name, value in names.items() if name.startswith("test_")):
            test(*map(request.getfixturevalue, inspect.signature(test).parameters))
    assert not must_answer


@each(page for page in PAGES if commands(page))
def test_the_commands_run(page, files, must_answer, clinagent, monkeypatch):
    monkeypatch.setattr("sys.stdin", io.StringIO())
    for variable, value, line in commands(page):
        arguments = shlex.split(line, comments=True)
        if arguments[0] == "eval":
            # These need keys, or ask whole sets of questions, as test_evaluation.py does.
            evaluate = typer.main.get_command(app).commands["eval"]
            assert evaluate.make_context("eval", arguments[1:]).params
            continue
        with monkeypatch.context() as this_line:
            if variable:
                this_line.setenv(variable, value)
            ran = clinagent(*arguments)
        assert ran.code == (1 if "# exits with 1" in line else 0), (line, ran)
        assert ran.out and not must_answer, (line, ran)


def test_links_to_headings_lead_somewhere():
    broken = []
    for page in PAGES:
        for path, anchor in re.findall(r"\]\(([\w./-]*)#([\w-]+)\)", page.read_text()):
            target = page.parent / path if path else page
            headings = re.findall(r"(?m)^#+ (.+)", target.read_text().lower())
            if anchor not in [re.sub(r"[^\w -]", "", text).replace(" ", "-") for text in headings]:
                broken.append(f"{page.name}: {path}#{anchor}")
    assert not broken


def test_the_paths_that_the_manual_names_exist():
    text = "".join(page.read_text() for page in PAGES)
    paths = re.findall(r"`((?:benchmarks|bot|clinagent|deploy|tests)/[\w./-]*)`", text)
    layout = (ROOT / "docs/architecture.md").read_text()
    paths += [f"clinagent/{name}" for name in re.findall(r"(?m)^\| `([\w./]+(?:/|\.py))`", layout)]
    assert paths and [path for path in paths if not (ROOT / path).exists()] == []


def test_the_readme_links_to_every_page():
    readme, *manual = PAGES
    assert [page.name for page in manual if f"(docs/{page.name})" not in readme.read_text()] == []


def test_the_python_page_lists_exactly_the_exported_names():
    table = API.partition("## The public API")[2].partition("\n## ")[0]
    cells = re.findall(r"(?m)^\| (`.+?) \|", table)
    assert sorted(re.findall(r"`(\w+)`", " ".join(cells))) == sorted(package.__all__)


def test_the_documented_methods_arguments_and_fields_exist():
    signatures = re.findall(r"(?m)^### (\w+)\n\n`\1\((.*?)\)`", API)
    assert len(signatures) == API.count("\n### ")
    for method, arguments in signatures:
        real = inspect.signature(getattr(ClinAgent, method)).parameters
        assert set(re.findall(r"(?:^|, )(\w+)", arguments)) <= set(real), method
    cells = re.findall(r"(?m)^\| (`.+?) \|", API.partition("\n## Answer")[2])
    fields = set(re.findall(r"`(\w+)`", " ".join(cells)))
    assert fields - set(Answer.model_fields) == {"markdown"}
