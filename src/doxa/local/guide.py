"""Neo4j Browser's files, with Doxa's guide and style sheet among them, so that Neo4j itself serves all."""

import html
import shutil
from pathlib import Path

from doxa.local.locks import locked
from doxa.model.digest import short_digest
from doxa.settings import CYPHER

_AUDIT = CYPHER / "audit"
_SETTING = ":param {project: 'shop', id: 'clm_0123456789ab', date: '2026-03-02', words: 'billing'}"
# As it comes, the Browser fetches fonts, news and an analytics script from other sites.
_POLICY = (
    '<meta http-equiv="Content-Security-Policy" '
    "content=\"default-src 'self' 'unsafe-inline' 'unsafe-eval' "
    'data: blob: ws://127.0.0.1:* ws://localhost:* http://127.0.0.1:*">'
)


def install(jar: Path, cache: Path) -> Path:
    """A folder to put before the jar on the class path."""
    own = {"doxa.html": _guide(), "doxa.grass": (_AUDIT / "style.grass").read_text(encoding="utf-8")}
    folder, partial = (
        cache / f"{jar.stem}-{short_digest(_POLICY, *own.values())}",
        cache / f"{jar.stem}.partial",
    )
    with locked(cache / f"{jar.stem}.lock", "another start to unpack Neo4j Browser"):
        if not folder.exists():
            shutil.unpack_archive(jar, partial, "zip")
            for name in ("index.html", "preview/index.html"):
                page = (partial / "browser" / name).read_text(encoding="utf-8")
                own[name] = page.replace("<head>", f"<head>{_POLICY}", 1)
            for name, text in own.items():
                (partial / "browser" / name).write_text(text, encoding="utf-8")
            partial.rename(folder)
    return folder


def _guide() -> str:
    """A query's first line is its title, and its other comments say what it shows."""
    slides = []
    for path in sorted(_AUDIT.glob("*.cypher")):
        lines = path.read_text(encoding="utf-8").splitlines()
        title, *about = (line.removeprefix("// ") for line in lines if line.startswith("//"))
        slides.append(
            (title, " ".join(about), "\n".join(line for line in lines if not line.startswith("//")))
        )
    contents = "".join(f"<li>{html.escape(title)}</li>" for title, *_ in slides)
    opening = (
        "Click a box to put it in the editor, and press Ctrl-Enter. First set these to your own values; the "
        "next two pages help to find them."
    )
    pages = [_page("Audit Doxa", opening, _SETTING) + f'<ol start="2" style="columns:3">{contents}</ol>']
    body = "".join(f"<slide>{page}</slide>" for page in [*pages, *(_page(*each) for each in slides)])
    return f'<article class="guide"><carousel class="deck container-fluid">{body}</carousel></article>'


def _page(*parts: str) -> str:
    return '<h3>{}</h3><p>{}</p><pre class="code runnable">{}</pre>'.format(*map(html.escape, parts))
