"""What people call an outcome or an event, beside what records call it."""

from clinagent.records.words import stem, tokens

_SYNONYMS = [
    ("all-cause death", "death from any cause", "death due to any cause", "overall survival", "OS"),
    ("progression-free survival", "PFS"),
    ("disease-free survival", "DFS"),
    ("event-free survival", "EFS"),
    ("objective response", "overall response", "ORR"),
    ("duration of response", "DOR"),
    ("major adverse cardiovascular event", "major adverse cardiac event", "MACE"),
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


def _spaced(text: str) -> str:
    return f" {' '.join(map(stem, tokens(text)))} "


_NAMES = {_spaced(name): " ".join(names) for names in _SYNONYMS for name in names}


def with_synonyms(text: str) -> str:
    """The text, followed by the other names of whatever it names."""
    words = _spaced(text)
    return " ".join([text, *(names for name, names in _NAMES.items() if name in words)])
