"""A sheet to print and cut up: a QR code for the guide, and one for each place."""

import html
from collections.abc import Sequence
from urllib.parse import quote

import segno

from placeprint_export.site.places import Card, Texts


def labels(address: str, name: Texts, cards: Sequence[Card], language: str) -> str:
    """The sheet's HTML, in the guide's first language."""

    def text(texts: Texts, otherwise: str = "") -> str:
        return texts.get(language) or next(iter(texts.values()), otherwise)

    figures = [_label(address, text(name), address)]
    figures += (
        _label(
            f"{address}#place={quote(card.name, safe='', errors='replace')}",
            text(card.texts.get("title", {}), card.name),
            text(card.texts.get("group", {})),
        )
        for card in cards
    )
    return "\n".join(figures)


def _label(address: str, title: str, below: str) -> str:
    code = segno.make_qr(address, error="M").svg_inline(omitsize=True, border=4, light="#fff")
    return (
        f'<figure><a href="{html.escape(address)}" aria-label="{html.escape(title)}">{code}</a>'
        f'<figcaption><strong dir="auto">{html.escape(title)}</strong>'
        f'<span dir="auto">{html.escape(below)}</span></figcaption></figure>'
    )
