"""The one entry point for settling a statement against those that it clashes with."""

from collections.abc import Sequence
from dataclasses import dataclass

from doxa.model.enums import BeliefAction, Detection, EventType, Layer, Outcome, Status
from doxa.model.results import Conflict
from doxa.model.word import Word
from doxa.rules import invariants, stage, supersession
from doxa.rules.supersession import Ruling, Side, begins, ends
from doxa.services import cascade, conflicts, testimony
from doxa.store.draft import Draft
from doxa.store.held import Held


@dataclass(frozen=True, slots=True)
class Clash:
    """`rival` and the claim cannot both be true at once. Whether their periods meet is still to be seen."""

    rival: Held
    detection: Detection
    score: float
    reason: str
    certain: bool


def opponents(draft: Draft, held: Held) -> list[Held]:
    """The claims that this one is in open conflict with."""
    ids = _open(draft, held)
    draft.load(ids)
    return [draft.held[id] for id in ids]


def _open(draft: Draft, held: Held) -> dict[str, Conflict]:
    return {c.a if c.b == held.id else c.b: c for c in draft.open_conflicts(held) if not conflicts.is_flag(c)}


def adjudicate(draft: Draft, held: Held, word: Word | None, clashes: Sequence[Clash]) -> None:
    """Rivals come in order of time, so a back-filled value meets only its two neighbours."""
    if held.id in draft.journal.added and not held.item.proposal_status:
        _shield(draft, held, clashes)
    for clash in sorted(clashes, key=lambda each: (begins(each.rival.item), each.rival.item.revision)):
        rival = clash.rival
        if held.item.retired_at or held.item.quarantined:
            return
        if rival.item.retired_at or rival.item.quarantined or rival.id in held.exceptions:
            continue
        on_stage = held.item.path or rival.item.path
        if supersession.overlap(held.item, rival.item):
            known = _open(draft, held).get(rival.id)
            if on_stage:
                _flag(draft, held, clash, known)
            else:
                _settle(draft, held, word, clash, known)
        elif clash.certain and not on_stage and rival.item.scope == held.item.scope:
            _pin_start(draft, max(held, rival, key=lambda each: begins(each.item)))


def unmet(narrow: Held, broad: Held) -> bool:
    """Whether a clash between these two would be news."""
    standing = not any(each.item.retired_at or each.item.quarantined for each in (narrow, broad))
    return standing and broad.id not in narrow.exceptions and supersession.overlap(narrow.item, broad.item)


def _shield(draft: Draft, held: Held, clashes: Sequence[Clash]) -> None:
    """A challenge to a firm belief from an unknown source is set aside for a reviewer."""
    for clash in clashes:
        if supersession.shielded(clash.rival.item, Side(held.item, held.testimony)):
            reason = f"{clash.reason} The challenge has an unknown source, so it is quarantined."
            facts = {"detection": clash.detection, "score": clash.score, "outcome": Outcome.QUARANTINE}
            conflicts.found(draft, clash.rival.item, held.item, None, reason=reason, **facts)
            draft.update(held, quarantined=True)
            draft.log(EventType.ITEM_QUARANTINED, held.item)
            draft.journal.belief_action = BeliefAction.QUARANTINED
            return


def _flag(draft: Draft, held: Held, clash: Clash, known: Conflict | None) -> None:
    """What is on the stage is never retired by a rule, and retires nothing."""
    if known:
        draft.journal.conflicts.append(known.id)
        return
    a, b = sorted((held.item, clash.rival.item), key=stage.strength, reverse=True)
    conflicts.found(draft, a, b, None, detection=clash.detection, score=clash.score, reason=clash.reason)


def _settle(draft: Draft, held: Held, word: Word | None, clash: Clash, known: Conflict | None) -> None:
    def decide(word: Word | None) -> Ruling:
        new, old = (Side(each.item, each.testimony) for each in (held, clash.rival))
        return supersession.rule(new, old, word, certain=clash.certain)

    ruling = decide(word)
    if word and ruling.outcome == Outcome.AUTHOR_UPDATE:
        loser = draft.held[ruling.loser.id]
        recanted = [each for each in loser.testimony if each.source == word.source]
        if len(recanted) < len(loser.testimony):
            # One source has changed its mind. The claim now stands on its others.
            testimony.withdraw(draft, loser, recanted, recanted=True)
            ruling = decide(None)

    reason = f"{clash.reason} {ruling.reason}"
    facts = {"detection": clash.detection, "score": clash.score, "reason": reason, "outcome": ruling.outcome}
    conflicts.found(draft, ruling.winner, ruling.loser, known, **facts)
    if ruling.outcome == Outcome.EXCEPTION:
        draft.update(held, scoped=held.item.layer == Layer.WISDOM)
    elif ruling.outcome:
        supersede(draft, draft.held[ruling.winner.id], draft.held[ruling.loser.id], ruling.outcome)


def supersede(draft: Draft, newer: Held, older: Held, reason: Outcome) -> None:
    """A claim that gives way to a later value only ends. Anything else is retired."""
    invariants.check_supersession(newer.item, older.item, reason)
    if older.item.superseded_by:
        draft.unlink("SUPERSEDES", draft.uid(older.item.superseded_by), draft.uid(older.id))
    draft.link("SUPERSEDES", draft.uid(newer.id), draft.uid(older.id), reason=reason.value)
    if reason == Outcome.EVIDENCE_SHIFT and older.item.layer == Layer.KNOWLEDGE:
        _pin_start(draft, newer)
        draft.update(older, valid_to=begins(newer.item), superseded_by=newer.id)
        if ends(older.item) <= draft.at:
            lapse(draft, older)
    else:
        draft.update(older, retired_at=draft.at, superseded_by=newer.id)
        lapse(draft, older)


def lapse(draft: Draft, held: Held) -> None:
    """The claim's successor has taken over."""
    assert held.item.superseded_by
    draft.load([held.item.superseded_by])
    if held.item.status == Status.ACTIVE:
        draft.update(held, status=Status.SUPERSEDED)
        draft.journal.superseded.append(held.id)
        cascade.fall(draft, held, draft.held[held.item.superseded_by].item)
    elif held.item.retired_at:
        cascade.close_disputes(draft, held)


def _pin_start(draft: Draft, held: Held) -> None:
    """An undated claim holds for all time, until it is known to follow another value."""
    if held.item.valid_from is None and held.item.at < ends(held.item):
        draft.update(held, valid_from=held.item.at)
