#include "workflow/upstream/code.h"

#include "base/error.h"
#include "formats/python/hunks.h"
#include "model/job.h"

#define CONTENT_DIGITS 16

static void drop_repository(PackageCode *code)
{
	for (WhichRelease which = RELEASE_BEFORE; which <= RELEASE_AFTER; which++) {
		release_commit_clear(&code->commits[which]);
		g_free(code->releases[which].content);
		code->releases[which] = (Code){ 0 };
		g_clear_pointer(&code->deviations[which], g_ptr_array_unref);
	}
	g_clear_pointer(&code->passed_over, g_hash_table_unref);
	g_clear_pointer(&code->places, places_free);
	g_clear_pointer(&code->repository, repository_close);
}

void package_code_clear(PackageCode *code)
{
	drop_repository(code);
	wheel_files_free(code->wheels[RELEASE_BEFORE]);
	wheel_files_free(code->wheels[RELEASE_AFTER]);
}

static void note_passed_over(PackageCode *code, WhichRelease which)
{
	g_autoptr(GPtrArray) files =
		places_compare(code->places, NULL, code->commits[which].commit);
	g_autoptr(GHashTable) committed = g_hash_table_new(g_str_hash, g_str_equal);
	g_autoptr(GList) shipped = g_hash_table_get_keys(code->wheels[which]->files);

	for (guint i = 0; i < files->len; i++) {
		char *path = ((const FileChange *)files->pdata[i])->path;

		g_hash_table_add(committed, path);
		if (!wheel_file(code->wheels[RELEASE_BEFORE], path) &&
		    !wheel_file(code->wheels[RELEASE_AFTER], path))
			g_hash_table_add(code->passed_over, g_strdup(path));
	}
	for (const GList *path = shipped; path; path = path->next) {
		if (!g_hash_table_contains(committed, path->data))
			g_hash_table_add(code->passed_over, g_strdup(path->data));
	}
}

/*
 * The files in which the wheel differs from its release's commit. If they were not replaced, their
 * difference would be blamed on the last commit to touch them.
 */
static GPtrArray *list_deviations(const PackageCode *code, WhichRelease which,
				  const GPtrArray *changes)
{
	GPtrArray *deviations = file_changes_new();

	for (guint i = 0; i < changes->len; i++) {
		const FileChange *change = changes->pdata[i];
		const char *id = which == RELEASE_BEFORE ? change->before : change->after;
		const WheelFile *file = wheel_file(code->wheels[which], change->path);

		if (id && !(file && wheel_file_is(file, id)))
			file_changes_add(deviations, change->path, file ? file->id : NULL, id);
	}
	return deviations;
}

static gboolean find_releases(PackageCode *code, const Context *context, const char *name,
			      GError **error)
{
	for (WhichRelease which = RELEASE_BEFORE; which <= RELEASE_AFTER; which++) {
		if (!release_find(context, code->repository, name, code->wheels[which], which,
				  &code->commits[which], error))
			return FALSE;
	}

	g_autofree char *fork =
		repository_find_fork(code->repository, code->commits[RELEASE_BEFORE].commit,
				     code->commits[RELEASE_AFTER].commit);
	return fork || error_unavailable(error, "the two releases have no history in common there");
}

gboolean package_code_use(PackageCode *code, const Context *context, const char *name,
			  Repository *repository, GError **error)
{
	code->repository = repository;
	if (!find_releases(code, context, name, error)) {
		if (repository_is_shallow(repository))
			g_prefix_error(error,
				       "it is shallow (run `git fetch --unshallow` there), and ");
		drop_repository(code);
		return FALSE;
	}
	code->places = places_new(repository);
	code->passed_over = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
	/* The later place comes first, since a move may leave an old folder behind. */
	for (int which = RELEASE_AFTER; which >= RELEASE_BEFORE; which--)
		places_learn(code->places, code->commits[which].commit, code->wheels[which]);
	note_passed_over(code, RELEASE_BEFORE);
	note_passed_over(code, RELEASE_AFTER);

	Code *before = &code->releases[RELEASE_BEFORE];
	Code *after = &code->releases[RELEASE_AFTER];
	*before = (Code){ code->commits[RELEASE_BEFORE].commit, g_strnfill(CONTENT_DIGITS, '0') };
	after->name = code->commits[RELEASE_AFTER].commit;

	g_autoptr(GPtrArray) changes = package_code_compare(code, before->name, after->name);
	after->content = package_code_content(before->content, changes);
	for (WhichRelease which = RELEASE_BEFORE; which <= RELEASE_AFTER; which++)
		code->deviations[which] = list_deviations(code, which, changes);
	return TRUE;
}

gboolean package_code_states_version(const PackageCode *code, const char *path)
{
	return wheel_states_version(code->wheels[RELEASE_BEFORE], path) &&
	       wheel_states_version(code->wheels[RELEASE_AFTER], path);
}

static gboolean is_laid(const PackageCode *code, const char *path)
{
	for (WhichRelease which = RELEASE_BEFORE; which <= RELEASE_AFTER; which++) {
		const WheelFile *file = wheel_file(code->wheels[which], path);

		if (file && !file->content)
			return FALSE;
	}
	return path_can_be_laid(path) && !package_code_states_version(code, path);
}

/* NULL for a commit. */
static const WheelFiles *wheel_named(const PackageCode *code, const char *name)
{
	if (g_str_equal(name, CODE_OF_WHEEL_BEFORE))
		return code->wheels[RELEASE_BEFORE];
	return g_str_equal(name, CODE_OF_WHEEL_AFTER) ? code->wheels[RELEASE_AFTER] : NULL;
}

static GPtrArray *compare_wheels(const WheelFiles *from, const WheelFiles *to)
{
	g_auto(GStrv) paths = wheels_list_differences(from, to, FALSE);
	GPtrArray *changes = file_changes_new();

	for (char **path = paths; *path; path++) {
		const WheelFile *before = wheel_file(from, *path);
		const WheelFile *after = wheel_file(to, *path);

		file_changes_add(changes, *path, before ? before->id : NULL,
				 after ? after->id : NULL);
	}
	return changes;
}

GPtrArray *package_code_compare(const PackageCode *code, const char *from, const char *to)
{
	const WheelFiles *wheel = wheel_named(code, to);
	GPtrArray *changes = wheel ? compare_wheels(wheel_named(code, from), wheel)
				   : places_compare(code->places, from, to);

	for (guint i = changes->len; i-- > 0;) {
		const char *path = ((const FileChange *)changes->pdata[i])->path;

		if (!is_laid(code, path) ||
		    (!wheel && g_hash_table_contains(code->passed_over, path)))
			g_ptr_array_remove_index(changes, i);
	}
	return changes;
}

static guint64 hash_file(const char *path, const char *id)
{
	g_autofree char *text = g_strconcat(path, "\n", id, NULL);
	g_autofree char *hash = g_compute_checksum_for_string(G_CHECKSUM_SHA1, text, -1);

	hash[CONTENT_DIGITS] = '\0';
	return id ? g_ascii_strtoull(hash, NULL, 16) : 0;
}

/* An XOR of the files' hashes, so equal code gets an equal value by any order of changes. */
char *package_code_content(const char *before, const GPtrArray *changes)
{
	guint64 content = g_ascii_strtoull(before, NULL, 16);

	for (guint i = 0; i < changes->len; i++) {
		const FileChange *change = changes->pdata[i];

		content ^= hash_file(change->path, change->before) ^
			   hash_file(change->path, change->after);
	}
	return g_strdup_printf("%0*" G_GINT64_MODIFIER "x", CONTENT_DIGITS, content);
}

/* Leaves `content` NULL for a NULL id. */
static gboolean read_file(const PackageCode *code, const char *path, const char *id,
			  GBytes **content, GError **error)
{
	*content = NULL;
	for (WhichRelease which = RELEASE_BEFORE; id && which <= RELEASE_AFTER; which++) {
		const WheelFile *file = wheel_file(code->wheels[which], path);

		if (!*content && file && g_str_equal(file->id, id))
			*content = g_bytes_ref(file->content);
	}
	if (id && !*content)
		*content = repository_read_file(code->repository, id, error);
	return !id || *content;
}

GPtrArray *package_code_hunks(const PackageCode *code, const GPtrArray *changes, GError **error)
{
	g_autoptr(GPtrArray) hunks = hunk_list_new();

	for (guint i = 0; i < changes->len; i++) {
		const FileChange *change = changes->pdata[i];
		g_autoptr(GBytes) before = NULL;
		g_autoptr(GBytes) after = NULL;

		if (!read_file(code, change->path, change->before, &before, error) ||
		    !read_file(code, change->path, change->after, &after, error) ||
		    !hunks_add_file(hunks, change->path, before, after, error))
			return NULL;
	}
	return g_steal_pointer(&hunks);
}

/* Takes the content. What the wheel has anyway is left as it is installed. */
static void put_file(GTree *laid, const WheelFiles *wheel, const char *path, GBytes *content)
{
	const WheelFile *own = wheel_file(wheel, path);

	g_tree_insert(laid, g_strdup(path), content);
	if (own ? content && g_bytes_equal(own->content, content) : !content)
		g_tree_remove(laid, path);
}

static const Hunk *find_hunk(const GPtrArray *hunks, const char *path)
{
	for (guint i = 0; i < hunks->len; i++) {
		if (g_str_equal(((const Hunk *)hunks->pdata[i])->file, path))
			return hunks->pdata[i];
	}
	return NULL;
}

static gboolean lay_hunks(const PackageCode *code, const Laying *laying, GTree *laid,
			  GError **error)
{
	g_autoptr(GPtrArray) changes = package_code_compare(code, laying->code, laying->towards);

	for (guint i = 0; i < changes->len; i++) {
		const FileChange *change = changes->pdata[i];
		const Hunk *hunk = find_hunk(laying->hunks, change->path);
		g_autoptr(GBytes) content = NULL;

		if (!hunk)
			continue;
		if (!read_file(code, change->path, hunk->is_whole ? change->after : change->before,
			       &content, error))
			return FALSE;
		put_file(laid, code->wheels[laying->wheel], change->path,
			 hunk->is_whole ? g_steal_pointer(&content)
					: hunks_apply(laying->hunks, change->path, content));
	}
	return TRUE;
}

static gboolean lay_changes(const PackageCode *code, WhichRelease wheel, const GPtrArray *changes,
			    GTree *laid, GError **error)
{
	for (guint i = 0; i < changes->len; i++) {
		const FileChange *change = changes->pdata[i];
		GBytes *content;

		if (!read_file(code, change->path, change->after, &content, error))
			return FALSE;
		put_file(laid, code->wheels[wheel], change->path, content);
	}
	return TRUE;
}

GTree *package_code_lay(const PackageCode *code, const Laying *laying, GError **error)
{
	WhichRelease which = laying->wheel;
	const char *wheel = which == RELEASE_BEFORE ? CODE_OF_WHEEL_BEFORE : CODE_OF_WHEEL_AFTER;
	gboolean is_commit = !wheel_named(code, laying->code);
	g_autoptr(GPtrArray) changes = package_code_compare(
		code, is_commit ? code->releases[which].name : wheel, laying->code);
	g_autoptr(GTree) laid = job_laid_new();

	if ((is_commit && !lay_changes(code, which, code->deviations[which], laid, error)) ||
	    !lay_changes(code, which, changes, laid, error) ||
	    (laying->towards && !lay_hunks(code, laying, laid, error)))
		return NULL;
	return g_steal_pointer(&laid);
}
