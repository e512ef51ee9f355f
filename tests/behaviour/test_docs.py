"""The code in the manual runs as it is written."""

import re
import runpy
from pathlib import Path

import pytest

import doxa
from tests.service import new_project

ROOT = Path(__file__).parents[2]
PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").glob("*.md"))]
CODE = re.compile(r"^```python\n(.*?)^```", re.MULTILINE | re.DOTALL)


@pytest.fixture(autouse=True)
def fresh_projects(service, monkeypatch):
    client = doxa.Client
    monkeypatch.setattr(
        doxa, "Client", lambda _, **options: client(new_project(), home=service.settings.home, **options)
    )


@pytest.mark.parametrize(
    "page",
    [
        "README.md",
        *(
            f"docs/{name}.md"
            for name in ("concepts", "stage", "layers", "custodian", "erasure", "checkpoints", "audit")
        ),
    ],
)
def test_the_examples_hold(page):
    code = "\n".join(CODE.findall((ROOT / page).read_text(encoding="utf-8")))
    assert "assert " in code
    exec(compile(code, page, "exec"), {})


def test_the_demos_story(capsys):
    runpy.run_path(str(ROOT / "docs/examples/story.py"))
    story = capsys.readouterr().out
    assert "Superseded: Billing runs on PostgreSQL." in story
    assert "Restore the dump once a month.  [challenged]" in story
    assert "Now: Billing runs on MySQL.\n   As of revision 3: Billing runs on PostgreSQL." in story


@pytest.mark.parametrize(
    ("name", "printed"),
    [
        ("design_dispute", 'Cites "gRPC inside, with a REST gateway"'),
        ("cascade_recovery", "/budget/hosting is challenged, at depth 2\nThe budget is live"),
        ("hypotheses", "A missing index (LOCAL), trust 0.62"),
    ],
)
def test_the_stages_examples(capsys, name, printed):
    runpy.run_path(str(ROOT / f"docs/examples/{name}.py"))
    assert printed in capsys.readouterr().out


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_links_lead_somewhere(page):
    targets = re.findall(r"\]\((?!http)([^)#]+)", page.read_text(encoding="utf-8"))
    assert [target for target in targets if not (page.parent / target).exists()] == []


def test_the_layers_example(capsys):
    runpy.run_path(str(ROOT / "docs/examples/layers.py"))
    story = capsys.readouterr().out
    assert "After handbook.md: claim, claim\n" in story
    assert "After audit.md: fact, fact, fact\n" in story
    assert "for evidence_shift" in story
    assert "Stale, because it has lost evidence." in story
    assert re.findall(r"As of \w+: (.*)", story) == ["3 facts, live", "4 facts, live", "4 facts, stale"]
