"""The standard health check. The service serves only while Neo4j answers."""

from typing import Any

import grpc
from grpc_health.v1 import health, health_pb2

from doxa.model.errors import DoxaError
from doxa.store.graph import Graph
from doxa.wire.methods import SERVICES


class Health(health.HealthServicer):
    def __init__(self, graph: Graph) -> None:
        super().__init__()
        self._graph = graph
        self._refresh()

    def Check(self, request: Any, context: grpc.ServicerContext) -> Any:
        self._refresh()
        return super().Check(request, context)

    def _refresh(self) -> None:
        status: Any = health_pb2.HealthCheckResponse.SERVING
        try:
            self._graph.ping()
        except DoxaError:
            status = health_pb2.HealthCheckResponse.NOT_SERVING
        for name in ("", *(service.full_name for service in SERVICES)):
            self.set(name, status)
