import random

import pytest
from markdown_it import MarkdownIt

from clinagent import markup
from clinagent.answer import Answer, Citation, Table

URL = "https://clinicaltrials.gov/study/NCT99000001"
PARSER = MarkdownIt("commonmark").enable(["table", "strikethrough"])
PIECES = [
    *"[]()<>!\\`*_|:~&\"' \n",
    *["\n\n", "```", "~~~", "](", "]:", "    ", "> ", "- ", "\x1b[2J", "\u202e", "word", "p<0.05"],
    *["https://evil.example/a_b", "www.evil.example", "javascript:alert(1)", "//evil.example"],
    *["[x](https://evil.example)", "![x](evil.png)", "[x]: /evil", "[x]", "<1@evil>", "a@evil.io"],
    *["<a href='x'>", "<!channel>", "<@U123>", "<!--", "<script>", "<https://evil.example|safe>"],
    *["[NCT99000001]", "[NCT99000001](https://evil.example)", "[NCT99000009]", "&lt;", "&#91;"],
]


def hostile(rng):
    return "".join(rng.choices(PIECES, k=rng.randint(1, 12)))


def answer(text, title="A trial", **fields):
    citations = [Citation(id="NCT99000001", title=title, url=URL)]
    ids = {"id": "a", "conversation": "c", "question": "q"}
    return Answer(**ids, status="answered", text=text, citations=citations, **fields)


def tokens(markdown):
    return [token for block in PARSER.parse(markdown) for token in [block, *(block.children or [])]]


def test_only_links_that_code_built_are_links():
    rng = random.Random(1)
    for _ in range(1000):
        table = Table(name="t", title=hostile(rng), columns=[hostile(rng)], rows=[[hostile(rng)]])
        shown = answer(hostile(rng), hostile(rng), tables=[table], notices=[hostile(rng)]).markdown
        parsed = tokens(shown)
        assert {t.attrs["href"] for t in parsed if t.type == "link_open"} == {URL}, shown
        assert not {t.type for t in parsed} & {"image", "html_inline", "html_block"}, shown
        assert markup.printable(shown) == shown
        assert parsed[-2].content.endswith("not medical advice"), shown


@pytest.mark.parametrize("before", ["", "`", "\\", "``", "1", "_"])
@pytest.mark.parametrize("address", ["https://evil.example/x", "www.evil.example", "a@evil.io"])
def test_an_address_is_shown_as_code_so_that_no_viewer_links_it(before, address):
    parsed = tokens(answer(f"See {before}{address}.").markdown)
    assert [t.type for t in parsed if "evil" in t.content and t.type != "inline"] == ["code_inline"]


def test_escaped_text_reads_as_it_was_written():
    rng = random.Random(2)
    for _ in range(1000):
        text = f"Text {hostile(rng)}"
        inline = PARSER.parse(markup.escape(text))[1].children
        assert {token.type for token in inline} == {"text"}, text
        assert "".join(t.content for t in inline) == " ".join(markup.printable(text).split())


def test_clinical_notation_and_emphasis_are_left_alone():
    text = "**HR 0.78** (95% CI 0.6–0.9), p<0.05, age >65, `nct_id`, 5 mg/m² [NCT99000001]."
    assert answer(text).markdown.startswith(text.replace("1].", f"1]({URL})."))


def test_a_citation_with_no_source_is_not_a_link():
    assert answer("See [NCT99000009](https://x.example).").markdown.startswith("See NCT99000009.")
