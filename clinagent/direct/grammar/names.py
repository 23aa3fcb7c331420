"""The shapes of names. The registry knows the drugs and diseases themselves."""

from clinagent.direct.grammar.words import AFTER_NON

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
