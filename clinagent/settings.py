"""Every setting, read from the environment and `.env`, and validated."""

import os
import re
from dataclasses import dataclass
from pathlib import Path
from typing import Annotated, Any, Literal, Self
from urllib.parse import urlsplit

import platformdirs
from pydantic import (
    AfterValidator,
    BeforeValidator,
    Field,
    SecretStr,
    ValidationError,
    model_validator,
)
from pydantic_settings import BaseSettings, NoDecode, SettingsConfigDict

from clinagent.errors import SettingsError

Backend = Literal["gemini", "deepseek", "openai"]

BACKENDS: tuple[Backend, ...] = ("gemini", "deepseek", "openai")
DEFAULT_MODELS = {"gemini": "gemini-3.8-flash", "deepseek": "deepseek-flash"}
KEY_NAMES = {"gemini": "GOOGLE_API_KEY", "deepseek": "DEEPSEEK_API_KEY", "openai": "OPENAI_API_KEY"}


def _base_url(url: str) -> str:
    parts = urlsplit(url)
    if parts.scheme not in ("http", "https") or not parts.hostname:
        raise ValueError("should be a URL that starts with http:// or https://")
    return url.rstrip("/")


def _database_url(secret: SecretStr) -> SecretStr:
    # A second @ would leave part of the password in the host's name, which libraries log.
    pattern = r"postgres(?:ql)?://((?:[^@/?#]*@)?[^@/?#]*/[^@/?#]+(?:\?.*)?)"
    if not (parts := re.fullmatch(pattern, secret.get_secret_value().strip())):
        raise ValueError(
            "should look like postgresql://USER:PASSWORD@HOST/DATABASE, with any @, /, ?, # or % "
            "in the password percent-encoded"
        )
    return SecretStr(f"postgresql://{parts[1]}")


def _channel_ids(value: Any) -> Any:
    listed = value.replace(",", " ").split() if isinstance(value, str) else value
    if not all(re.fullmatch(r"[CG][A-Z0-9]+", channel) for channel in listed):
        raise ValueError("should be channel IDs, such as C0123ABCD, with commas between them")
    return listed


BaseUrl = Annotated[str, AfterValidator(_base_url)]


@dataclass(frozen=True)
class ModelChoice:
    """The language model that `CLINAGENT_MODEL` and the keys select."""

    backend: Backend
    id: str
    thinking: bool
    key: SecretStr | None
    url: str | None
    timeout: float

    def __str__(self) -> str:
        return f"{self.backend}:{self.id}{'+thinking' if self.thinking else ''}"


class Settings(BaseSettings):
    """A field reads `CLINAGENT_<FIELD>`, unless it names another variable.

    Internal: `state_dir`, `postgres_url`, `model_choice` and `reader_choice`.
    """

    model_config = SettingsConfigDict(
        env_prefix="CLINAGENT_",
        env_file=".env",
        env_ignore_empty=True,
        extra="ignore",
        frozen=True,
        hide_input_in_errors=True,
        populate_by_name=True,
        str_strip_whitespace=True,
    )

    model: str | None = None
    model_url: BaseUrl | None = None
    reader: str | None = None
    reader_url: BaseUrl | None = None
    model_timeout: float = Field(60, gt=0)
    share_records: bool = False
    google_api_key: SecretStr | None = Field(None, validation_alias="GOOGLE_API_KEY")
    deepseek_api_key: SecretStr | None = Field(None, validation_alias="DEEPSEEK_API_KEY")
    openai_api_key: SecretStr | None = Field(None, validation_alias="OPENAI_API_KEY")

    ctgov_url: BaseUrl = "https://clinicaltrials.gov/api/v2"
    ctgov_rate: float = Field(0.8, gt=0)
    pubmed_url: BaseUrl = "https://eutils.ncbi.nlm.nih.gov/entrez/eutils"
    pubmed_rate: float | None = Field(None, gt=0)
    source_timeout: float = Field(6, gt=0)
    offline: bool = False
    ncbi_api_key: SecretStr | None = Field(None, validation_alias="NCBI_API_KEY")
    ncbi_email: str | None = Field(None, validation_alias="NCBI_EMAIL")
    fda: bool = False
    fda_url: BaseUrl = "https://api.fda.gov"
    fda_rate: float = Field(3.5, gt=0)
    fda_api_key: SecretStr | None = Field(None, validation_alias="FDA_API_KEY")

    data_dir: Annotated[Path, AfterValidator(Path.expanduser)] = Field(
        default_factory=lambda: platformdirs.user_data_path("clinagent")
    )

    database_url: Annotated[SecretStr, AfterValidator(_database_url)] | None = Field(
        None, validation_alias="DATABASE_URL"
    )
    worker_id: str = Field(default_factory=lambda: os.environ.get("DYNO") or "local")

    cache_mb: float = Field(1000, gt=0)
    retention_days: int | None = Field(None, ge=1, le=36_500)

    question_seconds: float = Field(180, gt=0)
    questions_per_minute: int = Field(120, ge=1)
    queue_depth: int = Field(2000, ge=1)

    sample: bool = False

    slack_url: BaseUrl = "https://slack.com/api"
    slack_bot_token: SecretStr | None = Field(None, validation_alias="SLACK_BOT_TOKEN")
    slack_app_token: SecretStr | None = Field(None, validation_alias="SLACK_APP_TOKEN")
    slack_signing_secret: SecretStr | None = Field(None, validation_alias="SLACK_SIGNING_SECRET")
    slack_channels: Annotated[frozenset[str], NoDecode, BeforeValidator(_channel_ids)] = frozenset()
    slack_shared_channels: bool = False
    teams_app_id: str | None = Field(None, validation_alias="TEAMS_APP_ID")
    teams_app_secret: SecretStr | None = Field(None, validation_alias="TEAMS_APP_SECRET")
    teams_tenant_id: str | None = Field(None, validation_alias="TEAMS_TENANT_ID")
    teams_login_url: BaseUrl = "https://login.microsoftonline.com"
    teams_keys_url: BaseUrl = "https://login.botframework.com/v1/.well-known/keys"
    watch_cron: str = "0 11 * * *"
    host: str = "127.0.0.1"
    port: int = Field(3000, ge=0, le=65535, validation_alias="PORT")

    @classmethod
    def load(cls, **overrides: Any) -> Self:
        """Read the settings, or raise a `SettingsError` that names each bad variable."""
        # The model ignores unknown names, as it must for a `.env` that other programs share.
        if unknown := [name for name in overrides if name not in cls.model_fields]:
            raise SettingsError(
                f"There is no setting {unknown[0]!r}. Use a variable's name in lower case, "
                "without CLINAGENT_."
            )
        try:
            return cls(**overrides)
        except ValidationError as error:
            problems = (_explain(e["loc"], e["msg"]) for e in error.errors())
            raise SettingsError("\n".join(problems)) from None
        except UnicodeDecodeError:
            raise SettingsError(
                f"{Path('.env').absolute()} is not UTF-8 text. Save it again with that encoding."
            ) from None
        except PermissionError as error:
            raise SettingsError(f"Cannot read {error.filename}. Check its permissions.") from None

    @model_validator(mode="after")
    def _model_is_usable(self) -> Self:
        for name, choice in [("MODEL", self.model_choice), ("READER", self.reader_choice)]:
            if choice and not choice.key and not (choice.backend == "openai" and choice.url):
                raise ValueError(
                    f"CLINAGENT_{name} is {choice}, but {KEY_NAMES[choice.backend]} is not set. "
                    f"Set the key, or set CLINAGENT_{name}=none to work without a {name.lower()}."
                )
        return self

    @property
    def state_dir(self) -> Path:
        """Where conversations and queued questions are kept. The sample's stay apart."""
        return self.data_dir / "sample" if self.sample else self.data_dir

    @property
    def postgres_url(self) -> str | None:
        """None for SQLite. The sample's fictional answers never reach a shared database."""
        url = None if self.sample else self.database_url
        return url.get_secret_value() if url else None

    @property
    def model_choice(self) -> ModelChoice | None:
        """The model to use, or None to answer without one."""
        spec = self.model or next((name for name in DEFAULT_MODELS if self._key(name)), "none")
        return self._choice("CLINAGENT_MODEL", spec, self.model_url)

    @property
    def reader_choice(self) -> ModelChoice | None:
        """The model that reads for the check, or None to check by rules."""
        model = self.model_choice
        spec = self.reader or str(model or "none")
        # One provider's key must not go to another's address.
        is_elsewhere = model and not spec.lower().startswith(model.backend)
        url = self.reader_url or (None if is_elsewhere else self.model_url)
        return self._choice("CLINAGENT_READER", spec, url)

    def _key(self, backend: str) -> SecretStr | None:
        key: SecretStr | None = getattr(self, KEY_NAMES[backend].lower())
        return key

    def _choice(self, variable: str, spec: str, url: str | None) -> ModelChoice | None:
        is_local = urlsplit(url or "").hostname in ("localhost", "127.0.0.1", "::1")
        if spec.lower() == "none" or (self.offline and not is_local):
            return None
        name, _, model_id = spec.removesuffix("+thinking").partition(":")
        backend = next((known for known in BACKENDS if known == name.lower()), None)
        model_id = model_id or DEFAULT_MODELS.get(name.lower(), "")
        thinking = spec.endswith("+thinking")
        if not backend or not model_id or (thinking and backend != "deepseek"):
            raise ValueError(
                f"{variable} should be gemini:ID, deepseek:ID, deepseek:ID+thinking, "
                "openai:ID or none."
            )
        return ModelChoice(backend, model_id, thinking, self._key(backend), url, self.model_timeout)


def _explain(location: tuple[int | str, ...], message: str) -> str:
    message = message.removeprefix("Value error, ").removeprefix("Input ")
    if not location:
        return message
    name = str(location[0])
    return f"{name if name.isupper() else f'CLINAGENT_{name.upper()}'} {message}."
