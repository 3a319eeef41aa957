#include "formats/environments/pastes/install_log.h"

#include "formats/environments/pastes/line_rules.h"
#include "formats/environments/pastes/log_environments.h"
#include "formats/environments/pastes/log_lists.h"
#include "formats/environments/pastes/pip_install.h"
#include "formats/environments/rows.h"
#include "model/version.h"

#define PIP_INSTALLED "^Successfully installed (.*-\\d.*)"
#define PIP_SATISFIED "^Requirement already (?:satisfied|up-to-date)[^:]{0,30}: "
#define UV_CHANGED "^(?:Installed (\\d++)|Uninstalled \\d++) packages? in \\d"
#define PIP_FAILED                                                                            \
	"^ERROR: (?:No matching distribution|ResolutionImpossible|Could not build wheels|"    \
	"Could not install packages|(?:ERROR: )?Failed to build|Command errored out)|"        \
	"^error: "                                                                            \
	"(?:metadata-generation-failed|legacy-install-failure|failed-wheel-build|subprocess-" \
	"exited-with-error)"
#define UV_FAILED \
	"^(?:\u00d7|error:) (?:No solution found|Failed to (?:build|download|prepare|install))"
#define CI_LOG "^(?:##\\[group\\]|Running with gitlab-runner )"
#define GEMS "^\\d++ gems? installed"

#define OTHER_INSTALLER                                                                            \
	"^(?:Installing dependencies from (?:lock file|Pipfile\\.lock)|Synchronizing working set " \
	"with)"
#define TEST_RUNNER \
	"^(?:[^ :]++: install_(?:package_)?deps> |\\S++ installdeps: |nox > .*?pip install)"

typedef struct {
	Reading *reading;
	char **lines;
	LogEnvironments *environments;
	LogLists *lists;
	PipInstall *pip;
	gboolean has_gems;     /* Ruby's gem also says "Successfully installed" */
	size_t request_indent; /* of pip's latest request */
	gboolean in_build;     /* where deeper lines are of another pip, which installs the build's
				  tools */
	gboolean has_conda;
	gboolean has_freeze; /* the command was shown; GitHub prints much between it and its output
			      */
	guint failure;       /* the line of one that no install has followed, or 0 */
	guint64 most_by_uv;  /* the number of packages in its largest install without a list */
	guint line_of_most;
	GRegex *packages_folder;
} Log;

static size_t indent_of(const Log *log)
{
	return strspn(log->lines[log->reading->line - 1], " ");
}

static gboolean enter_python(const LineMatch *line)
{
	Log *log = line->state;

	log_environments_enter(log->environments, line->groups[0]);
	return TRUE;
}

static gboolean enter_wheel_python(const LineMatch *line)
{
	Log *log = line->state;
	g_autofree char *python = g_strconcat(line->groups[0], ".", line->groups[1], NULL);

	log_environments_enter(log->environments, python);
	return TRUE;
}

static gboolean mention_python(const LineMatch *line)
{
	const Log *log = line->state;

	g_ptr_array_add(log->environments->mentions, g_strdup(line->groups[0]));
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
				      "'%s' is not NAME-VERSION; paste the whole line", word);

	g_autofree char *name = g_strndup(word, (gsize)(dash - word));
	g_autofree char *normal = name_normalise(name);

	g_hash_table_remove(announced, normal);
	log_environments_install(log->environments, name, dash + 1,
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
				      "this line lacks %u of the packages that pip collected; "
				      "paste the whole line, without line breaks",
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
		log_environments_enter(log->environments, python);
	log_environments_find(log->environments, line->groups[0], line->groups[2],
			      is_installed ? NULL : ".");
	return TRUE;
}

static gboolean take_uninstalled(const LineMatch *line)
{
	Log *log = line->state;

	log_environments_uninstall(log->environments, line->groups[0], line->groups[1]);
	return TRUE;
}

static gboolean read_uv_list(const LineMatch *line)
{
	Log *log = line->state;
	guint heading = log->reading->line;
	guint64 count = g_ascii_strtoull(line->groups[0], NULL, 10);
	UvList list = log_lists_read_uv(log->lists);

	if (list == UV_LIST_READ)
		log->failure = 0;
	if (list == UV_LIST_ABSENT && count > log->most_by_uv) {
		log->most_by_uv = count;
		log->line_of_most = heading;
	}
	return TRUE;
}

static gboolean read_table(const LineMatch *line)
{
	log_lists_read_table(((Log *)line->state)->lists);
	return TRUE;
}

static gboolean start_freeze(const LineMatch *line)
{
	((Log *)line->state)->has_freeze = TRUE;
	return TRUE;
}

static gboolean take_frozen(const LineMatch *line)
{
	const Log *log = line->state;

	if (log->has_freeze)
		log_environments_find(log->environments, line->groups[0], line->groups[1], NULL);
	return TRUE;
}

static gboolean take_frozen_url(const LineMatch *line)
{
	const Log *log = line->state;

	if (log->has_freeze)
		log_environments_find_url(log->environments, line->groups[0], line->groups[1]);
	return TRUE;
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
			      "Poetry, Pipenv or PDM installs packages here, and lastgood reads "
			      "only the logs of pip and uv; pass the lock file instead");
}

static gboolean refuse_test_runner(const LineMatch *line)
{
	return reading_refuse(((Log *)line->state)->reading, line->error,
			      "tox or nox installs packages here into its own virtual environment; "
			      "pass the `pip freeze` of that environment instead");
}

static gboolean note_conda(const LineMatch *line)
{
	Log *log = line->state;

	if (!log->has_conda)
		reading_note(log->reading, "left out the packages that conda installs here; to "
					   "include them, pass the output of `conda list`");
	log->has_conda = TRUE;
	return TRUE;
}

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
	{ "\\bpip[\\d.]*+ freeze(?: --\\S++)*+$", start_freeze },
	{ "^" LINE_NAME "==" LINE_VERSION "$", take_frozen },
	{ "^" LINE_NAME " @ ((?:git\\+\\w++|https?)://\\S++)$", take_frozen_url },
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
	{ TEST_RUNNER, refuse_test_runner },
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
					     "|" UV_FAILED "|" CI_LOG);
}

static Log log_new(Reading *reading, char **lines)
{
	LogEnvironments *environments = log_environments_new(reading);

	return (Log){
		.reading = reading,
		.lines = lines,
		.environments = environments,
		.lists = log_lists_new(lines, environments),
		.pip = pip_install_new(),
		.has_gems = any_line(lines, GEMS),
		.packages_folder = rows_regex("(?:python(\\d\\.\\d++)t?/)?(?:site|dist)-packages"),
	};
}

static void log_clear(Log *log)
{
	log_lists_free(log->lists);
	log_environments_free(log->environments);
	pip_install_free(log->pip);
	g_regex_unref(log->packages_folder);
}
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Log, log_clear)

static gboolean has_only_installers(const Glimpse *glimpse)
{
	static const char *const installers[] = { "pip", "setuptools", "uv", "wheel" };
	guint count = 0;

	for (size_t i = 0; i < G_N_ELEMENTS(installers); i++)
		count += g_hash_table_contains(glimpse->packages, installers[i]) ? 1 : 0;
	return count > 0 && count == g_hash_table_size(glimpse->packages);
}

/*
 * The main install may have printed nothing. The few packages in the log must then not pass for the
 * environment.
 */
static gboolean check_is_shown(const Log *log, const Glimpse *glimpse, GError **error)
{
	if (log->most_by_uv > g_hash_table_size(glimpse->packages)) {
		log->reading->line = log->line_of_most;
		return reading_refuse(log->reading, error,
				      "uv does not name these packages (`uv run` never does); pass "
				      "uv.lock, or a log of `uv sync`");
	}
	if (has_only_installers(glimpse))
		return reading_refuse(log->reading, error,
				      "this log names only installers such as pip (`pip install "
				      "-q` hides the rest); pass a log that includes `pip list`");
	return TRUE;
}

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
			       "this install failed, so the log does not show its versions; pass "
			       "the log's date with --with instead");
		return NULL;
	}

	g_autoptr(Glimpse) glimpse = log_environments_choose(log.environments);

	return check_is_shown(&log, glimpse, error) ? g_steal_pointer(&glimpse) : NULL;
}
