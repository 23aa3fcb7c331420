"""What people call a disease, a treatment, an outcome or an event, beside what records call it."""

import re

from clinagent.records.words import stem_phrase

_CONDITIONS = {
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
_INTERVENTIONS = {
    "CBT": "cognitive behavioral therapy",
    "CPAP": "continuous positive airway pressure",
    "HCQ": "hydroxychloroquine",
    "SGLT2i": "SGLT2 inhibitor",
    "TAVR": "transcatheter aortic valve replacement",
    "TMS": "transcranial magnetic stimulation",
}
_SPONSORS = {
    "AZ": "AstraZeneca",
    "BI": "Boehringer Ingelheim",
    "BMS": "Bristol-Myers Squibb",
    "GSK": "GlaxoSmithKline",
    "MGH": "Massachusetts General Hospital",
    "MSD": "Merck Sharp & Dohme",
}
ABBREVIATIONS = {"condition": _CONDITIONS, "intervention": _INTERVENTIONS, "sponsor": _SPONSORS}
"""Read only as a whole name in a question. In running text, ALL and MS are other things."""

ORGANIZATIONS = [
    *_SPONSORS.items(),
    ("J&J", "Johnson & Johnson", "Janssen"),
    ("Glaxo", "GlaxoSmithKline"),
    ("VA", "Veterans Affairs"),
    ("NIH", "National Institutes of Health"),
    ("Mass General", "Massachusetts General"),
    ("MD Anderson", "M.D. Anderson"),
    ("Penn", "UPenn", "University of Pennsylvania"),
]
"""Each row is one organisation, under names that do not share their words."""

_SYNONYMS = [
    (
        "all-cause death",
        "death from any cause",
        "death due to any cause",
        "total mortality",
        "overall survival",
        "OS",
    ),
    ("progression-free survival", "PFS"),
    ("disease-free survival", "DFS"),
    ("event-free survival", "EFS"),
    ("objective response", "overall response", "ORR"),
    ("duration of response", "DOR"),
    (
        "major adverse cardiovascular event",
        "major adverse cardiac event",
        "major cardiovascular event",
        "MACE",
    ),
    ("myocardial infarction", "heart attack", "MI"),
    ("heart failure", "HF"),
    ("gastrointestinal", "GI"),
    ("atrial fibrillation", "AF", "AFib"),
    ("stroke", "cerebrovascular accident", "CVA"),
    ("transient ischemic attack", "TIA"),
    ("deep vein thrombosis", "deep venous thrombosis", "DVT"),
    ("ejection fraction", "LVEF", "EF"),
    ("blood pressure", "BP"),
    ("systolic blood pressure", "SBP"),
    ("diastolic blood pressure", "DBP"),
    ("HbA1c", "glycated hemoglobin", "glycosylated hemoglobin"),
    ("blood glucose", "plasma glucose", "blood sugar"),
    ("diabetic ketoacidosis", "DKA"),
    ("body mass index", "BMI"),
    ("urinary tract infection", "UTI", "UTIs"),
    ("upper respiratory tract infection", "URTI", "URTIs"),
    ("acute kidney injury", "acute renal failure", "renal failure acute", "AKI"),
    ("chronic kidney disease", "CKD"),
    ("glomerular filtration rate", "GFR"),
    ("interstitial lung disease", "ILD"),
    ("chronic obstructive pulmonary disease", "COPD"),
    ("cytokine release syndrome", "CRS"),
    ("alanine aminotransferase", "ALT"),
    ("aspartate aminotransferase", "AST"),
    ("quality of life", "QoL"),
    ("six-minute walk", "6-minute walk", "6MWD", "6MWT"),
    ("neutropenia", "neutrophil count decreased"),
    ("thrombocytopenia", "platelet count decreased"),
    ("hemorrhage", "bleeding", "bleed", "bled"),
    ("pyrexia", "fever"),
    ("pruritus", "itching", "itchy", "itch"),
    ("alopecia", "hair loss"),
    ("dyspnea", "shortness of breath", "short of breath", "breathless", "breathlessness"),
    ("dizziness", "dizzy", "lightheaded"),
    ("nausea", "nauseous", "nauseated", "queasy"),
    ("vomiting", "vomited", "emesis"),
    ("fatigue", "fatigued", "tired", "tiredness"),
    ("somnolence", "sleepy", "sleepiness", "drowsy", "drowsiness"),
    ("syncope", "fainting", "fainted"),
    ("constipation", "constipated"),
    ("dehydration", "dehydrated"),
    ("hypotension", "hypotensive"),
    ("hypoglycemia", "low blood sugar", "hypos"),
    ("hyperkalemia", "high potassium"),
    ("edema", "swelling", "swollen"),
    ("epistaxis", "nosebleed"),
    ("myalgia", "muscle pain", "muscle ache"),
    ("arthralgia", "joint pain"),
    ("dyspepsia", "indigestion"),
    ("flushing", "flushed"),
]
_NAMES = {stem_phrase(name): " ".join(names) for names in _SYNONYMS for name in names}
_FIRST_NAMES = {stem_phrase(name): stem_phrase(names[0]) for names in _SYNONYMS for name in names}
_ANY_NAME = re.compile(
    "|".join(f"{name.rstrip()}(?= )" for name in sorted(_FIRST_NAMES, key=len, reverse=True))
)


def with_synonyms(text: str) -> str:
    """The text, followed by the other names of whatever it names."""
    words = stem_phrase(text)
    return " ".join([text, *(names for name, names in _NAMES.items() if name in words)])


def by_first_names(text: str) -> str:
    """The text's stems, with whatever has several names under the first of them."""
    return _ANY_NAME.sub(lambda name: _FIRST_NAMES[f"{name[0]} "].rstrip(), stem_phrase(text))
