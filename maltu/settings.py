"""Settings, from the environment or from keyword arguments."""

from pathlib import Path
from typing import Annotated, Any
from zoneinfo import ZoneInfo

from platformdirs import user_data_path
from pydantic import Field, Json, SecretStr, ValidationError
from pydantic_settings import BaseSettings, NoDecode, SettingsConfigDict

from maltu.errors import MaltuError
from maltu.features.session import SESSION_MINUTES
from maltu.models.affect import MoodMethod
from maltu.models.intent.limits import Limits


class Settings(BaseSettings):
    """Each field is read from `MALTU_` plus its name in capitals."""

    model_config = SettingsConfigDict(env_prefix="MALTU_", env_ignore_empty=True, populate_by_name=True, frozen=True)

    home: Path = Field(default_factory=lambda: user_data_path("maltu", appauthor=False))
    model: Path | None = None
    timezone: ZoneInfo = ZoneInfo("Asia/Seoul")
    session_minutes: float = Field(default=SESSION_MINUTES, gt=0)
    mood_method: MoodMethod = "maltu"

    persona: Path | None = None
    answers: Path | None = None
    romance: bool = False
    adaptation: bool = True
    intent_limits: Annotated[Limits | Json[Limits], NoDecode] = Limits()

    llm_url: str | None = None
    llm_model: str | None = None
    llm_key: SecretStr | None = None
    llm_seconds: float = Field(default=10, gt=0, le=120)

    database_url: SecretStr | None = None
    secret_key: SecretStr | None = None
    retention_days: int = Field(default=180, ge=1, le=36_500)

    telegram_token: SecretStr | None = Field(default=None, validation_alias="TELEGRAM_BOT_TOKEN")
    telegram_url: str = "https://api.telegram.org"

    def __init__(self, **values: Any) -> None:
        try:
            super().__init__(**values)
        except ValidationError as error:
            first = error.errors()[0]
            name = str(first["loc"][0]).upper()
            raise MaltuError(f"MALTU_{name} is not valid ({first['msg']}); correct it or unset it.") from None
