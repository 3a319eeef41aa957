#include "tools/uv.h"

#include "base/error.h"
#include "base/file.h"
#include "base/lock.h"
#include "base/process/process.h"
#include "base/redact.h"
#include "base/text_find.h"
#include "model/version.h"

#include <glib/gstdio.h>

static gboolean is_usable(const Context *context, const char *program)
{
	if (!program || !g_file_test(program, G_FILE_TEST_IS_EXECUTABLE))
		return FALSE;

	const ProcessSpec spec = { .argv = (const char *[]){ program, "--version", NULL },
				   .timeout = 60 };
	g_autoptr(ProcessResult) result = process_run(context, &spec, NULL);
	g_auto(GStrv) words = g_strsplit_set(result ? result->out : "", " \n", -1);

	return g_strv_length(words) >= 2 && version_compare(words[1], OLDEST_UV) >= 0;
}

static GPtrArray *list_candidates(const char *cached)
{
	GPtrArray *paths = g_ptr_array_new_with_free_func(g_free);
	g_autofree char *self = g_file_read_link("/proc/self/exe", NULL);

	g_ptr_array_add(paths, g_find_program_in_path("uv"));
	if (self) {
		g_ptr_array_add(paths, g_canonicalize_filename("../tools/bin/uv", self));
		g_ptr_array_add(paths, g_canonicalize_filename("../../tools/bin/uv", self));
	}
	g_ptr_array_add(paths, g_strdup(cached));
	return paths;
}

static gboolean fetch(const Context *context, const char *folder, const char *program,
		      GError **error)
{
	const char *requirement = "uv>=" OLDEST_UV;
	const ProcessSpec spec = {
		.argv = (const char *[]){ "python3", "-m", "pip", "install", "--quiet",
					  "--disable-pip-version-check", "--no-input", "--no-user",
					  "--only-binary", ":all:", "--target", folder, requirement,
					  NULL },
		.merge_output = TRUE,
	};

	if (is_usable(context, program))
		return TRUE;
	context_report(context, PROGRESS_EVENT, "found no uv %s or later; fetching it into %s",
		       OLDEST_UV, folder);
	if (!file_remove_tree(folder, error))
		return FALSE;

	g_autoptr(ProcessResult) result = process_run(context, &spec, NULL);
	if (is_usable(context, program))
		return TRUE;
	if (!context_check(context, error))
		return FALSE;

	g_autofree char *output = redact_urls(result ? result->out : "there is no python3");

	return error_infrastructure(
		error,
		"building environments needs uv %s or later, and pip could not fetch it (%s); "
		"put uv on PATH, or name it in LASTGOOD_UV",
		OLDEST_UV, text_last_line(output));
}

static char *take_chosen(const Context *context, const char *chosen, GError **error)
{
	g_autofree char *program = g_find_program_in_path(chosen);

	if (is_usable(context, program))
		return g_canonicalize_filename(program, NULL);
	if (context_check(context, error))
		error_refuse(
			error,
			"LASTGOOD_UV names %s, which is not uv %s or later; correct or unset it",
			chosen, OLDEST_UV);
	return NULL;
}

static char *cached_folder(const Context *context)
{
	return g_build_filename(context->cache_dir, "tools", "uv", NULL);
}

char *uv_cached_program(const Context *context)
{
	g_autofree char *folder = cached_folder(context);

	return g_build_filename(folder, "bin", "uv", NULL);
}

gboolean uv_find(const Context *context, char **program, GError **error)
{
	const char *chosen = g_getenv("LASTGOOD_UV");

	if (chosen && *chosen) {
		*program = take_chosen(context, chosen, error);
		return *program != NULL;
	}

	g_autofree char *cached = uv_cached_program(context);
	g_autoptr(GPtrArray) candidates = list_candidates(cached);

	*program = NULL;
	for (guint i = 0; !*program && i < candidates->len; i++) {
		if (is_usable(context, candidates->pdata[i]))
			*program = g_canonicalize_filename(candidates->pdata[i], NULL);
	}
	return *program || context_check(context, error);
}

char *uv_locate(const Context *context, GError **error)
{
	char *found = NULL;

	if (!uv_find(context, &found, error) || found)
		return found;

	g_autofree char *folder = cached_folder(context);
	g_autofree char *cached = uv_cached_program(context);
	g_autofree char *lock_path = g_strconcat(folder, ".lock", NULL);
	g_auto(Descriptor) lock = lock_wait(context, lock_path, error);

	return lock >= 0 && fetch(context, folder, cached, error) ? g_steal_pointer(&cached) : NULL;
}
