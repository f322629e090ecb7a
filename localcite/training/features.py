"""Weighs the trained classifier against the word features, on rows that it has not seen."""

from collections.abc import Sequence
from random import Random

from sklearn.linear_model import LogisticRegression

from localcite.claims import split_answer
from localcite.evaluation.labelled import LabelledClaim
from localcite.judges.protocol import Inquiry
from localcite.judges.screen import Screen
from localcite.judges.screen.calibration import Calibration
from localcite.judges.screen.model import ScreenModel
from localcite.settings import Settings
from localcite.training.examples import balanced, index_of

_ROWS_PER_SET = 70
_FEWEST_OF_EACH_KIND = 100
_ROWS_IN_ALL = 700


def can_calibrate(rows: Sequence[LabelledClaim]) -> bool:
    good = sum(row.good for row in rows)
    return min(good, len(rows) - good) >= _FEWEST_OF_EACH_KIND


def fit_calibration(
    rows: Sequence[LabelledClaim], model: ScreenModel, settings: Settings, random: Random
) -> Calibration:
    drawn = balanced(
        rows, max(_ROWS_PER_SET, _ROWS_IN_ALL // len({row.dataset for row in rows})), random
    )
    looks = Screen(settings, model).look_at([_inquiry(row) for row, _ in drawn])
    seen = [
        (look.features, row.good, weight)
        for look, (row, weight) in zip(looks, drawn, strict=True)
        if look
    ]
    features, labels, weights = zip(*seen, strict=True)
    fitted = LogisticRegression(max_iter=1_000)
    fitted.fit([list(each.values()) for each in features], labels, sample_weight=weights)
    return Calibration(
        weights=dict(zip(features[0], fitted.coef_[0].round(4).tolist(), strict=True)),
        intercept=round(float(fitted.intercept_[0]), 4),
    )


def _inquiry(row: LabelledClaim) -> Inquiry:
    [claim] = split_answer(row.case()).claims
    return Inquiry(claim.statement, (index_of(row.source),), claim.context)
