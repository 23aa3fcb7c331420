"""The word lists that abstracts, and claims about them, are read with."""

# Words that cannot tell one figure from another.
FILLER = """
a about absolute according across adjusted after against alike all almost along also although
altogether among an and another any approximately are arm arms around as assigned associated at be
because been before being between both but by came can cent ci cohort compared comparison
confidence corresponding could credible despite did difference do does due during each either every
for found from gave given got group groups had has have having hazard her his how however hr if in
interval into iqr is it its just many may much n nearly no nor not observed occurred odds of on one
ones only or other our out over p paper per percent percentage point points ran randomised
randomized randomly range ranged ranging rather ratio ratios receive received receiving relative
reported respectively result results roughly rr sd se seen she showed significant significantly
similar so some statistically studies study such taking than that the their them then there these
they this those though through to took treated trial under until up upon us used using v value
versus vs was we went were what when where whereas which while who whom whose with within without
would yet
"""
# Words that say little, since nearly any figure can be described with them.
VAGUE = """
achieved age analysis average case change effect end endpoint event experienced frequency incidence
included level mean measure median number outcome
overall patient period prevalence proportion rate risk
score therapy time total treatment year month week day hour
"""
# The first word of a row stands for the rest.
SAME = """
patient participant people person subject individual adult volunteer respondent
control placebo sham usual standard comparator
women woman female girl
men man male boy
child children pediatric kid
infant newborn baby neonate
included enrolled recruited enrollment recruitment randomised assigned allocated studied covering
center hospital site clinic institution
article study trial paper publication rct report
death die dying dead fatal killed
combination combined combining plus adding added addition
monotherapy alone
completed finished
baseline preoperative preoperatively pretreatment
postoperative postoperatively
recurrence recurred recurrent relapse
response responded responder
age aged old older elderly
cost expense expenditure
mean average averaging averaged
adherence compliance
survival survive alive lived
bleeding hemorrhage bleed
surgery surgical operation operative
cancer carcinoma tumor malignancy malignant
"""
# Words that name a group in any paper.
GROUPS = "control women men intervention experimental combination monotherapy"
# A claim that uses one of a pair is not about a figure described with the other.
EXCLUSIVE = [
    ("primary", "secondary"),
    ("mean", "median"),
    ("systolic", "diastolic"),
    ("sensitivity", "specificity"),
    ("women", "men"),
]

_OF_THE_BODY = r"GI|gastro|limb|extrem|back|respirat|urin|lobe|eyelid"
# Outcomes that share most of their words. Those in one family are never each other.
FAMILIES = [
    {
        "overall survival": r"overall survival|(?-i:OS)",
        "progression-free survival": r"progression[ \-]free|(?-i:PFS)",
        "disease-free survival": r"(?:disease|re\w+|event)[ \-]free|(?-i:[DRE]FS)",
        "specific survival": r"specific survival",
    },
    {
        "total cholesterol": r"total cholesterol",
        "LDL": r"LDL|low[ \-]density",
        "HDL": r"HDL|high[ \-]density",
    },
    {"complete response": r"complete (?:response|remission)", "partial response": r"partial re\w+"},
    {
        "adjusted": r"(?<!before )(?<!without )adjust\w+|multivaria\w+",
        "unadjusted": r"unadjusted|crude|univaria\w+|(?:before|without) adjust\w+",
    },
    {"upper": r"upper", "lower": r"(?<=the )lower"},
    {"all randomized": r"intent(?:ion)?.to.treat|ITT", "per protocol": r"per.protocol|(?-i:PP)"},
]

MORE = r"higher|greater|larger|bigger|more|longer|commoner|stronger"
LESS = rf"lower(?! (?:{_OF_THE_BODY}))|smaller|less|fewer|shorter|rarer|weaker|blunted"
RISE = r"increas\w+|rais\w+|rose|ris(?:es?|en|ing)|elevat\w+|prolong\w+|extend\w*|gain\w*|boost\w*"
FALL = r"reduc\w+|decreas\w+|lower(?:s|ed|ing)|f[ae]ll(?:en)?|drop\w*|declin\w+|cuts?|shorten\w*"
BETTER = r"improv\w+|better|superior(?:ity)?|outperform\w*|beat"
WORSE = r"wors\w+|poorer|(?<!non-)(?<!non )inferior"

DAYS_IN = {"hour": 1 / 24, "day": 1.0, "week": 7.0, "month": 365.25 / 12, "year": 365.25}
DOSE_UNITS = ("mg", "mcg", "mg/kg", "IU")
