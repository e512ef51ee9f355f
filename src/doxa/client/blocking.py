"""The blocking client."""

from collections.abc import Callable, Generator
from itertools import chain
from typing import Any, Concatenate, ParamSpec, Self, TypeVar

import grpc
import tenacity

from doxa.client import (
    admin_verbs,
    inquiry_verbs,
    ledger_verbs,
    review_verbs,
    stage_verbs,
    upkeep_verbs,
    verbs,
)
from doxa.client.base import BaseClient, written_in
from doxa.client.calls import Bulk, Call, Download, Pages, Watched, as_method, saving
from doxa.client.listing import Listing
from doxa.model.inquiry import Run
from doxa.model.reports import Event
from doxa.model.results import Written
from doxa.wire.convert import decode

P = ParamSpec("P")
T = TypeVar("T")


def _call(verb: Callable[P, Call[T]]) -> Callable[Concatenate["Client", P], T]:
    def method(self: "Client", /, *args: P.args, **options: P.kwargs) -> T:
        return self._send(verb(*args, **options))

    return as_method(verb, method)


def _bulk(verb: Callable[P, Bulk]) -> Callable[Concatenate["Client", P], list[Written]]:
    return _either(verb)


def _either(verb: Callable[P, Call[Any] | Bulk]) -> Callable[Concatenate["Client", P], Any]:
    def method(self: "Client", /, *args: P.args, **options: P.kwargs) -> Any:
        call = verb(*args, **options)
        return self._send_all(call) if isinstance(call, Bulk) else self._send(call)

    return as_method(verb, method)


def _list(verb: Callable[P, Pages[T]]) -> Callable[Concatenate["Client", P], Listing[T]]:
    def method(self: "Client", /, *args: P.args, **options: P.kwargs) -> Listing[T]:
        return Listing(verb(*args, **options), self._send)

    return as_method(verb, method)


def _follow(
    verb: Callable[P, Call[list[Event]]],
) -> Callable[Concatenate["Client", P], Generator[Event, None, None]]:
    def method(self: "Client", /, *args: P.args, **options: P.kwargs) -> Generator[Event, None, None]:
        events = self._listen(verb(*args, **options))
        next(events)  # so that no write after this call is missed
        return events

    return as_method(verb, method)


def _watch(verb: Callable[P, Watched]) -> Callable[Concatenate["Client", P], Run]:
    def method(self: "Client", /, *args: P.args, **options: P.kwargs) -> Run:
        watched, run = verb(*args, **options), None
        with self._connected() as connection:
            replies = self._start(connection, watched.call)
            try:
                for reply in replies:
                    run = watched.take(decode(reply))
            finally:
                replies.cancel()
        assert run
        return run

    return as_method(verb, method)


def _save(verb: Callable[P, Download]) -> Callable[Concatenate["Client", P], None]:
    def method(self: "Client", /, *args: P.args, **options: P.kwargs) -> None:
        download = verb(*args, **options)
        with saving(download.path) as file, self._connected() as connection:
            for reply in self._start(connection, download.call):
                file.write(download.call.read(decode(reply)))

    return as_method(verb, method)


class Client(BaseClient):
    """One project of a Doxa service. It is safe to share between threads."""

    _flavour = grpc

    remember = _either(verbs.remember)
    remember_many = _bulk(verbs.remember_many)
    ingest = _call(verbs.ingest)
    claim = _call(verbs.claim)
    claim_many = _bulk(verbs.claim_many)
    retract = _call(verbs.retract)
    get = _call(verbs.get)
    why = _call(verbs.why)
    recall = _call(verbs.recall)
    context = _call(verbs.context)
    items = _list(verbs.items)
    conflicts = _list(verbs.conflicts)
    settle = _call(verbs.settle)
    predicates = _call(verbs.predicates)
    projects = _call(verbs.projects)

    assert_at = _call(stage_verbs.assert_at)
    promote = _call(stage_verbs.promote)
    falsify = _call(stage_verbs.falsify)
    dispute = _call(stage_verbs.dispute)
    resolve_conflict = _call(stage_verbs.resolve_conflict)
    create_variants = _call(stage_verbs.create_variants)
    add_evidence = _call(stage_verbs.add_evidence)
    resolve_variants = _call(stage_verbs.resolve_variants)
    decide = _call(stage_verbs.decide)
    create_project = _call(stage_verbs.create_project)
    tune = _call(stage_verbs.tune)
    probe = _call(stage_verbs.probe)
    resolve = _call(stage_verbs.resolve)
    resolve_tree = _list(stage_verbs.resolve_tree)
    conflict = _call(stage_verbs.conflict)
    payloads = _call(stage_verbs.payloads)
    overview = _call(stage_verbs.overview)
    red_team = _call(stage_verbs.red_team)
    trust = _call(stage_verbs.trust)
    impact = _call(stage_verbs.impact)
    events = _list(stage_verbs.events)
    diff = _list(stage_verbs.diff)
    export_usd = _call(stage_verbs.export_usd)
    check_usd = _call(stage_verbs.check_usd)
    export_project = _call(stage_verbs.export_project)
    import_project = _call(stage_verbs.import_project)

    commit = _call(ledger_verbs.commit)
    link = _call(ledger_verbs.link)
    links = _call(ledger_verbs.links)
    supersede = _call(ledger_verbs.supersede)
    reinstate = _call(ledger_verbs.reinstate)
    quarantine = _call(ledger_verbs.quarantine)
    release = _call(ledger_verbs.release)
    accept = _call(ledger_verbs.accept)
    reject = _call(ledger_verbs.reject)
    reason = _call(ledger_verbs.reason)
    hypothesize = _call(ledger_verbs.hypothesize)
    crystallize = _call(ledger_verbs.crystallize)
    define_entity = _call(ledger_verbs.define_entity)
    entities = _list(ledger_verbs.entities)
    define_predicate = _call(ledger_verbs.define_predicate)
    reject_predicate = _call(ledger_verbs.reject_predicate)
    define_agent = _call(ledger_verbs.define_agent)
    agents = _call(ledger_verbs.agents)
    configure = _call(ledger_verbs.configure)

    erase = _call(upkeep_verbs.erase)
    expire = _call(upkeep_verbs.expire)
    erasures = _list(upkeep_verbs.erasures)
    extract = _call(upkeep_verbs.extract)
    synthesize = _call(upkeep_verbs.synthesize)
    revise = _call(upkeep_verbs.revise)
    consensus = _call(upkeep_verbs.consensus)
    trace = _call(upkeep_verbs.trace)
    decay = _call(upkeep_verbs.decay)
    propose = _call(upkeep_verbs.propose)
    run_pass = _call(upkeep_verbs.run_pass)
    passes = _list(upkeep_verbs.passes)
    backlog = _call(upkeep_verbs.backlog)
    retry_dead = _call(upkeep_verbs.retry_dead)
    reconcile = _call(upkeep_verbs.reconcile)
    checkpoints = _list(upkeep_verbs.checkpoints)
    verify_checkpoint = _call(upkeep_verbs.verify_checkpoint)
    verify_chain = _call(upkeep_verbs.verify_chain)
    anchor_checkpoint = _call(upkeep_verbs.anchor_checkpoint)
    check = _call(upkeep_verbs.check)
    recalls = _list(upkeep_verbs.recalls)
    feed = _call(upkeep_verbs.feed)
    watch = _follow(upkeep_verbs.watch)
    stats = _call(upkeep_verbs.stats)
    snapshot = _call(upkeep_verbs.snapshot)

    picture = _call(review_verbs.picture)
    history = _call(review_verbs.history)
    holdings = _list(review_verbs.holdings)
    docket = _call(review_verbs.docket)
    reopen = _call(review_verbs.reopen)

    inquire = _watch(inquiry_verbs.inquire)
    learn = _watch(inquiry_verbs.learn)
    generations = _watch(inquiry_verbs.generations)
    optimize = _watch(inquiry_verbs.optimize)
    resume = _watch(inquiry_verbs.resume)
    run = _call(inquiry_verbs.run)
    runs = _list(inquiry_verbs.runs)
    circuit = _call(inquiry_verbs.circuit)
    roll_back_circuit = _call(inquiry_verbs.roll_back_circuit)

    create_token = _call(admin_verbs.create_token)
    tokens = _call(admin_verbs.tokens)
    revoke_token = _call(admin_verbs.revoke_token)
    health = _call(admin_verbs.health)
    backup = _save(admin_verbs.backup)
    restore = _call(admin_verbs.restore)

    def close(self) -> None:
        if connection := self._release():
            connection.channel.close()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    def _send(self, call: Call[T]) -> T:
        result: T = tenacity.Retrying(**self._retrying(call))(self._try, call, self._call_id())
        return result

    def _try(self, call: Call[T], id: str | None) -> T:
        with self._connected() as connection:
            return call.read(decode(self._start(connection, call, id)))

    def _send_all(self, bulk: Bulk) -> list[Written]:
        return tenacity.Retrying(**self._retrying(bulk))(self._try_all, bulk, self._call_id(), [])

    def _try_all(self, bulk: Bulk, id: str | None, written: list[Written]) -> list[Written]:
        with self._connected(written) as connection:
            for reply in self._stream(connection, bulk, id, len(written)):
                written += written_in(reply)
        return written

    def _listen(self, call: Call[list[Event]]) -> Generator[Any, None, None]:
        with self._connected() as connection:
            replies = self._start(connection, call)
            try:
                first = next(replies)
                yield None
                for reply in chain([first], replies):
                    yield from call.read(decode(reply))
            finally:
                replies.cancel()
