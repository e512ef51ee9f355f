import uuid
from collections import Counter
from contextlib import closing
from datetime import UTC, datetime

import pytest

from doxa.language.embedder import load_embedder
from doxa.model.search import Form, Lifetime, Searchable, Where
from doxa.model.time import to_micros, to_utc
from doxa.services.finder import LAYOUT, Finder
from doxa.settings import Settings
from doxa.store.index import open_index

NOW = datetime(2026, 3, 18, 12, tzinfo=UTC)


class Project:
    """Items in a real index, each written in a revision of its own."""

    def __init__(self, index, finder):
        self.index, self.finder, self.name = index, finder, uuid.uuid4().hex
        self.items = {}
        self._lengths = Counter()

    def claim(self, *texts, at=NOW):
        for text in texts:
            self._add(Form.SENTENCE, text, at)

    def say(self, *turns, session="", at=NOW):
        """Each turn is a text, or a speaker and a text."""
        for turn in turns:
            speaker, text = (None, turn) if isinstance(turn, str) else turn
            self._add(Form.TURN, text, at, speaker=speaker, thread=session, position=self._lengths[session])
            self._lengths[session] += 1

    def matches(self, question, limit=10, revision=None):
        where = Where(self.name, None, revision or len(self.items))
        return self.finder.matches(question, where, limit, now=NOW)

    def ask(self, question, **options):
        return [self.items[match.id].text for match in self.matches(question, **options)]

    def _add(self, form, text, at, **more):
        revision = len(self.items) + 1
        item = Searchable(
            f"i{revision:03}", form, text, "", to_micros(to_utc(at)), Lifetime(revision), **more
        )
        self.items[item.id] = item
        self.index.apply(self.name, self.finder.points([item]), {}, revision)


@pytest.fixture(scope="session")
def embedder():
    return load_embedder(Settings())


@pytest.fixture(scope="module")
def index(tmp_path_factory, embedder):
    settings = Settings(home=tmp_path_factory.mktemp("home"))
    size = embedder.dimensions
    with closing(
        open_index(settings, model=embedder.name, dimensions=size, layout=LAYOUT, store="")
    ) as opened:
        yield opened


@pytest.fixture
def project(index, embedder):
    return Project(index, Finder(index, embedder))
