"""Runs the tests, setting up what they need first. Arguments go to pytest."""

import subprocess
import sys

from run import PYTHON, ROOT, set_up

if __name__ == "__main__":
    set_up("dev")
    sys.exit(subprocess.call([str(PYTHON), "-m", "pytest", *sys.argv[1:]], cwd=ROOT))
