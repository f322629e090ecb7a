"""Sources that are files: text, Markdown, HTML, PDF and DOCX."""

from localcite.intake.documents.library import Library

__all__ = ["Library"]
