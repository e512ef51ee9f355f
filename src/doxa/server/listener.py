"""The gRPC server and its port."""

import os
from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack, contextmanager, suppress

import grpc
from grpc_health.v1 import health, health_pb2_grpc
from grpc_reflection.v1alpha import reflection

from doxa.model import limits
from doxa.model.errors import FailedPrecondition
from doxa.server.auth import TokenCheck
from doxa.server.handlers import Door, Handler
from doxa.server.health import Health
from doxa.server.routes import routes
from doxa.server.telemetry import Telemetry
from doxa.server.throttle import Throttle
from doxa.server.tls import check_exposure, name_in
from doxa.server.wiring import Parts
from doxa.services.tokens import PREFIX
from doxa.settings import Endpoint, Settings, write_private
from doxa.wire.methods import METHODS, SERVICES

CALLS = 1_024  # in hand, each with a thread; more are refused
GRACE = 5  # seconds for calls in hand when stopping
_OPTIONS = [
    ("grpc.so_reuseport", 0),  # or two services would silently share one port
    ("grpc.max_receive_message_length", limits.MESSAGE),
    # Otherwise gRPC takes in megabytes for each call that is waiting its turn to be read.
    ("grpc.http2.bdp_probe", 0),
    ("grpc.http2.lookahead_bytes", 2**16),
]


@contextmanager
def listening(settings: Settings, parts: Parts) -> Iterator[Endpoint]:
    check_exposure(settings)
    token = _owners_token(settings)
    with ExitStack() as stack:
        telemetry = Telemetry(settings, parts.doctor.condition, stack)
        door = Door(TokenCheck(token, parts.tokens), Throttle(), telemetry, parts.custodian.notice_call)
        server = grpc.server(
            ThreadPoolExecutor(CALLS, thread_name_prefix="call"),
            interceptors=[door.tokens],
            options=_OPTIONS,
            maximum_concurrent_rpcs=CALLS,
        )
        table, checks = routes(parts), Health(parts.graph)
        for service in SERVICES:
            handlers = {
                each.name: Handler(door, METHODS[each.name], table[each.name]).for_grpc()
                for each in service.methods
            }
            server.add_generic_rpc_handlers(
                [grpc.method_handlers_generic_handler(service.full_name, handlers)]
            )
        health_pb2_grpc.add_HealthServicer_to_server(checks, server)
        reflection.enable_server_reflection(
            [*(each.full_name for each in SERVICES), health.SERVICE_NAME], server
        )

        cert = settings.tls_cert
        endpoint = Endpoint(
            address=_bind(server, settings),
            token=token,
            pid=os.getpid(),
            cert=cert,
            host=cert and name_in(cert),
        )
        server.start()
        try:
            write_private(settings.endpoint_file, endpoint.model_dump_json())
            yield endpoint
        finally:
            checks.enter_graceful_shutdown()
            server.stop(GRACE).wait()


def _owners_token(settings: Settings) -> str:
    """A client gives its own in DOXA_TOKEN too, and one that Doxa issued must never become the owner's."""
    given = settings.token.get_secret_value().strip() if settings.token else ""
    return given if given and not given.startswith(PREFIX) else settings.secret("token")


def _bind(server: grpc.Server, settings: Settings) -> str:
    """With no address given, keep the last port if it is free, so that clients need not look again."""
    last = Endpoint.read(settings)
    kept = [last.address] if last and last.address.startswith("127.0.0.1:") else []
    credentials = None
    if settings.tls_cert and settings.tls_key:
        credentials = grpc.ssl_server_credentials(
            [(settings.tls_key.read_bytes(), settings.tls_cert.read_bytes())]
        )
    addresses = [settings.listen] if settings.listen else [*kept, "127.0.0.1:0"]
    for address in addresses:
        with suppress(RuntimeError):
            port = (
                server.add_secure_port(address, credentials)
                if credentials
                else server.add_insecure_port(address)
            )
            host = address.rpartition(":")[0]
            return f"{'localhost' if host in ('0.0.0.0', '[::]') else host}:{port}"
    raise FailedPrecondition(
        f"Cannot listen on {addresses[-1]}; free that port, or change DOXA_LISTEN (host:port)."
    )
