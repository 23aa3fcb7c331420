"""Where a patient's details go under these settings, for whoever types them or runs the bot."""

from urllib.parse import urlsplit

from clinagent.settings import ModelChoice, Settings

GEMINI_TERMS = (
    "Gemini's terms bar its use in clinical practice and, on the free tier, sending personal data."
)
KEPT = "ClinAgent erases its copy after seven days."

_PROVIDERS = {"gemini": "Google", "deepseek": "DeepSeek"}


def of_a_description(settings: Settings) -> str:
    # Later answers in the conversation are checked against the questions that they draw on.
    model = settings.model_choice
    choices = [model, settings.reader_choice or model] if model else []
    receivers = " and ".join(dict.fromkeys(map(_receiver, choices)))
    sentences = [
        f"A description goes to {receivers}, less the identifiers that are recognised."
        if choices
        else "No model is set, so a description goes to none.",
        GEMINI_TERMS if any(choice.backend == "gemini" for choice in choices) else "",
        "" if settings.offline else "ClinicalTrials.gov gets only conditions, an age and a place.",
        KEPT,
    ]
    return " ".join(filter(None, sentences))


def of_a_file(settings: Settings) -> str:
    if settings.model_choice and settings.share_records:
        return "A FHIR file's facts go to the model too, as CLINAGENT_SHARE_RECORDS is set."
    return "A FHIR file's facts go to no model."


def _receiver(choice: ModelChoice) -> str:
    where = urlsplit(choice.url).hostname if choice.url else _PROVIDERS.get(choice.backend)
    return f"{choice} at {where}" if where else str(choice)
