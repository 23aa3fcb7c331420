"""Untrusted Markdown as styled text, in which only citations are links."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace

from markdown_it import MarkdownIt
from markdown_it.tree import SyntaxTreeNode

from clinagent import markup
from clinagent.records.kinds import as_shown
from clinagent.styled.text import Grid, Line, Part, Span

Urls = Mapping[str, str]

# Off: "~5% to ~10%" is no strikethrough, "<LLOQ>" is no tag, ">65 years" is no quotation and
# "[NCT03057951]: stopped" defines no link. Each would lose a word or change a figure's meaning.
_MARKDOWN = (
    MarkdownIt("commonmark", {"html": False, "maxNesting": 100})
    .enable("table")
    .disable(["autolink", "blockquote", "image", "link", "reference"])
)
_STYLES = {"strong": "bold", "em": "italic", "code_inline": "code"}


def parse(markdown: str, urls: Urls) -> list[Part]:
    tree = SyntaxTreeNode(_MARKDOWN.parse(markup.without_links(markup.printable(markdown))))
    return [part for node in tree.children for part in _parts(node, urls, depth=0)]


def inline(markdown: str) -> list[Span]:
    """A sentence or a table's row, on one line and with no links."""
    words = " ".join(markup.without_links(markup.printable(markdown)).split())
    return _spans(SyntaxTreeNode(_MARKDOWN.parseInline(words)), {})


def cited(text: str, urls: Urls, styles: frozenset[str] = frozenset()) -> list[Span]:
    """Plain text, with each `[NCT03057951]` that has an address as a link."""
    spans = []
    for index, piece in enumerate(markup.CITATION.split(text)):
        if index % 2 and piece in urls:
            spans += [
                Span("[", styles),
                Span(as_shown(piece), styles, urls[piece]),
                Span("]", styles),
            ]
        elif piece:
            spans.append(Span(f"[{as_shown(piece)}]" if index % 2 else piece, styles))
    return spans


def _parts(node: SyntaxTreeNode, urls: Urls, depth: int) -> Iterator[Part]:
    if node.type in ("bullet_list", "ordered_list"):
        for item in node.children:
            yield from _item(item, urls, depth)
    elif node.type == "table":
        rows = [row.children for group in node.children for row in group.children]
        yield Grid(
            [[_spans(cell, urls) for cell in row] for row in rows],
            ["right" in str(cell.attrs.get("style")) for cell in rows[0]],
        )
    elif node.type in ("fence", "code_block"):
        yield Line(cited(node.content.rstrip(), urls), "code")
    else:
        yield Line(_spans(node, urls, frozenset({"bold"} if node.type == "heading" else ())))


def _item(item: SyntaxTreeNode, urls: Urls, depth: int) -> Iterator[Part]:
    parts = [part for child in item.children for part in _parts(child, urls, depth + 1)]
    first = parts.pop(0) if parts and item.children[0].type == "paragraph" else Line([])
    assert isinstance(first, Line)
    if item.info:
        # Kept as written: a list would renumber "2019. The trial ended" as item 1.
        yield Line([Span(f"{item.info}{item.markup} "), *first.spans])
    else:
        yield replace(first, kind="bullet", indent=depth)
    yield from parts


def _spans(node: SyntaxTreeNode, urls: Urls, styles: frozenset[str] = frozenset()) -> list[Span]:
    if node.type in _STYLES:
        if _is_arithmetic(node):
            return [Span(node.markup), *_within(node.children, urls, styles), Span(node.markup)]
        styles |= {_STYLES[node.type]}
    if node.type in ("softbreak", "hardbreak"):
        return [Span("\n")]
    if node.children:
        return _within(node.children, urls, styles)
    return cited(node.content, urls, styles)


def _within(nodes: Sequence[SyntaxTreeNode], urls: Urls, styles: frozenset[str]) -> list[Span]:
    return [span for node in nodes for span in _spans(node, urls, styles)]


def _is_arithmetic(node: SyntaxTreeNode) -> bool:
    """Whether the asterisks are inside a word, as in "2*10 mg or 3*5 mg" and "CYP2C19*2/*3"."""
    before = node.previous_sibling
    return node.type == "em" and before is not None and before.content[-1:].isalnum()
