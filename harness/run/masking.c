#include "run/masking.h"

#include "base/secrets.h"

/* A job's own are in its command and its variables. */
static GRegex *secrets_of(const Job *job)
{
	g_autoptr(GStrvBuilder) builder = g_strv_builder_new();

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

static void mask_failures(const GRegex *secrets, const GPtrArray *failures)
{
	for (guint i = 0; i < failures->len; i++) {
		Failure *failure = failures->pdata[i];

		for (guint j = 0; j < failure->chain->len; j++)
			mask_text(secrets, &((Exception *)failure->chain->pdata[j])->message);
		mask_text(secrets, &failure->child_output);
		mask_failures(secrets, failure->members);
	}
}

char *masking_apply(const Job *job, Record *record, const char *log)
{
	g_autoptr(GRegex) secrets = secrets_of(job);

	mask_failures(secrets, record->failures);
	return secrets_mask(secrets, log);
}
