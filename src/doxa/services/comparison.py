"""Whether claims clash: by their structure where that decides, and otherwise by the judge."""

from collections.abc import Mapping

from doxa.language.protocols import Embedder, Judge
from doxa.model.enums import Cardinality, Detection
from doxa.model.results import Item, excerpt
from doxa.model.verdict import Pair, Relation, Verdict
from doxa.rules import identity, supersession
from doxa.services.adjudication import Clash
from doxa.store.held import Held


class Comparison:
    """Remembers its verdicts, so that a write can ask before the lock and again under it."""

    def __init__(self, embedder: Embedder, judge: Judge) -> None:
        self._embedder = embedder
        self._judge = judge
        self._verdicts: dict[tuple[str, str], Verdict] = {}

    def clashes(
        self, item: Item, others: Mapping[Held, float | None], cardinality: Cardinality
    ) -> list[Clash]:
        """`others` come with their similarity to `item`, where that is known."""
        says = identity.proposition(item)
        found, unsure = [], {}
        for other, similarity in others.items():
            if other.id == item.id or supersession.apart(item, other.item):
                continue
            structural = says.clashes(identity.proposition(other.item), cardinality)
            if structural:
                found.append(Clash(other, Detection.STRUCTURAL, 1.0, _reason(item, other.item), certain=True))
            elif structural is None:
                unsure[other] = similarity
        self._ask(item.text, {other.item.text: similarity for other, similarity in unsure.items()})
        for other in unsure:
            verdict = self._verdicts[other.item.text, item.text]
            if verdict.relation == Relation.CONTRADICTION:
                found.append(Clash(other, Detection.SEMANTIC, verdict.score, verdict.reason, verdict.certain))
        return found

    def _ask(self, new: str, olds: Mapping[str, float | None]) -> None:
        pairs = [
            Pair(old, new, self._similarity(old, new) if similarity is None else similarity)
            for old, similarity in olds.items()
            if (old, new) not in self._verdicts
        ]
        if pairs:
            self._verdicts.update(
                zip([(pair.old, new) for pair in pairs], self._judge.compare(pairs), strict=True)
            )

    def _similarity(self, old: str, new: str) -> float:
        one, other = self._embedder.embed([old, new])
        return float(one @ other)


def _reason(new: Item, old: Item) -> str:
    subject, ours, theirs = (excerpt(part or "") for part in (new.subject, new.object, old.object))
    if new.negated != old.negated:
        return f"One denies what the other says of {subject}."
    return f"{subject} can have only one {new.predicate}: {theirs} or {ours}."
