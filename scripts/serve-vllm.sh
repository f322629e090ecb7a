#!/usr/bin/env bash
# Starts vLLM as localcite's judge, installing it in an environment of its own on the first run.
#
#   scripts/serve-vllm.sh MODEL [further options of `vllm serve`]
#
# JUDGE_HOST (127.0.0.1), JUDGE_PORT (8000) and JUDGE_ENV (.venv-vllm) change the defaults.
# LOCALCITE_JUDGE_API_KEY or LOCALCITE_JUDGE_API_KEY_FILE makes the server demand that key.
set -euo pipefail

if [[ $# -eq 0 || $1 == -* ]]; then
    echo "usage: $0 MODEL [further options of vllm serve]" >&2
    exit 2
fi

root=$(cd "$(dirname "$0")/.." && pwd)
environment=${JUDGE_ENV:-$root/.venv-vllm}

if [[ ! -x $environment/bin/vllm ]]; then
    "${PYTHON:-python3}" -m venv "$environment"
    # Only what the vllm extra lists: vLLM pins its own torch and FastAPI.
    "$environment/bin/python" - "$root/pyproject.toml" >"$environment/requirements.txt" <<'PYTHON'
import pathlib, sys, tomllib
project = tomllib.loads(pathlib.Path(sys.argv[1]).read_text(encoding="utf-8"))["project"]
print(*project["optional-dependencies"]["vllm"], sep="\n")
PYTHON
    "$environment/bin/python" -m pip install --requirement "$environment/requirements.txt"
fi

export VLLM_NO_USAGE_STATS=1 DO_NOT_TRACK=1 HF_HUB_DISABLE_TELEMETRY=1
# vLLM's workers talk to each other on this address.
export VLLM_HOST_IP=${VLLM_HOST_IP:-127.0.0.1}

# The key travels in a variable, since other users can read a command line.
key=${LOCALCITE_JUDGE_API_KEY:-}
if [[ -n ${LOCALCITE_JUDGE_API_KEY_FILE:-} ]]; then
    key=$(tr -d '\r\n' <"$LOCALCITE_JUDGE_API_KEY_FILE")
fi
if [[ -n $key ]]; then
    export VLLM_API_KEY=$key
fi

# With free white space, a model can spend its whole reply on line breaks.
exec "$environment/bin/vllm" serve "$1" \
    --host "${JUDGE_HOST:-127.0.0.1}" \
    --port "${JUDGE_PORT:-8000}" \
    --structured-outputs-config '{"backend": "xgrammar", "disable_any_whitespace": true}' \
    --generation-config vllm \
    --enable-prefix-caching \
    --disable-fastapi-docs \
    "${@:2}"
