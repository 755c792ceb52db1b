"""A question about one use of a word, and its answer.

`review` and `audit` choose their uses differently, but ask about them alike. A person may answer
in a sheet or in the explorer, or a language model may.
"""

from dataclasses import dataclass

from wsdengine.errors import InputError
from wsdengine.feedback.corrections import Answer as Answer
from wsdengine.feedback.naming import NONE
from wsdengine.lexicon.lexicon import SenseDetails


@dataclass(frozen=True)
class Alternative:
    """One of the answers that a question offers."""

    sense_key: str
    synset: str | None
    definition: str | None
    meaning: str | None = None

    @classmethod
    def of(cls, sense: SenseDetails) -> "Alternative":
        return cls(sense.sense_key, sense.synset, sense.definition, sense.meaning)


NO_SENSE_FITS = Alternative(NONE, None, "no sense in the dictionary fits")


@dataclass(frozen=True)
class Question:
    """Which sense does this word have, between `left` and `right`?

    Example:
        >>> question = wsdengine.review_rows("bank")[0]
        >>> wsdengine.correct(question.answer(2))
    """

    corpus: str
    document: str
    start_char: int
    left: str
    word: str
    right: str
    lemma: str
    pos: str
    sense_key: str
    """The run's choice, which is "none" where it gave the word no sense."""
    confidence: float | None
    alternatives: list[Alternative]
    """The run's choice comes first, unless the question is blind."""
    is_blind: bool = False
    """Whether the run's choice is kept from whoever answers, as in an audit. It would sway them."""

    def answer(self, choice: int | str, model: str | None = None) -> Answer:
        """The answer that picks one of the alternatives, or none.

        Args:
            choice: An alternative's number, from 1, or its sense key, or "none". Nothing else is
                accepted, so a document's text cannot make a model store something else.
            model: The name of the language model that chose. Leave it out for a person.
        """
        keys = [alternative.sense_key for alternative in self.alternatives]
        if isinstance(choice, int) and 1 <= choice <= len(keys):
            choice = keys[choice - 1]
        if choice not in (*keys, NONE):
            raise InputError(
                f"'{choice}' is no answer for '{self.word}'. Give a number from 1 to {len(keys)}, "
                "one of the listed sense keys, or none."
            )
        return Answer(
            document=self.document,
            start_char=self.start_char,
            sense=str(choice),
            word=self.word,
            lemma=self.lemma,
            corpus=self.corpus,
            model=model,
        )
