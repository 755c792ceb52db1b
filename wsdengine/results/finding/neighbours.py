"""Find the words that stand near some uses, which are called the nodes."""

import json

import numpy as np

from wsdengine.corpus.word_index import places, text_of
from wsdengine.db import arrays
from wsdengine.errors import InputError
from wsdengine.results.finding import rows
from wsdengine.results.finding.rows import Rows
from wsdengine.results.finding.spans import Spans, joined, overlapping
from wsdengine.results.finding.uses import Search, all_spans
from wsdengine.results.finding.written import Spellings
from wsdengine.results.selecting.texts import SelectedTexts


def rows_near(texts: SelectedTexts, nodes: Spans, window: int | None) -> Rows:
    """The rows in a node's sentence or, given a `window`, at most so many rows from a node."""
    sentences = _sentences_of(texts, nodes)
    around = rows.overlapping(texts, sentences, reach=0)
    return around.take(_are_near(around.spans, nodes, sentences, window) & around.are_sure(texts))


def written_near(
    texts: SelectedTexts, nodes: Spans, window: int | None, spellings: Spellings
) -> tuple[Spans, np.ndarray]:
    """As `rows_near`, for written words. Each comes with its number in `spellings`."""
    sentences = _sentences_of(texts, nodes)
    parts, numbers = [], [np.zeros(0, np.int64)]
    for spans, some_numbers in spellings.in_texts(texts.only(text_of(nodes.start))):
        is_inside = overlapping(spans, sentences)
        parts.append(spans.take(is_inside))
        numbers.append(some_numbers[is_inside])
    around = joined(parts)
    is_near = _are_near(around, nodes, sentences, window)
    return around.take(is_near), np.concatenate(numbers)[is_near]


def uses_near(
    texts: SelectedTexts, wanted: list[Search], nodes: list[Search], window: int | None
) -> Spans:
    """The wanted uses that stand near a node. Written words are near as `written_near` says."""
    node_spans = all_spans(texts, nodes)
    if all(search.own_senses is None for search in wanted):
        near, _ = written_near(texts, node_spans, window, Spellings())
    else:
        near = rows_near(texts, node_spans, window).spans
    uses = all_spans(texts, wanted)
    return uses.take(overlapping(uses, near))


def _sentences_of(texts: SelectedTexts, nodes: Spans) -> Spans:
    text_ids = json.dumps(np.unique(text_of(nodes.start)).tolist())
    packed = texts.session.values("results/sentence_spans", texts=text_ids)
    text, start, end = arrays.unpack(packed)[0].reshape(-1, 3).T
    sentences = joined([Spans(places(text, start), places(text, end))])
    return sentences.take(overlapping(sentences, nodes))


def _are_near(words: Spans, nodes: Spans, sentences: Spans, window: int | None) -> np.ndarray:
    """`words` are all those of the sentences. One that is part of a node is not near it."""
    if window is not None and window < 1:
        raise InputError("The window must be 1 or more. Leave it out for the whole sentence.")
    is_node = overlapping(words, nodes)
    if window is None:
        return ~is_node
    # A node takes up one place, whether it is a phrase or has no row at all.
    starts = np.sort(np.concatenate([words.start[~is_node], nodes.start]))
    nodes_before = np.concatenate([[0], np.cumsum(np.isin(starts, nodes.start))])
    sentence = np.searchsorted(sentences.start, starts, "right")
    position = np.searchsorted(starts, words.start)
    own_sentence = np.searchsorted(sentences.start, words.start, "right")
    reach = min(window, len(starts))
    first = np.maximum(np.searchsorted(sentence, own_sentence), position - reach)
    stop = np.minimum(np.searchsorted(sentence, own_sentence, "right"), position + reach + 1)
    return np.asarray(~is_node & (nodes_before[stop] > nodes_before[first]))
