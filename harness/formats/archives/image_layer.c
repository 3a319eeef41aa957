#include "formats/archives/image_layer.h"

#include "base/error.h"

#include <fnmatch.h>

#define FILE_LIMIT_MIB 128
#define MEMORY_LIMIT_MIB 1024
#define ENTRY_LIMIT 50000000
#define WHITEOUT ".wh."
#define OPAQUE_WHITEOUT ".wh..wh..opq"

typedef enum {
	CHANGE_WHITEOUT,
	CHANGE_FOLDER,
	CHANGE_OTHER_FILE, /* matters only for what it replaces */
	CHANGE_KEPT_FILE,
	CHANGE_SYMLINK,
	CHANGE_HARDLINK,
} ChangeType;

/*
 * A change in the log is a byte for its type, a byte for how much its path shares with the one
 * before, and the rest of that path. A link's target follows.
 */
struct Layer {
	LayerBudget *budget;
	GString *log;
	GString *last_path;
	guint64 count;
	GPtrArray *texts; /* a GRefString or NULL for each CHANGE_KEPT_FILE */
};

typedef struct {
	const char *next;
	const char *end;
	ChangeType type;
	GString *path;
	const char *target;
} Cursor;

static gboolean exceed(LayerBudget *budget, GError **error, const char *what, int limit,
		       const char *unit)
{
	budget->exceeded = TRUE;
	return error_refuse(error, "%s has over %d %s, which is the limit", what, limit, unit);
}

gboolean layer_budget_spend(LayerBudget *budget, guint64 bytes, GError **error)
{
	budget->bytes += bytes;
	return budget->bytes <= (guint64)MEMORY_LIMIT_MIB << 20 ||
	       exceed(budget, error, "it", MEMORY_LIMIT_MIB, "MiB of names and metadata");
}

static void release_text(void *text)
{
	if (text)
		g_ref_string_release(text);
}

Layer *layer_new(LayerBudget *budget)
{
	Layer *layer = g_new0(Layer, 1);

	layer->budget = budget;
	layer->log = g_string_new(NULL);
	layer->last_path = g_string_new(NULL);
	layer->texts = g_ptr_array_new_with_free_func(release_text);
	return layer;
}

void layer_free(Layer *layer)
{
	if (!layer)
		return;
	g_string_free(layer->log, TRUE);
	g_string_free(layer->last_path, TRUE);
	g_ptr_array_unref(layer->texts);
	g_free(layer);
}

static gboolean note(Layer *layer, ChangeType type, const TarEntry *entry, GError **error)
{
	size_t before = layer->log->len;
	size_t shared = 0;

	while (shared < G_MAXUINT8 && entry->path[shared] &&
	       entry->path[shared] == layer->last_path->str[shared])
		shared++;
	g_string_append_c(layer->log, (char)type);
	g_string_append_c(layer->log, (char)shared);
	g_string_append_c(g_string_append(layer->log, entry->path + shared), '\0');
	if (type == CHANGE_SYMLINK || type == CHANGE_HARDLINK)
		g_string_append_c(g_string_append(layer->log, entry->target), '\0');
	g_string_assign(layer->last_path, entry->path);
	layer->count++;
	return layer_budget_spend(layer->budget, layer->log->len - before, error);
}

static gboolean advance(Cursor *cursor)
{
	if (cursor->next == cursor->end)
		return FALSE;
	cursor->type = (ChangeType)cursor->next[0];
	g_string_truncate(cursor->path, (guint8)cursor->next[1]);
	g_string_append(cursor->path, cursor->next + 2);
	cursor->next = strchr(cursor->next + 2, '\0') + 1;
	if (cursor->type == CHANGE_SYMLINK || cursor->type == CHANGE_HARDLINK) {
		cursor->target = cursor->next;
		cursor->next = strchr(cursor->next, '\0') + 1;
	}
	return TRUE;
}

static const KeptFile *find_kept(const KeptFile *kept, const char *path)
{
	g_autofree char *absolute = g_strconcat("/", path, NULL);

	for (; kept->pattern; kept++) {
		if (fnmatch(kept->pattern, absolute, 0) == 0)
			return kept;
	}
	return NULL;
}

static gboolean keep_text(Layer *layer, TarStream *stream, const TarEntry *entry,
			  const KeptFile *kept, GError **error)
{
	if (!kept->condense) {
		g_ptr_array_add(layer->texts, NULL);
		return TRUE;
	}
	if (entry->size > (gint64)FILE_LIMIT_MIB << 20)
		return exceed(layer->budget, error, entry->path, FILE_LIMIT_MIB, "MiB");

	g_autofree char *text = tar_stream_read(stream, error);
	if (!text)
		return FALSE;

	g_autofree char *condensed = kept->condense(text);

	g_ptr_array_add(layer->texts, g_ref_string_new(condensed));
	return layer_budget_spend(layer->budget, strlen(condensed), error);
}

gboolean layer_add(Layer *layer, TarStream *stream, const TarEntry *entry, GError **error)
{
	const char *slash = strrchr(entry->path, '/');

	if (++layer->budget->entries > ENTRY_LIMIT)
		return exceed(layer->budget, error, "it", ENTRY_LIMIT, "files");
	if (!*entry->path)
		return TRUE;
	if (g_str_has_prefix(slash ? slash + 1 : entry->path, WHITEOUT))
		return note(layer, CHANGE_WHITEOUT, entry, error);
	if (entry->type == TAR_FOLDER)
		return note(layer, CHANGE_FOLDER, entry, error);
	if (entry->type == TAR_SYMLINK)
		return note(layer, CHANGE_SYMLINK, entry, error);

	const KeptFile *kept = find_kept(layer->budget->kept, entry->path);

	if (!kept)
		return note(layer, CHANGE_OTHER_FILE, entry, error);
	if (entry->type == TAR_HARDLINK)
		return note(layer, CHANGE_HARDLINK, entry, error);
	return keep_text(layer, stream, entry, kept, error) &&
	       note(layer, CHANGE_KEPT_FILE, entry, error);
}

static Cursor start(const Layer *layer, GString *path)
{
	return (Cursor){ layer->log->str, layer->log->str + layer->log->len, .path = path };
}

static void apply_whiteout(FileTree *tree, const char *path)
{
	g_autofree char *folder = g_path_get_dirname(path);
	g_autofree char *name = g_path_get_basename(path);

	file_tree_remove(tree, folder,
			 g_str_equal(name, OPAQUE_WHITEOUT) ? NULL : name + strlen(WHITEOUT));
}

gboolean layer_apply(const Layer *layer, FileTree *tree, GError **error)
{
	g_autoptr(GString) path = g_string_new(NULL);
	guint texts = 0;
	gboolean ok = TRUE;

	layer->budget->applied += layer->count;
	if (layer->budget->applied > ENTRY_LIMIT)
		return exceed(layer->budget, error, "it", ENTRY_LIMIT, "files");

	/* A whiteout hides only what lower layers hold, wherever it stands in its own. */
	for (Cursor change = start(layer, path); advance(&change);) {
		if (change.type == CHANGE_WHITEOUT)
			apply_whiteout(tree, path->str);
	}
	for (Cursor change = start(layer, path); ok && advance(&change);) {
		if (change.type == CHANGE_KEPT_FILE)
			ok = file_tree_put_file(tree, path->str, layer->texts->pdata[texts++],
						error);
		else if (change.type == CHANGE_SYMLINK)
			ok = file_tree_put_link(tree, path->str, change.target, error);
		else if (change.type == CHANGE_HARDLINK)
			ok = file_tree_put_copy(tree, path->str, change.target, error);
		else if (change.type != CHANGE_WHITEOUT)
			file_tree_make_way(tree, path->str, change.type == CHANGE_FOLDER);
	}
	return ok;
}
