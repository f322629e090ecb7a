import pytest

from localcite.judges.language import ENGLISH, OTHER, language_of


@pytest.mark.parametrize(
    ("text", "language"),
    [
        ("The notice period is 30 days.", ENGLISH),
        ("Plan: Pro; Price: $49", ENGLISH),
        ("Banco de la Nación opened in 1891.", ENGLISH),
        ("The café serves crème brûlée and pâté.", ENGLISH),
        ("IL-1β and TNF-α rise in vitro.", ENGLISH),
        ("Die Frist beträgt drei Monate.", "German"),
        ("Le délai est de trois mois.", "French"),
        ("El plazo es de tres meses.", "Spanish"),
        ("अवधि तीन महीने है।", "Hindi"),
        ("Il preavviso è di tre mesi.", OTHER),
        ("Het contract loopt niet af.", OTHER),
        ("Срок составляет три месяца.", OTHER),
    ],
)
def test_language(text, language):
    assert language_of(text) == language
