#include "samples.h"

#include "base/error.h"
#include "formats/environments/environment_file.h"

static const Sample samples[] = {
	{ "case-and-spacing", "  Ruamel.YAML\t== 0.18  # why\n\nA==1", "a 1; ruamel-yaml 0.18", 0 },
	{ "web-spaces", "a\u00a0==\u200b1\u00a0", "a 1", 0 },
	{ "extras", "jax[tpu]==0.4.1", "jax 0.4.1", 1 },
	{ "identity", "pytz===2013b-custom", "pytz 2013b-custom", 0 },
	{ "repeated", "a==1.0\nA==1.0.0", "a 1.0", 0 },
	{ "wheel", "torch @ https://me:pw@a.test/torch-2.6%2Bcpu-cp311-cp311-any.whl#sha256=AB",
	  "torch 2.6+cpu url https://a.test/torch-2.6%2Bcpu-cp311-cp311-any.whl sha256:ab", 0 },
	{ "bare-wheel", "https://a.test/A_b-1-py3-none-any.whl",
	  "a-b 1 url https://a.test/A_b-1-py3-none-any.whl", 0 },
	{ "source-archive", "a-b @ file:///x/a-b-1.0.tar.gz",
	  "a-b 1.0 local file:///x/a-b-1.0.tar.gz", 0 },
	{ "other-archive", "a @ https://a.test/main-2.zip", "a  url https://a.test/main-2.zip", 0 },
	{ "git", "a @ git+https://a.test/r@0f#subdirectory=s",
	  "a  vcs git+https://a.test/r@0f#subdirectory=s", 0 },
	{ "editable-git", "-e git+https://a.test/r@0f#egg=A&subdirectory=s",
	  "a  vcs git+https://a.test/r@0f#subdirectory=s", 0 },
	{ "editable-commented",
	  "# Editable install with no version control (My_App==0.1)\n-e /my app",
	  "my-app 0.1 editable file:///my%20app", 0 },
	{ "editable-nameless", "-e .\na==1", "a 1", 1 },
	{ "nameless-folders", ".\n../lib ; os_name == 'posix'\nfile:///src/lib\na==1", "a 1", 3 },
	{ "editable-marker",
	  "-e git+https://a.test/r#egg=a ; os_name == 'posix'\n-e ./b#egg=b ; os_name == 'nt'",
	  "a  vcs git+https://a.test/r", 1 },
	{ "pip-leftovers", "-umpy==1.2\n-ensorflow==2.1\n-cipy==1.5\n~andas==2.0\na==1", "a 1", 4 },
	{ "one-hash", "a==1 \\\n    --hash=sha256:0a\n    # via b", "a 1 sha256:0a", 0 },
	{ "two-hashes", "a==1 \\\n  --hash=sha256:0a \\\n  --hash sha256:0b\nb==2", "a 1; b 2", 0 },
	{ "comment-does-not-continue", "# C:\\\na==1", "a 1", 0 },
	{ "platform-marker", "a==1\nb==1 ; sys_platform == 'win32'", "a 1", 1 },
	{ "python-marker",
	  "a==1; python_version<'3.9'\na==2; python_version>='3.9'\n# Python: 3.10",
	  "python 3.10; a 2", 1 },
	{ "uv-header", "Using Python 3.12.1 environment at: .venv\na==1", "python 3.12.1; a 1", 0 },
	{ "options", "-i https://a.test\n--extra-index-url=https://b.test\n--pre\na==1", "a 1", 3 },
	{ "pasted", "(env) me@box:~$ python -m pip freeze\nWARNING: old\na==1\n[notice] new pip",
	  "a 1", 3 },
	{ "comment-like-a-prompt", "a==1  # pip freeze\nb[c] == 2 # cat b", "a 1; b 2", 1 },
	{ "powershell", "PS C:\\w> pip freeze\na==1\nPS C:\\w>", "a 1", 2 },
	{ "notebook", "!python --version\nPython 3.9.1\n!pip freeze\na==1", "python 3.9.1; a 1",
	  2 },
	{ "colours", "\033[33mWARNING: old\033[0m\n\033[1ma\033[0m==1", "a 1", 1 },
	{ "unpinned", "a==1\nB[x] >=2 ; os_name == 'posix'\nc\nd ; os_name == 'nt'",
	  "a 1; ?b[x]>=2; ?c", 2 },
	{ "range-of-pythons", "python>=3.8\na==1", "a 1", 1 },
	{ "only-a-range", "a==1.*", "?a==1.*", 1 },
	{ "uv-heading", "#    uv pip compile a.in --python-version=3.8 -o a.txt\na==1",
	  "python 3.8; a 1", 0 },
	{ "uv-heading-universal", "#    uv pip compile --universal -p 3.8 a.in\na==1", "a 1", 0 },
	{ "uv-heading-and-comment", "#    uv pip compile -p 3.8 a.in\n# python: 3.9\na==1",
	  "python 3.9; a 1", 0 },
	{ "wandb-by-path", "six==1\nwandb==1\nSix==2", "six 1; wandb 1", 1 },
	{ "wandb-sorted", "six==1.10\nsix==1.9\nwandb==1", "six 1.10; wandb 1", 1 },
	{ "range-and-pin", "a>=1\na==2", "a 2", 0 },
	{ "relative-wheel", "dist/a-1-py3-none-any.whl\nb-2-py3-none-any.whl", "a 1; b 2", 0 },
};

static const Refusal refusals[] = {
	{ "empty", "# nothing\n", "f.txt lists no packages" },
	{ "only-python", "# python: 3.11\n", "f.txt lists no packages" },
	{ "json-below-text", "Here:\n{}", "f.txt:1: not valid JSON" },
	{ "bare-name", "Usage\nLicense", "f.txt: no line has a version" },
	{ "conda", "a=1=py_0\nb==1", "f.txt:1: 'a=1=py_0' is not a requirement" },
	{ "include", "a==1 \\\n --hash=sha256:0\n-r base.txt",
	  "f.txt:3: base.txt cannot be included" },
	{ "include-by-number", "-r 1.txt", "f.txt:1: 1.txt cannot be included" },
	{ "range-against-pin", "a>1\na==1", "f.txt:1: a>1 contradicts the pin of 1" },
	{ "unknown-option", "- a==1", "f.txt:1: '- a==1' is neither" },
	{ "cut-short", "a==1\n...", "f.txt:2: " },
	{ "path-and-words", "a==1\n/v/a.py:1: UserWarning", "f.txt:2: " },
	{ "conflict", "a==1\nA==2", "f.txt:2: a==2 contradicts a==1" },
	{ "two-pythons", "# python 3.9\n# python 3.10", "f.txt:2: python==3.10 contradicts" },
	{ "pin-after-hash", "a==1 --hash=sha256:0 b==2", "f.txt:1: write a hash as" },
	{ "nameless-url", "git+https://me:pw@a.test/r", "f.txt:1: git+https://a.test/r names no" },
	{ "variable", "a @ https://a.test/${HOME}", "f.txt:1: the URL of a contains a variable" },
};

static void test_marker_needs_a_python(void)
{
	const char *text = "a==1; python_version<'3.9'\na==2; python_version>='3.9'";
	g_autoptr(GError) error = NULL;
	g_autoptr(Manifest) manifest = environment_parse_for(text, "f.txt", "3.8", NULL);

	g_assert_cmpstr(manifest_find(manifest, KIND_PYPI, "a")->version, ==, "1");
	g_assert_null(environment_parse_for(text, "f.txt", NULL, &error));
	g_assert_error(error, LASTGOOD_ERROR, LASTGOOD_ERROR_UNAVAILABLE);
}

int main(int argc, char **argv)
{
	g_test_init(&argc, &argv, NULL);
	samples_add("freeze", samples, G_N_ELEMENTS(samples));
	refusals_add("freeze", refusals, G_N_ELEMENTS(refusals));
	g_test_add_func("/freeze/marker-needs-a-python", test_marker_needs_a_python);
	return g_test_run();
}
