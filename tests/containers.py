"""Neo4j and Qdrant in containers, for `pytest --containers`."""

import os
import secrets
from contextlib import contextmanager
from pathlib import Path

import docker
import pytest
import yaml
from testcontainers.community.neo4j import Neo4jContainer
from testcontainers.community.qdrant import QdrantContainer

_COMPOSE = Path(__file__).parents[1] / "deploy" / "compose.yaml"


def require_docker():
    try:
        docker.from_env().ping()
    except (docker.errors.DockerException, OSError) as error:
        raise pytest.UsageError(f"--containers needs a Docker engine, and none answers: {error}") from None


@contextmanager
def running():
    """Starts the images that the Compose file names, and points the DOXA_TEST_* variables at them."""
    services, secret = yaml.safe_load(_COMPOSE.read_text())["services"], secrets.token_hex(16)
    with (
        Neo4jContainer(services["neo4j"]["image"], password=secret) as graph,
        QdrantContainer(services["qdrant"]["image"], api_key=secret) as index,
    ):
        os.environ.update(
            DOXA_TEST_NEO4J_URI=graph.get_connection_url(),
            DOXA_TEST_NEO4J_PASSWORD=secret,
            DOXA_TEST_QDRANT_URL=f"http://{index.rest_host_address}",
            DOXA_TEST_QDRANT_API_KEY=secret,
        )
        yield
