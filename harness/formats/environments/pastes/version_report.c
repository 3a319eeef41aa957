#include "formats/environments/pastes/version_report.h"

#include "formats/environments/conda_entry.h"
#include "formats/environments/pastes/line_rules.h"
#include "formats/environments/pastes/report_names.h"
#include "formats/environments/pypi_package.h"
#include "formats/environments/rows.h"
#include "model/label.h"
#include "model/version.h"

typedef struct {
	Reading *reading;
	Glimpse *glimpse;
	gboolean is_repeat; /* a block of this kind was read before */
	gboolean skips_conda;
} Report;

static gboolean refuse_second(const Report *report, const char *name, const char *earlier,
			      const char *version, GError **error)
{
	return reading_refuse(
		report->reading, error,
		"%s is %s here and %s elsewhere in this paste; keep the report of one environment",
		name, version, earlier);
}

static gboolean take_python(const LineMatch *line)
{
	const Report *report = line->state;
	const char *version = line->groups[0];

	if (!glimpse_may_have_python(report->glimpse, version))
		return refuse_second(report, "Python", report->glimpse->python, version,
				     line->error);
	glimpse_set_python(report->glimpse, version);
	return TRUE;
}

/*
 * The version that was imported comes first, and wins. If an installer's list has the same release
 * later, its spelling is taken.
 */
static gboolean put(const Report *report, const char *name, const char *version, GError **error)
{
	g_autoptr(Package) package = pypi_package_new(name, version);
	const Package *earlier = g_hash_table_lookup(report->glimpse->packages, package->name);

	/* The labels may differ: torch 2.9.0 calls itself 2.9.0+cu128. */
	if (!earlier || labels_compare_without(earlier->version, version) == 0)
		glimpse_put(report->glimpse, g_steal_pointer(&package));
	else if (report->is_repeat)
		return refuse_second(report, package->name, earlier->version, version, error);
	else
		reading_note(report->reading, "%s is listed as %s and as %s; the first is taken",
			     package->name, earlier->version, version);
	return TRUE;
}

static gboolean take_distribution(const LineMatch *line)
{
	return put(line->state, line->groups[0], line->groups[1], line->error);
}

static gboolean take_library(const LineMatch *line)
{
	const Report *report = line->state;
	g_autofree char *name = report_name_to_distribution(line->groups[0]);

	if (!name)
		reading_note(report->reading, "skipped '%s', which is not known as a package",
			     line->groups[0]);
	return !name || put(report, name, line->groups[1], line->error);
}

static gboolean take_conda(const LineMatch *line)
{
	const Report *report = line->state;
	char *const *text = line->groups;
	/* conda leaves the column empty for its own channel. */
	const CondaEntry entry = { text[0], text[1], text[2], *text[3] ? text[3] : "defaults",
				   NULL };

	if (report->skips_conda)
		return TRUE;
	if (conda_entry_is_from_pip(&entry))
		return put(report, entry.name, entry.version, line->error);
	return conda_entry_add(report->reading, &entry, line->error);
}

/* In a venv, torch still lists the conda environment whose `conda` it finds. */
static gboolean check_conda_python(const LineMatch *line)
{
	Report *report = line->state;
	g_autofree char *version = g_strconcat("3.", line->groups[0], NULL);

	if (report->skips_conda || glimpse_may_have_python(report->glimpse, version))
		return TRUE;
	reading_note(report->reading, "left out conda's packages, which are for Python %s, not %s",
		     version, report->glimpse->python);
	report->skips_conda = TRUE;
	return TRUE;
}

static gboolean take_driver(const LineMatch *line)
{
	const Report *report = line->state;

	return reading_add(report->reading,
			   package_new(KIND_ACCELERATOR, "nvidia-driver", line->groups[0]),
			   line->error);
}

#define BULLET "^(?:[-*+] +)?"
#define PANDAS_FACT \
	"(?:python-bits|OS|OS-release|Version|machine|processor|byteorder|LC_ALL|LANG|LOCALE) *:"
#define TORCH_ROW "^\\[(?:pip3?|conda)\\] "

/* As jax.print_environment_info() and pandas.show_versions() write them. */
static const LineRule short_keys[] = {
	{ "^python *: *" LINE_PYTHON_VERSION, take_python },
	{ "^" PANDAS_FACT, NULL },
	{ "^" LINE_NAME " *: *" LINE_VERSION, take_library },
	{ 0 },
};

/* As `transformers env` and the head of torch.utils.collect_env write them. */
static const LineRule long_keys[] = {
	{ BULLET "Python version *: *" LINE_PYTHON_VERSION, take_python },
	{ "^Nvidia driver version *: *" LINE_VERSION, take_driver },
	{ BULLET "(?:GCC|Clang|CMake|Libc|cuDNN|CUDA|CANN) ", NULL },
	{ BULLET "`?" LINE_NAME "`? version(?: \\([^()]*+\\))? *: *" LINE_VERSION, take_library },
	{ 0 },
};

static const LineRule conda_builds[] = {
	{ "^\\[conda\\] +\\S++ +\\S++ +(?:\\S*_)?py3\\.?(\\d++)", check_conda_python },
	{ 0 },
};

static const LineRule torch_rows[] = {
	{ "^\\[pip3?\\] +" LINE_NAME "(?:===?| +\\(?)" LINE_VERSION, take_distribution },
	{ "^\\[conda\\] +(\\w[\\w.-]*+) +" LINE_VERSION
	  " +([\\w<][\\w.+>]*+)(?: +\\[\\S++)?(?: +([\\w/]\\S*+))?",
	  take_conda },
	{ 0 },
};

static const LineRule nvidia_smi[] = {
	{ "^.*?Driver Version: +" LINE_VERSION, take_driver },
	{ 0 },
};

/* A block is a first line and the members and blank lines after it. Blocks are read in this order.
 */
static const struct block_kind {
	const char *first;
	const char *member;
	const char *mark; /* in the whole block, to tell it from look-alikes; NULL if it proves no
			     report */
	const LineRule *rules;
} kinds[] = {
	{ "^jax *: *\\d",
	  "^(?:jaxlib|numpy|python) *:", "\\n *jaxlib *:.*\\s++numpy *:", short_keys },
	/* xarray and others have the same head, and name themselves first. */
	{ "^python *: *\\d",
	  "^[\\w.-]++ *:", "^.*\\s++(?:" PANDAS_FACT ".*\\s++)++pandas *:", short_keys },
	{ BULLET "`?transformers`? version *:", "^[-*+] |^[^:]{1,80}:",
	  "\\n[ *+-]*+Python version *:", long_keys },
	{ "^PyTorch version *:", "^(?!Versions of relevant|CPU:|PyTorch version|\\[pip)",
	  "\\n *Is debug build", long_keys },
	{ TORCH_ROW, TORCH_ROW, NULL, conda_builds },
	{ TORCH_ROW, TORCH_ROW, "\\d", torch_rows },
	{ "^\\| *NVIDIA-SMI ", "^$", NULL, nvidia_smi },
};

typedef struct {
	guint start, end;
} Block;

static gboolean has_mark(const GRegex *mark, char **lines, Block block)
{
	g_autoptr(GString) text = g_string_new(NULL);

	for (guint i = block.start; i < block.end; i++)
		g_string_append_printf(text, "%s\n", lines[i]);
	return g_regex_match(mark, text->str, 0, NULL);
}

static GArray *find_blocks(const struct block_kind *kind, char **lines)
{
	g_autoptr(GRegex) first = rows_regex(kind->first);
	g_autoptr(GRegex) member = rows_regex(kind->member);
	g_autoptr(GRegex) mark = rows_regex(kind->mark ? kind->mark : "");
	GArray *blocks = g_array_new(FALSE, FALSE, sizeof(Block));

	for (guint i = 0; lines[i];) {
		Block block = { .start = i };

		if (!line_matches(first, lines[i++]))
			continue;
		while (lines[i] && (!*lines[i] || line_matches(member, lines[i])))
			i++;
		block.end = i;
		if (has_mark(mark, lines, block))
			g_array_append_val(blocks, block);
	}
	return blocks;
}

gboolean version_report_recognise(char **lines)
{
	for (size_t i = 0; i < G_N_ELEMENTS(kinds); i++) {
		g_autoptr(GArray) blocks = kinds[i].mark ? find_blocks(&kinds[i], lines) : NULL;

		if (blocks && blocks->len > 0)
			return TRUE;
	}
	return FALSE;
}

static gboolean read_kind(Report *report, const struct block_kind *kind, char **lines,
			  GError **error)
{
	g_autoptr(GArray) blocks = find_blocks(kind, lines);
	g_autoptr(LineRules) rules = line_rules_new(kind->rules);

	for (guint b = 0; b < blocks->len; b++) {
		Block block = g_array_index(blocks, Block, b);

		report->is_repeat = b > 0;
		for (guint i = block.start; i < block.end; i++) {
			report->reading->line = i + 1;
			if (!line_rules_apply(rules, lines[i], report, error))
				return FALSE;
		}
	}
	return TRUE;
}

gboolean version_report_read(Reading *reading, char **lines, Glimpse *glimpse, GError **error)
{
	Report report = { .reading = reading, .glimpse = glimpse };

	for (size_t i = 0; i < G_N_ELEMENTS(kinds); i++) {
		if (!read_kind(&report, &kinds[i], lines, error))
			return FALSE;
	}
	return TRUE;
}
