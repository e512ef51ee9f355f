"""The writes that a shard takes while its copy is being optimised. Not needed after a crash."""

import pickle
from collections.abc import Sequence
from pathlib import Path

from doxa.store.index.edge.shard import Shard
from doxa.store.index.engine import Record


class Journal:
    """One process appends while another replays."""

    def __init__(self, shard_dir: Path) -> None:
        self.path = shard_dir / "journal"

    def append(self, records: Sequence[Record]) -> None:
        with self.path.open("ab") as file:
            pickle.dump(records, file)

    def replay(self, shard: Shard, offset: int) -> int:
        """Store the whole entries from `offset` on, and return the offset after the last."""
        with self.path.open("rb") as file:
            file.seek(offset)
            while True:
                try:
                    records = pickle.load(file)
                except (EOFError, pickle.UnpicklingError):  # the end, or an entry still being written
                    return offset
                shard.upsert(records)
                offset = file.tell()
