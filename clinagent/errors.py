"""Errors whose message is written for the person who will read it."""


class ClinAgentError(Exception):
    """Something went wrong, and the message says what and how to put it right."""


class SettingsError(ClinAgentError):
    """A setting is missing or cannot be used."""


class NewerFormatError(ClinAgentError):
    """Stored data was written by a later release, and has been left untouched."""
