"""Replicas with an index each, or with one between them. The shared one is qdrant-client's local mode."""

import threading
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing

import pytest
from qdrant_client import QdrantClient

from doxa.model.errors import Unavailable
from doxa.services.finder import LAYOUT
from doxa.services.indexer import Indexer
from doxa.store.database import Database
from doxa.store.graph import Graph
from doxa.store.index.qdrant import QdrantIndex
from doxa.store.index.server import ServerEngine
from tests.index.samples import IDENTITY, point
from tests.index.test_contract import OneCallAtATime

pytestmark = pytest.mark.filterwarnings("ignore:Local mode performs", "ignore:Payload indexes have no effect")


@pytest.fixture
def sharing(service):
    """Makes the indexer, and the index, of one more replica on a shared Qdrant."""
    client, finder = OneCallAtATime(QdrantClient(":memory:")), service.parts.recaller.finder

    def make(**changes):
        identity = IDENTITY.model_copy(update={"dimensions": 384, "layout": LAYOUT} | changes)
        index = QdrantIndex(ServerEngine(client, identity))
        return Indexer(service.parts.graph, index, finder, shared=True), index

    return make


def test_an_index_follows_writes_that_came_through_another_replica(kb, replica, monkeypatch):
    indexer = replica.parts.indexer
    written = kb.remember("Hello.", extract=False)
    woken = {}
    monkeypatch.setattr(indexer, "wake", woken.__setitem__)
    indexer.follow()
    assert woken[kb.project] == written.revision


def test_a_slow_replica_does_not_put_back_what_was_erased(kb, sharing, monkeypatch):
    (slow, index), (quick, _) = sharing(), sharing()
    secret = kb.remember("The code is 4417.", extract=False)
    entered, overtaken, apply = threading.Event(), threading.Event(), index.apply

    def late(*arguments):
        entered.set()
        overtaken.wait(1)  # which it is not, as the other waits its turn
        apply(*arguments)

    monkeypatch.setattr(index, "apply", late)
    with ThreadPoolExecutor() as pool:
        first = pool.submit(slow.catch_up, kb.project, secret.revision)
        entered.wait(60)
        quick.catch_up(kb.project, kb.erase(secret.id).revision)
        overtaken.set()
        first.result()
    assert index.until(kb.project, secret.id) is None


def test_a_replica_notices_that_another_has_emptied_the_index(kb, sharing):
    indexer, index = sharing()
    written = kb.remember("Hello.", extract=False)
    indexer.catch_up(kb.project, written.revision)
    sharing(afresh=True)
    indexer.catch_up(kb.project, written.revision)
    assert index.until(kb.project, written.id)


def test_a_replica_with_the_old_model_cannot_write_to_the_rebuilt_index(sharing):
    _, old = sharing(dimensions=IDENTITY.dimensions)
    sharing(dimensions=IDENTITY.dimensions, model="another", afresh=True)
    with pytest.raises(Unavailable):
        old.apply("p", [point("a")], {}, 1)


def test_a_routed_address_is_read_with_bookmarks(service, kb):
    uri = service.settings.neo4j_uri.replace("bolt://", "neo4j://")
    with closing(Database(service.settings.model_copy(update={"neo4j_uri": uri}))) as database:
        assert Graph(database, service.clock).reader(kb.project).revision == 0
        written = kb.claim("The mirror is in Oslo.")
        assert Graph(database, service.clock).reader(kb.project).revision == written.revision
        assert database._bookmarks.get_bookmarks()
