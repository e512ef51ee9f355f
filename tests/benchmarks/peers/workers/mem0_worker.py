"""Mem0 with `infer=False`, on its default store: Qdrant in the process, and SQLite for history."""

import hashlib
import os
import uuid
from datetime import UTC, datetime
from itertools import groupby
from pathlib import Path

from serving import Worker, dated, said_at, serve


class Mem0(Worker):
    def __init__(self, resources, embedder):
        os.environ.update(MEM0_TELEMETRY="False", MEM0_DIR=str(Path.cwd()))  # read on import
        self._embedder, self._memories, self._keys = embedder, {}, {}

    def open(self, space):
        """A store for each space: this Qdrant scans every user's points, so sharing one would slow it."""
        from mem0 import Memory

        folder = Path.cwd() / str(len(self._memories))
        folder.mkdir()
        qdrant = {"path": str(folder / "qdrant"), "embedding_model_dims": 384, "on_disk": True}
        memory = Memory.from_config(
            {
                "embedder": {"provider": "huggingface", "config": {"model": self._embedder}},
                "vector_store": {"provider": "qdrant", "config": qdrant},
                "history_db_path": str(folder / "history.db"),
            }
        )
        memory.embedding_model.embed("Warm up.")
        self._memories[space] = memory

    def store(self, space, turns):
        """A call for each session, since a call's messages share their metadata."""
        for (session, at), group in groupby(turns, lambda turn: (turn["session"], said_at(turn))):
            said = list(group)
            messages = [{"role": "user", "name": turn["speaker"], "content": dated(turn)} for turn in said]
            metadata = {"session": session, "created_at": at.isoformat()}
            added = self._memories[space].add(messages, user_id=space, metadata=metadata, infer=False)
            self._keys |= {new["id"]: turn["key"] for new, turn in zip(added["results"], said, strict=True)}

    def search(self, space, question):
        hits = self._memories[space].search(question, filters={"user_id": space}, top_k=10, threshold=0)
        return [self._keys[hit["id"]] for hit in hits["results"]]

    def add(self, space, fact):
        self._memories[space].add(fact, user_id=space, infer=False)

    def preload(self, space, facts):
        """The points and history that `add` would leave, written in batches."""
        memory, now = self._memories[space], datetime.now(UTC).isoformat()
        ids = [str(uuid.uuid4()) for _ in facts]
        times = {"created_at": now, "updated_at": now, "role": "user"}
        payloads = [
            {"data": fact, "text_lemmatized": fact, "hash": hashlib.md5(fact.encode()).hexdigest()}
            | {"user_id": space, **times}
            for fact in facts
        ]
        memory.vector_store.insert(memory.embedding_model.embed_batch(facts), payloads, ids)
        memory.db.batch_add_history(
            [
                {"memory_id": id, "new_memory": fact, "event": "ADD", **times}
                for id, fact in zip(ids, facts, strict=True)
            ]
        )


if __name__ == "__main__":
    serve(Mem0)
