"""Tokens, and the limits on calls."""

import json
import threading
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing
from itertools import count

import grpc
import pytest
from pydantic import SecretStr

import doxa
from doxa import Role
from doxa.model import limits
from doxa.model.requests import Write
from doxa.server import access
from doxa.server.listener import listening
from doxa.server.routes import routes
from doxa.services.writer import Writer
from doxa.wire.methods import METHODS
from tests.behaviour.helpers import decide
from tests.service import new_project

ANA, BO = {"user_id": "ana"}, {"user_id": "bo"}


@pytest.fixture
def holder(service, kb):
    """Makes a token for `kb`'s project, and a client that has it."""
    numbers = count()

    def make(role, patience=0, **options):
        token = kb.create_token(
            f"{kb.project}-{next(numbers)}", role=role, **{"projects": kb.project} | options
        )
        return token, service.client(kb.project, token=token.secret, patience=patience)

    return make


def test_every_call_refuses_an_unknown_token_another_projects_and_a_weak_role(service, kb, holder):
    kb.create_project()
    own = {role: holder(role)[0].secret for role in Role}
    foreign, revoked = holder("admin", projects=new_project())[0], holder("admin", projects="*")[0]
    kb.revoke_token(revoked.name)

    def status(method, secret):
        named = {"project": kb.project} if "project" in method.request.DESCRIPTOR.fields_by_name else {}
        message = method.request(**named).SerializeToString()
        metadata = [("authorization", f"Bearer {secret}")] if secret else []
        call = channel.stream_stream(method.path)(iter([message]), metadata=metadata)
        try:
            next(call)
        except grpc.RpcError as error:
            return error.code().name
        call.cancel()
        return "OK"

    table = routes(service.parts)
    with grpc.insecure_channel(service.endpoint.address) as channel:
        for name, method in METHODS.items():
            assert {status(method, each) for each in (None, revoked.secret)} == {"UNAUTHENTICATED"}
            if name not in ("ListProjects", "GetHealth"):
                assert status(method, foreign.secret) == "PERMISSION_DENIED", name
            needed = access.ROLES.get(name)
            assert needed != Role.READ or not issubclass(table[name].model, Write), name
            for role, secret in own.items():
                if needed is None or not role.includes(needed):
                    assert status(method, secret) == "PERMISSION_DENIED", (name, role)
        assert status(METHODS["Settle"], own[Role.WRITE]) == "OK"
        assert status(METHODS["Settle"], "doxa_0") == "UNAUTHENTICATED"
    assert access.ROLES.keys() < METHODS.keys()


def test_a_token_is_stored_hashed_and_ends_at_once(service, kb, holder, replica):
    token, client = holder("write")
    service.client().create_project()
    client.remember("Hello.")
    assert [each.name for each in client.projects()] == [kb.project]
    assert replica.client(kb.project, token=token.secret).recall("Hello")
    assert token.secret not in json.dumps(service.cypher("MATCH (t:Token) RETURN t")) + repr(token)
    assert token.model_copy(update={"secret": None}) in kb.tokens()
    events = client.watch()
    assert kb.revoke_token(token.name).revoked_at
    with pytest.raises(doxa.Unauthenticated):
        client.recall("Hello")
    kb.remember("Not for that token.")
    with pytest.raises(doxa.Unauthenticated):
        next(events)
    with pytest.raises(doxa.FailedPrecondition, match="once had"):
        kb.create_token(token.name, projects="*")
    with pytest.raises(doxa.InvalidArgument, match="projects: there are none"):
        kb.create_token("wide open")


def test_a_change_records_its_token_whatever_the_agent_says(service, kb, holder):
    token, _ = holder("write", tier="community")
    client = service.client(kb.project, token=token.secret, agent="owner")
    claim = client.claim("The kiln burns gas.", tier="authoritative")
    assert [each.tier for each in kb.why(claim.id).sources] == ["community"]
    payload = json.loads(kb.checkpoints()[-1].payload)
    assert (payload["author"], payload["token"]) == ("owner", token.name)
    with pytest.raises(doxa.PermissionDenied, match="role review"):
        decide(client, "/a", "Yes", conflict_ids="cfl_000000000000")


def test_a_bound_token_stays_in_its_scope(kb, holder):
    shared = kb.claim(subject="shop", predicate="opens", object="nine", exclusive=True)
    his = kb.claim(subject="shop", predicate="opens", object="zq-ten", scope=BO, depends_on=shared.id)
    kb.assert_at("/plan", "zq-stay", depends_on=shared.id, arc="PAYLOADS", scope=BO)
    decide(kb, "/plan", "zq-go", scope=BO)
    kb.settle()
    kb.claim("The zq-pay is secret.", scope={"team": "hr"})
    _, ana = holder("admin", scope=ANA | {"run": "*"})

    hers, *_ = ana.claim_many([{"text": "Ana keeps bees."}])
    assert kb.get(hers.id).scope == ANA
    assert kb.get(ana.remember("Hi.", scope={"run": "1"}).id).scope == ANA | {"run": "1"}
    wide = {"scope": [{}], "include_narrower": True}
    seen = [ana.why(shared.id), ana.impact(shared.id, **wide), ana.snapshot(**wide), ana.feed(**wide)]
    seen += [ana.context("shop", **wide), ana.payloads(), ana.export_usd(), ana.links(shared.id, **wide)]
    seen += map(list, (ana.items(**wide), ana.conflicts(include_closed=True, **wide), ana.events(**wide)))
    seen += map(
        list, (ana.diff(0, **wide), ana.entities(**wide), ana.resolve_tree(), ana.recall("zq", **wide))
    )
    assert "zq-" not in repr(seen)
    assert his.id not in repr(seen)
    other = kb.claim("The sign is red.")
    for join in (ana.dispute, lambda *two: ana.link(*two, "supports")):
        with pytest.raises(doxa.PermissionDenied, match="broader scope"):
            join(shared.id, other.id)
        join(hers.id, other.id)
    for call in (ana.get, ana.why, ana.retract, ana.erase, ana.quarantine):
        with pytest.raises(doxa.NotFound):
            call(his.id)
    for call in (
        lambda: ana.items(scope=BO),
        lambda: ana.items(scope={"team": "hr"}),
        lambda: ana.retract(shared.id),
        ana.export_project,
        ana.checkpoints,
    ):
        with pytest.raises(doxa.PermissionDenied):
            call()


def test_a_token_over_its_rate_is_refused_and_a_patient_client_waits(holder):
    _, hasty = holder("read", rate=1)
    with pytest.raises(doxa.ResourceExhausted, match="1 calls a second"):
        [hasty.overview() for _ in range(50)]
    _, patient = holder("read", rate=2, patience=30)
    assert [patient.overview().revision for _ in range(4)] == [0] * 4


def test_a_busy_project_does_not_hold_up_another(service, kb, monkeypatch):
    monkeypatch.setattr(limits, "RUNNING", 1)
    monkeypatch.setattr(limits, "WAITING", 0)
    entered, go, hits = threading.Event(), threading.Event(), service.parts.recaller.hits

    def slowly(*arguments):
        entered.set()
        go.wait(60)
        return hits(*arguments)

    monkeypatch.setattr(type(service.parts.recaller), "hits", lambda _, *arguments: slowly(*arguments))
    heavy = threading.Thread(target=kb.recall, args=["anything"])
    heavy.start()
    try:
        entered.wait(60)
        with pytest.raises(doxa.ResourceExhausted, match="calls in hand"):
            kb.overview()
        assert service.client().remember("Hello.").revision == 1
    finally:
        go.set()
        heavy.join()


def test_an_issued_token_never_becomes_the_owners(service, kb, holder, new_settings):
    token, _ = holder("read")
    settings = new_settings().model_copy(update={"token": SecretStr(token.secret)})
    with (
        listening(settings, service.parts),
        doxa.Client(home=settings.home, token=token.secret) as reader,
        pytest.raises(doxa.PermissionDenied, match="role admin"),
    ):
        reader.tokens()


def test_a_bound_token_does_not_decide_for_others_what_a_predicate_takes(kb, holder):
    _, ana = holder("write", scope=ANA)
    first, second = (
        ana.claim(subject="ana", predicate="collects", object=each, exclusive=True)
        for each in ("maps", "pens")
    )
    assert second.superseded == [first.id]
    kb.define_predicate("collects", cardinality="many")
    his = kb.claim_many(
        {"subject": "bo", "predicate": "collects", "object": each, "scope": BO} for each in "xy"
    )
    assert his[1].superseded == []


def test_a_weak_token_makes_no_fact_by_agreeing_with_itself(service, kb, holder):
    token, _ = holder("write", tier="unknown")
    for agent in "abcd":
        weak = service.client(kb.project, token=token.secret, agent=agent)
        weak.reason("The vault is open.", session=agent, model=agent, confidence=0.99, to_claim=True)
        weak.trace(agent)
    weak.settle()
    assert [item.kind for item in kb.items(kind="claim")] == ["claim"]


def test_work_that_a_caller_waits_for_is_not_sealed_as_its_own(kb, holder):
    kb.remember("I live in Lyon.", speaker="Bo", scope=BO)
    assert holder("write", scope=ANA)[1].settle() > 1
    assert {json.loads(each.payload).get("token") for each in kb.checkpoints()} == {"owner", None}


def test_one_tokens_streams_leave_room_for_anothers(kb, holder, monkeypatch):
    monkeypatch.setattr(limits, "WATCHERS", 1)
    _, reader = holder("read")
    with closing(reader.watch()), closing(kb.watch()), pytest.raises(doxa.ResourceExhausted, match="streams"):
        reader.watch()


def test_reads_pass_writes_that_wait_and_a_project_holds_only_so_many_bytes(service, kb, monkeypatch):
    monkeypatch.setattr(limits, "RUNNING", 1)
    monkeypatch.setattr(limits, "HELD", 1_000)
    entered, go, write = threading.Event(), threading.Event(), Writer.write

    def slowly(*arguments):
        entered.set()
        go.wait(60)
        return write(*arguments)

    monkeypatch.setattr(Writer, "write", slowly)
    with ThreadPoolExecutor() as pool:
        waiting = pool.submit(kb.remember, "x" * 600)
        entered.wait(60)
        try:
            assert kb.overview().revision == 0
            with pytest.raises(doxa.ResourceExhausted, match="MiB in hand"):
                kb.remember("y" * 600)
        finally:
            go.set()
    assert waiting.result().revision == 1
