#include "formats/environments/pastes/install_log.h"

#include "formats/environments/pastes/line_rules.h"
#include "formats/environments/pastes/log_environments.h"
#include "formats/environments/pastes/pip_install.h"
#include "formats/environments/rows.h"
#include "model/version.h"

#define PIP_INSTALLED "^Successfully installed (.*-\\d.*)"
#define PIP_SATISFIED "^Requirement already (?:satisfied|up-to-date)[^:]{0,30}: "
#define UV_CHANGED "^(?:Installed|Uninstalled) \\d++ packages? in \\d"
#define PIP_FAILED                                                                            \
	"^ERROR: (?:No matching distribution|ResolutionImpossible|Could not build wheels|"    \
	"Could not install packages|(?:ERROR: )?Failed to build|Command errored out)|"        \
	"^error: "                                                                            \
	"(?:metadata-generation-failed|legacy-install-failure|failed-wheel-build|subprocess-" \
	"exited-with-error)"
#define UV_FAILED \
	"^(?:\u00d7|error:) (?:No solution found|Failed to (?:build|download|prepare|install))"
#define GEMS "^\\d++ gems? installed"

#define OTHER_INSTALLER                                                                            \
	"^(?:Installing dependencies from (?:lock file|Pipfile\\.lock)|Synchronizing working set " \
	"with)"
#define UV_ENTRY "^([-+~]) " LINE_NAME "==" LINE_VERSION "(?: \\(from (\\S+)\\))?$"

typedef struct {
	Reading *reading;
	char **lines;
	LogEnvironments environments;
	PipInstall *pip;
	gboolean has_gems;     /* Ruby's gem also says "Successfully installed" */
	size_t request_indent; /* of pip's latest request */
	gboolean in_build;     /* where deeper lines are of another pip, which installs the build's
				  tools */
	gboolean has_conda;
	guint failure; /* the line of one that no install has followed, or 0 */
	GRegex *packages_folder;
	GRegex *uv_list;
	LineRules *uv_entries;
	GRegex *table;
	LineRules *table_rows;
} Log;

static size_t indent_of(const Log *log)
{
	return strspn(log->lines[log->reading->line - 1], " ");
}

static gboolean enter_python(const LineMatch *line)
{
	Log *log = line->state;

	log_environments_enter(&log->environments, line->groups[0]);
	return TRUE;
}

static gboolean enter_wheel_python(const LineMatch *line)
{
	Log *log = line->state;
	g_autofree char *python = g_strconcat(line->groups[0], ".", line->groups[1], NULL);

	log_environments_enter(&log->environments, python);
	return TRUE;
}

static gboolean mention_python(const LineMatch *line)
{
	const Log *log = line->state;

	g_ptr_array_add(log->environments.mentions, g_strdup(line->groups[0]));
	return TRUE;
}

static gboolean take_request(const LineMatch *line)
{
	Log *log = line->state;

	log->request_indent = indent_of(log);
	pip_install_request(log->pip, line->groups[0]);
	return TRUE;
}

static gboolean take_commit(const LineMatch *line)
{
	pip_install_resolve(((Log *)line->state)->pip, line->groups[0], line->groups[1]);
	return TRUE;
}

static gboolean start_build(const LineMatch *line)
{
	Log *log = line->state;

	log->in_build = indent_of(log) > log->request_indent;
	return TRUE;
}

static gboolean take_built(const LineMatch *line)
{
	pip_install_build(((Log *)line->state)->pip, line->groups[0]);
	return TRUE;
}

static gboolean take_announced(const LineMatch *line)
{
	pip_install_announce(((Log *)line->state)->pip, line->groups[0]);
	return TRUE;
}

/* "NAME-VERSION". pip writes the name alone where it cannot find what it installed. */
static gboolean install_word(Log *log, const char *word, GError **error)
{
	GHashTable *announced = pip_install_announced(log->pip);
	const char *dash = strrchr(word, '-');
	g_autofree char *whole = name_normalise(word);

	if (g_hash_table_remove(announced, whole)) {
		reading_note(log->reading, "left out %s, which has no version here", word);
		return TRUE;
	}
	if (!dash || !g_ascii_isdigit(dash[1]))
		return reading_refuse(log->reading, error,
				      "'%s' is not NAME-VERSION; paste the line whole", word);

	g_autofree char *name = g_strndup(word, (gsize)(dash - word));
	g_autofree char *normal = name_normalise(name);

	g_hash_table_remove(announced, normal);
	log_environments_install(&log->environments, name, dash + 1,
				 pip_install_location(log->pip, normal));
	return TRUE;
}

static gboolean take_installed(const LineMatch *line)
{
	Log *log = line->state;
	GHashTable *announced = pip_install_announced(log->pip);
	g_auto(GStrv) words = g_strsplit(line->groups[0], " ", -1);

	if (log->has_gems && g_hash_table_size(announced) == 0)
		return TRUE;
	for (char **word = words; *word; word++) {
		if (**word && !install_word(log, *word, line->error))
			return FALSE;
	}
	if (g_hash_table_size(announced) > 0)
		return reading_refuse(log->reading, line->error,
				      "this lacks %u of the packages that pip collected; paste the "
				      "line whole, and as one line",
				      g_hash_table_size(announced));
	pip_install_free(log->pip);
	log->pip = pip_install_new();
	log->failure = 0;
	return TRUE;
}

static gboolean take_satisfied(const LineMatch *line)
{
	Log *log = line->state;
	g_autoptr(GMatchInfo) match = NULL;
	gboolean is_installed = g_regex_match(log->packages_folder, line->groups[1], 0, &match);
	g_autofree char *python = is_installed ? g_match_info_fetch(match, 1) : NULL;

	if (python && *python)
		log_environments_enter(&log->environments, python);
	log_environments_find(&log->environments, line->groups[0], line->groups[2],
			      is_installed ? NULL : ".");
	return TRUE;
}

static gboolean take_uninstalled(const LineMatch *line)
{
	Log *log = line->state;

	log_environments_uninstall(&log->environments, line->groups[0], line->groups[1]);
	return TRUE;
}

static gboolean take_uv_entry(const LineMatch *line)
{
	Log *log = line->state;
	char *const *groups = line->groups;

	if (*groups[0] == '-')
		log_environments_uninstall(&log->environments, groups[1], groups[2]);
	else
		log_environments_install(&log->environments, groups[1], groups[2],
					 *groups[3] ? groups[3] : NULL);
	log->failure = 0;
	return TRUE;
}

static gboolean take_table_row(const LineMatch *line)
{
	Log *log = line->state;
	char *const *groups = line->groups;
	gboolean is_checkout = *groups[2] && !strstr(groups[2], "-packages");

	log_environments_find(&log->environments, groups[0], groups[1], is_checkout ? "." : NULL);
	return TRUE;
}

/* The number of the last of the lines after this one that are blank or match. */
static guint find_end(const Log *log, const GRegex *member)
{
	guint end = log->reading->line;

	while (log->lines[end] && (!*log->lines[end] || line_matches(member, log->lines[end])))
		end++;
	return end;
}

static gboolean read_until(Log *log, guint end, const LineRules *rules, GError **error)
{
	while (log->reading->line < end) {
		if (!line_rules_apply(rules, log->lines[log->reading->line++], log, error))
			return FALSE;
	}
	return TRUE;
}

static gboolean read_uv_list(const LineMatch *line)
{
	Log *log = line->state;
	guint end = find_end(log, log->uv_list);
	const char *next = log->lines[end];

	/* `uv tool install` has an environment of its own. */
	if (next && strstr(next, "Installed ") && strstr(next, " executable"))
		return TRUE;
	return read_until(log, end, log->uv_entries, line->error);
}

static gboolean read_table(const LineMatch *line)
{
	Log *log = line->state;

	return read_until(log, find_end(log, log->table), log->table_rows, line->error);
}

static gboolean take_failure(const LineMatch *line)
{
	Log *log = line->state;

	if (!log->failure)
		log->failure = log->reading->line;
	pip_install_announce(log->pip, "");
	return TRUE;
}

static gboolean refuse_installer(const LineMatch *line)
{
	return reading_refuse(((Log *)line->state)->reading, line->error,
			      "Poetry, Pipenv or PDM installs here, and only pip's and uv's lines "
			      "are read; give the lock");
}

static gboolean note_conda(const LineMatch *line)
{
	Log *log = line->state;

	if (!log->has_conda)
		reading_note(log->reading,
			     "left out what conda installs here; `conda list` tells it");
	log->has_conda = TRUE;
	return TRUE;
}

static const LineRule uv_entries[] = { { UV_ENTRY, take_uv_entry }, { 0 } };

static const LineRule table_rows[] = {
	{ "^" LINE_NAME " ++" LINE_VERSION "(?: ++\\d\\w*+)?(?: ++(\\S*[/\\\\].*))?$",
	  take_table_row },
	{ 0 },
};

static const LineRule rules[] = {
	/* pip */
	{ "^(?:Collecting|Obtaining|Processing) (?!triggers for)(\\S.*)", take_request },
	{ "^Resolved (\\S++) to commit ([0-9a-f]++)$", take_commit },
	{ "^(?:Installing (?:build|backend) dependencies|Running command .*?(?:build|backend) "
	  "dependencies)",
	  start_build },
	{ "^(?:Successfully built|Running setup\\.py (?:develop|install) for) ([\\w. -]*\\w)",
	  take_built },
	{ "^Installing collected packages: (.*)", take_announced },
	{ PIP_INSTALLED, take_installed },
	{ PIP_SATISFIED LINE_NAME ".*? in (.*) \\(" LINE_VERSION "\\)$", take_satisfied },
	{ "^Successfully uninstalled (\\S+)-" LINE_VERSION "$", take_uninstalled },
	{ "^Package ++Version\\b", read_table },
	{ PIP_FAILED, take_failure },
	/* uv */
	{ UV_CHANGED "|^Creating virtual environment with seed", read_uv_list },
	{ UV_FAILED, take_failure },
	/* The Python of an install */
	{ "^Using C?Python " LINE_PYTHON_VERSION "(?:$| interpreter| environment)", enter_python },
	{ "^(?:Downloading|Using cached) \\S*?-cp(\\d)(\\d++)-cp\\d", enter_wheel_python },
	/* A Python that may be another program's */
	{ "^(?:Successfully set ?up CPython \\(|pythonLocation: \\S*?/Python/|platform \\w++ -- "
	  "Python |"
	  "(?:# *)?Python(?: version)?:? (?=[\\d.]++$)|pip \\S++ from .* \\(python "
	  ")" LINE_PYTHON_VERSION,
	  mention_python },
	{ "^(?:Using docker |#\\d++ \\[.*?\\] FROM |Step \\S++ : FROM )(?:.*?[ "
	  "/])?python:" LINE_PYTHON_VERSION,
	  mention_python },
	/* Other installers */
	{ OTHER_INSTALLER, refuse_installer },
	{ "^(?:Executing transaction|Transaction finished)", note_conda },
	{ 0 },
};

static gboolean any_line(char **lines, const char *pattern)
{
	g_autoptr(GRegex) regex = rows_regex(pattern);

	while (*lines && !line_matches(regex, *lines))
		lines++;
	return *lines != NULL;
}

gboolean install_log_recognise(char **lines)
{
	return any_line(lines, PIP_INSTALLED "|" PIP_SATISFIED "|" UV_CHANGED "|" PIP_FAILED
					     "|" UV_FAILED);
}

static Log log_new(Reading *reading, char **lines)
{
	return (Log){
		.reading = reading,
		.lines = lines,
		.environments = log_environments_new(reading),
		.pip = pip_install_new(),
		.has_gems = any_line(lines, GEMS),
		.packages_folder = rows_regex("(?:python(\\d\\.\\d++)t?/)?(?:site|dist)-packages"),
		.uv_list = rows_regex(
			"^(?:[-+~] \\S++(?:$| \\(from | @ )|Bytecode compiled|warning:)"),
		.uv_entries = line_rules_new(uv_entries),
		.table = rows_regex(
			"^(?:[- ]++$|\\S++ ++\\d\\S*+(?:$| ++(?:\\d\\w*+$|/|\\w:\\\\)))"),
		.table_rows = line_rules_new(table_rows),
	};
}

static void log_clear(Log *log)
{
	log_environments_clear(&log->environments);
	pip_install_free(log->pip);
	g_regex_unref(log->packages_folder);
	g_regex_unref(log->uv_list);
	line_rules_free(log->uv_entries);
	g_regex_unref(log->table);
	line_rules_free(log->table_rows);
}
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Log, log_clear)

Glimpse *install_log_read(Reading *reading, char **lines, GError **error)
{
	g_auto(Log) log = log_new(reading, lines);
	g_autoptr(LineRules) compiled = line_rules_new(rules);

	for (reading->line = 0; lines[reading->line];) {
		const char *line = lines[reading->line++];

		if (*line && indent_of(&log) <= log.request_indent)
			log.in_build = FALSE;
		if (!log.in_build && !line_rules_apply(compiled, line, &log, error))
			return NULL;
	}
	reading->line = log.failure;
	if (log.failure) {
		reading_refuse(reading, error,
			       "this install failed, so the log does not tell its versions; give "
			       "the log's date and --with");
		return NULL;
	}
	return log_environments_choose(&log.environments);
}
