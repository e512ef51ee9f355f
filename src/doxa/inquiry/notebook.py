"""The one state that the tools share, and the evidence that leads from a principle down to the data."""

from collections import Counter
from collections.abc import Iterable, Sequence
from statistics import fmean
from typing import Any

from pydantic import BaseModel, Field
from pydantic_core import to_json

from doxa.language.terms import fold
from doxa.model.inquiry import Insight, Principle, Quote

UNTESTED, FAILED, UNSUPPORTED, PASSED = 0.85, 0.6, 0.3, 0.99  # caps on a principle's confidence


class Entry(BaseModel):
    id: str = ""
    kind: str
    text: str
    confidence: float
    based_on: list[str] = Field(default_factory=list)
    against: list[str] = Field(default_factory=list)
    detail: dict[str, Any] = Field(default_factory=dict)
    quote: Quote | None = None  # of an observation; only those that have one are evidence
    cap: float | None = None  # of a principle
    weighed: bool = False  # of an observation: against the earlier principles

    def shown(self) -> dict[str, Any]:
        fields = self.model_dump(include={"id", "text", "based_on", "against", "cap"}, exclude_defaults=True)
        if self.quote:
            fields["from"] = (self.quote.origin or "").rpartition("/")[2][-40:] or self.quote.source_id
        return fields | {"confidence": round(self.confidence, 2)} | self.detail

    def public(self) -> Insight:
        return Insight.model_validate(self.model_dump(include=set(Insight.model_fields)))


class Notebook(BaseModel):
    entries: dict[str, Entry] = Field(default_factory=dict)
    made: Counter[str] = Field(default_factory=Counter)  # by kind, so that no id comes twice in a run
    quoted: int = 0  # observations with a quote, ever
    accuracy: float | None = None
    key_insight: str | None = None
    limitations: list[str] = Field(default_factory=list)
    coverage_estimate: float | None = None

    def of(self, *kinds: str) -> list[Entry]:
        return [each for each in self.entries.values() if each.kind in kinds]

    def known(self, ids: Iterable[str], *kinds: str) -> list[str]:
        return [id for id in dict.fromkeys(ids) if id in self.entries and self.entries[id].kind in kinds]

    def add(self, entries: Iterable[Entry]) -> int:
        """How many were new."""
        seen, added = {_identity(each) for each in self.entries.values()}, 0
        for entry in entries:
            if entry.text and _identity(entry) not in seen:
                seen.add(_identity(entry))
                self.made[entry.kind] += 1
                entry.id = f"{entry.kind[:3]}{self.made[entry.kind]}"
                if entry.quote:
                    entry.quote = entry.quote.model_copy(update={"id": entry.id})
                    self.quoted += 1
                self.entries[entry.id] = entry
                added += 1
        return added

    def drop(self, entries: Iterable[Entry]) -> None:
        for each in list(entries):
            del self.entries[each.id]

    def beneath(self, ids: Iterable[str]) -> list[Entry]:
        """These entries, and all that they are based on."""
        found, waiting = dict[str, Entry](), list(ids)
        while waiting:
            if (entry := self.entries.get(waiting.pop(0))) and entry.id not in found:
                found[entry.id] = entry
                # A derived observation may inspire a pattern, but leads to no evidence.
                waiting += entry.based_on if entry.kind in ("pattern", "principle") else ()
        return list(found.values())

    def limit(self, principle: Entry) -> None:
        supported = any(each.quote for each in self.beneath(principle.based_on))
        principle.confidence = min(
            principle.confidence, (principle.cap or UNTESTED) if supported else UNSUPPORTED
        )

    def principle(self, entry: Entry) -> Principle:
        grounds = self.beneath(entry.based_on)
        patterns = [each for each in grounds if each.kind == "pattern"]
        evidence = [each.quote for each in grounds if each.quote]
        # What goes against one of its patterns may be just what the principle explains.
        explained = {*(each.id for each in grounds), *entry.detail.get("explains", ())}
        inherited = (id for each in patterns for id in each.against if id not in explained)
        counter = self.beneath([*entry.against, *inherited])
        return Principle(
            id=entry.id,
            statement=entry.text,
            confidence=round(entry.confidence, 4),
            pattern_ids=[each.id for each in patterns],
            evidence=evidence,
            counter_evidence=[each.quote for each in counter if each.quote],
            supported=bool(evidence),
        )

    def contradiction(self, entry: Entry) -> Insight:
        sides = {"one_side": entry.based_on, "other_side": entry.against}
        detail = {name: [each.text for each in self.beneath(ids)] for name, ids in sides.items()}
        return entry.public().model_copy(update={"detail": detail})

    def senses(self, rounds: int, cost_ratio: float) -> dict[str, float]:
        count = Counter(each.kind for each in self.entries.values())
        observations, patterns, principles = (
            count["observation"] + count["derived"],
            count["pattern"],
            count["principle"],
        )
        return {
            "obs_count": observations / 50,
            "pat_count": patterns / 20,
            "prin_count": principles / 10,
            "contra_count": count["contradiction"] / 5,
            "failure_count": count["failure"] / 10,
            "round_num": rounds / 5,
            "confidence_avg": fmean([each.confidence for each in self.of("principle")] or [0]),
            "cost_ratio": cost_ratio,
            "ana_count": count["analogy"] / 8,
            "obs_hunger": 1 - observations / 50,
            "pat_hunger": 1 - patterns / 15,
            "prin_hunger": 1 - principles / 8,
        }


def _identity(entry: Entry) -> tuple[str, str, str | None]:
    return entry.kind, " ".join(fold(entry.text).split()), entry.quote.source_id if entry.quote else None


def batches(entries: Sequence[Entry], room: int) -> list[list[dict[str, Any]]]:
    """All of them, as they are shown, in lists of at most this many bytes."""
    found: list[list[dict[str, Any]]] = [[]]
    size = 0
    for shown in (each.shown() for each in entries):
        if found[-1] and size + len(to_json(shown)) > room:
            found.append([])
            size = 0
        found[-1].append(shown)
        size += len(to_json(shown)) + 1
    return found


def best(entries: Sequence[Entry], room: int, most: int | None = None) -> list[dict[str, Any]]:
    """As many of the most confident as fit."""
    return batches(sorted(entries, key=lambda each: -each.confidence)[:most], room)[0]
