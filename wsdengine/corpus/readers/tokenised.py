"""Build documents from text that comes as tokens, and read CoNLL-U."""

from collections.abc import Iterator
from typing import Any

from wsdengine.corpus.readers.base import Input
from wsdengine.errors import InputError, first_line
from wsdengine.records import Document, Mark
from wsdengine.text.morphology import pos_letter


class TokenisedText:
    def __init__(self) -> None:
        self._pieces: list[str] = []
        self.length = 0
        self.sentence_starts: list[int] = []
        self.marks: list[Mark] = []

    def append(self, text: str) -> int:
        """Returns where `text` begins."""
        self._pieces.append(text)
        self.length += len(text)
        return self.length - len(text)

    def begin_sentence(self, begins_paragraph: bool = False) -> None:
        if self.length:
            self.append("\n\n" if begins_paragraph else " ")
        self.sentence_starts.append(self.length)

    def document(self, name: str, source: str) -> Document:
        text = "".join(self._pieces)
        return Document(name, text, {}, source, sorted(set(self.sentence_starts)), self.marks)


def conllu_documents(file: Input) -> Iterator[Document]:
    """A document per `# newdoc`, else one for the file."""
    import conllu

    text, name, count = TokenisedText(), file.name, 0
    with file.lines(newline=None) as stream:
        try:
            for sentence in conllu.parse_incr(stream, field_parsers=_UNPARSED):
                notes = sentence.metadata
                if "newdoc" in notes or "newdoc id" in notes:
                    if text.length:
                        yield text.document(name, file.source)
                    count += 1
                    text, name = TokenisedText(), notes.get("newdoc id") or f"{file.name}:{count}"
                if (
                    sentence
                    and all(token.get("upos") in ("_", None) for token in sentence)
                    and len(sentence[0]) > 3
                ):
                    raise InputError("it has no UPOS tags; tag it, or give it as plain text")
                if sentence:
                    text.begin_sentence("newpar" in notes or "newpar id" in notes)
                    _add_sentence(text, sentence)
        except conllu.exceptions.ParseException as error:
            raise InputError(f"it is not valid CoNLL-U ({first_line(error)}); correct it") from None
    yield text.document(name, file.source)


_UNPARSED: dict[str, Any] = dict.fromkeys(
    ("feats", "head", "deps", "misc"), lambda cells, at: cells[at]
)


def _add_sentence(text: TokenisedText, tokens: list[Any]) -> None:
    gap, covered_to, surface, start, cursor = "", 0, "", 0, 0
    for token in tokens:
        number = token["id"]
        if "upos" not in token or number is None:
            raise InputError(
                f"the line of '{token.get('form', number)}' lacks CoNLL-U's columns; "
                "separate them with tabs"
            )
        is_range = isinstance(number, tuple)
        if is_range and number[1] == ".":
            continue
        if is_range or number > covered_to:
            text.append(gap)
            surface, start, cursor = token["form"], text.append(token["form"]), 0
            gap = "" if "SpaceAfter=No" in (token.get("misc") or "") else " "
        if is_range:
            covered_to = number[2]
            continue
        # The words of "del" (di + il) may not be spelled in it; the first content word takes it.
        at, pos = surface.find(token["form"], cursor), pos_letter(token["upos"])
        if at < 0 and not pos:
            continue
        first, cursor = (at, at + len(token["form"])) if at >= 0 else (cursor, len(surface))
        if first < cursor:
            lemma = token["form"] if token["lemma"] == "_" else token["lemma"]
            is_name = token["upos"] == "PROPN"
            text.marks.append(Mark(start + first, start + cursor, lemma, pos, True, None, is_name))
