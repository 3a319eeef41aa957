#include "run/failure.h"

#define GROUP_HEADER "  + Exception Group " TRACEBACK_HEADER
#define CAUSE_LINK "The above exception was the direct cause"
#define CONTEXT_LINK "During handling of the above exception"
#define MESSAGE_LINES 200
#define LONGEST_CHAIN 32

/* The file, line and function, as Python and faulthandler print them, or as pytest does. */
#define FRAME_LINE                                                                       \
	"(?|^ +File \"(.*)\", line (\\d+)(?:,? in (.*))?$|^(\\S.*\\.py):(\\d+): ?(?:in " \
	"(.*)|\\w*)$)"

Failure *failure_new(const char *type, const char *message)
{
	Failure *failure = g_new0(Failure, 1);

	failure->chain = exception_chain_new();
	failure->last = exception_chain_add(failure->chain, type, message);
	failure->modules = g_ptr_array_new_with_free_func(g_free);
	failure->members = g_ptr_array_new_with_free_func((GDestroyNotify)failure_free);
	return failure;
}

void failure_free(Failure *failure)
{
	if (!failure)
		return;
	g_ptr_array_unref(failure->chain);
	g_ptr_array_unref(failure->modules);
	g_ptr_array_unref(failure->members);
	g_free(failure->child_output);
	g_free(failure);
}

gboolean module_is_machinery(const char *name)
{
	return *name == '\0' || strcmp(name, "__main__") == 0 ||
	       strcmp(name, "sitecustomize") == 0 || g_str_has_prefix(name, "_lastgood_") ||
	       g_str_has_prefix(name, "_frozen_importlib");
}

void failure_add_module(Failure *failure, const char *name)
{
	g_autofree char *top = g_strndup(name, strcspn(name, "."));

	if (!module_is_machinery(top) &&
	    !g_ptr_array_find_with_equal_func(failure->modules, top, g_str_equal, NULL))
		g_ptr_array_add(failure->modules, g_steal_pointer(&top));
}

/* The module of the installed file that a line names, however a tool lays it out; or NULL. */
static char *installed_module(const char *line)
{
	const char *marker = "-packages/"; /* site-packages, and Debian's dist-packages */
	const char *found = g_strrstr(line, marker);

	if (!found)
		return NULL;

	const char *start = found + strlen(marker);
	char *module = g_strdelimit(g_strndup(start, strcspn(start, ".\":")), "/", '.');

	if (g_str_has_suffix(module, ".__init__"))
		*strrchr(module, '.') = '\0';
	return module;
}

static void read_frame(Exception *exception, const char *line)
{
	if (!strstr(line, "File \"") && !strstr(line, ".py:"))
		return;

	g_autoptr(GRegex) regex = g_regex_new(FRAME_LINE, G_REGEX_RAW, 0, NULL);
	g_autoptr(GMatchInfo) match = NULL;

	if (!g_regex_match(regex, line, 0, &match))
		return;

	g_auto(GStrv) parts = g_match_info_fetch_all(match);
	g_autofree char *module = installed_module(parts[1]);
	const StackFrame frame = {
		.file = parts[1],
		.line = (int)g_ascii_strtoll(parts[2], NULL, 10),
		.function = parts[3],
		.module = module,
	};

	exception_add_frame(exception, &frame);
}

static void read_module(Failure *failure, const char *line)
{
	g_autofree char *module = installed_module(line);

	if (module)
		failure_add_module(failure, module);
}

static void add_frame(Failure *failure, const char *line)
{
	read_module(failure, line);
	read_frame(failure->last, line);
}

static GStrv split_lines(const char *log)
{
	g_autoptr(GRegex) colour =
		g_regex_new("\\e\\[[0-9;]*m|\\r$", G_REGEX_RAW | G_REGEX_MULTILINE, 0, NULL);
	g_autofree char *plain = g_regex_replace_literal(colour, log, -1, 0, "", 0, NULL);
	GPtrArray *lines = g_ptr_array_new();

	/* Under AddressSanitizer, g_strsplit() takes quadratic time on a flood of lines. */
	for (const char *line = plain ? plain : log; *line;) {
		const char *end = strchrnul(line, '\n');

		g_ptr_array_add(lines, g_strndup(line, (size_t)(end - line)));
		line = *end ? end + 1 : end;
	}
	g_ptr_array_add(lines, NULL);
	return (GStrv)g_ptr_array_free(lines, FALSE);
}

/* The position of the last line that fits, or -1. */
static int find_last(char **lines, gboolean (*fits)(const char *line))
{
	int found = -1;

	for (int i = 0; lines[i]; i++) {
		if (fits(lines[i]))
			found = i;
	}
	return found;
}

/* The length of the type in "Type: message" or "module.Type"; 0 for other lines. */
static size_t type_length(const char *line)
{
	size_t length = strspn(line, G_CSET_A_2_Z G_CSET_a_2_z G_CSET_DIGITS "_.<>");

	return line[length] == ':' || line[length] == '\0' ? length : 0;
}

static Failure *parse_exception(const char *text, size_t length)
{
	g_autofree char *type = g_strndup(text, length);

	return failure_new(type, text[length] == ':' ? text + length + 1 : "");
}

static char *join_lines(char **lines, int most)
{
	GString *text = g_string_new(NULL);

	for (int i = 0; lines[i] && i < most; i++)
		g_string_append_printf(text, "%s\n", lines[i]);
	return g_string_free(text, FALSE);
}

static gboolean is_traceback_header(const char *line)
{
	/* An indented one is quoted inside another error's message. */
	return line[0] != ' ' && g_str_has_suffix(line, TRACEBACK_HEADER);
}

/* Each parser of one exception sets `start` to the position of the first line about it. */
static Failure *parse_traceback(char **lines, int *start)
{
	int header = find_last(lines, is_traceback_header);
	int last = header + 1;

	if (header < 0)
		return NULL;
	while (lines[last] && type_length(lines[last]) == 0)
		last++;
	if (!lines[last])
		return NULL;

	g_autofree char *text = join_lines(lines + last, MESSAGE_LINES);
	Failure *failure = parse_exception(text, type_length(lines[last]));

	for (int i = last - 1; i > header; i--)
		add_frame(failure, lines[i]);
	*start = header;
	return failure;
}

static gboolean is_pytest_error(const char *line)
{
	return g_str_has_prefix(line, "E   ");
}

/* "E       ValueError: ..." on each line of the message; a failed assert has no type. */
static Failure *parse_pytest_error(char **lines)
{
	for (; *lines && is_pytest_error(*lines); lines++) {
		const char *first = *lines + 1 + strspn(*lines + 1, " ");
		size_t margin = (size_t)(first - *lines);
		size_t length = type_length(first);

		if (g_str_has_prefix(first, "assert "))
			return failure_new("AssertionError", first);
		if (length == 0)
			continue;

		g_autoptr(GString) text = g_string_new(NULL);

		for (; *lines && is_pytest_error(*lines); lines++)
			g_string_append_printf(text, "%s\n", *lines + MIN(margin, strlen(*lines)));
		return parse_exception(text->str, length);
	}
	return NULL;
}

static gboolean is_link(const char *line)
{
	return g_str_has_prefix(line, CAUSE_LINK) || g_str_has_prefix(line, CONTEXT_LINK);
}

/* "___ name ___" opens a test's report. */
static gboolean opens_pytest_section(const char *line)
{
	return g_str_has_prefix(line, "__") || is_link(line);
}

static Failure *parse_pytest(char **lines, int *start)
{
	int last = find_last(lines, is_pytest_error);
	int first = last;

	if (last < 0)
		return NULL;
	while (first > 0 && is_pytest_error(lines[first - 1]))
		first--;

	Failure *failure = parse_pytest_error(lines + first);
	if (!failure)
		return NULL;

	/* The innermost frame's place follows its error. */
	if (lines[last + 1] && lines[last + 2])
		add_frame(failure, lines[last + 2]);
	for (; first > 0 && !opens_pytest_section(lines[first - 1]); first--)
		add_frame(failure, lines[first - 1]);
	*start = first;
	return failure;
}

static gboolean is_group_header(const char *line)
{
	return strcmp(line, GROUP_HEADER) == 0;
}

/* The text behind a group's margin of "  | ", up to the next rule of "+---". Advances `lines`. */
static char *read_group_section(char ***lines)
{
	GString *text = g_string_new(TRACEBACK_HEADER "\n");

	for (; **lines; (*lines)++) {
		const char *margin = **lines + strspn(**lines, " ");

		if (*margin != '|')
			break;
		g_string_append_printf(text, "%s\n", margin + (margin[1] ? 2 : 1));
	}
	return g_string_free(text, FALSE);
}

static Failure *parse_chain(char **lines, gboolean with_groups);

static Failure *parse_group_section(char ***lines)
{
	g_autofree char *text = read_group_section(lines);
	g_auto(GStrv) section = split_lines(text);

	return parse_chain(section, FALSE);
}

/* The members of a group within the group count as its own. */
static Failure *parse_group(char **lines, int *start)
{
	*start = find_last(lines, is_group_header);
	lines += *start + 1;

	Failure *group = parse_group_section(&lines);

	while (group && *lines && g_str_has_prefix(*lines + strspn(*lines, " "), "+-")) {
		lines++;

		Failure *member = parse_group_section(&lines);

		if (member && !g_str_has_suffix(member->last->type, "ExceptionGroup"))
			g_ptr_array_add(group->members, member);
		else
			failure_free(member);
	}
	return group;
}

static Failure *parse_last(char **lines, gboolean with_groups, gboolean with_pytest, int *start)
{
	Failure *failure = with_pytest ? parse_pytest(lines, start) : NULL;

	if (failure)
		return failure;
	if (with_groups &&
	    find_last(lines, is_group_header) > find_last(lines, is_traceback_header))
		return parse_group(lines, start);
	return parse_traceback(lines, start);
}

/* The position of the line that links the exception at `start` to an earlier one, or -1. */
static int find_link(char **lines, int start)
{
	do
		start--;
	while (start >= 0 && !*lines[start]);
	return start >= 0 && is_link(lines[start]) ? start : -1;
}

/* Cuts the lines short. */
static Failure *parse_chain(char **lines, gboolean with_groups)
{
	int start = 0;
	Failure *failure = parse_last(lines, with_groups, TRUE, &start);

	while (failure && failure->members->len == 0 && failure->chain->len < LONGEST_CHAIN) {
		int link = find_link(lines, start);

		if (link < 0)
			break;

		gboolean is_cause = g_str_has_prefix(lines[link], CAUSE_LINK);

		for (int i = link; lines[i]; i++)
			g_clear_pointer(&lines[i], g_free);

		/* pytest too shows a worker's traceback as Python does. */
		gboolean with_pytest =
			find_last(lines, is_pytest_error) > find_last(lines, opens_pytest_section);
		g_autoptr(Failure) earlier = parse_last(lines, with_groups, with_pytest, &start);

		if (!earlier)
			break;
		earlier->last->is_cause = is_cause;
		g_ptr_array_add(failure->chain, g_ptr_array_steal_index(earlier->chain, 0));
		while (earlier->members->len > 0)
			g_ptr_array_add(failure->members,
					g_ptr_array_steal_index(earlier->members, 0));
	}
	return failure;
}

Failure *failure_from_log(const char *log)
{
	g_auto(GStrv) lines = split_lines(log);

	return parse_chain(lines, TRUE);
}

Failure *failure_from_message(const char *message)
{
	return strstr(message, TRACEBACK_HEADER) ? failure_from_log(message) : NULL;
}

static gboolean is_dump_header(const char *line)
{
	return strstr(line, "Fatal Python error: ") ||
	       (strstr(line, "Timeout (") && g_str_has_suffix(line, ")!"));
}

static gboolean is_current_thread(const char *line)
{
	return g_str_has_prefix(line, "Current thread ");
}

static gboolean is_frame(const char *line)
{
	return g_str_has_prefix(line, "  File \"");
}

Failure *failure_from_dump(const char *log)
{
	g_auto(GStrv) all = split_lines(log);
	int header = find_last(all, is_dump_header);

	if (header < 0)
		return NULL;

	char **lines = all + header;
	Failure *failure = failure_new(NULL, lines[0]);
	int current = find_last(lines, is_current_thread);

	for (int i = current + 1; current >= 0 && lines[i] && lines[i][0] == ' '; i++)
		add_frame(failure, lines[i]);
	for (int i = 0; lines[i]; i++) {
		if (!is_frame(lines[i]))
			continue;
		read_module(failure, lines[i]);
		/* A watchdog marks no thread as the current one. */
		if (current < 0)
			read_frame(failure->last, lines[i]);
	}
	return failure;
}

static gboolean is_pytest_source(const char *line)
{
	return g_str_has_prefix(line, ">   ");
}

char *failure_source_line(const char *log)
{
	g_auto(GStrv) lines = split_lines(log);
	int marked = find_last(lines, is_pytest_source);
	int frame = find_last(lines, is_frame);

	if (marked >= 0)
		return g_strstrip(g_strdup(lines[marked] + 1));
	if (frame >= 0 && lines[frame + 1] && g_str_has_prefix(lines[frame + 1], "    "))
		return g_strstrip(g_strdup(lines[frame + 1]));
	return NULL;
}
