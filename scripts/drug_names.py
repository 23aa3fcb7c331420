"""Build the table of drug names from FDA's substance names.

    python scripts/drug_names.py UNII_Names.txt 2025-06 /usr/share/dict/words

FDA publishes the file at https://precision.fda.gov/uniisearch/archive. The list of English words
(Debian's wamerican) only keeps out brands such as "Equal"; none of it goes into the table.
"""

import argparse
import csv
import gzip
import re
from collections import defaultdict
from dataclasses import dataclass, field
from pathlib import Path

from clinagent.records.names.drugs import LONGEST_NAME, TABLE, key_of
from clinagent.records.words import tokens

LISTED = re.compile(r" \[([^\[\]]+)\]$")
LISTS_OF_DRUGS = {
    "INN",
    "USAN",
    "BAN",
    "JAN",
    "ORANGE BOOK",
    "PURPLE BOOK",
    "EMA EPAR",
    "USP MONOGRAPH",
    "EP MONOGRAPH",
}
CODE = re.compile(r"[a-z]{2,8}\d{3,}[a-z0-9]{0,3}|[a-z]\d{4,}[a-z]?")
CATALOGUES = re.compile(r"(nsc|ins|fema|ci|ai|ent|un|sid|cid|chebi|chembl|caswell|dtxsid)\d")
SALTS = re.compile(
    r"(mono|di|tri|tetra|penta|hexa|hepta|hemi|sesqui|hemipenta|bi)?"
    r"(hydrochloride|hydrobromide|hydrate|sodium|potassium|calcium|magnesium|sulfate|phosphate"
    r"|acetate|citrate|maleate|malate|fumarate|tartrate|mesylate|besylate|tosylate|succinate"
    r"|gluconate|lactate|chloride|bromide|iodide|oxalate|pamoate|camsylate|esylate|edisylate"
    r"|meglumine|tromethamine|hyclate|xinafoate|propionate|valerate|furoate|palmitate|decanoate"
    r"|enanthate|cypionate|undecanoate|benzoate|acetonide|propanediol|anhydrous|solvate"
    r"|ethanolate|erbumine|lysine|olamine|choline|medoxomil|cilexetil|etexilate|axetil|pivoxil"
    r"|proxetil|isoproxil|isethionate|kamedoxomil|etabonate|trifenatate|pidolate|s-malate|l-proline|hydrogen|salt)"
)
# Without its other half, each of these is not the drug: potassium chloride is not potassium.
HALVES = re.compile(
    r"(di|tri)?(sodium|potassium|calcium|magnesium)|zinc|ferr(ic|ous)|iron|ammonium|alumin(i)?um|barium"
    r"|silver|copper|cupric|strontium|gallium|radium.*|(?!.*fentanyl).*yl|hydrogen|.*[,-]"
)


@dataclass
class Substance:
    name: str
    lists: set[str] = field(default_factory=set)
    official: set[str] = field(default_factory=set)
    brands: set[str] = field(default_factory=set)
    codes: set[str] = field(default_factory=set)
    products: set[str] = field(default_factory=set)
    """Brands of which it is one component."""

    @property
    def is_drug(self) -> bool:
        in_trials = "WHO-DD" in self.lists and self.name.isalpha() and len(self.name) > 7
        return in_trials or bool(self.lists & LISTS_OF_DRUGS)


def read(path: Path) -> list[Substance]:
    substances: dict[str, Substance] = {}
    with path.open(encoding="utf-8", errors="replace", newline="") as file:
        rows = csv.reader(file, delimiter="\t", quoting=csv.QUOTE_NONE)
        next(rows)
        for written, kind, unii, display in rows:
            substance = substances.setdefault(unii, Substance(plain(display)))
            listed = LISTED.search(written)
            name = LISTED.sub("", written).lower()
            if listed:
                substance.lists.add(listed[1])
            if " component " in name:
                substance.products.add(name.partition(" component ")[0])
            elif kind == "of" or (listed and listed[1] in LISTS_OF_DRUGS):
                substance.official.add(name)
            elif kind == "bn":
                substance.brands.add(name)
            elif kind == "cd" and not listed:
                substance.codes.add(name)
    return list(substances.values())


def plain(display: str) -> str:
    """FDA's "AZITHROMYCIN, UNSPECIFIED FORM" or ".ALPHA.-TOCOPHEROL" as people write it."""
    name = re.sub(r",( source)? unspecified.*| \(\w+\)$", "", display.lower())
    return re.sub(r"\.([a-z]+)\.", r"\1", name)


def without_salts(name: str, known: set[str]) -> str:
    words = name.split()
    while len(words) > 1 and SALTS.fullmatch(words[-1]):
        rest = " ".join(words[:-1])
        if HALVES.fullmatch(rest):
            break
        words.pop()
    bare = " ".join(words)
    # Alendronate sodium is a salt of alendronic acid; fenofibrate is a drug of its own.
    acid = bare.removesuffix("ate") + "ic acid"
    return acid if bare != name and acid in known else bare


def table_of(substances: list[Substance], english: set[str]) -> dict[str, str]:
    known = {substance.name for substance in substances}
    drugs = {without_salts(each.name, known) for each in substances if each.is_drug}
    own, official, others, products = (defaultdict[str, set[str]](set) for _ in range(4))
    for substance in substances:
        ingredient = without_salts(substance.name, known)
        if ingredient not in drugs or len(tokens(ingredient)) > LONGEST_NAME:
            continue
        codes = {key_of(tokens(code)) for code in substance.codes}
        codes = {code for code in codes if CODE.fullmatch(code) and not CATALOGUES.match(code)}
        brands = {name for name in substance.brands if is_distinctive(name, english)}
        for names, found in (
            ({ingredient, substance.name, without_salts(substance.name, set())}, own),
            (substance.official, official),
            (brands | codes, others),
            ({name for name in substance.products if is_distinctive(name, english)}, products),
        ):
            for name in names:
                if 0 < len(tokens(name)) <= LONGEST_NAME:
                    found[key_of(tokens(name))].add(ingredient)
    table = {key: "+".join(sorted(parts)) for key, parts in products.items() if len(parts) > 1}
    for found in (others, official, own):
        table |= {key: min(meant) for key, meant in found.items() if len(meant) == 1}
    # An English word stays only as an ingredient's own name: "aspirin", but not "carbon".
    return {
        key: meant
        for key, meant in table.items()
        if len(key) > 3 and (key == meant or key not in english)
    }


def is_distinctive(brand: str, english: set[str]) -> bool:
    return any(word.isalpha() and len(word) > 4 and word not in english for word in tokens(brand))


def main() -> None:
    parser = argparse.ArgumentParser(description="Build the table of drug names.")
    parser.add_argument("names", type=Path, help="FDA's UNII Names file")
    parser.add_argument("date", help="the month of that file, as 2025-06")
    parser.add_argument("words", type=Path, help="English words, one a line")
    arguments = parser.parse_args()
    english = set(arguments.words.read_text(encoding="utf-8").split())
    table = table_of(read(arguments.names), english)
    lines = [
        f"# From the UNII Names file of {arguments.date}: US Food and Drug Administration, Global",
        "# Substance Registration System. Public domain. Built by scripts/drug_names.py.",
        *(f"{key}\t{'' if key == meant else meant}" for key, meant in sorted(table.items())),
    ]
    TABLE.write_bytes(gzip.compress("\n".join(lines).encode(), mtime=0))
    print(f"{len(table):,} names of {len(set(table.values())):,} ingredients, in {TABLE}")


if __name__ == "__main__":
    main()
