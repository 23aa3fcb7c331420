"""Registered names as ingredients, controls and classes."""

import pytest

from clinagent.records.names import classes, drugs


@pytest.mark.parametrize(
    ("name", "expected"),
    [
        ("Dapagliflozin 10 MG [Farxiga]", "dapagliflozin"),
        ("JARDIANCE®", "empagliflozin"),
        ("LCZ 696", "sacubitril+valsartan"),
        ("MK-3475 200 mg", "pembrolizumab"),
        ("Metoprolol succinate", "metoprolol"),
        ("Alendronate sodium", "alendronic acid"),
        ("Potassium Chloride + Placebo for Empagliflozin", "potassium chloride"),
        ("Placebo for sacubitril and valsartan", ""),
        ("Empagliflozin placebo", ""),
        ("Linaclotide/placebo", "linaclotide"),
        ("Aldosterone antagonist", ""),
        ("Equal choice program", ""),
        ("Left ventricular lead", ""),
        ("", ""),
    ],
)
def test_a_name_gives_its_ingredients_and_no_others(name, expected):
    assert "+".join(drugs.ingredients(name)) == expected


def test_a_control_has_no_treatment_beside_it():
    controls = ["Placebo, oral tablet", "Sham TENS", "0.9% sodium chloride", "Standard-of-Care"]
    treatments = ["ZT-01 or placebo", "Exercise plus usual care", "Alprostadil in vehicle", ""]
    assert [name for name in controls + treatments if drugs.is_control(name)] == controls


def test_a_class_is_known_however_it_is_written():
    spellings = ["SGLT2i", "sglt-2 inhibitors", "Gliflozins", "SGLT2 inhibition therapy"]
    assert {classes.named(words).name for words in spellings} == {"SGLT2 inhibitors"}
    assert classes.named("β-blockers").name == "beta blockers"
    assert "durvalumab" in classes.named("PD-(L)1 inhibitors").members
    assert "durvalumab" not in classes.named("anti-PD-1").members
    assert not any(map(classes.named, ["cilastatin", "statin intolerance", "inhibitors", ""]))


def test_an_ingredient_has_its_classes_narrowest_first():
    names = [each.name for each in classes.of("apixaban")]
    assert names == ["direct oral anticoagulants", "oral anticoagulants", "anticoagulants"]
    assert classes.of("apraglutide") == []


def test_every_member_is_an_ingredient_and_every_class_answers_to_its_name():
    for each in classes.listed():
        assert [name for name in each.members if drugs.meant_by(name) != (name,)] == []
        assert {classes.named(name) for name in (each.name, *each.short)} == {each}


def test_a_part_of_a_class_does_not_stand_for_the_whole():
    assert classes.named("renin inhibitors").members == ("aliskiren",)
    for part, whole, outsider in [
        ("thienopyridine", "P2Y12 inhibitors", "ticagrelor"),
        ("PCSK9 antibody", "PCSK9i", "inclisiran"),
        ("IL-12/23 inhibitors", "anti-IL-23", "guselkumab"),
    ]:
        assert outsider not in classes.named(part).members
        assert {outsider, *classes.named(part).members} <= set(classes.named(whole).members)


def test_a_class_with_no_list_is_still_seen_to_be_a_class():
    unlisted = ["cephalosporins", "TKIs", "nitrates", "antiepileptics", "lipid-lowering drugs"]
    unlisted += ["inhaled corticosteroids", "nonsteroidal MRAs", "antidepressant"]
    others = ["cardiac MRA", "dietary nitrate", "antigen", "drug-eluting stents", "yoga", ""]
    assert list(filter(classes.looks_like_one, unlisted + others)) == unlisted
