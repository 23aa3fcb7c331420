"""The small words around names and filters."""

TRIALS = r"(?:trials?|stud(?:y|ies))"
PEOPLE = r"(?:patients?|participants?|people|subjects|pts|persons?|volunteers)"

NEGATION = (
    r"(?:not|non|no longer|never|\w+n't|(?:is|are|was|were|has|have|do|does|did)nt|without|"
    r"except(?: for)?|exclud(?:e|es|ing)|other than|apart from|besides|minus|outside(?: of)?|"
    r"leave out|hide|skip|anything but|neither|nor|no)"
)

# After these, "non" denies a filter. Before any other word it is part of a name.
AFTER_NON = (
    r"industry|commercial|academic|pharma\b|nih|us\b|recruiting|completed|phase|interventional|"
    r"observational|randomi|pa?ediatric|drug"
)
# Why the question is asked, and of whom, which narrows nothing.
ASIDES = (
    r"for (?:an?|my|our|the) (?:\w+ )?(?:grant|slides?|deck|report|meeting|talk|presentation|"
    r"project|proposal|boss|team|club)|(?:clinical ?trials\.gov|ct\.? ?gov)|"
    r"(?:my|our) (?:mom|mum|mother|dad|father|wife|husband|partner|sister|brother|friend|aunt|"
    r"uncle|grand\w+)|(?:wo)?men (?:and|or) (?:wo)?men|never mind|at the moment|as of (?:now|today)"
)

# A word before a name that says what the name is, or how it joins the name before.
CUES = {
    r"(?:sponsored|funded|run|led|conducted|backed|started) by|"
    r"(?:lead )?sponsor(?: is| ?:| ?=)": "sponsor",
    r"in collaboration with|collaborator(?: is| ?:)": "collaborator",
    r"near|around|close to": "near",
    r"mention(?:s|ing)?|containing": "text",
    r"measur(?:es?|ing)": "outcome",
    r"or|/": "or",
    r"and|plus|\+|combined with|in combination with": "and",
    r"vs\.?|versus|against|compared (?:to|with)|than": "versus",
    r"in|across": "in",
    r"at": "at",
    r"by|from": "by",
    r"for|with|treat(?:s|ing)?": "for",
    r",": "comma",
}
# The same, after the name.
CUES_AFTER = {
    r"(?:(?:as|is|are|has|was) )?(?:the |a )?(?:lead |main |primary )?sponsor(?:s|ed|ing)?|"
    r"funded|led|leads?(?= ?(?:$|[?.]))": "sponsor",
    r"(?:as|is) (?:an? )?collaborator": "collaborator",
    r"as (?:an? |the )?(?:primary )?(?:outcome|end ?point)": "outcome",
    r"area": "near",
}

# Words that narrow nothing.
FILLER = frozenset(
    """
    a about accept accepting accepts actually again all allow allowing allows already altogether am
    an any anybody anyone anything anywhere are as ask available based be been being both bring but
    can check clinical clinicaltrials clinicaltrials.gov combination combo compare compared compares
    comparing condition conducted could cover covering ct.gov ctgov curious current currently data
    database date diagnosed did different display do does doing done down draw drug drugs each
    either eligible else enrol enroll enrolled enrolls evaluate evaluated evaluating ever every
    everything examining exist existing exists far fetch file filter find focused focusing found get
    give given globally go going got had has have having he head-to-head hello her here hey hi him
    his how i i'd i'm if im including indication info information interested into investigated
    investigating involve involves involving is it it's its join just keep kindly know known let
    let's like list listed lists located look looked looking looks lookup make many me medication
    medications meds moment most much my need now of off ok okay old on one only onward onwards open
    options other our out over overall overview participant participants patient patients people
    person pipeline please pls plz present program programme pts pull put qualify question quick
    quickly re really regarding registered registry related research right run running runs say says
    search see seen send she show shows site sites so some someone something sort status still
    studied studying subjects suffering suitable summarise summarize summary table take takes taking
    targeting tell test tested testing tests thank thanks that that's the their then there there's
    thing this thx to today start begin top r abt ur hmm um btw fyi asap lots kind kinds landscape
    activity happening covers aimed assessing exploring featuring rundown roughly exactly
    approximately able topic treatment treatments try u up us use used uses using via want wanted
    was we we're were what what's whats when where whether which who who's whole whose will within
    wondering world worldwide would year years yet you your
    """.split()  # noqa: SIM905
)

# Real words that are close to one of those below.
NOT_SLIPS = ("clinic", "clinics", "complete", "county", "enrolment", "paediatric", "publish")

# The words whose misspellings are put right. A name is never corrected.
SPELT = """
    trials trial studies study clinical recruiting enrolling completed terminated withdrawn
    suspended ongoing active phase sponsor sponsors sponsored industry academic observational
    interventional results papers articles publications literature pubmed published children
    pediatric patients participants enrollment largest biggest smallest newest latest started
    starting breakdown status country countries chart export number many which about since between
    before after median average currently systematic please
    """.split()  # noqa: SIM905
