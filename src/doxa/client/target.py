"""Where a client connects, and with what."""

from dataclasses import dataclass
from pathlib import Path
from typing import Any

import grpc

from doxa.model.errors import DeadlineExceeded, DoxaError, InvalidArgument, Unavailable
from doxa.settings import Endpoint, Settings, is_loopback
from doxa.wire.errors import error_from

_OPTIONS = [
    ("grpc.max_receive_message_length", -1),
    ("grpc.max_reconnect_backoff_ms", 1_000),
    # Sharing connections would hand a new client the last one's wait before reconnecting.
    ("grpc.use_local_subchannel_pool", 1),
]


@dataclass(frozen=True, slots=True)
class Target:
    address: str
    token: str
    roots: Path | None  # the certificates to trust, if not the system's
    host: str | None = None  # the name to expect in its certificate, if not that of the address

    @classmethod
    def find(cls, settings: Settings) -> "Target":
        token = settings.token.get_secret_value().strip() if settings.token else ""
        if not (token.isascii() and token.isprintable()):
            raise InvalidArgument("The token has characters that no token has; check DOXA_TOKEN.")
        if settings.address and "://" in settings.address and settings.address.startswith("http"):
            raise InvalidArgument(f"The address {settings.address} is a URL; give only host:port.")
        if settings.address:
            return cls(settings.address, token, settings.tls_ca)
        if local := Endpoint.read(settings):
            return cls(local.address, token or local.token, settings.tls_ca or local.cert, local.host)
        raise Unavailable(
            f"Doxa is not running in {settings.home}; start it with `doxa up`, or set DOXA_ADDRESS."
        )

    def open(self, flavour: Any) -> Any:
        """A channel from `grpc` or `grpc.aio`. The token never leaves this machine without TLS."""
        local = is_loopback(self.address)
        options: list[tuple[str, object]] = [*_OPTIONS, ("grpc.enable_http_proxy", int(not local))]
        options += [("grpc.ssl_target_name_override", self.host)] if self.host else []
        if local and self.roots is None:
            return flavour.insecure_channel(self.address, options)
        try:
            roots = self.roots.read_bytes() if self.roots else None
        except OSError as error:
            raise InvalidArgument(
                f"Cannot read {self.roots} ({error.strerror}); check DOXA_TLS_CA."
            ) from None
        return flavour.secure_channel(self.address, grpc.ssl_channel_credentials(roots), options)

    def error(self, failure: Any) -> DoxaError:
        error = error_from(failure)
        if isinstance(error, DeadlineExceeded):
            return DeadlineExceeded("The call ran out of time; give the client a longer timeout.")
        if isinstance(error, Unavailable):
            return Unavailable(
                f"Doxa at {self.address} is unavailable; if it is local, run `doxa up`, and if it has TLS, "
                f"check DOXA_TLS_CA and the names in its certificate. {error}"
            )
        return error
