"""The settings of a download. `config.yaml` says how to choose each."""

import re
from pathlib import Path
from typing import Annotated

from pydantic import Field, field_validator

from satscope.settings import Section
from satscope.values import UserPath


class DownloadSettings(Section):
    query: Annotated[str, Field(pattern=r"\S")] | None = None
    list: UserPath | None = None
    folder: UserPath = Path("downloads")
    server: str = "https://benchmark-database.de"
    database: str = Field("meta", min_length=1)
    connections: int = Field(2, ge=1, le=8)
    retries: int = Field(4, ge=0, le=20)
    timeout_seconds: float = Field(60, gt=0, le=3600)

    @field_validator("server")
    @classmethod
    def _is_a_web_address(cls, url: str) -> str:
        if not re.fullmatch(r"https?://[^/?#@\s]+[^?#\s]*", url, re.IGNORECASE):
            raise ValueError("give a URL such as https://host:5000, without a password or a query")
        return url.rstrip("/")

    @property
    def wanted(self) -> bool:
        return bool(self.query or self.list)
