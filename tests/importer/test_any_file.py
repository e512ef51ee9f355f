"""Whatever a file holds, it is imported or refused with a reason."""

import copy
import gzip
import io
import json
import zipfile

import pytest
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st

import doxa
from doxa.importer import import_paths, reading
from tests.behaviour.helpers import decide, local
from tests.importer import samples

TEXTS = {
    "record.md": samples.madr(),
    "0002-record.md": samples.nygard(2, "MySQL", "Superseded by [3](0003-record.md)"),
    "note.txt": "# Notes\n\nThe gate is red.\n",
    "rows.csv": 'subject,predicate,object,valid_from,confidence\napi,version,"1,5",2024-03-02,0.5\n',
}
TREES = {
    "conversations.json": samples.chatgpt(),
    "claude.json": [
        {
            "uuid": "c",
            "chat_messages": [{"uuid": "m", "sender": "human", "text": "Hi.", "created_at": "2024-03-02"}],
        }
    ],
    "mem0.json": {"results": [{"id": "m", "memory": "Likes tea", "user_id": "ana", "metadata": {"a": 1}}]},
    "memory.json": [{"type": "entity", "name": "Ana", "entityType": "person", "observations": ["Likes tea"]}],
    "rows.json": [
        {"text": "The gate is red.", "at": "2024-03-02", "tags": ["a"], "scope": {"user_id": "ana"}}
    ],
}
WORDS = st.sampled_from(
    ["", " ", "a", "root", "/a", "\x00", "\ud800", "9999-99-99", "---\n", "x" * 300, "'\"{["]
)
VALUES = st.recursive(
    st.none() | st.booleans() | st.integers() | st.floats() | WORDS,
    lambda inner: st.lists(inner, max_size=2) | st.dictionaries(WORDS, inner, max_size=2),
    max_leaves=3,
)


def seeded(examples):
    return settings(
        max_examples=examples,
        derandomize=True,
        database=None,
        deadline=None,
        suppress_health_check=list(HealthCheck),
    )


def _places(tree):
    for key in tree if isinstance(tree, dict) else range(len(tree)) if isinstance(tree, list) else ():
        yield tree, key
        yield from _places(tree[key])


@st.composite
def altered(draw, tree):
    """With a value or two swapped for any others."""
    tree = copy.deepcopy(tree)
    for _ in range(draw(st.integers(1, 2))):
        holder, key = draw(st.sampled_from(list(_places(tree))))
        holder[key] = draw(VALUES)
    return tree


@st.composite
def damaged(draw, content):
    """With a stretch swapped for any bytes."""
    start = draw(st.integers(0, len(content)))
    patch = draw(st.binary(max_size=8) | WORDS.map(lambda word: word.encode(errors="surrogatepass")))
    return content[:start] + patch + content[start + draw(st.sampled_from([0, 1, 5, len(content)])) :]


def _zipped():
    with zipfile.ZipFile(buffer := io.BytesIO(), "w", zipfile.ZIP_DEFLATED) as archive:
        archive.writestr(zipfile.ZipInfo("conversations.json"), json.dumps(samples.chatgpt()))
    return buffer.getvalue()


CLEAN = {name: text.encode() for name, text in TEXTS.items()} | {"export.zip": _zipped()}
CLEAN |= {name: json.dumps(tree).encode() for name, tree in TREES.items()}
FILES = st.one_of(
    *(st.tuples(st.just(name), damaged(content)) for name, content in CLEAN.items()),
    *(st.tuples(st.just(name), altered(tree).map(json.dumps)) for name, tree in TREES.items()),
    st.tuples(st.sampled_from(list(CLEAN)), st.binary()),
)


@pytest.mark.parametrize("name", CLEAN)
def test_the_samples_are_sound(kb, save, name):
    report = import_paths(kb, save(name, CLEAN[name]), dry_run=True)
    assert (report.failures, bool(report.stored)) == ([], True)


@seeded(1_500)
@given(FILES)
def test_no_file_makes_a_reader_fail(save, file):
    for entry in reading.read(save(*file), named=True, order=None):
        assert not isinstance(entry, reading.Skip) or entry.reason.endswith(".")


@seeded(60)
@given(FILES)
def test_no_file_makes_an_import_fail(kb, save, file):
    report = import_paths(kb, save(*file), wait=False)
    assert not [each for each in report.failures if "log has the details" in each.reason]


def _refused_or_stored(call, *arguments, **options):
    try:
        call(*arguments, **options)
    except doxa.DoxaError as error:
        assert isinstance(error, doxa.InvalidArgument | doxa.FailedPrecondition), error


def test_no_exported_project_makes_the_service_fail(service, kb):
    first = local(kb, "/a", "One")
    local(kb, "/a", "Two", depends_on="/b")
    decide(kb, "/a", "Three", assertion_ids=first.id)
    kb.create_variants("/a", "Which", {"x": "X", "y": "Y"})

    @seeded(60)
    @given(altered(json.loads(kb.export_project())))
    def check(document):
        with service.client() as other:
            _refused_or_stored(other.import_project, json.dumps(document))

    check()


def test_no_backup_makes_the_service_fail(kb, save):
    kb.claim("The gate is red.")
    kb.backup(file := save("backup.gz", b""))
    whole = file.read_bytes()
    text = gzip.decompress(whole)
    start, rest = text[: (cut := text.index(b'{"node"'))], text[cut:]

    @seeded(60)
    @given(damaged(whole) | damaged(rest).map(lambda lines: gzip.compress(start + lines)))
    def check(content):
        _refused_or_stored(kb.restore, save("backup.gz", content), beside=True)

    check()
