import pytest

from tests.behaviour.conftest import queued_work_waits_for_settle  # noqa: F401
from tests.inquiry.script import TEXTS, Scripted
from tests.review.conftest import run  # noqa: F401


@pytest.fixture
def model(service, monkeypatch):
    scripted = Scripted()
    monkeypatch.setitem(vars(service.parts.runs), "_sizes", scripted.sizes())
    return scripted


@pytest.fixture
def small_chunks(service, monkeypatch):
    runs = service.parts.runs
    monkeypatch.setattr(runs, "settings", runs.settings.model_copy(update={"llm_chunk": 1_000}))


@pytest.fixture
def inquire(kb, model):
    """Over one document, with a passage for each text."""
    return lambda **options: kb.inquire(
        "Why do we fail?", **{"texts": "\n\n".join(TEXTS), "depth": "quick"} | options
    )
