/* Compares signatures. Making them is signature_mask.c. */
#include "model/signature.h"

#include "model/wording.h"

const char *signature_message(const char *signature)
{
	const char *end = signature;

	while (g_ascii_isalnum(*end) || *end == '_' || *end == '.' || (guchar)*end >= 0x80)
		end++;
	return end > signature && (*end == '\0' || *end == ':') ? end : NULL;
}

/* An old signature may give the type with its module. */
static const char *skip_module(const char *signature, const char *message)
{
	const char *dot = g_strrstr_len(signature, message - signature, ".");

	return dot ? dot + 1 : signature;
}

gboolean signature_same_type(const char *a, const char *b)
{
	const char *a_end = signature_message(a);
	const char *b_end = signature_message(b);

	if (!a_end || !b_end)
		return FALSE;
	a = skip_module(a, a_end);
	b = skip_module(b, b_end);
	return a_end - a == b_end - b && strncmp(a, b, (size_t)(a_end - a)) == 0;
}

static gboolean parts_match(const char *a, const char *b)
{
	return strcmp(a, b) == 0 || (signature_same_type(a, b) &&
				     wording_matches(signature_message(a), signature_message(b)));
}

char *signature_root(const char *signature)
{
	const char *wrapper = strstr(signature, SIGNATURE_WRAPPER);

	return wrapper ? g_strndup(signature, (size_t)(wrapper - signature)) : g_strdup(signature);
}

gboolean signature_matches(const char *a, const char *b)
{
	if (g_strcmp0(a, b) == 0)
		return TRUE;
	if (!a || !b)
		return FALSE;

	const char *a_wrapper = strstr(a, SIGNATURE_WRAPPER);
	const char *b_wrapper = strstr(b, SIGNATURE_WRAPPER);

	if (!a_wrapper && !b_wrapper)
		return parts_match(a, b);

	g_autofree char *a_root = signature_root(a);
	g_autofree char *b_root = signature_root(b);

	if (parts_match(a_root, b_root))
		return TRUE;
	/* A signature that was stored before roots were known has the wrapper alone. */
	if (a_wrapper && b_wrapper)
		return FALSE;
	return parts_match((a_wrapper ? a_wrapper : b_wrapper) + strlen(SIGNATURE_WRAPPER),
			   a_wrapper ? b : a);
}
