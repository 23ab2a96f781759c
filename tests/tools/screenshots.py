"""Save screenshots of a notebook in real JupyterLab, a screen at a time. Look at them.

python tests/tools/screenshots.py notebooks/01-word-count.ipynb FOLDER [--unrun] [--dark]
"""

import argparse
import shutil
import sys
import tempfile
from pathlib import Path

ROOT = Path(__file__).resolve().parents[2]
sys.path.insert(0, str(ROOT / "tests"))

from lab import chromium, jupyterlab  # noqa: E402


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("notebooks", type=Path, nargs="+")
    parser.add_argument("folder", type=Path)
    parser.add_argument("--unrun", action="store_true", help="as first opened: untrusted, not run")
    parser.add_argument("--dark", action="store_true")
    options = parser.parse_args()
    with tempfile.TemporaryDirectory() as copy, chromium() as browser:
        for name in ("notebooks", "data"):
            shutil.copytree(ROOT / name, Path(copy, name))
        with jupyterlab(copy, browser) as lab:
            lab.page.set_viewport_size({"width": 1060, "height": 1900})
            if options.dark:
                lab.theme("Dark")
            for notebook in options.notebooks:
                lab.open(notebook.resolve().relative_to(ROOT).as_posix())
                if not options.unrun:
                    lab.run_all()
                lab.page.wait_for_timeout(2500)
                panel = lab.find(".jp-WindowedPanel-outer")
                height = lab.find(".jp-Notebook .jp-WindowedPanel-viewport").bounding_box()[
                    "height"
                ]
                for number, top in enumerate(range(0, int(height), 1700)):
                    panel.evaluate("(e, top) => { e.scrollTop = top }", top)
                    lab.page.wait_for_timeout(300)
                    path = options.folder / f"{notebook.parent.name}-{notebook.stem}-{number}.png"
                    panel.screenshot(path=path)
                    print(path)
            print("Errors in the page:", lab.errors or "none")


if __name__ == "__main__":
    main()
