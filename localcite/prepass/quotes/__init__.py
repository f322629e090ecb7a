"""Find a quotation in a source, and compare the two word by word."""

from localcite.prepass.quotes.finder import QuoteCheck, QuoteFinder, QuoteMatch

__all__ = ["QuoteCheck", "QuoteFinder", "QuoteMatch"]
