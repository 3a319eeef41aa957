#include "samples.h"

#include "formats/environments/environment_file.h"
#include "model/manifest_pins.h"

#define NAMES(...) ((char *[]){ __VA_ARGS__, NULL })
#define UV "uv-lock/conflicts.toml"
#define PDM "pdm-lock/pdm.lock"
#define PIXI "pixi-lock/pixi.lock"
#define POETRY "poetry-lock/extras.toml"

typedef struct {
	const char *file;
	LockChoice choice;
	const char *result; /* pip's packages, or the error */
} Choice;

/* clang-format off */
static const Choice choices[] = {
	{ UV, { 0 }, "iniconfig 2.0.0, python-dateutil 2.9.0.post0, six 1.17.0" },
	{ UV, { .extra = NAMES("Old"), .no_dev = TRUE }, "python-dateutil 2.9.0.post0, six 1.15.0" },
	{ UV, { .group = NAMES("legacy"), .no_default_groups = TRUE },
	  "idna 2.10, python-dateutil 2.9.0.post0, six 1.17.0" },
	{ UV, { .only_group = NAMES("modern") }, "anyio 4.0.0, idna 3.7, sniffio 1.3.1" },
	{ UV, { .all_groups = TRUE, .no_group = NAMES("modern", "dev") },
	  "idna 2.10, python-dateutil 2.9.0.post0, six 1.17.0" },
	{ UV, { .all_extras = TRUE },
	  "f: the extra new conflicts with the extra old; choose one with --extra, --group and --no-group" },
	{ UV, { .extra = NAMES("x") }, "f: this lock has no extra 'x'; choose from bar, new, old" },
	{ PDM, { .only_group = NAMES("lint", "old") }, "iniconfig 2.0.0, six 1.15.0" },
	{ PDM, { .no_default_groups = TRUE, .extra = NAMES("old") },
	  "cachecontrol 0.14.0, certifi 2026.10.19.post1, charset-normalizer 3.5.3, filelock 4.7.0, "
	  "idna 3.22, msgpack 1.2.4, requests 2.34.2, six 1.15.0, tqdm 4.66.2, urllib3 2.8.1" },
	{ PIXI, { 0 }, "" },
	{ PIXI, { .group = NAMES("bar") }, "tqdm 4.66.2" },
	{ PIXI, { .all_groups = TRUE }, "f: bar and default are two environments; name one with --group" },
	{ POETRY, { 0 }, "idna 3.7, iniconfig 2.0.0" },
	{ POETRY, { .extra = NAMES("dates"), .no_dev = TRUE },
	  "idna 3.7, python-dateutil 2.9.0.post0, six 1.17.0" },
	{ "poetry-lock/poetry-1.lock", { .no_dev = TRUE },
	  "f: this lock file does not record groups; run `poetry lock` with Poetry 2, or `poetry export`" },
	{ "pipfile-lock/Pipfile.lock", { .only_group = NAMES("dev") }, "checker 1.0" },
};

#define OLD_PDM "[metadata]\nlock_version = '4.1'\n"
#define PIXI_5(platform) \
	"version: 5\nenvironments:\n  default:\n    packages:\n      " platform ":\n" \
	"      - pypi: git+https://a.test/r?rev=x#0f\n      - conda: ./src\n"

static const Sample samples[] = {
	{ "pdm-without-markers",
	  OLD_PDM "[[package]]\nname = 'a'\nversion = '1'\ndependencies = ['b; os_name == \"nt\"']\n"
	  "git = 'https://a.test/r'\nrevision = '0f'\n[[package]]\nname = 'b'\nversion = '2'",
	  "a 1 vcs git+https://a.test/r@0f", 1 },
	{ "pixi-5",
	  PIXI_5("linux-64")
	  "packages:\n- {kind: pypi, name: a, version: '1', url: 'git+https://a.test/r?rev=x#0f'}",
	  "a 1 vcs git+https://a.test/r@0f", 1 },
};

static const Refusal refusals[] = {
	{ "pdm-newer", "[metadata]\nlock_version = '5.0'", "f.txt: this version of pdm.lock" },
	{ "pdm-windows", OLD_PDM "targets = [{platform = 'windows_amd64'}]", "f.txt: none of its targets" },
	{ "pixi-mac", PIXI_5("osx-arm64"), "f.txt: the environment default is locked for osx-arm64" },
	{ "pixi-newer", "version: 8\nenvironments: {}", "f.txt:1: only versions 4 to 7" },
};
/* clang-format on */

static char *list_pins(const Manifest *manifest)
{
	g_autoptr(GPtrArray) pins = manifest_distributions(manifest);
	GString *out = g_string_new(NULL);

	for (guint i = 0; i < pins->len; i++) {
		const Package *pin = pins->pdata[i];

		g_string_append_printf(out, "%s%s %s", i > 0 ? ", " : "", pin->name, pin->version);
	}
	return g_string_free(out, FALSE);
}

static void test_choice(const void *data)
{
	const Choice *choice = data;
	g_autofree char *text = sample_read(choice->file);
	const EnvironmentText input = {
		.text = text, .where = "f", .python = "3.11", .choice = choice->choice
	};
	g_autoptr(GError) error = NULL;
	g_autoptr(Manifest) manifest = environment_read(&input, &error);
	g_autofree char *result = manifest ? list_pins(manifest) : g_strdup(error->message);

	g_assert_cmpstr(result, ==, choice->result);
}

int main(int argc, char **argv)
{
	g_test_init(&argc, &argv, NULL);
	samples_add("choices", samples, G_N_ELEMENTS(samples));
	refusals_add("choices", refusals, G_N_ELEMENTS(refusals));
	for (size_t i = 0; i < G_N_ELEMENTS(choices); i++) {
		g_autofree char *path = g_strdup_printf("/choices/real/%zu", i);

		g_test_add_data_func(path, &choices[i], test_choice);
	}
	return g_test_run();
}
