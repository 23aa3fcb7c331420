"""The small words around names and filters."""

TRIALS = r"(?:trials?|stud(?:y|ies))"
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
    r"\bhw\b": "how",
    r"\b(?:drop|remove|hide) (?:everything|all) (?:but|except)\b": "only",
    r"\bmny\b": "many",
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
    r"real quick|quick (?:q|one)|^(?:no|nope|sorry|oops)(?=,)|too many|if (?:at all )?possible|"
    r"when you (?:get|have) a (?:chance|sec|second|minute|moment)|off the top of your head|"
    r"out of (?:interest|curiosity)|by any chance|do me a favou?r|these days|"
    r"(?:clinical ?trials\.gov|ct\.? ?gov)|"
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

# Politeness and chatter, which mean nothing in any question.
CHATTER = """
    afaik ah alright anybody's anyone's anyway apologies appreciate appreciated asap atm awesome
    ballpark basically bother brilliant btw buddy chatting cheers colleague colleagues cooking cool
    curious dear dig dunno folks fyi gimme gonna gotta grab grateful great guys handy hello hey hi
    hiya hmm honestly hope hopefully hoping howdy idea ideally im kinda kindly lemme lol lovely mate
    maybe meant nice oh ok okay oops perfect perhaps please pls plz possibly presently q quick
    quickly really rn remind sorry stuff super sure ta thank thanks thanx tho thx tomorrow ty uh um
    umm wanna wants well whilst wonder wondered wondering wow ya yeah yep yo yup
    """

# Words that narrow nothing in a search.
FILLER = frozenset(CHATTER.split()) | frozenset(
    """
    a about abt actively activity actually again aimed all already altogether am an any anybody
    anyone anything anywhere approximately are as ask asked asking assessing available aware based
    be been being both bring but can check clinical clinicaltrials clinicaltrials.gov combination
    combo compares comparing condition conducted could cover covering covers ct.gov ctgov current
    currently data database diagnosed did display do does doing done down draw each either evaluate
    evaluated evaluating ever every everything exactly examining exist existing exists exploring far
    featuring fetch file filter find focused focusing found gather get give given globally go going
    got had happening has have having he head-to-head heard her here him his i i'd i'm identify if
    including indication info information interested into investigated investigating involve
    involves involving is it it's its just keep know known landscape let let's like list listed
    lists located look looked looking looks lookup lots make many me moment my now of on one only
    onward onwards options other our out overall overview participant participants patient patients
    people person pipeline present program programme provide pt pts pull put question r re recall
    regarding registered registry related research right roughly round run rundown running runs
    search see seeking seen send she show shows site sites sitting so some somebody someone
    something sort still studied studying subjects suffering table targeting tell tested testing
    that that's the their then there there's thing think thinking this to today topic try u up ur us
    use used uses using via want wanted was we we're were what what's whats when where where's
    whether which who who's whole whose will within world worldwide would yet you your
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
