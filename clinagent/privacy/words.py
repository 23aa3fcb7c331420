"""Short, model-written lists of what the lexicon does not say about a word."""


def _set(words: str) -> frozenset[str]:
    return frozenset(word.replace("_", " ") for word in words.split())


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
"""Common enough to be a reason for loading the lexicon."""

KIN = _set("""
    aunt brother caregiver carer cousin dad daughter dtr father friend granddaughter grandfather
    grandma grandmother grandpa grandson guardian husband mom mother mum neighbor neighbour nephew
    niece partner sister son spouse uncle wife
""")

CHART = _set("""
    admitted bed diagnosed dx gentleman guy hx inpatient lady presented presents progressed referral
    referred referring saw seeing veteran
""")

COURSE = _set("""
    anything failed metastatic mets new newly options recurrent refractory relapsed severe stage
""")

MEASURES = _set("""
    a1c bmi creatinine ecog edss ef egfr fev1 gleason hba1c kps ldl lvef mmse moca psa
""")

AFTER_PATIENT = _set("""
    access adherence advoca care cent character count data educat engage enrol experience global
    group health information level navigat number outcome population prefer recruit registr report
    retent safety satisf select support year
""")
"""How the words start that make "patient" no one in particular."""

SCHOLARLY = _set("""
    articles author authored authorship chair chaired chairs cited co-author coauthor committee
    conducted director et_al investigator involved leading leads led official paper papers pi pis
    prof professor publications published pubmed researcher researchers run running runs sponsor
    sponsored steering worked_on working_on works_on writes written wrote
""")

BEFORE_NAME = _set("""
    boy called fw fwd gentleman girl lady man met parents prescreen re referring saw screen seeing
    woman
""")

AFTER_NAME = _set("""
    asked asks called came eligible failed had has is lives needs presented presents progressed
    qualifies qualify said says started takes wants was who
""")

BEFORE_ILLNESS = _set("""
    after dx had has hx o of p post with
""")

BEFORE_AUTHOR = _set("""
    author funded_by investigator led_by made_by paper_by papers_by pi pi_is run_by sponsor
    sponsor_name sponsored_by trials_by
""")

AFTER_EPONYM = _set("""
    anaemia anemia aneurysm anomaly assay ataxia catheter class classification contracture criteria
    cyst device disease dystrophy dz encephalopathy esophagus extension fracture fusion gangrene
    grade index level malformation mutation neuroma oesophagus operation palsy panel phenomenon
    procedure protocol pump questionnaire regimen repair risk sarcoma scale score shunt sign study
    syndrome tear thyroiditis triad trial ulcer valve virus
""")

INSTITUTIONS = _set("""
    biosciences center centre children clinic college county foundation general hospital infirmary
    institute medical memorial pharma pharmaceuticals therapeutics university
""")

PHRASES = _set("""
    ann_arbor bay_area bence.jones bristol.myers(?:.squibb)? cedars.sinai charcot.marie.tooth
    dana.farber de_novo diamond.blackfan el_escorial eli_lilly erdheim.chester fred_hutch hunt.hess
    john's_wort johns_hopkins johnson_&_johnson lauren_(?:diffuse|intestinal|type) li.fraumeni
    long_covid long_qt lou_gehrig mass_general md_anderson new_england novo_nordisk osler.weber
    princess_margaret richardson_type roswell_park royal_marsden sierra_leone simpson's_biplane
    sloan_kettering stevens.johnson sturge.weber von_hippel.lindau von_willebrand west_nile
    white_(?:blood|cell|count|matter)
""")

EPONYMS = _set("""
    addison aldrich allred alport alzheimer angelman asherman ashworth asperger barr barre barrett
    barthel batten baveno bazett beck becker behcet bell binet bing birt bismuth blackfan boerhaave
    borg bowen braak braden breslow brugada budd buerger burkitt canavan caroli castleman chagas
    charcot charlson chediak cheyne chiari child churg cobb cockcroft cockroft cogan conn coombs
    cowden creutzfeldt crohn cushing danlos deauville dejerine digeorge dorfman down dravet dressler
    dube duchenne dukes dupuytren eaton ebstein ehlers eisenmenger ellison epstein erdheim ewing
    fabry fahr fallot fanconi fazekas foley fontaine fontan framingham fridericia friedreich fuchs
    fuhrman gastaut gaucher gault gehrig ghent gilbert gitelman glasgow gleason goodpasture gorlin
    graves guillain hartmann hashimoto henoch hickman hinchey hippel hirschsprung hodgkin hoehn hogg
    holter horner hunter huntington hurler hurley jakob jeghers kallmann kaplan kaposi karnofsky
    kawasaki kellgren kerley kikuchi killip klatskin kleffner klinefelter krabbe lambert landau
    langerhans lansky leber leigh lennox lewy liddle lindau lugano lyme lynch marfan mayo meier
    meniere menkes merkel milan mohs morquio motzer neel netherton niemann nissen noonan norwood
    numano osgood osler paget pancoast parkinson peutz peyronie pick pompe prader pugh rai rankin
    raynaud rendu rett richter rosai roux rutherford sachs sanfilippo scheuermann schirmer schlatter
    schonlein sezary sheehan shwachman siewert sjogren sokal spetzler stargardt still stokes strauss
    sturge susac takayasu tanner tay tourette turcotte turner usher waldenstrom wegener wells
    wernicke whipple willebrand willi wilms wilson wiskott wolff yahr zenker zollinger
""")
"""Those that are said with no noun after them."""

CLINICAL = _set("""
    ab abbott abema abi acala ace ados adstiladrin aetna afib afirma africa african aki alfa alk all
    alnylam als america american amgen ami aml anca anktiva apoe apr arab ards arni asa ascvd
    ashkenazi asia asian astellas atezo attr aug axi aza barostim bayer beigene benda benra beta
    betablockers bev biogen bipap blina blocker boehringer braca brady brca brexu cabazi cabg cabo
    cad cape capox car carbo cardiomems carfil caribbean caris cart carvykti casgevy caucasian cea
    cerner cetux chinese cigna cilta cin cis cisplat ckd clinagent cll cml cochrane cologuard copd
    covid cpap crohns cteph cyclo daiichi danish dapa dara daro dec december dex dexcom dipg doce
    doppler dupi durva echo ecog ed eisai elevidys eliquis elisa elra emory empa english enza epco
    erbb esbriet escc esrd evar evolut feb february fev filipino flot folfiri folfirinox folfox
    folfoxiri foundationone french fulv galleri gem gemcis genentech gerd german gilead gist glofit
    gold gravida guardant ham harvard hemi hep her hfmref hgb hindi hipec hispanic iaslc ib ibrance
    ide ild immunoscore impella incyte indian ingelheim intermacs ipi ipss irish isa italian jak
    janssen january japanese jewish july kaiser kdigo kesimpta kit korean kras lad lada latin latina
    latino latinx len lenva libre liso lonsurf lorla lupron lurbi lvad lvedd lvesd lyfgenia mace
    mammaprint mandarin mash masld mava mavenclad medicaid medicare medtronic meld mepo merck met
    meta mets mexican mgus mhspc mibc mido mitraclip moca moderna mody moffitt mogad mosun mrna muga
    myelo na nafld naion nash natera ndmm neoadj nivo nmcrpc nmibc nov november nstemi nurtec nyha
    obin obinu ocaliva oct october ofev ohtuvayre olap oligomets omnipod oncotype optune osa osi
    otsuka oxali pacli palbo pandas pani para pdac pem pembro pertuz pet pirto pluvicto poems pola
    polish pom pots ppms prescreening prosigna ptcl pubmed ras recist redcap regeneron ret rev ritux
    roche ros rrmm rrms russian rux sabr saci sankyo sanofi sapien sars seagen sema sep sept
    september siadh signatera sle sma soc somali spanish spiro spms stanford stemi swedish tace tafa
    takeda talq tapse tarla tarpeyo tavi tavneos tavr taxol tec tecentriq tecli tempus teva tia til
    timepoints timi tirz tisa tmrw tnbc toci tras tyk urolift uste utuc vanderbilt vedo vegfr ven
    vertex vietnamese vit vod voranigo watchman wocbp wolff_parkinson_white wort xa xelox xifaxan
    yale zanu
""")
"""Shorthand, peoples, firms and months, which the lexicon lacks or takes for names."""

FUNCTION = _set("""
    a about address adult after again age aged all also am an and any anything are as at avenue baby
    be been before born both boy but by called can cancer could date dear did disease do dob does dr
    dx each eligible email female find for frau from gentleman get girl give had has have he hello
    her here herr hey hi him his how hx i id if in initials is it its just lady list lives male man
    may mdm me might miss mme mr mrn mrs ms must mx my name named need needs new nhs no nombre not
    now number of ok on only or our paciente participant patient patiente patientin paziente per
    phase phone please pls prof pt pts re recruiting road saw search see seen sex she should show
    shri since smt so sr sra sri ssn stage street studies study subject surname tel than thank
    thanks that the their then there these they this to today too trial trials type under until us
    versus vs want wants was we were what when where whether which who whose why will with within
    without woman would yes yo you your
""")

ALSO_NAMES = _set("""
    cape dara ed english french german gold ham isa kaiser kit len nash roche ros stanford tia
""")
"""Of those in the last two lists, with a capital."""

SHORT_NAMES = _set("""
    An Do He Her May My So To Will
""")

PARTICLES = _set("""
    al bin binti da das de del della den der di dos el ibn la le ter van von
""")

FOREIGN = _set("""
    al ans avec años bei che com con das de del della der des di die du een ein eine el em en es est
    et für gibt ha hay het il ist la las le les los mit nel não para per por pour que se ser sono
    tem uma un una und une voor y
""")
"""Two of these mean a language whose words are in no list."""

ENDINGS = tuple(
    _set("""
    tion tions sion ment ments ities ness ology ography scopy therapy ectomy otomy plasty pathy osis
    itis emia penia noma coma mab nib lib parib ciclib platin taxel statin flozin tide cel tecan
    dotin rasib siran ical ized ised ated ergic genic
""")
)
"""Of nouns, adjectives and drugs, and of few names."""
