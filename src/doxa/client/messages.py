"""Reads chat messages as model APIs write them: a role, and content that is text or a list of parts."""

from collections.abc import Iterator, Mapping, Sequence
from typing import Any

from doxa.model.errors import InvalidArgument
from doxa.model.requests import USERS

Message = Mapping[str, Any]

_INSTRUCTIONS = ("system", "developer")  # these are not part of the conversation


def spoken(messages: Sequence[Message]) -> Iterator[tuple[int, Message, str]]:
    """Each message that says something, with its place in the list and its text."""
    for place, message in enumerate(messages):
        if not isinstance(message, Mapping) or not isinstance(message.get("role"), str):
            raise InvalidArgument(
                f'Message {place} has no role; write it like {{"role": "user", "content": "..."}}.'
            )
        if "content" not in message and message["role"] != "assistant":
            raise InvalidArgument(f"Message {place} has no content; put its text under that name.")
        parts = message.get("content") or ""
        parts = parts if isinstance(parts, list | tuple) else [parts]
        texts = [part.get("text", "") if isinstance(part, Mapping) else part for part in parts]
        if not all(isinstance(text, str) for text in texts):
            raise InvalidArgument(
                f"Message {place} has content that is not text; pass a string or a list of parts."
            )
        text = "\n".join(filter(None, texts)).strip()
        if text and message["role"].lower() not in _INSTRUCTIONS:
            yield place, message, text


def turn(place: int, message: Message, text: str, options: Mapping[str, Any]) -> dict[str, Any]:
    """The arguments of `remember` for one message. The call's `speaker` names the user."""
    role = message["role"].lower()
    speaker = message.get("name") or (options["speaker"] if role in USERS else None) or role
    key = options["key"] and f"{options['key']}/{place}"
    extract = options["extract"] is not False and role in USERS
    return {**options, "text": text, "speaker": speaker, "key": key, "extract": extract}


def question(messages: Sequence[Message], longest: int) -> str:
    """What a conversation is asking now: its last user message, and the one before if that is very short."""
    asked = [text for _, message, text in spoken(messages) if message["role"].lower() in USERS]
    if not asked:
        raise InvalidArgument("There is no user message to answer; add one, or pass the question as text.")
    return "\n".join(asked[-2:] if len(asked[-1].split()) < 4 else asked[-1:])[-longest:]
