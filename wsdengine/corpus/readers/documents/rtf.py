"""RTF, as it reads with all tracked changes accepted.

striprtf decodes the text. It would keep what is deleted or hidden, and drop footnotes, text
boxes and the title, so the source is first sorted into the body, the notes, the title and the
author. A text box joins the body after the paragraph that holds it.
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
    r"\{\s*(?:\\\*\s*)?\\(?P<group>footnote|title|author|shptxt|dptxbxtext"
    r"|fldinst|pict|listtext|pntext|shprslt|annotation|(?:header|footer)[lrf]?)\b ?"
    r"|\\(?P<word>[a-zA-Z]+)(?P<number>-?\d+)? ?|\\'..|\\.|[{}]|[^\\{}]+",
    re.DOTALL,
)
_SECTIONS = ("body", "footnote", "title", "author")
_BOX = "box"
_SECTION_OF_GROUP = {"shptxt": _BOX, "dptxbxtext": _BOX}
"""Other groups name their own sections. One that is neither listed here nor above is left out."""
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
    is_initial: bool = False
    """Whether the paragraph is only a large initial letter."""


def read(file: Input) -> Iterator[Document]:
    source = file.data().decode("latin-1")  # One character a byte, as \bin counts bytes.
    if "{\\rtf" not in source[:20]:
        raise InputError("it is not RTF; correct its name, or name its --format")
    sections = _sorted_into_sections(source[source.index("{") :])
    # The body keeps its outer group open, so that its fonts and code page hold for the rest.
    joined = _NEXT_SECTION.join(files.decode(text.encode("latin-1"))[0] for text in sections)
    text = rtf_to_text(joined + "}", errors="replace")
    # RTF writes an emoji as the two halves that it has in UTF-16.
    text = text.encode("utf-16-le", "surrogatepass").decode("utf-16-le", "replace")
    decoded = text.split(_NEXT_SECTION)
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
    pieces: dict[str, list[str]] = {section: [] for section in (*_SECTIONS, _BOX)}
    stack = [_State()]
    position = 0
    while token := _TOKEN.match(source, position):
        position = token.end()
        before = stack[-1]
        text = token[0]
        if token["group"]:
            section = _SECTION_OF_GROUP.get(token["group"], token["group"])
            # What is inside a group that is left out, such as a header's box, is left out too.
            stack.append(_State(section) if before.section in pieces else before)
            text = "{" + (_escaped(_END_PARAGRAPH) if section in ("footnote", _BOX) else "")
        elif text == "{":
            stack.append(before)
        elif text == "}":
            stack.pop()
            if len(stack) == 1:
                if _has_more_text(source[position:]):
                    raise InputError(_UNPAIRED_BRACES)
                pieces["body"] += pieces[_BOX]
                return ["".join(pieces[section]) for section in _SECTIONS]
        elif token["word"] == "bin":
            position += max(int(token["number"] or 0), 0)
            continue
        elif token["word"]:
            stack[-1] = _after_word(before, token["word"], token["number"])
            if token["word"] in _PARAGRAPH_ENDS:
                text = "" if before.is_initial else _escaped(_END_PARAGRAPH)
        elif text in ("\\\n", "\\\r"):
            text = _escaped(_END_PARAGRAPH)
        after = stack[-1]
        is_brace = token[0][0] in "{}"
        output = pieces.get((before if token[0] == "}" else after).section, [])
        if is_brace or not (after.is_deleted or after.is_hidden):
            output.append(text)
            if token["word"] == "par" and text and after.section == "body" and pieces[_BOX]:
                output += [*pieces[_BOX], text]
                pieces[_BOX].clear()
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
        return _State(state.section, is_initial=state.is_initial)
    if word in ("pard", "dropcapli"):
        return replace(state, is_initial=word == "dropcapli" and number != "0")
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
