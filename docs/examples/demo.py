"""Starts Doxa in a temporary home, tells the story of story.py, and stops it again."""

import os
import runpy
import tempfile
from pathlib import Path

from doxa import local
from doxa.settings import Settings

# The demo keeps away from any Doxa, Neo4j or Qdrant that you have set up.
for name in [name for name in os.environ if name.startswith("DOXA_") and name != "DOXA_CACHE"]:
    del os.environ[name]

with tempfile.TemporaryDirectory(prefix="doxa-demo-") as home:
    os.environ["DOXA_HOME"] = home
    try:
        local.up(Settings())
        runpy.run_path(str(Path(__file__).with_name("story.py")))
    finally:
        local.down(Settings())
