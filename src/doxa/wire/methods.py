"""The calls of the wire contract, read from the stubs' descriptors."""

from dataclasses import dataclass

from google.protobuf.descriptor import ServiceDescriptor
from google.protobuf.message import Message
from google.protobuf.message_factory import GetMessageClass

from doxa.wire.v1 import (
    admin_pb2,
    argument_pb2,
    audit_pb2,
    custodian_pb2,
    inquiry_pb2,
    item_pb2,
    ledger_pb2,
    memory_pb2,
    project_pb2,
    registry_pb2,
    report_pb2,
    review_pb2,
    stage_pb2,
    transition_pb2,
)

AUTHORIZATION = "authorization"
AGENT = "doxa-agent-bin"  # binary metadata, so that the name can be any text
CALL_ID = "doxa-call-id"  # the same in each attempt at one call
FIRST_ROW = "doxa-first-row"  # of a bulk call that goes on where an earlier attempt ended


@dataclass(frozen=True, slots=True)
class Method:
    service: str
    name: str
    request: type[Message]
    response: type[Message]
    streaming: bool  # batches go in, and a reply to each comes out
    uploading: bool  # one request comes in pieces
    following: bool  # replies come until the caller hangs up

    @property
    def needs_project(self) -> bool:
        optional = ("ImportProject", "Check", "Backup")
        return "project" in self.request.DESCRIPTOR.fields_by_name and self.name not in optional

    @property
    def path(self) -> str:
        return f"/{self.service}/{self.name}"


SERVICES: list[ServiceDescriptor] = [
    service
    for module in (
        memory_pb2,
        ledger_pb2,
        stage_pb2,
        argument_pb2,
        report_pb2,
        item_pb2,
        project_pb2,
        transition_pb2,
        custodian_pb2,
        registry_pb2,
        audit_pb2,
        review_pb2,
        inquiry_pb2,
        admin_pb2,
    )
    for service in module.DESCRIPTOR.services_by_name.values()
]

METHODS = {
    method.name: Method(
        service.full_name,
        method.name,
        GetMessageClass(method.input_type),
        GetMessageClass(method.output_type),
        method.client_streaming and method.server_streaming,
        method.client_streaming and not method.server_streaming,
        method.server_streaming and not method.client_streaming,
    )
    for service in SERVICES
    for method in service.methods
}
