"""Puts an explanation into sentences."""

from collections.abc import Iterator, Mapping

from doxa.model.enums import Detection, Health, Kind, Layer, LinkKind, Outcome, Status
from doxa.model.results import Conflict, Explanation, Item, excerpt
from doxa.model.time import spell
from doxa.rules import confidence
from doxa.rules.chronicle import verdict

_DRAWN = {
    LinkKind.SYNTHESIZED_FROM: "Drawn from",
    LinkKind.OBSERVED_IN: "Seen in",
    LinkKind.PROMOTED_FROM: "Promoted from",
    LinkKind.DERIVED_FROM_EVIDENCE: "Cites",
    LinkKind.CRYSTALLIZED_FROM: "Firmed up from",
}


def of(explanation: Explanation) -> Iterator[str]:
    item = explanation.item
    others = {other.id: other for other in explanation.items}
    yield from _grounds(explanation, others)
    if item.valid_from or item.valid_to:
        start = f" from {spell(item.valid_from)}" if item.valid_from else ""
        yield f"Valid{start}{f' until {spell(item.valid_to)}' if item.valid_to else ''}."
    if item.observed_condition:
        yield f"Falsified: {item.observed_condition}"
    elif item.status == Status.RETRACTED:
        yield f"Retracted{f': {item.retracted_because}' if item.retracted_because else '.'}"
    elif item.status == Status.SUPERSEDED and not any(
        link.kind == LinkKind.SUPERSEDES and link.target == item.id for link in explanation.links
    ):
        yield f"Superseded{f' by {item.superseded_by}' if item.superseded_by else ''}."
    if item.quarantined:
        yield "Quarantined: it counts for nothing until a reviewer releases it."
    if item.health == Health.STALE and item.status == Status.ACTIVE:
        yield "Stale, because it has lost evidence."
    disputed = {
        id for conflict in explanation.conflicts if conflict.outcome for id in (conflict.a, conflict.b)
    }
    for link in explanation.links:
        if link.kind in _DRAWN and link.origin == item.id and link.target:
            yield f"{_DRAWN[link.kind]} {_standing(others[link.target])}."
        elif link.kind == LinkKind.DEPENDS_ON and link.origin == item.id:
            target = _standing(others[link.target]) if link.target else "nothing is asserted"
            yield f"Rests on {link.path}: {target}." if link.path else f"Rests on {target}."
        elif link.kind == LinkKind.CITES and link.origin == item.id and link.target:
            yield f"Cites {_standing(others[link.target])}."
        elif link.kind == LinkKind.SUPERSEDES and item.id in (link.origin, link.target):
            newer = link.origin == item.id
            other = others[link.target or "" if newer else link.origin]
            if other.id not in disputed:  # or its conflict says why
                cause = "" if item.decision else f", for {link.reason}"
                yield f"{'Supersedes' if newer else 'Gives way to'} {_quote(other)}{cause}."
    reopened = {(each.a, each.b, each.cause) for each in explanation.conflicts if each.open}
    for conflict in explanation.conflicts:
        if conflict.open or (conflict.a, conflict.b, conflict.cause) not in reopened:
            yield from _dispute(item, conflict, others)
    flagged = any(c.open and c.effect and c.b == item.id for c in explanation.conflicts)
    if item.health == Health.CHALLENGED and not flagged:
        yield "Challenged, because something that it rests on is in doubt."


def _grounds(explanation: Explanation, others: Mapping[str, Item]) -> Iterator[str]:
    item = explanation.item
    if item.layer == Layer.MEMORY:
        yield f"{_heard(item)} on {spell(item.at)}."
        drawn = (
            link.origin
            for link in explanation.links
            if link.target == item.id and link.kind == LinkKind.DERIVED_FROM and link.reason
        )
        for claim in map(others.__getitem__, dict.fromkeys(drawn)):
            successor = others.get(claim.superseded_by or "")
            sequel = f"; that gives way to {_quote(successor)}" if successor else ""
            yield f"It bears out {_standing(claim)}{sequel}."
    elif item.commitment_kind:
        what = f"{item.commitment_kind} (confidence {item.confidence:.2f})"
        yield f"Declared by {item.agent} on {spell(item.at)}, as its {what}."
        cited = (others[id] for id in item.evidence if id in others)
        yield from (f"Evidence: {_standing(each)}." for each in cited)
    elif item.layer == Layer.WISDOM and item.origin and item.kind != Kind.BELIEF:
        what = f"A principle, {item.proposal_status}," if item.proposal_status else "A pattern"
        yield f"{what} that the inquiry {item.origin} found (confidence {item.confidence:.2f})."
        yield from (f"Evidence: {_standing(others[id])}." for id in item.evidence if id in others)
    elif item.layer == Layer.WISDOM:
        what = f"A proposal, {item.proposal_status}," if item.proposal_status else f"A {item.kind}"
        yield f"{what} drawn from {len(item.evidence)} facts (mean confidence {item.confidence:.2f})."
    elif item.layer == Layer.INTELLIGENCE:
        yield f"Thought by {item.agent} on {spell(item.at)} (confidence {item.confidence:.2f})."
        steps = item.reasoning.steps if item.reasoning else ()
        yield from (f"Step {number}: {step.text}" for number, step in enumerate(steps, 1))
    elif item.decision:
        yield f"Decided at {item.path} by {item.author} on {spell(item.at)}: {item.decision.rationale}"
        if item.origin:
            yield f"Recorded in {item.origin}."
        yield from (f"Rejected: {each}" for each in item.decision.alternatives_rejected)
        yield from (f"Effect: {each}" for each in item.decision.second_order_effects)
        yield f"Reversibility: {item.decision.reversibility}."
    elif item.variant_set:
        for each in item.variant_set.variants:
            chosen = ", chosen" if each.name == item.variant_set.resolved_variant_name else ""
            tally = f"{len(each.evidence_for)} for, {len(each.evidence_against)} against{chosen}"
            yield f"Variant {each.name} ({tally}): {excerpt(each.content)}"
    elif item.constraint_of:
        yield f"A constraint at {item.path}, from the decision {item.constraint_of}."
    elif item.kind == Kind.ASSERTION:
        yield f"Asserted at {item.path} by {item.author} as {item.arc} (confidence {item.confidence:.2f})."
        yield from (f"Evidence: {evidence}" for evidence in item.evidence)
        if item.falsifiable_if:
            yield f"Wrong if: {item.falsifiable_if}"
    else:
        yield f"{confidence.reason(item)} (confidence {item.confidence or 0:.2f})."
        if item.rationale:
            yield f"Rationale: {item.rationale}"
        for source in explanation.sources:
            said = others.get(source.evidence_id)
            quote = f': "{excerpt(said.text)}"' if said and said.text != item.text else "."
            number = said and (said.place.line if said.place else said.line)
            place = [
                said.origin if said and said.origin != source.source else None,
                number and f"line {number}",
            ]
            line = "".join(f", {part}" for part in place if part)
            yield (
                f"{'No longer sourced' if source.withdrawn else 'Sourced'} to {source.source}{line} "
                f"({source.tier}) on {spell(source.at)}{quote}"
            )


def _heard(item: Item) -> str:
    if item.event_type:
        return f"An event of the type {item.event_type}, seen"
    if item.speaker or not item.tier:
        return f"Said{f' by {item.speaker}' if item.speaker else ''}"
    part = f"Line {item.place.line} of" if item.place else "The document"
    return f"{part} {item.origin or item.title or item.source}, dated"


def _dispute(item: Item, conflict: Conflict, others: Mapping[str, Item]) -> Iterator[str]:
    leads = conflict.b != item.id  # a flag whose cause was erased has its dependent on both sides
    other = _quote(others.get(conflict.b if leads else conflict.a, item))
    if conflict.detection == Detection.CASCADING:
        if conflict.open and not leads:
            yield f"{(conflict.effect or 'in question').capitalize()}. {conflict.reason}"
        elif conflict.resolution_chosen and not leads and item.status == Status.ACTIVE:
            yield f"Found to hold after all.{_said(conflict)} {conflict.reason}"
    elif conflict.open:
        yield f"In open conflict with {other}. {conflict.reason}"
    elif conflict.resolution_chosen:
        yield f"Its conflict with {other} was {verdict(item.id, conflict)}.{_said(conflict)}"
    elif conflict.outcome == Outcome.QUARANTINE:
        yield f"{'Was challenged by' if leads else 'Clashes with'} {other}. {conflict.reason}"
    elif conflict.outcome and item.scope != others[conflict.b if leads else conflict.a].scope:
        yield f"Differs from {other}. {conflict.reason}"
    elif conflict.outcome:
        yield f"{'Supersedes' if leads else 'Gives way to'} {other}. {conflict.reason}"


def _said(conflict: Conflict) -> str:
    parts = dict.fromkeys(
        (conflict.experiment_result, conflict.resolution_evidence, conflict.resolution_note)
    )
    return "".join(f" {excerpt(part).removesuffix('.')}." for part in parts if part)


def _quote(item: Item) -> str:
    return f'"{excerpt(item.text)}" ({item.id})'


def _standing(item: Item) -> str:
    state = item.health if item.status == Status.ACTIVE or item.health == Health.FALSIFIED else item.status
    if state == Health.LIVE:
        return _quote(item) + (", which is disputed" if item.disputed else "")
    return f"{_quote(item)}, which is {state}"
