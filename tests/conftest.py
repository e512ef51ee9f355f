"""One real Neo4j and one service for the whole run; each test has a project of its own.

DOXA_TEST_NEO4J_URI and _PASSWORD name a Neo4j to use in place of the embedded one, and DOXA_TEST_QDRANT_URL
and _API_KEY a Qdrant server. `--containers` starts both.
"""

import os

import pytest

from doxa.language.prepare import prepare
from doxa.local import neo4j
from doxa.settings import Settings
from tests.service import Service

# A developer's own Doxa must never be what a test talks to.
for name in list(os.environ):
    if name.startswith("DOXA_") and not name.startswith(("DOXA_TEST_", "DOXA_CACHE")):
        del os.environ[name]


def pytest_addoption(parser):
    parser.addoption("--containers", action="store_true", help="Run on Neo4j and Qdrant in Docker.")


def pytest_configure(config):
    if config.getoption("containers"):
        from tests import containers

        containers.require_docker()


@pytest.fixture(scope="session", autouse=True)
def _servers(request):
    if request.config.getoption("containers"):
        from tests import containers

        with containers.running():
            yield
    else:
        yield


@pytest.fixture(scope="session")
def embedded(tmp_path_factory):
    """The Neo4j that was started for this run, unless another is named."""
    if os.environ.get("DOXA_TEST_NEO4J_URI"):
        yield None
        return
    running = neo4j.start(Settings(home=tmp_path_factory.mktemp("neo4j")))
    yield running
    running.stop()


@pytest.fixture(scope="session")
def new_settings(tmp_path_factory, embedded):
    """Makes the settings of one more service on the shared Neo4j, with a home of its own."""
    prepare(Settings())
    uri = embedded.uri if embedded else os.environ["DOXA_TEST_NEO4J_URI"]
    password = embedded.password if embedded else os.environ.get("DOXA_TEST_NEO4J_PASSWORD")
    index = {
        f"qdrant_{name}": os.environ.get(f"DOXA_TEST_QDRANT_{name.upper()}") for name in ("url", "api_key")
    }
    return lambda: Settings(
        home=tmp_path_factory.mktemp("home"), neo4j_uri=uri, neo4j_password=password, **index
    )


@pytest.fixture(scope="session")
def service(new_settings):
    with Service(new_settings()) as running:
        yield running


@pytest.fixture(scope="session")
def replica(service, new_settings):
    with Service(new_settings()) as running:
        running.clock = running.parts.graph.clock = service.clock
        running.parts.custodian.stop()  # or it would embed every test's writes a second time
        yield running


@pytest.fixture
def kb(service):
    with service.client() as client:
        yield client


def pytest_collection_modifyitems(items):
    """Two workers take a file at a time. The longest go first, so that neither ends alone."""
    items.sort(key=lambda item: item.path.name not in ("test_stack.py", "test_faults.py"))
