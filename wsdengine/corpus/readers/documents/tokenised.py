"""Build a document from text that comes as tokens."""

from wsdengine.records import Document, DocumentSource, GivenWord


class TokenisedText:
    def __init__(self) -> None:
        self._pieces: list[str] = []
        self.length = 0
        self.sentence_starts: list[int] = []
        self.words: list[GivenWord] = []

    def append(self, text: str) -> int:
        """Returns where `text` begins."""
        self._pieces.append(text)
        self.length += len(text)
        return self.length - len(text)

    def begin_sentence(self, begins_paragraph: bool = False) -> None:
        if self.length:
            self.append("\n\n" if begins_paragraph else " ")
        self.sentence_starts.append(self.length)

    def document(self, name: str, source: DocumentSource) -> Document:
        return Document(
            name,
            "".join(self._pieces),
            source=source,
            sentence_starts=sorted(set(self.sentence_starts)),
            given_words=self.words,
        )
