"""A picture as a Mermaid flowchart."""

import re
import textwrap

from doxa.formats.views import words
from doxa.model.review import Picture
from doxa.model.scope import pairs_of

# A code stands for each, so that text is never markup or Markdown. "direction LR" is a statement anywhere.
_SPECIAL = re.compile(r"[^\w ,.?!'-]|_|(?<=direction) ")
_ARROWS = {"conflict": "x==x", "flag": "-.->", "version": "-.->", "plain": "-->"}
_COLOURS = {"conflict": "#c62828", "flag": "#b26a00"}
_TONES = {
    "live": "fill:#fff,stroke:#2e7d32,color:#1c2430",
    "disputed": "fill:#fdecec,stroke:#c62828,stroke-width:2px,color:#1c2430",
    "doubted": "fill:#fff4dc,stroke:#b26a00,color:#1c2430",
    "aside": "fill:#eef3fb,stroke:#4a6fa5,stroke-dasharray:4,color:#1c2430",
    "fallen": "fill:#eee,stroke:#999,color:#666",
}


def _plain(text: str) -> str:
    line = " ".join(words.visible(text).split())
    short = line if len(line) <= 120 else f"{line[:119]}…"
    return _SPECIAL.sub(lambda found: f"#{ord(found[0])};", short)


def mermaid(picture: Picture) -> str:
    lines = []
    for each in picture.holdings:
        more = [f"+{picture.beyond[each.item.id]} more"] if each.item.id in picture.beyond else []
        heading = ", ".join(
            [words.heading(each.item), *pairs_of(each.item.scope), *words.badges(each), *more]
        )
        lines.append(
            f'{each.item.id}["<b>{_plain(heading)}</b><br>{_plain(each.item.text)}"]:::{words.tone(each)}'
        )
    arrows = words.arrows(picture)
    lines += (f"{each.origin} {_ARROWS[each.style]}|{each.label}| {each.target}" for each in arrows)
    if picture.omitted:
        lines.append(f'omitted["<b>Not shown</b><br>{"<br>".join(map(_plain, picture.omitted))}"]:::fallen')
    lines += (
        f"linkStyle {place} stroke:{_COLOURS[each.style]}"
        for place, each in enumerate(arrows)
        if each.style in _COLOURS
    )
    lines += (f"classDef {name} {style}" for name, style in _TONES.items())
    return "flowchart RL\n" + textwrap.indent("\n".join(lines), "  ") + "\n"
