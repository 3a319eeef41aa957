#include "base/error.h"
#include "model/case.h"

static const struct when_case {
	const char *label, *when; /* entries are separated by "&" */
	gboolean applies;
} when_cases[] = {
	{ "in-range", "TensorFlow_CPU>=2.3,<2.5", TRUE },
	{ "out-of-range", "tensorflow-cpu>=2.5", FALSE },
	{ "absent", "jax", FALSE },
	{ "alternative", "tensorflow>=2.3 or tensorflow-cpu>=2.3", TRUE },
	{ "all-must-hold", "tensorflow-cpu&jax", FALSE },
	{ "python", "python<3.8&tensorflow-cpu", TRUE },
	{ "marker", "tensorflow-cpu; python_version == '3.9' or python_version == '3.7'", TRUE },
};

static void test_when(const void *data)
{
	const struct when_case *c = data;
	g_autoptr(Case) subject = case_new("example");
	g_autoptr(Manifest) manifest = manifest_new();
	KnownFailure *known = g_new0(KnownFailure, 1);

	known->when = g_strsplit(c->when, "&", -1);
	g_ptr_array_add(subject->known_failures, known);
	manifest_put(manifest, package_new(KIND_PYTHON, "python", "3.7.16"));
	manifest_put(manifest, package_new(KIND_PYPI, "tensorflow-cpu", "2.4.1"));
	g_assert_true(case_known_failure(subject, manifest) == (c->applies ? known : NULL));
}

static void test_known_failure_matches(void)
{
	const Outcome raised = { STATUS_FAIL, .signature = "E: sum is N", .log = "a\nsum is 12\n" };
	const Outcome crashed = { STATUS_FAIL, .signature = "signal SIGSEGV",
				  .kind = FAILURE_SIGNAL };
	const Outcome hung = { STATUS_FAIL, .signature = "timeout", .kind = FAILURE_TIMEOUT,
			       .signal = 6 };
	const Outcome passed = { STATUS_PASS, .log = "sum is 12" };

	g_assert_true(known_failure_matches(&(KnownFailure){ .pattern = "^E: sum" }, &raised));
	g_assert_true(known_failure_matches(&(KnownFailure){ .pattern = "^sum is 12$" }, &raised));
	g_assert_false(known_failure_matches(&(KnownFailure){ .pattern = "is 13" }, &raised));
	g_assert_false(known_failure_matches(&(KnownFailure){ .pattern = "sum" }, &passed));
	g_assert_true(known_failure_matches(&(KnownFailure){ .kind = "crash" }, &crashed));
	g_assert_false(known_failure_matches(&(KnownFailure){ .kind = "crash" }, &hung));
	g_assert_true(known_failure_matches(&(KnownFailure){ .kind = "hang" }, &hung));
	g_assert_true(known_failure_matches(&(KnownFailure){ .kind = "error" }, &raised));
	g_assert_false(known_failure_matches(&(KnownFailure){ .kind = "error" }, &crashed));
}

static void test_set_pattern(void)
{
	g_autoptr(Case) subject = case_new("example");
	g_autofree char *before = g_strdup(subject->hash);
	g_autoptr(GError) error = NULL;

	g_assert_false(case_set_pattern(subject, "(", &error));
	g_assert_error(error, LASTGOOD_ERROR, LASTGOOD_ERROR_INPUT);
	g_assert_true(case_set_pattern(subject, "a+", NULL));
	g_assert_cmpstr(subject->pattern, ==, "a+");
	g_assert_cmpstr(subject->hash, !=, before);
}

int main(int argc, char **argv)
{
	g_test_init(&argc, &argv, NULL);
	for (size_t i = 0; i < G_N_ELEMENTS(when_cases); i++) {
		g_autofree char *path = g_strconcat("/case/when/", when_cases[i].label, NULL);

		g_test_add_data_func(path, &when_cases[i], test_when);
	}
	g_test_add_func("/case/known-failure-matches", test_known_failure_matches);
	g_test_add_func("/case/set-pattern", test_set_pattern);
	return g_test_run();
}
