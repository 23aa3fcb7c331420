"""Patient identifiers go, and what a clinical question needs stays."""

import random
import re

import pytest

from clinagent import Upload
from clinagent.agent.graph import Question
from clinagent.privacy import redact, redact_file_name

# Each identifier is between braces, and everything outside them but a label must stay.
IDENTIFIERS = {
    "record number": """
        MRN {4471902} | mrn: {00-44-719} | MRN#{A4471902} | *MRN:* `{4471902}` | MRN{4471902}
        MRN is {447 190 233} | M.R.N. {4471902} | medical record number {H-447190} | pt #{4471}
        hospital no. {RX447190} | NHS number {943 476 5919} | nhs {9434765919} | {9434765919}
        patient ID {P-00417} | chart # {88213} | subject {101-004} | subject no {1004}
        patient {4471902} | USUBJID {ABC-101-0042} | MRNs {4471902}, {4471903} and {4471904}
        her mrn's {5521907} | subj {0412-008} | accession {SP24-10442} | rand no {R1042}
        MRN:\u00a0{\uff14\uff14\uff17\uff11\uff19} | MRN {447\u200b1902} | CHI {0304611234}
    """,
    "date of birth": """
        DOB {03/04/1961} | dob: {3-4-61} | D.O.B. {1961-04-03} | date of birth {3 April 1961}
        born {April 3rd, 1961} | born on {the 3rd of April 1961} | DOB {03APR1961} | DOB {19610403}
        birthdate {03.04.1961} | b. {3/4/61} | {03/04/1961} (DOB) | DOB is {Apr 3 '61}
        DOB (dd/mm/yyyy): {03/04/1961} | birthday {third of April 1961} | DOB {04/1961}
        born in Leeds on {3 Apr 1961} | Mrs {Okafor}, {03/04/1961} | DOB_{1961-04-03}
    """,
    "phone number": """
        {(617) 555-0142} | {617-555-0142} | {617.555.0142} | {+1 617 555 0142} | tel {555-0142}
        {+44 (0)20 7946 0958} | {07700 900123} | {020 7946 0958} | {+919876543210}
        mobile: {6175550142} | {01 23 45 67 89} | {1-800-555-0142 x12}
    """,
    "e-mail address": "{jane.doe+x@mail.example.org} | <{j_o'neil@example.co.uk}>",
    "national id": """
        {078-05-1120} | SSN {078051120} | social security number is {078 05 1120}
        {457 55 5462}
        NI number {QQ123456C} | {QQ 12 34 56 C} | passport no {X4471902} | {123.456.789-09}
        Aadhaar {2345 6789 0123} | ssn ending {1120} | Medicare number {1EG4-TE5-MK73}
    """,
    "address": """
        {42 Elm Street} | {1600 N. Maple Ave, Apt 4B} | {Flat 2, 17 Acacia Rd} | {12 high street}
        {221B Baker St}, London {NW1 6XE} | {9 Oak Drive}, Boston, MA {02115} | {PO Box 4471}
        {1 Rue Victor Hugo} | {8 st johns rd} | address: {Rose Cottage, Mill Lane}
        lives at {7 Larkspur Green} | {12 rue de Rivoli} | {Hauptstraße 12} | postcode {LS1 4AB}
    """,
    "name": """
        patient {John Smith} | pt {Jane Doe} | pt {jane doe} | Mrs {Okafor} | mrs {okafor}
        Name: {Chidi Okafor} | name: {chidi okafor} | Patient name: {OKAFOR, Chidi} | Mr. {O'Neil}
        Patient {Thandiwe Nkosi} | Ms {van der Berg} | a woman called {Zoë Müller} | Mr {Parkinson}
        Pt: {Nguyen Van An} 54M | patient {DORIS WHITFIELD} | pt {doris whitfield} 82F
        {Whitfield, Doris} DOB {7/11/48} | patient initials {D.W.} | Patient - {Amara Diallo}
        my patient {Maria} | her name is {Ngozi} | patient: {SMITH, John} | pt {J. Smith}
        {Chidi Okafor} (MRN {4471902}) | MRN {4471902} {John Smith} | patient {Okafor}, 63
        patient {Mary-Jane A. Smith-Jones} | Mr {Li} | Mrs {Young} | patient {John Parkinson}
    """,
}
HARMLESS = """
    a 67-year-old with Parkinson's | patient Crohn's disease | Kaplan-Meier and Child-Pugh B
    12 St Jude trials | MS patients | MS Trials | MR Imaging | mRS 0-2 | mr imaging | MRN complex
    03057951 | 0305 7951 | 03057951 and 04157751 | (03057951) | 03057951, 04157751
    nct 0305 7951 | NCT 03057951 | patient NCT03057951 | PMIDs 34449189, 36456072 and 31535829
    34449189 36456072 | record PMID 34449189 | 10.1056/NEJMoa2107038 | 10.1177/0269881116675512
    EudraCT 2016-002278-11 | 2022-500014-26-00 | ISRCTN12345678 | ChiCTR2000029308
    mRNA-1273 | MK-3475 | BI 10773 | 250-500-1000 mg | 100 200 1000 mg | patient 100-200 mg
    started 03/04/2021 | 2019-2021 | born after 1 January 2005 | born in 1961 | born at 28 weeks
    HR 0.79 (95% CI 0.69-0.90) | +12.5 (10.2 to 14.8) | n=5988 | 1,234,567,890 | patient 2019-2021
    Eli Lilly and Johnson & Johnson | Anker SD, Butler J et al. | Dr Milton Packer | Boston 02115
    Patient Health Questionnaire | Patient Reported Outcomes | patient Global Impression
    Drug name: Keytruda | Name: KEYNOTE-189 | a trial called Emperor Preserved | pt NSCLC EGFR
    6 Minute Walk | 2 trials on street drugs | cost per patient 12000 | patient numbers 5988
    give my patient Keytruda | 10 mg@bedtime | Phase 3 Two Way crossover | PT 12.5 and INR 1.1
"""


def cases(text):
    return [case.strip() for line in text.strip().splitlines() for case in line.split(" | ")]


@pytest.mark.parametrize("kind", IDENTIFIERS)
def test_identifiers_go_in_their_usual_spellings_and_the_question_stays(kind):
    missed = []
    for case in cases(IDENTIFIERS[kind]):
        secrets = [part.partition("}")[0] for part in case.split("{")[1:]]
        typed = case.replace("{", "").replace("}", "")
        text, kinds = redact(f"Trials, please. {typed} with melanoma, 63 years, NCT99000001")
        rest = text.removeprefix("Trials, please. ")
        middle = rest.removesuffix(" with melanoma, 63 years, NCT99000001")
        kept = re.sub(r"\[[^]]+ removed]", " ", middle)
        left = [word for secret in secrets for word in secret.split() if word in kept.split()]
        if left or kind not in kinds or not text != rest != middle or redact(text) != (text, kinds):
            missed.append((case, text))
    assert not missed


def test_what_only_looks_like_an_identifier_stays():
    assert not [(case, redact(case).text) for case in cases(HARMLESS) if redact(case) != (case, ())]


def test_redacting_twice_changes_nothing_more():
    rng = random.Random(7)
    words = " ".join([*IDENTIFIERS.values(), HARMLESS]).replace("{", "").replace("}", "").split()
    for _ in range(500):
        starts = [rng.randrange(len(words)) for _ in range(5)]
        once = redact(" ".join(word for start in starts for word in words[start : start + 3]))
        assert redact(once.text) == once


def test_an_age_right_after_a_number_is_not_taken_for_part_of_it():
    assert redact("MRN 4471 63 year old").text == "[record number removed] 63 year old"
    assert redact("DOB 3 April 63 years old").text == "[date of birth removed] 63 years old"


def test_a_city_next_to_a_record_number_is_not_taken_for_a_name():
    assert redact("in New York, MRN 4471902").text == "in New York, [record number removed]"


def test_a_file_name_is_read_as_words():
    assert redact_file_name("Mrs_Okafor_MRN_4471902.csv").kinds == ("name", "record number")
    assert redact_file_name("our_trials_2024-01-31.csv") == ("our_trials_2024-01-31.csv", ())


@pytest.mark.parametrize(
    ("typed", "plain"),
    [
        ("MRN 4471902, DOB 3/4/1961: who sponsors NCT99000001?", "who sponsors NCT99000001?"),
        ("phase 3 trials for patient John Smith (MRN 4471902)", "phase 3 trials"),
        ("recruiting trials for Mrs Okafor, tel 617-555-0142", "recruiting trials"),
        ("Name: Chidi Okafor. Phase 3 trials in Germany", "Phase 3 trials in Germany"),
        ("NCT99000001 jane@example.org", "NCT99000001"),
    ],
)
def test_without_a_model_a_question_reads_the_same_without_its_identifiers(agent, typed, plain):
    answer, expected = agent.ask(typed), agent.ask(plain)

    assert answer.status == "answered"
    assert (answer.text, answer.tables) == (expected.text, expected.tables)
    assert "patient identifiers" in answer.notices[0]
    assert "identifiers" not in expected.markdown


def test_the_context_and_a_file_s_name_are_redacted_and_the_asker_is_told(agent, model):
    model.script("Noted.")
    file = Upload("MRN_4471902.csv", b"NCT99000001\n")

    asked = Question("q", "c", "which are open?", None, context="Her DOB is 3 April 1961.")
    answer = agent.respond(asked, [file])

    assert "(record number, date of birth)" in answer.notices[0]
    assert "[date of birth removed]" in str(model.requests)
    for secret in ("4471902", "1961"):
        assert secret not in str(model.requests) + answer.model_dump_json()
