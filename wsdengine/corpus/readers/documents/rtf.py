"""RTF, as it reads with all tracked changes accepted.

striprtf decodes the text. It would keep what is deleted or hidden, and drop footnotes and the
title, so the source is first sorted into the body, the notes, the title and the author.
"""

import re
from collections.abc import Iterator
from dataclasses import dataclass, replace

from striprtf.striprtf import rtf_to_text

from wsdengine import files
from wsdengine.corpus.readers.base import Input
from wsdengine.corpus.readers.documents.flow import Flow, description
from wsdengine.errors import InputError
from wsdengine.records import Document

_TOKEN = re.compile(
    r"\{\s*(?:\\\*\s*)?\\(?P<group>footnote|title|author|fldinst|pict|listtext|pntext)\b ?"
    r"|\\(?P<word>[a-zA-Z]+)(?P<number>-?\d+)? ?|\\'..|\\.|[{}]|[^\\{}]+",
    re.DOTALL,
)
_SECTIONS = ("body", "footnote", "title", "author")
_PARAGRAPH_ENDS = frozenset(["par", "cell", "nestcell", "row"])
_CREATED = re.compile(r"\\creatim\s*\\yr(\d{4})\s*\\mo(\d+)\s*\\dy(\d+)")
_LETTERS = re.compile("[A-Za-z]{3}")
_UNPAIRED_BRACES = "it is damaged, as its braces do not pair up; save it again, or get another copy"

# These noncharacters carry structure through striprtf, as no document holds them.
_NEXT_SECTION, _END_PARAGRAPH, _RAISE, _LOWER = "\ufdd0\ufdd1\ufdd2\ufdd3"


@dataclass(frozen=True)
class _State:
    """What holds inside a group."""

    section: str = "body"
    is_deleted: bool = False
    is_hidden: bool = False
    is_raised: bool = False


def read(file: Input) -> Iterator[Document]:
    source = file.data().decode("latin-1")  # One character a byte, as \bin counts bytes.
    if "{\\rtf" not in source[:20]:
        raise InputError("it is not RTF; correct its name, or name its --format")
    sections = _sorted_into_sections(source[source.index("{") :])
    # The body keeps its outer group open, so that its fonts and code page hold for the rest.
    joined = _NEXT_SECTION.join(files.decode(text.encode("latin-1"))[0] for text in sections)
    decoded = rtf_to_text(joined + "}", errors="replace").split(_NEXT_SECTION)
    if len(decoded) != len(_SECTIONS):
        raise InputError(_UNPAIRED_BRACES)
    body, notes, title, author = decoded
    created = _CREATED.search(source)
    date = f"{created[1]}-{created[2]:0>2}-{created[3]:0>2}" if created else None
    if date and date.startswith("0000"):
        date = None
    metadata = description(title=title, author=author, date=date)
    yield file.document(_flowed(body + _END_PARAGRAPH + notes), metadata)


def _sorted_into_sections(source: str) -> list[str]:
    pieces: dict[str, list[str]] = {section: [] for section in _SECTIONS}
    stack = [_State()]
    position = 0
    while token := _TOKEN.match(source, position):
        position = token.end()
        before = stack[-1]
        text = token[0]
        if token["group"]:
            stack.append(_State(section=token["group"]))
            text = "{" + (_escaped(_END_PARAGRAPH) if token["group"] == "footnote" else "")
        elif text == "{":
            stack.append(before)
        elif text == "}":
            stack.pop()
            if len(stack) == 1:
                if _has_more_text(source[position:]):
                    raise InputError(_UNPAIRED_BRACES)
                return ["".join(pieces[section]) for section in _SECTIONS]
        elif token["word"] == "bin":
            position += max(int(token["number"] or 0), 0)
            continue
        elif token["word"]:
            stack[-1] = _after_word(before, token["word"], token["number"])
            text = _escaped(_END_PARAGRAPH) if token["word"] in _PARAGRAPH_ENDS else text
        elif text in ("\\\n", "\\\r"):
            text = _escaped(_END_PARAGRAPH)
        after = stack[-1]
        is_brace = token[0][0] in "{}"
        output = pieces.get((before if token[0] == "}" else after).section, [])
        if is_brace or not (after.is_deleted or after.is_hidden):
            output.append(text)
        if before.section == after.section and before.is_raised != after.is_raised:
            output.append(_escaped(_RAISE if after.is_raised else _LOWER))
    raise InputError("it is damaged, as it ends too soon; get another copy")


def _has_more_text(rest: str) -> bool:
    """Whether what follows the outer group is more of the document, and not just padding."""
    runs = (token[0] for token in _TOKEN.finditer(rest.rpartition("}")[0]))
    return any(run[0] not in "\\{" and _LETTERS.search(run) for run in runs)


def _after_word(state: _State, word: str, number: str | None) -> _State:
    if word == "deleted":
        return replace(state, is_deleted=number != "0")
    if word == "v":
        return replace(state, is_hidden=number != "0")
    if word in ("super", "sub", "nosupersub"):
        return replace(state, is_raised=word == "super")
    if word == "plain":
        return _State(state.section)
    return state


def _escaped(character: str) -> str:
    return rf"{{\uc0\u{ord(character)} }}"


def _flowed(text: str) -> str:
    flow = Flow()
    actions = {
        _END_PARAGRAPH: flow.end_paragraph,
        _RAISE: flow.begin_superscript,
        _LOWER: flow.end_superscript,
        "\n": flow.end_line,
    }
    for piece in re.split(f"([{''.join(actions)}])", text):
        if piece in actions:
            actions[piece]()
        else:
            flow.add(piece)
    return flow.text()
