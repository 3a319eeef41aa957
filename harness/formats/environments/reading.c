#include "formats/environments/reading.h"

#include "base/error.h"
#include "base/redact.h"
#include "formats/environments/conda_record.h"
#include "formats/environments/package_set.h"
#include "formats/environments/pin.h"
#include "formats/environments/project.h"
#include "model/marker.h"
#include "model/version.h"

#define WORD_LIMIT 1000
#define MESSAGE_LIMIT 500
#define FIRST_MINOR 8 /* the oldest Python 3 to choose unasked */

void reading_init(Reading *reading, const EnvironmentText *input)
{
	*reading = (Reading){
		.input = input,
		.manifest = manifest_new(),
		.packages = package_set_new(),
		.where = input->where,
		.indexes = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL),
	};
	reading->manifest->partial = TRUE;
}

void reading_clear(Reading *reading)
{
	manifest_unref(reading->manifest);
	g_tree_unref(reading->packages);
	g_free(reading->guess);
	g_hash_table_unref(reading->indexes);
}

static char *locate(const Reading *reading, guint line, const char *message)
{
	g_autofree char *valid = g_utf8_make_valid(message, -1);
	g_autofree char *public = redact_urls(valid);
	GString *out = g_string_new(reading->where);

	for (char *c = public; *c; c++)
		*c = g_ascii_iscntrl(*c) ? '?' : *c;
	if (line > 0)
		g_string_append_printf(out, ":%u", line);
	g_string_append(out, ": ");
	if (g_utf8_strlen(public, -1) <= MESSAGE_LIMIT) {
		g_string_append(out, public);
	} else {
		/* The start names the entry, and the end says what to do. */
		const char *cut = g_utf8_offset_to_pointer(public, MESSAGE_LIMIT / 2);

		g_string_append_len(out, public, cut - public);
		g_string_append(out, "...");
		g_string_append(out,
				g_utf8_offset_to_pointer(strchr(cut, '\0'), -MESSAGE_LIMIT / 2));
	}
	return g_string_free(out, FALSE);
}

void reading_note(Reading *reading, const char *format, ...)
{
	va_list arguments;

	va_start(arguments, format);
	g_autofree char *message = g_strdup_vprintf(format, arguments);
	va_end(arguments);
	g_ptr_array_add(reading->manifest->notes, locate(reading, reading->line, message));
}

gboolean reading_refuse(const Reading *reading, GError **error, const char *format, ...)
{
	va_list arguments;

	va_start(arguments, format);
	g_autofree char *message = g_strdup_vprintf(format, arguments);
	va_end(arguments);
	error_refuse(error, "%s", message);
	return reading_blame(reading, error);
}

static guint line_at_fault(const Reading *reading)
{
	const Document *document = reading->document;

	if (!document || !reading->entry)
		return reading->line;
	return document->line_of(document->text, document->root, reading->entry);
}

gboolean reading_blame(const Reading *reading, GError **error)
{
	if (error && *error) {
		g_autofree char *message = (*error)->message;

		(*error)->message = locate(reading, line_at_fault(reading), message);
	}
	return FALSE;
}

void reading_ignore_index(Reading *reading, const char *index, const char *package)
{
	if (index && g_hash_table_add(reading->indexes, g_strdup(index)))
		reading_note(reading,
			     "%s is locked from %s; if pip does not use that index here, "
			     "give it with --index-url",
			     package, index);
}

gboolean reading_offer(Reading *reading, char *const *extras, char *const *groups, GError **error)
{
	reading->choice_used = TRUE;
	return lock_choice_check(&reading->input->choice, extras, groups, error) ||
	       reading_blame(reading, error);
}

const Package *reading_find(const Reading *reading, PackageKind kind, const char *name)
{
	return package_set_find(reading->packages, kind, name);
}

Package *reading_find_project(const Reading *reading, const char *path)
{
	if (!reading->input->folder || !path)
		return NULL;

	g_autofree char *beside = g_canonicalize_filename(path, reading->input->folder);
	Package *project = project_pin(beside);

	return project ? project : project_pin(path);
}

Package *reading_find_own_project(const Reading *reading, const char *name)
{
	g_autofree char *here = reading->input->folder ? project_find_here() : NULL;
	g_autoptr(Package) own = here ? project_pin(here) : NULL;
	g_autofree char *normal = name_normalise(name);

	return own && g_str_equal(own->name, normal) ? g_steal_pointer(&own) : NULL;
}

gboolean reading_add_project(Reading *reading, GError **error)
{
	g_autoptr(Package) project = reading_find_project(reading, ".");

	if (!project || !lock_choice_has_project(&reading->input->choice) ||
	    reading_find(reading, KIND_PYPI, project->name))
		return TRUE;
	return reading_add(reading, g_steal_pointer(&project), error);
}

void reading_locate_project(const Reading *reading, Package *package, const char *path)
{
	g_autoptr(Package) project = reading_find_project(reading, path);

	if (!project)
		return;
	g_free(package->source);
	package->source = g_strdup(project->source);
	package->origin = ORIGIN_EDITABLE;
}

static gboolean check_package(const Reading *reading, const Package *package, GError **error)
{
	const char *name = package->name;
	gboolean is_conda = package->kind == KIND_CONDA;
	gboolean (*is_word)(const char *) = is_conda ? conda_word_is_valid : pin_word_is_valid;

	if (package->kind == KIND_HOST)
		return TRUE;
	if (!*name)
		return reading_refuse(reading, error, "a package has no name");
	if (strlen(name) > WORD_LIMIT || strlen(package->version) > WORD_LIMIT)
		return reading_refuse(reading, error, "a name or a version has over %d characters",
				      WORD_LIMIT);
	if (!(package->kind == KIND_PYPI ? name_is_valid(name) : is_word(name)))
		return reading_refuse(reading, error, "'%s' is not the name of a package", name);
	if (!*package->version && package->origin == ORIGIN_INDEX)
		return reading_refuse(reading, error, "%s has no version", name);
	if (!pin_has_valid_version(package) || (is_conda && !is_word(package->version)))
		return reading_refuse(reading, error, "'%s' is not a version of %s",
				      package->version, name);
	if (package->build && !is_word(package->build))
		return reading_refuse(reading, error, "'%s' is not a build of %s", package->build,
				      name);
	if (package->kind == KIND_PYPI && package->source && !pin_source_is_valid(package->source))
		return reading_refuse(reading, error,
				      "the URL of %s contains a variable or an invalid character; "
				      "write the full URL",
				      name);
	return TRUE;
}

gboolean reading_add(Reading *reading, Package *package, GError **error)
{
	g_autoptr(Package) owned = package;
	const Package *earlier = reading_find(reading, package->kind, package->name);

	if (!check_package(reading, package, error))
		return FALSE;
	if (!earlier) {
		package_set_add(reading->packages, g_steal_pointer(&owned));
		return TRUE;
	}
	if (package_same_pin(earlier, package))
		return TRUE;

	g_autofree char *pin = package_pin(package);
	g_autofree char *earlier_pin = package_pin(earlier);
	return reading_refuse(reading, error, "%s contradicts %s above; keep one of the two", pin,
			      earlier_pin);
}

void reading_add_unpinned(Reading *reading, Requirement *requirement)
{
	g_clear_pointer(&requirement->marker, g_free);
	g_ptr_array_add(reading->manifest->unpinned, requirement);
}

gboolean reading_add_python(Reading *reading, const char *version, GError **error)
{
	return reading_add(reading, package_new(KIND_PYTHON, "python", version), error);
}

static const char *named_python(const Reading *reading)
{
	const Package *own = reading_find(reading, KIND_PYTHON, "python");

	return reading->input->python || !own ? reading->input->python : own->version;
}

static const char *guessed_python(Reading *reading)
{
	if (!reading->guess && reading->input->guess_python)
		reading->guess = reading->input->guess_python(reading->input->data);
	return reading->guess;
}

const char *reading_python(Reading *reading, const char *package, GError **error)
{
	if (named_python(reading))
		return named_python(reading);
	if (guessed_python(reading)) {
		reading->guess_used = TRUE;
		return reading->guess;
	}
	error_unavailable(
		error,
		"whether %s is installed depends on the version of Python; name it with --python",
		package);
	reading_blame(reading, error);
	return NULL;
}

gboolean reading_judge(Reading *reading, const char *package, const char *marker, gboolean *holds,
		       GError **error)
{
	const char *python = NULL;

	*holds = TRUE;
	if (!marker || !*marker)
		return TRUE;
	if (!marker_is_valid(marker))
		return reading_refuse(reading, error, "'%s' of %s is not a marker", marker,
				      package);
	if (marker_needs_python(marker)) {
		python = reading_python(reading, package, error);
		if (!python)
			return FALSE;
	}
	*holds = marker_holds(marker, python, NULL);
	return TRUE;
}

gboolean reading_admit(Reading *reading, const char *package, const char *marker, gboolean *holds,
		       GError **error)
{
	if (!reading_judge(reading, package, marker, holds, error))
		return FALSE;
	if (!*holds)
		reading_note(reading, "left out %s, which is only for %s", package, marker);
	return TRUE;
}

/* The oldest version that the specifier allows, or NULL. `only` says that it allows no other. */
static char *oldest_python(const char *specifier, gboolean *only)
{
	char *oldest = NULL;

	*only = TRUE;
	if (g_str_has_prefix(specifier, "==") && pin_python_is_valid(specifier + 2))
		return g_strdup(specifier + 2);
	for (int minor = READING_LAST_MINOR; minor >= (oldest ? FIRST_MINOR : 0); minor--) {
		g_autofree char *version = g_strdup_printf("3.%d", minor);

		if (!pin_python_is_allowed(specifier, version))
			continue;
		*only = !oldest;
		g_free(oldest);
		oldest = g_steal_pointer(&version);
	}
	return oldest;
}

gboolean reading_require_python(Reading *reading, const char *specifier, GError **error)
{
	const char *named = named_python(reading);

	if (!specifier)
		return TRUE;
	if (!specifier_is_valid(specifier))
		return reading_refuse(reading, error, "'%s' is not a range of Pythons", specifier);
	if (named)
		return pin_python_is_allowed(specifier, named) ||
		       reading_refuse(reading, error,
				      "this was locked for Python %s, which excludes %s; pass "
				      "another --python",
				      specifier, named);

	gboolean only;
	g_autofree char *oldest = oldest_python(specifier, &only);

	if (oldest && only)
		return reading_add_python(reading, oldest, error);
	if (!oldest || !guessed_python(reading) || pin_python_is_allowed(specifier, reading->guess))
		return TRUE;
	reading_note(reading, "this was locked for Python %s, so %s is used in place of %s",
		     specifier, oldest, reading->guess);
	return reading_add_python(reading, oldest, error);
}

gboolean reading_has_packages(const Reading *reading)
{
	return g_tree_nnodes(reading->packages) >
	       (reading_find(reading, KIND_PYTHON, "python") ? 1 : 0);
}

/* Gives how many there are, constraints aside. */
static guint note_unpinned(Reading *reading)
{
	const GPtrArray *unpinned = reading->manifest->unpinned;
	g_autoptr(GString) names = g_string_new(NULL);
	guint count = 0;

	for (guint i = 0; i < unpinned->len; i++) {
		const Requirement *requirement = unpinned->pdata[i];
		g_autofree char *text = requirement_to_text(requirement);

		if (!requirement->only_if_present)
			g_string_append_printf(names, "%s%s", count++ > 0 ? ", " : "", text);
	}
	if (count > 0)
		manifest_note(reading->manifest, "%s does not pin these, so they are filled in: %s",
			      reading->input->where, names->str);
	return count;
}

Manifest *reading_finish(Reading *reading, GError **error)
{
	Manifest *manifest = reading->manifest;
	gboolean has_python = reading_find(reading, KIND_PYTHON, "python") != NULL;
	guint unpinned = note_unpinned(reading);

	if (unpinned == 0 && !reading_has_packages(reading)) {
		error_refuse(error,
			     "%s lists no packages for this machine; fill it with `pip freeze`",
			     reading->input->where);
		return NULL;
	}

	package_set_put_all(reading->packages, manifest);
	if (!reading->choice_used && !lock_choice_is_default(&reading->input->choice))
		manifest_note(manifest,
			      "%s is not a lock file, so the options for extras and groups do not "
			      "apply to it",
			      reading->input->where);
	/* conda's lists have pip's packages too, if there are any. */
	manifest->recorded[KIND_PYPI] |= unpinned > 0 || manifest->recorded[KIND_CONDA];
	if (reading->guess_used && !has_python) {
		manifest_note(
			manifest,
			"%s names no Python, so its environment markers were evaluated for %s",
			reading->input->where, reading->guess);
		manifest_put(manifest, package_new(KIND_PYTHON, "python", reading->guess));
	}
	return manifest_ref(manifest);
}
