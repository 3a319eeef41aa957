#include "workflow/doctor.h"

#include "base/deferred.h"
#include "base/installation.h"
#include "base/process/network.h"
#include "base/process/process.h"
#include "capture/layout.h"
#include "executors/remote/remote.h"
#include "model/manifest_pins.h"
#include "run/files/paths.h"
#include "run/job.h"
#include "tools/mamba.h"
#include "tools/tools.h"
#include "tools/uv.h"
#include "workflow/case/corpus.h"

#include <sys/statvfs.h>
#include <unistd.h>

/* A bisection of TensorFlow fills about this much. */
#define ENOUGH_ROOM G_GUINT64_CONSTANT(10000000000)

typedef enum {
	HEALTH_OK,
	HEALTH_WARNING,
	HEALTH_MISSING,
} Health;

typedef struct {
	const Context *context;
	json_t *checks;
	gboolean ready;
} Doctor;

/* Tells whether all is well with it. */
static gboolean conclude(Doctor *doctor, const char *name, Health health, const char *detail,
			 const char *remedy)
{
	static const char *const words[] = { "ok", "warning", "missing" };

	json_array_append_new(doctor->checks, json_pack("{s:s, s:s, s:o, s:s?}", "name", name,
							"status", words[health], "detail",
							json_text(detail), "remedy", remedy));
	doctor->ready &= health != HEALTH_MISSING;
	return health == HEALTH_OK;
}

static gboolean check_python(Doctor *doctor)
{
	g_autofree char *version = layout_version_on_path(doctor->context);

	if (version)
		return conclude(doctor, "python", HEALTH_OK, version, NULL);
	return conclude(doctor, "python", HEALTH_MISSING, "there is no python3 on PATH",
			"Install one: on Debian or Ubuntu, `apt-get install python3 python3-pip`.");
}

static void check_libraries(Doctor *doctor)
{
	g_autoptr(GError) error = NULL;

	for (Library library = 0; library < LIBRARY_COUNT; library++) {
		if (deferred_load(library, &error))
			continue;
		conclude(doctor, "libraries", HEALTH_MISSING, error->message,
			 "Install it, or name its folder in LD_LIBRARY_PATH.");
		return;
	}
	conclude(doctor, "libraries", HEALTH_OK, "libarchive, libcurl and libgit2", NULL);
}

static gboolean has_pip(const Context *context)
{
	const ProcessSpec spec = {
		.argv = (const char *[]){ "python3", "-m", "pip", "--version", NULL },
		.timeout = 60,
	};
	g_autoptr(ProcessResult) result = process_run(context, &spec, NULL);

	return result && result->exit_status == 0;
}

static gboolean check_uv(Doctor *doctor)
{
	g_autoptr(GError) error = NULL;
	g_autofree char *program = NULL;

	if (!uv_find(doctor->context, &program, &error))
		return conclude(doctor, "uv", HEALTH_MISSING, error->message,
				"Without LASTGOOD_UV, the uv on PATH is used.");
	if (program)
		return conclude(doctor, "uv", HEALTH_OK, program, NULL);
	if (has_pip(doctor->context))
		return conclude(doctor, "uv", HEALTH_WARNING,
				"none is " OLDEST_UV
				" or later, so pip will fetch one into the cache",
				"To avoid that download, run `pip install --upgrade uv`.");
	return conclude(
		doctor, "uv", HEALTH_MISSING,
		"none is " OLDEST_UV " or later, and there is no pip to fetch one",
		"Put uv on PATH, or on Debian or Ubuntu run `apt-get install python3-pip`.");
}

static gboolean check_cache(Doctor *doctor)
{
	const char *cache = doctor->context->cache_dir;
	g_autofree char *existing = path_nearest_existing(cache);
	struct statvfs disk;

	if (!g_file_test(existing, G_FILE_TEST_IS_DIR) || access(existing, W_OK | X_OK) != 0 ||
	    statvfs(existing, &disk) != 0) {
		g_autofree char *problem = g_strconcat("cannot write to ", cache, NULL);

		return conclude(doctor, "cache", HEALTH_MISSING, problem,
				"Set LASTGOOD_CACHE to a folder of your own.");
	}

	guint64 room = (guint64)disk.f_bavail * disk.f_frsize;
	g_autofree char *detail =
		g_strdup_printf("%s, with %.1f GB free", cache, (double)room / 1e9);

	if (room >= ENOUGH_ROOM)
		conclude(doctor, "cache", HEALTH_OK, detail, NULL);
	else
		conclude(doctor, "cache", HEALTH_WARNING, detail,
			 "ML packages can need 10 GB. Set LASTGOOD_CACHE to a larger disk.");
	return TRUE;
}

static void check_index(Doctor *doctor, const IndexOptions *index)
{
	g_autoptr(Tools) tools = tools_new(doctor->context, index);
	g_autoptr(GError) error = NULL;

	context_report(doctor->context, PROGRESS_ACTIVITY, "asking the index");

	g_autofree char *indexes = tools_probe_index(tools, &error);

	if (indexes)
		conclude(doctor, "index", HEALTH_OK, indexes, NULL);
	else
		conclude(doctor, "index", HEALTH_MISSING, error->message,
			 "Check the network and your pip and uv settings, or pass --index-url.");
}

static void check_micromamba(Doctor *doctor)
{
	g_autofree char *program = mamba_locate();

	if (program)
		conclude(doctor, "micromamba", HEALTH_OK, program, NULL);
	else
		conclude(doctor, "micromamba", HEALTH_WARNING,
			 "not on PATH, so conda environments cannot be built",
			 "Get it from conda-forge: `conda install -c conda-forge micromamba`.");
}

static void check_isolation(Doctor *doctor)
{
	const ProcessSpec spec = {
		.argv = (const char *[]){ "/bin/sh", "-c", ":", NULL },
		.timeout = 60,
		.private_network = !network_is_isolated(),
	};
	g_autoptr(GError) error = NULL;
	g_autoptr(ProcessResult) result = process_run(doctor->context, &spec, &error);

	if (result)
		conclude(doctor, "isolation", HEALTH_OK, "a target can have a private network",
			 NULL);
	else
		conclude(doctor, "isolation", HEALTH_WARNING, error->message,
			 "Some targets need a private network. Allow user namespaces, or pass "
			 "--no-isolation.");
}

static void check_slurm(Doctor *doctor)
{
	g_autofree char *program = g_find_program_in_path("sbatch");

	if (program)
		conclude(doctor, "slurm", HEALTH_OK, program, NULL);
	else
		conclude(doctor, "slurm", HEALTH_WARNING, "sbatch is not on PATH",
			 "Only --executor slurm needs it; use that on a cluster's login node.");
}

static void check_corpus(Doctor *doctor)
{
	g_autoptr(GError) error = NULL;
	g_autoptr(GPtrArray) cases = corpus_list_shipped(&error);
	g_autofree char *folder = installation_path(CORPUS_FOLDER);
	g_autofree char *detail = cases ? g_strdup_printf("%u in %s", cases->len, folder) : NULL;

	if (cases)
		conclude(doctor, "cases", HEALTH_OK, detail, NULL);
	else
		conclude(doctor, "cases", HEALTH_WARNING, error->message,
			 "Without the shipped cases, `lastgood check` knows only your own.");
}

static void check_accelerator(Doctor *doctor)
{
	g_autoptr(Host) host = job_measure_host();
	g_autoptr(GPtrArray) facts = manifest_packages_of(host->layers, KIND_ACCELERATOR);
	g_autoptr(GString) detail = g_string_new(NULL);

	for (guint i = 0; i < facts->len; i++) {
		const Package *fact = facts->pdata[i];

		g_string_append_printf(detail, "%s%s %s", i ? ", " : "", fact->name, fact->version);
	}
	if (facts->len > 0)
		conclude(doctor, "accelerator", HEALTH_OK, detail->str, NULL);
	else
		conclude(doctor, "accelerator", HEALTH_WARNING, "none was found",
			 "The target `tpu` needs one. A pod must ask for google.com/tpu.");
}

/* What every machine that builds and runs needs. */
static void check_basics(Doctor *doctor, const IndexOptions *index)
{
	gboolean can_ask_index = check_python(doctor);

	can_ask_index &= check_uv(doctor);
	can_ask_index &= check_cache(doctor);
	if (can_ask_index)
		check_index(doctor, index);
	else
		conclude(doctor, "index", HEALTH_WARNING, "not asked",
			 "Checking the index needs Python, uv and the cache, so fix those first.");
	check_libraries(doctor);
	check_micromamba(doctor);
	check_isolation(doctor);
}

static json_t *sum_up(const Doctor *doctor, GError **error)
{
	if (!context_check(doctor->context, error))
		return NULL;
	return json_pack("{s:i, s:b, s:O}", "schema", 1, "ready", doctor->ready, "checks",
			 doctor->checks);
}

json_t *doctor_examine(const Context *context, const IndexOptions *index, GError **error)
{
	g_autoptr(json_t) checks = json_array();
	Doctor doctor = { context, checks, TRUE };

	check_basics(&doctor, index);
	check_slurm(&doctor);
	check_corpus(&doctor);
	return sum_up(&doctor, error);
}

json_t *doctor_examine_worker(const Context *context, const IndexOptions *index, GError **error)
{
	g_autoptr(json_t) checks = json_array();
	Doctor doctor = { context, checks, TRUE };

	conclude(&doctor, "machine", HEALTH_OK, g_get_host_name(), NULL);
	check_basics(&doctor, index);
	check_accelerator(&doctor);
	return sum_up(&doctor, error);
}

json_t *doctor_examine_remotes(const Context *context, const char *const *commands,
			       const IndexOptions *index, GError **error)
{
	g_autoptr(json_t) checks = json_array();
	Doctor doctor = { context, checks, TRUE };

	for (; *commands; commands++) {
		const RemoteOptions options = { .commands = (const char *[]){ *commands, NULL } };
		g_autoptr(Remote) remote = remote_new(context, &options);
		g_autoptr(GError) failure = NULL;
		g_autoptr(json_t) findings = remote_ask(
			remote, json_pack("{s:s}", "type", "doctor"), NULL, index, &failure);

		if (!findings)
			conclude(&doctor, "machine", HEALTH_MISSING, failure->message,
				 "Followed by `sh`, the --remote command must start a shell on "
				 "that machine, without a terminal (no -t).");
		json_array_extend(checks, json_object_get(findings, "checks"));
		doctor.ready &= json_is_true(json_object_get(findings, "ready"));
	}
	return sum_up(&doctor, error);
}
