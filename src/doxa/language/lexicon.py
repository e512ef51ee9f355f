"""The embedder's vocabulary, with a vector for each token, for matching a question word by word."""

from pathlib import Path
from typing import Protocol, runtime_checkable

import numpy as np
from numpy.typing import NDArray
from threadpoolctl import threadpool_limits
from tokenizers import Tokenizer

from doxa.language.runtime import LEXICON_FILE, damaged
from doxa.language.terms import FUNCTION_WORDS

Tokens = NDArray[np.uint32]

_MAX_CHARACTERS = 2048  # about as much as the embedder reads


class Lexicon:
    def __init__(self, folder: Path, tokenizer: Tokenizer) -> None:
        try:
            self._vectors: NDArray[np.int8] = np.load(folder / LEXICON_FILE)
        except (OSError, ValueError, EOFError) as error:
            raise damaged(folder) from error
        # The products here are too small to share out, and BLAS threads spin long after each one.
        threadpool_limits(1, "blas")
        self._tokenizer = tokenizer
        self._empty = frozenset(tokenizer.get_added_tokens_decoder()) | {
            id for token, id in tokenizer.get_vocab().items() if _says_nothing(token.lstrip("▁Ġ").lower())
        }

    def tokens(self, text: str) -> Tokens:
        """The distinct tokens that carry meaning, sorted, so that the text cannot be read back from them."""
        ids = self._tokenizer.encode(text[:_MAX_CHARACTERS].encode(errors="replace").decode()).ids
        return np.array(sorted(set(ids) - self._empty), np.uint32)

    def best_matches(self, asked: Tokens, held: Tokens, counts: NDArray[np.int64]) -> NDArray[np.float32]:
        """The best cosine of each asked token (rows) in each text (columns).

        `held` has the tokens of the texts end to end, and `counts` says how many belong to each.
        """
        best = np.zeros((len(asked), len(counts)), np.float32)
        if len(asked) and len(held):
            distinct, places = np.unique(held, return_inverse=True)
            rows, columns = (self._vectors.take(ids, axis=0).astype(np.float32) for ids in (asked, distinct))
            cosines = ((rows / np.float32(127**2)) @ columns.T).take(places, axis=1)
            some = counts > 0
            best[:, some] = np.maximum.reduceat(cosines, (counts.cumsum() - counts)[some], axis=1)
        return best


@runtime_checkable
class HasLexicon(Protocol):
    """An embedder whose vocabulary is at hand."""

    lexicon: Lexicon


def _says_nothing(token: str) -> bool:
    return (
        token in FUNCTION_WORDS
        or token in {"s", "t", "m", "d", "re", "ve", "ll"}
        or not any(map(str.isalnum, token))
    )
