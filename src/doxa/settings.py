"""Settings from `DOXA_*` variables, the layout of a home, and how clients find the local service."""

import ipaddress
import os
import secrets
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import IO, Literal, Self

import platformdirs
from pydantic import BaseModel, Field, NonNegativeFloat, SecretStr, field_validator
from pydantic_settings import BaseSettings, SettingsConfigDict

_PACKAGE = Path(__file__).parent
# A wheel carries the queries inside the package; a checkout has them at its root.
CYPHER = _PACKAGE / "cypher" if (_PACKAGE / "cypher").is_dir() else _PACKAGE.parents[1] / "cypher"

_Price = tuple[NonNegativeFloat, NonNegativeFloat]  # dollars for a million tokens in, and out


class Settings(BaseSettings):
    model_config = SettingsConfigDict(env_prefix="DOXA_", env_ignore_empty=True, frozen=True)

    home: Path = Field(default_factory=lambda: platformdirs.user_data_path("doxa"))
    cache: Path = Field(default_factory=lambda: platformdirs.user_cache_path("doxa"))

    # For clients: a remote service. The service accepts `token` in place of the generated one.
    address: str | None = None
    token: SecretStr | None = None
    tls_ca: Path | None = None

    # For the service. With no `listen` it takes a free loopback port.
    listen: str | None = None
    tls_cert: Path | None = None
    tls_key: Path | None = None
    neo4j_uri: str | None = None
    neo4j_user: str = "neo4j"
    neo4j_password: SecretStr | None = None
    neo4j_database: str = "neo4j"
    qdrant_url: str | None = None
    qdrant_api_key: SecretStr | None = None
    qdrant_shards: int = Field(default=1, ge=1)  # these two count when the collection is made
    qdrant_replicas: int = Field(default=1, ge=1)
    embedder: str = "sentence-transformers/all-MiniLM-L6-v2"

    metrics_listen: str | None = None  # host:port for Prometheus
    traces: bool = False  # sent where the OTEL_EXPORTER_OTLP_* variables say

    # Anchoring is off unless the first three are set. An RPC URL often holds an API key.
    anchor_cluster: Literal["solana-devnet"] | None = None
    anchor_rpc_url: SecretStr | None = None
    anchor_key: SecretStr | None = None  # base58, or the JSON array that solana-keygen writes
    anchor_commitment: Literal["processed", "confirmed", "finalized"] = "confirmed"

    # A provider, "provider:model" or, with `llm_base_url`, a model on that OpenAI-compatible server.
    llm: str | None = None
    llm_base_url: str | None = None
    llm_api_key: SecretStr | None = None
    llm_command: str = "claude"  # for the provider "cli"
    llm_background: bool = True  # the Custodian uses it too, and not only inquiries
    llm_small: str | None = None  # an inquiry's other two sizes
    llm_large: str | None = None
    llm_prices: tuple[_Price, _Price, _Price] | None = None  # from small to large
    llm_chunk: int = Field(default=40_000, ge=3_000, le=200_000)  # characters of data in one question

    @field_validator("home", "cache")
    @classmethod
    def _absolute(cls, path: Path) -> Path:
        return path.expanduser().absolute()

    @property
    def endpoint_file(self) -> Path:
        return self.home / "endpoint.json"

    @property
    def index_dir(self) -> Path:
        return self.home / "index"

    @property
    def reindex_file(self) -> Path:
        """While it is there, the service starts with an empty index."""
        return self.home / "reindex"

    @property
    def projects_dir(self) -> Path:
        return self.home / "projects"

    @property
    def models_dir(self) -> Path:
        return self.cache / "models"

    def secret(self, name: str) -> str:
        """The home's secret of this name, generated on first use."""
        path = self.home / "secrets" / name
        if not path.exists():
            write_private(path, secrets.token_hex(24))
        return path.read_text().strip()


class Endpoint(BaseModel):
    """Where the local service listens. It writes this once it serves."""

    address: str
    token: str
    pid: int
    cert: Path | None = None  # its TLS certificate, if it has one
    host: str | None = None  # one that the certificate names

    @classmethod
    def read(cls, settings: Settings) -> Self | None:
        try:
            return cls.model_validate_json(settings.endpoint_file.read_bytes())
        except FileNotFoundError:
            return None


def is_loopback(address: str) -> bool:
    host = address.rpartition(":")[0].strip("[]")
    try:
        return ipaddress.ip_address(host).is_loopback
    except ValueError:
        return host == "localhost"


@contextmanager
def private_file(path: Path) -> Iterator[IO[bytes]]:
    """Replace a file in one step, with one that only its owner can read."""
    path.parent.mkdir(mode=0o700, parents=True, exist_ok=True)
    with tempfile.NamedTemporaryFile(dir=path.parent, delete=False) as file:
        try:
            yield file
            file.flush()
            os.fsync(file.fileno())
            Path(file.name).replace(path)
        finally:
            Path(file.name).unlink(missing_ok=True)


def write_private(path: Path, text: str) -> None:
    with private_file(path) as file:
        file.write(text.encode())
