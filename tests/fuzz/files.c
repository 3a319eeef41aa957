/* Other files. One that is read from disk is written below the current folder first. */
#include "fuzz.h"

#include "base/file.h"
#include "capture/image.h"
#include "executors/job_file.h"
#include "formats/archives/bundle_archive.h"
#include "formats/archives/bundle_contents.h"
#include "formats/environments/conda_record.h"
#include "formats/outputs/junit_file.h"
#include "formats/outputs/output_file.h"
#include "formats/records/case_file.h"
#include "formats/records/outcome_json.h"
#include "formats/records/recipe.h"
#include "formats/records/target_file.h"
#include "formats/records/track_file.h"
#include "index/listing.h"
#include "index/pip_config.h"
#include "pool/installed.h"
#include "report/json/bisection_read.h"

#include <sys/mman.h>
#include <unistd.h>

static const Context context = { .cache_dir = "/nonexistent", .cancel_fd = -1 };

/* In place, since an atomic write takes longer than the parser. */
static void put_file(const char *path, const char *text)
{
	g_autofree char *folder = g_path_get_dirname(path);

	g_assert_true(file_make_folder(folder, NULL));
	g_assert_true(
		g_file_set_contents_full(path, text, -1, G_FILE_SET_CONTENTS_NONE, 0600, NULL));
}

static int open_bytes(const char *bytes, size_t size)
{
	int fd = memfd_create("input", MFD_CLOEXEC);

	g_assert_cmpint(pwrite(fd, bytes, size, 0), ==, size);
	return fd;
}

static void case_definition(const char *text)
{
	g_autoptr(GError) error = NULL;

	put_file("case/case.json", text);
	put_file("case/failing.py", "pass");

	g_autoptr(Case) subject = case_read("case", &error);
	fuzz_check(subject, error);
}

static void target_definition(const char *text)
{
	g_autoptr(GError) error = NULL;

	put_file("target/target.json", text);

	g_autoptr(Target) target = target_load("./target", &error);
	fuzz_check(target, error);
}

static void track_definition(const char *text)
{
	g_autoptr(GError) error = NULL;

	put_file(TRACK_FOLDER "/input" TRACK_SUFFIX, text);

	g_autoptr(Track) track = track_read("input", &error);
	fuzz_check(track, error);
}

/* A job for a node, or its result. */
static void job_files(const char *text)
{
	g_autoptr(GError) error = NULL;
	g_auto(JobResult) result = { 0 };

	put_file("job/input.json", text);

	g_autoptr(Job) job = job_file_read("job/input.json", &error);
	fuzz_check(job, error);
	if (job_result_read("job/input.json", &result, NULL))
		fuzz_check(result.outcome, result.failure);
}

static void outcome_file(const char *text)
{
	g_autoptr(GError) error = NULL;
	g_autoptr(json_t) json = json_loads(text, 0, NULL);
	g_autoptr(Outcome) outcome = outcome_from_json(json, &error);

	fuzz_check(outcome, error);
}

static void bisection_file(const char *text)
{
	g_autoptr(GError) error = NULL;
	g_autoptr(Bisection) bisection = bisection_from_text(text, &error);

	fuzz_check(bisection, error);
}

static void conda_record(const char *text)
{
	g_autoptr(json_t) json = json_loads(text, 0, NULL);

	package_unref(conda_record_read(json));
}

static void index_page(const char *text)
{
	g_autoptr(Listing) listing = listing_new("alpha");

	listing_add_page(listing, text, &(Platform){ "x86_64", 35 });
	listing_add_times(listing, text);
}

static void pip_settings(const char *text)
{
	g_autoptr(GHashTable) options =
		g_hash_table_new_full(g_str_hash, g_str_equal, g_free, g_free);

	pip_config_parse(options, text, "global");
}

/* Its two readers must agree on which files a package owns. */
static void installed_record(const char *text)
{
	put_file("site/a-1.dist-info/RECORD", text);

	g_autoptr(GPtrArray) list = installed_list("site");
	Installed *installed = installed_find(list, "a");

	installed_read_files(installed);
	g_assert_cmpint(installed->bytes, >=, 0);
}

static void image(const char *bytes, size_t size)
{
	int fd = open_bytes(bytes, size);
	g_autoptr(GError) error = NULL;
	g_autoptr(Manifest) manifest = capture_image_from(&context, fd, "", &error);

	fuzz_check(manifest, error);
	close(fd);
}

static void bundle(const char *bytes, size_t size)
{
	int fd = open_bytes(bytes, size);
	g_autofree char *path = g_strdup_printf("/proc/self/fd/%d", fd);
	g_autoptr(GError) error = NULL;
	g_autoptr(BundleReader) reader = bundle_reader_open(path, &error);
	gboolean sound = reader && bundle_reader_unpack(reader, &context, NULL, &error);

	g_assert_true(sound == (error == NULL));
	close(fd);
}

static void check_inside(const char *path)
{
	g_autofree char *absolute = path ? g_canonicalize_filename(path, "/bundle") : NULL;

	g_assert_true(!path || path_below(absolute, "/bundle"));
}

/* Its two files of JSON, which few mutations of a whole archive would reach. */
static void bundle_json(const char *text)
{
	g_autoptr(GTree) contents = bundle_contents_from_text(text, strlen(text), NULL);
	g_autoptr(json_t) replay = json_loads(text, 0, NULL);
	g_autoptr(Case) subject =
		recipe_to_case(json_object_get(replay, "case"), "/bundle", TRUE, NULL);

	for (GTreeNode *node = contents ? g_tree_node_first(contents) : NULL; node;
	     node = g_tree_node_next(node))
		check_inside(g_tree_node_key(node));
	if (subject) {
		check_inside(subject->scripts[SCRIPT_FAILING]);
		check_inside(subject->directory);
	}
}

static void compared_output(const char *bytes, size_t size)
{
	static const char *const names[] = { "a.txt", "a.json", "a.csv", "a.npy", "a.npz" };
	g_autoptr(GBytes) content = g_bytes_new(bytes, size);

	for (size_t i = 0; i < G_N_ELEMENTS(names); i++) {
		g_autoptr(GError) error = NULL;
		g_autoptr(Readout) readout = output_read(names[i], content, &error);

		fuzz_check(readout, error);
	}
}

static void junit_file(const char *text)
{
	g_autoptr(GError) error = NULL;
	g_autoptr(GPtrArray) cases = junit_parse(text, &error);

	fuzz_check(cases, error);
}

const FuzzTarget fuzz_files[] = {
	{ "case", .take_text = case_definition },
	{ "target", .take_text = target_definition },
	{ "track", .take_text = track_definition },
	{ "job", .take_text = job_files },
	{ "outcome", .take_text = outcome_file },
	{ "bisection", .take_text = bisection_file },
	{ "conda-record", .take_text = conda_record },
	{ "index-page", .take_text = index_page },
	{ "pip-conf", .take_text = pip_settings },
	{ "record", .take_text = installed_record },
	{ "image", .take_bytes = image },
	{ "bundle", .take_bytes = bundle },
	{ "bundle-json", .take_text = bundle_json },
	{ "output", .take_bytes = compared_output },
	{ "junit", .take_text = junit_file },
	{ 0 },
};
