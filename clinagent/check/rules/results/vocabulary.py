"""Word lists for telling what a result is about. The patterns of phrasing are in `cues`."""

from clinagent.check.rules.phrases import cue
from clinagent.records.words import STOP_WORDS


def _words(text: str) -> frozenset[str]:
    return frozenset(text.split())


# Words that name no outcome and no arm.
EMPTY = STOP_WORDS | _words("""
    about across after against all almost also among any approximately are arm arms around as be
    been before being between both but compared comparison did do does during each either
    experienced experiencing from given group groups had has have having he into is it its just
    least less more most nearly no not one only other over per receiving received recipients
    respectively roughly s so some taking than that their them there these they this those under
    until up versus vs was were when whereas which while who whom whose within would n ci hr rr p
    ratio hazard odds confidence interval participant participants patient patients subject subjects
    people person individuals number percentage percent proportion study trial occurred occurring
    occurrence reported seen observed recorded affected listed showed shown found significant
    significantly statistically measured assessed based using defined according consisting measure
    outcome outcomes endpoint endpoints end point points week weeks month months day days year years
    hour hours mg kg ml achieved achieving achieve reached met registry result results posted higher
    lower fewer greater difference common frequent often likely ls squares sd se value values fell
    rose risk whichever via unit units
""")

# Those of them that claim something, and so must be accounted for.
CLAIMING = _words("""
    no not only most least more less higher lower fewer greater significant significantly met twice
""")

# Words that claim nothing, though they may stand in an outcome's title.
NEUTRAL = _words("test tested studied evaluated show used record currently gov")

# Words that help to tell outcomes apart, but cannot name one alone.
FAINT = _words("""
    change baseline mean median average total score scale rate time first event level incidence
    treatment randomization overall index adjudicated confirmed assessment questionnaire analysis
    period population count allcause increase decrease improvement absolute estimate nonfatal
    emergent dose disease visit management use item domain subscale investigator criteria version
    categorical continuous customized therapy adult drug concentration body frequency composite
    beforehand afterward everybody
""")

# Words that narrow a claim, so that a table without them is about something wider.
NARROWING = _words("""
    cardiovascular severe related discontinuation grade fatal subgroup sudden cancer female male
    composite
""")

DEMOGRAPHIC = _words("age female male race ethnicity region")

# Outcomes that a treatment is meant to make rarer, and those it is meant to make commoner.
BAD = _words("""
    death hospitalization infarction stroke mace relapse recurrence exacerbation hemorrhage adverse
    failure pain attack infection fracture progression hba1c
""")
GOOD = _words("survival response remission cure free recovery success")

# Words in an arm's title that name no treatment.
NOT_A_TREATMENT = _words("""
    treatment treated therapy dose doses daily once twice weekly oral tablet tablets capsule
    capsules injection phase period part cohort double blind open label matching match matched
    experimental active comparator control total overall drug mcg µg μg ug qd bid iv sc plus
    followed then every alone high low standard care usual intervention combination
""")
INERT = _words("placebo sham vehicle saline dummy pbo")

_TREATING = r"(?=treatment|intervention|injection|therapy)"
# One wording for what sentences and records say in many. Earlier lines are applied first.
REWORDINGS = [
    (cue(pattern), wording)
    for pattern, wording in [
        (r"\b(?:non|not)[- ]?serious\b|other \(not including serious\)", "nonserious"),
        (r"\bnon[- ](?=[a-z])", "non"),
        (r"\bn ?= ?[\d, ]+", " "),
        (r"\bSAEs?\b", "serious adverse event"),
        (r"\b(?:TE)?AEs?\b|\bside[- ]effects?\b|adverse (?:effect|reaction"
            r"|experience)s?", "adverse event"),
        (r"major adverse (?:cardi\w+|cv)(?: \w+)? events?|major (?:cardiovascular|cv) events?"
            r"|\bMACE\b", "mace cardiovascular"),
        (r"all[- ]causes?|\b(?:from|of|due to) any cause|any[- ]cause", "allcause"),
        (r"overall survival|(?-i:\bOS\b)|\blived\b|\bsurviv(?:ed|ing)\b"
            r"|\balive\b", "allcause death survival"),
        (r"(?:disease )?progression or death|(?-i:\bPFS\b)"
            r"|progression[- ]free survival", "progression free survival"),
        (r"\b(?:die|dying|dead|deaths)\b", "death"),
        (r"\b(?:women|woman|girls)\b", "female"),
        (r"\b(?:men|boys)\b", "male"),
        (r"\bold\b|\baged\b", "age"),
        (r"\btype (?:[12]|I+)\b|\bphase (?:[1-4]|I+)\b", ""),
        (r"hospital (?:admission|stay)s?|\b(?:re)?admissions?\b"
            r"|admitted to(?: the)? hospital", "hospitalization"),
        (r"\bweigh(?:ed|ing)\b", "weight"),
        (r"\brespon(?:ders?|ded|ding)\b", "response"),
        (r"(?<=\d)(?:%| percent \(%\))(?: or (?:greater|more))? reduction", " response decrease"),
        (r"\bhalv(?:ed|ing)\b", "50 decrease"),
        (r"\b(?:did not|didn't|failed to|not) (?:complete|finish)\w*|\bdrop(?:ped"
            r"|ping)?[- ]?outs?\b|\bleft the (?:study|trial)", "discontinued"),
        (r"\bwithdr[ae]w\w*|\bdiscontinu\w+|\bstopp(?:ed|ing)\b", "discontinuation"),
        (r"\bfinish(?:ed|ing)\b|\bcomplet(?:ed|ing|ers?|ion)\b", "completed"),
        (r"\breduc\w+|\bdecreas\w+|\bloss\b|\blos(?:t(?! to)|e|ing)\b|\bdeclin\w+"
            r"|\bdrop(?:s|ped)?\b", "decrease"),
        (r"\bincreas\w+|\belevat\w+|\braised\b", "increase"),
        (r"\bimprov\w+", "improvement"),
        (r"\brecover\w+", "recovery"),
        (r"\b6 ?MW[DT]\b", "walk distance"),
        (r"\bwalk\w+", "walk"),
        (rf"\b(?:before (?:the )?|pre[- ]?){_TREATING}", "beforehand "),
        (rf"\b(?:after (?:the )?|post[- ]?){_TREATING}", "afterward "),
        (r"\btransplant\w+", "transplant"),
        (r"\bsub-?(?:population|group)s?\b", "subgroup"),
        (r"\b(?:full|whole|entire|overall|total) (?:\S+ )?(?:population|cohort)\b", "everybody"),
        (r"\bmain\b|\bco-?primary\b", "primary"),
        (r"\bintent(?:ion)?[- ]to[- ]treat\b", "ITT"),
        (r"\bper[- ]protocol\b", "PP"),
        (r"\bLDL-C\b", "LDL cholesterol"),
    ]
]  # fmt: skip

# How a record's unit of measure is written, for the units that a sentence can be held to.
RECORD_UNITS = [
    (cue(pattern), unit)
    for pattern, unit in [
        (r"(?:per|/) ?100[ -]?(?:p|sub)\w*[ -]?y|100 PY", "per 100 patient-years"),
        (r"(?:per|/) ?1,?000[ -]?(?:p|sub)\w*[ -]?y", "per 1000 patient-years"),
        (r"percent|%|per cent", "%"),
        (r"proportion|probability|fraction", "proportion"),
        (r"^(?:number of |count of )?(?:participants?|patients?|subjects?|people|women|infants"
            r"|children)(?: with [^/]*)?$", "people"),
        (r"^(?:number of )?(?:\w+ )?(?:events|episodes)$", "events"),
        (r"scale|score|points?\b", "points"),
        (r"millimet\w+ of mercury|mm ?hg", "mmHg"),
        (r"ratio|fold", "fold"),
    ]
]  # fmt: skip
