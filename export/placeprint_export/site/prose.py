"""Italics, bold and links in the owner's texts, as data from which the page makes elements."""

import re
from collections.abc import Iterator
from typing import Any

from markdown_it import MarkdownIt
from markdown_it.rules_inline import StateInline
from markdown_it.token import Token

Inline = str | dict[str, Any]
Prose = str | list[list[Inline]]
"""Both are described in the page's content.ts."""


def with_scheme(address: str) -> str:
    return f"https://{address}" if address.lower().startswith("www.") else address


class _Parser(MarkdownIt):
    def validateLink(self, url: str) -> bool:
        """Any other link stays as it was typed."""
        return bool(re.match(r"https?://|www\.|mailto:|tel:", url, re.IGNORECASE))


def _asterisk_in_a_word(state: StateInline, silent: bool) -> bool:
    """As in Künstler*innen or 73*92. Chinese and Japanese have no spaces, so they are left out."""
    around = state.src[state.pos - 1 : state.pos + 2]
    if len(around) < 3 or around[1] != "*":
        return False
    if not all(letter.isdigit() or letter.lower() != letter.upper() for letter in around[::2]):
        return False
    state.pending += "" if silent else "*"
    state.pos += 1
    return True


# With every other rule off, HTML, a leading "1." or "#" and an indented line all stay text.
_PARSER = _Parser("zero").enable(["emphasis", "link", "autolink", "escape", "newline"])
_PARSER.inline.ruler.before("emphasis", "asterisk_in_a_word", _asterisk_in_a_word)


def prose_of(text: str) -> Prose:
    blocks = (token for token in _PARSER.parse(text) if token.type == "inline")
    paragraphs = [_parts(iter(block.children or ()), frozenset()) for block in blocks]
    plain = [parts[0] for parts in paragraphs if len(parts) == 1 and isinstance(parts[0], str)]
    return "\n\n".join(plain) if len(plain) == len(paragraphs) else paragraphs


def _parts(tokens: Iterator[Token], within: frozenset[str]) -> list[Inline]:
    """Up to the token that closes the innermost tag. Italics in italics add no depth."""
    parts: list[Inline] = []
    repeated = 0
    for token in tokens:
        if token.nesting > 0 and token.tag not in within:
            link = {"href": with_scheme(str(token.attrs["href"]))} if token.tag == "a" else {}
            children = _parts(tokens, within | {token.tag})
            parts.append({"tag": token.tag, **link, "children": children})
        elif token.nesting:
            if (repeated := repeated + token.nesting) < 0:
                break
        elif text := "\n" if token.tag == "br" else token.content:
            if parts and isinstance(parts[-1], str):
                parts[-1] += text
            else:
                parts.append(text)
    return parts
