"""What an index was made for, and whether it can still be used."""

from pydantic import BaseModel, ConfigDict

from doxa.model.errors import FailedPrecondition


class Identity(BaseModel):
    model_config = ConfigDict(frozen=True)

    model: str
    dimensions: int
    layout: int  # the version of how terms and marks are made
    store: str  # the id of the graph that the index follows
    schema_version: int = 2  # raise it when this package changes how points are stored

    def can_keep(self, found: "Identity", place: str) -> bool:
        """Whether the index found at `place` is this one. If not, it must be dropped and rebuilt."""
        if found.store != self.store:
            return False
        # Embedding everything again can take hours, so a changed setting alone never starts it.
        if (found.model, found.dimensions) != (self.model, self.dimensions):
            raise FailedPrecondition(
                f"The search index was built with {found.model} ({found.dimensions} dimensions), but the "
                f"embedder is {self.model} ({self.dimensions} dimensions). Set DOXA_EMBEDDER back to "
                f"{found.model}, or stop Doxa and delete {place}, which is then rebuilt from the graph."
            )
        return found == self
