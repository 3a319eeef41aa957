#include "samples.h"

#define UV "version = 1\nrequires-python = '==3.11.*'\n"
#define UV_PROJECT(needs) \
	UV "[[package]]\nname = 'app'\nsource = {editable = '.'}\ndependencies = [" needs "]\n"
#define POETRY(python) "[metadata]\ncontent-hash = '0'\npython-versions = '" python "'\n"
#define PYLOCK "lock-version = '1.0'\n"
#define PACKAGE(name, version) "[[package]]\nname = '" name "'\nversion = '" version "'\n"
#define PACKAGES(name, version) "[[packages]]\nname = '" name "'\nversion = '" version "'\n"

/* clang-format off */
static const Sample samples[] = {
	{ "uv-sources",
	  UV_PROJECT("{name = 'a'}, {name = 'b'}")
	  PACKAGE("a", "1") "source = {git = 'https://u:p@a.test/r?subdirectory=s%2Ft&rev=x#0f'}\n"
	  PACKAGE("b", "2") "source = {path = 'b-2.tar.gz'}\ndependencies = [{name = 'app'}]\n",
	  "python 3.11; a 1 vcs git+https://a.test/r@0f#subdirectory=s/t; b 2", 1 },
	{ "uv-two-indexes",
	  UV_PROJECT("{name = 'a', version = '1', source = {registry = 'y'}}")
	  PACKAGE("a", "1") "source = {registry = 'x'}\nsdist = {hash = 'sha256:0a'}\n"
	  PACKAGE("a", "1") "source = {registry = 'y'}\nsdist = {hash = 'sha256:0b'}\n",
	  "python 3.11; a 1 sha256:0b", 3 },
	{ "uv-members",
	  UV "[manifest]\nmembers = ['m']\n"
	  PACKAGE("m", "1") "source = {virtual = 'm'}\ndependencies = [{name = 'a'}]\n"
	  PACKAGE("a", "2"),
	  "python 3.11; a 2", 0 },
	{ "uv-script",
	  UV "[manifest]\nrequirements = [{name = 'a', extras = ['x'], specifier = '>1'}]\n"
	  PACKAGE("a", "2") "optional-dependencies.x = [{name = 'b'}]\n" PACKAGE("b", "3"),
	  "python 3.11; a 2; b 3", 0 },
	{ "uv-odd-extra", UV_PROJECT("{name = 'a', extra = [1]}") PACKAGE("a", "1")
	  "optional-dependencies.x = []", "python 3.11; a 1", 1 },
	{ "poetry-groups",
	  PACKAGE("a", "1") "groups = ['main', 'dev']\nmarkers = {main = 'os_name == \"nt\"'}\n"
	  PACKAGE("b", "1") "groups = ['main']\nmarkers = {main = 'os_name == \"nt\"'}\n"
	  POETRY("~3.10"),
	  "python 3.10; a 1", 1 },
	{ "poetry-git",
	  PACKAGE("a", "1") "[package.source]\ntype = 'git'\nurl = 'git@a.test:o/r.git'\n"
	  "reference = 'main'\nresolved_reference = '0f'\n" POETRY("*"),
	  "a 1 vcs git+ssh://git@a.test/o/r.git@0f", 0 },
	{ "poetry-backport",
	  PACKAGE("a", "1") "python-versions = '>=3.6,<3.7'\n" PACKAGE("b", "1") POETRY("3.10.*"),
	  "python 3.10; b 1", 1 },
	{ "poetry-platforms",
	  PACKAGE("a", "1") "dependencies.B.markers = 'sys_platform == \"win32\"'\n"
	  "dependencies.c.markers = 'sys_platform == \"linux\" and python_version == \"3.10\"'\n"
	  PACKAGE("b", "1") PACKAGE("c", "1") POETRY("3.10.*"),
	  "python 3.10; a 1; c 1", 1 },
	{ "pipenv",
	  "{\"_meta\": {\"requires\": {\"python_version\": \"3\"}}, \"default\": {"
	  "\"A\": {\"git\": \"https://a.test/r\", \"ref\": \"0f\"},"
	  "\"e1839a8\": {\"path\": \".\", \"editable\": true}}, \"docs\": {\"b\": {}}}",
	  "a  vcs git+https://a.test/r@0f", 2 },
	{ "pipenv-package-named-schema",
	  "{\"_meta\": {}, \"default\": {\"schema\": {\"version\": \"==0.7\"}}}", "schema 0.7", 0 },
	{ "pylock-files-without-index",
	  PYLOCK PACKAGES("a", "1") "wheels = [{url = 'https://a.test/0/a.whl'}]\n"
	  PACKAGES("b", "1") "sdist = {url = 'https://a.test/1/b.tar.gz'}\n"
	  PACKAGES("c", "1") "wheels = [{path = 'wheels/c.whl'}]\n",
	  "a 1; b 1; c 1", 2 },
	{ "pylock-choices",
	  PYLOCK "default-groups = ['Main']\n"
	  PACKAGES("a", "1") "marker = \"'main' in dependency_groups\"\n"
	  PACKAGES("b", "1") "marker = \"'x' in extras or 'dev' in dependency_groups\"\n"
	  PACKAGES("c", "1") "marker = \"'x' not in extras\"\n",
	  "a 1; c 1", 1 },
	{ "pylock-sources",
	  PYLOCK "[[packages]]\nname = 'a'\n"
	  "vcs = {type = 'git', url = 'https://a.test/r', commit-id = '0f'}\n"
	  PACKAGES("b", "1") "directory = {path = '/src/b', editable = true}\n",
	  "a  vcs git+https://a.test/r@0f; b 1 editable file:///src/b", 0 },
	{ "brackets-in-strings",
	  PYLOCK "x = '''\n[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[''''\n"
	  PACKAGES("a", "1"),
	  "a 1", 0 },
};

static const Refusal refusals[] = {
	{ "syntax", PYLOCK "\n[[packages]]\nname = \n", "f.txt:4: not valid TOML" },
	{ "conflict-marks", UV "<<<<<<< HEAD\n" PACKAGE("a", "1"), "f.txt:3: not valid TOML" },
	{ "pyproject", "[project]\nname = 'a'", "f.txt: this TOML file is not a uv.lock" },
	{ "uv-newer", "version = 2\n" PACKAGE("a", "1"), "f.txt: only version 1" },
	{ "uv-cut-off", UV_PROJECT("{name = 'a'}"), "f.txt:6: 'a' is required, but the lock has no" },
	{ "poetry-twice", PACKAGE("a", "1") PACKAGE("a", "2") POETRY("*"), "f.txt:4: a is locked twice" },
	{ "poetry-source", PACKAGE("a", "1") "source.type = 'x'\n" POETRY("*"), "f.txt:1: a has a source" },
	{ "pylock-newer", "lock-version = '2.0'", "f.txt: only lock-version" },
	{ "pylock-windows", PYLOCK "environments = ['os_name == \"nt\"']\n" PACKAGES("a", "1"),
	  "f.txt: none of the lock's 'environments'" },
	{ "pylock-marker", PYLOCK PACKAGES("a", "1") "marker = 'x'", "f.txt:2: 'x' of a is not a marker" },
	{ "pylock-option", PYLOCK PACKAGES("a", "1 --pre"), "f.txt:2: '1 --pre' is not a version of a" },
};
/* clang-format on */

int main(int argc, char **argv)
{
	g_test_init(&argc, &argv, NULL);
	samples_add("locks", samples, G_N_ELEMENTS(samples));
	refusals_add("locks", refusals, G_N_ELEMENTS(refusals));
	return g_test_run();
}
