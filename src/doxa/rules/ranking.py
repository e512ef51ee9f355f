"""Scores candidates for a question: a weighted sum of signals, each from 0 to 1. See docs/ranking.md."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import NDArray

from doxa.model.period import Period
from doxa.rules.cards import Cards, Trait
from doxa.rules.threads import Threads

Column = NDArray[Any]  # a value for each candidate

# Log odds, as printed by training/ranker/fit.py.
WEIGHTS = {
    "meaning": 2.3,
    "keywords": 1.0,
    "words": 0.6,
    "words_nearby": 3.4,
    "words_around": 2.6,
    "meaning_around": 1.5,
    "keywords_around": 1.0,
    "answers": 2.5,
    "reply": 1.1,
    "speaker": 2.4,
    "date_said": 4.0,
    "date_mentioned": 2.2,
    "tells_time": 2.3,
    "tells_name": 1.6,
    "length": 0.9,
    "asks": -0.4,
    "personal": 0.4,
    "opens": 1.2,
    "statement": 2.6,
}
# They turn log odds into a score: an item at the centre gets 0.5.
_CENTRE = 12.0
_SPREAD = 3.0

_DAY = 86_400_000_000
_YEAR_DAYS = 365.2425
# Turns with one speaker or none may be a story, or notes that have nothing to do with each other.
_MONOLOGUE = 0.75
_ON_TOPIC = 0.3  # a cosine
_AMPLE = 60  # terms; a turn gains nothing by being longer
_LONG = 200  # terms; the embedder reads no further


@dataclass(frozen=True, slots=True)
class Clues:
    """What is known of a question, and of how each candidate compares with it."""

    meaning: Column  # cosine
    keywords: Column  # BM25
    words: NDArray[np.float32]  # a row for each token of the question: its best cosine in each candidate
    speaker: Column  # whether the candidate is by or about a speaker whom the question names
    dialogue: Column  # whether it is a turn in an exchange between speakers
    period: Period | None
    asks_time: bool
    asks_name: bool


def signals(cards: Cards, clues: Clues) -> dict[str, Column]:
    """For cards in order of slot."""
    length = cards.rows["length"]
    meaning = clues.meaning.clip(0, 1)
    keywords = clues.keywords / (clues.keywords.max() or 1.0)
    # Keywords stand in for what the embedder cannot read: an unknown script, or the end of a long text.
    by_word = clues.words if len(clues.words) else keywords[None]
    by_word = np.maximum(by_word, keywords * (length > _LONG)).clip(0, 1)
    words = by_word.mean(0)

    threads = Threads(cards)
    dialogue = clues.dialogue
    asks = cards.have(Trait.ASKS)
    trust = np.where(dialogue, 1.0, _MONOLOGUE)

    def in_context(alone: Column, together: Column) -> Column:
        return alone + trust * (together - alone)  # type: ignore[no-any-return]

    answers = threads.beside(meaning * asks, -1)
    # Having the right shape counts only for an item that is on the subject.
    on_topic = np.minimum(np.maximum(meaning, answers) / _ON_TOPIC, 1)
    said = mentioned = np.zeros(len(length))
    if clues.period:
        said = nearness(cards, clues.period)
        mentioned = _mentions(cards, clues.period)

    return {
        "meaning": meaning,
        "keywords": keywords,
        "words": words,
        "words_nearby": in_context(words, threads.best(by_word, 2, 1).mean(0)),
        "words_around": in_context(words, threads.best(by_word, 6, 4).mean(0)),
        "meaning_around": in_context(meaning, threads.best(meaning, 12, 12)),
        "keywords_around": in_context(keywords, threads.best(keywords, 12, 12)),
        "answers": trust * answers,
        "reply": dialogue * threads.beside(meaning, 1),
        "speaker": clues.speaker,
        "date_said": said,
        "date_mentioned": mentioned,
        "tells_time": on_topic * (cards.have(Trait.TELLS_TIME) & clues.asks_time),
        "tells_name": on_topic * (cards.have(Trait.TELLS_NAME) & clues.asks_name),
        "length": dialogue * np.minimum(np.log1p(length) / np.log1p(_AMPLE), 1),
        "asks": dialogue & asks,
        "personal": dialogue & cards.have(Trait.PERSONAL),
        "opens": on_topic * (dialogue & cards.have(Trait.OPENS)),
        "statement": ~dialogue,
    }


def scores(signals: Mapping[str, Column]) -> Column:
    odds = np.array(list(WEIGHTS.values())) @ np.array([signals[name] for name in WEIGHTS])
    # Rounded, so that equal items tie whatever their place in the arrays.
    return (1 / (1 + np.exp((_CENTRE - odds) / _SPREAD))).round(5)  # type: ignore[no-any-return]


def nearness(cards: Cards, period: Period) -> Column:
    """1 for what was said in the period. Things are told for some days after they happen, seldom before."""
    since = cards.rows["at"] / _DAY - np.datetime64(period.first).astype(np.int64)
    if period.yearly:
        since = (since + 30) % _YEAR_DAYS - 30
    return np.exp(np.minimum(since, 0) / 2 - np.maximum(since - period.days, 0) / 7)  # type: ignore[no-any-return]


def _mentions(cards: Cards, period: Period) -> Column:
    """Whether the span of years that each text names meets the period."""
    first, last = cards.rows["years"].T
    return (first <= period.last.year) & (last >= period.first.year) & (not period.yearly)  # type: ignore[no-any-return]
