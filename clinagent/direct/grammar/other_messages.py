"""Messages that are not searches."""

_SOMEONE = r"(?:i|he|she|(?:my|our|this|the) (?!trial|study|search|list|team|site)\w+)"
_DOSE = (
    r"(?:take|taking|stop|quit|start|switch|skip|double|halve|cut|increase|decrease|lower|raise|"
    r"reduce|combine|mix|drink|give|prescribe|be on|stay on|come off|go off|keep taking|"
    r"continue|worry|be worried|go to|see a|hold|titrate|put)"
)

PERSONAL = [
    r"(?:should|shall|must|ought|can|could|"
    rf"may) {_SOMEONE} (?:\w+ ){{0,2}}{_DOSE}(?! part| a look)",
    rf"should {_SOMEONE} (?:\w+ )?(?:join|enroll?|sign up|try|do|get|have|use)",
    rf"{_SOMEONE} should (?:\w+ )?{_DOSE}",
    r"(?:safe|ok|okay|right|best|better|good|dangerous|recommend) for (?:me|my|him|her)",
    r"(?:dose|dosage|dosing|how much) (?:\w+ ){0,4}for (?:me|my)",
    r"(?:do|might|could) i have(?! to)|am i (?:having|at risk|going to)|diagnose (?:me|my)",
    r"what(?:'s| is) wrong with (?:me|my)|how long (?:do|will) i (?:have|live)",
    r"(?:ok|okay|safe|fine) to (?:take|stop|skip|double|drink|mix|combine|give)",
    r"(?:what|which)(?: \w+)? (?:do|would|shall) (?:i|you) (?:prescribe|give|recommend)",
]
# These are advice too, unless trials or papers are asked for.
ABOUT_ONESELF = [
    r"i(?:'m| am|m|'ve been| have been| was) (?:on|taking|feeling|having|pregnant|prescribed)",
    r"asking for a friend|(?:patient|friend) of mine|too much (?:with|for)",
    r"be (?:ok|okay|fine) \w+ing",
    r"be (?:taken|mixed|combined|given) with|(?:max|maximum|safe|right|usual|correct) dos(?:e|age)",
    r"i (?:take|took|feel|missed|have (?:a|an|been)|was diagnosed)",
    r"my (?:mom|mum|mother|dad|father|wife|husband|son|daughter|child|kid|baby|partner|sister|"
    r"brother|grand\w+|friend|patient|doctor|dose|meds|medications?|symptoms|blood|chest|labs)",
]

# These ask what a word means, which no record says.
DEFINITION = [
    r"^what(?:'?s| is| are) (?:an? |the difference between (?:an? )?)(?:phase|rct|placebo|"
    r"(?:clinical|randomi[sz]ed|observational|interventional))",
    r"^what does (?:\S+ ){1,4}mean|^define",
]

# These must be the whole message.
HELP = (
    r"(?:(?:hi|hello|hey|hiya|yo|howdy|good (?:morning|afternoon|evening)|there|all|clinagent|bot|"
    r"help(?: me)?|please|can you help(?: me)?|what (?:else )?(?:can|do) (?:you|i) (?:do|ask|know)"
    r"(?: you)?|what can you help(?: me)? with|(?:who|what) are you|how (?:do|does) (?:i use )?"
    r"(?:you|this|it)(?: work)?|how are you|examples?)\W*)+"
)
THANKS = (
    r"(?:(?:thanks?(?: you)?|thx|ty|cheers|ok(?:ay)?|great|perfect|cool|nice|got it|bye|"
    r"a lot|so much|very much|that(?:'s| is| was) (?:helpful|all|great)|that helps)\W*)+"
)
