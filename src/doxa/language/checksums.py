"""Checks a downloaded model against the checksums that the hub publishes."""

import sys
from pathlib import Path

import huggingface_hub
from huggingface_hub.errors import HfHubHTTPError, OfflineModeIsEnabled
from huggingface_hub.utils import httpx

from doxa.model.errors import FailedPrecondition


def verify(name: str) -> None:
    """Delete any file of this model that differs, so that the next try fetches it again, and say so."""
    if Path(name).is_dir():
        return
    # sentence-transformers accepts the names of its own models without their owner.
    names = [name] if "/" in name else [name, f"sentence-transformers/{name}"]
    cached = [
        each for each in names if isinstance(huggingface_hub.try_to_load_from_cache(each, "config.json"), str)
    ]
    if not cached:
        return
    try:
        result = huggingface_hub.verify_repo_checksums(cached[0])
    except (OfflineModeIsEnabled, HfHubHTTPError, httpx.TransportError):
        # Usual on a closed network, where the model was put in the cache or on a mirror beforehand.
        print(f"The hub gave no checksums, so {name} is used unchecked", file=sys.stderr)
        return
    damaged = [mismatch["path"] for mismatch in result.mismatches]
    for path in damaged:
        link = result.verified_path / path
        link.resolve().unlink()
        link.unlink(missing_ok=True)
    if damaged:
        raise FailedPrecondition(f"{', '.join(damaged)} did not match the hub's checksum and was deleted")
