#include "formats/environments/pastes/line_rules.h"

#include "formats/environments/rows.h"

struct LineRules {
	const LineRule *table;
	GPtrArray *regexes;
};

LineRules *line_rules_new(const LineRule *table)
{
	LineRules *rules = g_new(LineRules, 1);

	rules->table = table;
	rules->regexes = g_ptr_array_new_with_free_func((GDestroyNotify)g_regex_unref);
	for (; table->pattern; table++)
		g_ptr_array_add(rules->regexes, rows_regex(table->pattern));
	return rules;
}

void line_rules_free(LineRules *rules)
{
	g_ptr_array_unref(rules->regexes);
	g_free(rules);
}

static gboolean act(const LineRule *rule, const GMatchInfo *match, void *state, GError **error)
{
	LineMatch line = { .state = state, .error = error };

	for (size_t i = 0; i < G_N_ELEMENTS(line.groups); i++) {
		char *text = g_match_info_fetch(match, (int)i + 1);

		line.groups[i] = text ? text : g_strdup("");
	}

	gboolean done = !rule->act || rule->act(&line);

	for (size_t i = 0; i < G_N_ELEMENTS(line.groups); i++)
		g_free(line.groups[i]);
	return done;
}

gboolean line_rules_apply(const LineRules *rules, const char *line, void *state, GError **error)
{
	line += strspn(line, " ");
	for (guint i = 0; *line && i < rules->regexes->len; i++) {
		g_autoptr(GMatchInfo) match = NULL;

		if (g_regex_match(rules->regexes->pdata[i], line, 0, &match))
			return act(&rules->table[i], match, state, error);
	}
	return TRUE;
}

gboolean line_matches(const GRegex *regex, const char *line)
{
	return g_regex_match(regex, line + strspn(line, " "), 0, NULL);
}
