#include "capture/capture.h"

#include "base/asset.h"
#include "base/json.h"
#include "base/redact.h"
#include "base/text_find.h"
#include "capture/accelerator.h"
#include "capture/import_settings.h"

#define SECRET_VALUE "(token|secret|passw(or)?d|credentials?|(api|access).?key)\\W?[=:]"

/* All are patterns for g_pattern_match_simple(). */
static const char *const runtime_names[] = {
	"XLA_*",
	"TPU_*",
	"JAX_*",
	"LIBTPU_*",
	"PJRT_*",
	"TF_*",
	"PT_XLA_*",
	"TORCH_*",
	"PYTORCH_*",
	"KERAS_*",
	"FLAX_*",
	"CUBLAS_*",
	"CUDNN_*",
	"ONEDNN_*",
	"NVIDIA_TF32_OVERRIDE",
	"CUDA_LAUNCH_BLOCKING",
	"*_NUM_THREADS",
	NULL,
};

/* Terraform shares TensorFlow's prefix, and keeps any input in TF_VAR_. */
static const char *const secret_names[] = {
	"*TOKEN*",      "*SECRET*", "*PASSW*",  "*_PASS",     "*_PWD",
	"*CREDENTIAL*", "*AUTH*",   "*KEY*",    "*COOKIE*",   "*CERT*",
	"*PRIVATE*",    "TF_VAR_*", "TF_CLI_*", "TF_CLOUD_*", NULL,
};

static const char *const harmless_names[] = { "JAX_*PRNG_KEY*", "JAX_*KEY_REUSE", NULL };

/* These tell a process where it is, and would be wrong on any other machine. */
static const char *const machine_names[] = {
	"*_ID",
	"*_IDS",
	"*_ADDR*",
	"*_HOST",
	"*_HOSTNAME*",
	"*_IP",
	"*_IPS",
	"*_PORT",
	"*_PORTS",
	"*_URL",
	"*_ENDPOINT*",
	"*_RANK",
	"*_DIR",
	"*_PATH",
	"*_PATHS",
	"*_HOME",
	"*_ZONE",
	"*_PROJECT",
	"*_BOUNDS",
	"*_VISIBLE_*",
	"TPU_NAME",
	"TPU_WORKER_*",
	"TPU_TOPOLOGY*",
	"TPU_ACCELERATOR_TYPE",
	"TPU_SKIP_MDS_QUERY",
	"TPU_RUNTIME_METRICS_*",
	"TF_CONFIG",
	"PJRT_LOCAL_PROCESS_*",
	NULL,
};

gboolean capture_variable_is_listed(const char *name)
{
	if (name[strspn(name, G_CSET_A_2_Z G_CSET_DIGITS "_")] != '\0')
		return FALSE;
	return text_matches_any(runtime_names, name) && !text_matches_any(machine_names, name) &&
	       (!text_matches_any(secret_names, name) || text_matches_any(harmless_names, name));
}

static gboolean holds_secret(const char *value)
{
	g_autofree char *public = redact_urls(value);

	return !g_str_equal(public, value) ||
	       g_regex_match_simple(SECRET_VALUE, value, G_REGEX_CASELESS | G_REGEX_RAW, 0);
}

static void add_listed(Manifest *manifest, char **envp)
{
	for (; *envp; envp++) {
		const char *equals = strchrnul(*envp, '=');
		g_autofree char *name = g_strndup(*envp, (gsize)(equals - *envp));

		if (!*equals || !capture_variable_is_listed(name))
			continue;
		if (holds_secret(equals + 1))
			manifest_note(manifest, "left out %s, which seems to hold a secret", name);
		else
			manifest_put(manifest, package_new(KIND_VARIABLE, name, equals + 1));
	}
}

void capture_variables(Manifest *manifest, const char *const *envp)
{
	g_autoptr(GPtrArray) removed = g_ptr_array_new_with_free_func(g_free);
	g_auto(GStrv) users = import_settings_remove(envp, removed);

	manifest->recorded[KIND_VARIABLE] = TRUE;
	add_listed(manifest, users);
	if (removed->len == 0)
		return;
	g_ptr_array_add(removed, NULL);

	g_autofree char *list = g_strjoinv(", ", (char **)removed->pdata);
	manifest_note(manifest, "left out what a framework set when it was imported: %s", list);
}

static json_t *join_patterns(const char *const *patterns)
{
	g_autofree char *joined = g_strjoinv(" ", (char **)patterns);

	return json_string(joined);
}

char *capture_cell(void)
{
	/* The cell is stricter with URLs, to stay short. */
	g_autoptr(json_t) rules = json_pack(
		"{s:o, s:o, s:o, s:o, s:s}", "runtime", join_patterns(runtime_names), "secret",
		join_patterns(secret_names), "harmless", join_patterns(harmless_names), "machine",
		join_patterns(machine_names), "value", SECRET_VALUE "|://\\S*[@?]");
	g_autofree char *text = json_to_text(rules, 0);
	g_autoptr(json_t) tpus = accelerator_tpu_types();
	g_autofree char *tpu_text = json_to_text(tpus, 0);
	g_autoptr(json_t) frameworks = import_settings_to_json();
	g_autofree char *framework_text = json_to_text(frameworks, 0);
	GString *cell = g_string_new(asset_find("capture/cell.py")->data);

	g_string_replace(cell, "{}  # RULES", text, 1);
	g_string_replace(cell, "{}  # TPUS", tpu_text, 1);
	g_string_replace(cell, "[]  # FRAMEWORKS", framework_text, 1);
	return g_string_free(cell, FALSE);
}
