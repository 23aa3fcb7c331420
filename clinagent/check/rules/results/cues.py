"""The turns of phrase that show what a sentence does with a result."""

from clinagent.check.rules.phrases import PEOPLE, cue
from clinagent.records.words import tokens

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

# Arms that are named by their part in the trial.
ROLES = {
    "control": cue(
        r"\bcontrols\b|\b(?:control|comparator|comparison|reference)(?= (?:group|arm|patients"
        r"|participants))"
        r"|(?:(?<=with )|(?<=on )|(?<=than )|(?<=vs )|(?<=versus )|(?<=for )"
        r"|(?<=to ))(?:the )?(?:control|comparator)\b"
        r"|\b(?:usual|standard|routine)(?: of)? (?:care|therapy|treatment)\b|\buntreated\b"
        r"|\b(?:standard|conventional)(?= (?:arm|group|one|target|technique|strategy|approach))"
        r"|(?<=on the )reference\b"
    ),
    "active": cue(
        r"\b(?:drug|treatment|treated|intervention|active|experimental|investigational"
        r"|vaccine)(?= (?:group|arm))"
        r"|\bactive (?:treatment|drug|therapy)|\b(?:on|with|given) the (?:study )?(?:drug"
        r"|intervention|vaccine)\b"
    ),
    "total": cue(r"(?:^|(?<=[|;:→] ))(?:total|overall)(?= \(n ?=|: -?\d)"),
    "each": cue(r"\b(?:in|of|to) (?:each|both|either) (?:of (?:\S+ ){1,2})?(?:\w+ )?"
        r"(?:arm|group)s?\b|\bper (?:arm|group)"),
}  # fmt: skip
PERIODS = (cue(r"\bblind|(?-i:\bDB\b)"), cue(r"open[ -]label|extension|(?-i:\bOLE?\b)"))
DOSE = cue(r"(?<![\w.])(\d+(?:\.\d+)?)(?:/[\d.]+)*[ -]?(?:mg|milligrams?|mcg|[µμu]g|g|iu|units?)\b")
NOT_GIVEN = cue(r"\b(?:not (?:given|receiving|taking|on|treated with)|did not (?:get|receive)) $")
WITHIN_A_NAME = cue(
    r"(?:-\d+\b)?[ \-/+()]*(?:(?:plus|of|dose of|at|/kg|/day|in combination with)[ \-]*)?"
)
COMPARATOR = cue(
    rf"\b{_AGAINST}(?: (?:with|on|in|for|among|the|those|that|did|patients|participants|people"
    r"|given|taking|receiving|who|received|assigned|to|of|a|oral|matching|seen))* +$"
)

# What stands between figures.
BREAK = cue(r"[,;:|]\s|\b(?:and|but|while|whereas|although|though|yet)\b")
TURN = cue(rf"[,;|]\s|\b(?:and|but|while|whereas)\b|\b{_AGAINST}(?!\w)(?! \d| the| weeks)")
LISTED = cue(
    r"[ )\]]*(?:[a-z]+ ?)?(?:,|,? ?(?:vs\.?|versus|v\.?|and|against|compared (?:with"
    r"|to))) +(?:about |only )?\+?"
)
ASIDE = cue(rf" *(?:of )?(?:{PEOPLE}|deaths|events)? *(?:[(\[]|, or |, ?(?=$))(?:n ?= ?)?")
FROM = cue(r"\bfrom (?:about |a \w+ of )?$")
BARE_VERSUS = cue(r"(?:vs\.?|versus|against|compared (?:with|to)) (?:about |only )?")
IN_WHOM = cue(rf"\b(?:in|among) {PEOPLE} with [a-z0-9 \-]+\.?$")
RESPECTIVELY = cue(r"\brespectively\b")

# What a figure is.
PEOPLE_AFTER = cue(rf" (?:(?!of |in |on |with |for |among )[\w\-]+ )?(?:{PEOPLE}|deaths)\b")
SPREAD_BEFORE = cue(r"(?:\bSD|(?P<error>\bSEM?|standard error)|standard deviation|±|\+/-)[ ,:=]*$")
RANGE_BEFORE = cue(r"(?:\bIQR|\brange)\)?[ ,:=]*(?:[\d.]+ ?(?:to|[-–,]) ?)?$")
THRESHOLD_AFTER = cue(
    r"(?:%| ?[a-z/]+)? or (?:more|greater|higher|better|less|lower|above|below)|-point"
    r"|% (?:respon|(?:\w+ ){1,3}(?:was|were) (?:achieved|reached))"
)
SIZE_BEFORE = cue(
    r"(?:\b(?:enrol\w+|randomi[sz]\w+|recruit\w+|includ\w+|assigned|allocated|analy[sz]ed|studied"
    r"|tested|among|(?:trial|study|sample|cohort|analysis) (?:of|in|with))"
    r"(?: (?:to|a total of|about|some|nearly|over|roughly|all|the))* |\bn ?= ?|^\W*(?:of"
    r"|in)(?: the)? )$"
)
SIZE_AFTER = cue(
    rf"-(?:patient|participant|person)| (?:{PEOPLE} )?per (?:arm|group)[.,;)]"
    rf"| (?:[\w\-]+ )?(?:{PEOPLE} )?(?:(?:were"
    rf"|was) (?:randomly )?)?"
    r"(?:enrol|randomi|recruit|assigned|allocated|analy[sz]ed|took part|started|began|entered)\w*"
    r"(?![^,;]*\b(?:had|died|experienced|completed|developed|reported)\b)"
)
HAPPENED = cue(
    r"\b(?:occur\w+|report\w+|seen|observed|recorded|affect\w+|had|having|experienc\w+|develop\w+"
    r"|died|deaths?|events?|suffer\w+|listed|versus|vs|achiev\w+|reach\w+|arose|struck|cases"
    r"|complet\w+|withdr\w+|discontinu\w+|drop\w+|lost|were|finished)\b"
)
OF_THE_SAMPLE = cue(r"\b(?:mean|median|average[ds]?|baseline)\b")
OF_PEOPLE = cue(rf"% of (?:the )?(?:{PEOPLE}|those)")
WHO_TOOK_PART = cue(
    rf" (?:[\w\-]+ ){{0,2}}{PEOPLE} (?:who|with|aged|undergoing"
    rf"|hospitali[sz]ed)\b"
)
SINCE = cue(r" (?:after|into|later|post|of (?:treatment|therapy|follow))\b")
SO_MANY_IN = cue(r"\b(?:[Oo]ne|(?<![\d.,])[1-9]) in (?:every )?$")
IN_SO_MANY = cue(r" in (?:every )?\d+\b(?![.%])")
UNKNOWN_ARM = cue(
    rf"(?:/\S+)?(?: of)?(?: (?:{PEOPLE}|those))? "
    r"(?:with|on|given|taking|receiving|assigned|allocated|in the|who) "
)
UNKNOWN_GROUP = cue(rf"{UNKNOWN_ARM.pattern}|\)? (?:of (?:those|the \S+ (?:arm|group))|in its) ")
NOT_A_SIZE = cue(r"\b(?:(?:occurr?ed|reported|seen|observed|recorded|arose) in|^all) $")
NOBODY = cue(
    r"\b(?:nobody|no one)(?= [^,;]*\b(?:had|died|experienced)\b(?![^,;]*related))"
    r"|\bno(?= (?:patients?|participants?|deaths|serious adverse events|cases of)\b"
    r"(?![^,;]*\b(?:related|attribut|due to|enrol|recruit|report\w* in the reg|listed|posted)))"
)
OUT_OF = cue(r"(?:^|[,;] )(?:of|among|out of)(?: the)? $")
N_EQUALS = cue(r"\(n ?= ?$")
BETWEEN = cue(r"\bbetween (?:[\d.]+ ?[\w%/]* and )?$")
INTRODUCES = cue(r":|\binclud|\bmost (?:common|frequent)|\bsuch as\b|\bcommonest")
AT_BASELINE = cue(
    r"\bat (?:baseline|entry|enrol\w+|the start)"
    r"|(?<!from )(?<!over )(?<!to )(?<!with )(?<!than at )\bbaseline\b"
)
DIFFERENCE = cue(
    r"\b(?:differences?|advantage|gap|margin|placebo-(?:adjusted|corrected|subtracted)|excess"
    r"|treatment effect|effect (?:over|versus|vs)"
    r"|between-group|absolute (?:risk )?reduction|extra|additional)\b[^;]*$"
    r"|\badd(?:s|ed) (?:about |roughly |only |an? \w+ of )?$"
)
MORE_AFTER = cue(
    r" *(?:(?!on |with |in )[\w\-]+ ){0,2}?"
    rf"(?:{_LESS}|{_MORE}|better|worse|sooner|earlier|above|below|ahead|behind)\b"
)
RELATIVE = cue(r"\b(?:risk|hazard|odds|relative|likely|likelihood|efficacy|chance)\b")
POPULATION = cue(rf"\b{PEOPLE} with (?:[\w\-]+ ?){{1,6}}|(?:[\w\-]+ ){{1,3}}{PEOPLE}\b")
WITHIN = cue(r"\b(?:in|for|during)(?: the)?(?: first)? $")

# Which way things went.
CHANGE = cue(rf"\b(?:(?P<down>{_DOWN})|(?P<up>{_UP})|(?P<better>improv\w+))\b")
RESULT_VERB = cue(f"{CHANGE.pattern}|{HAPPENED.pattern}")
CHANGE_AFTER = cue(
    rf" *(?:(?:relative|absolute|risk|mean|weight) )*(?:(?P<down>reduction|decrease|drop|fall"
    rf"|decline|loss|{_LESS})"
    r"|(?P<up>increase|rise|gain|higher))\b"
)
COMPARATIVE = cue(
    rf"(?<!\bon )(?<!on the )\b(?:(?P<less>{_LESS})|(?P<more>{_MORE}))\b(?! than (?:\d|half|a third"
    rf"|at baseline))(?<!or more)"
    r"(?<!or less)(?<!or greater)(?<!or higher)(?![ -](?:\w+ )?dose| respiratory| limb| urinary)"
)
EFFECT_VERB = cue(
    r"\b(?:(?P<down>reduce[ds]?|lower(?:ed|s)|decrease[ds]?|cuts?|shorten(?:ed|s)?)"
    r"|(?P<up>increase[ds]?|raise[ds]?|prolong(?:ed|s)?|extend(?:ed|s)?)"
    r"|(?P<better>improve[ds]?))\b"
)
SPEED = cue(r"faster|slower|more slowly")

# What a test showed.
FINDINGS = {
    "non-inferior": cue(
        r"(?<!for )\bnon[- ]?inferior(?:ity)?\b"
        r"(?! (?:margin|boundary|trial|study|design|test|p\b|analysis))"
    ),
    "superior": cue(
        r"\bsuperior(?:ity)?\b(?! (?:trial|study|design|test|p\b|analysis"
        r"|vena))(?<!for superiority)"
        r"|\boutperform\w*|(?<!/)(?<!per )\b(?-i:beat)\b|\b(?:better|more effective) than\b"
    ),
    "significant": cue(r"(?<!clinically )\b(?:non-?|in)?significan(?:t|tly|ce)\b(?! (?:level"
        r"|threshold))|\bseparated? from\b"),
    "met": cue(
        r"\b(?:met|meets?|meeting|hit|miss(?:ed|es|ing)?|failed(?: on)?"
        r"|achieved?(?= its))(?: (?:its|the|both"
        r"|their|a))(?: [\w\-]+){0,2} (?:end ?point|outcome|objective|goal)s?"
    ),
    "favoured": cue(r"\bfavou?r(?:ed|ing|s)\b|\bin favou?r of\b"),
    "no difference": cue(r"\bno (?:clear |real )?(?:difference|effect|benefit)\b|\b(?:did not"
        r"|didn't) differ\b(?! signif)"),
}  # fmt: skip
TESTED = cue(r"\bsignificantly\b|\b(?:statistical\w*|no) significan")
NEGATED = cue(
    r"(?:\b(?:not(?! only)|no|never|neither|nor|without|fail\w* to|short of"
    r"|miss(?:ed|es|ing)|approach\w+|towards?)\b"
    r"|n't)(?:(?!\bbut\b|\band\b)[^,;(]|\([\w\- ]+\)){0,45}$"
)
NEGATED_AFTER = cue(
    r"(?: (?:on|for|in|of|to|over|versus)(?: (?!and |but )[\w\-]+){1,5}?)?(?: \([^()]*\))?"
    r" (?:was|were|is|has|had)(?: not|n['’]t| never)(?: been| formally| statistically)?"
    r" (?:shown|met|demonstrated|established|reached|achieved|confirmed|proven?|found)\b"
)
FOR_A_TEST = cue(
    r"\)? (?:for|in (?:an?|the)(?: post[- ]hoc)?) (?:(?P<margin>non[- ]?inferiority)|superiority)"
)
NEGATIVE = cue(r"non-?sig|insig|miss|fail|no |did")
UNASSERTED = cue(
    r"\b(?:whether|if|aims?|aiming|will|would|could|may|might|designed|powered|plan\w*|hypothes\w+"
    r"|expect\w+|intend\w*|testing|tests|evaluat\w+|assess\w+|investigat(?:es|ing)|to (?:show"
    r"|test|see|detect)"
    r"|asks|eligib\w+|must|exclu\w+|requir\w+|cannot|unknown|unclear|no results"
    r"|not (?:yet )?(?:been )?posted)\b"
)
REPORTED_EFFECT = cue(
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
COMPARED = cue(
    rf"\b(?:{_LESS}|{_MORE}|better|worse)\b[^,;]{{0,50}}\bthan "
    r"(?:with|on|in (?:the )?(?:\w+ (?:group|arm)|controls)|placebo|control)"
)
UNSIGNED = cue(r"\b(?:improv\w+|worsen\w+|deteriorat\w+|better|benefit)\b")
PERCENT = cue(r"percent|%|efficacy|reduction")
ALLOCATION = cue(r"\b(?:randomi[sz]ed|assigned|allocated|enrol\w+|received)\b")
OF_DESIGN = cue(
    r"\b(?:follow(?:ed|-up)|margin|power|lasted|treated for|ran for|NNT|needed to treat)\b[^,;\d]*$"
)
# What a count is of, where that is neither people nor events.
THINGS = cue(
    rf"(?! (?:[\w\-]+ )?(?:{PEOPLE}|events|cases|episodes|deaths|versus|was|has)\b)"
    r" (?:(?!in |on |with |for |of |had )[a-z]+ )?([a-z]{2,}[^\Wsui]s)\b"
)
PASSIVE = cue(r"\b(?:an?|the|with|had|of|was|were) $")
ATTRIBUTIVE = cue(r"\b(?:an?|the|with|had|of|(?:dose|dosage|protocol|study|trial) was) $")
OF_FINDINGS = frozenset(
    tokens("superior superiority noninferior noninferiority better beat outperformed prove proved")
)
OF_THE_RECORD = cue(
    r"\b(?:enrol?lment|target|sample size|search|record|registry|listing|who"
    r"|whose)\b(?! results)(?: \w+){0,3}$"
)
