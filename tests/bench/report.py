"""Usage: report.py LASTGOOD [FOLDER]

Time the HTML report of a year of nights, and take its peak memory.
A FOLDER keeps the store for the next time.
"""

import os
import statistics
import sys
import tempfile
from pathlib import Path

from measuring import Shell
from playwright.sync_api import Browser

sys.path.insert(0, str(Path(__file__).resolve().parents[1] / "e2e"))
from chromium import chromium
from conftest import Lastgood, LoopbackIndex, serve
from made_up_nights import make_up_nights

YEAR = {"nights": 365, "cases": 100, "tracks": 10, "packages": 100}
REPEATS = 5
VIEWS = {
    "open the first page": "",
    "open the grid": "#/grid",
    "open a case's year": "#/case?name=case-60",
    "open a comparison": "#/compare",
}
# In the page, so that the time that the driver takes to ask does not count.
WHEN_DRAWN = """
window.drawn = new Promise((resolve) => {
  const painted = () => requestAnimationFrame(() => setTimeout(() => resolve(performance.now())));
  const check = () => document.querySelector("[aria-busy=false]") && painted();
  new MutationObserver(check).observe(document, { subtree: true, attributeFilter: ["aria-busy"] });
});
"""
COMMANDS = {"write the report": [], "write a single file": ["--single", "single.html"]}
MOST_MEGABYTES = 50
TARGETS = {"write the report": 10, "open the first page": 1}


def bisect_once(lastgood: Lastgood) -> None:
    """A real bisection, which each week of the year gets a copy of."""
    names = [f"lib{number:02}" for number in range(YEAR["packages"])]
    index = LoopbackIndex()
    index.add("lib00", *(f"1.{minor}" for minor in range(12)))
    index.add("lib00", *(f"1.{minor}" for minor in range(12, 21)), body="raise KeyError('layout')")
    for name in names[1:]:
        index.add(name, "1.0", "1.20")
    for end, version in (("good", "1.0"), ("bad", "1.20")):
        lastgood.write(f"{end}.txt", "".join(f"{name}=={version}\n" for name in names))
    lastgood.write("case.py", "import lib00\nlib00.work(1)\n")
    with serve(index) as url:
        lastgood("bisect", "--index-url", url, "--good", "good.txt", "--bad", "bad.txt", "case.py")


def make_year(binary: str, scratch: Path) -> None:
    print(f"Making up a store: {YEAR}", file=sys.stderr)
    lastgood = Lastgood(binary, scratch)
    bisect_once(lastgood)
    make_up_nights(lastgood.folder, **YEAR)


def time_view(browser: Browser, address: str) -> float:
    """From the start of navigation, in a new profile, until the view is drawn."""
    with browser.new_page() as page:
        page.add_init_script(WHEN_DRAWN)
        page.goto(address)
        return page.evaluate("drawn") / 1000


def measure(binary: str, shell: Shell) -> dict[str, list[float]]:
    times = {
        name: [shell.time(binary, "report", *options).wall for _ in range(REPEATS)]
        for name, options in COMMANDS.items()
    }
    page = (shell.folder / "reports" / "index.html").as_uri()
    with chromium() as browser:
        for name, view in VIEWS.items():
            times[name] = [time_view(browser, page + view) for _ in range(REPEATS)]
    return times


def main(binary: str, scratch: Path) -> int:
    project = scratch / "project"
    if not project.exists():
        scratch.mkdir(parents=True, exist_ok=True)
        make_year(binary, scratch)

    shell = Shell(project, dict(os.environ))
    processor_seconds = shell.time(binary, "report").cpu
    peaks = {name: shell.peak_megabytes(binary, "report", *how) for name, how in COMMANDS.items()}
    times = measure(binary, shell)
    for name, seconds in times.items():
        spread = f"{min(seconds):.2f} to {max(seconds):.2f}"
        target = f"  target: under {TARGETS[name]} s" if name in TARGETS else ""
        print(f"{name:22}{statistics.median(seconds):6.2f} s ({spread}){target}")
    for name, peak in peaks.items():
        print(f"{name:22}{peak:6.2f} MB of memory at peak  target: under {MOST_MEGABYTES} MB")
    for name in (".lastgood/results.db", "reports/index.html", "reports", "single.html"):
        files = [project / name, *(project / name).rglob("*")]
        print(f"{name:22}{sum(file.stat().st_size for file in files) / 1e6:6.2f} MB")
    print(f"Writing the report took {processor_seconds:.2f} s of processor time.")
    print(f"Medians of {REPEATS}, on {os.cpu_count()} cores at a load of {os.getloadavg()[0]:.1f}.")
    too_slow = any(statistics.median(times[name]) >= limit for name, limit in TARGETS.items())
    return int(too_slow or max(peaks.values()) >= MOST_MEGABYTES)


if __name__ == "__main__":
    if len(sys.argv) not in (2, 3):
        sys.exit(__doc__)
    with tempfile.TemporaryDirectory() as temporary:
        folder = Path(sys.argv[2] if sys.argv[2:] else temporary)
        sys.exit(main(os.path.abspath(sys.argv[1]), folder.resolve()))
