"""The one cascade. This flags direct dependents; `cascade/health.cypher` carries it to any depth."""

from collections.abc import Sequence

from doxa.model.enums import Detection, Health, Status
from doxa.model.gates import is_path
from doxa.model.results import Item
from doxa.model.time import spell
from doxa.rules import stage
from doxa.services import conflicts
from doxa.store.draft import Draft
from doxa.store.held import Held


def target_uid(draft: Draft, dependent: Item, target: str) -> str:
    return draft.path_uid(target, dependent.scope) if is_path(target) else draft.uid(target)


def flag(draft: Draft, dependents: Sequence[Held], cause: str, a: Item, effect: Health, reason: str) -> None:
    """Give each dependent one cascading conflict for this cause."""
    known = {each.b: each for each in draft.open_conflicts(*dependents) if each.cause == cause}
    shared = {
        "detection": Detection.CASCADING,
        "score": 1.0,
        "cause": cause,
        "effect": effect,
        "reason": reason,
    }
    for dependent in dependents:
        conflicts.found(draft, a, dependent.item, known.get(dependent.id), **shared)
        draft.journal.seeds.add(draft.uid(dependent.id))


def fall(draft: Draft, held: Held, successor: Item | None) -> None:
    """An item has stopped being active. It rests on nothing now, and what rests on it is flagged."""
    item = held.item
    if item.retired_at and item.valid_from and item.valid_from > draft.at:
        draft.journal.called_off.append(item.id)
    for target in item.depends_on:
        draft.unlink("DEPENDS_ON", draft.uid(item.id), target_uid(draft, item, target))
    close_disputes(draft, held)
    if held.relied_on:
        dependents = draft.find("cascade/dependents", uid=draft.uid(item.id))
        effect = stage.effect_of(successor)
        # A successor that rested on what it replaced cannot be both sides of its conflict.
        itself = [each for each in dependents if successor and each.id == successor.id]
        flag(draft, itself, item.id, item, effect, gone(item))
        flag(
            draft,
            [each for each in dependents if each not in itself],
            item.id,
            successor or item,
            effect,
            gone(item),
        )


def watch_end(draft: Draft, held: Held) -> None:
    """A claim that runs out with no successor orphans what rests on it: now, or when its day comes."""
    item = held.item
    end = (
        item.valid_to if held.relied_on and item.status == Status.ACTIVE and not item.superseded_by else None
    )
    draft.watch(held, watched=end is not None and end > draft.at)
    if end and end <= draft.at:
        dependents = draft.find("cascade/dependents", uid=draft.uid(item.id))
        flag(
            draft,
            dependents,
            item.id,
            item,
            Health.ORPHANED,
            f"It rests on {item.id}, which ended on {spell(end)}.",
        )


def close_disputes(draft: Draft, held: Held) -> None:
    item = held.item
    for conflict in draft.open_conflicts(held):
        flags_another = conflicts.is_flag(conflict) and conflict.b != item.id
        # A back-filled value ends as it arrives, but the dispute over its period is new.
        about_the_past = (
            item.retired_at is None and conflict.created_at == draft.at and not conflicts.is_flag(conflict)
        )
        if not flags_another and not about_the_past:
            conflicts.dismiss(draft, conflict)


def gone(item: Item) -> str:
    return f"It rests on {item.id}, which was {item.status}."
