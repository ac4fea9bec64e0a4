"""A guide's content for the synthetic town. All of it is invented, and model-written."""

import csv
import io
import wave
from pathlib import Path

import cv2
import numpy as np

from placeprint.atomic import write_atomically
from placeprint_bench.town import place_name

_GUIDE = """\
name = "The Synthetic Town"
name_de = "Die synthetische Stadt"
name_ar = "المدينة الاصطناعية"
welcome = "Twelve façades, all drawn by a program. None of them exists, and every story is made up."
welcome_de = "Zwölf Fassaden, von einem Programm gezeichnet. Keine gibt es, und alles ist erfunden."
welcome_ar = "اثنتا عشرة واجهة رسمها برنامج. لا وجود لأي منها، وكل القصص من نسج الخيال."
languages = ["en", "de", "ar"]
logo = "media/logo.png"
address = "http://localhost:8000/"
label = ["artist", "date", "medium", "size", "credit", "number"]
first_photo_as_picture = true

[colours]
accent = "#9a3b26"
"""
_ROOMS = (
    ("Market square", "Marktplatz", "ساحة السوق"),
    ("By the river", "Am Fluss", "عند النهر"),
    ("Upper town", "Oberstadt", "البلدة العليا"),
)
# For each of the first places: its title in German and Arabic, and its story in all three.
_STORIES = (
    ("Ulmenbäckerei", "مخبز الدردار",
     "Its oven has not gone cold since the day it was lit.",
     "Ihr Ofen ist seit dem ersten Tag nie kalt geworden.", "لم يبرد فرنه منذ يوم إشعاله."),
    ("Hafenbibliothek", "مكتبة الميناء",
     "Sailors borrow a book here and return it a year later.",
     "Seeleute bringen ihre Bücher erst nach einem Jahr zurück.", "يعيد البحارة كتبها بعد عام."),
    ("Mühlentheater", "مسرح الطاحونة",
     "The old water wheel still raises the curtain.",
     "Das alte Wasserrad hebt noch immer den Vorhang.", "ما زالت الناعورة القديمة ترفع الستار."),
    ("Nordhotel", "فندق الشمال",
     "No two of its rooms have the same curtains.",
     "Keine zwei Zimmer haben die gleichen Vorhänge.", "لكل غرفة فيه ستائر مختلفة."),
    ("Altes Museum", "المتحف القديم",
     "It keeps the town's first key, but not its lock.",
     "Es hütet den ersten Schlüssel der Stadt.", "يحتفظ بأول مفتاح للمدينة."),
    ("Flussbahnhof", "محطة النهر",
     "The last train of the day waits for the ferry.",
     "Der letzte Zug wartet auf die Fähre.", "ينتظر آخر قطار وصول العبّارة."),
    ("Steinmarkt", "سوق الحجر",
     "Each trader gave one stone for its walls.",
     "Jeder Stand gab einen Stein für die Mauern.", "تبرّع كل تاجر بحجر لجدرانه."),
    ("Ulmenschule", "مدرسة الدردار",
     "Its pupils painted the ornaments, one a year.",
     "Jeder Jahrgang malte ein Ornament.", "رسم تلاميذها زخرفة كل عام."),
    ("Hafengalerie", "معرض الميناء",
     "It shows only pictures of weather.",
     "Sie zeigt nur Bilder vom Wetter.", "لا يعرض إلا لوحات عن الطقس."),
    ("Mühlenpassage", "رواق الطاحونة",
     "It is the driest way from one end of town to the other.",
     "Hier kommt man trocken durch die Stadt.", "هو الطريق الذي يقيك المطر."),
    ("Nordbank", "مصرف الشمال",
     "Its vault now ripens cheese.",
     "In ihrem Tresor reift heute Käse.", "صارت خزنته مكانًا لتعتيق الجبن."),
    ("Altes Kino", "السينما القديمة",
     "Its one film has run so long that the audience speaks along.",
     "Das Publikum spricht den einzigen Film längst mit.", "يحفظ الجمهور فيلمها الوحيد."),
)  # fmt: skip
_ABOUT = (
    "This façade is **synthetic**. The audio is a chime, in place of a narrator.",
    "Diese Fassade ist **synthetisch**. Statt einer Stimme ist ein Glockenspiel zu hören.",
    "هذه الواجهة اصطناعية، والتسجيل رنين أجراس بدلًا من صوت الراوي.",
)
_LABEL = ("Maker", "Year", "Medium", "Medium (de)", "Medium (ar)", "Dimensions", "Credit line",
          "Object number")  # fmt: skip
_MAKERS = "The Gable Workshop", "The Lintel Guild", "The Cornice School", "Unknown builder"
_MEDIA = (
    ("Brick and plaster", "Backstein und Putz", "طوب وجص"),
    ("Painted timber", "Bemaltes Holz", "خشب مطلي"),
)
_ALT = "A drawn façade, with rows of windows and a sign."
_TRANSCRIPT = "*A chime of eight notes. Nobody speaks.*"
_SPOTS = """\
[[spots]]
photo = "front.jpg"
x = 320
y = 120
title = "The upper floor"
title_de = "Das Obergeschoss"
title_ar = "الطابق العلوي"
text = "The bakers sleep here, above the warmth of the oven."
text_de = "Hier schläft man über dem warmen Ofen."
text_ar = "هنا ينام الخبازون فوق دفء الفرن."
"""
_RATE = 8000


def write_guide_content(photos: Path) -> None:
    """Beside the training photos of the town's first twelve places."""
    table = io.StringIO()
    sheet = csv.writer(table)
    headings = [f"{h}{end}" for h in ("title", "room", "description") for end in ("", "_de", "_ar")]
    sheet.writerow(["place", *headings, *_LABEL, "alt", "audio", "transcript"])
    for index, (german, arabic, *story) in enumerate(_STORIES):
        name, room = place_name(index), _ROOMS[index * len(_ROOMS) // len(_STORIES)]
        texts = [f"{own}\n\n{about}" for own, about in zip(story, _ABOUT, strict=True)]
        maker, medium = _MAKERS[index % len(_MAKERS)], _MEDIA[index % len(_MEDIA)]
        size, credit = f"{9 + index % 5} × {12 + index % 7} m", "Gift of the synthetic town"
        label = [maker, 1790 + 11 * index, *medium, size, credit, f"ST.{index + 1:03}"]
        row = [name, name, german, arabic, *room, *texts, *label]
        sheet.writerow([*row, _ALT, "chime.wav", _TRANSCRIPT])
        write_atomically(photos / name / "chime.wav", chime(index), durable=False)
    texts_by_file = {
        "places.csv": "\ufeff" + table.getvalue(),  # with the mark, Excel reads it as UTF-8
        "guide.toml": _GUIDE,
        f"{place_name(0)}/place.toml": _SPOTS,
    }
    for file, text in texts_by_file.items():
        write_atomically(photos / file, text.encode(), durable=False)
    write_atomically(photos / "media/logo.png", _logo(), durable=False)


def chime(index: int, count: int = 8) -> bytes:
    """Notes of a pentatonic scale, a second each, as a WAV file."""
    seconds = np.arange(_RATE) / _RATE
    steps = np.random.default_rng(index).choice([0, 2, 4, 7, 9, 12], (count, 1))
    notes = np.sin(2 * np.pi * 392 * 2 ** (steps / 12) * seconds) * np.exp(-5 * seconds)
    file = io.BytesIO()
    with wave.open(file, "wb") as sound:
        sound.setparams((1, 2, _RATE, 0, "NONE", ""))
        sound.writeframes((notes * 9000).astype("<i2").tobytes())
    return file.getvalue()


def _logo() -> bytes:
    """Three gabled houses."""
    picture = np.full((512, 512, 3), (38, 59, 154), np.uint8)
    for left, eaves in (88, 250), (204, 180), (320, 280):
        house = [(0, 400), (0, eaves), (52, eaves - 68), (104, eaves), (104, 400)]
        cv2.fillPoly(picture, [np.add(house, (left, 0))], (244, 249, 251), cv2.LINE_AA)
        for top in range(eaves + 10, 350, 64):
            picture[top : top + 36, left + 38 : left + 66] = picture[0, 0]
    return cv2.imencode(".png", picture)[1].tobytes()
