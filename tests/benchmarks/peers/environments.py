"""A virtual environment for each peer, made on first use, so that none is among Doxa's dependencies."""

import shutil
import subprocess
import sys
from pathlib import Path

import click

from doxa.settings import Settings

_EMBEDDER = ["sentence-transformers==6.3.0", "torch==2.16.0"]
REQUIREMENTS = {
    "graphiti": ["graphiti-core==0.31.2", "httpx==0.29.0", *_EMBEDDER],  # it imports httpx, undeclared
    "mem0": ["mem0ai==2.2.1", "qdrant-client==1.21.0", *_EMBEDDER],
    "hindsight": ["hindsight-api-slim[embedded-db]==1.2.0", "hindsight-client==1.1.0", *_EMBEDDER],
    "plot": ["matplotlib==3.11.2"],
}
SCRIPTS = Path(__file__).parent / "workers"  # these run in the environments, and cannot import Doxa


def python(name):
    folder = Settings().cache / "peers" / name
    interpreter, installed = folder / "bin" / "python", folder / "installed.txt"
    wanted = "\n".join(REQUIREMENTS[name])
    if not (interpreter.exists() and installed.exists() and installed.read_text() == wanted):
        print(f"Installing {folder}...", file=sys.stderr)
        _uv("venv", "--clear", "--python", sys.executable, folder)
        _uv("pip", "install", "--python", interpreter, *REQUIREMENTS[name])
        installed.write_text(wanted)
    return interpreter


def _uv(*arguments):
    uv = shutil.which("uv", path=Path(sys.executable).parent) or shutil.which("uv")
    if not uv:
        raise click.ClickException("The peers are installed with uv. Run `pip install uv` first.")
    subprocess.run([uv, "--quiet", *arguments], check=True)
