#include "formats/notebook/install_command.h"

#include "base/redact.h"
#include "formats/environments/archive_name.h"
#include "model/requirement.h"

#define SHELL_WORDS "\\s*+(?:(?:then|do|else)\\s++|[(]\\s*+|{\\s++)*+"
#define WRAPPERS "(?:(?:sudo|time|\\w++=\\S*+)\\s++)*+"
#define PYTHON_MODULE "(?:\\S{0,200}(?:python|sys\\.executable)\\S{0,20}+\\s++-m\\s++)?"
#define FOLDER "(?:\\S{0,200}/)?"
#define PIP "(?:uv\\s++)?pip[\\d.]*+|uv(?=\\s++add)"
#define OTHER "conda|mamba|micromamba|apt|apt-get|add-apt-repository|easy_install"
#define PROGRAM "(?:(" PIP ")|(" OTHER "))(?=\\s|$)"
/* The groups are the shell's words before it, pip, any other installer, and the arguments. */
#define INSTALLER "^(" SHELL_WORDS ")" WRAPPERS PYTHON_MODULE FOLDER PROGRAM "(.*)"

static const char *const index_options[] = {
	"-i", "--index-url", "--extra-index-url", "-f", "--find-links", "--index", NULL,
};

static const char *const file_options[] = {
	"-r", "--requirement", "--requirements", "-c", "--constraint", NULL,
};

static const char *const other_options_with_value[] = {
	"-t",
	"--target",
	"--prefix",
	"--root",
	"--src",
	"--no-binary",
	"--only-binary",
	"--upgrade-strategy",
	"--platform",
	"--abi",
	"--python-version",
	"--implementation",
	"--python",
	"-p",
	"--progress-bar",
	"--root-user-action",
	"--log",
	"--proxy",
	"--retries",
	"--timeout",
	"--cert",
	"--cache-dir",
	"--trusted-host",
	"--default-timeout",
	"-C",
	"--use-feature",
	"--config-settings",
	"--use-deprecated",
	"--prerelease",
	"--report",
	"--global-option",
	"--install-option",
	"--resolution",
	"--exclude-newer",
	"--index-strategy",
	"--torch-backend",
	NULL,
};

struct Installs {
	GPtrArray *requirements;
	GHashTable *positions; /* in that array, by name */
	GPtrArray *notes;
	GRegex *installer;
	size_t cell;
};

Installs *installs_new(GPtrArray *requirements, GPtrArray *notes)
{
	Installs *installs = g_new0(Installs, 1);

	installs->requirements = requirements;
	installs->positions = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
	installs->notes = notes;
	installs->installer = g_regex_new(INSTALLER, G_REGEX_RAW | G_REGEX_DOTALL, 0, NULL);
	return installs;
}

void installs_free(Installs *installs)
{
	g_hash_table_unref(installs->positions);
	g_regex_unref(installs->installer);
	g_free(installs);
}

static void leave_out(Installs *installs, const char *word, const char *value, const char *advice)
{
	g_autofree char *text = g_strjoin(" ", word, value, NULL);
	g_autofree char *public = redact_urls(text);

	g_ptr_array_add(installs->notes, g_strdup_printf("cell %zu: left out '%s'; %s",
							 installs->cell, public, advice));
}

/* NULL for a file, a variable, or a URL that does not tell its package. */
static char *as_requirement(const char *word)
{
	g_autofree char *public = redact_urls(word);
	const char *scheme = g_uri_peek_scheme(public);

	if (strpbrk(public, "${") || strstr(public, "file:"))
		return NULL;
	if (!scheme)
		return g_str_has_suffix(public, ".whl") || g_str_has_suffix(public, ".tar.gz")
			       ? NULL
			       : g_steal_pointer(&public);

	g_autofree char *name = archive_package_name(public);

	return name ? g_strdup_printf("%s @ %s", name, public) : NULL;
}

static void add_requirement(Installs *installs, const char *word)
{
	g_autofree char *text = as_requirement(word);
	g_autoptr(Requirement) requirement = text ? requirement_parse(text, NULL) : NULL;
	void *known;

	if (!requirement) {
		leave_out(installs, word, NULL, "write NAME, NAME==VERSION or 'NAME @ URL'");
	} else if (!g_hash_table_lookup_extended(installs->positions, requirement->name, NULL,
						 &known)) {
		g_hash_table_insert(installs->positions, g_strdup(requirement->name),
				    GUINT_TO_POINTER(installs->requirements->len));
		g_ptr_array_add(installs->requirements, g_steal_pointer(&text));
	} else if (*requirement->specifier || requirement->url || requirement->extras[0]) {
		/* A bare name leaves what is installed already. */
		g_free(installs->requirements->pdata[GPOINTER_TO_UINT(known)]);
		installs->requirements->pdata[GPOINTER_TO_UINT(known)] = g_steal_pointer(&text);
	}
}

/* Gives how many words it took. */
static guint read_option(Installs *installs, char **words)
{
	g_auto(GStrv) parts = g_strsplit(words[0], "=", 2);
	/* In "-qr FILE", only the last letter takes a value. */
	g_autofree char *option = words[0][1] == '-'
					  ? g_strdup(parts[0])
					  : g_strdup_printf("-%c", parts[0][strlen(parts[0]) - 1]);
	const char *value = parts[1] ? parts[1] : words[1];

	if (g_strv_contains(index_options, option))
		leave_out(installs, option, value,
			  "name the index with --index-url or in pip.conf");
	else if (g_strv_contains(file_options, option))
		leave_out(installs, option, value, "the environment must have those packages");
	else if (!g_strv_contains(other_options_with_value, option))
		return 1;
	return parts[1] || !value ? 1 : 2;
}

static void read_pip(Installs *installs, const char *arguments)
{
	g_auto(GStrv) words = NULL;
	gboolean installing = FALSE;

	if (!g_shell_parse_argv(arguments, NULL, &words, NULL)) {
		if (strstr(arguments, "install"))
			leave_out(installs, "pip", arguments, "close its quotes");
		return;
	}
	for (char **word = words; *word;) {
		const char *mark = *word + strspn(*word, "12&");

		if (**word == '-') {
			word += read_option(installs, word);
		} else if (*mark == '>' || *mark == '<') {
			word += !mark[strspn(mark, "<>")] && word[1] ? 2 : 1;
		} else if (installing) {
			add_requirement(installs, *word++);
		} else if (g_str_equal(*word, "install") || g_str_equal(*word, "add")) {
			installing = TRUE;
			word++;
		} else {
			if (g_str_equal(*word, "uninstall") || g_str_equal(*word, "sync"))
				leave_out(installs, "pip", arguments,
					  "a case never changes its environment");
			return;
		}
	}
}

/* Appends the command or its stand-in, and says whether it was an installer. */
static gboolean take_command(Installs *installs, const char *command, GString *rest)
{
	g_autoptr(GMatchInfo) match = NULL;

	if (!g_regex_match(installs->installer, command, 0, &match)) {
		g_string_append(rest, command);
		return FALSE;
	}

	g_autofree char *before = g_match_info_fetch(match, 1);
	g_autofree char *other = g_match_info_fetch(match, 3);
	g_autofree char *arguments = g_strstrip(g_match_info_fetch(match, 4));
	char *closing = strchr(arguments, '(') ? NULL : strchr(arguments, ')'); /* of a subshell */

	g_string_append_printf(rest, "%strue%s", before, closing ? closing : " ");
	if (closing)
		*closing = '\0';
	if (!*other)
		read_pip(installs, arguments);
	else if (g_regex_match_simple("install|remove|purge", arguments, G_REGEX_RAW, 0))
		leave_out(installs, other, arguments, "only pip's packages become requirements");
	return TRUE;
}

/* Up to the next ";", "|", "&&", comment or line end that is not quoted. */
static size_t command_length(const char *text)
{
	char quote = '\0';
	size_t i = 0;

	for (; text[i] && text[i] != '\n'; i++) {
		if (text[i] == '\\' && text[i + 1])
			i++;
		else if (quote && text[i] == quote)
			quote = '\0';
		else if (quote)
			continue;
		else if (text[i] == '"' || text[i] == '\'')
			quote = text[i];
		else if (text[i] == ';' || text[i] == '|' ||
			 (text[i] == '&' && text[i + 1] == '&') ||
			 (text[i] == '#' && (i == 0 || g_ascii_isspace(text[i - 1]))))
			break;
	}
	return i;
}

char *installs_take(Installs *installs, const char *commands, size_t cell)
{
	GString *rest = g_string_new(NULL);
	gboolean has_work = FALSE;

	installs->cell = cell;
	while (*commands) {
		g_autofree char *command = g_strndup(commands, command_length(commands));

		commands += strlen(command);
		if (!take_command(installs, command, rest) && *g_strstrip(command))
			has_work = TRUE;

		size_t between =
			*commands == '#' ? strcspn(commands, "\n") : strspn(commands, ";|&\n");

		g_string_append_len(rest, commands, (gssize)between);
		commands += between;
	}
	return g_string_free(rest, !has_work);
}
