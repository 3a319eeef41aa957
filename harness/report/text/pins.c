#include "report/text/pins.h"

#include "base/shell_word.h"
#include "model/manifest_pins.h"
#include "report/text/style.h"

G_GNUC_PRINTF(3, 4)
static void append_line(GString *out, const PinStyle *style, const char *format, ...)
{
	va_list arguments;

	va_start(arguments, format);
	g_autofree char *line = g_strdup_vprintf(format, arguments);
	va_end(arguments);
	style_append(out, style->colour, STYLE_ACCENT, "%s%s\n", style->flush_left ? "" : "    ",
		     line);
}

static char *pip_install(const PinStyle *style, const char *options)
{
	const char *places = style->pip_options;

	return g_strconcat("pip install", places ? " " : "", places ? places : "", options, NULL);
}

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
static void append_reinstalls(GString *out, const PinStyle *style, const GPtrArray *changes)
{
	g_autofree char *command = pip_install(style, " --force-reinstall --no-deps");

	for (guint i = 0; i < changes->len; i++) {
		const Change *change = changes->pdata[i];

		if (!change->to || !pins_reinstall(changes, change))
			continue;

		g_autofree char *pin = package_pin(change->to);
		g_autofree char *word = shell_word_quote(pin);

		append_line(out, style, "%s %s", command, word);
	}
}

/* One command, with a word for each change of that kind that adds something, or that removes it. */
static void append_command(GString *out, const PinStyle *style, const char *command,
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
		append_line(out, style, "%s%s", command, words->str);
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
static void append_build_constraints(GString *out, const PinStyle *style, const GPtrArray *changes)
{
	if (!pins_hold_tool(changes))
		return;
	for (guint i = 0; i < changes->len; i++) {
		const Package *to = ((const Change *)changes->pdata[i])->to;
		g_autofree char *pin = to && to->kind == KIND_BUILD ? package_pin(to) : NULL;
		g_autofree char *word = pin ? shell_word_quote(pin) : NULL;

		if (word)
			append_line(out, style, "echo %s >> " BUILD_CONSTRAINTS, word);
	}
	append_line(out, style, "export UV_BUILD_CONSTRAINT=" BUILD_CONSTRAINTS);
	append_line(out, style,
		    "export PIP_BUILD_CONSTRAINT=" BUILD_CONSTRAINTS
		    "  # before pip 25.3: PIP_CONSTRAINT");
}

void pins_append(GString *out, const PinStyle *style, const GPtrArray *changes)
{
	const char *alone = style->exact ? " --no-deps" : "";
	g_autofree char *conda = g_strconcat("conda install -c " CONDA_FORGE, alone, NULL);
	g_autofree char *pip = pip_install(style, alone);

	for (guint i = 0; i < changes->len; i++) {
		const Package *to = ((const Change *)changes->pdata[i])->to;

		if (to && to->kind == KIND_PYTHON)
			append_line(out, style, "# on Python %s", to->version);
	}
	append_build_constraints(out, style, changes);
	append_command(out, style, "conda remove --force", changes, KIND_CONDA, TRUE);
	append_command(out, style, conda, changes, KIND_CONDA, FALSE);
	append_command(out, style, "pip uninstall -y", changes, KIND_PYPI, TRUE);
	append_command(out, style, pip, changes, KIND_PYPI, FALSE);
	append_reinstalls(out, style, changes);
	append_command(out, style, "unset", changes, KIND_VARIABLE, TRUE);
	append_command(out, style, "export", changes, KIND_VARIABLE, FALSE);
}

GPtrArray *pins_of_kind(const Manifest *manifest, PackageKind kind)
{
	g_autoptr(GPtrArray) packages = manifest_packages_of(manifest, kind);
	GPtrArray *changes = g_ptr_array_new_with_free_func((GDestroyNotify)change_free);

	for (guint i = 0; i < packages->len; i++)
		g_ptr_array_add(changes, change_new(NULL, packages->pdata[i]));
	return changes;
}
