"""What was added, removed and changed since the guide was last written."""

from collections.abc import Mapping
from pathlib import Path
from typing import Any

from placeprint.terminal import counted
from placeprint_export.guide.training import Exhibit
from placeprint_export.memory import Memory, digest_of
from placeprint_export.site import Published
from placeprint_export.site.remarks import quoted

_MEMORY = "guide-published.json"
_OF_THE_PLACE = "name", "offDisplay", "distinction"
"""The parts of a place's entry that are not its texts or media."""


def note_changes(published: Published, exhibits: Mapping[str, Exhibit], run: Path) -> list[str]:
    """As lines for the owner. From now on, this guide counts as the last one."""
    memory, entries = Memory(run / _MEMORY), published.content["places"]
    places = {
        entry["name"]: {
            "photos": exhibits[entry["name"]].photos,
            "card": digest_of({k: v for k, v in entry.items() if k not in _OF_THE_PLACE}),
            "shown": not entry.get("offDisplay"),
        }
        for entry in entries
    }
    before = memory.read()
    memory.write({"places": places, "version": published.version})
    if not before:
        return [f"Added: {counted(len(places), 'place')}."]
    if lines := _differences(before["places"], places):
        return lines
    if before["version"] != published.version:
        return ["No place has changed, but the guide's order, settings or looks have."]
    return ["Nothing has changed since the last time."]


def _differences(old: Mapping[str, Any], new: Mapping[str, Any]) -> list[str]:
    def changed(key: str) -> list[str]:
        return [place for place in new if place in old and old[place][key] != new[place][key]]

    added, removed = [p for p in new if p not in old], [p for p in old if p not in new]
    kinds = {
        "Added": added,
        "Removed": removed,
        "Changed photos": changed("photos"),
        "Changed texts or media": changed("card"),
        "Now off display": [place for place in changed("shown") if not new[place]["shown"]],
        "Back on display": [place for place in changed("shown") if new[place]["shown"]],
    }
    arrived = {new[place]["photos"]: place for place in added}
    lines = [f"{kind}: {quoted(places)}." for kind, places in kinds.items() if places]
    if any(old[place]["photos"] not in arrived for place in removed):
        lines.append(
            "A removed place's QR code stops working. To keep it, put the photos back and set "
            "on_display to no."
        )
    return lines + [
        f'"{place}" is now called "{arrived[old[place]["photos"]]}", so print its QR code again.'
        for place in removed
        if old[place]["photos"] in arrived
    ]
