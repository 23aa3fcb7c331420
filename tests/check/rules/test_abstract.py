import random

import pytest

from clinagent.check.rules.abstract import judge
from clinagent.check.rules.claim import Clause
from clinagent.records.article import Article, Passage

METHODS = (
    "In this phase 3, double-blind trial at 14 hospitals, we randomly assigned 600 adults to "
    "receive zelvatinib (40 mg daily) or placebo between March 3, 2016, and June 9, 2018. "
    "The primary outcome was progression-free survival (PFS)."
)
RESULTS = (
    "Median follow-up was 21·4 months. Median PFS was 9.2 months in the zelvatinib group and "
    "5.1 months in the placebo group (hazard ratio, 0.54; 95% CI, 0.41 to 0.71; P<0.001). "
    "At 12 months, overall survival was 78% with zelvatinib and 74% with placebo (hazard ratio "
    "for death, 0.88; 95% CI, 0.69 to 1.12; P=0.31). Rash was more frequent with zelvatinib than "
    "with placebo (31.0% vs 8.0%; P=0.002). Liver injury occurred in 21 of 300 patients on "
    "zelvatinib and 6 of 300 on placebo. Nausea and fatigue were reported by 17.5% and 26.5%, "
    "respectively. Tumor size fell by 44.5% in patients aged <65 years and by 33.5% in those "
    "aged ≥65 years. (Funded by Orvane Labs.)"
)


def paper(*results):
    passages = [Passage("METHODS", METHODS), Passage("RESULTS", " ".join(results))]
    return Article("99000001", "Zelvatinib in sarcoma.", tuple(passages), published="2020 Oct 8")


PAPER = paper(RESULTS)


def verdict(text, article=PAPER, context=""):
    verdicts = {judgement.verdict for judgement in judge(Clause(text, context), article)}
    if "unsupported" in verdicts:
        return "unsupported"
    return "supported" if verdicts == {"supported"} else "unchecked"


@pytest.mark.parametrize(
    "text",
    [
        "Progression-free survival was 9.2 months on zelvatinib, against 5.1 months on placebo.",
        "The hazard ratio for death was 0.88 (95% CI 0.69–1.12, p = 0.31).",
        "Zelvatinib cut the risk of progression by 46%.",
        "Zelvatinib extended PFS by 4.1 months.",
        "One-year overall survival was 78% with zelvatinib.",
        "Rash affected 8% of the placebo group.",
        "Liver injury occurred in 7% of patients on zelvatinib.",
        "In all, 27 patients had liver injury.",
        "Fatigue was reported by 26.5%.",
        "Tumours shrank by 33.5% in patients aged 65 or older.",
        "Six hundred people were enrolled at fourteen sites.",
        "Follow-up lasted about 21 months.",
        "Overall survival did not differ significantly.",
        "Rash was significantly more frequent with zelvatinib than with placebo.",
        "It was a blinded, randomised phase III trial.",
        "Recruitment ran from March 2016 to June 2018.",
        "The paper was published in 2020.",
        "The trial was funded by Orvane.",
    ],
)
def test_a_fair_paraphrase_is_supported(text):
    assert verdict(text) == "supported"


@pytest.mark.parametrize(
    ("text", "told"),
    [
        ("Median PFS was 9.8 months with zelvatinib.", "9.2 months"),
        ("Median PFS was 5.1 months with zelvatinib.", "9.2 months"),
        ("Median overall survival was 9.2 months with zelvatinib.", "PFS"),
        ("Mean PFS was 9.2 months with zelvatinib.", "Median"),
        ("Median follow-up was 21.4 weeks.", "21·4 months"),
        ("The hazard ratio for death was 0.54.", "0.88"),
        ("The odds ratio for death was 0.88.", "hazard ratio"),
        ("The hazard ratio for death was 0.88 (95% CI 0.41 to 0.71).", "0.69"),
        ("The hazard ratio for death was 0.88 (p = 0.002).", "0.31"),
        ("The risk of progression was 46% higher with zelvatinib.", "0.54"),
        ("At 24 months, overall survival was 78% with zelvatinib.", "12 months"),
        ("Rash affected 31% of the placebo group.", "8.0%"),
        ("Nausea was reported by 26.5%.", "17.5%"),
        ("Tumor size fell by 33.5% in patients younger than 65.", "44.5%"),
        ("Zelvatinib significantly improved overall survival.", "P=0.31"),
        ("Rash was less frequent with zelvatinib than with placebo.", "more frequent"),
        ("Rash was more frequent with placebo than with zelvatinib.", "more frequent"),
        ("It was an open-label trial.", "double-blind"),
        ("It was a phase 2 trial.", "phase 3"),
        ("Recruitment began in June 2018.", "March 3, 2016"),
        ("The paper was published in 2018.", "2020"),
        ("The trial was funded by Belmarq.", "Orvane"),
    ],
)
def test_a_wrong_claim_is_told_what_the_abstract_says(text, told):
    reasons = [j.reason for j in judge(Clause(text), PAPER) if j.verdict == "unsupported"]
    assert any(told in reason for reason in reasons)


def test_a_right_number_for_something_never_measured_is_not_supported():
    assert verdict("Insomnia affected 31% of the zelvatinib group.") == "unchecked"


def test_context_names_the_outcome_when_the_clause_does_not():
    assert verdict("Placebo: 8.0%", context="Rash") == "supported"
    assert verdict("Placebo: 74%", context="Rash") == "unsupported"


@pytest.mark.parametrize("is_citation_only", [False, True])
def test_figures_are_unchecked_without_an_abstract(is_citation_only):
    article = Article("99000002", "Zelvatinib in 600 adults.", is_citation_only=is_citation_only)
    assert [j.verdict for j in judge(Clause("It had 600 adults."), article)] == ["unchecked"]


@pytest.mark.parametrize(
    "form",
    [
        "{event} occurred in {a}% of the zelvatinib group and {b}% of the placebo group.",
        "{event} differed between zelvatinib and placebo ({a}% vs. {b}%).",
        "{event} rates with zelvatinib and placebo were {a}% and {b}%, respectively.",
        "Compared with placebo, zelvatinib changed the rate of {event} ({a}% v {b}%).",
        "{event} was less common with placebo ({b}%) than with zelvatinib ({a}%).",
    ],
)
def test_a_figure_belongs_to_its_own_group_and_outcome_however_it_is_written(form):
    chance = random.Random(form)
    for _ in range(5):
        a, b, c, d, absent = (n / 10 for n in chance.sample(range(11, 990, 10), 5))
        article = paper(form.format(event="Cough", a=a, b=b), form.format(event="Gout", a=c, b=d))
        claim = "Cough was seen in {}% of patients on zelvatinib."
        assert verdict(claim.format(a), article) == "supported"
        for wrong in (b, c, d, absent):
            assert verdict(claim.format(wrong), article) == "unsupported"


def test_brackets_nested_without_end_are_read_as_plain_text():
    assert verdict("(" * 2000 + "Rash affected 55.5%" + ")" * 2000) == "unsupported"


# What the abstract says, a claim that it bears out, and one that it contradicts.
WAYS_OF_WRITING = {
    "a proportion": (
        "The flare rate was 0.081 with zelvatinib and 0.049 with placebo.",
        "The flare rate was 8.1% with zelvatinib.",
        "The flare rate was 4.9% with zelvatinib.",
    ),
    "a decimal comma, and groups named in another sentence": (
        "Cough affected 12% on placebo and 13% on zelvatinib. "
        "Pain was higher with zelvatinib (5.9% vs 16,5%).",
        "Pain affected 16.5% of the zelvatinib group.",
        "Pain affected 16.5% of the placebo group.",
    ),
    "an interval with a semicolon": (
        "Sleep gained 0.4 (95% CI 0.1 to 0.7). Mobility improved (difference 7.0 [2.4;11.6]).",
        "Mobility improved by 7.0 (95% CI 2.4 to 11.6).",
        "Mobility improved by 7.0 (95% CI 0.1 to 11.6).",
    ),
    "labels before figures, and a non- prefix": (
        "Mortality rose in younger patients [HR 7.99] and nondiabetic patients [HR 5.15].",
        "In non-diabetic patients the hazard ratio was 5.15.",
        "In non-diabetic patients the hazard ratio was 7.99.",
    ),
    "with and without": (
        "Gout struck 30% of those with diabetes and 10% of those without diabetes.",
        "Gout struck 10% of nondiabetic patients.",
        "Gout struck 30% of patients without diabetes.",
    ),
    "labels after figures": (
        "Adequate cleansing was 91.7% (3-day diet) versus 94.7% (1-day diet).",
        "Cleansing was adequate in 94.7% on the 1-day diet.",
        "Cleansing was adequate in 91.7% on the 1-day diet.",
    ),
    "two brackets with no joint": (
        "There was less bleeding (zelvatinib 4.1% vs placebo 8.4%) with comparable ischemia "
        "(zelvatinib 9.2% vs placebo 9.9%).",
        "Ischaemia occurred in 9.2% on zelvatinib.",
        "Ischaemia occurred in 4.1% on zelvatinib.",
    ),
    "a list of times": (
        "Survival rates in one year, three years, and five years were 97%, 53%, and 31%.",
        "Survival was 97% at one year and 31% at five.",
        "Survival was 53% at five years.",
    ),
    "two things counted": (
        "Thirty complications occurred in thirteen patients.",
        "Thirteen patients had 30 complications.",
        "Thirty patients developed complications.",
    ),
    "an abbreviation never spelled out": (
        "We pooled 17 studies of VNS and 9 of CC.",
        "It pooled 17 studies of vagus nerve stimulation and 9 of corpus callosotomy.",
        "It pooled 9 studies of vagus nerve stimulation and 17 of corpus callosotomy.",
    ),
    "one short name in place of another": (
        "ISL-1 was positive in 11 (44%) and TTF-1 in 3 (12%) cases.",
        "TTF-1 was positive in 12% and ISL-1 in 44%.",
        "TTF-1 was positive in 44% and ISL-1 in 12%.",
    ),
    "a standard deviation in words": (
        "Mean stay was 7.1 (standard deviation 1.3) days.",
        "Stays averaged 7.1 days (SD 1.3).",
        "Stays averaged 1.3 days.",
    ),
    "a range with only a unit": (
        "Median survival was 7.5 months (5.4-9.6 months).",
        "Median survival was 7.5 months.",
        "Median survival was 5.4 months.",
    ),
    "a p-value before its ratio": (
        "Smoking (P = 0.01; HR 3.2) and obesity (P = 0.04; HR 1.4) predicted relapse.",
        "Smoking had a hazard ratio of 3.2 (p = 0.01).",
        "Smoking had a hazard ratio of 3.2 (p = 0.04).",
    ),
    "adjustment": (
        "The unadjusted HR for death was 1.68, and the adjusted HR was 1.15.",
        "Before adjustment, the hazard of death was 68% higher.",
        "After adjustment, the hazard ratio for death was 1.68.",
    ),
    "an aside about the opposite measure": (
        "At this cut-off (a specificity of 90%) the sensitivity for sarcoma was 79%.",
        "Sensitivity for sarcoma was 79%.",
        "Sensitivity for sarcoma was 90%.",
    ),
    "two directions in a sentence": (
        "Zelvatinib lowered serum cholesterol and raised serum urate.",
        "Zelvatinib raised serum urate.",
        "Zelvatinib lowered serum urate.",
    ),
    "a count beside a decimal": (
        "Scores differed by 21.9. We analysed 16 patients on zelvatinib.",
        "The analysis had 16 patients on zelvatinib.",
        "The analysis had 22 patients on zelvatinib.",
    ),
}


@pytest.mark.parametrize("way", WAYS_OF_WRITING)
def test_each_way_that_abstracts_write_is_read(way):
    results, right, wrong = WAYS_OF_WRITING[way]
    assert verdict(right, paper(results)) == "supported"
    assert verdict(wrong, paper(results)) == "unsupported"


@pytest.mark.parametrize(
    ("results", "text"),
    [
        ("Survival differed (67% vs 33%).", "Survival was 33% with tea and 67% with coffee."),
        ("Transfusion was rare (28.5%, 44.7%, 38.0%).", "Transfusion was needed by 44.7%."),
        ("Staining was moderate in 103 and intense in 44.", "Intense staining was seen in 147."),
        ("Mean age was 64.5 years.", "The mean Karnofsky score was 64.5."),
    ],
)
def test_thin_evidence_leaves_a_figure_unchecked(results, text):
    assert verdict(text, paper(results)) == "unchecked"


def test_halved_is_borne_out_only_for_the_smaller_figure():
    article = paper("Cough occurred in 17.1% on zelvatinib and 34.2% on placebo.")
    assert verdict("Zelvatinib halved cough.", article) == "supported"
    assert verdict("Zelvatinib doubled cough.", article) != "supported"


def test_a_wrong_ratio_with_no_other_words_is_told_the_papers_own():
    (judgement,) = judge(Clause("The HR was 0.65."), PAPER)
    assert judgement.verdict == "unsupported"
    assert "gives 0.54" in judgement.reason


def test_a_study_size_is_not_taken_for_an_arm_that_the_sentence_goes_on_to_name():
    text = (
        "A total of 900 patients underwent randomization, and 890 (446 in the zelvatinib group "
        "and 444 in the placebo group) were included in the analysis."
    )
    article = Article("99000003", "Sarcoma.", (Passage("", text),))
    form = "It randomised 900 patients to {}."
    assert verdict(form.format("regimens including placebo"), article) == "supported"
    assert verdict(form.format("placebo"), article) == "unsupported"


def test_a_bare_without_names_those_who_lack_what_the_others_have():
    article = paper("Adults with gout had a higher weight than those without gout (81 vs 76 kg).")
    form = "Weight was higher in patients with gout than in those without ({} versus {} kg)."
    assert verdict(form.format(81, 76), article) == "supported"
    assert verdict(form.format(76, 81), article) != "supported"


def test_an_estimate_with_its_interval_is_held_to_its_own_stratum():
    article = paper(
        "For adults with albumin 20-29 g/L, differences in grip (0.7 (0.2 to 1.2)) and pace "
        "(0.4 (0.1 to 0.8)) were largest. For adults with albumin 30-39 g/L, the difference in "
        "walking pace was smaller (0.25 (0.15 to 0.35))."
    )
    form = "In adults with albumin of {} g/L, walking pace differed by 0.4 (95% CI 0.1 to 0.8)."
    assert verdict(form.format("20–29"), article) != "unsupported"
    assert verdict(form.format("30–39"), article) == "unsupported"
