import pytest

import doxa
from tests.behaviour.helpers import ids, texts


def test_rows_are_stored_in_order_across_batches_and_safe_to_send_again(kb):
    rows = [{"text": f"Turn {n}", "key": f"k{n}", "session": "s"} for n in range(600)]
    written = kb.remember_many(iter(rows))
    assert [each.revision for each in written] == list(range(1, 601))
    assert texts(kb.items()) == [row["text"] for row in rows]
    assert kb.remember_many(rows) == written
    assert kb.remember_many([]) == kb.claim_many([]) == []


def test_a_batch_gives_what_single_calls_give(service):
    rows = [
        {"text": "The upload limit is 20 MB.", "key": "a"},
        {"text": "The upload limit is 50 MB.", "source": "wiki", "depends_on": "/plan"},
        {"text": "The upload limit is 20 MB.", "key": "a"},
        {"text": "The upload limit is 50 MB."},
        {"text": "The upload limit is 80 MB.", "scope": {"user_id": "ana"}},
        *(
            {"subject": "api", "predicate": "version", "object": n % 3, "source": f"s{n % 2}"}
            for n in range(8)
        ),
    ]

    def outcome(kb, written):
        place = {id: n for n, id in enumerate(ids(kb.items(include_narrower=True)))}
        replies = [
            (place[w.id], w.revision, w.status, [(place[c.a], place[c.b], c.status) for c in w.conflicts])
            for w in written
        ]
        past = [[(i.text, i.status, i.confidence) for i in kb.items(as_of=w.revision)] for w in written]
        return replies, past

    one, other = service.client(), service.client()
    assert outcome(one, one.claim_many(rows)) == outcome(other, [other.claim(**row) for row in rows])


def test_a_malformed_row_stores_nothing(kb):
    rows = [{"text": "Fine"}] * 300 + [{"text": "Typo", "speeker": "Ana"}]
    with pytest.raises(doxa.InvalidArgument, match="Row 300: speeker is not an argument here; use speaker"):
        kb.remember_many(rows)
    assert kb.items() == []


def test_a_refused_row_undoes_its_batch_and_the_error_has_what_was_stored(kb):
    rows = [{"text": f"Turn {n}", "key": f"k{n}"} for n in range(300)] + [{"text": "Other", "key": "k0"}]
    with pytest.raises(doxa.InvalidArgument, match="Row 300: The key 'k0'") as refusal:
        kb.remember_many(rows)
    assert ids(refusal.value.written) == ids(kb.items())
    assert len(refusal.value.written) == 256
