#include "formats/environments/conda_record.h"

static void test_channels(void)
{
	static const struct {
		const char *channel, *source;
	} cases[] = {
		{ "conda-forge", NULL },
		{ "conda-forge/linux-64", NULL },
		{ "https://mirror.test/cloud/conda-forge/noarch/", NULL },
		{ "conda-forge/label/rc", "conda-forge/label/rc" },
		{ "pkgs/main/linux-ppc64le", "pkgs/main" },
		{ "https://me:pw@a.test/t/secret/ours/linux-aarch64", "https://a.test/ours" },
		{ "file:///srv/linux-tools", "file:///srv/linux-tools" },
		{ "<unknown>", NULL },
	};

	for (size_t i = 0; i < G_N_ELEMENTS(cases); i++) {
		g_autofree char *source = conda_channel_source(cases[i].channel);

		g_assert_cmpstr(source, ==, cases[i].source);
	}
}

static void test_unusable_records(void)
{
	static const char *const cases[] = {
		"[]",
		"{\"name\": \"a\", \"version\": 1, \"build\": \"0\"}",
		"{\"name\": \"--file\", \"version\": \"1\", \"build\": \"0\"}",
		"{\"name\": \"a\", \"version\": \"1\", \"build\": \"0\\nb\"}",
	};

	for (size_t i = 0; i < G_N_ELEMENTS(cases); i++) {
		g_autoptr(json_t) record = json_loads(cases[i], 0, NULL);

		g_assert_nonnull(record);
		g_assert_null(conda_record_read(record));
	}
}

int main(int argc, char **argv)
{
	g_test_init(&argc, &argv, NULL);
	g_test_add_func("/conda-record/channels", test_channels);
	g_test_add_func("/conda-record/unusable", test_unusable_records);
	return g_test_run();
}
