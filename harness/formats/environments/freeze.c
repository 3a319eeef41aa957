#include "formats/environments/readers.h"

#include "base/error.h"
#include "formats/environments/freeze_lines.h"
#include "formats/environments/freeze_pin.h"
#include "formats/environments/pasted.h"
#include "formats/environments/tracked_run.h"
#include "model/version.h"

#define FILE_LIMIT 1000

/*
 * A range or a constraint. These are applied after all pins, since a file may list them in any
 * order.
 */
typedef struct {
	const char *where;
	guint line;
	gboolean is_constraint;
	Requirement *requirement;
	Package *package; /* of a constraint that names one release; else NULL */
} Wish;

typedef struct {
	Reading *reading;
	GHashTable *files; /* each that was included, and whether only as constraints */
	GPtrArray *wishes;
	guint depth;
	gboolean in_constraints;
} Freeze;

static const char *const requirement_options[] = { "-r", "--requirement", NULL };
static const char *const constraint_options[] = { "-c", "--constraint", NULL };
static const char *const editable_options[] = { "-e", "--editable", NULL };
static const char *const index_options[] = {
	"-i", "--index-url", "--extra-index-url", "-f", "--find-links", NULL,
};
static const char *const installer_options[] = {
	"--no-index",      "--trusted-host",   "--pre",         "--no-binary", "--only-binary",
	"--prefer-binary", "--require-hashes", "--use-feature", NULL,
};

static gboolean read_text(Freeze *freeze, const char *text, GError **error);

static void wish_free(Wish *wish)
{
	requirement_free(wish->requirement);
	package_unref(wish->package);
	g_free(wish);
}

static gboolean read_pin(Freeze *freeze, const char *entry, GError **error)
{
	Reading *reading = freeze->reading;
	g_autoptr(Requirement) requirement = freeze_pin_parse(reading, entry, error);
	gboolean applies;

	if (!requirement ||
	    !reading_admit(reading, requirement->name, requirement->marker, &applies, error))
		return FALSE;
	if (!applies)
		return TRUE;

	g_autoptr(Package) package = freeze_pin_package(requirement);
	if (package && requirement->extras[0])
		reading_note(reading,
			     "the extras of %s are ignored; only the packages that the file lists "
			     "are installed",
			     requirement->name);
	if (package && !freeze_pin_read_options(reading, entry, package, error))
		return FALSE;
	if (package && !freeze->in_constraints)
		return reading_add(reading, g_steal_pointer(&package), error);

	Wish *wish = g_new(Wish, 1);
	*wish = (Wish){ reading->where, reading->line, freeze->in_constraints,
			g_steal_pointer(&requirement), g_steal_pointer(&package) };
	g_ptr_array_add(freeze->wishes, wish);
	return TRUE;
}

static gboolean read_included(Freeze *freeze, const char *where, gboolean as_constraints,
			      GError **error)
{
	Reading *reading = freeze->reading;
	g_autofree char *saved = reading->input->includer->read(where, error);
	const char *outer = reading->where;
	Freeze inner = *freeze;

	if (!saved)
		return reading_blame(reading, error);
	inner.depth++;
	inner.in_constraints = as_constraints;
	reading->where = where;

	g_autofree char *text = pasted_remove(reading, saved, error);
	gboolean done = text && read_text(&inner, text, error);

	reading->where = outer;
	return done;
}

static gboolean include(Freeze *freeze, const char *path, gboolean as_constraints, GError **error)
{
	Reading *reading = freeze->reading;
	const Includer *includer = reading->input->includer;
	g_autofree char *unquoted = g_shell_unquote(path, NULL);
	void *where;
	void *was_constraints;

	if (!includer || strstr(path, "://"))
		return reading_refuse(reading, error,
				      "%s cannot be included from here; save both as files", path);
	if (freeze->depth >= READING_NESTING_LIMIT ||
	    g_hash_table_size(freeze->files) >= FILE_LIMIT)
		return reading_refuse(reading, error,
				      "files include each other over %d deep, or over %d in all",
				      READING_NESTING_LIMIT, FILE_LIMIT);

	/* Reading a file again adds nothing, and would never end in a circle. */
	char *found = includer->beside(reading->where, unquoted ? unquoted : path);
	if (!g_hash_table_lookup_extended(freeze->files, found, &where, &was_constraints)) {
		where = found;
	} else if (as_constraints || !was_constraints) {
		g_free(found);
		return TRUE;
	}
	g_hash_table_insert(freeze->files, found, GINT_TO_POINTER(as_constraints));
	return read_included(freeze, where, as_constraints, error);
}

static gboolean read_option(Freeze *freeze, const char *entry, const Line *previous, GError **error)
{
	Reading *reading = freeze->reading;
	size_t length = g_str_has_prefix(entry, "--") ? strcspn(entry, " =") : strnlen(entry, 2);
	g_autofree char *option = g_strndup(entry, length);
	const char *value = entry + length + strspn(entry + length, " =");
	const char *comment = previous && previous->type == LINE_EDITABLE ? previous->text : NULL;

	if (g_strv_contains(editable_options, option) && *value)
		return freeze_pin_add_checkout(reading, value, comment, error);
	if (g_strv_contains(requirement_options, option) && *value)
		return include(freeze, value, FALSE, error);
	if (g_strv_contains(constraint_options, option) && *value)
		return include(freeze, value, TRUE, error);
	if (g_strv_contains(index_options, option))
		reading_note(reading,
			     "ignored %s %s; give the index with --index-url, or in pip's settings",
			     option, value);
	else if (g_strv_contains(installer_options, option))
		reading_note(reading, "ignored the option %s", option);
	else
		return reading_refuse(reading, error,
				      "'%s' is neither a pin nor an option of pip; remove it",
				      entry);
	return TRUE;
}

static gboolean read_entry(Freeze *freeze, const char *entry, const Line *previous, GError **error)
{
	if (*entry == '-')
		return read_option(freeze, entry, previous, error);
	if (freeze_pin_is_nameless_folder(entry))
		return freeze_pin_add_checkout(freeze->reading, entry, NULL, error);
	return read_pin(freeze, entry, error);
}

/* A line that names the Python wins over uv's heading, which wins over a file beside this one. */
static gboolean read_python(Reading *reading, const GPtrArray *lines, GError **error)
{
	const Line *heading = NULL;

	for (guint i = 0; i < lines->len; i++) {
		const Line *line = lines->pdata[i];

		reading->line = line->number;
		if (line->type == LINE_PYTHON && !reading_add_python(reading, line->text, error))
			return FALSE;
		if (line->type == LINE_COMPILED)
			heading = line;
	}
	if (heading && !reading_find(reading, KIND_PYTHON, "python"))
		return reading_add_python(reading, heading->text, error);
	return tracked_run_add_python(reading, lines, error);
}

static gboolean read_text(Freeze *freeze, const char *text, GError **error)
{
	g_autoptr(GPtrArray) lines = freeze_lines(text);

	/* The interpreter comes first, wherever it is named, because markers depend on it. */
	if (!read_python(freeze->reading, lines, error))
		return FALSE;
	tracked_run_mark_hidden(freeze->reading, lines);
	for (guint i = 0; i < lines->len; i++) {
		const Line *line = lines->pdata[i];
		const Line *previous = i > 0 ? lines->pdata[i - 1] : NULL;

		freeze->reading->line = line->number;
		if (line->type == LINE_ENTRY && !read_entry(freeze, line->text, previous, error))
			return FALSE;
	}
	return TRUE;
}

static gboolean grant_range(Reading *reading, const Wish *wish, GError **error)
{
	const char *name = wish->requirement->name;
	const char *specifier = wish->requirement->specifier;
	const Package *pinned = reading_find(reading, KIND_PYPI, name);

	if (g_str_equal(name, "python")) {
		reading_note(reading, "ignored python%s; name one version, as in `# python: 3.11`",
			     specifier);
	} else if (!pinned) {
		wish->requirement->only_if_present = wish->is_constraint;
		reading_add_unpinned(reading, requirement_copy(wish->requirement));
	} else if (*specifier && *pinned->version &&
		   !specifier_allows(specifier, pinned->version)) {
		return reading_refuse(reading, error,
				      "%s%s contradicts the pin of %s; keep one of the two", name,
				      specifier, pinned->version);
	}
	return TRUE;
}

/* Any constraint may be on a dependency, which would otherwise be filled in at another version. */
static gboolean grant_wishes(const Freeze *freeze, GError **error)
{
	Reading *reading = freeze->reading;

	for (guint i = 0; i < freeze->wishes->len; i++) {
		const Wish *wish = freeze->wishes->pdata[i];

		reading->where = wish->where;
		reading->line = wish->line;
		if (wish->package && !reading_find(reading, KIND_PYPI, wish->package->name) &&
		    !reading_add(reading, package_ref(wish->package), error))
			return FALSE;
	}
	for (guint i = 0; i < freeze->wishes->len; i++) {
		const Wish *wish = freeze->wishes->pdata[i];

		reading->where = wish->where;
		reading->line = wish->line;
		if (!grant_range(reading, wish, error))
			return FALSE;
	}
	return TRUE;
}

gboolean freeze_read_section(Reading *reading, const char *text, GError **error)
{
	g_autoptr(GHashTable) files = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
	g_autoptr(GPtrArray) wishes = g_ptr_array_new_with_free_func((GDestroyNotify)wish_free);
	Freeze freeze = { .reading = reading, .files = files, .wishes = wishes };
	const char *where = reading->where;
	gboolean done = read_text(&freeze, text, error) && grant_wishes(&freeze, error);

	reading->where = where;
	reading->line = 0;
	/* `pip freeze` omits pip too, so a file that has it omits nothing. */
	reading->manifest->from_freeze = !reading_find(reading, KIND_PYPI, "pip");
	return done;
}

/* Any list of words would pass for bare names, and they tell nothing of an environment. */
static gboolean check_has_version(Reading *reading, GError **error)
{
	const GPtrArray *unpinned = reading->manifest->unpinned;

	if (unpinned->len == 0 || reading_has_packages(reading))
		return TRUE;
	for (guint i = 0; i < unpinned->len; i++) {
		if (*((const Requirement *)unpinned->pdata[i])->specifier)
			return TRUE;
	}
	return reading_refuse(reading, error,
			      "no line has a version; write %s==VERSION, as `pip freeze` does, "
			      "or give a date and --with",
			      ((const Requirement *)unpinned->pdata[0])->name);
}

gboolean freeze_read(Reading *reading, const char *text, GError **error)
{
	if (freeze_read_section(reading, text, error))
		return check_has_version(reading, error);
	/* Whatever no other reader recognises ends up here. */
	if (error && (*error)->code == LASTGOOD_ERROR_INPUT && !reading_has_packages(reading) &&
	    !strstr(text, "==")) {
		g_autofree char *message = (*error)->message;

		(*error)->message = g_strconcat(
			message, "; nor is this a lock, a report of versions or an install log",
			NULL);
	}
	return FALSE;
}
