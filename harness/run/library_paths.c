#include "run/library_paths.h"

#include "base/walk.h"

#define SITE "lib/python*/site-packages/"

typedef enum {
	ROLE_OVERRIDE, /* without it, the framework finds the wheel's libtpu */
	ROLE_PLUGIN,   /* without it, the library may not be loaded at all */
	ROLE_LOADER,   /* the system's own, which mostly has nothing to do with wheels */
} Role;

typedef struct {
	const char *name;
	Role role;
	const char *separators; /* of the entries of a list */
	gboolean labelled;      /* an entry is "LABEL:PATH" */
} PathVariable;

static const PathVariable path_variables[] = {
	{ "TPU_LIBRARY_PATH", .role = ROLE_OVERRIDE },
	{ "PTXLA_TPU_LIBRARY_PATH", .role = ROLE_OVERRIDE },
	{ "TF_PLUGGABLE_DEVICE_LIBRARY_PATH", .role = ROLE_PLUGIN },
	{ "PJRT_NAMES_AND_LIBRARY_PATHS", ROLE_PLUGIN, ",", .labelled = TRUE },
	{ "PJRT_LIBRARY_PATH", .role = ROLE_PLUGIN },
	{ "NEURON_LIBRARY_PATH", .role = ROLE_PLUGIN },
	{ "XPU_LIBRARY_PATH", .role = ROLE_PLUGIN },
	{ "MOSAIC_GPU_RUNTIME_LIB_PATH", .role = ROLE_PLUGIN },
	{ "MOSAIC_GPU_NVSHMEM_BC_PATH", .role = ROLE_PLUGIN },
	{ "MOSAIC_GPU_NVSHMEM_SO_PATH", .role = ROLE_PLUGIN },
	{ "LD_LIBRARY_PATH", ROLE_LOADER, .separators = ":" },
	{ "LD_PRELOAD", ROLE_LOADER, .separators = ": " },
};

typedef struct {
	const Context *context;
	const char *prefix;
	gboolean built;
	const Manifest *manifest; /* or NULL */
	const PathVariable *variable;
} Mending;

/* The first path in the environment's site-packages that matches, or NULL. */
static char *find_installed(const Mending *mending, const char *pattern)
{
	g_autofree char *below = g_strconcat(SITE, pattern, NULL);
	g_auto(GStrv) found = walk_matches(mending->prefix, below);

	return g_strdup(found[0]);
}

/* Where a file lies within some site-packages, or NULL. */
static char *place_in_site(const char *path)
{
	const char *site = g_strrstr(path, "/site-packages/");

	if (!site)
		site = g_strrstr(path, "/dist-packages/");
	return site ? g_strdup(strchr(site + 1, '/') + 1) : NULL;
}

/* The same, also through a link. */
static char *place_in_wheel(const char *path)
{
	char *place = place_in_site(path);
	g_autofree char *real = place ? NULL : realpath(path, NULL);

	return real ? place_in_site(real) : place;
}

/* Gives the path even if the wheel lacks the library, since another copy would hide that fault. */
static char *find_libtpu(const Mending *mending)
{
	g_autofree char *folder = find_installed(mending, "libtpu");

	return folder ? g_build_filename(folder, "libtpu.so", NULL)
		      : find_installed(mending, "torch_xla/lib/libtpu.so");
}

/* A wheel's library that does the job of one that lies elsewhere, or NULL. */
static char *find_namesake(const Mending *mending, const char *path)
{
	g_autofree char *name = g_path_get_basename(path);
	g_autofree char *shallow = g_strconcat("*/", name, NULL);
	g_autofree char *deep = g_strconcat("*/*/", name, NULL);
	gboolean is_library = strstr(name, ".so") != NULL;
	Role role = mending->variable->role;

	if (role == ROLE_OVERRIDE || (is_library && g_str_has_prefix(name, "libtpu")))
		return find_libtpu(mending);
	if (role == ROLE_LOADER || !is_library)
		return NULL;

	char *library = find_installed(mending, shallow);
	return library ? library : find_installed(mending, deep);
}

static gboolean is_same_file(const char *a, const char *b)
{
	g_autofree char *first = realpath(a, NULL);
	g_autofree char *second = realpath(b, NULL);

	return first && g_strcmp0(first, second) == 0;
}

static void report_change(const Mending *mending, const char *path)
{
	context_report(mending->context, PROGRESS_WARNING,
		       "%s names %s, which would override the library in each environment's "
		       "own wheel, so the runs do not use it. To load it anyway, set the variable "
		       "in the case or in its target",
		       mending->variable->name, path);
}

/* Snapshots never record these variables, so one in a manifest was put there on purpose. */
static gboolean is_in_manifest(const Mending *mending)
{
	return mending->manifest && mending->variable->role == ROLE_OVERRIDE &&
	       manifest_find(mending->manifest, KIND_VARIABLE, mending->variable->name);
}

/* What takes the place of a path, which may be itself; or NULL for nothing. */
static char *mend_path(const Mending *mending, const char *path)
{
	g_autofree char *place = *path ? place_in_wheel(path) : NULL;
	g_autofree char *own = place ? find_installed(mending, place) : NULL;

	if (!own && *path && mending->built && !is_in_manifest(mending))
		own = find_namesake(mending, path);
	if (own ? is_same_file(own, path) : !place || !mending->built)
		return g_strdup(path);
	report_change(mending, path);
	return mending->variable->role == ROLE_OVERRIDE ? NULL : g_steal_pointer(&own);
}

static char *mend_entry(const Mending *mending, const char *entry)
{
	const char *colon = mending->variable->labelled ? strchr(entry, ':') : NULL;
	int label_length = colon ? (int)(colon + 1 - entry) : 0;
	g_autofree char *path = mend_path(mending, entry + label_length);

	return path ? g_strdup_printf("%.*s%s", label_length, entry, path) : NULL;
}

/* NULL if nothing is left of it. */
static char *mend_value(const Mending *mending, const char *value)
{
	const char *separators = mending->variable->separators;

	if (!separators)
		return mend_entry(mending, value);

	const char separator[] = { separators[0], '\0' };
	g_auto(GStrv) entries = g_strsplit_set(value, separators, -1);
	g_autoptr(GStrvBuilder) mended = g_strv_builder_new();

	for (char **entry = entries; *entry; entry++) {
		g_autofree char *kept = mend_entry(mending, *entry);

		if (kept)
			g_strv_builder_add(mended, kept);
	}

	g_auto(GStrv) left = g_strv_builder_end(mended);
	return left[0] ? g_strjoinv(separator, left) : NULL;
}

static GStrv mend_variables(Mending mending, GStrv envp)
{
	for (size_t i = 0; i < G_N_ELEMENTS(path_variables); i++) {
		const char *name = path_variables[i].name;
		const char *value = g_environ_getenv(envp, name);

		if (!value || !*value)
			continue;
		mending.variable = &path_variables[i];

		g_autofree char *mended = mend_value(&mending, value);
		envp = mended ? g_environ_setenv(envp, name, mended, TRUE)
			      : g_environ_unsetenv(envp, name);
	}
	return envp;
}

GStrv library_paths_for_built(const Context *context, GStrv envp, const char *prefix,
			      const Manifest *manifest)
{
	return mend_variables((Mending){ context, prefix, .built = TRUE, .manifest = manifest },
			      envp);
}

GStrv library_paths_for_live(const Context *context, GStrv envp, const char *prefix)
{
	return mend_variables((Mending){ context, prefix, .built = FALSE }, envp);
}
