"""The guide's languages, and the page's own words in each."""

import tomllib
from collections.abc import Iterable
from pathlib import Path

from placeprint.errors import ContentError
from placeprint_export.site.records import Record
from placeprint_export.site.remarks import Remarks
from placeprint_export.site.settings import Settings
from placeprint_trainer.content.fields import field_of

WORDS = Path(__file__).parent / "words"
ENGLISH = "en"
_RIGHT_TO_LEFT = {"ar", "arab", "ckb", "dv", "fa", "he", "hebr", "ps", "sd", "ug", "ur", "yi"}


def languages_of(settings: Settings, records: Iterable[Record]) -> tuple[str, ...]:
    """Those listed, or else those of the titles and texts: `room_no` is not Norwegian."""
    if settings.languages:
        return settings.languages
    fields = (field_of(heading) for r in records if r.where for heading, text in r.cells if text)
    tags = [field.language for field in fields if field and field.name in ("title", "text")]
    found = [tag or ENGLISH for tag in tags if len(tag.partition("-")[0]) != 3]
    found += filter(None, [*settings.name, *settings.welcome])
    return tuple(sorted(dict.fromkeys(found or [ENGLISH]), key=lambda tag: tag != ENGLISH))


def offered(settings: Settings, languages: tuple[str, ...]) -> tuple[str, ...]:
    """An owner who says nothing of languages gets the page's own words in all that there are."""
    if settings.languages or len(languages) > 1:
        return languages
    shipped = sorted(path.stem for path in WORDS.glob("*.toml"))
    return tuple(dict.fromkeys([*languages, *shipped, *settings.words]))


def by_language(key: str, texts: dict[str, str], first: str, remarks: Remarks) -> dict[str, str]:
    """One of guide.toml's texts, with the language filled in where it names none."""
    if "" in texts and texts.get(first, texts[""]).split() != texts[""].split():
        remarks.fault(
            f'guide.toml: "{key}" conflicts with "{key}_{first}", which is used. '
            + language_advice(first)
        )
    named = {language: text for language, text in texts.items() if language}
    return ({first: texts[""]} if "" in texts else {}) | named


def language_advice(first: str) -> str:
    """The way out of a conflict between a text with a language and one without."""
    return (
        f'A heading without a language counts as "{first}". '
        "If it is in another language, list that one first under languages in guide.toml."
    )


def is_right_to_left(language: str) -> bool:
    first, *rest = language.split("-")
    return bool(_RIGHT_TO_LEFT & {first, *(part for part in rest if len(part) == 4)})


def page_words(
    settings: Settings, languages: tuple[str, ...], remarks: Remarks
) -> dict[str, dict[str, str]]:
    """For each of the page's words, its text by language. English is always among them."""
    words = {key: {ENGLISH: text} for key, text in _shipped(ENGLISH).items()}
    for language, own in settings.words.items():
        if unknown := sorted(own.keys() - words.keys()):
            raise ContentError(
                f"guide.toml: {unknown[0]} in [words.{language}] is not one of the page's words. "
                f"They are listed in {WORDS / 'en.toml'}."
            )
    for language in languages:
        texts = _shipped(language.partition("-")[0]) | settings.words.get(language, {})
        for key, text in texts.items():
            words[key] |= {language: text} if text else {}
        if missing := len(words) - len(texts):
            remarks.note(
                f'The page has {missing} of its own words only in English, not in "{language}". '
                f"Translate {WORDS / 'en.toml'} under [words.{language}] in guide.toml."
            )
    for language in sorted({*settings.name, *settings.welcome, *settings.words} - {"", *languages}):
        remarks.note(f'guide.toml: its texts in "{language}" are left out. Add it to languages.')
    return words


def _shipped(language: str) -> dict[str, str]:
    path = WORDS / f"{language}.toml"
    return tomllib.loads(path.read_text("utf-8")) if path.is_file() else {}
