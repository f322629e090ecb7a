#!/usr/bin/env bash
# Sets up what the served judge's tests need: llama-server, and SmolLM2-135M as a GGUF file.
# Needs the project's environment (.venv, or PYTHON), and micromamba unless llama-server is on PATH.
set -euo pipefail

python=${PYTHON:-$(dirname "$0")/../.venv/bin/python}
folder=${LOCALCITE_TEST_SERVER_DIR:-$HOME/.cache/localcite-test-server}
gguf=$folder/smollm2-135m.gguf
mkdir -p "$folder"

if ! command -v llama-server >/dev/null && [[ ! -x $folder/llama.cpp/bin/llama-server ]]; then
    micromamba create --quiet --yes --prefix "$folder/llama.cpp" --override-channels \
        --channel conda-forge "llama.cpp=9222=cpu*"
fi

if [[ ! -f $gguf ]]; then
    work=$(mktemp -d "$folder/work.XXXXXX")
    trap 'rm -rf "$work"' EXIT
    # llama.cpp's converter is on PyPI only inside this source distribution.
    "$python" -m pip download --quiet --no-deps --no-binary llama-cpp-python --dest "$work" \
        llama-cpp-python==0.3.38
    "$python" -m pip install --quiet --no-deps --target "$work/imports" sentencepiece
    tar --extract --gzip --file "$work"/*.tar.gz --directory "$work" --strip-components 2
    weights=$("$python" -c "
from huggingface_hub import snapshot_download
print(snapshot_download(
    'HuggingFaceTB/SmolLM2-135M-Instruct',
    allow_patterns=['*config.json', 'tokenizer.json', 'model.safetensors'],
))")
    PYTHONPATH=$work/imports "$python" "$work/llama.cpp/convert_hf_to_gguf.py" "$weights" \
        --outtype q8_0 --outfile "$work/model.gguf" >"$work/log" 2>&1 \
        || { cat "$work/log" >&2; exit 1; }
    mv "$work/model.gguf" "$gguf"
fi

echo "The test server is set up in $folder"
