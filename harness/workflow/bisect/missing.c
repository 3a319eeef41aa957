#include "workflow/bisect/missing.h"

#include "model/omission.h"
#include "model/version.h"

static const char *find_missing_module(const Bisection *result)
{
	if (result->ends_differ || result->cut_short || !result->reason || result->trials->len == 0)
		return NULL;

	const Trial *last = result->trials->pdata[result->trials->len - 1];
	const char *module = last->outcome->missing_module;

	/* Python names the first part that it cannot find, so a dotted name's package is there. */
	return module && !strchr(module, '.') && strstr(result->reason, module) ? module : NULL;
}

static const char *where_to_add(const Ends *ends)
{
	GStrv with = ends->workspace->options->requirements;

	if (!ends->given_bad->date && !ends->given_bad->manifest->paste)
		return "to the environments";
	if (ends->options->subject->folder && !(with && with[0]))
		return "to the requirements in case.json";
	return "by --with";
}

/* The package is not guessed: one that is named after the module may be a stranger's. */
void missing_advise(const Ends *ends, Bisection *result)
{
	const char *module = find_missing_module(result);

	if (!module)
		return;

	g_autofree char *namesake = name_normalise(module);
	if (manifest_find_omission(ends->bad, KIND_PYPI, namesake))
		return;

	g_autofree char *reason = result->reason;
	result->reason = g_strdup_printf(
		"%s. A requirement seems to be missing: add the package that has '%s' %s", reason,
		module, where_to_add(ends));
}
