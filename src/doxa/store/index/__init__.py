"""The search index, on Qdrant Edge or a Qdrant server."""

from doxa.settings import Settings
from doxa.store.index.identity import Identity
from doxa.store.index.protocol import Index
from doxa.store.index.qdrant import QdrantIndex

__all__ = ["Index", "open_index"]


def open_index(settings: Settings, *, model: str, dimensions: int, layout: int, store: str) -> Index:
    """Open the index of the graph `store`. One made for another store or layout starts empty."""
    identity = Identity(model=model, dimensions=dimensions, layout=layout, store=store)
    # Each engine is imported only when used: qdrant_client alone takes about a second.
    if settings.qdrant_url is None:
        from doxa.store.index.edge.engine import EdgeEngine

        return QdrantIndex(EdgeEngine(settings.index_dir, identity))

    from doxa.store.index.server import ServerEngine, connect

    return QdrantIndex(ServerEngine(connect(settings), identity))
