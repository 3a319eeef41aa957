#include "model/requirement.h"

#include "base/error.h"
#include "model/conda_version.h"
#include "model/marker.h"
#include "model/version.h"

#define SPACES " \t"
#define NAME_CHARACTERS G_CSET_a_2_z G_CSET_A_2_Z G_CSET_DIGITS "._-"

Requirement *requirement_copy(const Requirement *requirement)
{
	Requirement *copy = g_memdup2(requirement, sizeof(*requirement));

	copy->name = g_strdup(requirement->name);
	copy->extras = g_strdupv(requirement->extras);
	copy->specifier = g_strdup(requirement->specifier);
	copy->url = g_strdup(requirement->url);
	copy->marker = g_strdup(requirement->marker);
	copy->channel = g_strdup(requirement->channel);
	return copy;
}

void requirement_free(Requirement *requirement)
{
	if (!requirement)
		return;
	g_free(requirement->name);
	g_strfreev(requirement->extras);
	g_free(requirement->specifier);
	g_free(requirement->url);
	g_free(requirement->marker);
	g_free(requirement->channel);
	g_free(requirement);
}

/* Takes `length` characters, and the spaces after them. */
static char *take(const char **rest, size_t length)
{
	char *taken = g_strndup(*rest, length);

	*rest += length;
	*rest += strspn(*rest, SPACES);
	return taken;
}

static gboolean accept(const char **rest, char token)
{
	if (**rest != token)
		return FALSE;
	*rest += 1 + strspn(*rest + 1, SPACES);
	return TRUE;
}

static char *take_name(const char **rest)
{
	g_autofree char *name = take(rest, strspn(*rest, NAME_CHARACTERS));

	return name_is_valid(name) ? name_normalise(name) : NULL;
}

static GStrv take_extras(const char **rest)
{
	g_autoptr(GStrvBuilder) extras = g_strv_builder_new();

	if (!accept(rest, '[') || accept(rest, ']'))
		return g_strv_builder_end(extras);
	do {
		g_autofree char *extra = take_name(rest);

		if (!extra)
			return NULL;
		g_strv_builder_add(extras, extra);
	} while (accept(rest, ','));
	return accept(rest, ']') ? g_strv_builder_end(extras) : NULL;
}

static char *take_specifier(const char **rest)
{
	gboolean bracketed = accept(rest, '(');
	g_autofree char *specifier = take(rest, strcspn(*rest, ";)\n"));

	if ((bracketed && !accept(rest, ')')) || !specifier_is_valid(specifier))
		return NULL;

	char *out = specifier;
	for (const char *in = specifier; *in; in++) {
		if (!g_ascii_isspace(*in))
			*out++ = *in;
	}
	*out = '\0';
	if (*specifier == ',' || strstr(specifier, ",,"))
		return NULL;
	return g_steal_pointer(&specifier);
}

/* Gives what is wrong with the text, or NULL. */
static const char *parse_into(Requirement *requirement, const char *rest)
{
	requirement->name = take_name(&rest);
	if (!requirement->name)
		return "it must start with a package's name";
	requirement->extras = take_extras(&rest);
	if (!requirement->extras)
		return "extras are written as name[one,two]";

	if (accept(&rest, '@')) {
		requirement->specifier = g_strdup("");
		requirement->url = take(&rest, strcspn(rest, SPACES "\r\n"));
		if (!*requirement->url)
			return "a URL must follow the @";
	} else {
		requirement->specifier = take_specifier(&rest);
		if (!requirement->specifier)
			return "versions are written as name==1.2 or name>=1.2,<2";
	}

	if (!accept(&rest, ';'))
		return *rest ? "only a marker may follow, after a semicolon" : NULL;
	requirement->marker = g_strdup(rest);
	if (!marker_is_valid(rest))
		return "a marker is written as ; python_version < \"3.9\"";
	return NULL;
}

Requirement *requirement_parse(const char *text, GError **error)
{
	g_autoptr(Requirement) requirement = g_new0(Requirement, 1);
	g_autofree char *stripped = g_strstrip(g_strdup(text));
	const char *fault = parse_into(requirement, stripped);

	if (!fault)
		return g_steal_pointer(&requirement);

	/* A URL may hold a password, so the quotation stops short of it. */
	char *url = strstr(stripped, "://");
	if (url)
		*url = '\0';
	error_refuse(error, "'%s%s' is not a requirement: %s", stripped, url ? "://..." : "",
		     fault);
	return NULL;
}

Requirement *requirement_parse_conda(const char *text)
{
	if (!strspn(text, NAME_CHARACTERS) || g_str_has_prefix(text, "__") || strpbrk(text, "[;:"))
		return NULL;

	Requirement *requirement = g_new0(Requirement, 1);
	requirement->conda = TRUE;
	requirement->name = take(&text, strspn(text, NAME_CHARACTERS "+"));
	requirement->specifier = g_strdup(text);
	requirement->extras = g_new0(char *, 1);
	return requirement;
}

char *requirement_to_text(const Requirement *requirement)
{
	g_autofree char *extras = g_strjoinv(",", requirement->extras);
	GString *text = g_string_new(NULL);

	if (requirement->channel)
		g_string_append_printf(text, "%s::", requirement->channel);
	g_string_append(text, requirement->name);
	if (*extras)
		g_string_append_printf(text, "[%s]", extras);
	if (requirement->conda && *requirement->specifier)
		g_string_append_c(text, ' ');
	g_string_append(text, requirement->specifier);
	return g_string_free(text, FALSE);
}

PackageKind requirement_kind(const Requirement *requirement)
{
	return requirement->conda ? KIND_CONDA : KIND_PYPI;
}

gboolean requirement_admits(const Requirement *requirement, const Package *package)
{
	if (!package)
		return requirement->only_if_present;
	if (requirement->conda)
		return conda_specifier_allows(requirement->specifier, package->version,
					      package->build);
	return !*requirement->specifier ||
	       specifier_allows(requirement->specifier, package->version);
}

gboolean requirement_applies(const Requirement *requirement, const char *python_version,
			     const char *extra)
{
	return !requirement->marker || marker_holds(requirement->marker, python_version, extra);
}

const Requirement *package_requirement_of(const Package *package, const char *name)
{
	for (guint i = 0; package && package->dependencies && i < package->dependencies->len; i++) {
		const Requirement *requirement = package->dependencies->pdata[i];

		if (strcmp(requirement->name, name) == 0)
			return requirement;
	}
	return NULL;
}
