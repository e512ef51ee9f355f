"""Picks what a picture shows. Its cost follows its limit, and not the size of the project."""

from collections import Counter
from collections.abc import Collection, Iterable, Iterator, Sequence
from itertools import chain, zip_longest

from doxa.model.caller import Caller
from doxa.model.enums import KINDS, Kind, Layer, LinkKind
from doxa.model.errors import NotFound
from doxa.model.gates import is_path
from doxa.model.requests import Get
from doxa.model.results import Link
from doxa.model.review import STATEMENTS, GetPicture, Holding, Picture
from doxa.model.scope import visible_from
from doxa.services import holdings, lookups, scan, sight
from doxa.store import names, rows
from doxa.store.graph import Graph
from doxa.store.snapshot import Snapshot

_LINKS = 100  # of each kind are read for one item
_COUNTED = 1_000  # of each kind are looked through, and counted to say how much was left out
_FIRST = (Kind.DECISION, *STATEMENTS, Kind.PROPOSED_BELIEF, Kind.VARIANT_SET)
_LAST = (Kind.DOCUMENT, Kind.UTTERANCE, Kind.EVENT)
_STRUCTURE = frozenset(LinkKind) - {LinkKind.DERIVED_FROM}  # sources are on an item's card


class _Choice:
    """The items chosen so far, in order, and the links that have been read."""

    def __init__(self, snapshot: Snapshot, scopes: Sequence[str] | None, limit: int) -> None:
        self.snapshot, self.scopes, self.limit = snapshot, scopes, limit
        self.ids: dict[str, None] = {}
        self.links: dict[Link, None] = {}
        self._read: set[str] = set()

    def take(self, ids: Iterable[str], share: float = 1.0) -> None:
        for id in ids:
            if len(self.ids) < share * self.limit:
                self.ids[id] = None

    def read_links(self) -> None:
        if unread := [id for id in self.ids if id not in self._read]:
            self._read.update(unread)
            found = self.snapshot.rows("review/around", ids=unread, scopes=self.scopes, limit=_LINKS)
            for type, origin, target, via in found:
                # For a conflict, `reason` is its id.
                named = {"reason" if type == "CONTRADICTS" else "path": via}
                self.links[Link(kind=LinkKind(type), origin=origin, target=target, **named)] = None

    def outside(self, kinds: Collection[LinkKind]) -> dict[str, list[str]]:
        """For each chosen item, its neighbours that are not chosen: its rivals first."""
        self.read_links()
        found: dict[str, dict[str, None]] = {id: {} for id in self.ids}
        for link in sorted(self.links, key=lambda each: each.kind != LinkKind.CONTRADICTS):
            for here, there in ((link.origin, link.target or ""), (link.target or "", link.origin)):
                if link.kind in kinds and here in found and there not in found:
                    found[here][there] = None
        return {id: list(others) for id, others in found.items() if others}

    def grow(self, steps: int, kinds: Collection[LinkKind] = _STRUCTURE, share: float = 1.0) -> None:
        for _ in range(steps):
            if len(self.ids) >= share * self.limit or not (outside := self.outside(kinds)):
                return
            self.take(_in_turn(outside.values()), share)


def _in_turn(groups: Iterable[Sequence[str]]) -> Iterator[str]:
    """So that a hub does not crowd the others out."""
    return filter(None, chain.from_iterable(zip_longest(*groups)))


def picture(graph: Graph, caller: Caller, request: GetPicture) -> Picture:
    snapshot, focus = graph.snapshot(caller.project, request.view.as_of), request.focus
    snapshot.confirm()
    choice, omitted = _Choice(snapshot, sight.scopes_of(snapshot, request.view), request.limit), []
    if focus is None:
        _project(choice, request)
    elif is_path(focus):
        omitted += _subtree(choice, request, focus)
    else:
        _neighbourhood(choice, request, focus)

    held = holdings.by_id(snapshot, choice.ids, choice.scopes)
    beyond = {id: min(len(others), _LINKS) for id, others in choice.outside(_STRUCTURE).items()}
    inner = [link for link in choice.links if link.origin in held and link.target in held]
    inner += (
        Link(kind=LinkKind.DERIVED_FROM, origin=id, target=each.item.constraint_of)
        for id, each in held.items()
        if each.item.constraint_of in held
    )
    disputes = dict.fromkeys(link.reason for link in inner if link.kind == LinkKind.CONTRADICTS)
    if focus is None:
        omitted += _rest(choice, held.values())
    if beyond:
        omitted.append(f"Some neighbours of {len(beyond):,} of these items; each is marked with how many.")
    return Picture(
        revision=snapshot.revision,
        moment=snapshot.moment,
        focus=focus,
        holdings=list(held.values()),
        links=_once(link for link in inner if link.kind != LinkKind.CONTRADICTS),
        conflicts=list(map(rows.conflict_from, snapshot.rows("conflicts/get", ids=list(disputes)))),
        beyond=beyond,
        omitted=omitted,
    )


def _project(choice: _Choice, request: GetPicture) -> None:
    """Open conflicts, then the newest of each kind, then what those are linked with, then the rest."""
    snapshot, scopes, limit = choice.snapshot, choice.scopes, choice.limit
    shelves = names.storage(snapshot.project, ["conflict"], scopes)
    found = snapshot.rows("conflicts/list_open", after=0, limit=limit // 6 + 1, valid_at=None, **shelves)
    choice.take(row["state"][side] for row in found for side in "ab")

    def newest(kinds: Sequence[Kind]) -> list[str]:
        entries = holdings.newest(
            snapshot, kinds, scopes, limit, valid_at=request.view.valid_at, depth=_COUNTED
        )
        return list(_in_turn([each.id for each in entries if each.kind == kind] for kind in kinds))

    choice.take(statements := newest(_FIRST), 0.6)
    choice.grow(request.depth, share=0.9)
    choice.take(statements)
    choice.grow(request.depth)
    if not choice.ids:
        choice.take(newest(_LAST))


def _subtree(choice: _Choice, request: GetPicture, path: str) -> list[str]:
    snapshot, project = choice.snapshot, choice.snapshot.project
    scopes = choice.scopes or sight.every_scope(snapshot)
    drawers = (Kind.DECISION, Kind.VARIANT_SET)
    files = [names.subtree(names.filed(project, each, scope, path)) for each in drawers for scope in scopes]
    where = {"topics": names.subtree(names.prefix(project) + path), "files": files, "path": path}
    ids = snapshot.rows("review/within", scopes=choice.scopes, limit=choice.limit + 1, **where)
    if not ids:
        raise NotFound(f"Nothing stands at or below {path} here; check the path, the scope and the moment.")
    choice.take(ids)
    choice.grow(request.depth)
    return [f"More items under {path}; name a deeper path, or raise the limit."] * (
        not choice.ids.keys() >= set(ids)
    )


def _neighbourhood(choice: _Choice, request: GetPicture, id: str) -> None:
    snapshot, view = choice.snapshot, request.view
    item = lookups.named(snapshot, Get(id=id, view=view), snapshot.rows("items/get", ids=[id]))
    if not (view.scope or view.include_narrower):
        choice.scopes = visible_from(item.scope)
    choice.take([id])
    choice.grow(1, list(LinkKind))
    choice.grow(request.depth - 1)


def _once(links: Iterable[Link]) -> list[Link]:
    """A belief also depends on each fact that it is drawn from, which would be a second arrow."""
    ordered = sorted(links, key=lambda link: link.kind != LinkKind.DEPENDS_ON)
    return list({(link.origin, link.target): link for link in ordered}.values())


def _rest(choice: _Choice, shown: Iterable[Holding]) -> list[str]:
    kinds = [kind for kind in Kind if kind not in (Kind.PASSAGE, *KINDS[Layer.INTELLIGENCE])]
    totals = Counter(
        dict(
            choice.snapshot.rows(
                "review/census", **scan.newest(choice.snapshot, kinds, choice.scopes, _COUNTED)
            )
        )
    )
    left = totals - Counter(Kind.CLAIM if each.item.kind == Kind.FACT else each.item.kind for each in shown)
    parts = [
        f"{'over ' * (totals[kind] >= _COUNTED)}{number:,} {kind.replace('_', ' ')}{'s' * (number > 1)}"
        for kind, number in left.most_common()
    ]
    return [f"Memories, and what is older or retired: {', '.join(parts)}."] if parts else []
