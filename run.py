"""Set up and run Deception on a machine that has only Python and git.

python run.py demo     any `deception` command
python run.py test     the tests; further arguments go to pytest
python run.py uv ...   uv itself, as installed here
"""

import os
import shutil
import subprocess
import sys
import venv
from pathlib import Path

ROOT = Path(__file__).resolve().parent


def uv() -> str:
    """The uv on PATH, or one installed into `.uv`."""
    scripts = ROOT / ".uv" / ("Scripts" if os.name == "nt" else "bin")
    if found := shutil.which("uv") or shutil.which("uv", path=scripts):
        return found
    venv.create(scripts.parent, with_pip=True)
    subprocess.run([scripts / "python", "-m", "pip", "install", "--quiet", "uv"], check=True)
    return str(scripts / "uv")


def main(arguments: list[str]) -> int:
    run = ["run", "--frozen", "--project", str(ROOT)]
    match arguments:
        case ["uv", *rest]:
            command = rest
        case ["test", *rest]:
            command = [*run, "--directory", str(ROOT), "pytest", "-n", "2", *rest]
        case _:
            command = [*run, "deception", *arguments]
    try:
        return subprocess.call([uv(), *command])
    except KeyboardInterrupt:
        return 130


if __name__ == "__main__":
    sys.exit(main(sys.argv[1:]))
