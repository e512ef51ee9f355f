"""The pages, and Neo4j Browser, in headless Chromium.

With none on PATH these are skipped, unless DOXA_TEST_CHROMIUM is `required`.
"""

import os
import re
import shutil
from contextlib import contextmanager

import pytest
from playwright.sync_api import expect, sync_playwright

from doxa.cli import views
from tests.behaviour.helpers import facts
from tests.review.conftest import ANA, SCRIPT


@pytest.fixture(scope="module")
def visit():
    """Opens a page, and notes its errors and whatever it asks for that does not begin with `own`."""
    path = shutil.which("chromium") or shutil.which("chromium-browser") or shutil.which("google-chrome")
    if path is None and os.environ.get("DOXA_TEST_CHROMIUM") != "required":
        pytest.skip("Chromium is not on PATH")

    @contextmanager
    def visit(url, own):
        page, requests, errors = browser.new_page(viewport={"width": 1440, "height": 1000}), [], []
        page.set_default_timeout(120_000)
        page.route(
            lambda each: not each.startswith(own),
            lambda route: (requests.append(route.request.url), route.abort()),
        )
        page.on("console", lambda message: message.type == "error" and errors.append(message.text))
        for event in ("pageerror", "dialog"):
            page.on(event, errors.append)
        page.goto(url)
        yield page, errors
        page.close()
        assert requests == []

    expect.set_options(timeout=120_000)
    with sync_playwright() as playwright:
        browser = playwright.chromium.launch(executable_path=path or "chromium")
        yield visit
        browser.close()


def test_the_graph_shows_its_story_and_runs_nothing(story, run, visit, tmp_path):
    run("graph", "--output", file := tmp_path / "graph.html", project=story.kb.project)
    with visit(file.as_uri(), file.as_uri()) as (page, errors):
        expect(page.locator(".card.fallen")).to_contain_text(["flat rent 900"])
        assert [
            page.locator(each).count() for each in (".card.disputed", ".card.doubted", "path.conflict")
        ] == [4, 2, 2]
        page.locator(".card", has_text=SCRIPT).click()
        expect(page.locator("aside:popover-open li")).to_contain_text([SCRIPT])
        assert (errors, page.locator("script, img").count()) == ([], 0)


def test_the_report_has_every_part_and_runs_nothing(story, run, visit, tmp_path):
    reader = story.kb.create_token(f"{story.kb.project}-auditor", projects=story.kb.project)
    run("report", "-o", file := tmp_path / "report.html", project=story.kb.project, DOXA_TOKEN=reader.secret)
    with visit(file.as_uri(), file.as_uri()) as (page, errors):
        expect(page.locator("nav b")).to_have_text(["3", "11", "1", "1", "Intact"])
        text = page.inner_text("body")
        for words in (
            SCRIPT,
            "planner (token owner)",
            "File none",
            story.erasure.id,
            story.kb.verify_chain().head,
        ):
            assert words in text
        assert (errors, page.locator("script, img").count(), "zq-gone" in text) == ([], 0, False)


def test_a_report_keeps_to_its_date_and_its_person(story, run, tmp_path):
    def report(*options, **variables):
        assert (
            run("report", "-o", tmp_path / "r", *options, project=story.kb.project, **variables).exit_code
            == 0
        )
        return (tmp_path / "r").read_text()

    then = report("--as-of", story.kb.get(story.plan.id).recorded_at.isoformat())
    assert (story.old.id in then, story.new.id in then, "challenged" in then) == (True, False, False)
    bound = story.kb.create_token(f"{story.kb.project}-ana", projects=story.kb.project, scope=ANA)
    for hers in (report("--scope", "user_id=ana"), own := report(DOXA_TOKEN=bound.secret)):
        assert (story.hers.id in hers, "zq-bees" in hers) == (True, False)
    assert "This token is bound to a scope" in own


def test_a_report_says_what_it_left_out_and_shows_tampering(service, kb, run, tmp_path, monkeypatch):
    monkeypatch.setattr(views, "_ROWS", 5)
    monkeypatch.setattr(views, "_CHECKPOINTS", 3)
    first, *_ = facts(kb, "kiln", 8)
    service.cypher("MATCH (i:Item {uid: $uid}) SET i.text = 'Forged'", uid=f"{kb.project}/{first.id}")
    done = run("report", "-o", file := tmp_path / "r")
    assert (done.exit_code, "only part of the beliefs and the chain" in done.output) == (0, True)
    assert re.search(r"Revisions 6 to\s+8 were verified", file.read_text())
    assert run("report", "-o", file, "--all").exit_code == 1
    assert "Revision 1: The text or the scope of its item has been altered" in file.read_text()


def test_neo4j_browser_signs_in_and_runs_a_query_of_the_guide(story, run, visit, embedded):
    if embedded is None:
        pytest.skip("These tests were given another Neo4j")
    said = run("browser", "--no-open", project=story.kb.project, DOXA_HOME=str(embedded.settings.home)).output
    url, password = re.search(r"at (\S+).*password in (\S+)\.\s", said, re.DOTALL).groups()
    with visit(url, "http://127.0.0.1:") as (page, _), open(password) as secret:  # noqa: PTH123
        page.get_by_test_id("password").fill(secret.read())
        page.get_by_test_id("connect").click()
        page.get_by_role("heading", name="Audit Doxa").wait_for()
        editor = page.locator("#monaco-main-editor textarea")
        editor.press("Control+Enter")
        page.get_by_text(f'"project": "{story.kb.project}"').wait_for()
        while not page.get_by_role("heading", name="Open conflicts").is_visible():
            page.get_by_test_id("nextSlide").first.click()
        page.locator("pre.runnable:visible").click()
        editor.press("Control+Enter")
        rest = page.locator("g.node", has_text="REST")
        expect(rest.locator("circle.b-outline")).to_have_attribute("fill", "#bbdefb")
