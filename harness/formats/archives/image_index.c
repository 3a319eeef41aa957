#include "formats/archives/image_index.h"

#include "base/error.h"
#include "base/json.h"

#define NESTING_LIMIT 8
#define DESCRIPTOR_LIMIT 1000
#define LAYER_LIMIT 4096
#define JSON_LIMIT_MIB 256

#if defined(__aarch64__)
#define OWN_PLATFORM "linux/arm64"
#else
#define OWN_PLATFORM "linux/amd64"
#endif

typedef struct {
	ImageDocumentFunc document;
	void *data;
	GPtrArray *entries;
	GHashTable *by_config; /* the same entries; a configuration has the hash of each layer */
	guint descriptors;
	guint64 parsed; /* in bytes; one document may be named many times */
} Survey;

static void entry_free(void *data)
{
	ImageEntry *entry = data;

	g_ptr_array_unref(entry->names);
	g_free(entry->platform);
	g_strfreev(entry->layers);
	g_strfreev(entry->variables);
	g_free(entry->user);
	g_free(entry);
}

static json_t *load(Survey *survey, const char *path)
{
	const char *text = path ? survey->document(path, survey->data) : NULL;

	survey->parsed += text ? strlen(text) : 0;
	return text ? json_loads(text, 0, NULL) : NULL;
}

static gboolean within(guint64 count, int limit, const char *unit, GError **error)
{
	if (count > (guint64)limit)
		error_refuse(error, "it has over %d %s, which is the limit", limit, unit);
	return count <= (guint64)limit;
}

static gboolean count_descriptor(Survey *survey, GError **error)
{
	return within(++survey->descriptors, DESCRIPTOR_LIMIT, "images and indexes", error) &&
	       within(survey->parsed >> 20, JSON_LIMIT_MIB, "MiB of JSON", error);
}

static ImageEntry *entry_new(const json_t *config)
{
	const json_t *settings = json_object_get(config, "config");
	const char *os = json_get_text(config, "os");
	const char *architecture = json_get_text(config, "architecture");
	ImageEntry *entry = g_new0(ImageEntry, 1);

	entry->names = g_ptr_array_new_with_free_func(g_free);
	entry->platform = g_strjoin("/", os ? os : "linux", architecture ? architecture : "unknown",
				    json_get_text(config, "variant"), NULL);
	entry->variables = json_to_strv(json_object_get(settings, "Env"));
	entry->user = g_strdup(json_get_text(settings, "User"));
	return entry;
}

/* Passes over what is no image: signatures, attestations, and platforms that were not pulled. */
static gboolean add_image(Survey *survey, const char *config_path, const json_t *layers,
			  const json_t *names, GError **error)
{
	g_autoptr(json_t) config = load(survey, config_path);

	if (!json_object_get(config, "rootfs") || !json_is_array(layers) ||
	    g_strcmp0(json_get_text(config, "os"), "unknown") == 0)
		return TRUE;
	if (!within(json_array_size(layers), LAYER_LIMIT, "layers", error))
		return FALSE;

	ImageEntry *entry = g_hash_table_lookup(survey->by_config, config_path);
	g_auto(GStrv) tags = json_to_strv(names);

	if (!entry) {
		entry = entry_new(config);
		g_ptr_array_add(survey->entries, entry);
		g_hash_table_insert(survey->by_config, g_strdup(config_path), entry);
	}
	g_strfreev(entry->layers);
	entry->layers = json_to_strv(layers);
	for (char **tag = tags; *tag; tag++)
		g_ptr_array_add(entry->names, g_strdup(*tag));
	return TRUE;
}

static char *blob_path(const json_t *descriptor)
{
	const char *digest = json_get_text(descriptor, "digest");

	return g_strdelimit(g_strconcat("blobs/", digest ? digest : "", NULL), ":", '/');
}

static gboolean read_oci_manifest(Survey *survey, const json_t *manifest, const json_t *names,
				  GError **error)
{
	g_autofree char *config = blob_path(json_object_get(manifest, "config"));
	const json_t *descriptors = json_object_get(manifest, "layers");
	g_autoptr(json_t) layers = json_array();

	for (size_t i = 0; i < json_array_size(descriptors); i++) {
		g_autofree char *path = blob_path(json_array_get(descriptors, i));

		json_array_append_new(layers, json_text(path));
	}
	return add_image(survey, config, layers, names, error);
}

static json_t *names_of(const json_t *descriptor, json_t *inherited)
{
	const json_t *annotations = json_object_get(descriptor, "annotations");
	const char *name = json_get_text(annotations, "io.containerd.image.name");

	if (!name)
		name = json_get_text(annotations, "org.opencontainers.image.ref.name");
	return name && !inherited ? json_pack("[s]", name) : json_incref(inherited);
}

static gboolean read_oci_index(Survey *survey, const json_t *index, json_t *inherited, guint depth,
			       GError **error)
{
	const json_t *descriptors = json_object_get(index, "manifests");
	gboolean ok = within(depth, NESTING_LIMIT, "indexes within each other", error);

	for (size_t i = 0; ok && i < json_array_size(descriptors); i++) {
		const json_t *descriptor = json_array_get(descriptors, i);
		g_autofree char *path = blob_path(descriptor);
		g_autoptr(json_t) document = load(survey, path);
		g_autoptr(json_t) names = names_of(descriptor, inherited);

		ok = count_descriptor(survey, error) &&
		     (json_object_get(document, "manifests")
			      ? read_oci_index(survey, document, names, depth + 1, error)
			      : read_oci_manifest(survey, document, names, error));
	}
	return ok;
}

static gboolean read_docker_list(Survey *survey, GError **error)
{
	g_autoptr(json_t) list = load(survey, "manifest.json");

	for (size_t i = 0; i < json_array_size(list); i++) {
		const json_t *item = json_array_get(list, i);

		if (!count_descriptor(survey, error) ||
		    !add_image(survey, json_get_text(item, "Config"),
			       json_object_get(item, "Layers"), json_object_get(item, "RepoTags"),
			       error))
			return FALSE;
	}
	return TRUE;
}

gboolean image_index_exists(ImageDocumentFunc document, void *data)
{
	const char *list = document("manifest.json", data);

	return document("oci-layout", data) || document("repositories", data) ||
	       (list && strstr(list, "\"Layers\""));
}

GPtrArray *image_index_read(ImageDocumentFunc document, void *data, GError **error)
{
	g_autoptr(GPtrArray) entries = g_ptr_array_new_with_free_func(entry_free);
	g_autoptr(GHashTable) by_config =
		g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
	Survey survey = { document, data, entries, .by_config = by_config };
	g_autoptr(json_t) index = load(&survey, "index.json");

	/*
	 * Docker 25 and later write both. Only the index lists every platform, but it may lack
	 * images without a tag, and 25.0.0 shuffled its layers. So Docker's own list has the last
	 * word.
	 */
	if (!read_oci_index(&survey, index, NULL, 1, error) || !read_docker_list(&survey, error))
		return NULL;
	if (entries->len > 0)
		return g_steal_pointer(&entries);
	error_refuse(error, "neither index.json nor manifest.json leads to an image in it, through "
			    "files of up to 16 MiB; save it again, with Docker 1.10 or later, "
			    "Podman or skopeo");
	return NULL;
}

char *image_entry_describe(const ImageEntry *entry)
{
	if (entry->names->len == 0)
		return g_strdup(entry->platform);
	return g_strdup_printf("%s (%s)", (char *)entry->names->pdata[0], entry->platform);
}

/* "linux/arm64" also chooses "linux/arm64/v8", and "app:1" also "example.org/app:1". */
static gboolean answers_to(const ImageEntry *entry, const char *choice)
{
	g_autofree char *before_variant = g_strconcat(choice, "/", NULL);
	g_autofree char *after_host = g_strconcat("/", choice, NULL);

	for (guint i = 0; i < entry->names->len; i++) {
		const char *name = entry->names->pdata[i];

		if (g_str_equal(name, choice) || g_str_has_suffix(name, after_host))
			return TRUE;
	}
	return g_str_equal(entry->platform, choice) ||
	       g_str_has_prefix(entry->platform, before_variant);
}

static void keep_chosen(GPtrArray *entries, const char *choice)
{
	for (guint i = entries->len; i-- > 0;) {
		if (!answers_to(entries->pdata[i], choice))
			g_ptr_array_remove_index(entries, i);
	}
}

static const char *first_name(const ImageEntry *entry)
{
	return entry->names->len > 0 ? entry->names->pdata[0] : "";
}

static gboolean have_one_name(const GPtrArray *entries)
{
	for (guint i = 1; i < entries->len; i++) {
		if (!g_str_equal(first_name(entries->pdata[0]), first_name(entries->pdata[i])))
			return FALSE;
	}
	return TRUE;
}

const ImageEntry *image_index_choose(const GPtrArray *entries, const char *const *choices,
				     GError **error)
{
	g_autoptr(GPtrArray) left = g_ptr_array_new();
	g_autoptr(GString) all = g_string_new(NULL);

	for (guint i = 0; i < entries->len; i++) {
		g_autofree char *description = image_entry_describe(entries->pdata[i]);

		g_string_append_printf(all, "%s%s", i > 0 ? ", " : "", description);
		g_ptr_array_add(left, entries->pdata[i]);
	}
	for (; *choices; choices++)
		keep_chosen(left, *choices);

	gboolean has_match = left->len > 0;

	if (left->len > 1 && have_one_name(left))
		keep_chosen(left, OWN_PLATFORM);
	if (left->len == 1)
		return left->pdata[0];
	error_refuse(error, "it holds %s: %s; add #NAME or #PLATFORM to choose one",
		     has_match ? "several images" : "no such image, but", all->str);
	return NULL;
}
