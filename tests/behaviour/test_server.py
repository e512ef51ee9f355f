import shutil

import grpc
import pytest
import trustme
from grpc_health.v1 import health_pb2, health_pb2_grpc
from grpc_reflection.v1alpha.proto_reflection_descriptor_database import ProtoReflectionDescriptorDatabase

import doxa
from doxa.client.health import serving
from doxa.model import (
    admin,
    audit,
    enums,
    inquiry,
    inquiry_requests,
    ledger_requests,
    reports,
    requests,
    results,
    review,
    setup,
    stage_requests,
)
from doxa.server.listener import listening
from doxa.server.routes import routes
from doxa.store import cypher
from doxa.store.registry import Registry
from doxa.wire.methods import METHODS, SERVICES
from doxa.wire.v1 import enums_pb2, types_pb2

MODELS = (
    results,
    reports,
    setup,
    requests,
    stage_requests,
    ledger_requests,
    audit,
    admin,
    review,
    inquiry,
    inquiry_requests,
)


def test_health_follows_neo4j(service, monkeypatch):
    def down():
        raise doxa.Unavailable("injected")

    with grpc.insecure_channel(service.endpoint.address) as channel:
        request = health_pb2.HealthCheckRequest(service="doxa.v1.LedgerService")
        assert (
            health_pb2_grpc.HealthStub(channel).Check(request).status
            == health_pb2.HealthCheckResponse.SERVING
        )
    assert serving(service.settings)
    monkeypatch.setattr(service.parts.graph, "ping", down)
    assert not serving(service.settings)


def test_reflection_describes_every_service(service):
    with grpc.insecure_channel(service.endpoint.address) as channel:
        described = ProtoReflectionDescriptorDatabase(channel)
        assert set(described.get_services()) >= {method.service for method in METHODS.values()}
        assert described.FindFileContainingSymbol("doxa.v1.ClaimRequest").name == "doxa/v1/ledger.proto"


def test_the_contract_and_the_model_have_the_same_fields(service):
    for name, route in routes(service.parts).items():
        message = METHODS[name].request.DESCRIPTOR
        message = message.fields_by_name["requests"].message_type if METHODS[name].streaming else message
        assert set(message.fields_by_name) - {"project"} == set(route.model.model_fields), name
    for file in (types_pb2.DESCRIPTOR, *(each.file for each in SERVICES)):
        for name, message in file.message_types_by_name.items():
            for model in filter(None, (getattr(each, name, None) for each in MODELS)):
                assert set(message.fields_by_name) == set(model.model_fields), name
    for name, enum in enums_pb2.DESCRIPTOR.enum_types_by_name.items():
        prefix = enum.values[0].name.removesuffix("UNSPECIFIED")
        assert [value.name.removeprefix(prefix) for value in enum.values[1:]] == list(
            getattr(enums, name).__members__
        )


def test_closed_by_default_a_wider_address_needs_tls(service, new_settings):
    wide = new_settings().model_copy(update={"listen": "0.0.0.0:0"})
    with pytest.raises(doxa.InvalidArgument, match="DOXA_TLS_CERT"), listening(wide, service.parts):
        pass


def test_tls_is_served_and_verified(service, new_settings, tmp_path):
    cert, key = tmp_path / "cert.pem", tmp_path / "key.pem"
    authority = trustme.CA()
    issued = authority.issue_cert("*.example.org", "127.0.0.1")
    issued.cert_chain_pems[0].write_to_path(cert)
    issued.private_key_pem.write_to_path(key)
    authority.cert_pem.write_to_path(tmp_path / "ca.pem")
    settings = new_settings().model_copy(update={"tls_cert": cert, "tls_key": key})

    with listening(settings, service.parts) as endpoint:
        remote = {"address": endpoint.address, "token": endpoint.token}
        with doxa.Client("tls", **remote, tls_ca=tmp_path / "ca.pem") as kb:
            assert kb.settle() == 0
        with doxa.Client("tls", **remote) as kb, pytest.raises(doxa.Unavailable):
            kb.settle()
        assert serving(settings)

    authority.issue_cert("doxa.example.org").private_key_and_cert_chain_pem.write_to_path(
        other := tmp_path / "other.pem"
    )
    with listening(alone := settings.model_copy(update={"tls_cert": other, "tls_key": other}), service.parts):
        assert serving(alone)
    for wrong in (other, tmp_path / "missing.pem"):
        with (
            pytest.raises(doxa.InvalidArgument, match="its own key"),
            listening(settings.model_copy(update={"tls_key": wrong}), service.parts),
        ):
            pass


@pytest.fixture
def version(service):
    def read():
        return service.cypher("MATCH (s:DoxaStore) RETURN s.version AS version")[0]["version"]

    original = read()
    yield read
    service.cypher("MATCH (s:DoxaStore) SET s.version = $version", version=original)


def test_a_store_newer_than_the_code_is_refused(service, version):
    service.cypher("MATCH (s:DoxaStore) SET s.version = s.version + 1")
    with pytest.raises(doxa.FailedPrecondition, match=rf"schema version {version()}.*upgrade Doxa"):
        Registry(service.database).migrate()


def test_each_migration_runs_once_and_in_order(service, version, tmp_path, monkeypatch):
    registry, start = Registry(service.database), version()
    identity = registry.migrate()
    shutil.copytree(cypher.CYPHER / "migrations", tmp_path / "migrations")
    (tmp_path / "migrations/9001_first.cypher").write_text("MATCH (s:DoxaStore) SET s.trail = 'first';\n")
    (tmp_path / "migrations/9002_second.cypher").write_text(
        "MATCH (s:DoxaStore) SET s.trail = s.trail + ', second';\n"
    )
    monkeypatch.setattr(cypher, "CYPHER", tmp_path)
    monkeypatch.setattr("doxa.store.registry.CYPHER", tmp_path)

    assert registry.migrate() == registry.migrate() == identity
    assert version() == start + 2
    assert service.cypher("MATCH (s:DoxaStore) WITH s, s.trail AS trail REMOVE s.trail RETURN trail") == [
        {"trail": "first, second"}
    ]
