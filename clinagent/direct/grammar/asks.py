"""Words that say what kind of answer is wanted."""

from clinagent.direct.grammar.words import PEOPLE, TRIALS

PAPERS = (
    r"papers?|articles?|publications?|pubs|refs|literature|lit(?: search|"
    r" review)?|pubmed|abstracts|published|"
    r"meta ?analys[ie]s|systematic reviews?|reviews|review (?:of|on)|case reports?|guidelines?|"
    r"preprints?|written(?: up)?"
)

# What trials can be counted by. Each is read after "by", or as in "which countries".
DIMENSIONS = {
    r"(?:sponsor|funder) (?:class(?:es)?|types?)|types? of (?:sponsor|funder)s?": "sponsor_class",
    r"(?:lead )?sponsors?|compan(?:y|ies)|organi[sz]ations?": "sponsor",
    r"phases?(?! ?(?:[0-4]|i{1,3}\b|iv\b))": "phase",
    r"(?:recruitment |overall )?status(?:es)?": "status",
    r"(?:start )?years?(?: started)?|start dates?": "year",
    r"countr(?:y|ies)|locations?": "country",
    r"conditions?|diseases|indications?": "condition",
    r"interventions?|drugs|treatments|therapies": "intervention",
    r"sites?": "site",
    r"(?:principal )?investigators?": "investigator",
    r"primary (?:end ?points?|outcomes?)": "primary_outcome",
    r"stop(?:ping)? reasons?|reasons? for stopping": "why_stopped",
    r"(?:enroll?ment|recruitment) rates?": "enrollment_rate",
    r"reporting": "reporting",
    r"(?:sample )?sizes?|enroll?ment": "enrollment",
    r"(?:study )?types?(?! ?[12i])": "study_type",
}
COUNTED_BY = (
    r"(?:by|per|across|(?:in|for) each|each|which|what|top(?: \d+)?|"
    r"most (?:common|active|frequent)|"
    r"how many(?: different)?) (?:{0})|(?:{0}) (?:breakdown|distribution|split|mix)"
)
BREAKDOWNS = {
    rf"(?:median|mean|average|avg|typical|total|combined) (?:\w+ )?(?:enroll?ment|size|n|{PEOPLE})|"
    rf"(?:how many|number of) (?:total )?{PEOPLE}(?: (?:\w+ )?enrolled)?|how (?:big|large)|"
    r"enroll?ment (?:stats|statistics)": "enrollment",
    r"who(?: is|'s| are)? (?:sponsor|run|fund|lead)\w*(?: the most)?": "sponsor",
    r"over time|over the years|trends?|annually|yearly|year (?:by|on|over) year": "year",
}

CHARTS = {
    r"forest(?: plot| chart)?": "forest",
    r"timeline|gantt(?: chart)?": "timeline",
    r"line (?:chart|graph)": "trend",
    r"(?:bar |pie )?(?:chart|graph|plot)(?:ted|ed)?|histogram|visuali[sz]e": "bar",
}

WANTS = {
    r"how many|(?:total )?number of|(?:#|no\.) of|counts?|total|tally": "count",
    r"percent(?:age)?|%|proportion|share|fraction": "share",
    r"break ?downs?|broken down|break(?: \w+)? (?:down|out)|split|"
    r"group(?:ed)?|distribution": "split",
    r"export|download|csv|excel|spreadsheet|xlsx|ris|endnote|zotero": "export",
    r"^(?:(?:show|give|see|any|some|me|the|ok|and|a|few|please) )*(?:more|next|rest|others|"
    r"continue|keep going)(?: (?:page|ten|10|results|ones))?(?= ?(?:$|[?.!,]|pl|of th|trials|"
    r"studies|papers))": "more",
    r"work(?:s|ed)?(?! on)|help(?:s|ed)?(?! me| us)|(?:in)?effective|efficacious|safer?|better|"
    r"superior|beneficial|benefits?|evidence|any good": "judgement",
    r"drop|remove|forget|ignore": "drop",
    r"also|too(?! many)|as well|include|add": "widen",
}

_RANK = r"largest|biggest|smallest|newest|latest|oldest|earliest|most recent"
# How many to show: "top 5", "largest 3", "three newest".
LIMIT = (
    rf"(?:(?P<rank>top|{_RANK})|first) (?P<after>\d\d?)(?! (?:year|month)s?)|"
    rf"(?P<before>\d\d?)(?= (?:{_RANK}|papers|trials|studies))"
)

# What one trial would have to be read for.
DETAILS = (
    r"(?:serious )?(?:side effects?|adverse events?)|s?aes|deaths|safety|efficacy|"
    r"(?:primary |secondary )?(?:end ?points?|outcomes?)(?: results?)?|results?|findings|"
    r"(?:eligibility|inclusion|exclusion)(?: criteria)?|why|reasons?"
)

# A search gives a list, which answers none of these.
OPEN_QUESTION = (
    r"(?:^|(?<=[,.?:]\s))(?:wh(?:en|ere|o)|do|can|could)(?:'s)?"
    r"(?! you| u\b| any| some| i\b| we)|how|why|most|than|"
    r"says?|should|usual(?! care)|typical|causes?|(?:would|will|do (?:i|we))(?! you| like| have)|"
    rf"(?:which|what) (?:sites|{PEOPLE})|sites(?=.* {TRIALS})"
)
# Words that ask what is true, unless something shows that the question is about research.
OF_FACT = (
    r"is|are|was|were|do|does|did|ha(?:s|ve)|can|could|what'?s|with|for|used?|treats?|vs|versus"
)
RESEARCH = (
    rf"{TRIALS}|{PAPERS}|tested|testing|studied|studying|investigat(?:ed|ing)|research|pipeline|"
    r"landscape|running|sponsor\w*|anything"
)

# Words that point at one trial.
ONE = r"its|it|(?:th(?:is|at)|first|second|third|last) (?:one|trial|study)"

# How a question refers to the last answer.
FOLLOW_UPS = {
    r"(?:what|how) about|same(?! trial| stud)(?: thing| search| again)?|instead|i meant?|switch to|"
    r"change (?:it )?to": "swap",
    rf"(?:th[eo]se|them|they)(?: {TRIALS})?|(?:that|this|the|my|our) (?:list|set|file)|"
    rf"^which(?!.* {TRIALS})|(?:only|just) (?:the|in|with|from)|(?:narrow|filter|limit|"
    r"restrict)(?:ed)?(?: down)?": "among",
    r"ones|^(?:ok,? |okay,? )?(?:and|now|but|only|just)|(?:that|it|this)(?= ?(?:$|[?.!]))": "maybe",
}
