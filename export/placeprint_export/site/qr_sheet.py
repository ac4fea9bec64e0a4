"""A sheet to print and cut up: a QR code for the guide, and one for each place."""

import html
from collections.abc import Sequence
from urllib.parse import quote

import segno

from placeprint_export.site.cache import Cache
from placeprint_export.site.places import Card


def labels(address: str, title: str, cards: Sequence[Card], language: str, cache: Cache) -> str:
    """The sheet's HTML, in the guide's first language, for the places on display."""
    figures = [_label(cache, address, title, address)]
    figures += (
        _label(
            cache,
            f"{address}#place={quote(card.name, safe='', errors='replace')}",
            card.title(language),
            card.distinction,
            card.text("group", language),
        )
        for card in cards
        if card.on_display
    )
    return "\n".join(figures)


def _label(cache: Cache, address: str, title: str, *below: str) -> str:
    def best_mask(known: object) -> object:
        """Trying all eight takes most of the time of a whole site."""
        return known if known in range(8) else segno.make_qr(address, error="M").mask

    symbol = segno.make_qr(address, error="M", mask=cache.renew(address, best_mask))
    code = symbol.svg_inline(omitsize=True, border=4, light="#fff")
    lines = "".join(f'<span dir="auto">{html.escape(line)}</span>' for line in below if line)
    return (
        f'<figure><a href="{html.escape(address)}" aria-label="{html.escape(title)}">{code}</a>'
        f'<figcaption><strong dir="auto">{html.escape(title)}</strong>{lines}</figcaption></figure>'
    )
