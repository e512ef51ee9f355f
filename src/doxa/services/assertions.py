"""Asserting at a path, and the structural conflicts between assertions."""

from collections.abc import Iterable

from doxa.model.caller import Caller
from doxa.model.enums import Arc, Detection, Kind
from doxa.model.requests import AssertAt
from doxa.model.results import Item, Written, new_id
from doxa.model.scope import Scope, visible_from
from doxa.rules import identity, stage
from doxa.services import conflicts, dependencies, paths
from doxa.services.writer import Writer
from doxa.store.draft import Draft
from doxa.store.held import Held


def assert_at(writer: Writer, caller: Caller, request: AssertAt) -> Written:
    return writer.write(caller, [request], lambda draft: lambda _: _assert(draft, request))[0]


def _assert(draft: Draft, request: AssertAt) -> Held:
    arc = request.arc or stage.DEFAULT_ARC
    item = Item(
        id=new_id("ast"),
        kind=Kind.ASSERTION,
        revision=draft.revision,
        recorded_at=draft.at,
        at=draft.at,
        fingerprint=identity.agreement(request.text),
        evidence_type=stage.evidence_type(arc, given=bool(request.evidence)),
        **dict(request) | {"arc": arc, "depends_on": []},
    )
    path, scope = request.path, request.scope
    if scope:
        paths.winners(draft, [path], scope)  # a scope's first assertion may meet a broader winner
    held = draft.add(item)
    uid = draft.put_path(path, scope)
    draft.link("AT", draft.uid(item.id), uid)
    dependencies.depend(draft, held, request.depends_on)
    before, _ = paths.reconsider(draft, path, scope)[uid]
    if before and not stage.agree(before.item, item):
        _detect(draft, held.item, path, scope, unmet=False)
    return held


def withdrawn(draft: Draft, item: Item, path: str, disputed_in: Iterable[Scope]) -> None:
    """An assertion has been retired: its path may have a new winner, and that winner an unmet rival."""
    draft.unlink("AT", draft.uid(item.id), draft.path_uid(path, item.scope))
    winners = paths.reconsider(draft, path, item.scope)
    for uid, scope in {draft.path_uid(path, scope): scope for scope in (item.scope, *disputed_in)}.items():
        _, winner = winners.get(uid, (None, None))
        if winner:
            _detect(draft, winner.item, path, scope, unmet=True)


def _detect(draft: Draft, item: Item, path: str, scope: Scope, *, unmet: bool) -> None:
    if item.arc == Arc.PAYLOADS:
        return
    seen = {"paths": draft.paths_seen(path, scope), "scopes": visible_from(scope)}
    for row in draft.rows("stage/rival", id=item.id, unmet=unmet, **seen):
        rival = draft.take(row["rival"]).item
        a, b = (item, rival) if row["leads"] else (rival, item)
        reason = f"Two assertions at {path} disagree; the first ranks higher."
        conflicts.found(draft, a, b, None, detection=Detection.STRUCTURAL, score=1.0, reason=reason)
