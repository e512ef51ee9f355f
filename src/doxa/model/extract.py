from dataclasses import dataclass


@dataclass(frozen=True, slots=True)
class Extract:
    """A statement drawn from a turn."""

    text: str
    about_speaker: bool  # people are authoritative about themselves
    confidence: float = 0.9
