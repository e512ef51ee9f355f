"""Puts an explanation into sentences."""

from collections.abc import Iterator, Mapping

from doxa.model.enums import Detection, Health, Kind, LinkKind, Status
from doxa.model.results import Conflict, Explanation, Item, excerpt
from doxa.model.time import spell
from doxa.rules import confidence


def of(explanation: Explanation) -> Iterator[str]:
    item = explanation.item
    others = {other.id: other for other in explanation.items}
    yield from _grounds(explanation, others)
    if item.valid_from or item.valid_to:
        start = f" from {spell(item.valid_from)}" if item.valid_from else ""
        yield f"Valid{start}{f' until {spell(item.valid_to)}' if item.valid_to else ''}."
    if item.status == Status.RETRACTED:
        yield f"Retracted{f': {item.retracted_because}' if item.retracted_because else '.'}"
    for link in explanation.links:
        if link.kind == LinkKind.DEPENDS_ON and link.origin == item.id:
            target = _standing(others[link.target]) if link.target else "nothing is asserted"
            yield f"Rests on {link.path}: {target}." if link.path else f"Rests on {target}."
    for conflict in explanation.conflicts:
        yield from _dispute(item, conflict, others)
    flagged = any(c.open and c.effect and c.b == item.id for c in explanation.conflicts)
    if item.health == Health.CHALLENGED and not flagged:
        yield "Challenged, because something that it rests on is in doubt."


def _grounds(explanation: Explanation, others: Mapping[str, Item]) -> Iterator[str]:
    item = explanation.item
    if item.kind == Kind.UTTERANCE:
        yield f"Said{f' by {item.speaker}' if item.speaker else ''} on {spell(item.at)}."
        drawn = (
            link.origin
            for link in explanation.links
            if link.target == item.id and link.kind == LinkKind.DERIVED_FROM
        )
        for claim in map(others.__getitem__, dict.fromkeys(drawn)):
            successor = others.get(claim.superseded_by or "")
            sequel = f"; that gives way to {_quote(successor)}" if successor else ""
            yield f"It bears out {_standing(claim)}{sequel}."
    elif item.kind == Kind.ASSERTION:
        yield f"Asserted at {item.path} by {item.author} as {item.arc} (confidence {item.confidence:.2f})."
        yield from (f"Evidence: {evidence}" for evidence in item.evidence)
        if item.falsifiable_if:
            yield f"Wrong if: {item.falsifiable_if}"
    else:
        appraisal = confidence.appraise(source for source in explanation.sources if not source.withdrawn)
        yield f"{appraisal.reason} (confidence {appraisal.confidence:.2f})."
        for source in explanation.sources:
            said = others.get(source.evidence_id)
            quote = f': "{excerpt(said.text)}"' if said and said.text != item.text else "."
            yield (
                f"{'No longer sourced' if source.withdrawn else 'Sourced'} to {source.source} "
                f"({source.tier}) on {spell(source.at)}{quote}"
            )


def _dispute(item: Item, conflict: Conflict, others: Mapping[str, Item]) -> Iterator[str]:
    leads = conflict.a == item.id
    other = _quote(others[conflict.b if leads else conflict.a])
    if conflict.detection == Detection.CASCADING:
        if conflict.open and not leads:
            yield f"{str(conflict.effect).capitalize()}. {conflict.reason}"
    elif conflict.open:
        yield f"In open conflict with {other}. {conflict.reason}"
    elif conflict.outcome and item.scope != others[conflict.b if leads else conflict.a].scope:
        yield f"Differs from {other}. {conflict.reason}"
    elif conflict.outcome:
        yield f"{'Supersedes' if leads else 'Gives way to'} {other}. {conflict.reason}"


def _quote(item: Item) -> str:
    return f'"{excerpt(item.text)}" ({item.id})'


def _standing(item: Item) -> str:
    state = item.status if item.status != Status.ACTIVE else item.health
    if state == Health.LIVE:
        return _quote(item) + (", which is disputed" if item.disputed else "")
    return f"{_quote(item)}, which is {state}"
