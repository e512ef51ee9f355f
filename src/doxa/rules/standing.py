"""How what is believed reorders the hits of a recall, and folds them to one for each piece of information."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass

from doxa.model.enums import Health, Status
from doxa.model.results import Item
from doxa.model.scope import Scope, scope_digest
from doxa.model.search import Match

# All near 1: belief reorders similar hits, but never buries the only relevant one.
CONFIDENCE_SHARE = 0.1
BROADER_SCOPE = 0.9
DISPUTED = 0.97
UNHEALTHY = 0.95
OUTDATED = 0.7


@dataclass(frozen=True, slots=True)
class Candidate:
    item: Item
    evidence: Sequence[str] = ()  # the turns that it was drawn from
    yields_to: Sequence[str] = ()  # rivals and exceptions that rank above it


def _factors(item: Item, scopes: Sequence[Scope]) -> dict[str, float]:
    broader = any(len(item.scope) < len(scope) for scope in scopes) and item.scope not in scopes
    return {
        "confidence": 1.0 if item.confidence is None else 1 - CONFIDENCE_SHARE * (1 - item.confidence),
        "scope": BROADER_SCOPE if broader else 1.0,
        "disputed": DISPUTED if item.conflict_ids else 1.0,
        "health": 1.0 if item.health == Health.LIVE else UNHEALTHY,
        "current": OUTDATED if item.outdated else 1.0,
    }


def rank(
    candidates: Sequence[Candidate], matches: Mapping[str, Match], scopes: Sequence[Scope], limit: int
) -> list[Item]:
    scores: dict[str, float] = {}
    factors: dict[str, dict[str, float]] = {}
    for candidate in candidates:
        item = candidate.item
        match = matches.get(item.id) or Match(item.id, 0.0, {})
        score, belief = match.score, _factors(item, scopes)
        for factor in belief.values():
            score *= factor
        scores[item.id], factors[item.id] = score, {**match.factors, "relevance": match.score, **belief}

    kept = _fold(candidates, scores)
    return [
        kept[id].item.model_copy(update={"score": scores[id], "factors": factors[id]})
        for id in _winners_first(kept, scores)[:limit]
    ]


def _fold(candidates: Sequence[Candidate], scores: dict[str, float]) -> dict[str, Candidate]:
    """A claim stands for the turn that it came from, and for other wordings of itself."""
    for candidate in candidates:
        cited = [scores[turn] for turn in candidate.evidence if turn in scores]
        scores[candidate.item.id] = max([scores[candidate.item.id], *cited])
    folded = {turn for candidate in candidates for turn in candidate.evidence}
    kept: dict[object, Candidate] = {}
    for candidate in sorted(candidates, key=lambda each: -scores[each.item.id]):
        item = candidate.item
        if item.id not in folded:
            current = item.fingerprint and item.status == Status.ACTIVE
            kept.setdefault(
                (item.fingerprint, item.path, scope_digest(item.scope)) if current else item.id, candidate
            )
    return {candidate.item.id: candidate for candidate in kept.values()}


def _winners_first(kept: Mapping[str, Candidate], scores: dict[str, float]) -> list[str]:
    """Best first, but a rival that prevails goes just ahead of the one that yields to it."""
    order: list[str] = []
    seen: set[str] = set()
    for best in kept:
        score, stack = scores[best], [] if best in seen else [best]
        seen.add(best)
        while stack:
            ahead = next((id for id in kept[stack[-1]].yields_to if id in kept and id not in seen), None)
            if ahead is None:
                order.append(stack.pop())
                scores[order[-1]] = score
            else:
                seen.add(ahead)
                stack.append(ahead)
    return order
