"""How items and links are named, wherever they are shown."""

import re
from dataclasses import dataclass

from doxa.model.enums import Detection, Health, LinkKind, ProposalStatus, Status
from doxa.model.results import Item
from doxa.model.review import Case, Holding, Picture

# Control characters, and those that reorder the text around them.
_UNSEEN = re.compile(r"[\x00-\x09\x0b-\x1f\x7f-\x9f\u202a-\u202e\u2066-\u2069]")
LINKS = {
    LinkKind.DEPENDS_ON: "rests on",
    LinkKind.DERIVED_FROM: "comes from",
    LinkKind.SYNTHESIZED_FROM: "drawn from",
    LinkKind.OBSERVED_IN: "seen in",
    LinkKind.DERIVED_FROM_EVIDENCE: "cites",
}


@dataclass(frozen=True)
class Arrow:
    origin: str
    target: str
    label: str
    style: str  # conflict, flag, version or plain


def visible(text: str) -> str:
    return _UNSEEN.sub(lambda found: ascii(found[0])[1:-1], text)


def link_name(kind: LinkKind) -> str:
    return LINKS.get(kind, kind.replace("_", " "))


def marks(item: Item) -> list[str]:
    """All that is amiss with it."""
    found = [
        item.status != Status.ACTIVE and item.health != Health.FALSIFIED and item.status,
        item.health != Health.LIVE and item.health,
        item.disputed and "disputed",
        item.quarantined and "quarantined",
        item.waiting and "waiting",
        item.proposal_status == ProposalStatus.PENDING and "pending",
        item.outdated and item.status == Status.ACTIVE and "outdated",
    ]
    return [mark for mark in found if isinstance(mark, str)]


def badges(holding: Holding) -> list[str]:
    return marks(holding.item) + ["outranked"] * holding.shadowed


def tone(holding: Holding) -> str:
    """Its colour: fallen, disputed, doubted, aside or live."""
    item = holding.item
    if item.status != Status.ACTIVE:
        return "fallen"
    if item.disputed:
        return "disputed"
    if item.health != Health.LIVE:
        return "doubted"
    return "aside" if badges(holding) else "live"


def heading(item: Item) -> str:
    kind = "constraint" if item.constraint_of else item.kind.replace("_", " ")
    return f"{kind} {item.path}" if item.path else kind


def roles(case: Case) -> list[str]:
    """What to call each of its sides."""
    if case.conflict is None:
        return ["Proposed", *["From"] * (len(case.sides) - 1)]
    if case.conflict.detection != Detection.CASCADING:
        return ["A", "B"]
    return ["Now" if case.sides[0].item.status == Status.ACTIVE else "Fallen", "Flagged"][-len(case.sides) :]


def arrows(picture: Picture) -> list[Arrow]:
    """One for each pair and direction. A cascade's flag colours the dependency that it is about."""
    found = {
        (link.origin, link.target or ""): (
            link_name(link.kind),
            "version" if link.kind == LinkKind.SUPERSEDES else "plain",
        )
        for link in picture.links
    }
    for conflict in (each for each in picture.conflicts if each.a != each.b):
        pair = conflict.b, conflict.a
        if conflict.detection != Detection.CASCADING:
            found[pair] = "conflict", "conflict"
        elif (conflict.b, conflict.cause) in found:
            found[conflict.b, conflict.cause or ""] = "rested on", "flag"
        else:
            found[pair] = "flagged by", "flag"
    return [Arrow(*pair, *look) for pair, look in found.items()]
