"""What only the engine on a Qdrant server does."""

import socket
from types import SimpleNamespace

import pytest
from qdrant_client import QdrantClient
from qdrant_client.models import CollectionStatus

from doxa.model.errors import DeadlineExceeded, Unavailable
from doxa.settings import Settings
from doxa.store.index import open_index
from doxa.store.index.qdrant import QdrantIndex
from doxa.store.index.server import ServerEngine
from tests.index.samples import EVERYTHING, IDENTITY, found, point

pytestmark = pytest.mark.filterwarnings("ignore:Local mode performs", "ignore:Payload indexes have no effect")


def test_stores_share_a_server_without_meeting():
    client = QdrantClient(":memory:")
    stores = ["one", "two", "a name/with:odd*signs"]
    indexes = [QdrantIndex(ServerEngine(client, IDENTITY.model_copy(update={"store": s}))) for s in stores]
    for store, index in zip(stores, indexes, strict=True):
        index.apply("p", [point(store)], {}, 1)
    assert [found(index, EVERYTHING) for index in indexes] == [{store} for store in stores]


def test_a_replica_that_loses_the_race_to_create_uses_the_collection(monkeypatch):
    client = QdrantClient(":memory:")
    QdrantIndex(ServerEngine(client, IDENTITY)).apply("p", [point("a")], {}, 1)
    answers = iter([False, True])
    monkeypatch.setattr(client, "collection_exists", lambda name: next(answers))
    assert QdrantIndex(ServerEngine(client, IDENTITY)).cursor("p") == 1


def test_settle_follows_the_collection_status(monkeypatch):
    client = QdrantClient(":memory:")
    engine = ServerEngine(client, IDENTITY)
    statuses = map(CollectionStatus, ["yellow", "yellow", "green", "red"])
    monkeypatch.setattr(
        client, "get_collection", lambda name: SimpleNamespace(status=next(statuses), optimizer_status="full")
    )
    with pytest.raises(DeadlineExceeded):
        engine.settle(0)
    engine.settle(None)
    with pytest.raises(Unavailable, match="full"):
        engine.settle(None)


def test_a_server_that_is_down_is_unavailable(tmp_path):
    with socket.socket() as reserved:
        reserved.bind(("127.0.0.1", 0))
        settings = Settings(home=tmp_path, qdrant_url=f"http://127.0.0.1:{reserved.getsockname()[1]}")
        with pytest.raises(Unavailable, match="DOXA_QDRANT_URL"):
            open_index(settings, model="m", dimensions=4, layout=1, store="s")
