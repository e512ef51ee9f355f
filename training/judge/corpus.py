"""The judge's training pairs. All were written and labelled by a language model.

Each line of `pairs/*.txt` is a group: a statement, then others after `|`, each led by a letter from `KINDS`
that says how it stands to the first. A whole group is either trained on or held out.
"""

import hashlib
import random
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path

HERE = Path(__file__).parent
CLASH, LIKELY, SAME, COMPATIBLE = "contradiction", "likely", "same", "compatible"
KINDS = {
    "v": ("another value", CLASH),
    "r": ("another value, reworded", CLASH),
    "n": ("negation or opposite", CLASH),
    "i": ("implied clash", CLASH),
    "u": ("update", CLASH),
    "l": ("usually one value", LIKELY),  # worth a flag, never a retirement
    "p": ("paraphrase", SAME),
    "s": ("another subject", COMPATIBLE),
    "a": ("another attribute", COMPATIBLE),
    "c": ("another scope", COMPATIBLE),
    "m": ("one of many values", COMPATIBLE),
    "e": ("another event", COMPATIBLE),
    "h": ("the past", COMPATIBLE),
    "q": ("not asserted", COMPATIBLE),
    "d": ("more or less detail", COMPATIBLE),
}


@dataclass(frozen=True)
class Example:
    old: str
    new: str
    code: str
    source: str
    held_out: bool
    written: bool  # as opposed to derived by this module

    @property
    def kind(self) -> str:
        return KINDS[self.code][0]

    @property
    def label(self) -> str:
        return KINDS[self.code][1]


def examples() -> list[Example]:
    found = [example for path in sorted(HERE.glob("pairs/*.txt")) for example in _groups(path)]
    found += _relations(HERE / "relations.txt")
    return list({(example.old, example.new): example for example in reversed(found)}.values())[::-1]


def _lines(path: Path) -> Iterator[list[str]]:
    for line in path.read_text("utf-8").splitlines():
        if line and not line.startswith("#"):
            yield line.split(" | ")


def _held_out(group: str) -> bool:
    return hashlib.sha256(group.encode()).digest()[0] % 7 == 0


def _groups(path: Path) -> Iterator[Example]:
    for first, *rest in _lines(path):
        others = [(entry[0], entry[2:]) for entry in rest]
        if any(entry[0] not in KINDS or entry[1] != " " for entry in rest):
            raise ValueError(f"{path.name}: an entry has no kind in the group of {first!r}")
        origin = (path.stem, _held_out(first))
        for code, text in others:
            yield Example(first, text, code, *origin, written=True)
        # A paraphrase stands to the others as the first statement does.
        for paraphrase in (text for code, text in others if code == "p"):
            for code, text in others:
                if code != "p":
                    yield Example(paraphrase, text, code, *origin, written=False)


def _relations(path: Path) -> Iterator[Example]:
    """Pairs made by filling the wordings of each relation with names. The file's head has the format."""
    pools: dict[str, list[str]] = {}
    relations: list[tuple[str, str, str, list[str]]] = []
    for head, *rest in _lines(path) if path.exists() else ():
        if head.startswith("@"):
            pools[head[1:]] = rest
        else:
            code, subjects, objects = head.split()
            relations.append((code, subjects, objects, rest))
    for code, subjects, objects, wordings in relations:
        chance = random.Random(wordings[0])
        siblings = [other for _, kind, _, other in relations if kind == subjects and other is not wordings]
        for _ in range(2):
            s, s2 = chance.sample(pools[subjects], 2)
            o, o2, o3 = chance.sample([name for name in pools[objects] if name not in (s, s2)], 3)
            one, two = chance.choice(wordings), chance.choice(wordings)
            made = [(code, one.format(s=s, o=o2)), (code, two.format(s=s, o=o3))]
            made.append(("s", two.format(s=s2, o=o2)))
            if one != two:
                made.append(("p", two.format(s=s, o=o)))
            if subjects == objects:
                made.append(("s", one.format(s=o, o=o2)))
            if siblings:
                other = chance.choice(siblings)
                pool = next(kind for _, _, kind, candidate in relations if candidate is other)
                name = chance.choice([name for name in pools[pool] if name not in (s, o)])
                made.append(("a", chance.choice(other).format(s=s, o=name)))
            for made_code, text in made:
                old, new = (
                    t[0].upper() + t[1:] if t.startswith(("the ", "our ", "my ")) else t
                    for t in (one.format(s=s, o=o), text)
                )
                yield Example(old, new, made_code, path.stem, _held_out(wordings[0]), written=False)
