"""What an operator may choose, from TRUISM_… variables and flags. docs/deployment.md describes each."""

from pathlib import Path
from typing import TYPE_CHECKING, Annotated

from pydantic import Field, NonNegativeInt, PositiveInt, ValidationError, field_validator
from pydantic_settings import BaseSettings, SettingsConfigDict

from truism.errors import InputError

if TYPE_CHECKING:
    from truism.engine import Truism


class Settings(BaseSettings):
    model_config = SettingsConfigDict(env_prefix="TRUISM_", env_ignore_empty=True, frozen=True)

    index: Path | None = None
    model: Path | None = None
    blocklist: Path | None = None
    data_dir: Path | None = None
    infini_gram: str | None = None

    host: str = "127.0.0.1"
    port: Annotated[int, Field(ge=0, le=65535)] = 8000
    workers: PositiveInt = 1
    threads: PositiveInt = 4
    queue_length: NonNegativeInt = 128
    batch_queue_length: NonNegativeInt = 8
    cors_origins: str = ""
    root_path: str = ""
    access_log: bool = False

    redis_url: Annotated[str | None, Field(repr=False)] = None
    cache_seconds: PositiveInt = 86_400
    cache_megabytes: NonNegativeInt = 64

    @field_validator("redis_url")
    @classmethod
    def _check_redis_url(cls, url: str | None) -> str | None:
        if url:
            from redis import ConnectionPool

            ConnectionPool.from_url(url)  # parses, and does not connect
        return url

    def engine(self) -> "Truism":
        from truism.engine import Truism

        return Truism(
            index=self.index,
            model=self.model,
            blocklist=self.blocklist,
            data_dir=self.data_dir,
            infini_gram=self.infini_gram,
        )


def variable(setting: str) -> str:
    return f"TRUISM_{setting.upper()}"


def read_settings(**flags: object) -> Settings:
    """Read the environment. A flag that is not None overrides its variable."""
    try:
        return Settings(**{name: value for name, value in flags.items() if value is not None})  # type: ignore[arg-type]
    except ValidationError as error:
        first = error.errors()[0]
        raise InputError(variable(str(first["loc"][0])), first["msg"].removeprefix("Value error, ")) from None
