#include "samples.h"

#include "formats/environments/environment_file.h"

#define TORCH "PyTorch version: 2.1.0+cu121\nIs debug build: False\nPython version: 3.10.4 (main)\n"
#define JAX(version) \
	"jax: " version "\njaxlib: 1\nnumpy: 2\npython: 3.11.2 (main)\nprocess_count: 1\n"
#define INSTALLED(name, version) \
	"Installing collected packages: " name "\nSuccessfully installed " name "-" version "\n"
#define UV "Installed 2 packages in 5ms\n"

/* clang-format off */
static const Sample samples[] = {
	{ "prose-after-pandas",
	  "python: 3.6.3.final.0\npython-bits: 64\nOS-release: 5.4\n\npandas: 0.20.3\nbs4: 4.6\n"
	  "psycopg2: 2.9 (dt dec)\n\nEdit: 2 more cases",
	  "python 3.6.3; beautifulsoup4 4.6; pandas 0.20.3; psycopg2 2.9", 2 },
	{ "torch-from-conda",
	  TORCH "Nvidia driver version: 525.1\n[pip3] torch==2.1.0\n[pip3] a (1.0)\n"
	  "[conda] blas 1.0 mkl\n[conda] pytorch 2.1.0 py3.10_0 pytorch\n[conda] b 3 pypi_0 pypi",
	  "python 3.10.4; a 1.0; b 3; conda:blas 1.0 mkl index defaults; "
	  "conda:pytorch 2.1.0 py3.10_0 index pytorch; accelerator:nvidia-driver 525.1", 1 },
	{ "conda-of-another-python", TORCH "[conda] b 3 pypi_0 pypi\n[conda] numpy 1.2 py39h0_0",
	  "python 3.10.4; torch 2.1.0+cu121", 2 },
	{ "imported-torch-holds", TORCH "[pip3] torch==1.9", "python 3.10.4; torch 2.1.0+cu121", 2 },
	{ "same-report-twice", JAX("1") JAX("1"), "python 3.11.2; jax 1; jaxlib 1; numpy 2", 1 },
	{ "report-and-log", "Successfully installed numpy-1 a-3\n" JAX("1"),
	  "python 3.11.2; a 3; jax 1; jaxlib 1; numpy 2", 1 },
	{ "report-and-failed-log", "ERROR: No matching distribution found for a\n" JAX("1"),
	  "python 3.11.2; jax 1; jaxlib 1; numpy 2", 2 },
	{ "tools-of-a-build",
	  "Collecting a\n  Installing build dependencies: started\n  Collecting cython\n"
	  "  Successfully installed cython-3\n" INSTALLED("a", "1"),
	  "a 1", 1 },
	{ "repository",
	  "Collecting git+https://a.test/r@main\n  Resolved https://a.test/r to commit 0f\n"
	  "Collecting b\nSuccessfully built a b\nSuccessfully installed a-1 b-2",
	  "a 1 vcs git+https://a.test/r@0f; b 2", 1 },
	{ "named-url", "Collecting a@ https://a.test/x.zip (from b)\n" INSTALLED("a", "1"),
	  "a 1 url https://a.test/x.zip", 1 },
	{ "two-pythons",
	  "Requirement already satisfied: tox in /usr/lib/python3.10/site-packages (4)\n"
	  "Using Python 3.12.1 environment at: v\n" UV " + a==1\n + b==2",
	  "python 3.12.1; a 1; b 2", 2 },
	{ "wheel-tells-the-minor",
	  "Successfully set up CPython (3.9.7)\nPython 3.12.3\n"
	  "  Downloading a-1-cp39-cp39-linux_x86_64.whl\n  Downloading b-1-cp37-abi3-any.whl\n"
	  INSTALLED("a", "1"),
	  "python 3.9.7; a 1", 1 },
	{ "docker-image", "Using docker image sha256:0 for python:3.8-slim with digest\n"
	  INSTALLED("a", "1"), "python 3.8; a 1", 1 },
	{ "uv-tool", UV " + a==1\n" UV " + tox==4\nInstalled 1 executable: tox", "a 1", 1 },
	{ "list-in-a-log", INSTALLED("a", "1") "Package Version\n------- ---\na 1\nb 2\nran 3 tests",
	  "a 1; b 2", 1 },
	{ "freeze-in-a-log", "##[group]Run cat r.txt\nb==1\n##[group]Run pip freeze\nshell: bash\na==1\nok", "a 1", 1 },
	{ "urls-frozen-in-a-log",
	  "##[group]Run pip freeze\na @ git+https://a.test/r@0f\nb @ https://a.test/b-2-py3-none-any.whl\n"
	  "c @ file:///build/work\nd==4",
	  "a  vcs git+https://a.test/r@0f; b 2 url https://a.test/b-2-py3-none-any.whl; d 4", 1 },
	{ "url-installed-then-frozen",
	  "Collecting a@ https://a.test/x.zip\n" INSTALLED("a", "1") "$ pip freeze\na @ https://a.test/x.zip",
	  "a 1 url https://a.test/x.zip", 1 },
	{ "gems", "Successfully installed rake-13\n1 gem installed\n" INSTALLED("a", "1"), "a 1", 1 },
	{ "retry", "ERROR: No matching distribution found for a\n" INSTALLED("a", "1"), "a 1", 1 },
	{ "not-uninstalled", INSTALLED("a", "1") INSTALLED("a", "2"), "a 2", 2 },
};

static const Refusal refusals[] = {
	{ "two-reports", JAX("1") JAX("2"), "f.txt:6: jax is 2 here and 1 elsewhere" },
	{ "two-pythons", TORCH JAX("1"), "f.txt:3: Python is 3.10.4 here and 3.11.2 elsewhere" },
	{ "failed", INSTALLED("pip", "24") "ERROR: No matching distribution found for a",
	  "f.txt:3: this install failed" },
	{ "wrapped", "Installing collected packages: a, b\nSuccessfully installed a-1.2\n6 b-2",
	  "f.txt:2: this line lacks 1 of the packages" },
	{ "cut-off", "Successfully installed a-1 typing-ext", "f.txt:1: 'typing-ext' is not NAME-VERSION" },
	{ "poetry", INSTALLED("poetry", "2") "Installing dependencies from lock file", "f.txt:3: Poetry" },
	{ "no-list", "Installed 9 packages in 2ms\nok\n- a==1", "f.txt:1: uv does not name these" },
	{ "quiet", INSTALLED("pip", "24") "$ pip install -q a", "f.txt: this log names only installers" },
	{ "tox", INSTALLED("tox", "4") "py311: install_deps> python -I -m pip install a", "f.txt:3: tox or nox" },
	{ "nothing-left", INSTALLED("a", "1") "Successfully uninstalled a-1", "f.txt: this text has no package versions" },
	{ "xarray", "python: 3.9.1\npython-bits: 64\nlibhdf5: 1.12\n\nxarray: 1\npandas: 2",
	  "f.txt:1: 'python: 3.9.1' is not a requirement" },
	{ "traceback", "Traceback (most recent call last):\n  File \"a.py\", line 1\nKeyError: 1",
	  "f.txt:1: 'Traceback (most recent call last):' is not a requirement" },
	{ "readme", "# Demo\nTested with\nPyTorch version: 2.1\nPython version: 3.9",
	  "f.txt:2: 'Tested with' is not a requirement" },
};

static const Sample real[] = {
	{ "jax.txt", NULL, "python 3.11.7; jax 0.10.2; jaxlib 0.10.2; numpy 2.4.6", 1 },
	{ "pandas.txt", NULL, "python 3.11.7; fsspec 2026.9.0; numpy 2.4.6; pandas 3.1.2; pip 26.3.1; "
	  "python-dateutil 4.0.0; scipy 1.17.1", 1 },
	{ "torch.txt", NULL,
	  "python 3.11.7; numpy 2.4.6; nvidia-nccl-cu12 2.27.5; torch 2.9.0; triton 3.5.0", 1 },
	{ "transformers.txt", NULL, "python 3.11.7; huggingface-hub 2.8.0; safetensors 0.8.0; "
	  "torch 2.9.0+cu128; transformers 5.27.1", 1 },
	{ "pip.log", NULL, "python 3.11.7; python-dateutil 2.9.0.post0; six 1.15.0; tqdm 4.66.2", 1 },
	{ "uv.log", NULL,
	  "python 3.11.7; demo 0.1; python-dateutil 2.9.0.post0; six 1.17.0; tqdm 4.66.2", 1 },
};

/* What comes before the text, before each line, and after the text. */
static const char *const surroundings[][3] = {
	{ "", "", "" },
	{ "It fails:\n<details><summary>Versions</summary>\n\n```text\n", "", "```</details>\nThanks!" },
	{ "", "> ", "" },
	{ "", "    ", "" },
	{ "{\n[tool]\n", "2024-01-15T10:00:00.1234567Z \033[36;1m", "" },
	{ "", "test (3.9)\tInstall it\t2024-01-15T10:00:00.1234567Z ", "" },
	{ "", "2024-01-15T10:00:00.123456Z 01O \033[0K", "" },
	{ "", "[2024-01-15T10:00:00.123Z] #8 12.34 ", "" },
};
/* clang-format on */

static void test_real(const void *data)
{
	const Sample *sample = data;
	g_autofree char *name = g_strconcat("paste/", sample->label, NULL);
	g_autofree char *printed = sample_read(name);
	g_auto(GStrv) lines = g_strsplit(printed, "\n", -1);

	for (size_t i = 0; i < G_N_ELEMENTS(surroundings); i++) {
		g_autoptr(GString) text = g_string_new(surroundings[i][0]);
		g_autoptr(GError) error = NULL;

		for (char **line = lines; *line; line++)
			g_string_append_printf(text, "%s%s\n", surroundings[i][1], *line);
		g_string_append(text, surroundings[i][2]);

		g_autoptr(Manifest) manifest = environment_parse_for(text->str, "f", NULL, &error);
		g_assert_no_error(error);

		g_autofree char *packages = describe(manifest);
		g_assert_cmpstr(packages, ==, sample->packages);
		g_assert_cmpuint(manifest->notes->len, ==, sample->notes);
		g_assert_true(manifest->paste && manifest->partial);
	}
}

static void test_own_project_is_not_the_indexs(void)
{
	g_autoptr(Manifest) manifest =
		environment_parse_for("Processing /src/app\nCollecting b\nSuccessfully built app "
				      "b\nSuccessfully installed app-1 b-2",
				      "f", NULL, NULL);

	g_assert_cmpint(manifest_find(manifest, KIND_PYPI, "app")->origin, ==, ORIGIN_EDITABLE);
	g_assert_cmpint(manifest_find(manifest, KIND_PYPI, "b")->origin, ==, ORIGIN_INDEX);
}

static void test_verbose_list_shows_own_project(void)
{
	const char *log = "##[group]Run pip list -v\n"
			  "Package Version Editable project location Location Installer\n"
			  "app 1 /src/app /v/lib/site-packages pip\n"
			  "b 2 /v/lib/site-packages pip";
	g_autoptr(Manifest) manifest = environment_parse_for(log, "f", NULL, NULL);

	g_assert_cmpint(manifest_find(manifest, KIND_PYPI, "app")->origin, ==, ORIGIN_EDITABLE);
	g_assert_cmpint(manifest_find(manifest, KIND_PYPI, "b")->origin, ==, ORIGIN_INDEX);
}

int main(int argc, char **argv)
{
	g_test_init(&argc, &argv, NULL);
	samples_add("pastes", samples, G_N_ELEMENTS(samples));
	refusals_add("pastes", refusals, G_N_ELEMENTS(refusals));
	for (size_t i = 0; i < G_N_ELEMENTS(real); i++) {
		g_autofree char *path = g_strconcat("/pastes/real/", real[i].label, NULL);

		g_test_add_data_func(path, &real[i], test_real);
	}
	g_test_add_func("/pastes/own-project", test_own_project_is_not_the_indexs);
	g_test_add_func("/pastes/verbose-list", test_verbose_list_shows_own_project);
	return g_test_run();
}
