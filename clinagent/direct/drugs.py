"""A drug's indications, boxed warning and first approval, with no model."""

from clinagent import markup
from clinagent.answer import Draft
from clinagent.direct import wording
from clinagent.facts import Fact
from clinagent.records import ids
from clinagent.records.kinds import APPLICATION, LABEL, kind_of
from clinagent.records.words import tokens
from clinagent.sources.fda.choice import Wanted
from clinagent.sources.fda.service import TURNED_OFF
from clinagent.tools import Research, search_fda
from clinagent.tools.fda.approvals import EARLIEST

NOT_A_DRUG = "Give a drug's brand or generic name, such as empagliflozin."
USE_THE_COMMAND = (
    "For a drug's US label and approvals with no model, use /drug NAME, or clinagent drug NAME "
    "on the command line."
)

# These only ever add a notice, so a word that is missed or mistaken changes no answer.
_OF_APPROVAL = {"fda", "approved", "approval", "approvals", "licensed", "boxed", "dailymed"}


def reply(name: str, research: Research) -> Draft:
    """The label's own words are added to this, as to any answer that has read them."""
    if not research.sources.fda.is_on:
        return wording.declined(TURNED_OFF)
    if len(name) > search_fda.LONGEST_NAME or not Wanted.named(name).ingredients:
        return wording.declined(NOT_A_DRUG)
    found = research.call(search_fda.TOOL.name, {"drug": name, "sections": search_fda.USUAL})
    if not found.ok:
        return wording.failed(found)
    own = [fact for fact in found.facts if LABEL.owns(fact.record)]
    firsts = [fact for fact in found.facts if fact.words.startswith(EARLIEST)]
    if not own and not firsts:
        return wording.declined("I found no US label or approval for that.")
    lines = ["I found no label for that, only approvals."]
    if own:
        key = LABEL.key_of(own[0].record)
        label = research.sources.fda.labels.known([key])[key]
        cited = markup.escape(label.cited_as.rstrip("."))
        has = "It has **a boxed warning**." if label.warning else "It has no boxed warning."
        lines = [f"{cited} [{label.id}]. {has}"]
    asked = [i for i in ids.find_ids(name) if APPLICATION.owns(i)]
    applied = [fact for fact in found.facts if fact.record in asked and fact not in firsts]
    applied_for, first = (" ".join(map(_cited, facts)) for facts in (applied, firsts))
    return Draft(text=markup.paragraphs(applied_for, *lines, first))


def is_about_one(question: str) -> bool:
    """Whether all its ids are of labels or applications."""
    kinds = set(map(kind_of, ids.find_ids(question)))
    return bool(kinds) and kinds <= {LABEL, APPLICATION}


def pointer(question: str, research: Research, *, by_a_model: bool) -> list[str]:
    """For a question on approval that FDA's records did not answer: how to get them."""
    was_tried = any(step.tool == search_fda.TOOL.name for step in research.steps)
    if _OF_APPROVAL.isdisjoint(tokens(question)):
        return []
    if not research.sources.fda.is_on:
        return [] if is_about_one(question) and not by_a_model else [TURNED_OFF]
    return [] if by_a_model or was_tried else [USE_THE_COMMAND]


def _cited(fact: Fact) -> str:
    return f"{markup.escape(fact.text).rstrip('.')} [{fact.record}]."
