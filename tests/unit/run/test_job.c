#include "base/file.h"
#include "base/json.h"
#include "formats/records/case_file.h"
#include "formats/records/job_json.h"
#include "formats/records/target_file.h"
#include "run/job_inputs.h"

#define DEFINITION(title) "{\"schema\": 1, \"title\": \"" title "\", \"target\": \"../mine\"}"

static void put(const char *root, const char *name, const char *text)
{
	g_autofree char *path = g_build_filename(root, name, NULL);

	g_assert_true(file_write(path, text, -1, NULL));
}

static char *make_project(void)
{
	char *root = g_dir_make_tmp("lastgood-XXXXXX", NULL);

	put(root, "case/case.json", DEFINITION("t"));
	put(root, "case/failing.py", "import helper");
	put(root, "case/helper.py", "");
	put(root, "case/rows.csv", "1");
	put(root, "mine/target.json", "{\"schema\": 1, \"title\": \"t\"}");
	put(root, "mine/wrap.sh", "");
	return root;
}

static Job *make_job(const Case *subject)
{
	g_autoptr(Target) target = target_load(subject->target, NULL);
	Job *job = job_outline(subject, target, SCRIPT_FAILING);

	job_list_files(job, subject);
	job->manifest = manifest_new();
	return job;
}

static Job *read_job(const char *root)
{
	g_autofree char *folder = g_build_filename(root, "case", NULL);
	g_autoptr(Case) subject = case_read(folder, NULL);

	return make_job(subject);
}

static gboolean same_hash(const Job *a, const Job *b)
{
	g_autofree char *first = job_hash(a);
	g_autofree char *second = job_hash(b);

	return strcmp(first, second) == 0;
}

static const struct edit {
	const char *label, *file, *text;
	gboolean same, verifies;
} edits[] = {
	{ "script", "case/failing.py", "pass", FALSE, FALSE },
	{ "helper", "case/helper.py", "x = 1", FALSE, FALSE },
	{ "wrapper", "mine/wrap.sh", "true", FALSE, FALSE },
	{ "new-data", "case/data/rows.csv", "1", FALSE, TRUE },
	{ "data", "case/rows.csv", "2", FALSE, TRUE },
	{ "title", "case/case.json", DEFINITION("other"), TRUE, TRUE },
	{ "bytecode", "case/__pycache__/helper.pyc", "1", TRUE, TRUE },
	{ "store", "case/.lastgood/results.db", "1", TRUE, TRUE },
	{ "venv", "case/env/pyvenv.cfg", "1", TRUE, TRUE },
	{ "log", "case/night.log", "1", TRUE, TRUE },
};

static void test_edit(const void *data)
{
	const struct edit *c = data;
	g_autofree char *root = make_project();
	g_autofree char *elsewhere = make_project();
	g_autoptr(Job) before = read_job(root);
	g_autoptr(Job) copy = read_job(elsewhere);

	g_assert_true(same_hash(before, copy));
	g_assert_true(job_verify(before, NULL));
	put(root, c->file, c->text);

	g_autoptr(Job) after = read_job(root);

	g_assert_cmpint(same_hash(before, after), ==, c->same);
	g_assert_cmpint(job_verify(before, NULL), ==, c->verifies);
	g_assert_true(file_remove_tree(root, NULL) && file_remove_tree(elsewhere, NULL));
}

static void test_command_has_the_code_and_what_it_names(void)
{
	g_autofree char *root = make_project();
	g_autoptr(Case) subject = case_from_command((const char *[]){
		"python", "./case/helper.py", "gone.py", "case/case.json", NULL });

	g_free(subject->directory);
	subject->directory = g_strdup(root);

	g_autoptr(Job) job = make_job(subject);

	g_assert_nonnull(g_tree_lookup(job->files, "case/helper.py"));
	g_assert_nonnull(g_tree_lookup(job->files, "mine/wrap.sh"));
	g_assert_nonnull(g_tree_lookup(job->files, "case/case.json"));
	g_assert_null(g_tree_lookup(job->files, "mine/target.json"));
	g_assert_true(file_remove_tree(root, NULL));
}

static void test_json(void)
{
	g_autofree char *root = make_project();
	g_autoptr(Job) job = read_job(root);

	job->pattern = g_strdup("a+");
	job->without_isolation = TRUE;
	job->timeout = 2.5;

	g_autoptr(json_t) json = job_to_json(job, NULL);
	g_autoptr(Job) copy = job_from_json(json, NULL);

	g_assert_true(same_hash(job, copy));
	g_assert_cmpfloat(copy->timeout, ==, 2.5);
	g_assert_true(job_verify(copy, NULL));
	g_assert_true(file_remove_tree(root, NULL));
}

int main(int argc, char **argv)
{
	g_test_init(&argc, &argv, NULL);
	for (size_t i = 0; i < G_N_ELEMENTS(edits); i++) {
		g_autofree char *path = g_strconcat("/job/edit/", edits[i].label, NULL);

		g_test_add_data_func(path, &edits[i], test_edit);
	}
	g_test_add_func("/job/command", test_command_has_the_code_and_what_it_names);
	g_test_add_func("/job/json", test_json);
	return g_test_run();
}
