"""Settings of the generative judge."""

from pathlib import Path
from typing import Annotated, Self

from pydantic import Field, PositiveInt, SecretStr, model_validator

from localcite.settings.group import SettingsGroup, TextList

_A_DAY = 86_400


class JudgeSettings(SettingsGroup):
    judge: str | None = None
    """A generative model (name or folder) to judge the claims that the screen doubts."""
    judge_url: TextList = ()
    """A vLLM, llama-server or Ollama server that runs the judge. Several are replicas."""
    judge_all: bool = False
    """Give the judge every claim. Always on above standard risk."""
    answer_deadline: float = Field(default=300, gt=0, le=_A_DAY)
    """Seconds after which an answer's unjudged claims become uncertain."""
    judge_timeout: float = Field(default=120, gt=0, le=_A_DAY)
    """Seconds to wait for one reply from the judge's server."""
    judge_retries: int = Field(default=3, ge=0, le=10)
    """Further tries after a time-out, a failed connection, or status 429 or 5xx."""
    judge_concurrency: PositiveInt = 16
    """The most requests in flight, for each judge URL."""
    judge_context: Annotated[int, Field(ge=2_048)] | None = None
    """Tokens the judge may read. Default: its own limit up to 16384, or 4096 if it states none."""
    judge_api_key: SecretStr | None = None
    """The key of the judge's server."""
    judge_api_key_file: Path | None = None
    """A file that holds the key of the judge's server. Or set LOCALCITE_JUDGE_API_KEY."""
    judge_ca: Path | None = None
    """The PEM certificate of the private CA that vouches for the judge's server."""
    judge_client_cert: Path | None = None
    """A PEM client certificate to show to the judge's server."""
    judge_client_key: Path | None = None
    """The client certificate's key, if it is in a file of its own."""
    skip_judge_exam: bool = False
    """Trust the judge without its exam. For tests: a weak judge passes false claims."""
    allowed_hosts: TextList = ()
    """Hosts that a judge or alert URL may name although they are not loopback or private."""

    @model_validator(mode="after")
    def _require_judge_companions(self) -> Self:
        if self.judge_url and not self.judge:
            raise ValueError("judge_url: also set judge, the name of the served model")
        if self.judge_client_key and not self.judge_client_cert:
            raise ValueError("judge_client_key: also set judge_client_cert")
        return self
