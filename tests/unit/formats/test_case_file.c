#include "base/error.h"
#include "base/file.h"
#include "formats/records/case_file.h"
#include "formats/records/target_file.h"

/* JSON is written here with ' for ". */
#define HEAD "{'schema': 1, 'title': 't'"

typedef char Folder;

static void folder_remove(Folder *folder)
{
	g_assert_true(file_remove_tree(folder, NULL));
	g_free(folder);
}
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Folder, folder_remove)

static void put(const Folder *root, const char *name, const char *text)
{
	g_autofree char *path = g_build_filename(root, name, NULL);
	g_autofree char *content = g_strdelimit(g_strdup(text), "'", '"');

	g_assert_true(file_write(path, content, -1, NULL));
}

static Case *read_case(const Folder *root, const char *name, GError **error)
{
	g_autofree char *path = g_build_filename(root, name, NULL);

	return case_read(path, error);
}

static const struct refusal {
	const char *label, *case_json, *target_json, *message;
} refusals[] = {
	{ "syntax", "{\n,", .message = "case.json:2: not valid JSON" },
	{ "not-object", "[]", .message = "expected an object" },
	{ "no-schema", "{'title': 't'}", .message = "'schema' is missing" },
	{ "newer", "{'schema': 2, 'novel': 1}", .message = "newer lastgood" },
	{ "mistyped", "{'schema': 1, 'titel': 't'}", .message = "'titel'; did you mean 'title'?" },
	{ "unknown", HEAD ", 'zzzzzz': 1}", .message = "expected one of: schema, title" },
	{ "duplicate", HEAD ", 'title': 'u'}", .message = "duplicate" },
	{ "not-list", HEAD ", 'tags': 'a'}", .message = "'tags' must be a list" },
	{ "python-number", HEAD ", 'python': 3.10}", .message = "'python' must be text" },
	{ "python", HEAD ", 'python': 'new'}", .message = "'python': 'new' is not a version" },
	{ "timeout", HEAD ", 'timeout': -1}", .message = "'timeout' must be a number" },
	{ "requirement", HEAD ", 'requirements': ['a', 'b=>1']}",
	  .message = "'requirements[1]': " },
	{ "pattern", HEAD ", 'pattern': '('}", .message = "'pattern': " },
	{ "kind", HEAD ", 'known_failures': [{'kind': 'crush'}]}",
	  .message = "did you mean 'crash'?" },
	{ "when", HEAD ", 'known_failures': [{'when': ['a or =']}]}",
	  .message = "'known_failures[0].when[0]': " },
	{ "boundary", HEAD ", 'boundaries': [{'passes': 'failing.py', 'fails': 'b'}]}",
	  .message = "'boundaries[0].fails': there is no file" },
	{ "target-name", HEAD ", 'target': 'cpuu'}", .message = "did you mean 'cpu'?" },
	{ "target-folder", HEAD ", 'target': '../t'}", .message = "has no target.json" },
	{ "target-field", HEAD ", 'target': '../t'}", HEAD ", 'variables': {'A': 1}}",
	  "target.json: 'variables.A' must be text" },
	{ "target-isolation", HEAD ", 'target': '../t'}", HEAD ", 'isolation_required': true}",
	  "'isolation_required' needs" },
};

static void test_refusal(const void *data)
{
	const struct refusal *c = data;
	g_autoptr(Folder) root = g_dir_make_tmp(NULL, NULL);
	g_autoptr(GError) error = NULL;

	put(root, "c/case.json", c->case_json);
	put(root, "c/failing.py", "");
	if (c->target_json)
		put(root, "t/target.json", c->target_json);
	g_assert_null(read_case(root, "c", &error));
	g_assert_error(error, LASTGOOD_ERROR, LASTGOOD_ERROR_INPUT);
	g_test_message("%s", error->message);
	g_assert_nonnull(strstr(error->message, "case.json"));
	g_assert_nonnull(strstr(error->message, c->message));
}

static void test_whole(void)
{
	g_autoptr(Folder) root = g_dir_make_tmp(NULL, NULL);

	put(root, "c/case.json",
	    "\xEF\xBB\xBF" HEAD ",\r\n 'tags': ['x'], 'requirements': ['jax>=1'],"
	    "'python': '3.9', 'target': '../t', 'timeout': 1.5, 'pattern': 'p',"
	    "'known_failures': [{'when': ['jax'], 'kind': 'hang'}]}");
	put(root, "c/failing.py", "");
	put(root, "c/working.py", "");
	put(root, "t/target.json", HEAD ", 'variables': {'A': 'b=c'}, 'wrapper': ['./go', '-x']}");
	put(root, "t/check.py", "pass\r\n");

	g_autoptr(Case) subject = read_case(root, "c/", NULL);
	g_autoptr(Target) target = target_load(subject->target, NULL);

	g_assert_cmpstr(subject->name, ==, "c");
	g_assert_cmpstr(subject->requirements[0], ==, "jax>=1");
	g_assert_cmpstr(subject->python, ==, "3.9");
	g_assert_cmpfloat(subject->timeout, ==, 1.5);
	g_assert_cmpstr(((KnownFailure *)subject->known_failures->pdata[0])->kind, ==, "hang");
	g_assert_true(g_str_has_suffix(subject->scripts[SCRIPT_TWIN], "/c/working.py"));
	g_assert_null(subject->directory);
	g_assert_cmpstr(target->name, ==, "t");
	g_assert_cmpstr(target->variables[0], ==, "A=b=c");
	g_assert_true(g_str_has_suffix(target->wrapper[0], "/t/go"));
	g_assert_cmpstr(target->check, ==, "pass\n");
	g_assert_null(target->prelude);
}

static char *hash_with(const char *definition, const char *script)
{
	g_autoptr(Folder) root = g_dir_make_tmp(NULL, NULL);

	put(root, "c/case.json", definition);
	put(root, "c/failing.py", script);

	g_autoptr(Case) subject = read_case(root, "c", NULL);
	return g_strdup(subject->hash);
}

static void test_hash(void)
{
	g_autofree char *plain = hash_with(HEAD "}", "a\n");
	g_autofree char *retagged = hash_with(HEAD ", 'tags': ['x']}", "a\r\n");
	g_autofree char *edited = hash_with(HEAD "}", "b\n");
	g_autofree char *hurried = hash_with(HEAD ", 'timeout': 1}", "a\n");
	g_autoptr(Case) two_words = case_from_command((const char *const[]){ "a", "b", NULL });
	g_autoptr(Case) one_word = case_from_command((const char *const[]){ "a b", NULL });

	g_assert_cmpstr(plain, ==, retagged);
	g_assert_cmpstr(plain, !=, edited);
	g_assert_cmpstr(plain, !=, hurried);
	g_assert_cmpstr(two_words->hash, !=, one_word->hash);
}

static void test_builtin_targets(void)
{
	g_auto(GStrv) names = target_list_builtin();

	g_assert_true(g_strv_contains((const char *const *)names, "cpu"));
	for (size_t i = 0; names[i]; i++) {
		g_autofree char *folder = g_build_filename("harness/run/targets", names[i], NULL);
		g_autoptr(GError) error = NULL;
		g_autoptr(Target) builtin = target_load(names[i], &error);
		g_autoptr(Target) copy = target_load(folder, NULL);

		g_assert_no_error(error);
		g_assert_cmpstr(builtin->hash, ==, copy->hash);
	}
}

int main(int argc, char **argv)
{
	g_test_init(&argc, &argv, NULL);
	for (size_t i = 0; i < G_N_ELEMENTS(refusals); i++) {
		g_autofree char *path = g_strconcat("/case-file/refuses/", refusals[i].label, NULL);

		g_test_add_data_func(path, &refusals[i], test_refusal);
	}
	g_test_add_func("/case-file/whole", test_whole);
	g_test_add_func("/case-file/hash", test_hash);
	g_test_add_func("/case-file/builtin-targets", test_builtin_targets);
	return g_test_run();
}
