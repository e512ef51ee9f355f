"""Reads a request's bytes. Two bytes can stand for a message of hundreds, so a large one is counted first."""

from typing import Any

from google.protobuf.message import DecodeError, Message

from doxa.model import limits
from doxa.model.errors import InvalidArgument
from doxa.wire.convert import decode

_LENGTH = 2  # the wire type of strings and messages
_WIDTHS = {1: 8, 5: 4}  # of the fixed ones


def unpack(model: type[Message], raw: bytes) -> dict[str, Any]:
    try:
        if len(raw) > limits.VALUES and _left(raw, 0, len(raw), model.DESCRIPTOR, limits.VALUES) < 0:
            raise InvalidArgument(f"The message holds over {limits.VALUES:,} values; send fewer in each.")
        return decode(model.FromString(raw))
    except (DecodeError, IndexError):
        raise InvalidArgument(
            f"The message is not a {model.DESCRIPTOR.full_name}; check the stubs."
        ) from None


def _left(raw: bytes, at: int, end: int, descriptor: Any, allowed: int) -> int:
    """How many more values are allowed after those in this message. It stops once that is below 0."""
    while at < end and allowed >= 0:
        tag, at = _varint(raw, at)
        allowed -= 1
        if tag & 7 in _WIDTHS:
            at += _WIDTHS[tag & 7]
            continue
        size, at = _varint(raw, at)
        if tag & 7 == _LENGTH:
            field = descriptor.fields_by_number.get(tag >> 3)
            if field and field.message_type:
                allowed = _left(raw, at, at + size, field.message_type, allowed)
            elif field and field.enum_type:  # packed, with a byte or more for each
                allowed -= size
            at += size
        elif tag & 7:  # a group, which no message here has
            raise DecodeError
    return allowed


def _varint(raw: bytes, at: int) -> tuple[int, int]:
    value = 0
    for place in range(10):
        value |= (raw[at + place] & 0x7F) << 7 * place
        if raw[at + place] < 0x80:
            return value, at + place + 1
    raise DecodeError
