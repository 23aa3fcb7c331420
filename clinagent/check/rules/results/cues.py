"""The turns of phrase that show what a sentence does with a result."""

import re

from clinagent.records.words import tokens


def _cue(pattern: str) -> re.Pattern[str]:
    return re.compile(pattern, re.IGNORECASE)


_PEOPLE = (
    r"(?:patients?|participants?|people|subjects?|adults|children|infants|women|men|individuals"
    r"|recipients|controls|volunteers|adolescents|persons)"
)
_AGAINST = (
    r"(?:vs\.?|versus|against|than|compared (?:with|to)|relative to|as opposed to|over|beyond"
    r"|(?:superior|inferior|similar|comparable) to|separated? from|differ\w* from|as (?:with|on)"
    r"|(?<!/)beat"
    r"|outperformed|exceeded|trailed|ahead of|behind)"
)
_DOWN = (
    r"reduc\w+|lower(?:ed|s|ing)|decreas\w+|f[ae]ll(?:en|s|ing)?|drop(?:ped|s)?(?![- ]?out)|cuts?"
    r"|declin\w+|los[ts](?! to)|loses?|losing|down|shorten\w+|shr[aiu]nk|shed"
    r"|slipped|dipped"
)
_UP = (
    r"increas\w+|rais\w+|r[oi]se[ns]?|gain\w*|grew|growing|lifted|boosted"
    r"|up(?! to)(?<!-up)(?<!made up)|climbed"
    r"|prolong\w+|extend\w+|lengthen\w+"
)
# "A smaller trial" compares studies, and says nothing of their arms.
_NOT_OF_A_STUDY = (
    r"(?!,? (?:(?!(?:in|on|with|than|for|at|the)\b)[\w\-]+ ){0,2}"
    r"(?:trials?|study|studies|RCTs?)\b(?! (?:drug|arm|group)))"
)
_LESS = rf"more slowly|lower|fewer|less|(?:smaller|shorter){_NOT_OF_A_STUDY}|slower|rarer"
_MORE = rf"higher|more|greater|(?:larger|bigger|longer|further){_NOT_OF_A_STUDY}|faster|commoner"

_OF_A_SIZE = r"(?:(?:[\w\-]+ )?dose|\w+(?= (?:group|arm)\b)|one\b)"
# Arms that are named by their part in the trial.
ROLES = {
    "control": _cue(
        r"\bcontrols\b|\b(?:control|comparator|comparison|reference)(?= (?:group|arm|patients"
        r"|participants))"
        r"|(?:(?<=with )|(?<=on )|(?<=than )|(?<=vs )|(?<=versus )|(?<=for )"
        r"|(?<=to ))(?:the )?(?:control|comparator)\b"
        r"|\b(?:usual|standard|routine)(?: of)? (?:care|therapy|treatment)\b|\buntreated\b"
        r"|\b(?:standard|conventional)(?= (?:arm|group|one|target|technique|strategy|approach))"
        r"|(?<=on the )reference\b"
    ),
    "active": _cue(
        r"\b(?:drug|treatment|treated|intervention|active|experimental|investigational"
        r"|vaccine)(?= (?:group|arm))"
        r"|\bactive (?:treatment|drug|therapy)|\b(?:on|with|given) the (?:study )?(?:drug"
        r"|intervention|vaccine)\b"
    ),
    "combination": _cue(r"\bcombination\b|\bcombined (?:therapy|treatment)|\btriple\b"),
    "simplest": _cue(r"\bmonotherapy\b|\bdual\b"),
    "highest": _cue(rf"\b(?:high(?:er|est)?|top|larger)[ -]{_OF_A_SIZE}"),
    "lowest": _cue(rf"\b(?:low(?:er|est)?|smaller)[ -]{_OF_A_SIZE}"),
    "total": _cue(r"(?:^|(?<=[|;:→] ))(?:total|overall)(?= \(n ?=|: -?\d)"),
    "each": _cue(r"\b(?:in|of|to) (?:each|both|either) (?:of (?:\S+ ){1,2})?(?:\w+ )?"
        r"(?:arm|group)s?\b|\bper (?:arm|group)"),
}  # fmt: skip
PERIODS = (_cue(r"\bblind|(?-i:\bDB\b)"), _cue(r"open[ -]label|extension|(?-i:\bOLE?\b)"))
DOSE = _cue(
    r"(?<![\w.])(\d+(?:\.\d+)?)(?:/[\d.]+)*[ -]?(?:mg|milligrams?|mcg|[µμu]g|g|iu|units?)\b"
)
NOT_GIVEN = _cue(r"\b(?:not (?:given|receiving|taking|on|treated with)|did not (?:get|receive)) $")
WITHIN_A_NAME = _cue(
    r"(?:-\d+\b)?[ \-/+()]*(?:(?:plus|of|dose of|at|/kg|/day|in combination with)[ \-]*)?"
)
COMPARATOR = _cue(
    rf"\b{_AGAINST}(?: (?:with|on|in|for|among|the|those|that|did|patients|participants|people"
    r"|given|taking|receiving|who|received|assigned|to|of|a|oral|matching|seen))* +$"
)

# What stands between figures.
BREAK = _cue(r"[,;:|]\s|\b(?:and|but|while|whereas|although|though|yet)\b")
TURN = _cue(rf"[,;|]\s|\b(?:and|but|while|whereas)\b|\b{_AGAINST}(?!\w)(?! \d| the| weeks)")
LISTED = _cue(
    r"[ )\]]*(?:[a-z]+ ?)?(?:,|,? ?(?:vs\.?|versus|v\.?|and|against|compared (?:with"
    r"|to))) +(?:about |only )?\+?"
)
ASIDE = _cue(rf" *(?:of )?(?:{_PEOPLE}|deaths|events)? *(?:[(\[]|, or |, ?(?=$))(?:n ?= ?)?")
FROM = _cue(r"\bfrom (?:about |a \w+ of )?$")
BARE_VERSUS = _cue(r"(?:vs\.?|versus|against|compared (?:with|to)) (?:about |only )?")
IN_WHOM = _cue(rf"\b(?:in|among) {_PEOPLE} with [a-z0-9 \-]+\.?$")
RESPECTIVELY = _cue(r"\brespectively\b")

# What a figure is.
PEOPLE_AFTER = _cue(rf" (?:(?!of |in |on |with |for |among )[\w\-]+ )?(?:{_PEOPLE}|deaths)\b")
SPREAD_BEFORE = _cue(r"(?:\bSD|(?P<error>\bSEM?|standard error)|standard deviation|±|\+/-)[ ,:=]*$")
RANGE_BEFORE = _cue(r"(?:\bIQR|\brange)\)?[ ,:=]*(?:[\d.]+ ?(?:to|[-–,]) ?)?$")
THRESHOLD_AFTER = _cue(
    r"(?:%| ?[a-z/]+)? or (?:more|greater|higher|better|less|lower|above|below)|-point"
    r"|% (?:respon|(?:\w+ ){1,3}(?:was|were) (?:achieved|reached))"
)
SIZE_BEFORE = _cue(
    r"(?:\b(?:enrol\w+|randomi[sz]\w+|recruit\w+|includ\w+|assigned|allocated|analy[sz]ed|studied"
    r"|tested|among|(?:trial|study|sample|cohort|analysis) (?:of|in|with))"
    r"(?: (?:to|a total of|about|some|nearly|over|roughly|all|the))* |\bn ?= ?|^\W*(?:of"
    r"|in)(?: the)? )$"
)
SIZE_AFTER = _cue(
    rf"-(?:patient|participant|person)| (?:{_PEOPLE} )?per (?:arm|group)[.,;)]"
    rf"| (?:[\w\-]+ )?(?:{_PEOPLE} )?(?:(?:were"
    rf"|was) (?:randomly )?)?"
    r"(?:enrol|randomi|recruit|assigned|allocated|analy[sz]ed|took part|started|began|entered)\w*"
    r"(?![^,;]*\b(?:had|died|experienced|completed|developed|reported)\b)"
)
HAPPENED = _cue(
    r"\b(?:occur\w+|report\w+|seen|observed|recorded|affect\w+|had|having|experienc\w+|develop\w+"
    r"|died|deaths?|events?|suffer\w+|listed|versus|vs|achiev\w+|reach\w+|arose|struck|cases"
    r"|complet\w+|withdr\w+|discontinu\w+|drop\w+|lost|were|finished)\b"
)
OF_THE_SAMPLE = _cue(r"\b(?:mean|median|average[ds]?|baseline)\b")
OF_PEOPLE = _cue(rf"% of (?:the )?(?:{_PEOPLE}|those)")
WHO_TOOK_PART = _cue(
    rf" (?:[\w\-]+ ){{0,2}}{_PEOPLE} (?:who|with|aged|undergoing"
    rf"|hospitali[sz]ed)\b"
)
SINCE = _cue(r" (?:after|into|later|post|of (?:treatment|therapy|follow))\b")
SO_MANY_IN = _cue(r"\b(?:[Oo]ne|(?<![\d.,])[1-9]) in (?:every )?$")
IN_SO_MANY = _cue(r" in (?:every )?\d+\b(?![.%])")
UNKNOWN_ARM = _cue(
    rf"(?:/\S+)?(?: of)?(?: (?:{_PEOPLE}|those))? "
    r"(?:with|on|given|taking|receiving|assigned|allocated|in the|who) "
)
UNKNOWN_GROUP = _cue(rf"{UNKNOWN_ARM.pattern}|\)? (?:of (?:those|the \S+ (?:arm|group))|in its) ")
NOT_A_SIZE = _cue(r"\b(?:(?:occurr?ed|reported|seen|observed|recorded|arose) in|^all) $")
NOBODY = _cue(
    r"\b(?:nobody|no one)(?= [^,;]*\b(?:had|died|experienced)\b(?![^,;]*related))"
    r"|\bno(?= (?:patients?|participants?|deaths|serious adverse events|cases of)\b"
    r"(?![^,;]*\b(?:related|attribut|due to|enrol|recruit|report\w* in the reg|listed|posted)))"
)
OUT_OF = _cue(r"(?:^|[,;] )(?:of|among|out of)(?: the)? $")
N_EQUALS = _cue(r"\(n ?= ?$")
BETWEEN = _cue(r"\bbetween (?:[\d.]+ ?[\w%/]* and )?$")
INTRODUCES = _cue(r":|\binclud|\bmost (?:common|frequent)|\bsuch as\b|\bcommonest")
AT_BASELINE = _cue(
    r"\bat (?:baseline|entry|enrol\w+|the start)"
    r"|(?<!from )(?<!over )(?<!to )(?<!with )(?<!than at )\bbaseline\b"
)
DIFFERENCE = _cue(
    r"\b(?:differences?|advantage|gap|margin|placebo-(?:adjusted|corrected|subtracted)|excess"
    r"|treatment effect|effect (?:over|versus|vs)"
    r"|between-group|absolute (?:risk )?reduction|extra|additional)\b[^;]*$"
    r"|\badd(?:s|ed) (?:about |roughly |only |an? \w+ of )?$"
)
MORE_AFTER = _cue(
    r" *(?:(?!on |with |in )[\w\-]+ ){0,2}?"
    rf"(?:{_LESS}|{_MORE}|better|worse|sooner|earlier|above|below|ahead|behind)\b"
)
RELATIVE = _cue(r"\b(?:risk|hazard|odds|relative|likely|likelihood|efficacy|chance)\b")
POPULATION = _cue(rf"\b{_PEOPLE} with (?:[\w\-]+ ?){{1,6}}|(?:[\w\-]+ ){{1,3}}{_PEOPLE}\b")
WITHIN = _cue(r"\b(?:in|for|during)(?: the)?(?: first)? $")

# Which way things went.
DOWN, UP = _cue(rf"\b(?:{_DOWN})\b"), _cue(rf"\b(?:{_UP})\b")
CHANGE = _cue(rf"\b(?:(?P<down>{_DOWN})|(?P<up>{_UP})|(?P<better>improv\w+))\b")
RESULT_VERB = _cue(f"{CHANGE.pattern}|{HAPPENED.pattern}")
CHANGE_AFTER = _cue(
    rf" *(?:(?:relative|absolute|risk|mean|weight) )*(?:(?P<down>reduction|decrease|drop|fall"
    rf"|decline|loss|{_LESS})"
    r"|(?P<up>increase|rise|gain|higher))\b"
)
COMPARATIVE = _cue(
    rf"(?<!\bon )(?<!on the )\b(?:(?P<less>{_LESS})|(?P<more>{_MORE}))\b(?! than (?:\d|half|a third"
    rf"|at baseline))(?<!or more)"
    r"(?<!or less)(?<!or greater)(?<!or higher)(?![ -](?:\w+ )?dose| respiratory| limb| urinary)"
)
EFFECT_VERB = _cue(
    r"\b(?:(?P<down>reduce[ds]?|lower(?:ed|s)|decrease[ds]?|cuts?|shorten(?:ed|s)?)"
    r"|(?P<up>increase[ds]?|raise[ds]?|prolong(?:ed|s)?|extend(?:ed|s)?)"
    r"|(?P<better>improve[ds]?))\b"
)
SPEED = _cue(r"faster|slower|more slowly")

# What a test showed.
FINDINGS = {
    "non-inferior": _cue(
        r"(?<!for )\bnon[- ]?inferior(?:ity)?\b"
        r"(?! (?:margin|boundary|trial|study|design|test|p\b|analysis))"
    ),
    "superior": _cue(
        r"\bsuperior(?:ity)?\b(?! (?:trial|study|design|test|p\b|analysis"
        r"|vena))(?<!for superiority)"
        r"|\boutperform\w*|(?<!/)(?<!per )\b(?-i:beat)\b|\b(?:better|more effective) than\b"
    ),
    "significant": _cue(r"(?<!clinically )\b(?:non-?|in)?significan(?:t|tly|ce)\b(?! (?:level"
        r"|threshold))|\bseparated? from\b"),
    "met": _cue(
        r"\b(?:met|meets?|meeting|hit|miss(?:ed|es|ing)?|failed(?: on)?"
        r"|achieved?(?= its))(?: (?:its|the|both"
        r"|their|a))(?: [\w\-]+){0,2} (?:end ?point|outcome|objective|goal)s?"
    ),
    "favoured": _cue(r"\bfavou?r(?:ed|ing|s)\b|\bin favou?r of\b"),
    "no difference": _cue(r"\bno (?:clear |real )?(?:difference|effect|benefit)\b|\b(?:did not"
        r"|didn't) differ\b(?! signif)"),
}  # fmt: skip
TESTED = _cue(r"\bsignificantly\b|\b(?:statistical\w*|no) significan")
NEGATED = _cue(
    r"(?:\b(?:not(?! only)|no|never|neither|nor|without|fail\w* to|short of"
    r"|miss(?:ed|es|ing)|approach\w+|towards?)\b"
    r"|n't)(?:(?!\bbut\b|\band\b)[^,;(]|\([\w\- ]+\)){0,45}$"
)
NEGATED_AFTER = _cue(
    r"(?: (?:on|for|in|of|to|over|versus)(?: (?!and |but )[\w\-]+){1,5}?)?(?: \([^()]*\))?"
    r" (?:was|were|is|has|had)(?: not|n['’]t| never)(?: been| formally| statistically)?"
    r" (?:shown|met|demonstrated|established|reached|achieved|confirmed|proven?|found)\b"
)
FOR_A_TEST = _cue(
    r"\)? (?:for|in (?:an?|the)(?: post[- ]hoc)?) (?:(?P<margin>non[- ]?inferiority)|superiority)"
)
NEGATIVE = _cue(r"non-?sig|insig|miss|fail|no |did")
UNASSERTED = _cue(
    r"\b(?:whether|if|aims?|aiming|will|would|could|may|might|designed|powered|plan\w*|hypothes\w+"
    r"|expect\w+|intend\w*|testing|tests|evaluat\w+|assess\w+|investigat(?:es|ing)|to (?:show"
    r"|test|see|detect)"
    r"|asks|eligib\w+|must|exclu\w+|requir\w+|cannot|unknown|unclear|no results"
    r"|not (?:yet )?(?:been )?posted)\b"
)
REPORTED_EFFECT = _cue(
    r"\b(?:reduced(?! ejection| EF| LVEF|-| dose| intensity)|lowered|lowers|reduces|improved"
    r"|improves|prevented|prolonged|shortened|cut(?! short|-)"
    r"|raised|gained|achieved|proved|turned out|slowed|lessened|halved|worsened|relieved|boosted"
    r"|lost(?= (?:[a-z]+ ){0,3}[\d.]+ ?(?:%|kg)| (?:more )?weight)"
    r"|(?:was|were) well tolerated|tolerated \S+ well|confirmed that"
    r"|increased(?! risk| cardio)|outperformed|fell|rose|died|occurred in|was (?:more )?effective"
    r"|(?:was|were|proved|found [^.;]{0,40}) (?:superior|non-?inferior|better)|significantly"
    r"|(?:met|missed) (?:its"
    r"|the) primary"
    r"|(?:results|data|findings)\b[^.;]{0,40}\b(?:show(?:ed|s)?|found|confirm\w*)|showed"
    r"|has shown|demonstrated|found (?:that|no))\b"
)
COMPARED = _cue(
    rf"\b(?:{_LESS}|{_MORE}|better|worse)\b[^,;]{{0,50}}\bthan "
    r"(?:with|on|in (?:the )?(?:\w+ (?:group|arm)|controls)|placebo|control)"
)
UNSIGNED = _cue(r"\b(?:improv\w+|worsen\w+|deteriorat\w+|better|benefit)\b")
PERCENT = _cue(r"percent|%|efficacy|reduction")
ALLOCATION = _cue(r"\b(?:randomi[sz]ed|assigned|allocated|enrol\w+|received)\b")
OF_DESIGN = _cue(
    r"\b(?:follow(?:ed|-up)|margin|power|lasted|treated for|ran for|NNT|needed to treat)\b[^,;\d]*$"
)
# What a count is of, where that is neither people nor events.
THINGS = _cue(
    rf"(?! (?:[\w\-]+ )?(?:{_PEOPLE}|events|cases|episodes|deaths|versus|was|has)\b)"
    r" (?:(?!in |on |with |for |of |had )[a-z]+ )?([a-z]{2,}[^\Wsui]s)\b"
)
PASSIVE = _cue(r"\b(?:an?|the|with|had|of|was|were) $")
ATTRIBUTIVE = _cue(r"\b(?:an?|the|with|had|of|(?:dose|dosage|protocol|study|trial) was) $")
OF_FINDINGS = frozenset(
    tokens("superior superiority noninferior noninferiority better beat outperformed prove proved")
)
OF_THE_RECORD = _cue(
    r"\b(?:enrol?lment|target|sample size|search|record|registry|listing|who"
    r"|whose)\b(?! results)(?: \w+){0,3}$"
)
