"""The user's own index settings hold, and trouble with an index never becomes a verdict."""

import shutil
import socket
import ssl
import subprocess
import threading
from datetime import date
from functools import partial
from http.server import SimpleHTTPRequestHandler, ThreadingHTTPServer

import pytest
from conftest import LoopbackIndex
from index import Release, serve

PASSWORD = "correct-horse-battery"


@pytest.fixture
def private():
    """A second index, which demands a password. alpha 3.0 is its first broken release."""
    served = LoopbackIndex()
    served.login = ("reader", PASSWORD)
    served.add("beta", "1.0")
    served.add("alpha", "1.0", "2.0", requires=["beta"])
    served.add("alpha", "3.0", "4.0", requires=["beta"], body="raise KeyError('layout')")
    with serve(served) as served.url:
        served.login_url = served.url.replace("//", f"//reader:{PASSWORD}@")
        yield served


@pytest.fixture(autouse=True)
def project(lastgood):
    lastgood.write("case.py", "import alpha\nassert alpha.work(1) == 1\n")
    lastgood.write("good.txt", "alpha==1.0\n")
    lastgood.write("bad.txt", "alpha==4.0\n")
    lastgood.environ["UV_HTTP_RETRIES"] = "0"


def run(lastgood, *arguments, **options):
    return lastgood("run", "--env", "good.txt", "case.py", *arguments, **options)


def bisect(lastgood, *arguments, **options):
    ends = ("--good", "good.txt", "--bad", "bad.txt")
    return lastgood("bisect", *ends, *arguments, "case.py", **options)


def resolve(lastgood, day, *arguments, **options):
    return lastgood("snapshot", day, "--with", "alpha", *arguments, **options)


def require_no_password(lastgood, done):
    assert PASSWORD not in done.stdout + done.stderr
    for folder in (lastgood.folder / ".lastgood", lastgood.cache, lastgood.cache.parent / "uv"):
        for path in folder.rglob("*"):
            assert not path.is_file() or PASSWORD.encode() not in path.read_bytes(), path


NAMED_INDEX = '[[index]]\nname = "our-own"\nurl = "{url}"\n'
WAYS = {
    "pip-variable": ({"PIP_INDEX_URL": "{login_url}"}, {}),
    "pip-extra": ({"PIP_EXTRA_INDEX_URL": "{login_url}"}, {}),
    "pip-conf": (
        {"PIP_CONFIG_FILE": "pip.conf"},
        {"pip.conf": "[install]\nextra-index-url =\n    {login_url}\n"},
    ),
    "uv-variable": ({"UV_DEFAULT_INDEX": "{login_url}"}, {}),
    "uv-toml": (
        {"UV_INDEX_OUR_OWN_USERNAME": "reader", "UV_INDEX_OUR_OWN_PASSWORD": PASSWORD},
        {"uv.toml": NAMED_INDEX},
    ),
    "netrc": (
        {"PIP_INDEX_URL": "{url}"},
        {"../home/.netrc": f"machine 127.0.0.1 login reader password {PASSWORD}\n"},
    ),
}


@pytest.mark.parametrize(("variables", "files"), WAYS.values(), ids=WAYS)
def test_settings_hold_and_keep_their_secret(lastgood, private, variables, files):
    for name, text in files.items():
        lastgood.write(name, text.format_map(vars(private)))
    env = {name: value.format_map(vars(private)) for name, value in variables.items()}
    done = run(lastgood, env=env)
    assert "1 passed" in done.stdout
    require_no_password(lastgood, done)


@pytest.mark.parametrize("html_only", [False, True])
def test_a_bisection_keeps_the_secret_of_its_option(lastgood, private, html_only):
    private.html_only = html_only
    done = bisect(lastgood, "--index-url", private.login_url)
    assert "alpha==2.0" in done.stdout
    require_no_password(lastgood, done)


def test_the_option_is_the_only_index(lastgood, index, private):
    env = {"PIP_EXTRA_INDEX_URL": private.login_url, "UV_INDEX": private.login_url}
    done = run(lastgood, "--index-url", index.url, env=env, status=2)
    assert "no package named 'alpha'" in done.stderr


def test_pip_takes_the_best_of_all_its_indexes(lastgood, index, private):
    index.add("alpha", "9.0")
    done = resolve(lastgood, "2022-01-01", env={"PIP_EXTRA_INDEX_URL": private.login_url})
    assert '"version": "9.0"' in done.stdout


def test_links_count_and_missing_ones_are_skipped(lastgood):
    release = Release("alpha", "1.0", date(2021, 1, 1))
    lastgood.write(f"wheels/{release.filename}", release.wheel)
    assert "1 passed" in run(lastgood, env={"PIP_FIND_LINKS": "/no/such/folder wheels"}).stdout


@pytest.mark.parametrize(
    "settings",
    ['no-index = true\nfind-links = ["wheels"]\n', '[[index]]\nurl = "wheels"\nformat = "flat"\n'],
    ids=["no-index", "flat-index"],
)
def test_uv_can_name_a_folder(lastgood, index, settings):
    release = Release("alpha", "1.0", date(2021, 1, 1))
    lastgood.write(f"wheels/{release.filename}", release.wheel)
    lastgood.write("uv.toml", settings)
    index.status = 503 if "no-index" in settings else None
    assert "1 passed" in run(lastgood).stdout


def test_a_pin_by_url_gets_its_dependencies(lastgood, index):
    index.add("alpha", "1.0", requires=["beta"], imports=["beta"])
    index.add("beta", "1.0")
    url = index.url.replace("simple", "files/alpha-1.0-py3-none-any.whl")
    lastgood.write("good.txt", f"alpha @ {url}\n")
    assert "1 passed" in run(lastgood).stdout


@pytest.fixture
def by_url(lastgood, index):
    """A server for the URL pins of a whole machine, on which alpha needs beta but not unused."""
    index.add("alpha", "1.0", "4.0", requires=["beta"], imports=["beta"])
    index.add("beta", "1.0")
    files = LoopbackIndex()
    files.add("beta", "1.0")
    files.asked, find = [], files.find
    files.find = lambda path, accept: files.asked.append(path) or find(path, accept)
    with serve(files) as url:
        wheel = url.removesuffix("simple") + "files/{}-1.0-py3-none-any.whl"
        pins = [
            {"name": n, "version": "1.0", "source": wheel.format(n)} for n in ("beta", "unused")
        ]
        for name, version in (("good.txt", "1.0"), ("bad.txt", "4.0")):
            alpha = {"name": "alpha", "version": version}
            lastgood.write(name, {"schema": 1, "packages": [alpha, *pins]})
        yield files


def plan(lastgood, *arguments, **options):
    lastgood.write_case("needs-alpha", "import alpha", requirements=["alpha"])
    ends = ("--good", "good.txt", "--bad", "bad.txt")
    done = lastgood("bisect", *ends, "--dry-run", *arguments, "needs-alpha", **options)
    return done.stdout + done.stderr


@pytest.mark.parametrize("expired", [False, True])
def test_a_url_that_the_case_does_not_need_is_not_fetched(lastgood, by_url, expired):
    if expired:
        by_url.find = lambda path, _: by_url.asked.append(path)

    notes = plan(lastgood)

    assert {path.split("-")[0] for path in by_url.asked} == {"/files/beta"}
    assert "only what the case requires" in notes
    assert ("beta 1.0 cannot be had from its URL; the index's 1.0 stands in" in notes) == expired
    assert "unused 1.0 cannot be had from its URL" in plan(lastgood, "--whole")


@pytest.mark.parametrize("arguments", [(), ("--whole",)])
@pytest.mark.parametrize("status", [429, 503])
def test_a_busy_server_does_not_cost_a_pin_its_url(lastgood, by_url, status, arguments):
    by_url.status = status
    assert str(status) in plan(lastgood, *arguments, status=4)


@pytest.fixture
def self_signed(lastgood):
    """The address of an index whose certificate comes from the project's own authority.pem."""
    if not shutil.which("openssl"):
        pytest.skip("making a certificate needs openssl")
    request = "openssl req -x509 -newkey ec -pkeyopt ec_paramgen_curve:P-256 -nodes"
    for details in (
        "-subj /CN=authority -keyout authority.key -out authority.pem",
        "-subj /CN=index -keyout index.key -out index.pem -CA authority.pem -CAkey authority.key"
        " -addext subjectAltName=IP:127.0.0.1 -addext basicConstraints=CA:FALSE",
    ):
        subprocess.run(f"{request} {details}".split(), cwd=lastgood.folder, check=True)
    # A dependency to fill in makes lastgood read the listings itself, besides uv.
    for name, requires in (("alpha", ["beta"]), ("beta", [])):
        release = Release(name, "1.0", date(2021, 1, 1), requires=requires)
        lastgood.write(f"site/simple/{name}/{release.filename}", release.wheel)

    tls = ssl.SSLContext(ssl.PROTOCOL_TLS_SERVER)
    tls.load_cert_chain(lastgood.folder / "index.pem", lastgood.folder / "index.key")
    handler = partial(SimpleHTTPRequestHandler, directory=lastgood.folder / "site")
    with ThreadingHTTPServer(("127.0.0.1", 0), handler) as server:
        server.socket = tls.wrap_socket(server.socket, server_side=True)
        threading.Thread(target=server.serve_forever, args=(0.05,), daemon=True).start()
        yield f"https://127.0.0.1:{server.server_port}/simple"
        server.shutdown()


@pytest.mark.parametrize(
    ("env", "status"),
    [
        ({}, 4),
        ({"SSL_CERT_FILE": "authority.pem"}, 0),
        ({"SSL_CERT_FILE": "index.pem", "PIP_CERT": "authority.pem"}, 0),
        ({"PIP_TRUSTED_HOST": "127.0.0.1"}, 0),
        ({"UV_INSECURE_HOST": "127.0.0.1"}, 0),
    ],
    ids=["unknown", "variable", "two-bundles", "pip-trusts", "uv-trusts"],
)
def test_certificates(lastgood, self_signed, env, status):
    run(lastgood, "--index-url", self_signed, env=env, status=status)


def test_the_project_around_does_not_steer(lastgood, index):
    index.add("alpha", "1.0", "2.0")
    own = lastgood.write("requirements.txt", "mine==1\n")
    lastgood.write(".python-version", "2.7\n")
    lastgood.write("older.txt", "alpha<2\n")
    lastgood.write(
        "pyproject.toml",
        '[tool.uv]\noverride-dependencies = ["alpha==1.0"]\n'
        '[tool.uv.pip]\noutput-file = "requirements.txt"\nresolution = "lowest"\n',
    )
    env = {"UV_CONSTRAINT": "older.txt", "UV_EXCLUDE_NEWER": "2000-01-01", "UV_PYTHON": "2.7"}
    assert '"version": "2.0"' in resolve(lastgood, "2022-01-01", env=env).stdout
    assert own.read_text() == "mine==1\n"


def test_a_date_needs_upload_times(lastgood, index):
    index.add("alpha", "1.0")
    index.html_only = True
    assert "gives no upload times" in resolve(lastgood, "2022-01-01", status=2).stderr


@pytest.mark.parametrize("command", [run, bisect])
@pytest.mark.parametrize("status", [401, 403, 503])
def test_a_refusal_is_no_verdict(lastgood, private, command, status):
    private.status = status
    done = command(lastgood, "--index-url", private.login_url, status=4)
    assert str(status) in done.stderr
    require_no_password(lastgood, done)


@pytest.mark.parametrize("command", [run, bisect])
def test_an_unreachable_index_is_no_verdict(lastgood, command):
    with socket.socket() as deaf:
        deaf.bind(("127.0.0.1", 0))
        address = f"127.0.0.1:{deaf.getsockname()[1]}"
        done = command(lastgood, "--index-url", f"http://u:{PASSWORD}@{address}/simple", status=4)
    assert address in done.stderr
    require_no_password(lastgood, done)


@pytest.mark.parametrize("command", [run, bisect])
def test_an_unknown_release_is_bad_input(lastgood, index, command):
    index.add("alpha", "0.9", "4.0")
    assert "the nearest are 0.9 and 4.0" in command(lastgood, status=2).stderr
