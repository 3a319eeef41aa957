#include "report/text/case.h"

#include "base/shell_word.h"
#include "report/text/table.h"

static char *join(const json_t *list, const char *separator)
{
	g_auto(GStrv) words = json_to_strv(list);

	return g_strjoinv(separator, words);
}

/* All must hold, so one with alternatives is set apart from the others. */
static char *join_conditions(const json_t *when)
{
	g_auto(GStrv) conditions = json_to_strv(when);

	for (char **each = conditions; json_array_size(when) > 1 && *each; each++) {
		g_autofree char *condition = *each;

		*each = strstr(condition, " or ") ? g_strdup_printf("(%s)", condition)
						  : g_strdup(condition);
	}
	return g_strjoinv(" and ", conditions);
}

static void append_command(GString *out, gboolean colour, const char *command, const char *name)
{
	g_autofree char *quoted = shell_word_quote(name);

	style_append(out, colour, STYLE_ACCENT, "  lastgood %s %s", command, quoted);
	g_string_append_c(out, '\n');
}

char *case_record_to_text(const json_t *record, gboolean colour)
{
	GString *out = g_string_new(NULL);
	const json_t *boundaries = json_object_get(record, "boundaries");
	const json_t *added = json_object_get(record, "known_failures");

	style_append(out, colour, STYLE_PLAIN, "Recorded in %s:\n", json_get_text(record, "file"));
	for (size_t i = 0; i < json_array_size(boundaries); i++) {
		const json_t *boundary = json_array_get(boundaries, i);

		style_append(out, colour, STYLE_BOLD, "  %s", json_get_text(boundary, "change"));
		style_append(out, colour, STYLE_PLAIN, "\n    passes  %s\n    fails   %s\n",
			     json_get_text(boundary, "passes"), json_get_text(boundary, "fails"));
	}
	for (size_t i = 0; i < json_array_size(added); i++) {
		const json_t *known = json_array_get(added, i);
		g_autofree char *when = join_conditions(json_object_get(known, "when"));

		style_append(out, colour, STYLE_PLAIN, "  a known failure (%s) for %s\n",
			     json_get_text(known, "kind"), when);
	}
	if (json_array_size(added) > 0)
		g_string_append(out, "This covers only the releases that were seen to fail; widen "
				     "the range if you know of more.\n");
	g_string_append(out, "\nTo replay the passing and the failing environment:\n");
	append_command(out, colour, "run --boundaries", json_get_text(record, "case"));
	return g_string_free(out, FALSE);
}

char *case_created_to_text(const json_t *created, gboolean colour)
{
	GString *out = g_string_new(NULL);
	const char *name = json_get_text(created, "case");
	const char *folder = json_get_text(created, "folder");
	g_autofree char *requirements = join(json_object_get(created, "requirements"), ", ");

	if (json_object_get(created, "command")) {
		g_string_append_printf(out,
				       "Made %s, which runs in the project's folder.\n"
				       "Each night will run it. To try it now:\n",
				       folder);
		append_command(out, colour, "run", name);
		return g_string_free(out, FALSE);
	}
	style_append(out, colour, STYLE_PLAIN, "Made %s, which requires %s.\n\n", folder,
		     *requirements ? requirements : "no package");
	if (!json_is_true(json_object_get(created, "twin")))
		style_append(
			out, colour, STYLE_PLAIN,
			"Write its twin, %s/working.py: the same script with the workaround.\n",
			folder);
	g_string_append(
		out,
		"Review its case.json. Then run the case, bisect it, and record the result:\n");
	append_command(out, colour, "run", name);
	append_command(out, colour, "bisect --good ENV --bad ENV", name);
	append_command(out, colour, "case record", name);
	return g_string_free(out, FALSE);
}

static void add_row(Table *table, const json_t *subject)
{
	g_autofree char *target = g_path_get_basename(json_get_text(subject, "target"));
	g_autofree char *kinds = join(json_object_get(subject, "kinds"), ", ");
	g_autofree char *boundaries = join(json_object_get(subject, "boundaries"), "; ");

	table_add(table, STYLE_PLAIN, json_get_text(subject, "name"));
	table_add(table, STYLE_PLAIN, target);
	table_add(table, STYLE_PLAIN, *kinds ? kinds : NULL);
	table_add(table, STYLE_PLAIN, *boundaries ? boundaries : NULL);
}

char *case_list_to_text(const json_t *list, gboolean colour)
{
	static const char *const headings[] = { "case", "target", "kind", "boundary", NULL };
	const json_t *cases = json_object_get(list, "cases");
	Table *table = table_new(headings, TABLE_USUAL_GAP);

	for (size_t i = 0; i < json_array_size(cases); i++)
		add_row(table, json_array_get(cases, i));
	return table_finish(table, colour);
}

char *case_validation_to_text(const json_t *validation, gboolean colour)
{
	const json_t *cases = json_object_get(validation, "cases");
	GString *out = g_string_new(NULL);
	size_t broken = 0;

	for (size_t i = 0; i < json_array_size(cases); i++) {
		const char *problem = json_get_text(json_array_get(cases, i), "problem");

		if (problem) {
			style_append(out, colour, STYLE_BAD, "%s\n", problem);
			broken++;
		}
	}
	g_string_append_printf(out, "%zu valid, %zu broken\n", json_array_size(cases) - broken,
			       broken);
	return g_string_free(out, FALSE);
}

char *case_pages_to_text(const json_t *written, gboolean colour)
{
	g_auto(GStrv) pages = json_to_strv(json_object_get(written, "pages"));
	GString *out = g_string_new(NULL);

	for (char **page = pages; *page; page++)
		style_append(out, colour, STYLE_PLAIN, "Wrote %s\n", *page);
	return g_string_free(out, FALSE);
}

static void append_fact(GString *out, gboolean colour, const char *label, const char *text)
{
	if (!text || !*text)
		return;
	style_append(out, colour, STYLE_DIM, "  %-12s", label);
	style_append(out, colour, STYLE_PLAIN, "%s\n", text);
}

static void append_changes(GString *out, gboolean colour, const json_t *changes, gboolean mending)
{
	for (size_t i = 0; i < json_array_size(changes); i++) {
		const json_t *change = json_array_get(changes, i);
		const char *commit = json_get_text(change, "commit");
		const char *subject = json_get_text(change, "subject");

		if (json_is_true(json_object_get(change, "mends")) != mending)
			continue;

		g_autofree char *release = g_strjoin(" ", json_get_text(change, "package"),
						     json_get_text(change, "release"), NULL);
		g_autofree char *line =
			commit ? g_strdup_printf("%.8s %s", commit, subject ? subject : "") : NULL;

		append_fact(out, colour, mending ? "Fixed in" : "Broke in", release);
		append_fact(out, colour, "  Commit", line);
		append_fact(out, colour, "", json_get_text(change, "link"));
	}
}

static void append_finding(GString *out, gboolean colour, const json_t *finding)
{
	const char *name = json_get_text(finding, "case");
	const char *title = json_get_text(finding, "title");
	g_autofree char *installed = join(json_object_get(finding, "installed"), ", ");
	g_autofree char *when = join_conditions(json_object_get(finding, "when"));

	if (g_strcmp0(name, title) == 0)
		style_append(out, colour, STYLE_BOLD, "%s\n", name);
	else
		style_append(out, colour, STYLE_BOLD, "%s: %s\n", name, title);
	if (g_strcmp0(json_get_text(finding, "match"), "weak") == 0)
		style_append(out, colour, STYLE_WARNING,
			     "  A weak match: other failures print the same message.\n");
	append_fact(out, colour, "Matched", json_get_text(finding, "matched"));
	append_fact(out, colour, "Kind", json_get_text(finding, "kind"));
	append_fact(out, colour, "Target", json_get_text(finding, "target"));
	append_fact(out, colour, "Installed", installed);
	append_fact(out, colour, "Affects", when);
	append_changes(out, colour, json_object_get(finding, "changes"), FALSE);
	append_changes(out, colour, json_object_get(finding, "changes"), TRUE);
	append_fact(out, colour, "Workaround", json_get_text(finding, "workaround"));
	append_fact(out, colour, "Source", json_get_text(finding, "source"));
	g_string_append_c(out, '\n');
}

char *check_to_text(const json_t *findings, gboolean colour)
{
	const json_t *list = json_object_get(findings, "known_failures");
	const char *environment = json_get_text(findings, "environment");
	GString *out = g_string_new(NULL);
	size_t weak = 0;

	for (size_t i = 0; i < json_array_size(list); i++) {
		append_finding(out, colour, json_array_get(list, i));
		weak += g_strcmp0(json_get_text(json_array_get(list, i), "match"), "weak") == 0;
	}
	if (environment)
		style_append(out, colour, STYLE_PLAIN, "Known failures that apply to %s: %zu",
			     environment, json_array_size(list));
	else
		g_string_append_printf(
			out, "Known failures that match the log: %zu strongly, %zu weakly",
			json_array_size(list) - weak, weak);
	g_string_append_printf(out, " (cases searched: %d). Nothing was run.\n",
			       (int)json_integer_value(json_object_get(findings, "cases")));
	if (environment && json_array_size(list) > 0)
		g_string_append(out, "Only versions were compared: a failure affects you only if "
				     "your code does what its case does.\n");
	if (json_get_text(findings, "next")) {
		g_string_append(out, "\nTo find the cause, fill in the date when it last worked, "
				     "check the other arguments, and run:\n");
		style_append(out, colour, STYLE_ACCENT, "  %s", json_get_text(findings, "next"));
		g_string_append_c(out, '\n');
	}
	return g_string_free(out, FALSE);
}
