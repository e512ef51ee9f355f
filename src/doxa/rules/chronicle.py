"""Puts the changes of an item, and of its conflicts, into sentences."""

from collections.abc import Iterator

from doxa.model.enums import Choice, Detection, Health, Kind, Status
from doxa.model.results import Conflict, Item
from doxa.model.time import spell


def recorded(item: Item) -> Iterator[str]:
    sure = "" if item.confidence is None else f", confidence {item.confidence:.2f}"
    kind = item.kind.replace("_", " ")
    article, arc = "an" if kind[0] in "aeiu" else "a", f", {item.arc}" if item.arc else ""
    yield f"Recorded as {article} {kind}{arc}{sure}."
    plain = {"status": Status.ACTIVE, "health": Health.LIVE, "quarantined": False}
    yield from changed(item.model_copy(update=plain | dict.fromkeys(("valid_from", "valid_to"))), item)


def changed(before: Item, after: Item) -> Iterator[str]:
    def differs(*names: str) -> bool:
        return any(getattr(before, name) != getattr(after, name) for name in names)

    if differs("text"):
        yield "Reworded."
    if differs("kind"):
        yield "Became a fact." if after.kind == Kind.FACT else "No longer a fact."
    if differs("arc"):
        yield f"Moved from {before.arc} to {after.arc}."
    if differs("source_count"):
        yield f"Sources: {after.source_count}, from {before.source_count}."
    if differs("confidence") and before.confidence is not None and after.confidence is not None:
        yield f"Confidence: {after.confidence:.2f}, from {before.confidence:.2f}."
    if differs("valid_from", "valid_to"):
        ends = (("from", after.valid_from), ("until", after.valid_to))
        yield f"Valid {' '.join(f'{word} {spell(when)}' for word, when in ends if when) or 'at any time'}."
    if differs("depends_on"):
        yield f"Rests on {', '.join(after.depends_on) or 'nothing'}."
    if differs("quarantined"):
        yield "Quarantined." if after.quarantined else "Released from quarantine."
    if differs("proposal_status"):
        yield f"The proposal is {after.proposal_status}."
    if differs("variant_set") and after.variant_set:
        chosen = after.variant_set.resolved_variant_name
        yield f"The variant {chosen} was chosen." if chosen else "Evidence was added."
    if differs("status", "health"):
        yield _standing(before, after)


def _standing(before: Item, after: Item) -> str:
    if after.health == Health.FALSIFIED:
        return f"Falsified: {after.observed_condition}"
    if after.status == before.status:
        return "Live again." if after.health == Health.LIVE else f"{after.health.capitalize()}."
    if after.status == Status.RETRACTED:
        return f"Retracted{f': {after.retracted_because}' if after.retracted_because else '.'}"
    return "Reinstated." if after.status == Status.ACTIVE else f"Superseded by {after.superseded_by}."


def disputed(id: str, conflict: Conflict) -> str:
    """One state of a conflict, as it concerns the side with this id."""
    flag, other = conflict.detection == Detection.CASCADING, conflict.b if conflict.a == id else conflict.a
    name = f"The flag {conflict.id}" if flag else f"The conflict {conflict.id} with {other}"
    note = f" {conflict.resolution_note}" if conflict.resolution_note else ""
    if conflict.open:
        chosen = conflict.resolution_chosen
        return (
            f"{name}: {chosen.replace('_', ' ')}.{note}" if chosen else f"{name} is open. {conflict.reason}"
        )
    if conflict.resolution_chosen is None:
        return (
            f"{name} was settled by rule. {conflict.reason}"
            if conflict.outcome
            else f"{name} ended, as a side had gone."
        )
    if flag:
        return f"{name} was lifted.{note}"
    return f"{name} was {verdict(id, conflict)}.{note}"


def verdict(id: str, conflict: Conflict) -> str:
    """What a reviewer's verdict means for the side with this id."""
    if conflict.resolution_chosen not in (Choice.ACCEPT, Choice.PROMOTE):
        return "dismissed" if conflict.resolution_chosen == Choice.DISMISS else "settled by a synthesis"
    won = (conflict.resolution_chosen == Choice.ACCEPT) == (conflict.a == id)
    return "settled in its favour" if won else "settled against it"
