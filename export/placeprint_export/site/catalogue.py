"""The guide's places and languages, from the model and the photo folder."""

from collections.abc import Mapping
from dataclasses import dataclass

from placeprint.pictures.file_kinds import is_video
from placeprint_export.site.languages import languages_of
from placeprint_export.site.places import Card, make_cards
from placeprint_export.site.records import Info, gather
from placeprint_export.site.remarks import Remarks
from placeprint_export.site.settings import Settings
from placeprint_export.site.staleness import Collection
from placeprint_export.site.statements import account_for_headings, statements_of
from placeprint_trainer.content.names import Finder


@dataclass(frozen=True)
class Catalogue:
    cards: list[Card]
    """In the order of the list."""
    languages: tuple[str, ...]
    labelled: list[str]
    """The headings whose texts are on the labels."""


def catalogue_of(
    trained: Mapping[str, Info],
    collection: Collection,
    settings: Settings,
    finder: Finder | None,
    remarks: Remarks,
) -> Catalogue:
    """A place that has left the folder keeps only its name, by which the camera leaves it out."""
    kept = {place: info for place, info in trained.items() if place not in collection.removed}
    records = gather(kept, finder, {*collection.untrained, *collection.removed}, remarks)
    every = [record for own in records.values() for record in own]
    languages = languages_of(settings, every)
    said = {place: statements_of(own, settings.label, languages) for place, own in records.items()}
    statements = (statement for own in said.values() for statement in own)
    labelled = account_for_headings(every, statements, settings.label, remarks)
    cards = make_cards(said, kept, languages, finder, remarks)
    for card in cards if settings.first_photo_as_picture else ():
        photos = collection.photos.get(card.name, ())
        first = next((path for path in photos if path.is_file() and not is_video(path)), None)
        # A picture that was named but not found is no reason to publish another.
        if first and not any(statement.field.name == "picture" for statement in said[card.name]):
            card.media["picture"] = {languages[0]: first}
    cards += (Card(place, on_display=False) for place in collection.removed)
    return Catalogue(cards, languages, labelled)
