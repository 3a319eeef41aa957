#include "tools/interpreter.h"

#include "base/error.h"
#include "base/file.h"
#include "base/lock.h"
#include "base/process/process.h"
#include "base/walk.h"
#include "model/version.h"

#include <sys/stat.h>
#include <unistd.h>

#define QUERY                                                                    \
	"import os, sys\n"                                                       \
	"if sys.implementation.name == 'cpython' and 't' not in sys.abiflags:\n" \
	"    print('%d.%d.%d' % sys.version_info[:3])\n"                         \
	"    print(os.path.realpath(getattr(sys, '_base_executable', sys.executable)))\n"

struct Interpreters {
	const Uv *uv;
	char *folder; /* of those that we fetched */

	GRecMutex mutex;
	GHashTable *by_path;  /* all that were asked; NULL for what is no CPython */
	GHashTable *found;    /* by the version that was wanted */
	GHashTable *failures; /* GError, by the version that could not be fetched */
	GArray *holds;        /* descriptors that keep those that we fetched in the cache */
};

static void interpreter_free(void *data)
{
	Interpreter *interpreter = data;

	if (!interpreter)
		return;
	g_free(interpreter->version);
	g_free(interpreter->path);
	g_free(interpreter);
}

Interpreters *interpreters_new(const Uv *uv)
{
	Interpreters *interpreters = g_new0(Interpreters, 1);

	interpreters->uv = uv;
	interpreters->folder = g_build_filename(uv->context->cache_dir, "pythons", NULL);
	g_rec_mutex_init(&interpreters->mutex);
	interpreters->by_path =
		g_hash_table_new_full(g_str_hash, g_str_equal, g_free, interpreter_free);
	interpreters->found = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
	interpreters->failures = g_hash_table_new_full(g_str_hash, g_str_equal, g_free,
						       (GDestroyNotify)g_error_free);
	interpreters->holds = g_array_new(FALSE, FALSE, sizeof(int));
	return interpreters;
}

void interpreters_free(Interpreters *interpreters)
{
	if (!interpreters)
		return;
	g_free(interpreters->folder);
	g_rec_mutex_clear(&interpreters->mutex);
	g_hash_table_unref(interpreters->by_path);
	g_hash_table_unref(interpreters->found);
	g_hash_table_unref(interpreters->failures);
	for (guint i = 0; i < interpreters->holds->len; i++)
		close(g_array_index(interpreters->holds, int, i));
	g_array_unref(interpreters->holds);
	g_free(interpreters);
}

gboolean interpreter_is(const Interpreter *interpreter, const char *version)
{
	size_t length = strlen(version);

	return strncmp(interpreter->version, version, length) == 0 &&
	       (interpreter->version[length] == '\0' || interpreter->version[length] == '.');
}

/* Tells a sweep of the cache that it is in use, and when it last was. */
static void hold(Interpreters *interpreters, const char *path)
{
	g_autofree char *prefix = file_beside(path, "..");
	int fd = path_below(path, interpreters->folder) ? lock_existing(prefix, LOCK_SH) : -1;

	if (fd < 0)
		return;
	futimens(fd, NULL);
	g_array_append_val(interpreters->holds, fd);
}

static const Interpreter *query(Interpreters *interpreters, const char *path)
{
	if (g_hash_table_contains(interpreters->by_path, path))
		return g_hash_table_lookup(interpreters->by_path, path);

	hold(interpreters, path);

	/* Away from any .python-version, which a shim would obey. */
	const ProcessSpec spec = { .argv = (const char *[]){ path, "-I", "-S", "-c", QUERY, NULL },
				   .directory = "/",
				   .timeout = 60 };
	g_autoptr(ProcessResult) result = process_run(interpreters->uv->context, &spec, NULL);
	g_auto(GStrv) lines = g_strsplit(result ? result->out : "", "\n", -1);
	Interpreter *interpreter = NULL;

	if (g_strv_length(lines) >= 2 && version_is_valid(lines[0])) {
		interpreter = g_new(Interpreter, 1);
		*interpreter = (Interpreter){ g_strdup(lines[0]), g_strdup(lines[1]) };
	}
	g_hash_table_insert(interpreters->by_path, g_strdup(path), interpreter);
	return interpreter;
}

static const Interpreter *query_default(Interpreters *interpreters)
{
	g_autofree char *path = g_find_program_in_path("python3");

	return path ? query(interpreters, path) : NULL;
}

static void add_prefixes(GPtrArray *folders, const char *parent)
{
	g_auto(GStrv) matches = walk_matches(parent, "*/bin");

	for (guint i = g_strv_length(matches); i-- > 0;)
		g_ptr_array_add(folders, g_strdup(matches[i]));
}

static GPtrArray *list_folders(const Interpreters *interpreters)
{
	GPtrArray *folders = g_ptr_array_new_with_free_func(g_free);
	g_auto(GStrv) path = g_strsplit(g_getenv("PATH") ? g_getenv("PATH") : "", ":", -1);
	const char *pyenv_root = g_getenv("PYENV_ROOT");
	const char *uv_root = g_getenv("UV_PYTHON_INSTALL_DIR");
	g_autofree char *pyenv =
		pyenv_root ? g_build_filename(pyenv_root, "versions", NULL)
			   : g_build_filename(g_get_home_dir(), ".pyenv/versions", NULL);
	g_autofree char *uv = g_build_filename(g_get_user_data_dir(), "uv", "python", NULL);

	for (size_t i = 0; path[i]; i++) {
		g_autofree char *versions = g_build_filename(path[i], "..", "versions", NULL);

		/* Shims are slow, and refuse the versions that are not selected. */
		if (g_str_has_suffix(path[i], "/shims"))
			add_prefixes(folders, versions);
		else if (g_path_is_absolute(path[i]))
			g_ptr_array_add(folders, g_strdup(path[i]));
	}
	add_prefixes(folders, pyenv);
	add_prefixes(folders, uv_root && *uv_root ? uv_root : uv);
	add_prefixes(folders, interpreters->folder);
	return folders;
}

static guint64 distance(const char *a, const char *b, guint part)
{
	guint64 first = version_release_part(a, part);
	guint64 second = version_release_part(b, part);

	return MAX(first, second) - MIN(first, second);
}

/* The installed one of that minor version which is nearest to `version`, or NULL. */
static const Interpreter *find_nearest(Interpreters *interpreters, const char *version)
{
	const Interpreter *nearest = query_default(interpreters);

	if (nearest && interpreter_is(nearest, version))
		return nearest;
	nearest = NULL;

	g_autoptr(GPtrArray) folders = list_folders(interpreters);
	g_autofree char *minor = python_series(version);

	for (guint i = 0; i < folders->len; i++) {
		g_autofree char *path = g_strconcat(folders->pdata[i], "/python", minor, NULL);
		const Interpreter *each = g_file_test(path, G_FILE_TEST_IS_EXECUTABLE)
						  ? query(interpreters, path)
						  : NULL;

		if (!each || !interpreter_is(each, minor))
			continue;
		if (interpreter_is(each, version))
			return each;
		if (!nearest ||
		    distance(each->version, version, 2) < distance(nearest->version, version, 2))
			nearest = each;
	}
	return nearest;
}

const Interpreter *interpreters_find(Interpreters *interpreters, const char *version)
{
	g_autoptr(GRecMutexLocker) locker = g_rec_mutex_locker_new(&interpreters->mutex);
	const Interpreter *found = g_hash_table_lookup(interpreters->found, version);

	if (found)
		return found;
	found = find_nearest(interpreters, version);
	if (!found || !interpreter_is(found, version))
		return NULL;
	g_hash_table_insert(interpreters->found, g_strdup(version), (void *)found);
	return found;
}

const Interpreter *interpreters_default(Interpreters *interpreters, GError **error)
{
	g_autoptr(GRecMutexLocker) locker = g_rec_mutex_locker_new(&interpreters->mutex);
	const Interpreter *found = query_default(interpreters);

	if (found)
		return found;

	g_autofree char *newest = g_strdup_printf("3.%d", NEWEST_MINOR);
	for (int minor = NEWEST_MINOR; !found && minor >= OLDEST_MINOR; minor--) {
		g_autofree char *version = g_strdup_printf("3.%d", minor);

		found = interpreters_find(interpreters, version);
	}
	return found ? found : interpreters_get(interpreters, newest, error);
}

static const Interpreter *find_or_fetch(Interpreters *interpreters, const char *version,
					GError **error)
{
	const Interpreter *found = interpreters_find(interpreters, version);

	if (found)
		return found;

	GError *failure = g_hash_table_lookup(interpreters->failures, version);
	if (!failure &&
	    interpreter_fetch(interpreters->uv, interpreters->folder, version, &failure)) {
		found = interpreters_find(interpreters, version);
		if (found)
			return found;
		error_infrastructure(
			&failure,
			"the Python %s that was fetched does not run; remove %s and try again",
			version, interpreters->folder);
	}
	g_propagate_error(error, g_error_copy(failure));
	if (!g_hash_table_contains(interpreters->failures, version))
		g_hash_table_insert(interpreters->failures, g_strdup(version), failure);
	return NULL;
}

const Interpreter *interpreters_get(Interpreters *interpreters, const char *version, GError **error)
{
	g_autoptr(GRecMutexLocker) locker = g_rec_mutex_locker_new(&interpreters->mutex);
	const Context *context = interpreters->uv->context;

	if (!context_check(context, error))
		return NULL;
	if (!g_regex_match_simple("^3\\.\\d\\d?(\\.\\d+((a|b|rc)\\d+)?\\+?)?\\z", version, 0, 0)) {
		error_refuse(error,
			     "'%s' is not a version of Python 3; write one such as 3.11 or 3.11.7",
			     version);
		return NULL;
	}

	g_autofree char *release = g_strndup(version, strspn(version, "0123456789."));
	g_autofree char *minor = python_series(release);
	if (strcmp(release, minor) == 0)
		return find_or_fetch(interpreters, minor, error);

	const Interpreter *found = find_or_fetch(interpreters, release, NULL);
	if (!context_check(context, error))
		return NULL;
	found = found ? found : find_nearest(interpreters, release);
	return found ? found : find_or_fetch(interpreters, minor, error);
}

const Interpreter *interpreters_for(Interpreters *interpreters, const Manifest *manifest,
				    GError **error)
{
	const char *version = manifest_python(manifest);

	if (!version)
		return interpreters_default(interpreters, error);

	const Interpreter *interpreter = interpreters_get(interpreters, version, error);
	if (!interpreter || interpreter_is(interpreter, version))
		return interpreter;
	error_unavailable(error, "Python %s is not installed, and could not be fetched", version);
	return NULL;
}

GStrv interpreters_alternatives(Interpreters *interpreters, const char *first)
{
	g_autoptr(GStrvBuilder) installed = g_strv_builder_new();
	g_autoptr(GStrvBuilder) others = g_strv_builder_new();
	int start = (int)version_release_part(first, 1);

	for (int step = 1; step <= 2 * NEWEST_MINOR; step++) {
		int minor = step % 2 ? start - (step + 1) / 2 : start + step / 2;
		g_autofree char *version = g_strdup_printf("3.%d", minor);

		if (minor >= OLDEST_MINOR && minor <= NEWEST_MINOR)
			g_strv_builder_add(interpreters_find(interpreters, version) ? installed
										    : others,
					   version);
	}

	g_auto(GStrv) rest = g_strv_builder_end(others);
	g_strv_builder_addv(installed, (const char **)rest);
	return g_strv_builder_end(installed);
}

gboolean interpreters_pass(Interpreters *interpreters, const char *version, GStrvBuilder *arguments,
			   GError **error)
{
	const Interpreter *python = interpreters_find(interpreters, version);

	if (!python) {
		g_strv_builder_add_many(arguments, "--python-version", version, NULL);
		python = interpreters_default(interpreters, error);
	}
	if (python)
		g_strv_builder_add_many(arguments, "--python", python->path, NULL);
	return python != NULL;
}
