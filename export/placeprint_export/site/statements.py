"""What the cells about a place state, and which of them the guide has no use for."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass

from placeprint_export.site.records import Record
from placeprint_export.site.remarks import Remarks, quoted
from placeprint_trainer.content.fields import Field, field_of
from placeprint_trainer.content.labels import USUAL, Line, label_fields, usual_key


@dataclass(frozen=True)
class Statement:
    field: Field
    text: str
    heading: str
    where: str | None
    """As its record has it."""


def statements_of(
    records: Iterable[Record], label: Sequence[Line], languages: Sequence[str]
) -> list[Statement]:
    statements = []
    for record in records:
        labelled = dict(label_fields(label, dict(record.cells), languages))
        statements += [
            Statement(field, text, heading, record.where)
            for heading, text in record.cells
            for field in (field_of(heading), labelled.get(heading))
            if field and text
        ]
    return statements


def account_for_headings(
    records: Iterable[Record],
    statements: Iterable[Statement],
    label: Sequence[Line],
    remarks: Remarks,
) -> list[str]:
    """Name the headings that stay private, and return those that are on the label."""
    used = {(s.where, s.heading): s.field.name for s in statements}
    unused: dict[str, dict[str, None]] = {}
    for record in records:
        for heading, text in record.cells if record.where else ():
            if text and (record.where, heading) not in used and not _is_for_training(heading):
                unused.setdefault(record.kind, {})[heading] = None
    for kind, headings in unused.items():
        remarks.note(f"{kind} are not published: {quoted(headings)}.")
    found = {usual_key(heading) for headings in unused.values() for heading in headings}
    listed = {line.key for line in label}
    if keys := [key for key in USUAL if key in found - listed]:
        how = f"add {quoted(keys)} to label" if label else f"write label = [{quoted(keys)}]"
        remarks.note(f"Some of them belong on a museum's label. To show them, {how} in guide.toml.")
    shown = []
    for line in label:
        own = [heading for (_, heading), name in used.items() if name == line.field_name]
        if not own and line.headings[0] not in USUAL:  # it may be mistyped
            typed = line.caption.get("", line.headings[0])
            remarks.note(f'guide.toml: its label lists "{typed}", which no place has.')
        shown += own
    return list(dict.fromkeys(shown))


def _is_for_training(heading: str) -> bool:
    *spot, last = heading.split() or [""]
    return spot[:1] == ["spot"] and last in ("photo", "x", "y")
