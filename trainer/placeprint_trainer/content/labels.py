"""A museum's label: its usual lines, and the headings that curators give them."""

from collections.abc import Collection, Iterator, Mapping, Sequence
from dataclasses import dataclass, field

from placeprint_trainer.content.fields import Field, dashed

_NUMBERS = [
    f"{kind}-{number}"
    for kind in ("accession", "acc", "inventory", "inv", "object", "obj", "catalogue", "catalog")
    for number in ("number", "no", "nr")
]
_HEADINGS = {
    "artist": ["artists", "artist-s", "artist-name", "artist-maker", "maker", "makers", "creator"],
    "date": ["year", "dated", "dates", "date-made", "date-created", "object-date", "creation-date"],
    "medium": ["material", "materials", "technique", "materials-and-techniques"],
    "size": ["dimensions", "measurements"],
    "credit": ["credit-line", "creditline"],
    "number": _NUMBERS,
}
USUAL = tuple(_HEADINGS)
_KEYS = {heading: key for key, others in _HEADINGS.items() for heading in (key, *others)}


def usual_key(heading: str) -> str | None:
    """ "artist" for "Maker", and so on."""
    return _KEYS.get(dashed(heading))


@dataclass(frozen=True)
class Line:
    key: str
    """One of the usual ones, or else one that is made from the heading."""
    headings: tuple[str, ...]
    """Those that it is read from, dashed. Of those that a row has, only the first counts."""
    caption: dict[str, str] = field(default_factory=dict)
    """What a further line is shown under, by language, with "" for the first."""

    @property
    def field_name(self) -> str:
        return f"label {self.key}"


def label_of(listed: Sequence[str | Mapping[str, str]]) -> tuple[Line, ...]:
    """From guide.toml's list: usual keys, headings, and pairs such as {artist = "Künstler"}.

    A usual key stands for all its headings, and any other heading for itself alone.
    """
    pairs = [
        pair
        for item in listed
        for pair in ([("", item)] if isinstance(item, str) else item.items())
    ]
    named = {dashed(heading) for _, heading in pairs}
    taken = {key or dashed(heading) for key, heading in pairs}
    lines: dict[str, Line] = {}
    for key, heading in pairs:
        own = dashed(heading)
        if key or own in USUAL:
            others = [] if key else [other for other in _HEADINGS[own] if other not in named]
            line = Line(key or own, (own, *others))
        elif (usual := usual_key(heading)) and usual not in taken:
            taken.add(usual)
            line = Line(usual, (own,))
        else:
            line = Line(f"own-{own}", (own,), {"": heading.strip()})
        lines.setdefault(line.key, line)
    return tuple(lines.values())


def label_fields(
    label: Sequence[Line], headings: Collection[str], languages: Sequence[str]
) -> Iterator[tuple[str, Field]]:
    """Those of one row's or table's headings that are on the label, each with its field."""
    spellings: dict[str, list[str]] = {}
    for heading in headings:
        spellings.setdefault(dashed(heading), []).append(heading)
    endings = {"": "", **{f"-{language}": language for language in languages}}
    for line in label:
        own = next((h for h in line.headings if any(h + end in spellings for end in endings)), None)
        for ending, language in endings.items() if own else ():
            for heading in spellings.get(f"{own}{ending}", []):
                yield heading, Field(line.field_name, language)
