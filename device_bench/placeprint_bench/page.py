"""Self-contained HTML pages. Text is escaped on its way in, and pictures are embedded."""

import base64
import html
import io
from collections.abc import Iterable, Sequence
from pathlib import Path

from matplotlib.figure import Figure

from placeprint.atomic import write_atomically
from placeprint.terminal import plain
from placeprint_export.page_start import PAGE_START

_STYLE = """<style>
body { font: 16px/1.5 system-ui, sans-serif; max-width: 64rem; margin: 2rem auto; padding: 0 1rem }
table { border-collapse: collapse }
th, td { padding: .25rem .75rem; border-bottom: 1px solid #ddd; text-align: right }
th:first-child, td:first-child { text-align: left }
img { max-width: 100% }
figure { display: inline-block; vertical-align: top; width: 20rem; margin: 0 .75rem 1rem 0 }
figcaption { font-size: .85rem; overflow-wrap: anywhere }
</style>
"""


def _text(value: object) -> str:
    return html.escape(plain(value))


def _image(data: bytes, kind: str, description: str) -> str:
    return (
        f'<img alt="{_text(description)}" '
        f'src="data:image/{kind};base64,{base64.b64encode(data).decode()}">'
    )


def png_of(figure: Figure) -> bytes:
    encoded = io.BytesIO()
    figure.savefig(encoded, format="png", dpi=100)
    return encoded.getvalue()


class Page:
    def __init__(self, title: str) -> None:
        self._parts = [
            PAGE_START + _STYLE,
            f"<title>{_text(title)}</title>",
            f"<h1>{_text(title)}</h1>",
        ]

    def heading(self, text: str) -> None:
        self._parts.append(f"<h2>{_text(text)}</h2>")

    def paragraph(self, text: str) -> None:
        self._parts.append(f"<p>{_text(text)}</p>")

    def table(self, headings: Sequence[str], rows: Iterable[Sequence[object]]) -> None:
        lines = ["".join(f"<th>{_text(heading)}</th>" for heading in headings)]
        lines += ["".join(f"<td>{_text(cell)}</td>" for cell in row) for row in rows]
        self._parts.append("<table>" + "".join(f"<tr>{line}</tr>" for line in lines) + "</table>")

    def chart(self, figure: Figure, description: str) -> None:
        self._parts.append(f"<p>{_image(png_of(figure), 'png', description)}</p>")

    def photo(self, jpeg: bytes, caption: Sequence[str]) -> None:
        lines = "<br>".join(map(_text, caption))
        self._parts.append(
            f"<figure>{_image(jpeg, 'jpeg', caption[0])}<figcaption>{lines}</figcaption></figure>"
        )

    def write(self, path: Path) -> None:
        write_atomically(path, "\n".join([*self._parts, "</html>\n"]).encode())
