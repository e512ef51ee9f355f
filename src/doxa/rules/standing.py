"""How what is believed reorders the hits of a recall, and folds them to one for each piece of information."""

import math
from collections import defaultdict
from collections.abc import Callable, Mapping, Sequence, Set
from dataclasses import dataclass
from datetime import datetime, timedelta

from doxa.model.enums import Health, Layer, Status
from doxa.model.results import Item
from doxa.model.scope import Scope, scope_digest
from doxa.model.search import Match
from doxa.rules import decay, scoring

# Belief reorders similar hits, but never buries the only relevant one.
CONFIDENCE_SHARE = 0.1
BROADER_SCOPE = 0.9
DISPUTED = 0.97  # for the side that ranks second
UNHEALTHY = 0.95
FADED = 0.97  # a memory that has faded altogether
IMPORTANCE_SHARE = 0.1
OUTDATED = 0.7
OUTDATED_TURN = 0.97  # a turn says more than the claim that was replaced, and its successor goes ahead anyway
OFF_DATE = 0.6  # it holds now, but not at the time that the question names
TURN_MARGIN = 1.2  # how much better than its claim a turn must match, to be shown in its place

Span = tuple[datetime, datetime]  # both ends included


@dataclass(frozen=True, slots=True)
class Candidate:
    item: Item
    evidence: Sequence[str] = ()  # the turns that it was drawn from
    yields_to: Sequence[str] = ()  # rivals and exceptions that rank above it
    off_date: bool = False
    current_then: bool = False  # a turn that was overtaken only after the time that the question names


def held_during(item: Item, span: Span) -> bool:
    return item.valid(min(max(item.valid_from or span[0], span[0]), span[1]))


def asks_about(asked: Set[str], claim: Set[str], turn: Set[str], *, alone: bool) -> bool:
    """Whether a question found a turn for this one of its claims, going by the terms of each."""
    inside, elsewhere = len(asked & claim), len(asked & (turn - claim))
    return inside >= elsewhere if inside else alone and not elsewhere


def compatibility(item: Item, scopes: Sequence[Scope]) -> float:
    broader = any(len(item.scope) < len(scope) for scope in scopes) and item.scope not in scopes
    return BROADER_SCOPE if broader else 1.0


def tuned(candidate: Candidate, match: Match, scopes: Sequence[Scope], now: datetime) -> scoring.Scored:
    """The default. Use plays no part, and age counts in whole days, so that asking again changes nothing."""
    item = candidate.item
    outdated = 1.0 if candidate.current_then else OUTDATED_TURN if item.layer == Layer.MEMORY else OUTDATED
    fresh = decay.fresh(item.decay_class, item.pinned, timedelta((now - item.at).days))
    belief = {
        "confidence": 1.0 if item.confidence is None else 1 - CONFIDENCE_SHARE * (1 - item.confidence),
        "scope": compatibility(item, scopes),
        "disputed": DISPUTED if item.disputed and candidate.yields_to else 1.0,
        "health": 1.0 if item.health == Health.LIVE else min(UNHEALTHY, scoring.staleness(item)),
        "current": outdated if item.outdated else OFF_DATE if candidate.off_date else 1.0,
        "fresh": FADED + (1 - FADED) * fresh,
        "importance": 1 + IMPORTANCE_SHARE * (item.importance - 0.5),
    }
    return min(match.score * math.prod(belief.values()), 1.0), {
        **match.factors,
        "relevance": match.score,
        **belief,
    }


def rank(
    candidates: Sequence[Candidate],
    matches: Mapping[str, Match],
    score: Callable[[Candidate, Match], scoring.Scored],
    limit: int,
) -> list[Item]:
    scores: dict[str, float] = {}
    factors: dict[str, dict[str, float]] = {}
    for candidate in candidates:
        id = candidate.item.id
        scores[id], factors[id] = score(candidate, matches.get(id) or Match(id, 0.0, {}))

    kept = _fold(candidates, scores)
    return [
        kept[id].item.model_copy(update={"score": scores[id], "factors": factors[id]})
        for id in _winners_first(kept, scores)[:limit]
    ]


def _fold(candidates: Sequence[Candidate], scores: dict[str, float]) -> dict[str, Candidate]:
    """One candidate stands for each piece of information, with the score and the disputes of them all."""
    kept = {each.item.id: each for each in candidates}
    if stands_for := _stand_ins(candidates, scores):
        groups: defaultdict[str, list[Candidate]] = defaultdict(list)
        for each in candidates:
            groups[_root(stands_for, each.item.id)].append(each)
        kept = {id: _merged(kept[id], group, stands_for) for id, group in groups.items()}
        scores |= {id: max(scores[each.item.id] for each in group) for id, group in groups.items()}
    return dict(sorted(kept.items(), key=lambda entry: -scores[entry[0]]))


def _stand_ins(candidates: Sequence[Candidate], scores: Mapping[str, float]) -> dict[str, str]:
    """For each candidate that is not to be shown, the one that is shown in its place."""
    stands_for: dict[str, str] = {}
    first: dict[object, str] = {}
    ids = {candidate.item.id for candidate in candidates}
    statements = [each for each in candidates if each.item.fingerprint]
    # Of several that say the same, one that yields to none comes first.
    for each in sorted(statements, key=lambda each: (bool(each.yields_to), -scores[each.item.id])):
        twins = [first.setdefault(key, each.item.id) for key in _meanings(each.item)]
        if twin := next((id for id in twins if id != each.item.id), None):
            stands_for[each.item.id] = twin
    for each in sorted(statements, key=lambda each: -scores[each.item.id]):
        claim = _root(stands_for, each.item.id)
        for turn in (id for id in each.evidence if id in ids and _root(stands_for, id) == id != claim):
            # A turn may say more than the claim drawn from it, and the question may be about the rest.
            if scores[turn] > TURN_MARGIN * scores[claim]:
                stands_for[claim] = turn
                break
            stands_for[turn] = claim
    return stands_for


def _meanings(item: Item) -> list[object]:
    if item.status != Status.ACTIVE:
        return []
    place = item.path, scope_digest(item.scope)
    return [(item.fingerprint, place), (item.text, item.speaker, place)]


def _root(stands_for: Mapping[str, str], id: str) -> str:
    while id in stands_for:
        id = stands_for[id]
    return id


def _merged(shown: Candidate, group: Sequence[Candidate], stands_for: Mapping[str, str]) -> Candidate:
    conflict_ids = sorted({conflict for each in group for conflict in each.item.conflict_ids})
    # An assertion's rank is its own: a weaker twin's does not hold it back.
    above = shown.yields_to if shown.item.ranked else [rival for each in group for rival in each.yields_to]
    item = shown.item.model_copy(
        update={"conflict_ids": conflict_ids, "disputed": any(each.item.disputed for each in group)}
    )
    return Candidate(item, yields_to=[_root(stands_for, rival) for rival in above])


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
