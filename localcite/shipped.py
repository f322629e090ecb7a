"""Where the prompts and fitted artefacts are: inside the wheel, or beside it in a checkout."""

from pathlib import Path

_PACKAGE = Path(__file__).parent

CHECKOUT = None if (_PACKAGE / "_shipped").is_dir() else _PACKAGE.parent
_ROOT = CHECKOUT or _PACKAGE / "_shipped"

MODELS = _ROOT / "models"
PROMPTS = _ROOT / "prompts"
