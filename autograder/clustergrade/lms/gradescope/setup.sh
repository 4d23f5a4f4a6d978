#!/usr/bin/env bash
# Gradescope runs this once, as root, to build the image. Some images run it with sh, and some
# copy it from source/ to the folder above first.
set -eu
umask 022
cd "$(dirname "$0")"
[ -f source/python-version ] || cd ..
if [ ! -f source/python-version ]; then
    echo "Unpack the whole zip into source/ before running setup.sh, from there or beside it." >&2
    exit 1
fi

if ! python3 -m pip --version || ! python3 -c 'import ctypes; ctypes.CDLL("libseccomp.so.2")'; then
    apt-get update
    DEBIAN_FRONTEND=noninteractive apt-get install -y python3-pip libseccomp2
fi

# The image's Python may be too old, in which case uv fetches one. Students' code runs as another
# user, so it must not be one from a home folder.
python3 -m pip install --quiet --upgrade --target runtime/uv uv
export UV_PYTHON_INSTALL_DIR="$PWD/runtime/python"
PATH=/usr/local/bin:/usr/bin:/bin runtime/uv/bin/uv venv --clear --no-project \
    --python "$(cat source/python-version)" runtime/venv
runtime/uv/bin/uv pip install --quiet --python runtime/venv --requirement source/requirements.txt

# The build fails unless the model answers get full marks. This also warms Python's caches.
bash source/run_autograder --prove
