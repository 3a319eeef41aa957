#include "capture/import_settings.h"

#include "base/text_find.h"

/* Marks and settings are patterns of "NAME=value". A value that starts with -- is one flag. */
typedef struct {
	const char *module;
	const char *const *marks; /* any of them shows that it was imported */
	const char *const *settings;
} Framework;

#define LIST(...) ((const char *const[]){ __VA_ARGS__, NULL })

/* No flag is a mark, since users set the same ones, and in the same way. */
static const Framework frameworks[] = {
	{ "jax", LIST("TPU_ML_PLATFORM=JAX", "TENSORSTORE_CURL_LOW_SPEED_LIMIT_BYTES=256"),
	  LIST("LIBTPU_INIT_ARGS=--xla_tpu_use_enhanced_launch_barrier=true",
	       "JAX_USE_PJRT_C_API_ON_TPU=true", "TF_CPP_MIN_LOG_LEVEL=1", "TPU_ML_PLATFORM=JAX",
	       "TPU_ML_PLATFORM_VERSION=*") },
	/* Where it finds no chip, it sets only these two. */
	{ "jax", LIST("TPU_SKIP_MDS_QUERY=1"), LIST("TF_CPP_MIN_LOG_LEVEL=1") },
	{ "torch_xla",
	  LIST("TPU_ML_PLATFORM=PyTorch/XLA", "PJRT_DYNAMIC_PLUGINS=1", "PTXLA_TPU_LIBRARY_PATH=*"),
	  LIST("XLA_FLAGS=--xla_cpu_enable_fast_math=false",
	       "XLA_FLAGS=--xla_gpu_simplify_all_fp_conversions=false",
	       "XLA_FLAGS=--xla_gpu_force_compilation_parallelism=8",
	       "LIBTPU_INIT_ARGS=--xla_tpu_use_enhanced_launch_barrier=false",
	       "LIBTPU_INIT_ARGS=--xla_latency_hiding_scheduler_rerun=1",
	       "LIBTPU_INIT_ARGS=--xla_tpu_prefer_async_allgather_to_allreduce=true",
	       "LIBTPU_INIT_ARGS=--xla_tpu_enable_flash_attention=false",
	       "LIBTPU_INIT_ARGS=--xla_enable_async_all_gather=true",
	       "LIBTPU_INIT_ARGS=--xla_enable_async_collective_permute=true",
	       "PJRT_DYNAMIC_PLUGINS=1", "TF_CPP_MIN_LOG_LEVEL=1",
	       "TF_GRPC_DEFAULT_OPTIONS=grpc.*,grpc.http2.min_ping_interval_without_data_ms=300000",
	       "TPU_MEGACORE=megacore_dense", "TPU_ML_PLATFORM=PyTorch/XLA",
	       "TPU_ML_PLATFORM_VERSION=*", "XLA_FNTRACKER_FILE=*.ptxla") },
	{ "tensorflow", LIST("TPU_ML_PLATFORM=Tensorflow"),
	  LIST("TPU_ML_PLATFORM=Tensorflow", "TPU_ML_PLATFORM_VERSION=*") },
};

static gboolean was_imported(const Framework *framework, const char *const *envp)
{
	for (; *envp; envp++) {
		if (text_matches_any(framework->marks, *envp))
			return TRUE;
	}
	return FALSE;
}

/* The settings of each framework that was imported. */
static GStrv list_settings(const char *const *envp)
{
	g_autoptr(GStrvBuilder) settings = g_strv_builder_new();

	for (size_t i = 0; envp && i < G_N_ELEMENTS(frameworks); i++) {
		if (was_imported(&frameworks[i], envp))
			g_strv_builder_addv(settings, (const char **)frameworks[i].settings);
	}
	return g_strv_builder_end(settings);
}

/* Whether it is one of the settings; if so, it is added to `removed`. */
static gboolean take(GStrv settings, const char *name, const char *word, GPtrArray *removed)
{
	g_autofree char *entry = g_strconcat(name, "=", word, NULL);

	if (!text_matches_any((const char *const *)settings, entry))
		return FALSE;
	if (removed)
		g_ptr_array_add(removed, g_steal_pointer(&entry));
	return TRUE;
}

/* What is left of "NAME=value", or NULL. A flag with no space before it is the user's. */
static char *users_part(GStrv settings, const char *entry, GPtrArray *removed)
{
	const char *equals = strchr(entry, '=');

	if (!settings[0] || !equals || !equals[1])
		return g_strdup(entry);

	const char *value = equals + 1;
	g_autofree char *name = g_strndup(entry, (gsize)(equals - entry));

	if (*value != '-' && take(settings, name, value, removed))
		return NULL;

	g_auto(GStrv) words = g_strsplit(value, " ", -1);
	g_autoptr(GString) kept = g_string_new(words[0]);

	for (char **word = words + 1; *word; word++) {
		if (!take(settings, name, *word, removed))
			g_string_append_printf(kept, " %s", *word);
	}
	if (g_str_equal(kept->str, value))
		return g_strdup(entry);
	return *g_strstrip(kept->str) ? g_strconcat(name, "=", kept->str, NULL) : NULL;
}

GStrv import_settings_remove(const char *const *envp, GPtrArray *removed)
{
	g_auto(GStrv) settings = list_settings(envp);
	g_autoptr(GStrvBuilder) result = g_strv_builder_new();

	for (; envp && *envp; envp++) {
		g_autofree char *kept = users_part(settings, *envp, removed);

		if (kept)
			g_strv_builder_add(result, kept);
	}
	return g_strv_builder_end(result);
}

json_t *import_settings_to_json(void)
{
	json_t *list = json_array();

	for (size_t i = 0; i < G_N_ELEMENTS(frameworks); i++) {
		const Framework *framework = &frameworks[i];

		json_array_append_new(list, json_pack("[soo]", framework->module,
						      json_from_strv(framework->marks),
						      json_from_strv(framework->settings)));
	}
	return list;
}
