"""Remembering what was said."""

from collections.abc import Sequence
from functools import partial

from doxa.model.caller import Caller
from doxa.model.enums import Kind
from doxa.model.requests import Remember
from doxa.model.results import Item, Written, new_id
from doxa.model.scope import scope_digest
from doxa.services.writer import Step, Writer
from doxa.store import names, queue
from doxa.store.draft import Draft
from doxa.store.held import Held


def remember(writer: Writer, caller: Caller, turns: Sequence[Remember]) -> list[Written]:
    return writer.write(caller, turns, partial(_begin, caller, turns))


def _begin(caller: Caller, turns: Sequence[Remember], draft: Draft) -> Step:
    threads = [names.lookup(draft.project, scope_digest(turn.scope), turn.session) for turn in turns]
    tails = {
        row["uid"]: (row["last"], row["length"])
        for row in draft.rows("write/threads", uids=list(set(threads)))
    }

    def step(place: int) -> Held:
        turn, thread = turns[place], threads[place]
        previous, position = tails.get(thread, (None, 0))
        item = Item(
            id=new_id("utt"),
            kind=Kind.UTTERANCE,
            revision=draft.revision,
            recorded_at=draft.at,
            **dict(turn) | {"at": turn.at or draft.at},
        )
        held = draft.add(item, thread=thread, position=position, previous=previous)
        if previous:
            draft.link("FOLLOWS", draft.uid(item.id), draft.uid(previous))
        tails[thread] = item.id, position + 1
        draft.put("threads", thread, last=item.id, length=position + 1)
        if turn.worth_extracting:
            queue.enqueue(draft, queue.EXTRACT, item.id, caller)
        return held

    return step
