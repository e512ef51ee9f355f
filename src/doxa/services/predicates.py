"""The predicate registry, as a write uses it."""

from collections.abc import Iterable

from doxa.model.caller import Caller
from doxa.model.enums import Cardinality, PredicateStatus
from doxa.model.errors import InvalidArgument
from doxa.model.requests import Derived
from doxa.model.results import Predicate, excerpt
from doxa.rules import identity
from doxa.services.proposal import Proposal
from doxa.store import names
from doxa.store.database import Row
from doxa.store.draft import Draft


class Predicates:
    def __init__(self, stored: Iterable[Row]) -> None:
        self._known = {row["name"]: Predicate.model_validate(row) for row in stored}

    def cardinality(self, proposal: Proposal) -> Cardinality:
        known = self._known.get(proposal.predicate or "")
        return (
            known.cardinality if known and known.cardinality != Cardinality.UNKNOWN else proposal.cardinality
        )

    def pending(self, proposal: Proposal) -> bool:
        known = self._known.get(proposal.predicate or "")
        return known is not None and known.status != PredicateStatus.REGISTERED

    def register(self, draft: Draft, caller: Caller, proposal: Proposal) -> Cardinality:
        """A predicate's first use registers it, and the first `exclusive` fixes its cardinality.

        That holds for every scope, so a caller who is bound to one speaks only of its own claim.
        """
        name, cardinality = proposal.predicate, self.cardinality(proposal)
        if name is None:
            return cardinality
        known = self._known.get(name)
        if proposal.request.exclusive not in (None, cardinality == Cardinality.ONE):
            raise fixed(name, cardinality, f"exclusive cannot be {proposal.request.exclusive}")
        if known and not isinstance(proposal.request, Derived):
            _admit(known, proposal.request.object or "")
        kept = cardinality
        if caller.bound and name not in identity.STARTER_PREDICATES:
            kept = known.cardinality if known else Cardinality.UNKNOWN
        if known is None or known.cardinality != kept:
            pending = draft.setup.policy.strict_predicates and name not in identity.STARTER_PREDICATES
            status = (
                known.status if known else PredicateStatus.PENDING if pending else PredicateStatus.REGISTERED
            )
            self._known[name] = Predicate(
                **dict(known or ()) | {"name": name, "cardinality": kept, "status": status}
            )
            store(draft, name, cardinality=kept.value, status=status.value)
        return cardinality


def store(draft: Draft, name: str, **properties: object) -> None:
    fresh = {"name": name, "cardinality": Cardinality.UNKNOWN.value}
    draft.register("Predicate", names.lookup(draft.project, name), fresh, **properties)


def fixed(name: str, cardinality: Cardinality, consequence: str) -> InvalidArgument:
    takes = "one value" if cardinality == Cardinality.ONE else "many values"
    return InvalidArgument(
        f"The predicate {name!r} takes {takes}, so {consequence}; leave it out, or use another predicate."
    )


def _admit(predicate: Predicate, value: str) -> None:
    if predicate.status == PredicateStatus.REJECTED:
        raise InvalidArgument(
            f"The predicate {predicate.name!r} has been rejected; use another, or define it."
        )
    if predicate.object_type and not identity.is_a(predicate.object_type, value):
        raise InvalidArgument(
            f"The predicate {predicate.name!r} takes the type {predicate.object_type}, which "
            f"{excerpt(value)!r} is not; correct the object."
        )
