"""The small words around names and filters."""

from clinagent.records.words import STOP_WORDS

TRIALS = r"(?:trials?|stud(?:y|ies))"
TIME_UNIT = r"(?:year|month|week|day)s?"
PEOPLE = r"(?:patients?|participants?|people|subjects|pts|persons?|volunteers)"
# What follows one of these may describe a patient, and not the trials.
PERSON = (
    rf"{PEOPLE}|some(?:one|body)|anyone|s?he|who|i'm|"
    r"(?:is|am|are|was|been|already|currently|still|while) on"
)
# Before an age or a sex, these add nothing. Before a name, they ask about the criteria.
ADMITTING = r"(?:accept|allow|tak|enroll?|includ|open to|eligible for|suitable for)\w* (?:an? )?"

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
# Shorthand, put in full before a question is read.
REWORDED = {
    r"\bw/o\b": "without",
    r"\bw(?:/|\s)": "with ",
    rf"\bnon-?(?={AFTER_NON})": "non ",
    rf"-(?={TIME_UNIT}-old)": " ",
    rf"(?<=phase[ -])one\b|\bone(?= {TIME_UNIT})": "1",
    r"\b(?:drop|remove|hide) (?:everything|all) (?:but|except)\b": "only",
    r"\bincl\b\.?": "including",
    r"\bexcl\b\.?": "excluding",
    r"\b(?:triall?(?:ed|ing)|tried|researched|examined|explored|assessed)\b": "tested",
    r"\b(ph(?:ase)? ?[1-4])'?s\b": r"\1 trials",
}
# Why the question is asked, and of whom, which narrows nothing.
ASIDES = (
    r"for (?:an?|my|our|the) (?:\w+ )?(?:grant|slides?|deck|report|meeting|talk|presentation|"
    r"project|proposal|boss|team|club|colleague|manager|thesis|class|lecture|poster)|"
    r"(?:(?:i|we)(?:'?m|'re| am| are) )?(?:putting together|working on|writing|preparing|prepping|"
    r"drafting) (?:an?|my|our) (?:\w+ )?(?:grant|deck|report|talk|proposal|protocol|thesis)|"
    r"(?:my|our|the) (?:boss|manager|pi|supervisor|colleague|team)(?: \w+(?:s|ed|ing)\b)?|"
    r"(?:by|before|for|on|this) (?:(?:mon|tues|wednes|thurs|fri)day|tomorrow|tonight|eod|morning|"
    r"afternoon)|good (?:morning|afternoon|evening)|(?:thanks?|thank you) (?:a \w+|in advance)|"
    r"^(?:morning|afternoon|evening)(?= all|[,!])|nothing fancy|the deal with|"
    r"(?:^|(?:i|we|just)(?: \w+)? )need|(?:an? )?summary of|summari[sz]e(?! th[eo])|"
    r"real quick|quick (?:q|one)|^(?:no|nope|sorry|oops)(?=,)|too many(?=,)|if possible|"
    r"when you (?:get|have) a (?:chance|sec|second|minute|moment)|off the top of your head|"
    r"out of (?:interest|curiosity)|by any chance|do me a favou?r|these days|"
    r"(?:clinical ?trials\.gov|ct\.? ?gov)|right now|"
    r"(?:my|our) (?:mom|mum|mother|dad|father|wife|husband|partner|sister|brother|friend|aunt|"
    r"uncle|grand\w+)|(?:wo)?men or (?:wo)?men|never mind|at the moment|as of (?:now|today)"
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
    r"vs\.?|versus|against|compared (?:to|with)": "versus",
    r"in|across": "in",
    r"at": "at",
    r"by|from": "by",
    r"for|treat(?:s|ing)?": "for",
    r"with": "with",
    r",": "comma",
}
# The same, after the name.
CUES_AFTER = {
    r"(?:(?:as|is|are|has|was) )?(?:the |a )?(?:lead |main |primary )?sponsor(?:ed|ing)?|"
    r"funded|led|leads?(?= ?(?:$|[?.]))": "sponsor",
    r"(?:as|is) (?:an? )?collaborator": "collaborator",
    r"as (?:an? |the )?(?:outcome|end ?point)": "outcome",
    r"area": "near",
}

# These mean nothing before a question begins ("I wonder if…"), and a great deal inside it.
OPENERS = frozenset(
    """
    actually hope hoping idea ideally if like maybe meant nice ok okay our perhaps possibly really
    right sure think want wanted wants well whether
    """.split()  # noqa: SIM905
)
# Small words, politeness and chatter, which mean nothing in any question.
CHATTER = (STOP_WORDS | OPENERS).union(
    """
    about abt afaik ah all already alright am any anybody anybody's anyone anyone's anything anyway
    anywhere apologies appreciate appreciated are as asap ask atm available awesome ballpark
    basically be been being bother brilliant btw buddy but chatting check cheers clinical
    clinicaltrials colleague colleagues cooking cool ctgov curious current currently data dear did
    dig do does doing down dunno either exactly fetch folks fyi get gimme give given go going gonna
    got gotta grab grateful great guys had handy has have having he hello her here hey hi his hiya
    hmm honestly hopefully howdy i im into is it its just kinda kindly know lemme let list listed
    lol look looking lovely many mate me my now oh one only oops out overall participant patient
    people perfect person please pls plz presently pt pts put q quick quickly r re registry remind
    rn run see seen she show so some someone something sorry still studied studying stuff super ta
    table tell thank thanks thanx that their then there this tho thx today tomorrow ty u uh um umm
    up use used using wanna was we were what whats which whilst who whole whose wonder wondered
    wondering wow ya yeah yep yet yo you your yup
    """.split()  # noqa: SIM905
)

# Words that narrow nothing in a search.
FILLER = CHATTER | frozenset(
    """
    actively activity again aimed altogether approximately asked asking assessing aware based bring
    can clinicaltrials.gov combination combo compares comparing condition conducted could cover
    covering covers ct.gov database diagnosed display done draw evaluate evaluated evaluating ever
    every everything examining exist existing exists exploring far featuring file filter find
    focused focusing found gather globally happening head-to-head heard him i'd i'm identify
    including indication info information interested investigated investigating involve involves
    involving it's keep known landscape let's lists located looked looks lookup lots make moment
    onward onwards options other overview participants patients pipeline present program programme
    provide pull question recall regarding registered related research roughly round rundown running
    runs search seeking send shows site sites sitting somebody sort subjects suffering targeting
    tested testing that's there's thing thinking topic try ur us uses via we're what's when where
    where's who's will within world worldwide would
    """.split()  # noqa: SIM905
)

# Real words that are close to one of those below.
NOT_SLIPS = ("clinic", "clinics", "complete", "county", "enrolment", "paediatric", "publish")

# The words whose misspellings are put right. A name is never corrected.
SPELT = frozenset(
    """
    trials trial studies study clinical recruiting enrolling completed terminated withdrawn
    suspended ongoing active phase sponsor sponsors sponsored industry academic observational
    interventional results papers articles publications literature pubmed published children
    pediatric patients participants enrollment largest biggest smallest newest latest started
    starting breakdown status country countries chart export number many which about since between
    before after median average currently systematic please
    """.split()  # noqa: SIM905
)
