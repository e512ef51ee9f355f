"""Asks a service whether it serves."""

import grpc
from grpc_health.v1 import health_pb2, health_pb2_grpc

from doxa.client.target import Target
from doxa.model.errors import Unavailable
from doxa.settings import Settings


def serving(settings: Settings) -> bool:
    try:
        with Target.find(settings).open(grpc) as channel:
            reply = health_pb2_grpc.HealthStub(channel).Check(health_pb2.HealthCheckRequest(), timeout=10)
    except (Unavailable, grpc.RpcError):
        return False
    return bool(reply.status == health_pb2.HealthCheckResponse.SERVING)
