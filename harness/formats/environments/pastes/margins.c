#include "formats/environments/pastes/margins.h"

#include "formats/environments/pasted.h"
#include "formats/environments/rows.h"

#define CLOCK "\\d\\d:\\d\\d:\\d\\d(?:[.,]\\d++)?(?:Z|[+-]\\d\\d:?\\d\\d)?"
#define DAY "\\d{4}-\\d\\d-\\d\\d"

/* Each takes one space with it, and leaves the rest. */
static const char margin[] =
	"^(?:"
	"(?:.{1,200}? )??" DAY
	"T\\d\\d:\\d\\d:\\d\\d\\.\\d{7}Z(?: |$)"        /* GitHub, also after gh's columns */
	"|" DAY "T" CLOCK " \\d\\d[OE][+ ]?"            /* GitLab */
	"|\\[?(?:" DAY "[T ])?" CLOCK "\\]?:?(?: |$)"   /* Jenkins and others */
	"|\\w{3}, \\d\\d \\w{3} \\d{4} " CLOCK " GMT ?" /* GitHub's page */
	"|#\\d++ \\d++\\.\\d++(?: |$)"                  /* docker build */
	"|\\d++\\.\\ds \\d++ "                          /* Kaggle */
	"|Step #\\d++(?: - \"[^\"]*+\")?: "             /* Cloud Build */
	"|\\[[^]]{1,80}\\] {1,3}\\| "                   /* act */
	"| {0,3}>(?: |$)"                               /* a quotation in Markdown */
	"){1,8}";

static const char markup[] = "<summary>[^<]{0,200}+</summary>|</"
			     "?(?:details|summary|pre|code|p|br)\\b[^<>]{0,20}+>|`{3,}+";

GStrv margins_remove(const char *text)
{
	g_autoptr(GRegex) in_margin = rows_regex(margin);
	g_autoptr(GRegex) in_markup = rows_regex(markup);
	g_autoptr(GStrvBuilder) lines = g_strv_builder_new();
	g_autofree char *copy = g_strdup(text);

	for (char *rest = copy; rest;) {
		g_autoptr(GString) plain = g_string_new(NULL);

		pasted_append_plain(plain, strsep(&rest, "\n"));

		g_autofree char *bare =
			g_regex_replace_literal(in_markup, plain->str, -1, 0, "", 0, NULL);
		g_autofree char *line =
			g_regex_replace_literal(in_margin, bare, -1, 0, "", 0, NULL);

		g_strv_builder_add(lines, g_strchomp(line));
	}
	return g_strv_builder_end(lines);
}
