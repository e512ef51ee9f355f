"""Bad input names its cause and its fix, and changes nothing, with or without the Python client."""

import random
from datetime import datetime

import grpc
import pytest
from google.protobuf.descriptor import FieldDescriptor

import doxa
from doxa.model import limits
from doxa.wire.methods import METHODS
from tests.behaviour.helpers import ids
from tests.service import new_project

MISTAKES = [
    (lambda kb: kb.remember("  "), "text is required"),
    (lambda kb: kb.remember("x" * 1_000_001), "limit of 1,000,000"),
    (lambda kb: kb.remember("bad \ud800"), "lone surrogate"),
    (lambda kb: kb.remember("x", at="last Tuesday"), "'last Tuesday' is not a time; use ISO 8601"),
    (lambda kb: kb.remember("x", at="01/02/2024"), "is not a time"),
    (lambda kb: kb.remember("x", at=1_700_000_000), "is not a time"),
    (lambda kb: kb.remember("x", at="0001-01-01T00:00+09:00"), "is not a time"),
    (lambda kb: kb.remember("x", key="k" * 257), "key is over the limit of 256"),
    (lambda kb: kb.remember("x", scope={"user_id": " "}), "'user_id' has a blank value"),
    (lambda kb: kb.remember("x", scope={"user_id": None}), "scope.user_id"),
    (lambda kb: kb.remember("x", scope={"userId": "a", "user_id": "b"}), "both read as 'user_id'"),
    (lambda kb: kb.remember("x", scope={"a=b": "c"}), "not a scope key"),
    (lambda kb: kb.remember("x", scope=dict.fromkeys("abcdefghi", "x")), "at most 8"),
    (lambda kb: kb.remember("x", scope="ana"), "scope"),
    (lambda kb: kb.remember("x", tags=[str(n) for n in range(257)]), "at most 256"),
    (lambda kb: kb.remember_many(["x"]), "Row 0: expected a dict"),
    (lambda kb: kb.remember_many({"text": "x"}), "list of dicts"),
    (lambda kb: kb.remember({"role": "user", "content": "x"}), "in a list"),
    (lambda kb: kb.claim("x", at="2999-01-01"), "cannot be in the future"),
    (lambda kb: kb.claim("x", depends_on=doxa.Written(id="x", revision=1)), "result's .id"),
    (lambda kb: kb.claim(), "text is required"),
    (lambda kb: kb.claim("x" * 10_001), "limit of 10,000"),
    (lambda kb: kb.claim("x", subject="a"), "add predicate and object"),
    (lambda kb: kb.claim("x", exclusive=True), "describe a triple"),
    (lambda kb: kb.claim("x", confidence=1.5), "confidence"),
    (lambda kb: kb.claim("x", confidence=float("nan")), "confidence"),
    (lambda kb: kb.claim("x", tier="gold"), "'authoritative', 'validated'"),
    (lambda kb: kb.claim(subject="a", predicate="uses", object="b", exclusive=True), "takes many values"),
    (lambda kb: kb.assert_at("DB/Engine type", "x"), "spell it like /db/engine_type"),
    (lambda kb: kb.assert_at("/a\n/b", "x"), "not a topic path"),
    (lambda kb: kb.assert_at("/a", "x", arc="LOCAL"), "needs falsifiable_if"),
    (lambda kb: kb.assert_at("/a", "x", arc="LOCAL", falsifiable_if=" "), "needs falsifiable_if"),
    (lambda kb: kb.assert_at("/a", "x", arc=15), "'LOCAL', 'INHERITS'"),
    (lambda kb: kb.assert_at("/a", "x", author="user"), "arc is required"),
    (lambda kb: kb.assert_at("/a", "x", depends_on="/a"), "its own path"),
    (lambda kb: kb.get("nonsense"), "not an id"),
    (lambda kb: kb.recall("x", limit=101), "limit"),
    (lambda kb: kb.recall("x", limit=0), "limit"),
    (lambda kb: kb.recall(""), "query is required"),
    (lambda kb: kb.recall("x", as_of=-1), "as_of"),
    (lambda kb: kb.recall("x", as_of=True), "as_of"),
    (lambda kb: kb.items(kind="thing"), "kind"),
    (lambda kb: doxa.Client("Not A Project"), "not a project name"),
]


@pytest.mark.parametrize(("mistake", "message"), MISTAKES, ids=[message for _, message in MISTAKES])
def test_a_mistake_is_named_and_changes_nothing(kb, mistake, message):
    with pytest.raises(doxa.InvalidArgument, match=message):
        mistake(kb)
    assert kb.settle() == 0


def test_the_earliest_and_latest_times_are_kept(kb):
    first, last = (
        datetime.fromisoformat("0001-01-01T00:00Z"),
        datetime.fromisoformat("9999-12-31T23:59:59.999999Z"),
    )
    item = kb.get(
        kb.claim("It always held.", valid_from=first, valid_to=last, at="1970-01-01", confidence=0).id
    )
    assert (item.valid_from, item.valid_to, item.at.year, item.confidence) == (first, last, 1970, 0)
    assert kb.recall("always")[0].id == item.id


@pytest.fixture
def send(service):
    """Calls the service as a client in another language would, with no checks of its own."""
    metadata = [("authorization", f"Bearer {service.endpoint.token}")]

    def call(name, message=None, **fields):
        method = METHODS[name]
        data = (
            message
            if isinstance(message, bytes)
            else (message or method.request(**fields)).SerializeToString()
        )
        try:
            list(channel.stream_stream(method.path)(iter([data]), metadata=metadata))
        except grpc.RpcError as error:
            return error.code().name, error.details()
        return "OK", ""

    with grpc.insecure_channel(service.endpoint.address) as channel:
        yield call


@pytest.mark.parametrize(
    ("name", "fields", "message"),
    [
        ("Claim", {"project": "../x", "text": "x"}, "not a project name"),
        ("Claim", {"text": "x", "tier": 99}, "tier"),
        ("Remember", {"text": "x", "at": {"seconds": 2**62}}, "outside the years"),
        ("RememberMany", {"requests": [{"text": "x"}] * 257}, "at most 256"),
        ("RememberMany", {"requests": [{"text": "x"}, {}]}, "Row 1: text is required"),
        ("ClaimMany", {"requests": [{"text": "x", "project": "other"}]}, "another project"),
        ("ListItems", {"page_token": "made-up"}, "page_token"),
        ("Resolve", {"path": "/a", "view": {"include_narrower": True}}, "name the scope"),
    ],
)
def test_the_service_checks_for_itself(kb, send, name, fields, message):
    code, details = send(name, **{"project": kb.project} | fields)
    assert (code, message in details) == ("INVALID_ARGUMENT", True), details
    assert kb.settle() == 0


def test_an_oversized_message_is_refused(kb, send):
    assert send("Remember", project=kb.project, text="x" * limits.MESSAGE)[0] == "RESOURCE_EXHAUSTED"


@pytest.mark.parametrize(
    ("name", "fields"),
    [
        ("RememberMany", {"requests": [{}] * (limits.VALUES + 1)}),
        ("RememberMany", {"requests": [{"tags": [""] * limits.VALUES}]}),
        ("ListItems", {"kind": [1] * (limits.VALUES + 1)}),
    ],
)
def test_a_message_of_countless_values_is_refused_unread(send, name, fields):
    assert send(name, **fields)[1].startswith("The message holds over 262,144 values")


def test_bytes_that_are_no_message_are_refused(send):
    chance = random.Random(1)
    for name in METHODS:
        noise = b"\x07" + chance.randbytes(chance.choice([3, 50, limits.VALUES]))
        assert send(name, noise)[0] == "INVALID_ARGUMENT", name


def test_a_large_batch_is_counted_and_stored(kb):
    rows = [{"text": "x" * 2_000, "tags": list(map(str, range(limits.ENTRIES))), "extract": False}] * 3
    assert len(kb.remember_many([*rows, {"text": "y" * limits.VALUES, "extract": False}])) == 4


REQUIRED = ("text", "query", "id", "path", "a", "b", "resolution", "rationale", "name", "variant", "since")
REQUIRED += ("session", "source", "target", "kind", "newer", "older")


def scramble(message, choose, words):
    scalars = {
        FieldDescriptor.CPPTYPE_STRING: words,
        FieldDescriptor.CPPTYPE_DOUBLE: [0.0, 0.5, 1.0, float("inf")],
        FieldDescriptor.CPPTYPE_BOOL: [True, False],
    }
    for field in message.DESCRIPTOR.fields:
        value = getattr(message, field.name)
        if field.name == "project" or (field.name not in REQUIRED and choose(range(4))):
            continue
        if field.message_type and field.message_type.GetOptions().map_entry:
            value[choose(words)] = choose(scalars[field.message_type.fields_by_name["value"].cpp_type])
        elif field.message_type:
            scramble(value.add() if field.is_repeated else value, choose, words)
        else:
            starts = {
                "id": ("clm", "ast", "cfl", "var", "cmt", "hyp", "rsn", "doc"),
                "a": "ast",
                "b": ("clm", "ast"),
                "path": "/",
            }
            starts |= dict.fromkeys(("target", "newer", "older", "evidence"), ("clm", "cmt", "doc"))
            fitting = [word for word in words if field.name in starts and word.startswith(starts[field.name])]
            scalar = choose(fitting or scalars.get(field.cpp_type, [1, 1, 2, 3, -1, 2**31 - 1]))
            scalar = scalar.encode() if field.type == field.TYPE_BYTES else scalar
            value.append(scalar) if field.is_repeated else setattr(message, field.name, scalar)


def test_no_message_makes_the_service_fail(service, send):
    project, choose = new_project(), random.Random(7).choice
    kb = service.client(project)
    written = [kb.claim("A fact to name."), kb.create_variants("/a", "a", {"a": "x", "b": "y"})]
    written += [kb.assert_at("/a", text, falsifiable_if="z") for text in "vwxyz"]
    written += [
        kb.commit("A stance."),
        kb.ingest("A page."),
        kb.reason("So.", session="a"),
        kb.hypothesize("Eh?", session="a"),
    ]
    known = ids([*written, *kb.conflicts()])
    words = [
        "a",
        "b",
        "/a",
        "/b",
        *known,
        "",
        "1 km",
        "0.0.0",
        "1.1.1",
        "\x00",
        "😀",
        "'\"\\",
        "9" * 30,
        "1 degC",
    ]
    codes = set()
    for _ in range(700):
        name = choose([name for name in METHODS if name not in ("Watch", "Backup", "Check")])
        message = METHODS[name].request()
        if "project" in message.DESCRIPTOR.fields_by_name:
            message.project = project
        scramble(message, choose, words)
        code, details = send(name, message)
        assert code in ("OK", "INVALID_ARGUMENT", "NOT_FOUND", "FAILED_PRECONDITION", "PERMISSION_DENIED"), (
            message,
            details,
        )
        codes.add(code)
    assert {"OK", "INVALID_ARGUMENT"} <= codes
