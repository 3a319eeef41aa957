#include "workflow/secret_variables.h"

#include "base/secrets.h"

typedef struct {
	GHashTable *known; /* each secret by its stand-in, and the latest by its variable's name */
	const char *name;
} Swap;

static gboolean hide(const GMatchInfo *match, GString *value, void *data)
{
	const Swap *swap = data;
	char *secret = g_match_info_fetch(match, 0);
	g_autofree char *hash = g_compute_checksum_for_string(G_CHECKSUM_SHA256, secret, -1);
	char *stand_in = g_strdup_printf(SECRET_MASK "%.6s", hash);

	g_string_append(value, stand_in);
	g_hash_table_insert(swap->known, g_strdup(swap->name), g_strdup(secret));
	g_hash_table_insert(swap->known, stand_in, secret);
	return FALSE;
}

static gboolean reveal(const GMatchInfo *match, GString *value, void *data)
{
	const Swap *swap = data;
	g_autofree char *stand_in = g_match_info_fetch(match, 0);
	const char *secret = g_hash_table_lookup(swap->known, stand_in);

	if (!secret)
		secret = g_hash_table_lookup(swap->known, swap->name);
	g_string_append(value, secret ? secret : stand_in);
	return FALSE;
}

static GRegex *find_secrets(const Package *variable)
{
	g_autofree char *setting = g_strconcat(variable->name, "=", variable->version, NULL);

	return secrets_here((const char *const[]){ setting, NULL });
}

static GRegex *find_stand_ins(G_GNUC_UNUSED const Package *variable)
{
	return g_regex_new(SECRET_STAND_IN, G_REGEX_RAW, 0, NULL);
}

static Manifest *swap_all(const Workspace *workspace, const Manifest *manifest,
			  GRegex *(*find)(const Package *), GRegexEvalCallback replace)
{
	Manifest *copy = NULL;

	for (guint i = 0; i < manifest->packages->len; i++) {
		const Package *package = manifest->packages->pdata[i];
		Swap swap = { workspace->secrets, package->name };

		if (package->kind != KIND_VARIABLE)
			continue;

		g_autoptr(GRegex) regex = find(package);
		g_autofree char *value = g_regex_replace_eval(regex, package->version, -1, 0, 0,
							      replace, &swap, NULL);

		if (g_str_equal(value, package->version))
			continue;
		copy = copy ? copy : manifest_copy(manifest);
		manifest_put(copy, package_new(KIND_VARIABLE, package->name, value));
	}
	return copy ? copy : manifest_ref(manifest);
}

Manifest *secret_variables_hide(const Workspace *workspace, const Manifest *manifest)
{
	return swap_all(workspace, manifest, find_secrets, hide);
}

Manifest *secret_variables_reveal(const Workspace *workspace, const Manifest *manifest)
{
	return swap_all(workspace, manifest, find_stand_ins, reveal);
}
