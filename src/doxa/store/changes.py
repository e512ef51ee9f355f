"""The change log: one entry for each write, which also answers a retry and feeds the index."""

from doxa.model.enums import Kind
from doxa.model.results import Written
from doxa.model.scope import Scope, sees, visible_from
from doxa.model.search import OPEN, Form, Lifetime, Searchable
from doxa.model.time import to_micros
from doxa.store import rows
from doxa.store.database import Row
from doxa.store.draft import Draft
from doxa.store.held import Held
from doxa.store.snapshot import Reader


def record(draft: Draft, subject: Held, viewer: Scope, **entry: str | None) -> Written:
    """End a write. Its reply names only what `viewer` can see."""
    journal, visible = draft.journal, visible_from(viewer)
    conflicts = [draft.conflicts[id] for id in dict.fromkeys(journal.conflicts)]
    written = Written(
        id=subject.id,
        revision=draft.revision,
        status=subject.item.status,
        health=subject.item.health,
        conflicts=[conflict for conflict in conflicts if sees(viewer, conflict.scope)],
        superseded=[id for id in journal.superseded if id != subject.id],
        affected=[
            id for id, scope in journal.affected.items() if scope in visible and id not in journal.added
        ],
        empty_paths=journal.empty_paths,
    )
    change = {
        **entry,
        **rows.properties(
            written, ["id", "revision", "status", "health", "superseded", "affected", "empty_paths"]
        ),
        "at": to_micros(draft.at),
        "conflicts": [conflict.id for conflict in written.conflicts],
        "added": journal.added,
        "redated": list(journal.redated),
        "reformed": journal.reformed or None,
    }
    draft.put("changes", draft.uid(str(draft.revision)), **change)
    if key_digest := entry.get("key_digest"):
        draft.used_keys[key_digest] = change
    return written


def replay(draft: Draft, change: Row) -> Written:
    """The reply that this change gave when it was made."""
    ids = change["conflicts"]
    found = draft.rows("conflicts/get", ids=ids, revision=change["revision"]) if ids else []
    conflicts = {conflict.id: conflict for conflict in map(rows.conflict_from, found)}
    return Written.model_validate(change | {"conflicts": [conflicts[id] for id in ids]})


def since(reader: Reader, cursor: int) -> tuple[list[Searchable], dict[str, Lifetime]]:
    """The items added after `cursor`, and the older ones whose lifetime has changed."""
    added, lifetimes = [], {}
    for row in reader.rows("index/changes", cursor=cursor):
        # The state's own revision may be later than the change of dates, which only admits more hits.
        until = row["changed"] if row["retired"] else OPEN
        lifetime = Lifetime(row["since"], until, row["valid_from"], row["valid_to"], row["changed"])
        if row["item"]:
            added.append(_searchable(row, lifetime))
        else:
            lifetimes[row["id"]] = lifetime
    return added, lifetimes


def _searchable(row: Row, lifetime: Lifetime) -> Searchable:
    id, item, text = row["id"], row["item"], row["item"]["text"]
    if item["kind"] == Kind.UTTERANCE:
        form = Form.TURN
    elif item["kind"] == Kind.ASSERTION:
        form, text = Form.ASSERTION, f"{item['path']} {text}"
    elif row["extracted"]:
        form = Form.EXTRACT
    else:
        form = Form.TRIPLE if item["predicate"] else Form.SENTENCE
    place = item["speaker"], item["thread"], item["position"] or 0, item["previous"]
    return Searchable(id, form, text, item["scope"], item["at"], lifetime, *place)
