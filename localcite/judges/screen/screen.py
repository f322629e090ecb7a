"""Takes a first look at every claim, and a second before condemning one."""

import math
from collections.abc import Sequence
from dataclasses import dataclass

from localcite.evidence.meaning import MAX_PASSAGES, MeaningSearch
from localcite.judges.language import ENGLISH
from localcite.judges.protocol import Inquiry, Judgement, Relation, Unjudged
from localcite.judges.reading import Reading, read, usual_words
from localcite.judges.screen.calibration import ENTAILMENT, probability
from localcite.judges.screen.classifier import Classifier, Odds, chosen_device
from localcite.judges.screen.model import ScreenModel
from localcite.settings.screen import ScreenSettings
from localcite.weights import manifest

NAME = "screen"

_MULTILINGUAL = {ENGLISH, "German", "Spanish", "French", "Hindi"}
_CLOSE_CALL = 0.3
"""From this much support, a claim that fails earns a wider look."""
_WIDER = 2
_UNKNOWN_SPEAKER_LOG_ODDS = -1.0
_WORDS_MISSED = 0.75
"""With this share of its words not in the evidence, a claim's passages are sought by meaning."""


@dataclass(frozen=True)
class Look:
    """What the classifier made of one reading."""

    reading: Reading
    odds: Odds
    features: dict[str, float]
    log_odds: float

    @property
    def support(self) -> float:
        return probability(self.log_odds)


class Screen:
    def __init__(self, settings: ScreenSettings, model: ScreenModel | None = None) -> None:
        cache_dir = settings.cache_dir
        self._settings = settings
        self._main = Classifier(model or ScreenModel.named(settings.screen, cache_dir), settings)
        self._embedder = manifest()["embedder"]
        self._meaning = MeaningSearch(self._embedder.fetch(cache_dir), chosen_device(settings))
        self._classifiers = [self._main]
        if settings.multilingual and not self._main.model.multilingual:
            self._classifiers.append(
                Classifier(ScreenModel.pinned("multilingual", cache_dir), settings)
            )

    @property
    def checksums(self) -> dict[str, str]:
        screens = {each.model.name: each.model.checksum for each in self._classifiers}
        return screens | {self._embedder.name: self._embedder.checksum}

    @property
    def precision(self) -> str:
        return self._main.runner.precision

    @property
    def tokens_read(self) -> int:
        return sum(classifier.tokens_read for classifier in self._classifiers)

    def judge(self, inquiries: Sequence[Inquiry]) -> list[Judgement | Unjudged]:
        return [self._conclusion(look) for look in self.look_at(inquiries)]

    def look_at(self, inquiries: Sequence[Inquiry]) -> list[Look | None]:
        """The better of up to two looks at each; None if the claim itself is too long."""
        looks = self._look([read(inquiry) for inquiry in inquiries])
        again = {
            at: reading for at, look in enumerate(looks) if (reading := self._second_reading(look))
        }
        for at, second in zip(again, self._look(list(again.values())), strict=True):
            first = looks[at]
            if first and second and second.support > first.support:
                looks[at] = second
        return looks

    def _look(self, readings: list[Reading]) -> list[Look | None]:
        looks: list[Look | None] = [None] * len(readings)
        readers = [self._reader(reading) for reading in readings]
        for classifier in self._classifiers:
            mine = {at: readings[at] for at, reader in enumerate(readers) if reader is classifier}
            while mine:
                results = classifier.classify([reading.pair for reading in mine.values()])
                for (at, reading), odds in zip(mine.items(), results, strict=True):
                    looks[at] = self._weigh(reading, odds, classifier) if odds else None
                mine = {
                    at: narrower
                    for at, reading in mine.items()
                    if not looks[at] and (narrower := reading.narrower())
                }
        return looks

    def _weigh(self, reading: Reading, odds: Odds, classifier: Classifier) -> Look:
        backed = min(max(odds[Relation.SUPPORTED], 1e-6), 1 - 1e-6)
        features = reading.features() | {ENTAILMENT: math.log(backed / (1 - backed))}
        log_odds = classifier.model.calibration.log_odds(features)
        if reading.has_unknown_speaker:
            # Entailment models read past "According to X"; the contract makes X part of the claim.
            log_odds = min(log_odds, _UNKNOWN_SPEAKER_LOG_ODDS)
        return Look(reading, odds, features, log_odds)

    def _second_reading(self, look: Look | None) -> Reading | None:
        if not look or look.support >= 0.5 or look.reading.evidence.whole:
            return None
        inquiry = look.reading.inquiry
        if look.support >= _CLOSE_CALL:
            return read(inquiry, _WIDER * usual_words(inquiry.statement))
        passages = sum(len(source.passages) for source in inquiry.sources)
        if look.reading.unshown_share < _WORDS_MISSED or passages > MAX_PASSAGES:
            return None
        reading = read(inquiry, first=self._meaning.nearest(inquiry.statement, inquiry.sources))
        return None if reading.evidence.best[0] in look.reading.evidence.passages else reading

    def _reader(self, reading: Reading) -> Classifier:
        return self._main if reading.languages == {ENGLISH} else self._classifiers[-1]

    def _conclusion(self, look: Look | None) -> Judgement | Unjudged:
        if not look:
            return Unjudged("the claim is too long for the screen; split it", NAME, failed=False)
        reading, evidence = look.reading, look.reading.evidence
        # The user's calibration comes last, so that it never changes what was read.
        scaled = look.log_odds * self._settings.support_scale + self._settings.support_shift
        support = probability(scaled)
        known = _MULTILINGUAL if self._reader(reading).model.multilingual else {ENGLISH}
        if unknown := sorted(reading.languages - known):
            remedy = "turn on `multilingual` or " if reading.languages <= _MULTILINGUAL else ""
            reason = f"the screen does not cover {unknown[0]}; {remedy}configure a `judge`"
            return Unjudged(reason, NAME, False, support, evidence.best)
        faults: Odds = {
            each: share for each, share in look.odds.items() if each is not Relation.SUPPORTED
        }
        denial = faults[Relation.CONTRADICTED] / max(sum(faults.values()), 1e-12)
        return Judgement(
            Relation.SUPPORTED if support >= 0.5 else _likeliest(faults),
            support,
            contradiction=(1 - support) * denial,
            evidence=evidence.best,
            read_whole=evidence.whole,
            decided_by=NAME,
        )


def _likeliest(faults: Odds) -> Relation:
    """Partial and absent are two shades of one verdict, so they stand together against the rest."""
    unsaid = (Relation.PARTIAL, Relation.ABSENT)
    pooled = faults | {max(unsaid, key=faults.__getitem__): sum(faults[each] for each in unsaid)}
    return max(pooled, key=pooled.__getitem__)
