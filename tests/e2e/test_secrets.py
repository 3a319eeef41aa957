"""Secrets reach the runs, and nothing that lastgood stores, writes or prints. All are made up."""

import pytest
from bisecting import ENDS, blames, write_ends
from nights import causes, follow, states, take_starts, uses

SHAPED, NAMED, ARGUMENT = "hf_" + "c3" * 17, "0ddba11-4711-cafe", "opensesame42"
ALPHA_2 = [[("alpha", "1", "2", "culprit")]]


def require_hidden(lastgood, secrets, *finished, mine=()):
    """`mine` names the files in which the user wrote one."""
    reports = [
        lastgood("report", "--single", "single.html"),
        lastgood("show", "bisection", "--format", "markdown"),
    ]
    texts = {str(done.args[1:2]): done.stdout + done.stderr for done in (*finished, *reports)}
    for path in lastgood.folder.rglob("*"):
        if path.is_file() and path.name not in mine:
            texts[str(path)] = path.read_text(errors="replace")
    # A signature masks numbers in its own way, so a part counts too.
    parts = [part for secret in secrets for part in (secret[:7], secret[-9:])]
    assert [name for name, text in texts.items() if any(part in text for part in parts)] == []


@pytest.mark.parametrize(
    "body",
    [
        "raise OSError('401 for ' + os.environ['WANDB_API_KEY'])",
        "raise KeyError('x') from OSError('.' * 190 + os.environ['WANDB_API_KEY'])",
        "raise SystemExit(os.environ['WANDB_API_KEY'])",
        "subprocess.run('echo $WANDB_API_KEY; false', shell=True, check=True, capture_output=True)",
    ],
    ids=["message", "cause", "exit", "child"],
)
def test_those_of_the_machine_and_the_script(lastgood, index, body):
    lastgood.environ |= {"WANDB_API_KEY": NAMED, "GITHUB_ACTIONS": "true"}
    lastgood.environ["GITHUB_STEP_SUMMARY"] = str(lastgood.write("step.md", ""))
    index.add("alpha", "1")
    follow(lastgood, "alpha")
    lastgood.write_case("fit", f"import alpha\nprint('{SHAPED}'); alpha.work('{SHAPED}')\n")
    lastgood("nightly")
    index.add("alpha", "2", top="import os, subprocess", body=body)

    done = lastgood("nightly", status=1)

    assert "broke because alpha went from 1 to 2" in done.stdout
    assert "***" in lastgood("logs", "night", "fit").stdout
    require_hidden(lastgood, [SHAPED, NAMED], done, mine=["failing.py"])


@pytest.fixture
def alpha_2_breaks(lastgood, index):
    index.add("alpha", "1")
    index.add("alpha", "2", body="raise OSError(f'refused {x}')")
    write_ends(lastgood, "alpha==1", "alpha==2")


@pytest.mark.usefixtures("alpha_2_breaks")
@pytest.mark.parametrize(
    "words", [["--token", ARGUMENT], [f"--api-key={ARGUMENT}"], [f"hub_token={ARGUMENT}"]]
)
def test_one_in_the_command_is_asked_for_again(lastgood, words):
    work = f"import sys\nassert len(token := sys.argv[-1].split('=')[-1]) == {len(ARGUMENT)}\n"
    lastgood.write("case.py", uses(lastgood, "case") + work + "import alpha\nalpha.work(token)\n")
    command = ["--", "python", "case.py", *words]
    first = lastgood("bisect", *ENDS, "--max-runs", 2, *command, status=3)
    take_starts(lastgood)

    refusal = lastgood("bisect", "--resume", status=2)
    assert "lastgood bisect --resume -- python case.py" in refusal.stderr
    assert take_starts(lastgood) == []

    answer = lastgood.json("bisect", "--resume", "--max-runs", 50, *command)
    assert blames(answer) == ALPHA_2
    assert len(take_starts(lastgood)) == answer["runs"] - 2
    require_hidden(lastgood, [ARGUMENT], first, refusal, lastgood("show"))


@pytest.mark.usefixtures("alpha_2_breaks")
def test_a_bisection_by_hand_goes_on_without_it(lastgood):
    start = lastgood("bisect", "start", *ENDS, "--", "python", "case.py", "--token", ARGUMENT)
    assert lastgood("bisect", "status").stdout == start.stdout
    assert ARGUMENT.encode() not in (lastgood.folder / ".lastgood" / "results.db").read_bytes()


@pytest.mark.usefixtures("alpha_2_breaks")
def test_a_pattern_still_matches_what_was_taken_for_one(lastgood):
    lastgood.environ["MODEL_KEY"] = "resnet50-v2"
    lastgood.write("case.py", "import alpha\nalpha.work('resnet50-v2')\n")
    answer = lastgood.json("bisect", *ENDS, "--pattern", "refused resnet", "case.py")
    assert blames(answer) == ALPHA_2


def test_one_in_a_tracks_variables_reaches_its_runs_alone(lastgood, index):
    def use_token(token):
        lastgood.write("../valid", token)
        follow(lastgood, "alpha", variables={"HUB_TOKEN": token})

    valid = str(lastgood.folder.parent / "valid")
    check = f"assert os.environ['HUB_TOKEN'] == open({valid!r}).read()\n"
    lastgood.write_case("fit", f"import os, alpha\n{check}alpha.work(os.environ['HUB_TOKEN'])\n")
    index.add("alpha", "1")
    use_token(NAMED)
    assert states(lastgood.json("nightly")) == {"fit": "passing"}
    lastgood("run", "--env", "newest", "fit", env={"HUB_TOKEN": NAMED})

    use_token(ARGUMENT)
    index.add("alpha", "2", body="raise OSError(f'refused {x}')")
    assert causes(lastgood.json("nightly", status=1)) == [(["alpha 1 2"], ["fit"])]
    require_hidden(lastgood, [NAMED, ARGUMENT], lastgood("show"), mine=["newest.track.json"])


@pytest.mark.usefixtures("alpha_2_breaks")
def test_ends_that_differ_in_one_still_differ(lastgood):
    for name, token in (("good", NAMED), ("bad", ARGUMENT)):
        manifest = {"schema": 1, "packages": [], "variables": {"HUB_TOKEN": token}}
        lastgood.write(f"{name}.json", manifest)
    lastgood.write("case.py", "import os\nassert os.environ['HUB_TOKEN'].endswith('cafe')\n")

    done = lastgood("bisect", "--good", "good.json", "--bad", "bad.json", "case.py")

    assert blames(lastgood.json("show"))[0][0][0] == "HUB_TOKEN"
    require_hidden(lastgood, [NAMED, ARGUMENT], done, mine=["good.json", "bad.json"])


@pytest.mark.usefixtures("alpha_2_breaks")
def test_one_in_the_path_of_an_index(lastgood, index):
    lastgood.environ["MIRROR_TOKEN"] = NAMED
    find = index.find
    index.find = lambda path, accept: find(path.removeprefix(f"/{NAMED}"), accept)
    option = ("--index-url", index.url.replace("/simple", f"/{NAMED}/simple"))
    lastgood.write("case.py", "import alpha\nalpha.work(1)\n")
    lastgood("bisect", *ENDS, *option, "--max-runs", 2, "case.py", status=3)

    refusal = lastgood("bisect", "--resume", "--max-runs", 50, status=4)
    assert "give that option again" in refusal.stderr

    done = lastgood("bisect", "--resume", *option)
    assert "Resuming after 2 runs" in done.stderr
    require_hidden(lastgood, [NAMED], refusal, done)


def test_one_that_the_script_loads_from_a_dotenv_file(lastgood, index):
    index.add("alpha", "1")
    index.add("alpha", "2", body="raise OSError('rejected ' + x)")
    write_ends(lastgood, "alpha==1", "alpha==2")
    lastgood.write(".env", f'# local\nexport SERVICE_KEY="{NAMED}"\n')
    lastgood.write("case.py", "import alpha\nalpha.work(open('.env').read().split('\"')[1])\n")

    done = lastgood("bisect", *ENDS, "case.py")

    assert "rejected ***" in done.stdout
    require_hidden(lastgood, [NAMED], done, mine=[".env"])
