"""Thorough recall: a reranker reads the best matches, and names lead on from them. See docs/ranking.md."""

from collections.abc import Mapping, Sequence

from doxa.language.excerpts import ending, excerpt
from doxa.language.lexicon import HasLexicon
from doxa.language.protocols import Embedder, Reranker
from doxa.language.terms import keywords
from doxa.model import deadline
from doxa.model.enums import Kind
from doxa.model.results import Item
from doxa.model.search import Match
from doxa.rules import blend
from doxa.rules.standing import Candidate
from doxa.services.hops import Hops
from doxa.services.search import Search

DEPTH = 20  # matches that the reranker reads

_WORDS = 70  # of each
_CONTEXT_WORDS = 20  # of the turn before


class Thorough:
    def __init__(
        self, reranker: Reranker, embedder: Embedder, weights: Mapping[str, float] = blend.WEIGHTS
    ) -> None:
        self._weights = weights
        self._reranker = reranker
        self._lexicon = embedder.lexicon if isinstance(embedder, HasLexicon) else None

    def rescore(
        self,
        question: str,
        search: Search,
        candidates: Sequence[Candidate],
        matches: Mapping[str, Match],
        limit: int,
    ) -> tuple[list[Candidate], dict[str, Match]]:
        """The candidates with any that hops have added, and a new match for each. `matches` is best first."""
        held = {each.item.id: each.item for each in candidates}
        items = [held[id] for id in matches if id in held]
        if not items:
            return [], {}
        read = self.read(question, search, items)
        # What was not read is taken to be no better than the worst that was.
        reranked = read + [min(read)] * (len(items) - len(read))
        genre = blend.genre_of(matches[item.id] for item in items[:DEPTH])
        alone = {
            item.id: blend.odds_of(matches[item.id].score)
            + self._weights[genre] * blend.opinion(output, genre)
            for item, output in zip(items, reranked, strict=True)
        }
        factors = {id: {**matches[id].factors} for id in alone}
        for item, output in zip(items, read, strict=False):
            factors[item.id]["reranker"] = blend.score_of(output)

        hops = Hops(question, search, self._lexicon, candidates)
        odds = dict(alone)
        for id, earned in hops.follow(alone, limit).items():
            odds[id] = max(earned, alone.get(id, earned))
            factors.setdefault(id, {})["chain"] = blend.score_of(earned)
        odds = blend.newest_ahead(odds, hops.overtaken(list(odds)))
        return (
            [hops.candidates[id] for id in odds],
            {id: Match(id, blend.score_of(odds[id]), factors[id]) for id in odds},
        )

    def read(self, question: str, search: Search, best_first: Sequence[Item]) -> list[float]:
        """The reranker's output for the first few items, each turn read after the end of the one before."""
        texts = {item.id: item.text for item in best_first}
        before = {item.id: id for item in best_first[:DEPTH] if (id := search.previous(item.id))}
        if missing := [id for id in before.values() if id not in texts]:
            texts |= {each.item.id: each.item.text for each in search.check(missing)}
        asked = set(keywords(question))
        passages = []
        for item in best_first[:DEPTH]:
            context = ending(texts.get(before.get(item.id, ""), ""), _CONTEXT_WORDS)
            speaker = f"{item.speaker}:" if item.speaker and item.kind == Kind.UTTERANCE else ""
            passages.append(" ".join(filter(None, (context, speaker, excerpt(item.text, asked, _WORDS)))))
        deadline.remaining()
        return self._reranker.score(question, passages)
