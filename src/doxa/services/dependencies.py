"""Resting an item on paths and other items."""

from collections.abc import Sequence

from doxa.model import limits
from doxa.model.enums import Health, Status
from doxa.model.errors import InvalidArgument
from doxa.model.gates import is_path
from doxa.services import cascade, paths
from doxa.services.writer import visible
from doxa.store.draft import Draft
from doxa.store.held import Held


def depend(draft: Draft, held: Held, targets: Sequence[str]) -> None:
    """Add the dependencies that `held` lacks. It is flagged at once if one has already fallen."""
    targets = [target for target in targets if target not in held.item.depends_on]
    items = visible(draft, [target for target in targets if not is_path(target)], held.item.scope)
    if not targets or held.item.status != Status.ACTIVE:
        return
    if len(held.item.depends_on) + len(targets) > limits.ENTRIES:
        raise InvalidArgument(
            f"{held.id} would rest on more than {limits.ENTRIES} things; drop some of depends_on."
        )
    winners = paths.winners(draft, [target for target in targets if is_path(target)], held.item.scope)
    uids = [cascade.target_uid(draft, held.item, target) for target in targets]
    _refuse_cycle(draft, held, uids)

    draft.update(held, depends_on=[*held.item.depends_on, *targets])
    for uid in uids:
        draft.link("DEPENDS_ON", draft.uid(held.id), uid)
    for target in items:
        target.relied_on = True
        if target.item.status != Status.ACTIVE:
            cascade.flag(draft, [held], target.id, target.item, Health.ORPHANED, cascade.gone(target.item))
        elif target.item.valid_to and target.item.valid_to > draft.at:
            cascade.watch_end(draft, target)
    for path in (path for path, winner in winners.items() if winner is None):
        draft.journal.empty_paths.append(path)
        for last in draft.find("stage/last_retired", paths=draft.paths_seen(path, held.item.scope)):
            cascade.flag(draft, [held], path, last.item, Health.ORPHANED, paths.changed(path, emptied=True))
    if any(each and each.item.health != Health.LIVE for each in (*items, *winners.values())):
        draft.journal.seeds.add(draft.uid(held.id))


def _refuse_cycle(draft: Draft, held: Held, targets: list[str]) -> None:
    if held.item.path is None and held.id in draft.journal.added:
        return  # nothing can rest on a claim that is new
    uid = draft.uid(held.id)
    for target in draft.rows("cascade/cycle", uid=uid, targets=targets):
        (route,) = draft.rows("cascade/route", uid=uid, target=target)
        # An assertion and its path go by one name.
        steps = [
            route[-1],
            *(name for name, before in zip(route, [None, *route], strict=False) if name != before),
        ]
        shown = steps if len(steps) <= 20 else [*steps[:10], "...", *steps[-9:]]
        raise InvalidArgument(
            f"depends_on would close a cycle: {' -> '.join(shown)}; drop one of these dependencies."
        )
