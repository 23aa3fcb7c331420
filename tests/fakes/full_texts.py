"""Invented papers in JATS, as PubMed Central sends them."""

from clinagent.sources.pmc import KNOWN_PAPER

BODY = """<sec><title>Methods</title>
<p>The trial (NCT99000001) ran in winter. The primary outcome was exercise time.</p></sec>
<sec><title>Results</title>
<p>We randomised 2380 patients<sup><xref ref-type="bibr">7</xref></sup>. Nobody moved house.</p>
<table-wrap><label>Table 1</label><caption><p>Harms</p></caption><table>
<thead><tr><th rowspan="2">Event</th><th colspan="2">Week 12</th></tr>
<tr><th>Velatrexin</th><th>Placebo</th></tr></thead>
<tbody><tr><td>Hiccups</td><td>437<sup>a</sup></td><td>219</td></tr>
<tr><td>Weight change</td><td>−1.7<sup>b</sup></td><td>0.3</td></tr></tbody></table>
<table-wrap-foot><fn><label>a</label><p>Two were severe.</p></fn>
<fn><label>b</label><p>Weighed at home.</p></fn></table-wrap-foot></table-wrap></sec>"""
LICENCE = "https://creativecommons.org/licenses/by-nc/4.0/"


def full_text(pmc_id, *, pmid="", body=BODY, title="Velatrexin in Winter", subject="Article"):
    """An `article`. With no body, it is one that its publisher withholds."""
    return f"""<article><front>
<journal-meta><journal-title>Open Invented Medicine</journal-title></journal-meta><article-meta>
<article-id pub-id-type="pmcid">{pmc_id}</article-id>
<article-id pub-id-type="pmid">{pmid}</article-id>
<article-id pub-id-type="doi">10.5555/open({pmc_id[3:]})x</article-id>
<article-categories><subj-group><subject>{subject}</subject></subj-group></article-categories>
<title-group><article-title>{title}</article-title></title-group>
<contrib-group><contrib contrib-type="author">
<name><surname>Okafor</surname><given-names>Ada B.</given-names></name></contrib></contrib-group>
<pub-date pub-type="epub"><month>03</month><year>2024</year></pub-date><volume>12</volume>
<permissions><license><license-p>{LICENCE}</license-p></license></permissions>
<abstract><p>Velatrexin was tried in winter.</p></abstract>
</article-meta></front>{body and f"<body>{body}</body>"}</article>"""


def standard():
    """What `doctor` asks for."""
    return {KNOWN_PAPER: full_text(KNOWN_PAPER)}
