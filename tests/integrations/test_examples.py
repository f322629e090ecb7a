import re
from pathlib import Path

import pytest

PAGE = Path(__file__).parents[2] / "docs" / "integrations.md"
EXAMPLES = re.findall(r"```python\n(.*?)```", PAGE.read_text(encoding="utf-8"), re.DOTALL)


@pytest.mark.parametrize("index", range(4))
def test_the_manuals_examples_hold(index):
    """Each example makes its own assertions, with the default checker."""
    names = {}
    exec(EXAMPLES[index], names)
    for name, value in names.items():
        if name.startswith("test_"):
            value()
