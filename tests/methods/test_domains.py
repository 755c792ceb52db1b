"""A sense of a subject field gains where the rest of the passage is about that field."""

import pytest

import wsdengine

SENTENCE = "The client was slow."
COMPUTING = "The software compiles each subroutine, and the compiler writes bytes to a buffer. "
PROGRAM = "client%1:06:00::"


def support(text, wordnet):
    explanation = wsdengine.explain(text, "client", method="gloss-dfr", db=wordnet)[-1]
    (program,) = [one for one in explanation.candidates if one.sense_key == PROGRAM]
    weights = {row["evidence"]: row["weight"] for row in program.evidence}
    return weights.get("domain of the passage", 0) + weights.get("jargon", 0)


def test_words_of_the_field_speak_for_its_sense_and_other_words_against(wordnet):
    cooking = "The cook peels each onion, and the baker puts loaves in an oven. "
    assert support(COMPUTING + SENTENCE, wordnet) > 0.5
    assert support(cooking + SENTENCE, wordnet) < 0


def test_a_word_is_no_evidence_for_itself(wordnet):
    assert support("The client, the client and the client.", wordnet) == pytest.approx(0, abs=1e-5)
