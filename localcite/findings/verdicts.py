"""Words a judge's answer as a verdict."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

from localcite.claims import Claim
from localcite.findings.dossier import Exhibit
from localcite.findings.final import Quotation, misquotes
from localcite.findings.parts import backed_phrases, unsupported_parts
from localcite.findings.phrasing import discrepancy, quoted
from localcite.findings.rounds import Result
from localcite.judges.protocol import Judgement, Relation, Unjudged
from localcite.prepass.figures import compare_figures
from localcite.prepass.quotes import QuoteMatch
from localcite.report import Citation, Classification, Span
from localcite.settings.policy import PolicySettings
from localcite.text import terms

ON_TOPIC = 0.3
"""The share of a claim's words that a source on its topic has."""

_OUTRIGHT_SUPPORT = 0.8
_OUTRIGHT_WORDS = 0.6


@dataclass(frozen=True)
class Verdicts:
    """The verdicts that one source can get on one claim."""

    claim: Claim
    exhibit: Exhibit
    quotations: Sequence[Quotation]
    policy: PolicySettings

    def of(self, result: Result) -> Citation:
        if isinstance(result, Unjudged):
            return self._uncertain(result, f"Could not be judged: {result.reason.rstrip('.')}.")
        if result.support >= self.policy.support_cut:
            return self._accurate(result)
        if result.support >= min(self.policy.support_cut, 0.5) - self.policy.uncertain_band:
            return self._uncertain(
                result,
                f"Ambiguous: the source may back the claim, but support is {result.support:.3f} "
                f"and {self.policy.support_cut:g} is needed.",
            )
        if result.relation is Relation.CONTRADICTED:
            return self._contradicted(result)
        if result.relation is Relation.DISTORTED:
            return self._distorted(result)
        return self._unsupported(result)

    def backs_a_part(self, whole: Judgement, own: Result) -> Citation:
        explanation = (
            "The source backs part of the claim, and the cited sources together all of it."
        )
        shared = replace(whole, evidence=own.evidence, explanation="")
        return self._citation(shared, Classification.FAITHFUL_PARAPHRASE, 4, explanation)

    def padding(self, result: Judgement) -> Citation:
        return self._citation(
            result,
            Classification.UNSUPPORTED_CLAIM,
            3 if self._on_topic else 2,
            "Another cited source backs the claim; this one backs no part of it.",
            f"Remove the citation of source {self.exhibit.id}.",
        )

    @property
    def _on_topic(self) -> bool:
        return self.exhibit.index.coverage(set(terms(self.claim.statement))) >= ON_TOPIC

    def _accurate(self, result: Judgement) -> Citation:
        checks = [each.checks.get(self.exhibit.id) for each in self.quotations]
        exact = [
            check.span
            for check in checks
            if check and check.span and check.match is QuoteMatch.EXACT
        ]
        if checks and len(exact) == len(checks):
            explanation = "The quotation is word for word, and the source backs the claim."
            return self._citation(
                result, Classification.EXACT_MATCH, 5, explanation, evidence=exact
            )
        if not checks and (span := self.exhibit.quotes.verbatim(self.claim.statement)):
            explanation = "The source says this word for word."
            return self._citation(
                result, Classification.EXACT_MATCH, 5, explanation, evidence=[span]
            )
        shared = self.exhibit.index.closest(set(terms(self.claim.statement)))[1]
        if result.support >= _OUTRIGHT_SUPPORT and shared >= _OUTRIGHT_WORDS:
            score, explanation = 5, "The source says this in other words."
        else:
            score, explanation = 4, "This follows from what the source says."
        return self._citation(result, Classification.FAITHFUL_PARAPHRASE, score, explanation)

    def _uncertain(self, result: Result, explanation: str) -> Citation:
        correction = "Have a person check the claim against the source."
        return self._citation(
            result, Classification.VERIFICATION_UNCERTAIN, 3, explanation, correction
        )

    def _contradicted(self, result: Judgement) -> Citation:
        verdict = self._citation(
            result,
            Classification.CONTEXT_CONTRADICTION,
            2,
            f"The source says otherwise{self._difference(result)}.",
            "Rewrite the claim to agree with the source, or remove it.",
        )
        # A source that shares few of the claim's words is likelier about something else.
        sure = result.contradiction >= self.policy.confident_contradiction and self._on_topic
        return verdict.model_copy(update={"critical": sure})

    def _distorted(self, result: Judgement) -> Citation:
        return self._citation(
            result,
            Classification.SEMANTIC_DISTORTION,
            3,
            f"The claim overstates or twists the source{self._difference(result)}.",
            "Reword the claim to keep the source's own qualifications.",
        )

    def _unsupported(self, result: Judgement) -> Citation:
        statement = self.claim.statement
        parts = unsupported_parts(self.claim, [self.exhibit])
        lacking = " or ".join(quoted(part.text, 100) for part in parts[:3])
        rest = set(terms(statement)) - set(terms(" ".join(part.text for part in parts)))
        unsaid = lacking if rest else "this"
        invented = compare_figures(statement, [each.reading for each in result.evidence]).absent
        invented = tuple(x for x in invented if x not in self.exhibit.source.text)
        remedy = "Cite a source that says this, or remove the claim."
        if rest and backed_phrases(statement, self.exhibit):
            score, explanation = (
                3,
                f"The source backs only part of this: it does not say {lacking}.",
            )
            # Without its opening, what is left of a claim is no sentence.
            can_cut = parts[0].start > self.claim.span.start + 1
            action = f"Remove {lacking}" if can_cut else "Say only what the source says"
            remedy = f"{action}, or cite a source that backs the rest."
        elif not self._on_topic:
            score, explanation = 2, "The source does not say this, and shares few of its words."
        elif invented:
            score, explanation = (
                2,
                f"The source does not give {' or '.join(invented[:3])} for this.",
            )
        else:
            score, explanation = 3, f"The source is on the topic, but does not say {unsaid}."
        return self._citation(result, Classification.UNSUPPORTED_CLAIM, score, explanation, remedy)

    def _difference(self, result: Judgement) -> str:
        passages = [each.reading for each in result.evidence if each.source_id == self.exhibit.id]
        if not passages:
            return ""
        return (
            f": {discrepancy(self.claim.statement, passages[0]) or quoted(passages[0].rstrip('.'))}"
        )

    def _citation(
        self,
        result: Result,
        classification: Classification,
        score: int,
        explanation: str,
        correction: str = "",
        evidence: Sequence[Span] = (),
    ) -> Citation:
        inexact = misquotes(self.exhibit, self.quotations)
        restore = [f"Quote the source's own words: {quoted(x.actual.text, 400)}." for x in inexact]
        if isinstance(result, Judgement) and result.explanation:
            explanation += f" The judge adds: {result.explanation}"
        return Citation(
            citation_id=self.exhibit.id,
            classification=classification,
            support=result.support,
            support_score=score,
            source_evidence=self.exhibit.cut(evidence or result.evidence),
            explanation=explanation,
            correction_instruction=" ".join(filter(None, [correction, *restore])),
            decided_by=result.decided_by,
            source_read_whole=isinstance(result, Judgement) and result.read_whole,
            scoring_failed=isinstance(result, Unjudged) and result.failed,
            misquotes=inexact,
        )
