"""Settings: arguments and flags first, then `LOCALCITE_*` variables, then `localcite.toml`."""

import difflib
import os
import tomllib
from collections.abc import Mapping
from pathlib import Path
from typing import Any, Self

from pydantic import ValidationError
from pydantic_settings import (
    BaseSettings,
    InitSettingsSource,
    PydanticBaseSettingsSource,
    SettingsConfigDict,
    SettingsError,
)

from localcite.errors import InputError, describe_invalid
from localcite.settings.gate import GateSettings
from localcite.settings.judge import JudgeSettings
from localcite.settings.policy import PolicySettings
from localcite.settings.screen import ScreenSettings
from localcite.settings.service import ServiceSettings

CONFIG_VARIABLE = "LOCALCITE_CONFIG"
DEFAULT_CONFIG = Path("localcite.toml")


class Settings(
    ServiceSettings, GateSettings, JudgeSettings, ScreenSettings, PolicySettings, BaseSettings
):
    """Every setting. An unknown name is an error, so that a typo cannot loosen the policy."""

    model_config = SettingsConfigDict(
        env_prefix="LOCALCITE_", env_ignore_empty=True, extra="forbid"
    )

    @classmethod
    def load(cls, **overrides: Any) -> Self:
        """Read the settings, raising an `InputError` that names the faulty one."""
        _refuse_misspelt_variables()
        try:
            return cls(**overrides)
        except SettingsError as error:
            raise InputError(f"{error}; a list or table in a variable is written as JSON") from None
        except ValidationError as error:
            raise InputError(f"setting {describe_invalid(error)}") from None

    @classmethod
    def settings_customise_sources(
        cls,
        settings_cls: type[BaseSettings],
        init_settings: PydanticBaseSettingsSource,
        env_settings: PydanticBaseSettingsSource,
        dotenv_settings: PydanticBaseSettingsSource,
        file_secret_settings: PydanticBaseSettingsSource,
    ) -> tuple[PydanticBaseSettingsSource, ...]:
        return init_settings, env_settings, InitSettingsSource(settings_cls, _read_config())


def _refuse_misspelt_variables() -> None:
    for variable in os.environ:
        prefix, _, name = variable.lower().partition("_")
        if prefix == "localcite" and name not in Settings.model_fields:
            for meant in difflib.get_close_matches(name, Settings.model_fields, n=1, cutoff=0.88):
                raise InputError(
                    f"{variable} is no setting; did you mean LOCALCITE_{meant.upper()}?"
                )


def config_path() -> Path:
    return Path(os.environ.get(CONFIG_VARIABLE) or DEFAULT_CONFIG)


def save_settings(values: Mapping[str, object], path: Path) -> None:
    """Set these in a settings file, keeping its other settings and its comments."""
    import tomlkit

    try:
        document = tomlkit.parse(path.read_text(encoding="utf-8-sig") if path.exists() else "")
        spellings = {_setting_name(key): key for key in document}
        document.update({spellings.get(name, name): value for name, value in values.items()})
        path.write_text(tomlkit.dumps(document), encoding="utf-8")
    except (OSError, ValueError) as error:
        raise InputError(f"{path}: {error}") from None


def _read_config() -> dict[str, Any]:
    path = config_path()
    if not os.environ.get(CONFIG_VARIABLE) and not path.exists():
        return {}
    try:
        written = tomllib.loads(path.read_text(encoding="utf-8-sig"))
    except (OSError, ValueError) as error:
        raise InputError(f"{path}: {error}") from None
    named = {_setting_name(key): value for key, value in written.items()}
    if len(named) < len(written):
        raise InputError(f"{path}: a setting is given twice, in different spellings")
    return named


def _setting_name(key: str) -> str:
    """People copy a flag's spelling, such as `risk-level`, into the file."""
    return key.lower().replace("-", "_")
