#include "formats/environments/pastes/log_lists.h"

#include "formats/environments/pastes/line_rules.h"
#include "formats/environments/rows.h"

#define UV_ENTRY "^([-+~]) " LINE_NAME "==" LINE_VERSION "(?: \\(from (\\S+)\\))?$"

struct LogLists {
	char **lines;
	LogEnvironments *environments;
	GRegex *uv_list; /* any line that may be in one */
	LineRules *uv_entries;
	GRegex *table;
	LineRules *table_rows;
};

static gboolean take_uv_entry(const LineMatch *line)
{
	char *const *groups = line->groups;

	if (*groups[0] == '-')
		log_environments_uninstall(line->state, groups[1], groups[2]);
	else
		log_environments_install(line->state, groups[1], groups[2],
					 *groups[3] ? groups[3] : NULL);
	return TRUE;
}

static gboolean take_table_row(const LineMatch *line)
{
	char *const *groups = line->groups;
	/* With -v every package has a folder, and an editable one has the project's too. */
	gboolean is_checkout =
		*groups[2] && (!strstr(groups[2], "-packages") || strstr(groups[2], " /") != NULL);

	log_environments_find(line->state, groups[0], groups[1], is_checkout ? "." : NULL);
	return TRUE;
}

static const LineRule uv_entries[] = { { UV_ENTRY, take_uv_entry }, { 0 } };

static const LineRule table_rows[] = {
	{ "^" LINE_NAME " ++" LINE_VERSION "(?: ++\\d\\w*+)?(?: ++(\\S*[/\\\\].*))?$",
	  take_table_row },
	{ 0 },
};

LogLists *log_lists_new(char **lines, LogEnvironments *environments)
{
	LogLists *lists = g_new(LogLists, 1);

	*lists = (LogLists){
		.lines = lines,
		.environments = environments,
		.uv_list = rows_regex(
			"^(?:[-+~] \\S++(?:$| \\(from | @ )|Bytecode compiled|warning:)"),
		.uv_entries = line_rules_new(uv_entries),
		.table = rows_regex(
			"^(?:[- ]++$|\\S++ ++\\d\\S*+(?:$| ++(?:\\d\\w*+$|/|\\w:\\\\)))"),
		.table_rows = line_rules_new(table_rows),
	};
	return lists;
}

void log_lists_free(LogLists *lists)
{
	g_regex_unref(lists->uv_list);
	line_rules_free(lists->uv_entries);
	g_regex_unref(lists->table);
	line_rules_free(lists->table_rows);
	g_free(lists);
}

/* The number of the last of the lines after this one that are blank or match. */
static guint find_end(const LogLists *lists, const GRegex *member)
{
	guint end = lists->environments->reading->line;

	while (lists->lines[end] &&
	       (!*lists->lines[end] || line_matches(member, lists->lines[end])))
		end++;
	return end;
}

/* None of these rules can fail. */
static void read_until(const LogLists *lists, guint end, const LineRules *rules)
{
	Reading *reading = lists->environments->reading;

	while (reading->line < end)
		line_rules_apply(rules, lists->lines[reading->line++], lists->environments, NULL);
}

UvList log_lists_read_uv(LogLists *lists)
{
	guint end = find_end(lists, lists->uv_list);
	const char *next = lists->lines[end];
	gboolean has_entry = FALSE;

	if (next && strstr(next, "Installed ") && strstr(next, " executable"))
		return UV_LIST_OF_A_TOOL;
	for (guint i = lists->environments->reading->line; i < end; i++)
		has_entry |= strstr(lists->lines[i], "==") != NULL;
	read_until(lists, end, lists->uv_entries);
	return has_entry ? UV_LIST_READ : UV_LIST_ABSENT;
}

void log_lists_read_table(LogLists *lists)
{
	read_until(lists, find_end(lists, lists->table), lists->table_rows);
}
