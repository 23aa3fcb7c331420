"""Words that tell a name from the other capitalised words of medicine."""


def _set(words: str) -> frozenset[str]:
    return frozenset(words.split())


GIVEN = _set("""
    aaron abdul adam ahmed aisha alan albert alex alexander ali alice amanda amir amy ana andrea
    andrew angela ann anna anne anthony antonio arthur ashley barbara ben benjamin betty bob brenda
    brian carl carlos carmen carol caroline catherine charles charlotte chloe chris christine
    christopher claire daniel david deborah dennis diana diane donald donna dorothy edward elena
    elizabeth emily emma eric fatima fiona francesca gary george giovanni hannah hans harry hassan
    helen henry hiroshi ian ibrahim isabel ivan jack jacob james jane janet jason jean jeffrey
    jennifer jessica jim joan joe john jonathan jose joseph joshua juan judith julia julie karen
    kate katherine kenneth kevin laura linda lisa liz lucy luis margaret maria marie martha martin
    mary matthew mei melissa michael michelle miguel mike mohamed mohammed muhammad nancy nicholas
    nicole olga oliver olivia omar pamela patricia patrick paul pedro peter philip pierre priya
    rachel rahul raj rebecca richard robert ronald rosa ruth ryan sam samuel sandra sara sarah scott
    sean sharon simon sofia sophie stephanie stephen steve steven susan thomas timothy tom victoria
    wei william yuki yusuf
""")
"""Common enough to be taken for a name in any case. Other names need their capitals."""

AFTER_EPONYM = _set("""
    disease syndrome lymphoma sarcoma tumor tumour palsy score scale index criteria class test
    dementia questionnaire hospital clinic university institute center centre foundation wort et
""")

PARTICLES = _set("van von der den de del la da di dos bin al el")

ENDINGS = tuple(
    _set("""
    tion tions sion sions ment ments ity ities ness ship ology ography scopy therapy ectomy pathy
    osis itis emia noma coma phoma loma mab nib platin taxel statin flozin glutide ical ized ised
    ated ered rted tive tives sive ience erence mance ptance ics able ally ous
""")
)
"""Of nouns, adjectives and drugs, and of few names."""

ORDINARY = _set("""
    a about after age aged all also an and any are as at be before both but by can could did do does
    each find for from get give had has have he her here hi his how i if in is it its list me might
    must my need new no not now of on only or our per please re search see she should show since
    so than thanks that the their then there these they this to under until versus vs want was we
    were what when where whether which who whose why with within without would yes you your
    patient pt subject participant mr mrs ms miss dr name names named called removed dob mrn
    nhs ssn id number born date phone tel email address lives sex male female man woman adult
    child children asked asks takes taking started got said says seen
    client mother father mum mom dad wife husband son daughter sister brother lady gentleman boy
    girl mx mdm mme herr frau sra full first last given maiden surname forename initials birth
    national
    trial study studies phase stage grade type arm group cohort data result record outcome
    score scale index survey questionnaire diary diaries form report sheet leaflet guide
    health care safety global self quality life access support consent choice level specific related
    based controlled focused directed initiated informed rated reported oriented tailored matched
    blood pain symptom risk benefit burden response registry portal program programme network
    navigator advocacy advisory assistant observer scar overall total general daily home body
    family caregiver partner provider physician doctor nurse public service services system tool aid
    app flow journey voice needs knowledge comfort anxiety recovery survival history status profile
    selection baseline screening monitoring training testing positioning teaching counseling imaging
    guided linac contrast scan spectroscopy antagonist blocker shift enterography
    hospital clinic medical clinical center centre university institute research ward unit
    cancer tumor tumour disease syndrome failure diabetes asthma stroke obesity breast lung
    heart kidney
    liver renal cardiac prostate acute chronic advanced severe mild moderate multiple non cell
    atrial ulcerative rheumatoid pancreatic ovarian colorectal triple negative positive eligible
    recruiting placebo drug dose week month year day visit unknown none
    crohn alzheimer kaplan-meier karnofsky
    asian african american hispanic caucasian chinese japanese english spanish european st saint
""")
