"""Asks a service whether it serves."""

from typing import Any

import grpc
from grpc_health.v1 import health_pb2, health_pb2_grpc

from doxa.client.target import Target
from doxa.model.errors import Unavailable
from doxa.settings import Settings


def serving(settings: Settings) -> bool:
    try:
        with Target.find(settings).open(grpc) as channel:
            stub: Any = health_pb2_grpc.HealthStub(channel)
            reply = stub.Check(health_pb2.HealthCheckRequest(), timeout=10)
    except (Unavailable, grpc.RpcError):
        return False
    return bool(reply.status == health_pb2.HealthCheckResponse.SERVING)
