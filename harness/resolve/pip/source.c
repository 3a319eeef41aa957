#include "resolve/pip/source.h"

#include "base/error.h"
#include "base/file.h"
#include "base/temp_folder.h"
#include "base/walk.h"
#include "model/manifest_pins.h"
#include "resolve/pip/download.h"
#include "resolve/pip/kept_builds.h"

typedef struct {
	Tools *tools;
	const Package *pin;
	const Interpreter *python;
	SourceArchive archive;
	char *folder; /* of its kept builds */
	gint64 when;  /* for the tools that have no limit; 0 for now */
} Source;

static void source_clear(Source *source)
{
	source_archive_clear(&source->archive);
	g_free(source->folder);
}
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Source, source_clear)

void source_build_free(SourceBuild *build)
{
	if (!build)
		return;
	g_free(build->wheel);
	g_free(build->failure);
	uv_build_clear(&build->told);
	g_free(build);
}

/* Of a build that ran, only its own last error is worth reading, if it gave one. */
char *describe_build_failure(const char *message)
{
	g_auto(GStrv) parts =
		g_regex_split_simple("\\(exit status: \\d+\\)(?:: )?", message, G_REGEX_RAW, 0);
	const char *reason = parts[0] ? parts[g_strv_length(parts) - 1] : "";

	return *reason ? g_strdup_printf("failed to build (%s)", reason)
		       : g_strdup("failed to build");
}

static gboolean fetch_archive(Source *source, GError **error)
{
	SourceArchive *archive = &source->archive;
	g_autoptr(GPtrArray) alone = g_ptr_array_new();

	g_ptr_array_add(alone, (void *)source->pin);

	g_autoptr(GPtrArray) files =
		pylock_list_files(source->tools, alone, source->python->version, error);
	if (files && files->len == 0)
		return error_unavailable(error, "%s has no source archive", source->pin->name);
	archive->path = files ? download_file(source->tools, files->pdata[0], error) : NULL;
	archive->sha256 = archive->path ? file_sha256(archive->path, error) : NULL;
	return archive->sha256 != NULL;
}

static gboolean find_archive(Source *source, GError **error)
{
	g_autofree char *pin = package_pin(source->pin);
	/* The `build` of a pin decides whether uv may take its source archive. */
	g_autofree char *key =
		g_strjoin(" ", pin, source->python->version, source->pin->build, NULL);

	if (tools_recall_archive(source->tools, key, &source->archive))
		return TRUE;
	if (!fetch_archive(source, error))
		return FALSE;
	tools_note_archive(source->tools, key, &source->archive);
	return TRUE;
}

static gboolean locate(Source *source, const Manifest *manifest, GError **error)
{
	source->python = interpreters_for(tools_interpreters(source->tools), manifest, error);
	if (!source->python || !find_archive(source, error))
		return FALSE;

	g_autofree char *flags = uv_build_variables();
	g_autofree char *identity = g_strjoin("\n", source->archive.sha256, source->python->path,
					      source->python->version, flags, NULL);

	source->folder = download_folder(tools_context(source->tools), identity);
	return TRUE;
}

gboolean source_add_tools(Tools *tools, Manifest *manifest, const Manifest *used, gint64 when,
			  GError **error)
{
	for (guint i = 0; i < used->packages->len; i++) {
		const char *name = ((const Package *)used->packages->pdata[i])->name;

		if (manifest_find(manifest, KIND_BUILD, name))
			continue;

		const Listing *listing = index_listing(tools_index(tools), name, error);
		if (!listing)
			return FALSE;

		const ListedRelease *release =
			listing_newest_at(listing, when, manifest_python(manifest));
		if (release)
			manifest_put(manifest, package_new(KIND_BUILD, name, release->version));
	}
	return TRUE;
}

static char *write_constraints(Index *index, const Manifest *limits, GError **error)
{
	g_autoptr(GPtrArray) tools = manifest_packages_of(limits, KIND_BUILD);
	g_autoptr(GString) lines = g_string_new(NULL);

	for (guint i = 0; i < tools->len; i++) {
		const Package *tool = tools->pdata[i];
		const Listing *listing = index_listing(index, tool->name, error);

		if (!listing)
			return NULL;

		/* uv takes a yanked release only where it is named. */
		const ListedRelease *release = listing_find(listing, tool->version);
		g_string_append_printf(lines, "%s%s%s\n", tool->name,
				       release && release->yanked ? "==" : "<=", tool->version);
	}
	return g_strdup(lines->str);
}

static gboolean call_uv(const Source *source, const Manifest *limits, const char *scratch,
			UvBuild *told, GError **error)
{
	g_autofree char *path = g_build_filename(scratch, "constraints.txt", NULL);
	g_autofree char *constraints = write_constraints(tools_index(source->tools), limits, error);
	g_autoptr(GStrvBuilder) builder = g_strv_builder_new();

	if (!constraints || !file_write(path, constraints, -1, error))
		return FALSE;
	g_strv_builder_add_many(builder, "build", "--wheel", "--no-sources", "--python",
				source->python->path, "--build-constraints", path, "--out-dir",
				scratch, source->archive.path, NULL);
	/* Where uv can keep the date, the first build of a release already has the right tools. */
	if (source->when && index_dates_all_files(tools_index(source->tools), source->pin->name)) {
		g_autofree char *stamp = uv_cut_off(source->when);

		g_strv_builder_add_many(builder, "--exclude-newer", stamp, NULL);
	}

	g_auto(GStrv) arguments = g_strv_builder_end(builder);
	return uv_build(tools_uv(source->tools), (const char *const *)arguments, told, error);
}

static gboolean keep_wheel(const Source *source, const Manifest *manifest, const char *scratch,
			   SourceBuild *build, GError **error)
{
	g_auto(GStrv) wheels = walk_matches(scratch, "*.whl");
	g_autoptr(Manifest) allowed = manifest_copy(manifest);
	const Manifest *used = build->told.tools;

	if (!wheels[0])
		return error_unavailable(error, "building %s %s made no wheel", source->pin->name,
					 source->pin->version);
	if (source->when && !source_add_tools(source->tools, allowed, used, source->when, error))
		return FALSE;
	build->wheel = kept_builds_add(source->folder, wheels[0], used, allowed, error);
	return build->wheel != NULL;
}

static gboolean make_wheel(const Source *source, const Manifest *manifest, SourceBuild *build,
			   GError **error)
{
	const Package *pin = source->pin;
	g_autoptr(TempFolder) scratch = temp_folder_new(error);
	g_autoptr(GError) failure = NULL;

	if (!scratch)
		return FALSE;
	context_report(tools_context(source->tools), PROGRESS_ACTIVITY, "building %s %s", pin->name,
		       pin->version);
	if (call_uv(source, manifest, scratch, &build->told, &failure))
		return keep_wheel(source, manifest, scratch, build, error);
	if (!may_try_again(&failure, error))
		return FALSE;

	g_autoptr(GString) message = g_string_new(failure->message);
	g_autofree char *path = g_strdup_printf("Failed to build `%s`: ", source->archive.path);

	g_string_replace(message, path, "", 1);

	g_autofree char *why = describe_build_failure(message->str);
	build->failure = g_strdup_printf("%s %s %s", pin->name, pin->version, why);
	return TRUE;
}

static SourceBuild *obtain(const Source *source, const Manifest *manifest, Reuse reuse,
			   GError **error)
{
	g_autoptr(SourceBuild) build = g_new0(SourceBuild, 1);

	if (reuse != REUSE_NOTHING)
		build->wheel = kept_builds_find(
			source->folder, reuse == REUSE_ANY ? NULL : manifest, &build->told.tools);
	if (!build->wheel && !make_wheel(source, manifest, build, error))
		return NULL;
	return g_steal_pointer(&build);
}

SourceBuild *source_build(Tools *tools, const Package *pin, const Manifest *manifest, Reuse reuse,
			  GError **error)
{
	g_auto(Source) source = { .tools = tools, .pin = pin };

	return locate(&source, manifest, error) ? obtain(&source, manifest, reuse, error) : NULL;
}

/* A build tells which tools it needs only as it goes, and with other tools it may need more. */
SourceBuild *source_build_at(Tools *tools, const Package *pin, const char *python, gint64 when,
			     GError **error)
{
	g_auto(Source) source = { .tools = tools, .pin = pin, .when = when };
	g_autoptr(Manifest) limits = manifest_new();

	manifest_set_python(limits, python);
	if (!locate(&source, limits, error))
		return NULL;
	for (;;) {
		g_autoptr(SourceBuild) build = obtain(&source, limits, REUSE_SAME_TOOLS, error);
		guint known = limits->packages->len;

		if (!build || !source_add_tools(tools, limits, build->told.tools, when, error))
			return NULL;
		if (limits->packages->len == known)
			return g_steal_pointer(&build);
	}
}
