#include "formats/environments/readers.h"

#include "formats/environments/rows.h"

#define APT_ROW "[a-z0-9][a-z0-9+.-]*/\\S+ +\\d\\S* +[a-z0-9-]+(?: +\\[.*)?$"
#define DPKG_ROW "[uihrp][ncHUFWti]R? +[a-z0-9][\\w+.:-]* +(?:\\d\\S*|<\\w+>) +\\S"

/* As in a snapshot, a library that is there a second time has its architecture in its name. */
static gboolean add_deb(Reading *reading, const char *name, const char *version,
			const char *architecture, GError **error)
{
	const Package *earlier = reading_find(reading, KIND_DEB, name);
	g_autofree char *qualified = g_strconcat(name, ":", architecture, NULL);
	gboolean is_second = earlier && !g_str_equal(earlier->build, architecture);
	Package *package = package_new(KIND_DEB, is_second ? qualified : name, version);

	package->build = g_strdup(architecture);
	return reading_add(reading, package, error);
}

static gboolean leave_out(Reading *reading, const char *name)
{
	reading_note(reading, "left out %s, which is not installed", name);
	return TRUE;
}

gboolean apt_list_recognise(const char *text)
{
	return rows_any(text, "^" APT_ROW);
}

/* "NAME/SUITE,now VERSION ARCHITECTURE [STATE]". The state is in the user's language. */
static gboolean read_apt_row(Reading *reading, char **words, G_GNUC_UNUSED void *data,
			     GError **error)
{
	const char *suites = strchr(words[0], '/');
	guint count = g_strv_length(words);

	if (!suites && count <= 3 && (strstr(words[0], "...") || strstr(words[0], "\u2026")))
		return TRUE; /* "Listing... Done" */
	if (!suites || count < 3)
		return rows_refuse(reading, words, "NAME/SUITE VERSION ARCHITECTURE", error);

	g_autofree char *name = g_strndup(words[0], (gsize)(suites - words[0]));
	if (count == 6 && g_str_equal(words[4], "from:")) {
		g_autofree char *installed = g_strndup(words[5], strcspn(words[5], "]"));

		return add_deb(reading, name, installed, words[2], error);
	}
	if (count == 3 || g_str_equal(words[3], "[residual-config]") ||
	    !(g_str_has_suffix(suites, ",now") || g_str_equal(suites, "/now")))
		return leave_out(reading, name);
	return add_deb(reading, name, words[1], words[2], error);
}

gboolean apt_list_read(Reading *reading, const char *text, GError **error)
{
	return rows_read(reading, text, read_apt_row, NULL, error);
}

gboolean dpkg_list_recognise(const char *text)
{
	return rows_any(text, "^\\+\\+\\+-=") || rows_first(text, "^(?-i)" DPKG_ROW);
}

/* "STATE NAME[:ARCHITECTURE] VERSION ARCHITECTURE DESCRIPTION". */
static gboolean read_dpkg_row(Reading *reading, char **words, G_GNUC_UNUSED void *data,
			      GError **error)
{
	const char *state = words[0];

	if (*state == '|' || strchr(state, '='))
		return TRUE; /* the legend, in the user's language */
	if (g_strv_length(words) < 4 || strlen(state) < 2 || strlen(state) > 3 ||
	    !strchr("uihrp", state[0]) || !strchr("ncHUFWti", state[1]))
		return rows_refuse(reading, words, "STATE NAME VERSION ARCHITECTURE", error);

	g_autofree char *name = g_strndup(words[1], strcspn(words[1], ":"));
	if (state[1] == 'n' || state[1] == 'c')
		return leave_out(reading, name);
	return add_deb(reading, name, words[2], words[3], error);
}

gboolean dpkg_list_read(Reading *reading, const char *text, GError **error)
{
	return rows_read(reading, text, read_dpkg_row, NULL, error);
}
