"""Precision, recall and F1, how sure they are, and how well confidence is calibrated."""

from dataclasses import dataclass

import numpy as np

_RESAMPLES = 2000
_CALIBRATION_BINS = 10


@dataclass(frozen=True)
class Score:
    """One system on one group of instances. Precision, recall and each F1 are per cent."""

    system: str
    group: str
    instances: int
    precision: float
    recall: float
    f1: float
    f1_low: float
    f1_high: float
    """With `f1_low`, a 95% bootstrap interval."""
    over_first_sense: float
    p_value: float
    """Of that difference: two-sided, by a paired bootstrap."""
    calibration_error: float | None
    meaning_f1: float
    """F1 where any sense of the right meaning counts as right."""
    first_sense_meaning_f1: float
    mean_meanings: float | None
    """How many meanings the gold words have to choose from. Fewer would flatter any system."""


@dataclass(frozen=True)
class Marks:
    """How one system did on each instance."""

    credit: np.ndarray
    """From 0 to 1."""
    answered: np.ndarray
    confidences: list[list[float]]
    """Those of the system's rows at the instance. In running text there can be none or several."""
    meaning_credit: np.ndarray
    meanings: np.ndarray
    """How many meanings the gold word has, or 0 if the lexicon does not know it."""

    def take(self, instances: list[int]) -> "Marks":
        return Marks(
            credit=self.credit[instances],
            answered=self.answered[instances],
            confidences=[self.confidences[instance] for instance in instances],
            meaning_credit=self.meaning_credit[instances],
            meanings=self.meanings[instances],
        )

    @property
    def meaning_f1(self) -> float:
        return _rounded(_f1(self.meaning_credit.sum(), self.answered.sum(), len(self.credit)))


def score(system: str, group: str, marks: Marks, baseline: Marks) -> Score:
    instances = len(marks.credit)
    right, answered = marks.credit.sum(), marks.answered.sum()
    f1 = _f1(right, answered, instances)
    baseline_f1 = _f1(baseline.credit.sum(), baseline.answered.sum(), instances)
    resampled, resampled_baseline = _resampled_f1(marks, baseline)
    low, high = np.percentile(resampled, [2.5, 97.5])
    meanings = marks.meanings[marks.meanings > 0]
    return Score(
        system=system,
        group=group,
        instances=instances,
        precision=_rounded(100 * right / max(answered, 1)),
        recall=_rounded(100 * right / instances),
        f1=_rounded(f1),
        f1_low=_rounded(low),
        f1_high=_rounded(high),
        over_first_sense=_rounded(f1 - baseline_f1),
        p_value=_p_value(resampled - resampled_baseline),
        calibration_error=_calibration_error(marks),
        meaning_f1=marks.meaning_f1,
        first_sense_meaning_f1=baseline.meaning_f1,
        mean_meanings=_rounded(meanings.mean()) if len(meanings) else None,
    )


def _rounded(figure: float | np.ndarray) -> float:
    return round(float(figure), 2)


def _f1(right: np.ndarray, answered: np.ndarray, instances: int) -> np.ndarray:
    return np.asarray(200 * right / (answered + instances))


def _resampled_f1(marks: Marks, baseline: Marks) -> tuple[np.ndarray, np.ndarray]:
    """The F1 of a system, and that of the baseline, on the same resamples of the instances."""
    outcomes = np.stack([marks.credit, marks.answered, baseline.credit, baseline.answered], axis=1)
    instances = len(outcomes)
    # There are only a few different outcomes, so a resample is one multinomial draw.
    distinct, counts = np.unique(outcomes, axis=0, return_counts=True)
    draws = np.random.default_rng(0).multinomial(instances, counts / instances, _RESAMPLES)
    right, answered, baseline_right, baseline_answered = (draws @ distinct).T
    return _f1(right, answered, instances), _f1(baseline_right, baseline_answered, instances)


def _p_value(resampled_gains: np.ndarray) -> float:
    smaller_side = int(min((resampled_gains <= 0).sum(), (resampled_gains >= 0).sum()))
    return round(min(2 * (smaller_side + 1) / (_RESAMPLES + 1), 1), 4)


def _calibration_error(marks: Marks) -> float | None:
    """The mean gap between confidence and accuracy, over bins of equal width."""
    confidence = np.array([value for values in marks.confidences for value in values])
    if not len(confidence):
        return None
    credit = np.repeat(marks.credit, [len(values) for values in marks.confidences])
    bins = np.minimum(confidence * _CALIBRATION_BINS, _CALIBRATION_BINS - 1).astype(int)
    gaps = np.bincount(bins, confidence - credit)
    return round(float(np.abs(gaps).sum() / len(confidence)), 4)
