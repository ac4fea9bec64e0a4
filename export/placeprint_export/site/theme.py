"""The owner's colours, as a light and a dark theme in which all text can be read."""

import colorsys
from dataclasses import dataclass

Colour = tuple[int, int, int]
WHITE, BLACK = (255, 255, 255), (0, 0, 0)
_READABLE = 4.6  # WCAG 2 asks for a contrast of 4.5


@dataclass(frozen=True)
class Colours:
    accent: Colour = (0x1F, 0x5F, 0x5B)
    background: Colour = (0xFB, 0xF9, 0xF4)
    dark_accent: Colour | None = None
    """By default the accent, made as light as it needs to be."""
    dark_background: Colour = (0x15, 0x17, 0x1A)


def theme_css(colours: Colours) -> str:
    light = _variables(colours.accent, colours.background)
    dark = _variables(colours.dark_accent or colours.accent, colours.dark_background)
    return f":root {{ {light} }}\n@media (prefers-color-scheme: dark) {{ :root {{ {dark} }} }}\n"


def in_hex(colour: Colour) -> str:
    return "#" + bytes(colour).hex()


def ink_on(ground: Colour) -> Colour:
    return max(WHITE, BLACK, key=lambda ink: contrast(ink, ground))


def contrast(one: Colour, other: Colour) -> float:
    """WCAG 2's contrast ratio, from 1 to 21."""
    darker, lighter = sorted(map(_luminance, (one, other)))
    return (lighter + 0.05) / (darker + 0.05)


def _variables(accent: Colour, ground: Colour) -> str:
    ink = ink_on(ground)
    surface = _mixed(ground, ink, 0.06)
    if contrast(ink, surface) < _READABLE:  # a middling ground has no contrast to spare
        surface = _mixed(ground, ink_on(ink), 0.15)

    def readable(colour: Colour, least: float = _READABLE) -> Colour:
        steps = (_shaded(colour, ink, step / 50) for step in range(50))
        return next(
            (c for c in steps if min(contrast(c, ground), contrast(c, surface)) >= least), ink
        )

    accent = readable(accent, 6 if ink == WHITE else _READABLE)
    named = {
        "background": ground,
        "surface": surface,
        "line": _mixed(ground, ink, 0.16),
        "text": readable(_mixed(ground, ink, 0.9)),
        "muted": readable(_mixed(ground, ink, 0.65)),
        "accent": accent,
        "on-accent": ink_on(accent),
    }
    scheme = f"color-scheme: {'dark' if ink == WHITE else 'light'};"
    return " ".join([scheme, *(f"--{name}: {in_hex(colour)};" for name, colour in named.items())])


def _mixed(start: Colour, end: Colour, share: float) -> Colour:
    red, green, blue = (round(a + (b - a) * share) for a, b in zip(start, end, strict=True))
    return red, green, blue


def _shaded(colour: Colour, ink: Colour, share: float) -> Colour:
    """Lighter or darker, towards `ink`, without turning grey as a mix would."""
    hue, light, saturation = colorsys.rgb_to_hls(*(value / 255 for value in colour))
    light += (ink[0] / 255 - light) * share
    red, green, blue = (round(255 * v) for v in colorsys.hls_to_rgb(hue, light, saturation))
    return red, green, blue


def _luminance(colour: Colour) -> float:
    linear = (v / 3294.6 if v <= 10 else ((v / 255 + 0.055) / 1.055) ** 2.4 for v in colour)
    return sum(w * v for w, v in zip((0.2126, 0.7152, 0.0722), linear, strict=True))
