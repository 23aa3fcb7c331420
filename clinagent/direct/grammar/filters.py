"""Words that narrow or order a search, and the arguments of the tools that they stand for."""

from typing import Any

from clinagent.direct.grammar.words import TRIALS
from clinagent.records.vocabulary import ONGOING, STATUS_WORDS

_BACKED = r"(?: (?:sponsored|funded|led|run|backed|sponsors?))?"
_BY = r"(?:(?:sponsored|funded|led|run) by (?:an? |the )?)?"
_RESULTS = r"(?:(?:posted|reported|available|any|their) )*results"
_POSTED = r"(?: (?:are |were |been )?(?:posted|reported|available|in the registry))?"
_GROUP = r"(?:wom[ae]n|females?|m[ae]n|males?|child(?:ren)?|kids|adults?)"

FILTERS: dict[str, dict[str, Any]] = {
    r"not yet (?:recruiting|enrolling|open|started)|not (?:recruiting|enrolling|open|started) yet|"
    r"upcoming|planned|about to (?:start|open)|(?:opening|starting) soon|yet to (?:start|open)": {
        "statuses": ["NOT_YET_RECRUITING"]
    },
    r"(?:active|ongoing),? (?:but )?(?:not|no longer) (?:recruiting|enrolling)|fully enrolled|"
    r"closed to (?:accrual|enroll?ment|recruitment)": {"statuses": ["ACTIVE_NOT_RECRUITING"]},
    r"(?:(?:enrolling|recruiting) )?by invitation|invitation only": {
        "statuses": ["ENROLLING_BY_INVITATION"]
    },
    r"recruiting|(?:taking|accepting|looking for) (?:new )?"
    r"(?:patients|participants|people)|open (?:for|to) (?:enroll?ment|recruitment|accrual)": {
        "statuses": ["RECRUITING"]
    },
    r"(?<=are\s)live|(?:still|currently) (?:running|going)|under ?way|in progress": {
        "statuses": list(ONGOING)
    },
    r"(?:terminated|stopped|ended|halted|finished|closed) (?:early|prematurely)|terminated|"
    r"terminations|cut short": {"statuses": ["TERMINATED"]},
    r"completed|wrapped up|(?<=are\s)(?:done|over)(?= ?(?:$|[?.]))": {"statuses": ["COMPLETED"]},
    r"withdrawn": {"statuses": ["WITHDRAWN"]},
    r"suspended": {"statuses": ["SUSPENDED"]},
    r"status (?:is |of )?unknown": {"statuses": ["UNKNOWN"]},
    **{f"{word}(?! to)": {"statuses": list(codes)} for word, codes in STATUS_WORDS.items()},
    r"early phase (?:1|i)|phase 0": {"phases": ["EARLY_PHASE1"]},
    r"early phase": {"phases": ["EARLY_PHASE1", "PHASE1", "PHASE2"]},
    r"late phase|pivotal": {"phases": ["PHASE3"]},
    r"post ?marketing": {"phases": ["PHASE4"]},
    r"observational|non ?interventional": {"study_type": "OBSERVATIONAL"},
    r"interventional": {"study_type": "INTERVENTIONAL"},
    r"expanded access(?: programs?| programmes?)?|compassionate use": {
        "study_type": "EXPANDED_ACCESS"
    },
    r"placebo controlled": {"designs": ["PLACEBO_CONTROLLED"]},
    rf"{_BY}(?:industry|commercial(?:ly)?|pharma companies|(?<!\w\s)pharma){_BACKED}|"
    r"(?:company|pharma) (?:sponsored|funded)": {"sponsor_classes": ["INDUSTRY"]},
    rf"{_BY}(?:academic|academia|universities|investigator initiated){_BACKED}": {
        "sponsor_classes": ["OTHER"]
    },
    rf"{_BY}nih{_BACKED}": {"sponsor_classes": ["NIH"]},
    rf"{_BY}government{_BACKED}": {"sponsor_classes": ["NIH", "FED", "OTHER_GOV"]},
    rf"(?:missing|lacking|yet to (?:post|report)) {_RESULTS}": {"has_results": False},
    rf"(?:with|have|has|having|post|report|posted|reported|got) {_RESULTS}{_POSTED}|"
    rf"results (?:are |were |been )?(?:posted|reported|available)": {"has_results": True},
    rf"(?:without|no) {_RESULTS}{_POSTED}": {"has_results": False},
    r"kids?|child(?:ren)?(?:'s)?|pa?ediatrics?|pa?eds|minors|under (?:age )?18s?": {
        "age_group": "CHILD"
    },
    r"(?:adolescents?|teen(?:ager)?s?|infants?|babies|toddlers)": {"age_group": "CHILD"},
    r"older (?:adults?|people|patients)|elderly|seniors|geriatric|over 65s?|65\+|"
    r"65 (?:and|or) (?:over|older)": {"age_group": "OLDER_ADULT"},
    r"adults?": {"age_group": "ADULT"},
    r"wom[ae]n|females?|lady": {"sex": "FEMALE"},
    r"m[ae]n|males?": {"sex": "MALE"},
    r"girls?": {"sex": "FEMALE", "age_group": "CHILD"},
    r"boys?": {"sex": "MALE", "age_group": "CHILD"},
}

SORTS = {
    r"(?:most )?recently updated|last updated": "updated",
    r"(?:finish|complet|end|read)(?:e?s|e|ing)? (?:out )?(?:soon(?:est)?|next|first)": (
        "finishing_soonest"
    ),
    r"(?:largest|biggest)(?: first)?(?: by (?:size|enroll?ment))?|"
    r"(?:highest|most) (?:enroll?ment|patients|participants)|"
    r"(?:sort|order|rank)(?:ed)? (?:\w+ )?by (?:sample size|size|enroll?ment)": "largest",
    r"smallest(?: first)?(?: by (?:size|enroll?ment))?|"
    r"(?:lowest|fewest) (?:enroll?ment|patients|participants)": "smallest",
    r"(?:newest|latest|(?:most )?recent(?:ly)?(?: started)?)(?: first)?|new|"
    r"(?:sort|order)(?:ed)? (?:\w+ )?by (?:start )?(?:date|year)": "newest",
    r"(?:oldest|earliest)(?: first)?|first(?=(?: \S+){1,3} (?:trial|study)\b)": "oldest",
}

PAPER_TYPES = {
    r"meta ?analys[ie]s": "meta-analysis",
    r"systematic reviews?": "systematic review",
    r"reviews?": "review",
    r"case (?:reports?|series)": "case reports",
    r"(?:practice )?guidelines?": "guideline",
    r"preprints?": "preprint",
    rf"rcts?|randomi[sz]ed(?: controlled| clinical)*(?: {TRIALS})?": "randomized controlled trial",
    rf"observational(?: {TRIALS})?": "observational study",
}

# What a date is the date of, by the word before it. With none, it is the start.
DATED = {
    r"primary completion|read(?:s|ing)? ?outs?": {"field": "primary_completion"},
    r"completed|finished": {"field": "completed", "status": "COMPLETED"},
    r"terminated": {"field": "completed", "status": "TERMINATED"},
    r"complet(?:es?|ing|ion)|finish(?:es|ing)?|end(?:s|ed|ing)?|due": {"field": "completed"},
    r"start(?:s|ed|ing)?|beg[aiu]n(?:ning)?|launch(?:ed|ing)?|initiated|open(?:ed|ing)|"
    r"kicked off|published": {"field": "started"},
}

# Narrowing that the registry's search, as ClinAgent uses it, cannot do.
UNSUPPORTED = [
    r"(?:first )?(?:registered|posted|updated|submitted) (?:in|since|after|before|this|last) \S+",
    rf"{_GROUP} only",
    rf"only (?:in|for|(?:enroll?|take|accept|include)\w*) {_GROUP}",
    rf"(?:drug|device|behaviou?ral|biologic(?:al)?|surgical|platform|pilot) (?={TRIALS})\w+",
    r"standard|usual|routine|conventional|experimental|observation",
    r"europe(?:an)?|eu|asia|(?<!south\s)africa|(?:north|south|latin) america|scandinavia",
    r"near (?:me|us|here)|nearby|open label|rcts?",
    r"(?:\w+ (?:than|least|most) |over |under )?\d+\+? (?:sites|cent(?:er|re)s|countries|arms)",
    r"(?:last(?:s|ed|ing)|running for|follow ?up(?: of)?) (?:\w+ ){0,2}\d+ (?:year|month|week)s?",
    r"(?:age[sd]? )\d\d? (?:to |and )?\d\d?|\d\d? (?:to )?\d\d? (?:year olds?|y/?o)",
    r"(?:the )?same (?:drug|condition|disease|sponsor)|"
    r"how many(?=.* how many)|how many (?:(?:wo)?men|sites|arms)",
]

UNSUPPORTED_PAPERS = (
    r"(?:highly )?cited|top|best|key|main|important|landmark|seminal|open access|free full text|"
    r"by (?:year|journal|author)"
)
# "Which trials were published?" asks for trials, and no search of PubMed finds them.
TRIALS_BY_THEIR_PAPERS = (
    rf"(?:{TRIALS}|th[eo]se|they|them|ones) (?:\S+ )*?(?:published|publications?)|"
    rf"{TRIALS} (?:\S+ )*?(?:with|ha(?:ve|s)) (?:\S+ )?(?:papers?|articles?)"
)

# Ways to take a filter off, by the fields that then go.
DROPPED = {
    r"phases?": ["phases"],
    r"status(?:es)?": ["statuses"],
    r"countr(?:y|ies)|places?|locations?|distance": ["place", "near"],
    r"sponsors?": ["sponsor", "sponsor_classes"],
    r"years?|dates?": ["started_from", "completed_from", "primary_completion_from"],
    r"ages?": ["age", "age_group"],
    r"sex|gender": ["sex"],
    r"size|enroll?ment": ["min_enrollment"],
    r"conditions?|diseases?|indications?": ["condition"],
    r"drugs?|interventions?": ["intervention", "and_interventions"],
    r"results": ["has_results"],
    r"(?:study )?types?": ["study_type"],
}
DROPPING = (
    r"(?:drop|remove|ignore|forget|clear|lose)(?: about)?(?: the)? (?:{0})(?: filter| limit)?|"
    r"(?:without|no)(?: the)? (?:{0}) (?:filter|limit|restriction)|regardless of (?:{0})|"
    r"(?:any|all|every) (?!results|drugs)(?:{0})(?! [1-4i])"
)
