"""Set mrlite up in `.venv`, and open the course. Needs only Python 3.11 or newer.

python start.py          open the first lesson in JupyterLab (options: see `mrlite lab --help`)
python start.py test     run the tests and every notebook (options go to pytest)
"""

import os
import subprocess
import sys
import venv
from pathlib import Path

ROOT = Path(__file__).resolve().parent
FOLDER = ROOT / ".venv"
PYTHON = FOLDER / ("Scripts/python.exe" if os.name == "nt" else "bin/python")


def install() -> None:
    """Install mrlite and all that it needs, unless that was done for this pyproject.toml."""
    wanted, done = (ROOT / "pyproject.toml").read_bytes() + bytes(ROOT), FOLDER / "installed"
    if PYTHON.exists() and done.exists() and done.read_bytes() == wanted:
        return
    print(f"Installing into {FOLDER}. This takes a minute or two, once.", flush=True)
    if not PYTHON.exists() or subprocess.run([PYTHON, "-m", "pip"], capture_output=True).returncode:
        venv.create(FOLDER, with_pip=True, symlinks=os.name != "nt")
    if subprocess.call([str(PYTHON), "-m", "pip", "install", "-q", "-e", ".[test]"], cwd=ROOT):
        sys.exit("The installation failed. Check your connection, and run this again.")
    done.write_bytes(wanted)


def main(arguments: list) -> int:
    if sys.version_info < (3, 11):  # noqa: UP036
        sys.exit(f"mrlite needs Python 3.11 or newer, and this is {sys.version.split()[0]}.")
    install()
    os.environ["PATH"] = f"{PYTHON.parent}{os.pathsep}{os.environ.get('PATH', '')}"
    testing = arguments[:1] == ["test"]
    command = ["pytest", "--nbval", *arguments[1:]] if testing else ["mrlite", "lab", *arguments]
    process = subprocess.Popen([str(PYTHON), "-m", *command], cwd=ROOT)
    while True:
        try:
            return process.wait()
        except KeyboardInterrupt:  # it got the Ctrl+C too, and may be asking whether to stop
            continue


if __name__ == "__main__":
    sys.exit(main(sys.argv[1:]))
