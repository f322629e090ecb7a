"""The screen settles what it can, and hands the rest to the generative judge."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

from localcite.judges.protocol import Inquiry, Judge, Judgement, Unjudged


@dataclass(frozen=True)
class Cascade:
    first: Judge
    second: Judge
    doubt: float
    """How near to 0.5 the first judge's support must be for the second to be asked."""

    @property
    def checksums(self) -> dict[str, str]:
        return self.first.checksums | self.second.checksums

    def judge(self, inquiries: Sequence[Inquiry]) -> list[Judgement | Unjudged]:
        results = list(self.first.judge(inquiries))
        referred = [
            at
            for at, (inquiry, result) in enumerate(zip(inquiries, results, strict=True))
            if inquiry.thorough
            or isinstance(result, Unjudged)
            or 0.5 - self.doubt <= result.support <= max(0.5 + self.doubt, inquiry.cut)
        ]
        rulings = self.second.judge([inquiries[at] for at in referred]) if referred else []
        for at, ruling in zip(referred, rulings, strict=True):
            if isinstance(ruling, Unjudged):
                ruling = replace(ruling, support=results[at].support, evidence=results[at].evidence)
            results[at] = ruling
        return results
