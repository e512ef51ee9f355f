"""Follows a path's winner, and tells the cascade when the path's value changes."""

from collections.abc import Sequence

from doxa.model.enums import Health
from doxa.model.scope import Scope, from_pairs, scope_digest
from doxa.rules import stage
from doxa.services import cascade, sight
from doxa.store import names
from doxa.store.draft import Draft
from doxa.store.held import Held

Winners = tuple[Held | None, Held | None]  # before and now


def reconsider(draft: Draft, path: str, scope: Scope) -> dict[str, Winners]:
    """After a write at a path: look again from this scope and every narrower one."""
    if scope:
        digests = {scope_digest(scope), *sight.narrower(draft, [scope])}
        uids, topic = [names.path_uid(draft.project, digest, path) for digest in digests], None
    else:
        uids, topic = [], draft.uid(path)
    return _follow(draft, uids, topic)


def winners(draft: Draft, paths: Sequence[str], scope: Scope) -> dict[str, Held | None]:
    """Who wins each path in this scope. From now on the cascade follows them."""
    uids = {path: draft.put_path(path, scope) for path in paths}
    found = _follow(draft, list(uids.values()), None) if uids else {}
    return {path: found[uid][1] for path, uid in uids.items()}


def _follow(draft: Draft, uids: list[str], topic: str | None) -> dict[str, Winners]:
    found = {}
    for row in draft.rows("stage/winners", paths=uids, topic=topic):
        before, now = (draft.take(row[when]) if row[when] else None for when in ("before", "now"))
        uid = draft.path_uid(row["path"], from_pairs(row["pairs"]))
        found[uid] = before, now
        if before is now:
            continue
        if before:
            draft.unlink("WON_BY", uid, draft.uid(before.id))
        if now:
            draft.link("WON_BY", uid, draft.uid(now.id))
        if row["relied_on"]:
            _tell_dependents(draft, uid, row["path"], before, now)
    return found


def _tell_dependents(draft: Draft, uid: str, path: str, before: Held | None, now: Held | None) -> None:
    if any(held and held.item.health != Health.LIVE for held in (before, now)):
        draft.journal.seeds.add(uid)
    old, new = (held.item if held else None for held in (before, now))
    a = new or old
    if a is None or stage.agree(old, new):
        return
    dependents = draft.find("cascade/dependents", uid=uid)
    if old is None:
        # Only those that the emptying orphaned: the others knew that the path was still to be filled.
        orphans = {conflict.b for conflict in draft.open_conflicts(*dependents) if conflict.cause == path}
        dependents = [dependent for dependent in dependents if dependent.id in orphans]
    cascade.flag(draft, dependents, path, a, stage.effect_of(new), changed(path, emptied=new is None))


def changed(path: str, *, emptied: bool) -> str:
    return (
        f"It rests on {path}, {'where nothing is asserted any more' if emptied else 'whose value changed'}."
    )
