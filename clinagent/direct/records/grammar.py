"""The words of questions about particular trials and papers. Only tables: `reading` applies them.

Phrases are separated by commas. They match whatever their case, number or side of the Atlantic,
and the longest wins.
"""

from clinagent.direct.grammar import words

# What can be asked for. Several are answered in the order in which they were asked.
TOPICS = {
    "overview": "summary, summarize, overview, tell me about, tell me more, describe, look up, "
    "lookup, pull up, detail, info, information, rundown, gist, tldr, tl dr, snapshot, basics, "
    "recap, abstract, open up, more on, more about, explain",
    "title": "title, official title, full name, called, acronym, stand for",
    "id": "nct, nct number, nct id, id, identifier, registration number, registry number, link",
    "purpose": "purpose, aim, objective, goal, rationale",
    "status": "status, recruiting, recruitment status, enrolling, ongoing, running, active, open, "
    "still going, accruing, closed, underway, taking patients, accepting patients, "
    "still accepting, still taking",
    "stopped": "stop, stopped, stopping, halting, terminating, cancel, "
    "terminated, terminate, termination, halted, halt, suspended, "
    "suspension, cancelled, canceled, end early, ended early, pulled, paused, on hold, abandoned, "
    "killed, shut down, what happened to, what happened with, cut short, "
    "pull the plug, pulled the plug, went wrong, axed, scrapped, prematurely, "
    "never started, never start, never got going, never opened, never began, never enroll, "
    "never recruited, off the ground, called off, canned, shelved, fell through, fall through, "
    "go ahead, went ahead",
    "phase": "phase, ph, ph1, ph2, ph3, ph4, phase 1, phase 2, phase 3, phase 4, phase i, "
    "phase ii, phase iii, phase iv, what stage",
    "design": "design, designed, randomize, randomized, randomizing, randomization, "
    " rct, allocation, blinded, blinding, "
    "blind, double blind, single blind, masked, masking, open label, crossover, cross over, "
    "parallel, single arm, study type, type of study, kind of study, type of trial, kind of trial, "
    "observational, interventional, prospective, retrospective",
    "sponsor": "sponsor, sponsored, sponsoring, lead sponsor, funded, funder, fund, funding, "
    "who ran, who runs, who is running, who s running, run by, behind, company, industry, "
    "paid for, paying for, academic, nih study, nih trial, whose trial, whose study, lead org, "
    "lead organization, lead institution, who owns",
    "collaborators": "collaborator, collaborating, collaborated, partner, co sponsor",
    "enrolment": "enrollment, enrolment, sample size, size, how big, how large, accrual, "
    "bigger, larger, largest, biggest, smaller, smallest, headcount, aiming for, final n, "
    "goal enrollment, enrollment goal, recruitment goal, recruitment target",
    "start": "start, started, starting, begin, began, begun, launch, launched, kick off, "
    "first patient in, fpi, fpfv, opening, opened, kicked off, commence, commenced, initiated",
    "primary completion": "primary completion, pcd, primary end date",
    "last enrolled": "enrollment finish, enrollment end, enrollment close, recruitment finish, "
    "recruitment end, recruitment close, finish enrolling, finish recruiting, last patient in, "
    "stop recruiting, stop enrolling",
    "completion": "completion, study completion, end date, finish date, wrap up, wrapped up, "
    "last patient out, lplv",
    "first posted": "first posted, registered, registration date, first submitted",
    "updated": "updated, update, last updated, last update, last update posted",
    "dates": "key dates, milestone",
    "duration": "how long, duration, follow up, followup, followed",
    "ages": "age, aged, age range, age limit, how old, year old, yo, y o, child, children, kid, "
    "pediatric, adolescent, teen, teenager, adult, elderly, youngest, oldest",
    "sex": "sex, gender, women, woman, men, man, male, female",
    "volunteers": "healthy volunteer, healthy",
    "conditions": "condition, indication, what disease, which disease, what illness",
    "interventions": "intervention, what drug, which drug, study drug, what treatment, "
    "which treatment, tested, testing, investigational product",
    "arms": "arm, group, cohort, comparator, control, controlled, placebo controlled, "
    "compared against, treatment arm, treatment group, a placebo, active comparator, "
    "active control",
    "doses": "dose, dosing, dosage, dosed, regimen, schedule, administered, route, mg",
    "documents": "document, protocol document, study protocol, sap, statistical analysis plan, "
    "consent form, icf, pdf",
    "contacts": "contact, email, phone, investigator, principal investigator, pi, official, "
    "study chair, coordinator, who leads, who led, in charge, i call, to call",
    "posted": "posted, results available, results out, results yet, have results, has results, "
    "reported results, results reported, data yet, have data, has data",
    "outcomes": "outcome, endpoint, end point, outcome measure, ep, measuring, measured",
    "results": "result, finding, find, found, efficacy, topline, top line, showed, turn out, "
    "bottom line, headline, takeaway, win, pan out, event count, event rate, conclusion, "
    "came out of, come out of, came of, conclude, did show, did it show, does show, "
    "does it show, trial show, study show, how did go, how did it go, how did do, how did it do",
    "limitations": "limitation, caveat",
    "deaths": "death, die, dying, fatal, fatality, dead",
    "serious": "sae, serious, serious adverse event, serious ae, serious side effect, "
    "serious event, serious adverse effect",
    "harms": "adverse event, adverse effect, adverse reaction, ae, aes, teae, side effect, safety, "
    "harm, toxicity, tox, tolerability, tolerated, non serious, nonserious",
    "flow": "flow, participant flow, disposition, dropout, drop out, dropped out, dropping out, "
    "discontinuing, withdrawing, "
    "discontinued, discontinuation, discontinue, withdrew, withdraw, withdrawal, attrition, "
    "lost to follow up, ltfu, consort, completer, completion rate, left the, quit, retention, "
    "people leave, patient leave, participant leave, people left, patient left, "
    "people stop, patient stop, participant stop, people stopped, patient stopped, leaving",
    "baseline": "baseline, demographic, characteristic, table 1, how old were",
    "eligibility": "eligibility, eligible, criteria, criterion, i e, ie criteria, inc exc, "
    "qualify, cutoff, cut off, threshold, allowed, allow, permitted, permit, require, required, "
    "requirement, who can, entry, accept, accepted, population, open to, washout, get into, "
    "who got in, who was it for, who is it for, kind of patient, type of patient, "
    "sort of patient, kind of people",
    "inclusion": "inclusion, incl",
    "exclusion": "exclusion, excl, exclude, excluded, excluding, ineligible, rule out, ruled out, "
    "disqualify, disqualified, barred, keep you out, who can t, who cannot, who cant, "
    "not allowed, left out, kept out",
    "sites": "site, outside, location, located, where, center, conducted, held, city, took part, "
    "participating, multicenter, multi center, single center",
    "countries": "country, nation, international, multinational",
    "papers": "in print, publishing, related paper, paper related, "
    "paper, publication, published, publish, article, pub, pubmed, literature, "
    "manuscript, reference, ref, written up, write up, pmid, citation",
    "its trial": "which trial, what trial, which study, what study, linked trial, its trial, "
    "the trial behind, belong, associated trial",
    "authors": "author, authored, wrote, written by, first author",
    "journal": "journal",
    "doi": "doi, full text, pmc",
    "retraction": "retracted, retraction, erratum, errata, expression of concern, safe to cite, "
    "ok to cite",
}

# Words that say how a topic is meant.
CUES = {
    "primary": "primary, main, co primary, coprimary",
    "secondary": "secondary, key secondary",
    "planned": "planned, planning, prespecified, pre specified, time frame",
    "future": "will, expect, expected",
    "order": "first, last, latest, early, again, so far",
    "ever": "ever",
    "more": "more, most",
    "not": "not, no, didn, didnt, doesn, doesnt, don, hasnt, isn, isnt, wasn, wasnt",
    "how": "how was, how were, how is, how are",
    "by arm": "by arm, per arm, each arm, both arm, by group, per group, each group, both group, "
    "by treatment, between arm, between group, between the arm, between the group, across arm, "
    "placebo arm, placebo group, each treatment arm, each treatment group, by treatment arm, "
    "active drug, active arm, active group, active treatment, control arm, control group, "
    "by dose, per dose, each dose, both dose, across dose, high dose, low dose, in both arm, "
    "higher dose, lower dose, top dose, by dose group, each dose group, by cohort, each cohort",
    "readout": "readout, read out, reading out",
    "effect": "ratio, hazard ratio, hr, odds ratio, risk ratio, relative risk, p value, pvalue, "
    "confidence interval, ci, 95 ci, effect size, effect estimate, treatment effect, effect, "
    "estimate, significant, significance, statistically, non inferior, noninferior, "
    "non inferiority, noninferiority, superior, superiority, reduce, reduced, reduction, "
    "improve, improved, improvement, benefit",
    "commonest": "most common, commonest, most frequent, top, most reported, common, frequent",
    "rate": "rate, incidence, how common, how often, how frequent, freq, frequency, "
    "experienced, case",
    "average": "mean, median, average, avg",
    "share": "percent, percentage, proportion, fraction, share, split, breakdown, pct",
    "how many": "how many, number of, count, n, total",
    "when": "when, date, dt, what year, which year, how long ago",
    "why": "why, reason, how come, explanation",
    "can": "can, could, would, able",
    "enrol": "enroll, enrol, recruit, recruited",
    "join": "join, joining, refer, participate, take part, enter, sign up, get in, take, include, "
    "included",
    "end": "completed, complete, finish, finished, end, ended, done, close",
    "withdrawn": "withdrawn",
    "treated": "treated, analyzed, evaluable",
    "forest": "forest, forest plot, forest chart",
    "timeline": "timeline, gantt",
    "bound": "limit, minimum, maximum, min, max, at least, must, need, needed, window, range",
    "near": "near, nearest, closest, close to, nearby, within, mile, km",
    "compare": "compare, compared, comparison, comparing, versus, vs, v, side by side, differ, "
    "difference, different, contrast, against, head to head, stack up",
    "judgement": "better, effective, work, worked, hit, meet, met, miss, missed, positive, "
    "negative, succeed, successful, fail, failed",
    "because": "because, due, down to",
    "reasoning": "else, back, in both, as much, a say, you think, what if, only on, related to",
    "both": "both",
}

# What a cue asks for when nothing else is asked.
ALONE = {
    "effect": "results",
    "commonest": "harms",
    "near": "sites",
    "judgement": "results",
    "how many": "enrolment",
    "enrol": "enrolment",
    "by arm": "results",
    "join": "eligibility",
    "when": "dates",
}

# Read in order: (when all of these are present, these go, and this comes).
RULES = [
    ("when, readout", "readout", "primary completion"),
    ("readout", "", "results"),
    ("readout", "", "primary completion"),
    ("when, start", "status", ""),
    ("when, status", "", "dates"),
    ("start, end", "end", "completion"),
    ("when, enrol", "enrol", "dates"),
    ("when, posted", "results", ""),
    ("when, results", "results", "posted"),
    ("when, stopped", "", "completion"),
    ("when, end", "end", "completion"),
    ("primary, end", "primary, end", "primary completion"),
    ("primary, completion", "primary, completion", "primary completion"),
    ("why, last enrolled", "last enrolled", "stopped"),
    ("why, end", "end", "stopped"),
    ("how many, withdrawn", "withdrawn", "flow"),
    ("withdrawn", "withdrawn", "stopped"),
    ("how many, stopped", "stopped", "flow"),
    ("how many, end", "end", "flow"),
    ("share, end", "end", "flow"),
    ("how many, start", "start", "flow"),
    ("how many, treated", "treated", "flow"),
    ("end", "", "status"),
    ("how many, enrol, by arm", "enrol", "flow"),
    ("how many, design, by arm", "design", "flow"),
    ("how many, design", "design", "enrolment"),
    ("average, ages", "ages", "baseline"),
    ("share, sex", "sex", "baseline"),
    ("how many, sex", "sex, enrol", "baseline"),
    ("how many, enrol", "enrol", "enrolment"),
    ("sites, join", "join", ""),
    ("can, enrol", "enrol", "eligibility"),
    ("can, join", "join", "eligibility"),
    ("baseline", "ages, sex, arms, enrolment", ""),
    ("outcomes", "baseline, arms", ""),
    ("effect", "baseline", ""),
    ("primary", "", "outcomes"),
    ("secondary", "", "outcomes"),
    ("papers, outcomes", "outcomes", ""),
    ("papers", "results, posted, sites", ""),
    ("flow", "harms, arms, stopped, status", ""),
    ("stopped", "status", ""),
    ("sites", "status", ""),
    ("sites, countries", "sites", ""),
    ("sponsor", "collaborators", ""),
    ("doses", "arms, interventions", ""),
    ("doses", "duration", ""),
    ("outcomes", "duration", ""),
    ("results", "arms", ""),
    ("harms", "arms, results, outcomes, posted", ""),
    ("serious", "arms, harms, results, outcomes, posted", ""),
    ("deaths", "arms", ""),
    ("exclusion", "eligibility", ""),
    ("inclusion", "eligibility", ""),
]

_FIGURES = "results, outcomes, deaths, serious, harms, flow, baseline"
_CRITERIA = "eligibility, inclusion, exclusion, ages, sex, volunteers"
_EVENTS = "start, completion, primary completion, last enrolled, first posted, updated, posted"
_DATES = f"{_EVENTS}, dates, duration, status, stopped"
_DESIGN = "design, phase, arms, doses, interventions, conditions, purpose, sponsor, collaborators"
OF_A_PAPER = "papers, its trial, id, title, authors, journal, doi, retraction"

# A cue beside none of its topics asks for what the record does not hold: a rate of enrolment,
# a median follow-up, the first sponsor, or why a dose was chosen.
GOES_WITH = {
    "rate": f"{_FIGURES}, doses",
    "share": _FIGURES,
    "average": "results, outcomes, baseline",
    "effect": "results, outcomes, deaths",
    "judgement": "results, outcomes",
    "commonest": "deaths, serious, harms, flow, baseline",
    "people": f"{_FIGURES}, enrolment, arms",
    "enrol": f"{_CRITERIA}, {_EVENTS}, dates, status, stopped, enrolment, flow, baseline",
    "when": f"{_DATES}, outcomes, papers, documents",
    "why": "stopped, purpose, flow, status, start",
    "future": f"{_DATES}, enrolment",
    "order": "start, first posted, updated, posted, stopped, results, papers",
    "ever": "start, posted, results, papers",
    "bound": f"{_CRITERIA}, doses",
    "more": "overview, deaths, serious, harms, flow, enrolment, papers, countries, sites",
    "not": "stopped, status, start, posted, flow, sites",
    "can": f"{_CRITERIA}, sites, contacts, papers, documents, doi",
    "because": f"{_DATES}, flow",
    "both": f"{_DATES}, {_DESIGN}, overview, enrolment, results, outcomes, papers",
    "how": f"{_DESIGN}, harms, results, status",
}
# The topics of one clause are all in one row. Otherwise one narrows another: "deaths by country".
ASKED_TOGETHER = [
    "results, outcomes, deaths, serious, harms, posted, arms, doses, primary completion",
    "flow, stopped, deaths, design",
    "enrolment, design, arms, status",
    "baseline, results",
    f"{_CRITERIA}, conditions, enrolment",
    f"{_EVENTS}, dates, status, stopped",
    "duration, start, completion, dates",
    f"{_DESIGN}, status, title, id",
    "sites, countries, contacts, status",
    OF_A_PAPER,
]

# A list or a number from the record says neither yes nor no: "did it report all its outcomes?"
NOT_YES_OR_NO = {"outcomes", "eligibility", "inclusion", "exclusion", "enrolment", "duration"}

FIGURES = ("results", "outcomes", "effect", "harms", "serious", "deaths", "rate")
"""The meanings that ask for posted figures."""

# Names of things in a record that hold a word of the grammar, and are to be left whole.
TERMS = (
    "performance status, health status, smoking status, functional status, clinical status, "
    "mental status, injection site, infusion site, application site, all cause, any cause, "
    "overall survival, overall response, complete response, heart rate, weight reduction, "
    "active cancer, active infection, primary care, from baseline, back pain, new york, "
    "duration of response, type 1, type 2, quality of life, site reaction, site pain, "
    "cause of, die of, die from"
)

OF_ANY_EVENT = "event least experience suffer total"

FILLER = words.CHATTER | frozenset(
    """
    according actual also among around between boss brief briefly came come confirm ct d day deck
    each entire est estimated everyone exact few figure from getting gov happen happened happens
    help how hows individual key ll low lower m main meeting mention mentioned much name nowadays
    number occur occurred off old per plus ppl profile ran receive received record report reported
    reporting s said say scheduled sheet short side slide spreadsheet state studies study subject t
    target team than thats them these they those tied too tracker trial upper value ve very w way
    whens wheres whom whos why yes
    """.split()  # noqa: SIM905
)

# These are regular expressions.
# Put in other words before a question is read.
REWORDED = {
    r"(?<!\d)%": " percent ",
    r"\bin(?:cl?)?(?: ?[/&+] ?| and | or )ex(?:cl?|clusions?)?\b": "inclusion and exclusion",
    r"\b(?:1ry|1°|1o)(?!\w)": "primary",
    r"\b(?:2ry|2°|2o)(?!\w)": "secondary",
    r"\bend ?pts?\b": "endpoint",
    r"\bpbo\b": "placebo",
    r"\benrolled\b": "enroll",  # Its stem is that of "enrolment".
    r"\b(?:(?:can|could|will) (?:you|u|\w+ tell|(?:i|we) (?:get|have|see))|would like)\b|"
    r"\b(?:or not|right now|as well(?! as)|if you have)\b": " ",
    r"\b(?:i|we|just) (?:\w+ )?need\b|\bneed(?= the| its| to know)|^need\b": " ",
    r"^(?:(?:ok|and|now)\W+)?same(?: thing| question)?(?= for\b)": " ",
    r"\b(?:bc|b/c|cos|coz|cuz)(?= of\b)": "because",
    r"\brul(?:es?|ed|ing) ((?:[\w-]+ ){1,3})out\b": r"rule out \1",
    r"\bwhere (?:do|does|did) ((?:\S+\s+){0,3}?)\s*stand\b": r"status \1",
    r"(?:\band|[,+&]) *(?:the |its )?n\b(?![-=/])|\bn(?= ?(?:and\b|[,+&]))": ", sample size, ",
    r"(?<=\d)[ -]?(?:h|hrs?)\b": " hour",
    r"(?:\b|(?<=\d))wks?(?![a-z])": " week ",
    r"(?<=\d)[ -]?(?:mos?|mths?)\b": " month",
    r"\b(how many|number of|which|what|list(?: the)?) (?:hospital|clinic|institution)s\b": (
        r"\1 sites"
    ),
    r"\b(?:not|don'?t (?:need|want)|skip|never mind|forget) the \w+(?: \w+)?"
    r"(?=\s*(?:[,;.-]|just\b|only\b|$))": " ",
    rf"(?:\band|[,;+&?]) *how many {words.PEOPLE}(?=\W*$)|"
    rf"\bhow many {words.PEOPLE}(?=,? and (?:who|wh\w+|is|was|how)\b)": ", sample size, ",
}
IT = r"\b(?:it|its|(?:that|this|the same) (?:one|trial|study|paper|article)|the (?:trial|study))\b"
AGAIN = r"^\W*(?:(?:ok|okay|and|now|thanks)\W+)*(?:(?:what|how) about|same (?:\w+ )?for|and|now)\b"
ASKS_ON = rf"{AGAIN}|^(?:any|how|did|was|were)\b|\bthey\b|\?\s*$"
SEVERAL = r"\b(?:trials|studies|rcts|ones|those (?:that|with)|ph(?:ase)? ?[1-4]'?s)\b"
SEARCH = (
    rf"{SEVERAL}|\b(?:(?:any|a|another) (?:\S+ ){{0,3}}?(?:trial|study)\b(?! site)"
    r"|chart|plot|graph|export|csv|break (?:\w+ )?down|only (?:the|those|in|phase|recruiting)"
    r"|by (?:phase|status|sponsor|year|country))\b"
)
COUNTS_PEOPLE = rf"\b(?:how many|number of) (?:\w+ )?(?:{words.PEOPLE}|events)"
OF_PEOPLE = rf"\b(?:{words.PEOPLE}|any(?:one|body)|who|arms?|due to|because of)\b"
YES_OR_NO = r"^\W*(?:(?:so|and|but) )?(?:is|was|are|were|has|have|did|does)\b(?!.*\b(?:know|what))"
