#include "report/text/pins.h"

#include "base/shell_word.h"
#include "report/text/style.h"

#define BUILD_CONSTRAINTS "build-constraints.txt"

gboolean pins_reinstall(const GPtrArray *changes, const Change *change)
{
	for (guint i = 0; i < changes->len; i++) {
		const Change *other = changes->pdata[i];

		if (!other->to != !change->to &&
		    package_compare_names(change_subject(other), change_subject(change)) == 0)
			return TRUE;
	}
	return FALSE;
}

/* A command for each, since the last one gets the files that they share. */
static void append_reinstalls(GString *out, gboolean colour, const GPtrArray *changes)
{
	for (guint i = 0; i < changes->len; i++) {
		const Change *change = changes->pdata[i];

		if (!change->to || !pins_reinstall(changes, change))
			continue;

		g_autofree char *pin = package_pin(change->to);
		g_autofree char *word = shell_word_quote(pin);

		style_append(out, colour, STYLE_ACCENT,
			     "    pip install --force-reinstall --no-deps %s\n", word);
	}
}

/* One command, with a word for each change of that kind that adds something, or that removes it. */
static void append_command(GString *out, gboolean colour, const char *command,
			   const GPtrArray *changes, PackageKind kind, gboolean removes)
{
	g_autoptr(GString) words = g_string_new(NULL);

	for (guint i = 0; i < changes->len; i++) {
		const Change *change = changes->pdata[i];

		if (change_subject(change)->kind != kind || removes != !change->to ||
		    pins_reinstall(changes, change))
			continue;

		g_autofree char *pin =
			removes ? g_strdup(change->from->name) : package_pin(change->to);
		g_autofree char *word = shell_word_quote(pin);

		g_string_append_printf(words, " %s", word);
	}
	if (words->len > 0)
		style_append(out, colour, STYLE_ACCENT, "    %s%s\n", command, words->str);
}

gboolean pins_hold_tool(const GPtrArray *changes)
{
	for (guint i = 0; i < changes->len; i++) {
		const Package *to = ((const Change *)changes->pdata[i])->to;

		if (to && to->kind == KIND_BUILD)
			return TRUE;
	}
	return FALSE;
}

/* Both installers take them from a file, and from nowhere else. */
static void append_build_constraints(GString *out, gboolean colour, const GPtrArray *changes)
{
	if (!pins_hold_tool(changes))
		return;
	for (guint i = 0; i < changes->len; i++) {
		const Package *to = ((const Change *)changes->pdata[i])->to;
		g_autofree char *pin = to && to->kind == KIND_BUILD ? package_pin(to) : NULL;
		g_autofree char *word = pin ? shell_word_quote(pin) : NULL;

		if (word)
			style_append(out, colour, STYLE_ACCENT,
				     "    echo %s >> " BUILD_CONSTRAINTS "\n", word);
	}
	style_append(out, colour, STYLE_ACCENT,
		     "    export UV_BUILD_CONSTRAINT=" BUILD_CONSTRAINTS "\n"
		     "    export PIP_BUILD_CONSTRAINT=" BUILD_CONSTRAINTS
		     "  # before pip 25.3: PIP_CONSTRAINT\n");
}

void pins_append(GString *out, gboolean colour, const GPtrArray *changes, gboolean exact)
{
	for (guint i = 0; i < changes->len; i++) {
		const Package *to = ((const Change *)changes->pdata[i])->to;

		if (to && to->kind == KIND_PYTHON)
			style_append(out, colour, STYLE_ACCENT, "    # on Python %s\n",
				     to->version);
	}
	append_build_constraints(out, colour, changes);
	append_command(out, colour, "conda remove --force", changes, KIND_CONDA, TRUE);
	append_command(out, colour,
		       exact ? "conda install -c " CONDA_FORGE " --no-deps"
			     : "conda install -c " CONDA_FORGE,
		       changes, KIND_CONDA, FALSE);
	append_command(out, colour, "pip uninstall -y", changes, KIND_PYPI, TRUE);
	append_command(out, colour, exact ? "pip install --no-deps" : "pip install", changes,
		       KIND_PYPI, FALSE);
	append_reinstalls(out, colour, changes);
	append_command(out, colour, "unset", changes, KIND_VARIABLE, TRUE);
	append_command(out, colour, "export", changes, KIND_VARIABLE, FALSE);
}

void pins_name_places(GString *commands, const char *pip_options)
{
	if (!pip_options)
		return;

	g_autofree char *start = g_strconcat("pip install ", pip_options, " ", NULL);
	g_string_replace(commands, "pip install ", start, 0);
}

GPtrArray *pins_of_variables(const Manifest *manifest)
{
	GPtrArray *changes = g_ptr_array_new_with_free_func((GDestroyNotify)change_free);

	for (guint i = 0; i < manifest->packages->len; i++) {
		const Package *package = manifest->packages->pdata[i];

		if (package->kind == KIND_VARIABLE)
			g_ptr_array_add(changes, change_new(NULL, package));
	}
	return changes;
}
