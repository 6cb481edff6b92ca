"""The settings that only `maltu serve` has."""

import re
from typing import Annotated

from pydantic import Field, SecretStr, field_validator
from pydantic_settings import NoDecode

from maltu.errors import MaltuError
from maltu.settings import Settings

Port = Annotated[int, Field(ge=1, le=65_535)]


class ServiceSettings(Settings):
    allowed: Annotated[frozenset[int], NoDecode] = frozenset()  # user and group ids; empty admits everyone
    send_rate: float = Field(default=30, ge=0)  # messages a second; 0 lifts this and the limits per chat
    flood_limit: int = Field(default=60, ge=0)  # a user's messages a minute; 0 lifts it
    burst_seconds: float = Field(default=0.6, ge=0, le=10)  # 0 answers every message by itself
    always_quote: bool = False
    request_seconds: float = Field(default=10, gt=0)
    drain_seconds: float = Field(default=20, ge=0)

    webhook_url: str | None = None
    webhook_secret: SecretStr | None = None
    host: str = "127.0.0.1"
    webhook_port: Port = 8080
    metrics_port: Port | None = None

    @field_validator("allowed", mode="before")
    @classmethod
    def _split(cls, ids: object) -> object:
        return ids.replace(",", " ").split() if isinstance(ids, str) else ids

    def checked_token(self) -> str:
        token = self.telegram_token.get_secret_value().strip() if self.telegram_token else ""
        if not token:
            raise MaltuError("TELEGRAM_BOT_TOKEN is not set; get a token from @BotFather, or try `maltu chat`.")
        if not re.fullmatch(r"[0-9]{1,18}:[A-Za-z0-9_-]+", token):
            raise MaltuError("TELEGRAM_BOT_TOKEN does not look like 123456:ABC-def; copy it again from @BotFather.")
        return token

    def checked_webhook_secret(self) -> str:
        secret = self.webhook_secret.get_secret_value() if self.webhook_secret else ""
        if not re.fullmatch(r"[A-Za-z0-9_-]{16,256}", secret):
            raise MaltuError("A webhook needs a secret; set MALTU_WEBHOOK_SECRET to 16-256 of A-Z, a-z, 0-9, _ and -.")
        return secret
