"""Words that tell a name from the other capitalised words of medicine."""


def _any_of(words: str) -> str:
    return "|".join(words.split())


GIVEN = _any_of("""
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

AFTER_EPONYM = _any_of("""
    disease syndrome lymphoma sarcoma tumou?r palsy scores? scale index criteria class test
    questionnaire hospital clinic university institute cent(?:er|re) foundation wort et
""")

ENDINGS = _any_of("""
    tions? sions? ments? ity ities ness ships? ology ograph[a-z]{1,3} scopy therapy ectomy pathy
    osis itis emia omas? mab nib platin taxel statin flozin glutide ical ized ised ated ered rted
    ives? ility ences? ances? ics able ally ous
""")
"""Of nouns, adjectives and drugs, and of few names."""

ORDINARY = _any_of("""
    a about after age aged all also an and any are as at be before both but by can could did do does
    each find for from get give had has have he her here hi his how i if in is it its list me might
    must my needs? new no not now of on only or our per please re search see she should show since
    so than thanks that the their then there these they this to under until versus vs wants? was we
    were what when where whether which who whose why with within without would yes you your
    patients? pts? subjects? participants? mr mrs ms miss dr name names named called removed dob mrn
    nhs ssn id number born date phone tel email address lives sex male female man woman adults?
    child children asked asks takes taking started got said says seen
    trials? study studies phase stage grade type arms? groups? cohort data results? records? outcomes?
    scores? scales? index survey questionnaires? diary diaries forms? reports? sheet leaflet guide
    health care safety global self quality life access support consent choice level specific related
    based controlled focused directed initiated informed rated reported oriented tailored matched
    blood pain symptoms? risk benefit burden response registry portal program programme network
    navigators? advocacy advisory assistant observer scar overall total general daily home body
    family caregiver partner provider physician doctor nurse public service services system tool aid
    app flow journey voice needs knowledge comfort anxiety recovery survival history status profile
    selection baseline screening monitoring training testing positioning teaching counseling imaging
    guided linac contrast scans? spectroscopy antagonists? blockers? shift enterography
    hospital clinic medical clinical center centre university institute research ward unit
    cancer tumou?r disease syndrome failure diabetes asthma stroke obesity breast lung heart kidney
    liver renal cardiac prostate acute chronic advanced severe mild moderate multiple non cell
    atrial ulcerative rheumatoid pancreatic ovarian colorectal triple negative positive eligible
    recruiting placebo drug dose week month year day visit unknown none
    crohn parkinson alzheimer hodgkin huntington kaplan-meier child-pugh karnofsky gleason
    asian african american hispanic caucasian chinese japanese english spanish european st saint
""")
