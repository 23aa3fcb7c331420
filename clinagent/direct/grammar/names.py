"""The shapes of names. The registry knows the drugs and diseases themselves."""

from clinagent.direct.grammar.words import AFTER_NON

CONDITIONS = {
    "ACS": "acute coronary syndrome",
    "ADHD": "attention deficit hyperactivity disorder",
    "AF": "atrial fibrillation",
    "AFib": "atrial fibrillation",
    "AKI": "acute kidney injury",
    "ALL": "acute lymphoblastic leukemia",
    "ALS": "amyotrophic lateral sclerosis",
    "AMD": "age-related macular degeneration",
    "AML": "acute myeloid leukemia",
    "ARDS": "acute respiratory distress syndrome",
    "BPH": "benign prostatic hyperplasia",
    "CAD": "coronary artery disease",
    "CF": "cystic fibrosis",
    "CHF": "congestive heart failure",
    "CKD": "chronic kidney disease",
    "CLL": "chronic lymphocytic leukemia",
    "CML": "chronic myeloid leukemia",
    "COPD": "chronic obstructive pulmonary disease",
    "CRC": "colorectal cancer",
    "CTEPH": "chronic thromboembolic pulmonary hypertension",
    "CVD": "cardiovascular disease",
    "DLBCL": "diffuse large B-cell lymphoma",
    "DMD": "Duchenne muscular dystrophy",
    "DVT": "deep vein thrombosis",
    "ED": "erectile dysfunction",
    "ESRD": "end stage renal disease",
    "GBM": "glioblastoma",
    "HCC": "hepatocellular carcinoma",
    "HCM": "hypertrophic cardiomyopathy",
    "HF": "heart failure",
    "HFpEF": "heart failure with preserved ejection fraction",
    "HFrEF": "heart failure with reduced ejection fraction",
    "HTN": "hypertension",
    "IBD": "inflammatory bowel disease",
    "IBS": "irritable bowel syndrome",
    "IPF": "idiopathic pulmonary fibrosis",
    "MDD": "major depressive disorder",
    "MI": "myocardial infarction",
    "MS": "multiple sclerosis",
    "NAFLD": "nonalcoholic fatty liver disease",
    "NASH": "nonalcoholic steatohepatitis",
    "NSCLC": "non-small cell lung cancer",
    "OSA": "obstructive sleep apnea",
    "PAH": "pulmonary arterial hypertension",
    "PCOS": "polycystic ovary syndrome",
    "PTSD": "post-traumatic stress disorder",
    "RA": "rheumatoid arthritis",
    "RCC": "renal cell carcinoma",
    "SCLC": "small cell lung cancer",
    "SLE": "systemic lupus erythematosus",
    "T1D": "type 1 diabetes",
    "T1DM": "type 1 diabetes",
    "T2D": "type 2 diabetes",
    "T2DM": "type 2 diabetes",
    "TB": "tuberculosis",
    "TBI": "traumatic brain injury",
    "TNBC": "triple negative breast cancer",
    "UC": "ulcerative colitis",
    "UTI": "urinary tract infection",
    "VTE": "venous thromboembolism",
}
INTERVENTIONS = {
    "CBT": "cognitive behavioral therapy",
    "CPAP": "continuous positive airway pressure",
    "HCQ": "hydroxychloroquine",
    "SGLT2i": "SGLT2 inhibitor",
    "TAVR": "transcatheter aortic valve replacement",
    "TMS": "transcranial magnetic stimulation",
}
SPONSORS = {
    "AZ": "AstraZeneca",
    "BI": "Boehringer Ingelheim",
    "BMS": "Bristol-Myers Squibb",
    "GSK": "GlaxoSmithKline",
    "MGH": "Massachusetts General Hospital",
    "MSD": "Merck Sharp & Dohme",
}
ABBREVIATIONS = {"condition": CONDITIONS, "intervention": INTERVENTIONS, "sponsor": SPONSORS}

NATIONALITIES = {
    "american": "United States",
    "australian": "Australia",
    "austrian": "Austria",
    "belgian": "Belgium",
    "brazilian": "Brazil",
    "british": "United Kingdom",
    "canadian": "Canada",
    "chinese": "China",
    "czech": "Czechia",
    "danish": "Denmark",
    "dutch": "Netherlands",
    "egyptian": "Egypt",
    "finnish": "Finland",
    "french": "France",
    "german": "Germany",
    "greek": "Greece",
    "hungarian": "Hungary",
    "indian": "India",
    "irish": "Ireland",
    "israeli": "Israel",
    "italian": "Italy",
    "japanese": "Japan",
    "korean": "South Korea",
    "mexican": "Mexico",
    "norwegian": "Norway",
    "polish": "Poland",
    "portuguese": "Portugal",
    "russian": "Russia",
    "spanish": "Spain",
    "swedish": "Sweden",
    "swiss": "Switzerland",
    "taiwanese": "Taiwan",
    "turkish": "Turkey",
}

# Endings that spare a request to the registry.
DRUG = (
    r"\w{3,}(?:mab|nib|flozin|gliptin|[ua]tide|statin|sartan|pril|olol|parin|xaban|ciclib|parib|"
    r"afil|ciguat|entan|[aiu]stat|gepant|triptan|formin|platin|taxel|mycin|cillin|vir|azole|"
    r"farin|gatran|grel|glitazone|semide|dipine|renone|azepam|oxetine|thiazide|limus|lukast)"
)
DISEASE = (
    r"\w{2,}(?:itis|emia|oma|osis|pathy)|cancers?|diseases?|syndromes?|disorders?|failure|"
    r"infections?|tumou?rs?|injury"
)

INSTITUTION = r"hospitals?|clinic|university|cent(?:er|re)|institute|college|school|medical|health"

# Names that hold a word of the grammar, which must not be read as one.
WHOLE = [
    r"heart failure with (?:\w+ ){1,2}(?:ejection fraction|ef)",
    r"(?:non )?(?:small|large) (?:b )?(?:cell|bowel|vessel|intestine|fib\w+|molecule)",
    rf"non (?!{AFTER_NON})\w+",
    r"open (?:angle|heart|fractures?)|(?:male|female) (?:infertility|pattern|breast|sexual)",
    r"(?:hepatitis|ha?emophilia|vitamin|influenza|type|toxin|group) [abi]",
    r"\w+ in situ|new (?:onset|york|jersey|mexico|zealand|hampshire|orleans|haven|delhi)",
    r"(?:drug|treatment) (?:resistant|eluting|induced|coated)|(?:chronic|blast|acute) phase",
    r"(?:substance|alcohol|opioid|drug|tobacco|cannabis) use|total (?:knee|hip|body)|down syndrome",
    r"(?:cancer|carcinoma|disease) of the \w+|quality of life|out of hospital|head and neck",
    r"(?:university|institutes?|college|school|department) of \w+|\w+ and (?:company|johnson)",
    r"(?:\w+ and )?(?:women|children)'?s (?:hospital|medical|research)|group [ab] strep\w*",
]
