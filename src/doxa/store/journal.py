from dataclasses import dataclass, field


@dataclass(slots=True)
class Journal:
    """What one write has done so far, for its reply and its entry in the change log."""

    added: list[str] = field(default_factory=list)
    redated: set[str] = field(default_factory=set)  # retired, or with new validity: the index must hear
    reformed: list[str] = field(default_factory=list)  # to be indexed again, under another form
    conflicts: list[str] = field(default_factory=list)  # the clashes that it found
    superseded: list[str] = field(default_factory=list)
    called_off: list[str] = field(default_factory=list)  # retired before they began
    empty_paths: list[str] = field(default_factory=list)
    seeds: set[str] = field(default_factory=set)  # uids from which health may have changed
    affected: dict[str, str] = field(default_factory=dict)  # id to the digest of its scope
