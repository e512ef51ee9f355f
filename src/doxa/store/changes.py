"""The change log: one entry for each write, which also answers a retry and feeds the index."""

import json
from typing import Any, NamedTuple

from doxa.model.caller import authenticated
from doxa.model.enums import AnchorStatus, Duty, Kind
from doxa.model.results import Similar, Written
from doxa.model.scope import Scope, pairs_of, scope_digest, sees
from doxa.model.search import OPEN, Form, Lifetime, Searchable
from doxa.model.time import to_micros
from doxa.store import checkpoints, events, queue, rows
from doxa.store.database import Row
from doxa.store.draft import Draft
from doxa.store.journal import Subject
from doxa.store.snapshot import Reader

_PLAIN = (
    *("id", "revision", "status", "health", "superseded", "affected", "empty_paths"),
    *("state", "importance", "confidence"),
)
_SELDOM = {
    *("affected_health", "affected_depths", "decisions", "winners", "created", "payloads", "notes"),
    *("belief_action", "anchor_status", "promoted"),
}
_OF_ITEM = ("status", "health", "state", "importance", "confidence")
UNINDEXED = (Kind.DOCUMENT, Kind.WORKING_HYPOTHESIS)


def record(draft: Draft, subject: Subject, viewer: Scope, **entry: str | None) -> Written:
    """End a write. Its reply names only what `viewer` can see."""
    journal, told = draft.journal, events.store(draft)
    written = _reply(draft, subject, viewer, checkpoints.anchor_status(draft, entry["verb"]))
    # Text stays out of the log: a retry finds it again from these ids.
    further: dict[str, Any] = written.model_dump(mode="json", include=_SELDOM, exclude_defaults=True)
    if journal.warnings:
        further["warnings"] = [[each.id, each.similarity_score] for each in journal.warnings]
    if told:
        further["told"] = told
    touched, scope = (
        journal.touched.union(step.item.id for step in journal.steps),
        scope_digest(subject.scope),
    )
    change: Row = {
        **entry,
        **rows.properties(written, _PLAIN),
        "further": json.dumps(further, separators=(",", ":")) if further else None,
        "at": to_micros(draft.at),
        "conflicts": [conflict.id for conflict in written.conflicts],
        "added": journal.added,
        "redated": list(journal.redated),
        "reformed": journal.reformed or None,
        "touched": list(touched.difference(journal.added, written.affected)) or None,
        "erased": journal.erased if entry["verb"] == checkpoints.ERASURE else None,
        "about": draft.uid(subject.id if subject.item or subject.id in draft.conflicts else scope),
        "kind": subject.item and subject.item.kind.value,
        "voice": journal.voice,
        "token": authenticated.get(),
        "actor": draft.actor.value,
        "scope": scope,
        "pairs": list(pairs_of(subject.scope)),
        "previous_hash": draft.hash,
    }
    payload = checkpoints.payload(draft, change, written, subject.item)
    draft.hash = change["hash"] = checkpoints.hash_of(payload)
    if written.anchor_status == AnchorStatus.PENDING:
        change["anchoring"] = draft.uid(AnchorStatus.PENDING)
        queue.enqueue(draft, Duty.ANCHOR, str(draft.revision), {})
    draft.put_change(change, payload)
    if key_digest := entry.get("key_digest"):
        draft.used_keys[key_digest] = change
    return written.model_copy(update={"checkpoint": draft.hash})


def unchanged(draft: Draft, subject: Subject) -> Written:
    """The reply to a write that found nothing to change."""
    draft.retreat()
    return _reply(draft, subject, subject.scope, AnchorStatus.LOCAL)


def _reply(draft: Draft, subject: Subject, viewer: Scope, anchor_status: AnchorStatus) -> Written:
    journal, pairs, added = draft.journal, set(pairs_of(viewer)), set(draft.journal.added)
    conflicts = [draft.conflicts[id] for id in dict.fromkeys(journal.conflicts)]
    steps = [
        each for each in journal.steps if pairs.issuperset(each.item.pairs) and each.item.id not in added
    ]
    return Written(
        id=subject.id,
        revision=draft.revision,
        anchor_status=anchor_status,
        promoted=journal.promoted,
        belief_action=journal.belief_action,
        **{name: getattr(subject.item, name) for name in _OF_ITEM if subject.item},
        conflicts=[conflict for conflict in conflicts if sees(viewer, conflict.scope)],
        superseded=[id for id in journal.superseded if id != subject.id],
        affected=[each.item.id for each in steps],
        affected_health=[each.item.health for each in steps],
        affected_depths=[each.depth for each in steps],
        empty_paths=journal.empty_paths,
        decisions=journal.decisions,
        winners=[handover for scope, handover in journal.winners if scope == viewer],
        created=journal.created,
        warnings=journal.warnings,
        payloads=journal.payloads,
        notes=journal.notes,
        detail=journal.told.detail if journal.told else {},
    )


def replay(draft: Draft, change: Row) -> Written:
    """The reply that this change gave when it was made."""
    ids, further = change["conflicts"], json.loads(change.get("further") or "{}")
    found = draft.rows("conflicts/get", ids=ids, revision=change["revision"]) if ids else []
    conflicts = {conflict.id: conflict for conflict in map(rows.conflict_from, found)}
    scores = dict(further.pop("warnings", ()))
    draft.load(scores)
    similar = [draft.held[id].item for id in scores if id in draft.held]
    further["warnings"] = [
        Similar(id=each.id, path=each.path or "", text=each.text, similarity_score=scores[each.id])
        for each in similar
    ]
    if told := further.pop("told", None):
        further["detail"] = events.detail_of(draft, *told)
    further["conflicts"] = [conflicts[id] for id in ids if id in conflicts]
    return Written.model_validate(change | further | {"checkpoint": change.get("hash")})


class News(NamedTuple):
    added: list[Searchable]
    lifetimes: dict[str, Lifetime]  # of older items
    erased: list[str]
    more: bool


def since(reader: Reader, cursor: int, skip: int, limit: int) -> News:
    """One page of what the index must learn from the revisions after `cursor`."""
    added, lifetimes = [], {}
    found = reader.rows("index/changes", cursor=cursor, skip=skip, limit=limit)
    for row in filter(lambda row: row["listed"], found):
        # The state's own revision may be later than the change of dates, which only admits more hits.
        until = row["changed"] if row["retired"] else OPEN
        lifetime = Lifetime(row["since"], until, row["valid_from"], row["valid_to"], row["changed"])
        if row["item"] and row["item"]["kind"] in UNINDEXED:
            continue
        if row["item"]:
            added.append(_searchable(row, lifetime))
        else:
            lifetimes[row["id"]] = lifetime
    return News(added, lifetimes, [row["id"] for row in found if row["erased"]], len(found) == limit)


def _searchable(row: Row, lifetime: Lifetime) -> Searchable:
    id, item, text = row["id"], row["item"], row["item"]["text"]
    if item["kind"] == Kind.UTTERANCE:
        form = Form.TURN
    elif item["path"]:
        form = Form.DECISION if item["constraint_of"] else Form(item["kind"])
        variants = json.loads(item["variant_set"])["variants"] if item["variant_set"] else ()
        text = " ".join([item["path"], text, *(variant["content"] for variant in variants)])
    elif item["kind"] == Kind.PASSAGE:
        form, heading = Form.PASSAGE, json.loads(item["place"]).get("heading")
        text = "\n".join(filter(None, (item["title"], heading, text)))
    elif item["kind"] != Kind.CLAIM:
        # An inquiry's principle is recalled, and contradicted, as a belief is.
        principle = item["origin"] and item["kind"] == Kind.PROPOSED_BELIEF
        form = Form.DIGEST if item["templated"] else Form.BELIEF if principle else Form(item["kind"])
    elif row["extracted"]:
        form = Form.EXTRACT
    else:
        form = Form.TRIPLE if item["predicate"] else Form.SENTENCE
    place = item["speaker"], item["thread"], item["position"] or 0, item["previous"]
    labels = " ".join([item["summary"] or "", *(item["tags"] or ())])
    return Searchable(id, form, text, item["scope"], item["at"], lifetime, *place, labels)
