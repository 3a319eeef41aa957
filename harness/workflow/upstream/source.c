#include "workflow/upstream/source.h"

#include "base/error.h"
#include "base/file.h"
#include "base/git/clone.h"
#include "base/lock.h"
#include "base/redact.h"
#include "formats/python/project_urls.h"
#include "model/version.h"

typedef struct {
	Source *source;
	const Context *context;
	const char *name;
	PackageCode *code;
} Seeking;

void source_clear(Source *source)
{
	g_free(source->home);
	g_free(source->absence);
	if (source->hold >= 0)
		close(source->hold);
}

char *source_name_of(const char *setting)
{
	g_autofree char *name = g_strndup(setting, strcspn(setting, "="));

	return name_normalise(name);
}

static gboolean is_address(const char *where)
{
	return !g_file_test(where, G_FILE_TEST_EXISTS) &&
	       g_regex_match_simple("^[\\w+.@-]+:", where, G_REGEX_RAW, 0);
}

/* A shell leaves the "~" of NAME=~/src as it is. */
static Repository *open_folder(const char *typed, GError **error)
{
	g_autofree char *folder = path_expand_home(typed);

	return repository_open(folder, error);
}

static gboolean check_setting(const char *setting, gboolean no_clone, GError **error)
{
	g_autofree char *name = source_name_of(setting);
	g_autofree char *shown = redact_urls(setting);
	const char *equals = strchr(setting, '=');

	if (!equals || !equals[1] || !name_is_valid(name))
		return error_refuse(
			error, "it takes NAME=PATH_OR_URL, such as jax=../jax, not '%s'", shown);
	if (is_address(equals + 1))
		return !no_clone ||
		       error_refuse(error,
				    "%s would be cloned; give a path, or leave out --no-clone",
				    shown);

	g_autoptr(Repository) repository = open_folder(equals + 1, error);
	return repository != NULL;
}

gboolean upstream_request_check(const UpstreamRequest *request, GError **error)
{
	for (char **setting = request->repositories; setting && *setting; setting++) {
		if (!check_setting(*setting, request->no_clone, error)) {
			g_prefix_error(error, "--repository: ");
			return FALSE;
		}
	}
	return TRUE;
}

/* An earlier clone serves where the repository cannot be reached now. */
static Repository *open_clone(const Seeking *seeking, const char *address, GError **error)
{
	const Context *context = seeking->context;
	g_autofree char *public = redact_urls(address);
	g_autofree char *hash = g_compute_checksum_for_string(G_CHECKSUM_SHA256, public, -1);
	g_autofree char *folder =
		g_strdup_printf("%s/repositories/%.16s", context->cache_dir, hash);
	g_autofree char *lock = g_strconcat(folder, ".lock", NULL);
	g_autoptr(GError) failure = NULL;

	if (seeking->source->hold >= 0)
		close(seeking->source->hold);
	seeking->source->hold = lock_wait(context, lock, error);
	if (seeking->source->hold < 0)
		return NULL;

	gboolean is_new = !g_file_test(folder, G_FILE_TEST_IS_DIR);
	context_report(context, PROGRESS_EVENT, "%s %s",
		       is_new ? "Cloning" : "Updating the clone of", public);
	if (git_clone_update(context, address, CLONE_ALL, folder, &failure))
		return repository_open(folder, error);
	if (!is_new && failure->code != LASTGOOD_ERROR_CANCELLED) {
		context_report(context, PROGRESS_WARNING, "%s", failure->message);
		return repository_open(folder, error);
	}
	if (is_new)
		file_remove_tree(folder, NULL);
	error_pass_on(error, &failure);
	return NULL;
}

/* Only a cancelled command is an error. Of the reasons why none is right, the last is kept. */
static gboolean try_repository(const Seeking *seeking, const char *where, GError **error)
{
	g_autoptr(GError) failure = NULL;
	g_autofree char *shown = redact_urls(where);
	Repository *repository = is_address(where) ? open_clone(seeking, where, &failure)
						   : open_folder(where, &failure);

	g_clear_pointer(&seeking->source->absence, g_free);
	if (repository && package_code_use(seeking->code, seeking->context, seeking->name,
					   repository, &failure)) {
		seeking->source->home = project_urls_find_home(where);
		return TRUE;
	}
	seeking->source->absence = g_strdup_printf(
		"%s cannot be used: %s. Name a full, recent clone with --repository %s=PATH", shown,
		failure->message, seeking->name);
	return failure->code != LASTGOOD_ERROR_CANCELLED || error_pass_on(error, &failure);
}

/* Where the package's own is; or else NULL, with the folders that were named for others. */
static const char *find_given(const UpstreamRequest *request, const char *name, GPtrArray *others)
{
	const char *own = NULL;

	for (char **setting = request->repositories; setting && *setting; setting++) {
		g_autofree char *owner = source_name_of(*setting);
		char *where = strchr(*setting, '=') + 1;

		if (g_str_equal(owner, name))
			own = where;
		else if (!is_address(where))
			g_ptr_array_add(others, where);
	}
	return own;
}

static gboolean try_each(const Seeking *seeking, char *const *places, guint count, GError **error)
{
	for (guint i = 0; i < count && !seeking->code->repository; i++) {
		if (!try_repository(seeking, places[i], error))
			return FALSE;
	}
	return TRUE;
}

/* Two packages may share a repository, as jax and jaxlib do. */
static gboolean try_unnamed(const Seeking *seeking, const GPtrArray *others, GStrv addresses,
			    gboolean no_clone, GError **error)
{
	if (!try_each(seeking, (char **)others->pdata, others->len, error))
		return FALSE;
	if (seeking->code->repository)
		return TRUE;
	if (!no_clone && addresses[0])
		return try_each(seeking, addresses, g_strv_length(addresses), error);
	g_free(seeking->source->absence);
	seeking->source->absence = g_strdup_printf(
		"%s. To find the commit, %s --repository %s=PATH",
		no_clone ? "Nothing was cloned" : "Its metadata names no repository",
		no_clone && addresses[0] ? "leave out --no-clone, or add" : "add", seeking->name);
	return TRUE;
}

gboolean source_find(Source *source, const Context *context, const UpstreamRequest *request,
		     const char *name, PackageCode *code, GError **error)
{
	const Seeking seeking = { source, context, name, code };
	g_autofree char *metadata = g_strjoin("\n", code->wheels[RELEASE_AFTER]->metadata,
					      code->wheels[RELEASE_BEFORE]->metadata, NULL);
	g_auto(GStrv) addresses = project_urls_list_repositories(metadata);
	g_autoptr(GPtrArray) others = g_ptr_array_new();
	const char *given = find_given(request, name, others);

	if (given ? !try_repository(&seeking, given, error)
		  : !try_unnamed(&seeking, others, addresses, request->no_clone, error))
		return FALSE;
	for (char **address = addresses; *address && !source->home; address++)
		source->home = project_urls_find_home(*address);

	/* Last, since a checkout may be of somebody's fork. */
	g_autofree char *origin =
		code->repository ? repository_read_origin(code->repository) : NULL;
	if (origin && !source->home)
		source->home = project_urls_find_home(origin);
	return TRUE;
}
