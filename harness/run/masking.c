#include "run/masking.h"

#include "base/secrets.h"

#define SETTING "^(?:export )?\\h*(\\w+)\\h*=\\h*[\"']?([^\\s\"']+)"

/* The run may load this file by itself, so our own variables do not tell what it holds. */
static void add_dotenv(GStrvBuilder *builder, const char *folder)
{
	g_autofree char *path = folder ? g_build_filename(folder, ".env", NULL) : NULL;
	g_autoptr(GRegex) setting = g_regex_new(SETTING, G_REGEX_MULTILINE | G_REGEX_RAW, 0, NULL);
	g_autoptr(GMatchInfo) match = NULL;
	g_autofree char *text = NULL;

	if (!path || !g_file_test(path, G_FILE_TEST_IS_REGULAR) ||
	    !g_file_get_contents(path, &text, NULL, NULL))
		return;
	for (g_regex_match(setting, text, 0, &match); g_match_info_matches(match);
	     g_match_info_next(match, NULL)) {
		g_autofree char *word = g_match_info_expand_references(match, "\\1=\\2", NULL);

		g_strv_builder_add(builder, word);
	}
}

/* A job's own secrets are in its command, its variables and the .env files of its folders. */
GRegex *masking_secrets(const Job *job)
{
	g_autoptr(GStrvBuilder) builder = g_strv_builder_new();

	add_dotenv(builder, job->place.folder);
	add_dotenv(builder, job->place.project);
	if (job->command)
		g_strv_builder_addv(builder, (const char **)job->command);
	for (guint i = 0; job->manifest && i < job->manifest->packages->len; i++) {
		const Package *package = job->manifest->packages->pdata[i];

		if (package->kind != KIND_VARIABLE)
			continue;

		g_autofree char *setting = g_strconcat(package->name, "=", package->version, NULL);
		g_strv_builder_add(builder, setting);
	}

	g_auto(GStrv) words = g_strv_builder_end(builder);
	return secrets_here((const char *const *)words);
}

static void mask_text(const GRegex *secrets, char **text)
{
	g_autofree char *original = *text;

	*text = original ? secrets_mask(secrets, original) : NULL;
}

static void mask_failure(const GRegex *secrets, Failure *failure)
{
	for (guint i = 0; i < failure->chain->len; i++)
		mask_text(secrets, &((Exception *)failure->chain->pdata[i])->message);
	mask_text(secrets, &failure->child_output);
	for (guint i = 0; i < failure->members->len; i++)
		mask_failure(secrets, failure->members->pdata[i]);
}

char *masking_apply(const Job *job, Record *record, const char *log)
{
	g_autoptr(GRegex) secrets = masking_secrets(job);

	for (guint i = 0; i < record->failures->len; i++)
		mask_failure(secrets, record->failures->pdata[i]);
	for (guint i = 0; i < record->tests->len; i++) {
		const RecordedTest *test = record->tests->pdata[i];

		if (test->failure)
			mask_failure(secrets, test->failure);
	}
	for (char **path = record->opened; *path; path++)
		mask_text(secrets, path);
	return secrets_mask(secrets, log);
}
