"""A first look at the data: how much there is, of what domain, and what to look for in it."""

import random
import re
from collections.abc import Iterable, Sequence

from pydantic import BaseModel

from doxa.inquiry import answers, prompts
from doxa.inquiry.asking import Asker
from doxa.inquiry.corpus import Piece
from doxa.inquiry.prompts import Prompter
from doxa.model.inquiry_requests import Channel, Lens

# The first domain is taken whose signs show in at least this share of the sample.
_SHARE = 0.4
_SIGNS = {
    "code": r"(?m)^\s*(?:def |class |import |from \S+ import|func |fn |function |package |#include)|[;{}]$",
    "conversations": r"(?m)^(?:\[?[\d:/ -]{5,}\]? )?(?i:user|assistant|human|agent|customer|q|a): ",
    "finance": r"(?i)\b(?:ticker|ohlc|dividends?|ebitda|adj close|nasdaq|revenue|open,high,low)\b",
    "papers": r"(?i)\bet al\.|\bdoi\b|\barxiv\b|\bwe (?:propose|show|find)\b|\bp ?[<=] ?0?\.\d|\[\d+\]",
    "technical": r"(?i)```|\b(?:api|architecture|config\w*|database|deploy\w*|server|repository|markdown"
    r"|options?|trade-?offs?)\b",
}


class Profile(BaseModel):
    items: int
    characters: int
    domain: str
    sample: list[str]


def profile(pieces: Iterable[Piece], seed: int) -> Profile:
    """It holds no more than its sample at a time."""
    chance, kept, count, characters = random.Random(seed), list[Piece](), 0, 0
    for count, piece in enumerate(pieces, 1):
        characters += len(piece.text)
        if count <= 10:
            kept.append(piece)
        elif (place := chance.randrange(count)) < 10:
            kept[place] = piece
    sample = chance.sample(kept, min(max(round(0.3 * count), 2), len(kept)))
    return Profile(
        items=count, characters=characters, domain=_domain(kept), sample=[each.text for each in sample]
    )


def _domain(pieces: Sequence[Piece]) -> str:
    def shows(domain: str, piece: Piece) -> bool:
        spoken = domain == "conversations" and piece.item.speaker is not None
        return spoken or re.search(_SIGNS[domain], f"{piece.label}\n{piece.text}") is not None

    return next(
        (name for name in _SIGNS if sum(shows(name, each) for each in pieces) >= _SHARE * len(pieces)),
        "general",
    )


def bootstrap(asker: Asker, prompter: Prompter, data: Profile, earlier: Sequence[Lens]) -> Lens:
    """If the model fails, the domain's channels are the lens."""
    channels = prompts.channels(data.domain)
    question = prompter.question(
        "lens",
        answers.LensAnswer,
        domain=data.domain,
        channels=[each.name for each in channels],
        earlier_lenses=[each.focus_questions for each in earlier[-3:]],
        sample=[each[: asker.room // len(data.sample)] for each in data.sample],
    )
    if (found := asker.one(question)) is None:
        return Lens(channels=channels)
    lists = {
        name: [line[:400] for line in lines[:10]]
        for name, lines in found
        if isinstance(lines, list) and name != "more_channels"
    }
    channels += (Channel(name=each.name, priority=each.priority) for each in found.more_channels[:2])
    return Lens(
        description=found.description, content_type=found.content_type[:400], channels=channels, **lists
    )
