"""The invented trials and papers that every test starts with."""

from tests.fakes.records import analysis, article, outcome, reference, safety, site, study

BOSTON = (42.36, -71.06)
BERLIN = (52.52, 13.41)
HOUSTON = (29.76, -95.36)


def studies():
    return [
        study(
            "NCT99000001",
            acronym="VELA-HF",
            title="Velatrexin in Chronic Heart Failure",
            summary="Tests whether velatrexin keeps people with heart failure out of hospital.",
            interventions=["Velatrexin", "Placebo"],
            arms=["Velatrexin", "Placebo"],
            enrollment=2400,
            inclusion=["Chronic heart failure, NYHA class II-IV", r"Ejection fraction \< 40%"],
            exclusion=[r"eGFR \< 20 mL/min", "Pregnancy"],
            sites=[
                site("Boston", state="Massachusetts", at=BOSTON),
                site("Berlin", "Germany", at=BERLIN),
            ],
            references=[reference(99000001)],
            outcomes=[
                outcome(
                    "Cardiovascular Death or Hospitalization for Heart Failure",
                    {"Velatrexin": (1202, 192), "Placebo": (1198, 241)},
                    analyses=[analysis(0.78, ci=(0.65, 0.94), p=0.009)],
                ),
                outcome(
                    "Death From Any Cause",
                    {"Velatrexin": (1202, 131), "Placebo": (1198, 140)},
                    type="SECONDARY",
                    analyses=[analysis(0.93, ci=(0.73, 1.18), p=0.55)],
                ),
            ],
            adverse_events=safety(
                {"Velatrexin": (1202, 131, 410, 305), "Placebo": (1198, 140, 452, 268)},
                serious={"Acute kidney injury": (36, 29), "Pneumonia": (48, 55)},
                other={"Hypotension": (114, 72), "Dizziness": (83, 64)},
            ),
        ),
        study(
            "NCT99000002",
            title="Velatrexin in Heart Failure With Preserved Ejection Fraction",
            phases=["PHASE2"],
            status="RECRUITING",
            sponsor="Harbor University",
            sponsor_class="OTHER",
            collaborators=["Northwind Pharma"],
            enrollment=180,
            start="2025-03-01",
            primary_completion="2027-09",
            completion="2027-12",
            first_posted="2025-02-10",
            updated="2026-10-05",
            primary_outcomes=["Change in Six-Minute Walk Distance"],
            inclusion=["Ejection fraction of 50% or more"],
            exclusion=["Dialysis"],
            min_age="40 Years",
            max_age="85 Years",
            sites=[site("Boston", state="Massachusetts", status="RECRUITING", at=BOSTON)],
        ),
        study(
            "NCT99000003",
            title="Velatrexin After Acute Heart Failure",
            status="TERMINATED",
            why_stopped="Slow enrollment",
            enrollment=64,
            start="2021-06",
            primary_completion="2022-08-15",
            completion="2022-08-15",
            updated="2022-11-03",
            sites=[site("Berlin", "Germany", at=BERLIN)],
        ),
        study(
            "NCT99000004",
            title="Borvanib in Advanced Lung Cancer",
            conditions=["Non-small Cell Lung Cancer"],
            interventions=["Borvanib"],
            status="RECRUITING",
            sponsor="Eastgate Oncology",
            enrollment=620,
            start="2024-09-10",
            primary_completion="2028-01",
            completion="2029-01",
            first_posted="2024-08-01",
            updated="2026-11-12",
            primary_outcomes=["Overall Survival"],
            sites=[site("Houston", state="Texas", status="RECRUITING", at=HOUSTON)],
        ),
        study(
            "NCT99000005",
            title="Dose Finding of Borvanib in Lung Cancer",
            conditions=["Lung Cancer"],
            interventions=["Borvanib"],
            phases=["PHASE1", "PHASE2"],
            allocation="NA",
            masking="NONE",
            sponsor="Eastgate Oncology",
            enrollment=48,
            references=[reference(99000002)],
        ),
    ]


def articles():
    return [
        article(
            99000001,
            title="Velatrexin in Patients with Chronic Heart Failure",
            abstract={
                "METHODS": "In VELA-HF we assigned 2400 patients to velatrexin or placebo.",
                "RESULTS": "Cardiovascular death or hospitalization for heart failure was less "
                "frequent with velatrexin (hazard ratio, 0.78; 95% CI, 0.65 to 0.94; P=0.009).",
            },
            types=["Journal Article", "Randomized Controlled Trial"],
            nct_ids=["NCT99000001"],
        ),
        article(
            99000002,
            title="Borvanib in Lung Cancer",
            abstract="Of 48 patients given borvanib, 21 had a response.",
            authors=["Marchetti L"],
            year=2023,
            nct_ids=["NCT99000005"],
            retracted=True,
        ),
    ]
