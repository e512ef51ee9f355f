import pytest

from doxa import local
from tests.local.home import Home


@pytest.fixture(scope="module")
def shared_home(tmp_path_factory):
    path = tmp_path_factory.mktemp("stack") / "my dóxa 家"
    path.mkdir(mode=0o755)
    # A locale with no letters beyond ASCII, and Java options meant for another program.
    with Home(path, LC_ALL="C", JAVA_TOOL_OPTIONS="-XX:+UseG1GC") as home:
        home.up()
        yield home


@pytest.fixture
def stack(shared_home):
    """A running stack. Tests may break it, since the next one's `up` repairs it."""
    local.up(shared_home.settings)
    return shared_home
