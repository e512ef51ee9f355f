"""Whether claims clash: by their structure where that decides, and otherwise by the judge."""

from collections.abc import Mapping

from doxa.language import dates
from doxa.language.extractor.days import as_news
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
        texts = {other: (_wording(other.item, item), _wording(item, other.item)) for other in unsure}
        self._ask({pair: unsure[other] for other, pair in texts.items()})
        for other, pair in texts.items():
            verdict = self._verdicts[pair]
            if verdict.relation == Relation.CONTRADICTION:
                certain = verdict.certain or (verdict.likely and _one_voice(item, other.item))
                found.append(Clash(other, Detection.SEMANTIC, verdict.score, verdict.reason, certain))
        return found

    def _ask(self, wanted: Mapping[tuple[str, str], float | None]) -> None:
        pairs = {
            texts: Pair(*texts, self._similarity(*texts) if similarity is None else similarity)
            for texts, similarity in wanted.items()
            if texts not in self._verdicts
        }
        if pairs:
            self._verdicts.update(zip(pairs, self._judge.compare(list(pairs.values())), strict=True))

    def _similarity(self, old: str, new: str) -> float:
        one, other = self._embedder.embed([old, new])
        return float(one @ other)


def _wording(item: Item, other: Item) -> str:
    """What the judge reads. Of two dated events each keeps its date."""
    news = item.extracted and item.at >= other.at and not dates.years(other.text)
    return as_news(item.text, item.at.date()) if news else item.text


def _one_voice(one: Item, other: Item) -> bool:
    """In one person's chat a clash is mostly an update, and retiring its claim leaves the turn recallable."""
    return one.extracted and other.extracted and (one.speaker, one.source) == (other.speaker, other.source)


def _reason(new: Item, old: Item) -> str:
    subject, ours, theirs = (excerpt(part or "") for part in (new.subject, new.object, old.object))
    if new.negated != old.negated:
        return f"One denies what the other says of {subject}."
    return f"{subject} can have only one {new.predicate}: {theirs} or {ours}."
