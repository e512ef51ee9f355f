"""What users of other memories have met when a store or a model failed."""

import pytest

import doxa
from doxa.language.embedder import LocalEmbedder
from doxa.store.index.qdrant import QdrantIndex
from tests.behaviour.helpers import ids, sound
from tests.service import Service, new_project


def down(*_):
    raise doxa.Unavailable("It is away.")


def stop_index(patch):
    for name in ("cursor", "apply", "forget", "nearest", "matching"):
        patch.setattr(QdrantIndex, name, down)


def stop_embedder(patch):
    patch.setattr(LocalEmbedder, "embed", down)


@pytest.mark.parametrize("stop", [stop_index, stop_embedder])
def test_what_is_acknowledged_in_an_outage_outlives_a_restart(new_settings, monkeypatch, stop):
    settings, project = new_settings(), new_project()
    rows = [{"text": f"Crate {n} is blue.", "extract": False} for n in range(6)]
    with Service(settings) as first:
        kb = first.client(project)
        written = kb.remember_many(rows[:3])
        kb.settle()
        stop(monkeypatch)
        written += kb.remember_many(rows[3:])
        assert [kb.get(each.id).text for each in written] == [row["text"] for row in rows]
        assert kb.health().unindexed >= 3
    monkeypatch.undo()
    with Service(settings) as second:
        kb = second.client(project)
        hits = kb.recall("Which crates are blue?")
        assert (sorted(ids(hits)), hits.degraded) == (sorted(ids(written)), [])
        sound(kb)


def test_an_erasure_made_while_the_index_is_away_reaches_it(service, kb, monkeypatch):
    secret, kept = kb.remember_many(
        {"text": f"The {each} code is 4417.", "extract": False} for each in ("safe", "gate")
    )
    kb.settle()
    with monkeypatch.context() as patch:
        stop_index(patch)
        assert kb.erase(secret.id).complete
        assert ids(kb.recall("safe code")) == [kept.id]
    assert ids(kb.recall("safe code", history=True)) == [kept.id]
    assert service.parts.doctor.index.until(kb.project, secret.id) is None
    sound(kb)


@pytest.mark.long
def test_another_model_of_the_same_size_is_refused_until_the_index_is_rebuilt(new_settings, monkeypatch):
    settings, project = new_settings(), new_project()
    with Service(settings) as first:
        kb = first.client(project)
        written = kb.claim("The mirror is in Oslo.")
        kb.settle()
    create = LocalEmbedder.__init__

    def renamed(self, *arguments):
        create(self, *arguments)
        self.name = "other/model"

    monkeypatch.setattr(LocalEmbedder, "__init__", renamed)
    with (
        pytest.raises(doxa.FailedPrecondition, match=r"all-MiniLM-L6-v2.*other/model.*`doxa reindex`"),
        Service(settings),
    ):
        pass
    settings.reindex_file.touch()
    with Service(settings) as second:
        assert ids(second.client(project).recall("Where is the mirror?")) == [written.id]
