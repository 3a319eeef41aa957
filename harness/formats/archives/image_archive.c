#include "formats/archives/image_archive.h"

#include "base/error.h"
#include "formats/archives/image_index.h"

#include <fnmatch.h>

#define DOCUMENT_LIMIT (16 << 20)
#define MEMBER_OVERHEAD 512
#define LINK_LIMIT 8

/* A file that may be part of an image. Only the index, which may come last, tells. */
typedef struct {
	char *document; /* one of these four is set */
	Layer *layer;
	GError *damage;
	char *link; /* to another member, as for a layer that occurs twice */
} Member;

typedef struct {
	LayerBudget budget;
	GHashTable *members; /* by absolute path */
	char *top;           /* the folder that holds the image's files */
	Layer *files;        /* the archive itself, in case it is a root file system */
} Contents;

static void member_free(void *data)
{
	Member *member = data;

	g_free(member->document);
	layer_free(member->layer);
	g_clear_error(&member->damage);
	g_free(member->link);
	g_free(member);
}

static void contents_clear(Contents *contents)
{
	g_hash_table_unref(contents->members);
	g_free(contents->top);
	layer_free(contents->files);
}
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Contents, contents_clear)

void image_free(Image *image)
{
	if (!image)
		return;
	file_tree_free(image->tree);
	g_free(image->name);
	g_strfreev(image->variables);
	g_free(image->user);
	g_free(image);
}

/* The last three are for a tarball of a folder that holds an OCI layout. A venv has pyvenv.cfg. */
static gboolean may_be_member(const TarEntry *entry)
{
	static const char *const patterns[] = {
		"*", "*/layer.tar", "blobs/*/*", "*/blobs/*/*", "*/index.json", "*/oci-layout",
	};

	for (size_t i = 0; entry->type != TAR_FOLDER && i < G_N_ELEMENTS(patterns); i++) {
		if (fnmatch(patterns[i], entry->path, FNM_PATHNAME) == 0)
			return !g_str_equal(entry->path, "pyvenv.cfg");
	}
	return FALSE;
}

static Layer *read_layer(LayerBudget *budget, TarStream *outer, GError **error)
{
	g_autoptr(TarStream) stream = tar_stream_new_nested(outer);
	g_autoptr(Layer) layer = layer_new(budget);
	const TarEntry *entry;

	while ((entry = tar_stream_next(stream, error)) && layer_add(layer, stream, entry, error))
		continue;
	return *error ? NULL : g_steal_pointer(&layer);
}

static char *link_destination(const TarEntry *entry)
{
	g_autofree char *above = g_path_get_dirname(entry->path);
	g_autofree char *folder = g_canonicalize_filename(above, "/");

	return g_canonicalize_filename(entry->target, entry->type == TAR_SYMLINK ? folder : "/");
}

static gboolean read_member(Contents *contents, TarStream *stream, const TarEntry *entry,
			    GError **error)
{
	Member *member = g_new0(Member, 1);
	char *path = g_strconcat("/", entry->path, NULL);

	if (g_str_has_suffix(path, "/oci-layout")) {
		g_free(contents->top);
		contents->top = g_path_get_dirname(path);
	}
	g_hash_table_replace(contents->members, path, member);
	if (!layer_budget_spend(&contents->budget, MEMBER_OVERHEAD + strlen(path), error))
		return FALSE;
	if (entry->target) {
		member->link = link_destination(entry);
		return layer_budget_spend(&contents->budget, strlen(member->link), error) &&
		       layer_add(contents->files, stream, entry, error);
	}

	char first = tar_stream_peek(stream);

	if ((first == '{' || first == '[') && entry->size <= DOCUMENT_LIMIT) {
		member->document = tar_stream_read(stream, error);
		return member->document &&
		       layer_budget_spend(&contents->budget, (guint64)entry->size, error);
	}
	member->layer = read_layer(&contents->budget, stream, &member->damage);
	/* Damage matters only if the image needs this file. */
	if (member->layer || (member->damage->code == LASTGOOD_ERROR_INPUT &&
			      !contents->budget.exceeded && !tar_stream_has_failed(stream)))
		return TRUE;
	return error_pass_on(error, &member->damage);
}

static gboolean read_contents(const Context *context, int fd, Contents *contents, GError **error)
{
	g_autoptr(TarStream) stream = tar_stream_new(context, fd, error);
	if (!stream)
		return FALSE;

	GError *cause = NULL;
	const TarEntry *entry;

	while (!cause && (entry = tar_stream_next(stream, &cause))) {
		if (may_be_member(entry))
			read_member(contents, stream, entry, &cause);
		else
			layer_add(contents->files, stream, entry, &cause);
	}
	return !cause || error_pass_on(error, &cause);
}

static const Member *find_member(const Contents *contents, const char *path)
{
	g_autofree char *absolute = g_canonicalize_filename(path, contents->top);
	const Member *member = g_hash_table_lookup(contents->members, absolute);

	for (int links = 0; member && member->link && links < LINK_LIMIT; links++)
		member = g_hash_table_lookup(contents->members, member->link);
	return member;
}

static const char *find_document(const char *path, void *contents)
{
	const Member *member = find_member(contents, path);

	return member ? member->document : NULL;
}

static gboolean apply_layer(const Contents *contents, const char *path, FileTree *tree,
			    GError **error)
{
	const Member *member = find_member(contents, path);

	if (member && member->layer)
		return layer_apply(member->layer, tree, error);
	if (member && member->damage)
		error_refuse(error, "layer %s: %s", path, member->damage->message);
	else
		error_refuse(error,
			     "it lacks the layer %s; pull the whole image, and save it again",
			     path);
	return FALSE;
}

static gboolean assemble_image(Contents *contents, const char *const *choices, Image *image,
			       GError **error)
{
	g_autoptr(GPtrArray) entries = image_index_read(find_document, contents, error);
	const ImageEntry *entry = entries ? image_index_choose(entries, choices, error) : NULL;

	if (!entry)
		return FALSE;
	image->name = image_entry_describe(entry);
	image->variables = g_strdupv(entry->variables);
	image->user = g_strdup(entry->user);
	image->others = entries->len - 1;
	for (char **path = entry->layers; *path; path++) {
		if (!apply_layer(contents, *path, image->tree, error))
			return FALSE;
	}
	return TRUE;
}

/* `tar cf root.tar rootfs` puts everything in one folder. */
static void enter_lone_folder(FileTree *tree)
{
	g_auto(GStrv) names = file_tree_list(tree, "/");

	if (g_strv_length(names) != 1)
		return;

	g_autofree char *usr = g_build_filename(names[0], "usr", NULL);
	g_autofree char *etc = g_build_filename(names[0], "etc/os-release", NULL);

	if (file_tree_has(tree, usr) || file_tree_has(tree, etc))
		file_tree_change_root(tree, names[0]);
}

static gboolean assemble_root(const Contents *contents, const char *const *choices, Image *image,
			      GError **error)
{
	if (choices[0])
		return error_refuse(
			error,
			"it is a root file system, and holds no image '%s'; the path of an "
			"environment starts with a slash",
			choices[0]);
	if (!layer_apply(contents->files, image->tree, error))
		return FALSE;
	enter_lone_folder(image->tree);
	return TRUE;
}

Image *image_archive_read(const Context *context, int fd, const KeptFile *kept,
			  const char *const *choices, GError **error)
{
	g_auto(Contents) contents = {
		.budget.kept = kept,
		.members = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, member_free),
		.top = g_strdup("/"),
	};
	g_autoptr(Image) image = g_new0(Image, 1);

	contents.files = layer_new(&contents.budget);
	image->tree = file_tree_new();
	if (!read_contents(context, fd, &contents, error))
		return NULL;

	gboolean ok = image_index_exists(find_document, &contents)
			      ? assemble_image(&contents, choices, image, error)
			      : assemble_root(&contents, choices, image, error);

	return ok ? g_steal_pointer(&image) : NULL;
}
