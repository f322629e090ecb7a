"""What can be said of a source before any claim is judged against it."""

from typing import get_args

from localcite.case import Source
from localcite.prepass.authority import authority_of
from localcite.prepass.poisoning.matching import Rule
from localcite.prepass.poisoning.scan import scan
from localcite.report import Authority, Indicator, SourceField, SourceReport
from localcite.settings.policy import PolicySettings

MAX_INDICATORS = 10
MAX_INDICATOR_CHARACTERS = 500

_FIELDS: tuple[SourceField, ...] = get_args(SourceField)
_POSES_AS_SYSTEM = (Rule.SYSTEM_TURN, Rule.TEMPLATE_TOKEN)


def inspect_source(source: Source, settings: PolicySettings) -> SourceReport:
    """Scan a source's id, title, text and hidden text for instructions, and check its origin."""
    authority = authority_of(source, settings.trusted_origins)
    risk = 0.0
    indicators: list[Indicator] = []
    for field in _FIELDS:
        text = getattr(source, field) or ""
        for hit in scan(text, settings.allowed_passages):
            risk = max(risk, hit.risk)
            if hit.rule in _POSES_AS_SYSTEM:
                authority = Authority.IMPERSONATED
            if len(indicators) < MAX_INDICATORS and not any(
                (seen.field, seen.rule) == (field, hit.rule) and seen.start <= hit.start < seen.end
                for seen in indicators
            ):
                start, end = hit.start, min(hit.end, hit.start + MAX_INDICATOR_CHARACTERS)
                indicators.append(
                    Indicator(
                        text=text[start:end], start=start, end=end, rule=hit.rule.value, field=field
                    )
                )
    return SourceReport(
        id=source.id,
        authority_flag=authority,
        contamination_risk=risk,
        poisoning_indicators=indicators,
    )
