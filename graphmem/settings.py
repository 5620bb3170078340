"""Settings that come from the environment, as GRAPHMEM_* variables."""

from pathlib import Path
from typing import Literal

from platformdirs import user_cache_path
from pydantic import Field, ValidationError
from pydantic_settings import BaseSettings, SettingsConfigDict

from graphmem.errors import InputError


class Settings(BaseSettings):
    model_config = SettingsConfigDict(env_prefix="GRAPHMEM_", env_ignore_empty=True)

    db: str | None = None
    user: str = "default"
    ontology: Path | None = None
    embedder: Literal["english", "multilingual"] = "english"
    spacy_model: Path | None = None  # a folder that holds an English spaCy pipeline
    cache_dir: Path = Field(default_factory=lambda: user_cache_path("graphmem"))


def settings() -> Settings:
    try:
        return Settings()
    except ValidationError as error:
        problem = error.errors()[0]
        raise InputError(f"GRAPHMEM_{str(problem['loc'][0]).upper()}: {problem['msg']}") from None
