from concurrent.futures import ThreadPoolExecutor

import numpy as np
import pytest

from doxa.language.embedder import load_embedder
from doxa.settings import Settings


@pytest.fixture(scope="module")
def embedder():
    return load_embedder(Settings())


def test_a_paraphrase_is_nearer_than_another_topic(embedder):
    cat, kitten, tax = embedder.embed(["A cat sleeps.", "The kitten is napping.", "Tax is due in April."])
    assert cat @ kitten > 0.6 > 0.2 > cat @ tax


def test_any_text_gives_a_unit_vector(embedder):
    vectors = embedder.embed(["", " ", "\ud800", "仓库", "word " * 20_000, "x" * 100_000])
    assert vectors.shape == (6, embedder.dimensions)
    assert vectors.dtype == np.float32
    assert np.linalg.norm(vectors, axis=1) == pytest.approx(1, abs=1e-4)
    assert embedder.embed([]).shape == (0, embedder.dimensions)


def test_rows_keep_their_order_across_batches(embedder):
    topics = ["rivers", "compilers", "baking", "chess", "glaciers", "taxes"]
    texts = [f"All about {topic}. " * repeats for repeats in (20, 1, 8) for topic in topics]
    alone = load_embedder(Settings())
    cosines = (embedder.embed(texts) * np.vstack([alone.embed([text]) for text in texts])).sum(1)
    assert cosines.min() > 0.97


def test_a_recent_text_gives_the_same_vector_whatever_the_caller_did_with_it(embedder):
    first = embedder.embed(["The mirror is in Oslo.", "Another text of a different length goes with it."])
    kept = first[0].copy()
    first[:] = 0
    assert np.array_equal(embedder.embed(["The mirror is in Oslo."])[0], kept)


def test_threads_can_share_it(embedder):
    texts = [f"Rack {number} is full." for number in range(24)]
    with ThreadPoolExecutor(8) as pool:
        shared = np.vstack(list(pool.map(lambda text: embedder.embed([text]), texts)))
    alone = load_embedder(Settings())
    assert np.array_equal(shared, np.vstack([alone.embed([text]) for text in texts]))


def test_the_lexicon_matches_word_by_word(embedder):
    lexicon = embedder.lexicon
    held = [lexicon.tokens(text) for text in ("my dog", "of the", "a puppy", "an invoice")]
    counts = np.array([len(tokens) for tokens in held])
    ((same, nothing, related, unrelated),) = lexicon.best_matches(
        lexicon.tokens("The dog?"), np.concatenate(held), counts
    )
    assert same > 0.97 > related > unrelated + 0.3
    assert nothing == 0
