"""Undoing a retraction or a supersession, as a new change. The item keeps its id."""

from dataclasses import replace
from datetime import datetime

from doxa.model import limits
from doxa.model.enums import EventType, Health, Kind, Layer, Status
from doxa.model.errors import FailedPrecondition
from doxa.model.gates import is_path
from doxa.model.ledger_requests import Reinstate
from doxa.model.results import Conflict
from doxa.model.time import from_micros
from doxa.services import (
    adjudication,
    assertions,
    cascade,
    commitments,
    conflicts,
    dependencies,
    paths,
    signals,
    testimony,
)
from doxa.services.cascade import Shock
from doxa.services.claims import Claims, unsupersede
from doxa.services.proposal import Proposal
from doxa.services.writer import owned
from doxa.store import rows
from doxa.store.draft import Draft
from doxa.store.held import Held

_NEW_ONE = "write a new one"


def reinstate(claims: Claims, draft: Draft, request: Reinstate) -> Held:
    held = owned(draft, request.id, request.scope)
    item = held.item
    if item.status == Status.ACTIVE and not item.superseded_by:
        raise FailedPrecondition(f"{held.id} is neither retracted nor superseded; there is nothing to undo.")
    whole = item.constraint_of or (item.place and item.place.document_id)
    refusals = {
        f"was falsified; {_NEW_ONE}": item.health == Health.FALSIFIED,
        f"is a proposal that has ended; {_NEW_ONE}": item.proposal_status,
        "is only a claim's source; reinstate the claim": not held.listed,
        f"has a later version; {_NEW_ONE}": item.superseded_by and not item.fingerprint,
        "has a later belief of the same facts; use that": _displaced(draft, held),
        f"went with {whole}; reinstate that": whole and _retired(draft, whole),
    }
    for refusal in (words for words, applies in refusals.items() if applies):
        raise FailedPrecondition(f"{held.id} {refusal}.")
    (ended,) = draft.rows("items/retirement", id=held.id)
    _Undo(claims, draft, ended["revision"], from_micros(ended["at"])).revive(held, asked=True)
    draft.log(EventType.ITEM_RESTORED, held.item, reason=request.reason)
    return held


def _displaced(draft: Draft, held: Held) -> bool:
    cluster = held.node.get("covers")
    found = draft.rows("registry/get", uids=[draft.uid(cluster)]) if cluster else []
    return any(row.get("cover") != held.id for row in found)


def _retired(draft: Draft, id: str) -> bool:
    draft.load([id])
    return id not in draft.held or draft.held[id].item.retired_at is not None


def _fallen(draft: Draft, id: str) -> bool:
    return id not in draft.held or draft.held[id].item.status != Status.ACTIVE


class _Undo:
    """Brings back an item, and all that the same write retired with it."""

    def __init__(self, claims: Claims, draft: Draft, revision: int, at: datetime) -> None:
        self._claims, self._draft, self._revision, self._at = claims, draft, revision, at

    def revive(self, held: Held, *, asked: bool = False) -> None:
        draft, before = self._draft, held.item
        if not asked and (before.retired_at != self._at or before.superseded_by):
            return
        if before.fingerprint and not before.path and not self._may_stand(held, asked=asked):
            return
        if before.superseded_by:
            unsupersede(draft, held)
        draft.update(held, status=Status.ACTIVE, retired_at=None, retracted_because=None)
        if before.status != Status.ACTIVE:
            rest_again(draft, held)
            self._flag_again(held)
        uids = [draft.uid(held.id)]
        if before.ranked:
            uids += self._rank_again(held)
        elif before.decision:
            draft.load([*before.decision.constraint_ids, *before.decision.assertion_ids])
            for id in before.decision.assertion_ids:
                draft.link("CITES", draft.uid(held.id), draft.uid(id))
            for id in before.decision.constraint_ids:
                self.revive(draft.held[id])
        elif before.layer == Layer.MEMORY:
            self._source_again(held)
        elif before.fingerprint and not before.path:
            draft.mark({held.id: Proposal.of(draft.project, held.item).lookups()})
        if before.fingerprint or before.decision:
            self._contend(held)
        elif held.node.get("covers"):
            cascade.mark(draft, held, Health.STALE)  # until its facts have been looked at again
            signals.revisit(draft, held)
        cascade.watch_end(draft, held)
        recover(draft, held, uids, self._at)

    def _may_stand(self, held: Held, *, asked: bool) -> bool:
        draft = self._draft
        _, twin = self._claims.scout.revisit(draft, held)
        if twin and asked:
            raise FailedPrecondition(f"{twin.id} already says the same as {held.id}; use that one.")
        if twin:
            return False
        if held.item.layer == Layer.KNOWLEDGE:
            for said in draft.find("claims/sourcing", id=held.id):
                draft.update(said, status=Status.ACTIVE, retired_at=None, retracted_because=None)
            lost = [word for word in held.testimony if _retired(draft, word.evidence_id)]
            if len(lost) == len(held.testimony):
                raise FailedPrecondition(
                    f"None of the evidence of {held.id} stands; reinstate that, or claim it again."
                )
            testimony.withdraw(draft, held, lost)
        return True

    def _flag_again(self, held: Held) -> None:
        """A ground that had been replaced when it went is still in question."""
        draft = self._draft
        found = (
            draft.rows("conflicts/of_item", id=held.id, scopes=None, limit=limits.ENTRIES)
            if held.item.depends_on
            else ()
        )
        for flag in map(rows.conflict_from, found):
            if (
                flag.b == held.id
                and flag.cause
                and flag.effect == Health.CHALLENGED
                and flag.resolved_at == self._at
            ):
                cause = [] if is_path(flag.cause) else [flag.cause]
                draft.load([flag.a, *cause])
                if not _retired(draft, flag.a) and all(_fallen(draft, id) for id in cause):
                    draft.journal.orphans.discard(held.id)
                    cascade.flag(draft, [held], Shock(flag.cause, None, draft.held[flag.a].item, flag.reason))

    def _rank_again(self, held: Held) -> list[str]:
        draft, item = self._draft, held.item
        assert item.path
        own = draft.path_uid(item.path, item.scope)
        targets = [cascade.target_uid(draft, item, each) for each in item.depends_on]
        dependencies.refuse_cycle(draft, own, targets)
        draft.link("AT", draft.uid(item.id), own)
        places = paths.reconsider(draft, item.path, item.scope)
        assertions.detect(draft, held.item, item.scope, unmet=False)
        return [uid for uid, place in places.items() if place.winner is held]

    def _source_again(self, held: Held) -> None:
        draft = self._draft
        if held.item.kind == Kind.DOCUMENT:
            for passage in draft.find("documents/passages", id=held.id):
                self.revive(passage)
        for claim in draft.find("claims/derived", id=held.id):
            self.revive(claim)
        for id, edge in draft.rows("claims/unsourced", id=held.id, then=self._revision):
            draft.load([id])
            claim = draft.held[id]
            if not claim.item.retired_at:
                testimony.add(draft, claim, rows.word_from(edge))
                _unflag(draft, [each for each in draft.open_conflicts(claim) if each.cause == held.id])
            elif claim.item.retired_at == self._at:  # it went with the last of several passages
                draft.testify(claim, rows.word_from(edge))
                self.revive(claim)

    def _contend(self, held: Held) -> None:
        """Whoever undid it has overruled the rules, so a clash stays open for a reviewer."""
        clashes, _ = self._claims.scout.revisit(self._draft, held)
        adjudication.adjudicate(self._draft, held, None, [replace(each, certain=False) for each in clashes])


def rest_again(draft: Draft, held: Held) -> None:
    targets = held.item.depends_on
    draft.load(target for target in targets if not is_path(target))
    draft.update(held, depends_on=[])
    dependencies.depend(draft, held, [each for each in targets if is_path(each) or each in draft.held])
    if held.item.health != Health.LIVE:
        draft.journal.seeds.add(draft.uid(held.id))


def recover(draft: Draft, held: Held, uids: list[str], fell_at: datetime | None = None) -> None:
    """Lift the flags that an item's fall put on what rests on it, or on a path that it wins again."""
    dependents = draft.find("cascade/dependents", uids=uids)
    flags = draft.open_conflicts(*dependents)
    by_path = (
        each for each in flags if each.cause and each.cause == held.item.path and each.created_at == fell_at
    )
    _unflag(draft, [*(each for each in flags if each.cause == held.id), *by_path])
    for each in dependents:
        if (
            each.item.commitment_kind
            and each.item.health == Health.STALE
            and not commitments.fallen_evidence(draft, each)
        ):
            cascade.mark(draft, each, Health.LIVE)


def _unflag(draft: Draft, flags: list[Conflict]) -> None:
    for flag in flags:
        conflicts.dismiss(draft, flag)
        draft.journal.seeds.add(draft.uid(flag.b))
