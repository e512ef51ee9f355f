"""The search index, on Qdrant Edge or a Qdrant server."""

from doxa.settings import Settings
from doxa.store.index.edge import EdgeEngine
from doxa.store.index.identity import Identity
from doxa.store.index.protocol import Index
from doxa.store.index.qdrant import QdrantIndex

__all__ = ["Index", "open_index"]


def open_index(settings: Settings, *, model: str, dimensions: int, layout: int, store: str) -> Index:
    """Open the index of the graph `store`. One made for another store or layout starts empty."""
    identity = Identity(model=model, dimensions=dimensions, layout=layout, store=store)
    return QdrantIndex(EdgeEngine(settings.index_dir, identity))
