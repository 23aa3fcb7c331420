"""`clinagent migrate`: from SQLite to PostgreSQL."""

from clinagent.errors import ClinAgentError


def migrate() -> None:
    """Copy the data folder's conversations, answers, feedback and watches to DATABASE_URL."""
    from clinagent.settings import Settings
    from clinagent.state.databases import moving

    settings = Settings.load(sample=False)
    if not settings.postgres_url:
        raise ClinAgentError("Set DATABASE_URL to the PostgreSQL database to copy to.")
    counts = moving.to_postgres(settings.state_dir, settings.postgres_url)
    if counts is None:
        print("This folder has been copied to that database already, so nothing was changed.")
        return
    copied = ", ".join(f"{kind} {counts[kind]:,}" for kind in ("conversations", *moving.LASTING))
    print(f"Copied and verified: {copied}.")
    print(f"Start the bot with DATABASE_URL set. {settings.state_dir} is as it was.")
