"""Writes the Python stubs of the wire contract to src/doxa/wire/v1."""

import tempfile
from importlib.resources import files
from pathlib import Path

from grpc_tools import protoc

PROTO = Path(__file__).parent
STUBS = PROTO.parent / "src/doxa/wire/v1"

with tempfile.TemporaryDirectory() as scratch:
    sources = sorted(map(str, PROTO.glob("doxa/v1/*.proto")))
    includes = [f"-I{PROTO}", f"-I{files('grpc_tools') / '_proto'}"]
    if protoc.main(["protoc", *includes, f"--python_out={scratch}", *sources]):
        raise SystemExit(1)
    for stub in Path(scratch).glob("doxa/v1/*.py"):
        # protoc ties the Python package to the proto package; the stubs live one level down.
        (STUBS / stub.name).write_text(
            stub.read_text().replace("from doxa.v1 import", "from doxa.wire.v1 import")
        )
