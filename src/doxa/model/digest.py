"""Fixed-size keys for values of any size. Indexes hold these, never users' text."""

import hashlib
import json


def digest(*parts: object) -> str:
    """SHA-256 of the parts as a JSON array, so that a separator inside a part cannot collide."""
    text = json.dumps(parts, ensure_ascii=False, separators=(",", ":"), sort_keys=True)
    return hashlib.sha256(text.encode()).hexdigest()


def short_digest(*parts: object) -> str:
    return digest(*parts)[:32]
