#include "model/tests.h"

static const char *const state_names[] = {
	[TEST_PASSED] = "passed",
	[TEST_FAILED] = "failed",
	[TEST_SKIPPED] = "skipped",
	[TEST_NOT_RUN] = "not run",
};

static void test_result_free(void *data)
{
	TestResult *result = data;

	g_free(result->id);
	outcome_unref(result->failure);
	g_free(result);
}

TestResults *tests_new(gboolean partial)
{
	TestResults *tests = g_new0(TestResults, 1);

	tests->all = g_ptr_array_new_with_free_func(test_result_free);
	tests->by_id = g_hash_table_new(g_str_hash, g_str_equal);
	tests->partial = partial;
	return tests;
}

void tests_free(TestResults *tests)
{
	if (!tests)
		return;
	g_hash_table_unref(tests->by_id);
	g_ptr_array_unref(tests->all);
	g_free(tests);
}

void tests_add(TestResults *tests, const char *id, TestState state, double seconds,
	       Outcome *failure)
{
	TestResult *result = g_hash_table_lookup(tests->by_id, id);

	if (result && result->state == TEST_FAILED) {
		outcome_unref(failure);
		return;
	}
	if (!result) {
		result = g_new0(TestResult, 1);
		result->id = g_strdup(id);
		g_ptr_array_add(tests->all, result);
		g_hash_table_insert(tests->by_id, result->id, result);
	}
	result->state = state;
	result->seconds = seconds;
	result->failure = failure;
}

const TestResult *tests_get(const TestResults *tests, const char *id)
{
	return g_hash_table_lookup(tests->by_id, id);
}

const TestResult *tests_find(const TestResults *tests, const char *id)
{
	const TestResult *own = tests_get(tests, id);

	if (own && own->state != TEST_NOT_RUN)
		return own;

	/* A JUnit file names a module and a class with dots, where pytest gives a file. */
	const char *separators = strstr(id, ".py") ? "/:" : "/:.";
	g_autofree char *holder = g_strdup(id);
	for (size_t end = strlen(holder); end-- > 0;) {
		if (end > 0 && !strchr(separators, holder[end]))
			continue;
		holder[end] = '\0';

		const TestResult *found = tests_get(tests, holder);
		if (found && (found->state == TEST_FAILED || found->state == TEST_SKIPPED))
			return found;
	}
	return own;
}

guint tests_count(const TestResults *tests, TestState state)
{
	guint count = 0;

	for (guint i = 0; i < tests->all->len; i++)
		count += ((const TestResult *)tests->all->pdata[i])->state == state;
	return count;
}

const char *test_state_name(TestState state)
{
	return state_names[state];
}

TestState test_state_from_name(const char *name)
{
	TestState state = TEST_PASSED;

	while (state < TEST_NOT_RUN && g_strcmp0(name, state_names[state]) != 0)
		state++;
	return state;
}

gboolean command_is_pytest(const char *const *command)
{
	if (!command || !command[0])
		return FALSE;

	g_autofree char *program = g_path_get_basename(command[0]);
	if (strcmp(program, "pytest") == 0 || strcmp(program, "py.test") == 0)
		return TRUE;
	for (size_t i = 1; command[i]; i++) {
		if (strcmp(command[i], "-mpytest") == 0 ||
		    (strcmp(command[i], "-m") == 0 && g_strcmp0(command[i + 1], "pytest") == 0))
			return TRUE;
	}
	return FALSE;
}
