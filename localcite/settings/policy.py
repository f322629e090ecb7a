"""Settings that turn verdicts into a decision."""

from pydantic import Field, NonNegativeInt

from localcite.case import AnyCaseRiskLevel, RiskLevel
from localcite.report import Probability
from localcite.settings.group import SettingsGroup, TextList


class PolicySettings(SettingsGroup):
    risk_level: AnyCaseRiskLevel = RiskLevel.STANDARD
    """How strict to be."""
    require_citations: bool = False
    """Hold an uncited claim even when a source backs it. Always on above standard risk."""
    support_cut: float = Field(default=0.5, gt=0, le=1)
    """The least support at which a citation is accurate."""
    high_risk_support_cut: Probability = 0.7
    """The same, at high or regulated risk."""
    uncertain_band: Probability = 0.05
    """Support this close below the cut is uncertain, not a mismatch."""
    confident_contradiction: Probability = 0.85
    """The probability from which a contradiction blocks the answer."""
    min_accuracy: Probability = 0.95
    """Hold an answer with a smaller share of accurate citations."""
    min_citation_score: Probability = 0.7
    """Hold an answer with a citation under this, on the (score - 1) / 4 scale."""
    low_support: Probability = 0.5
    """Flag LOW_OVERALL_SUPPORT under this aggregate trust."""
    max_repairable_citations: NonNegativeInt = 3
    """Regenerate, not repair, an answer with more faulty citations than this."""
    trusted_origins: TextList = ()
    """Domains or origin names to trust. When any is listed, all others are UNVERIFIABLE."""
    allowed_passages: tuple[str, ...] = ()
    """Passages that may look like injection and are known to be harmless."""
