"""The predicate registry, as a write uses it."""

from collections.abc import Iterable

from doxa.model.enums import Cardinality
from doxa.model.errors import InvalidArgument
from doxa.services.proposal import Proposal
from doxa.store import names
from doxa.store.draft import Draft


class Predicates:
    def __init__(self, stored: Iterable[tuple[str, str]]) -> None:
        self._known = {name: Cardinality(cardinality) for name, cardinality in stored}

    def cardinality(self, proposal: Proposal) -> Cardinality:
        known = self._known.get(proposal.predicate or "", Cardinality.UNKNOWN)
        return proposal.cardinality if known == Cardinality.UNKNOWN else known

    def register(self, draft: Draft, proposal: Proposal) -> Cardinality:
        """A predicate's first use registers it, and the first `exclusive` fixes its cardinality."""
        name, cardinality = proposal.predicate, self.cardinality(proposal)
        if name is None:
            return cardinality
        if proposal.request.exclusive not in (None, cardinality == Cardinality.ONE):
            takes = "one value" if cardinality == Cardinality.ONE else "many values"
            raise InvalidArgument(
                f"The predicate {name!r} takes {takes}, so exclusive cannot be "
                f"{proposal.request.exclusive}; leave it out, or use another predicate."
            )
        if self._known.get(name) != cardinality:
            self._known[name] = cardinality
            draft.put(
                "predicates", names.lookup(draft.project, name), name=name, cardinality=cardinality.value
            )
        return cardinality
