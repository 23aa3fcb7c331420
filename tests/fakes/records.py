"""Builders of raw records, shaped as the services send them. None leaves a value out."""

from xml.sax.saxutils import escape, quoteattr

DATA_DATE = "2026-12-01"


def study(
    nct_id,
    *,
    title=None,
    official_title=None,
    acronym=None,
    aliases=(),
    summary=None,
    conditions=("Heart Failure",),
    keywords=(),
    interventions=("Velatrexin",),
    arms=(),
    phases=("PHASE3",),
    study_type="INTERVENTIONAL",
    allocation="RANDOMIZED",
    masking="DOUBLE",
    status="COMPLETED",
    why_stopped=None,
    sponsor="Northwind Pharma",
    sponsor_class="INDUSTRY",
    collaborators=(),
    enrollment=100,
    start="2020-01-15",
    primary_completion="2023-03-31",
    completion="2023-06-30",
    first_posted="2019-12-02",
    updated="2024-05-01",
    primary_outcomes=(),
    secondary_outcomes=(),
    inclusion=(),
    exclusion=(),
    criteria=None,
    sex="ALL",
    min_age="18 Years",
    max_age=None,
    std_ages=("ADULT", "OLDER_ADULT"),
    healthy_volunteers=False,
    sites=(),
    references=(),
    outcomes=(),
    adverse_events=None,
    patch=None,
):
    """A study. `outcomes` and `adverse_events` are its posted results.

    An intervention or arm is a name, or a dict from the builder below. `patch` sets anything else
    by dotted path: `{"protocolSection.designModule.enrollmentInfo.type": "ESTIMATED"}`.
    """
    drugs = [intervention(item) if isinstance(item, str) else item for item in interventions or ()]
    over = status in ("COMPLETED", "TERMINATED", "WITHDRAWN")
    certainty = "ACTUAL" if over else "ESTIMATED"
    has_results = bool(outcomes or adverse_events)
    subject = " in ".join([*(drug["name"] for drug in drugs[:1]), *(conditions or ())[:1]])
    protocol = {
        "identificationModule": {
            "nctId": nct_id,
            "nctIdAliases": aliases,
            "briefTitle": title or f"A Study of {subject}",
            "officialTitle": official_title,
            "acronym": acronym,
        },
        "statusModule": {
            "overallStatus": status,
            "whyStopped": why_stopped,
            "startDateStruct": _date(start, "ACTUAL"),
            "primaryCompletionDateStruct": _date(primary_completion, certainty),
            "completionDateStruct": _date(completion, certainty),
            "studyFirstPostDateStruct": _date(first_posted, "ACTUAL"),
            "resultsFirstPostDateStruct": _date(updated, "ACTUAL") if has_results else None,
            "lastUpdatePostDateStruct": _date(updated, "ACTUAL"),
        },
        "sponsorCollaboratorsModule": {
            "leadSponsor": {"name": sponsor, "class": sponsor_class},
            "collaborators": [{"name": name, "class": "OTHER"} for name in collaborators],
        },
        "descriptionModule": {"briefSummary": summary},
        "conditionsModule": {"conditions": conditions, "keywords": keywords},
        "designModule": {
            "studyType": study_type,
            "phases": phases,
            "designInfo": {"allocation": allocation, "maskingInfo": {"masking": masking}},
            "enrollmentInfo": {"count": enrollment, "type": certainty}
            if enrollment is not None
            else None,
        },
        "armsInterventionsModule": {
            "armGroups": [arm(item) if isinstance(item, str) else item for item in arms],
            "interventions": drugs,
        },
        "outcomesModule": {
            "primaryOutcomes": _planned(primary_outcomes, outcomes, "PRIMARY"),
            "secondaryOutcomes": _planned(secondary_outcomes, outcomes, "SECONDARY"),
        },
        "eligibilityModule": {
            "eligibilityCriteria": criteria or _criteria(inclusion, exclusion),
            "healthyVolunteers": healthy_volunteers,
            "sex": sex,
            "minimumAge": min_age,
            "maximumAge": max_age,
            "stdAges": std_ages,
        },
        "contactsLocationsModule": {"locations": sites},
        "referencesModule": {"references": references},
    }
    record = {
        "protocolSection": protocol,
        "resultsSection": {
            "outcomeMeasuresModule": {"outcomeMeasures": outcomes},
            "adverseEventsModule": adverse_events,
        },
        "derivedSection": {"miscInfoModule": {"versionHolder": DATA_DATE}},
        "hasResults": has_results,
    }
    record = _pruned(record)
    for path, value in (patch or {}).items():
        *parents, leaf = path.split(".")
        branch = record
        for key in parents:
            branch = branch.setdefault(key, {})
        branch[leaf] = value
    return _pruned(record) if patch else record


def intervention(name, type="DRUG", other_names=(), description=None):
    return {"type": type, "name": name, "otherNames": other_names, "description": description}


def arm(label, type=None, description=None, drugs=None):
    return {
        "label": label,
        "type": type or ("PLACEBO_COMPARATOR" if "placebo" in label.lower() else "EXPERIMENTAL"),
        "description": description,
        "interventionNames": [f"Drug: {name}" for name in drugs or [label]],
    }


def site(city, country="United States", *, state=None, facility=None, status=None, at=None):
    """`at` is (latitude, longitude)."""
    return {
        "facility": facility or f"{city} General Hospital",
        "status": status,
        "city": city,
        "state": state,
        "country": country,
        "geoPoint": at and {"lat": at[0], "lon": at[1]},
    }


def reference(pmid, type="RESULT", citation="Okafor A, et al. J Invent Med. 2024."):
    return {"pmid": str(pmid), "type": type, "citation": citation}


def outcome(
    title,
    arms,
    *,
    type="PRIMARY",
    unit="Participants",
    param="COUNT_OF_PARTICIPANTS",
    dispersion=None,
    time_frame="Up to 36 months",
    analyses=(),
):
    """`arms` maps each to (analysed, value), with a spread or two limits after it if need be."""
    ids = [f"OG{index:03}" for index in range(len(arms))]
    counts, measurements = [], []
    for group, (analysed, *figures) in zip(ids, arms.values(), strict=True):
        names = ["value", "lowerLimit", "upperLimit"] if len(figures) == 3 else ["value", "spread"]
        counts.append({"groupId": group, "value": str(analysed)})
        measurements.append({"groupId": group, **dict(zip(names, map(str, figures), strict=False))})
    return {
        "type": type,
        "title": title,
        "reportingStatus": "POSTED",
        "paramType": param,
        "dispersionType": dispersion,
        "unitOfMeasure": unit,
        "timeFrame": time_frame,
        "groups": [{"id": group, "title": name} for group, name in zip(ids, arms, strict=True)],
        "denoms": [{"units": "Participants", "counts": counts}],
        "classes": [{"categories": [{"measurements": measurements}]}],
        "analyses": [{"groupIds": ids, **item} for item in analyses],
    }


def analysis(value, ci=None, p=None, *, param="Hazard Ratio (HR)", level=95, **raw):
    """A comparison of all the outcome's arms, unless `groupIds=["OG000", ...]` says which."""
    fields = {
        "nonInferiorityType": "SUPERIORITY",
        "paramType": param,
        "paramValue": value,
        "pValue": p,
    }
    if ci:
        fields |= {"ciPctValue": level, "ciNumSides": "TWO_SIDED"}
        fields |= {"ciLowerLimit": ci[0], "ciUpperLimit": ci[1]}
    return {key: str(item) for key, item in fields.items() if item is not None} | raw


def safety(arms, *, serious=None, other=None, threshold=5):
    """A study's `adverse_events`.

    `arms` maps each to (at risk, deaths, with a serious event, with another event), and `serious`
    and `other` map a term to the number affected in each arm.
    """
    groups = []
    for index, (name, (at_risk, *affected)) in enumerate(arms.items()):
        group = {"id": f"EG{index:03}", "title": name}
        for kind, count in zip(("deaths", "serious", "other"), affected, strict=True):
            if count is not None:
                group |= {f"{kind}NumAffected": count, f"{kind}NumAtRisk": at_risk}
        groups.append(group)

    def event(term, counts):
        stats = [
            {"groupId": group["id"], "numAffected": count, "numAtRisk": totals[0]}
            for group, totals, count in zip(groups, arms.values(), counts, strict=True)
        ]
        return {"term": term, "organSystem": "General disorders", "stats": stats}

    return {
        "frequencyThreshold": str(threshold),
        "timeFrame": "Up to 36 months",
        "eventGroups": groups,
        "seriousEvents": [event(*item) for item in (serious or {}).items()],
        "otherEvents": [event(*item) for item in (other or {}).items()],
    }


def article(
    pmid,
    *,
    title="Velatrexin in Heart Failure",
    abstract="An invented abstract.",
    authors=("Okafor A", "Lindqvist M"),
    journal="Journal of Invented Medicine",
    year=2024,
    types=("Journal Article",),
    nct_ids=(),
    mesh=(),
    doi=None,
    pmc_id="",
    retracted=False,
    corrections=None,
    markup=False,
):
    """A `PubmedArticle`.

    `abstract` is text or {label: text}, and `corrections` is {RefType: PMID}. With `markup`, the
    title and abstract are XML already.
    """
    text = str if markup else escape
    sections = abstract if isinstance(abstract, dict) else {None: abstract} if abstract else {}
    paragraphs = "".join(
        f"<AbstractText{f' Label={quoteattr(label)}' if label else ''}>{text(body)}</AbstractText>"
        for label, body in sections.items()
    )
    names = "".join(
        _tag("Author", _each("LastName", [last]) + _each("Initials", [initials]))
        for last, _, initials in (author.rpartition(" ") for author in authors)
    )
    notices = "".join(
        f'<CommentsCorrections RefType="{kind}"><RefSource>J Invent Med</RefSource>'
        f"<PMID>{other}</PMID></CommentsCorrections>"
        for kind, other in (
            ({"RetractionIn": 99999999} if retracted else {}) | (corrections or {})
        ).items()
    )
    trials = _tag("AccessionNumberList", _each("AccessionNumber", nct_ids))
    bank = trials and _tag("DataBank", "<DataBankName>ClinicalTrials.gov</DataBankName>" + trials)
    kinds = [*types, "Retracted Publication"] if retracted else types
    pmc = pmc_id and f'<ArticleId IdType="pmc">{pmc_id}</ArticleId>'
    headings = "".join(_tag("MeshHeading", _each("DescriptorName", [term])) for term in mesh)
    return f"""<PubmedArticle><MedlineCitation Status="MEDLINE" Owner="NLM">
<PMID Version="1">{pmid}</PMID><Article PubModel="Print">
<Journal><JournalIssue><PubDate><Year>{year}</Year></PubDate></JournalIssue>
{_each("Title", [journal])}{_each("ISOAbbreviation", [journal])}</Journal>
<ArticleTitle>{text(title)}</ArticleTitle>{_tag("Abstract", paragraphs)}{_tag("AuthorList", names)}
{_tag("DataBankList", bank)}{_tag("PublicationTypeList", _each("PublicationType", kinds))}
</Article>{_tag("CommentsCorrectionsList", notices)}{_tag("MeshHeadingList", headings)}
</MedlineCitation><PubmedData><ArticleIdList><ArticleId IdType="pubmed">{pmid}</ArticleId>
<ArticleId IdType="doi">{escape(doi or f"10.5555/{pmid}")}</ArticleId>
{pmc}</ArticleIdList></PubmedData></PubmedArticle>"""


def _tag(name, xml):
    return xml and f"<{name}>{xml}</{name}>"


def _each(name, texts):
    return "".join(_tag(name, escape(text)) for text in texts)


def _date(day, certainty):
    return day and {"date": day, "type": certainty}


def _planned(titles, outcomes, kind):
    titles = titles or [item["title"] for item in outcomes if item["type"] == kind]
    return [{"measure": title, "timeFrame": "Up to 36 months"} for title in titles]


def _criteria(inclusion, exclusion):
    lists = {"Inclusion Criteria:": inclusion, "Exclusion Criteria:": exclusion}
    parts = [f"{name}\n\n* " + "\n* ".join(items) for name, items in lists.items() if items]
    return "\n\n".join(parts) or None


def _pruned(value):
    if isinstance(value, dict):
        pruned = {key: _pruned(item) for key, item in value.items()}
        return {key: item for key, item in pruned.items() if item not in (None, [], {})}
    return [_pruned(item) for item in value] if isinstance(value, list | tuple) else value
