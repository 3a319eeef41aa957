/* A report or an install log, as people paste it. The rest of the text is passed over. */
#include "formats/environments/readers.h"

#include "base/error.h"
#include "base/text_order.h"
#include "formats/environments/pastes/install_log.h"
#include "formats/environments/pastes/margins.h"
#include "formats/environments/pastes/version_report.h"
#include "model/conda_names.h"
#include "model/version.h"

/* Every paste has one of these, so other files need not be gone through line by line. */
#define TELLTALE                                                                            \
	"installed|already|error|failed|solution|group\\]|gitlab|version\\W*:|python-bits|" \
	"jaxlib\\W*:|\\[(?:pip3?"                                                           \
	"|conda)\\]"

gboolean paste_recognise(const char *text)
{
	if (!g_regex_match_simple(TELLTALE, text, G_REGEX_RAW | G_REGEX_CASELESS, 0))
		return FALSE;

	g_auto(GStrv) lines = margins_remove(text);

	return version_report_recognise(lines) || install_log_recognise(lines);
}

/* A report tells what was imported, so a log beside it only adds to that. */
static void merge_log(Reading *reading, Glimpse *reported, const Glimpse *logged)
{
	GHashTableIter each;
	void *package;

	if (logged->python && !glimpse_may_have_python(reported, logged->python)) {
		reading_note(reading, "left out the install log, which is for Python %s",
			     logged->python);
		return;
	}
	if (logged->python && !reported->python)
		glimpse_set_python(reported, logged->python);
	g_hash_table_iter_init(&each, logged->packages);
	while (g_hash_table_iter_next(&each, NULL, &package)) {
		if (!g_hash_table_contains(reported->packages, ((Package *)package)->name))
			glimpse_put(reported, package_ref(package));
	}
}

static gboolean read_log(Reading *reading, char **lines, Glimpse *glimpse, GError **error)
{
	g_autoptr(GError) refusal = NULL;
	g_autoptr(Glimpse) logged = install_log_read(reading, lines, &refusal);

	reading->line = 0;
	if (logged)
		merge_log(reading, glimpse, logged);
	else if (g_hash_table_size(glimpse->packages) > 0)
		manifest_note(reading->manifest, "left out the install log: %s", refusal->message);
	else
		return error_pass_on(error, &refusal);
	return TRUE;
}

/* pip also lists the distributions that conda's packages hold. */
static gboolean drop_if_held(G_GNUC_UNUSED void *key, void *value, void *glimpse)
{
	const Package *conda = value;
	GHashTable *packages = ((Glimpse *)glimpse)->packages;
	g_autofree char *held =
		conda->kind == KIND_CONDA ? conda_name_to_distribution(conda->name) : NULL;
	const Package *listed = held ? g_hash_table_lookup(packages, held) : NULL;

	if (listed && version_compare(listed->version, conda->version) == 0)
		g_hash_table_remove(packages, held);
	return FALSE;
}

static gboolean add_glimpse(Reading *reading, Glimpse *glimpse, GError **error)
{
	g_tree_foreach(reading->packages, drop_if_held, glimpse);

	g_auto(GStrv) names = text_sorted_keys(glimpse->packages);

	for (char **name = names; *name; name++) {
		if (!reading_add(reading,
				 package_ref(g_hash_table_lookup(glimpse->packages, *name)), error))
			return FALSE;
	}
	if (!reading_has_packages(reading))
		return reading_refuse(
			reading, error,
			"this text has no package versions; pass the output of `pip freeze`");
	return !glimpse->python || reading_add_python(reading, glimpse->python, error);
}

gboolean paste_read(Reading *reading, const char *text, GError **error)
{
	g_auto(GStrv) lines = margins_remove(text);
	g_autoptr(Glimpse) glimpse = glimpse_new();
	gboolean has_report = version_report_recognise(lines);

	if (has_report && !version_report_read(reading, lines, glimpse, error))
		return FALSE;
	if (!read_log(reading, lines, glimpse, error) || !add_glimpse(reading, glimpse, error))
		return FALSE;
	reading->manifest->paste = has_report ? PASTE_REPORT : PASTE_LOG;
	reading->manifest->from_freeze = TRUE;
	reading_note(reading,
		     "this %s may name only some packages; their dependencies are filled in, and "
		     "--with adds others",
		     has_report ? "report" : "log");
	return TRUE;
}
