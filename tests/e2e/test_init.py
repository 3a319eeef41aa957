"""`lastgood init`, and the workflow that it writes."""

import json
import os
import subprocess
import sys
import textwrap
from pathlib import Path

import pytest
from conftest import ROOT
from nights import add_case, git

TRACK = "manifests/newest.track.json"
WORKFLOW = ".github/workflows/lastgood-nightly.yml"


def requirements(lastgood):
    return json.loads((lastgood.folder / TRACK).read_text())["requirements"]


def test_the_workflow_passes_actionlint(lastgood):
    git(lastgood, "init")
    written = lastgood.json("init", "--with", "alpha")["written"]
    assert written == [TRACK, WORKFLOW, "reports/.gitignore"]
    tool = Path(sys.prefix) / "actionlint"
    subprocess.run([ROOT / ".scripts" / "actionlint.sh", tool], check=True)
    subprocess.run([tool / "bin" / "actionlint", WORKFLOW], cwd=lastgood.folder, check=True)


def run_step(lastgood, name, **variables):
    """Run the script of a step of the workflow, and return its exit status."""
    step = (lastgood.folder / WORKFLOW).read_text().partition(f"- name: {name}\n")[2]
    script = textwrap.dedent(step.partition("run: |\n")[2].partition("\n\n")[0])
    path = os.pathsep.join([os.path.dirname(lastgood.binary), lastgood.environ["PATH"]])
    env = lastgood.environ | {"PATH": path} | variables
    return subprocess.run(["bash", "-ec", script], cwd=lastgood.folder, env=env).returncode


@pytest.mark.parametrize("meddles", [False, True], ids=["manifests", "other files too"])
def test_the_workflow_pushes_only_manifests(lastgood, index, tmp_path, meddles):
    index.add("alpha", "1")
    git(lastgood, "init", "--bare", tmp_path / "origin")
    git(lastgood, "clone", tmp_path / "origin", ".")
    add_case(lastgood, "fit", "alpha")
    lastgood("init", "--with", "alpha")
    git(lastgood, "add", ".")
    git(lastgood, "commit", "--message", "Start")
    start = git(lastgood, "rev-parse", "HEAD").strip()
    runner = {"GITHUB_SHA": start, "RUNNER_TEMP": tmp_path, "GITHUB_OUTPUT": tmp_path / "output"}

    assert run_step(lastgood, "Run the night") == 0
    if meddles:
        lastgood.write("cases/fit/failing.py", "pass")
        git(lastgood, "commit", "--all", "--message", "Meddle")
    assert run_step(lastgood, "Pack the commits", **runner) == 0

    git(lastgood, "reset", "--hard", start)
    git(lastgood, "commit", "--allow-empty", "--message", "Meanwhile")
    git(lastgood, "push", "--set-upstream", "origin", "HEAD")
    assert run_step(lastgood, "Push the manifests", **runner) == meddles
    assert ("Record the track newest" in git(lastgood, "log", "@{upstream}")) != meddles


def test_our_own_workflow_differs_only_in_how_it_builds(lastgood):
    lastgood("init")
    texts = [
        path.read_text().partition("\nname: ")[2]
        for path in (lastgood.folder / WORKFLOW, ROOT / ".github" / "workflows" / "nightly.yml")
    ]
    theirs, ours = ([s for s in t.split("\n\n") if "Build lastgood" not in s] for t in texts)
    assert len(ours) > 10
    assert theirs == ours


@pytest.mark.parametrize(
    ("name", "content"),
    [
        ("requirements.txt", "alpha[x]==1 \\\n --hash=sha256:00\n# why\nbeta>=2,<3\n-e .\n"),
        ("requirements.in", "alpha[x]~=1.0\r\nbeta>=2\r\n".encode("utf-16")),
        ("pyproject.toml", '\ufeff[project]\ndependencies = ["alpha[x]<2", "beta>=2"]\n'),
    ],
)
def test_the_projects_requirements_are_set_free(lastgood, name, content):
    lastgood.write(name, content)
    lastgood("init")
    assert requirements(lastgood) == ["alpha[x]", "beta>=2"]


def test_without_requirements_it_says_how_to_go_on(lastgood):
    assert "lastgood init --with" in lastgood("init").stdout
    assert "lastgood init" in lastgood("nightly", status=2).stderr
    assert lastgood.json("init", "--with", "alpha")["written"] == [TRACK]
    assert "lastgood case new" in lastgood("nightly", status=2).stderr


def test_nothing_is_replaced(lastgood):
    lastgood("init", "--with", "alpha")
    mine = lastgood.write(WORKFLOW, "mine")
    assert lastgood.json("init", "--with", "beta")["written"] == []
    assert (mine.read_text(), requirements(lastgood)) == ("mine", ["alpha"])


def test_an_earlier_report_is_hidden_from_git_but_nothing_beside_it(lastgood):
    git(lastgood, "init")
    lastgood("report")
    lastgood.write("reports/mine.md", "")
    lastgood("init", "--ci", "none")
    assert git(lastgood, "ls-files", "--others", "--exclude-standard") == "reports/mine.md\n"


def test_on_gitlab_there_is_no_workflow_unless_asked(lastgood):
    lastgood.write(".gitlab-ci.yml", "")
    assert WORKFLOW not in lastgood.json("init")["written"]
    assert WORKFLOW in lastgood.json("init", "--ci", "github")["written"]


@pytest.mark.parametrize("option", ["--with", "--python", "--ci"])
def test_a_bad_option_writes_nothing(lastgood, option):
    assert "'so so'" in lastgood("init", option, "so so", status=2).stderr
    assert list(lastgood.folder.iterdir()) == []
