"""One self-contained page for the owner: each place with its picture and its verdict."""

from collections.abc import Iterable, Sequence
from html import escape
from pathlib import Path

from placeprint.atomic import write_atomically
from placeprint.terminal import counted
from placeprint_export.guide.verdicts import Verdict
from placeprint_export.page_start import PAGE_START
from placeprint_export.site import Published

_PAGE = "places.html"
_STYLE = """<style>
:root { color-scheme: light dark; --weak: #a3341c; --good: #1d6b3c; --muted: #595959 }
@media (prefers-color-scheme: dark) { :root { --weak: #ffa28c; --good: #86d6a3; --muted: #b5b5b5 } }
body { max-width: 70rem; margin: 2rem auto; padding: 0 1rem; font: 1rem/1.45 system-ui, sans-serif;
       overflow-wrap: anywhere }
h2 { margin-top: 2rem }
h3, article p { margin: 0 }
.places { display: grid; gap: 1.25rem 2rem;
          grid-template-columns: repeat(auto-fill, minmax(min(28rem, 100%), 1fr)) }
article { display: flex; align-items: start; gap: 1rem; break-inside: avoid }
img { flex: none; width: 7.5rem; height: 7.5rem; object-fit: contain; background: #8882 }
.where { font-size: .875rem; color: var(--muted) }
strong { display: block; margin-top: .35rem }
.weak strong { color: var(--weak) }
.good strong { color: var(--good) }
</style>
"""


def write_owner_page(
    run: Path, published: Published, verdicts: Sequence[Verdict], changes: Sequence[str]
) -> Path:
    """In the run folder, since it shows training photos."""
    language, names = published.catalogue.languages[0], published.content["name"]
    title = escape(names.get(language) or next(iter(names.values())))
    sections = {
        "weak": ("May be missed", [v for v in verdicts if v.is_weak]),
        "good": ("No weakness found", [v for v in verdicts if v.card.on_display and not v.is_weak]),
        "off": ("Off display", [v for v in verdicts if not v.card.on_display]),
    }
    parts = [
        PAGE_START + _STYLE,
        f'<title>{title}: its places</title><main><h1 dir="auto">{title}</h1>',
        "<p>This page is for you, and is not published. Its verdicts come from your photos alone. "
        "To be sure, walk the rooms with the guide's check page, <code>check.html</code>.</p>",
        _list("To put right", published.remarks.faults),
        _list("Since the last time", changes),
        _list("Worth knowing", published.remarks.notes),
    ]
    for kind, (heading, own) in sections.items():
        if own:
            parts.append(f'<h2>{heading}: {len(own):,}</h2><div class="places {kind}">')
            parts += [*(_article(verdict, language) for verdict in own), "</div>"]
    write_atomically(run / _PAGE, "\n".join([*parts, "</main>"]).encode(errors="replace"))
    return run / _PAGE


def _list(heading: str, lines: Iterable[str]) -> str:
    items = "".join(f"<li>{escape(line)}</li>" for line in lines)
    return items and f"<h2>{heading}</h2><ul>{items}</ul>"


def _article(verdict: Verdict, language: str) -> str:
    card, files = verdict.card, verdict.exhibit.files
    where = (
        card.distinction if card.distinction != card.name else "",
        card.text("group", language),
        files[0] if len(files) == 1 else f"{card.name}, {counted(len(files), 'file')}",
    )
    findings = (f"<p><strong>{escape(a)}</strong> {escape(b)}</p>" for a, b in verdict.findings)
    return (
        f'<article><img alt="" src="data:image/jpeg;base64,{verdict.exhibit.picture}"><div>'
        f'<h3 dir="auto">{escape(card.title(language))}</h3>'
        f'<p class="where">{escape(" · ".join(filter(None, where)))}</p>'
        f"{''.join(findings)}</div></article>"
    )
