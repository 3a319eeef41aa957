#include "workflow/case/requirements.h"

#include "base/text_order.h"
#include "capture/capture.h"
#include "model/version.h"

/* Under -I -S only the standard library can be found. Nothing of the user's is imported. */
static const char find_foreign[] =
	"import importlib.util, sys\n"
	"standard = {'__main__', *getattr(sys, 'stdlib_module_names', ())}\n"
	"for name in sorted(set(sys.argv[1:]) - standard):\n"
	"    if name.isidentifier() and not importlib.util.find_spec(name):\n"
	"        print(name)\n";

static GStrv drop_standard_library(const char *python, const char *const *modules, GError **error)
{
	g_autoptr(GStrvBuilder) builder = g_strv_builder_new();
	g_autofree char *output = NULL;
	int status;

	g_strv_builder_add_many(builder, python, "-I", "-S", "-B", "-c", find_foreign, NULL);
	g_strv_builder_addv(builder, (const char **)modules);

	g_auto(GStrv) argv = g_strv_builder_end(builder);

	if (!g_spawn_sync(NULL, argv, NULL, G_SPAWN_DEFAULT, NULL, NULL, &output, NULL, &status,
			  error) ||
	    !g_spawn_check_wait_status(status, error)) {
		g_prefix_error(error, "cannot ask %s for its standard library: ", python);
		return NULL;
	}
	return g_strsplit(g_strstrip(output), "\n", -1);
}

/* The distribution that is named after the module, or else the first that has it. */
static const char *find_provider(const Manifest *installed, const char *module, guint *candidates)
{
	g_autofree char *namesake = name_normalise(module);
	const char *first = NULL;

	*candidates = 0;
	for (guint i = 0; i < installed->packages->len; i++) {
		const Package *package = installed->packages->pdata[i];

		if (!package->modules ||
		    !g_strv_contains((const char *const *)package->modules, module))
			continue;

		const char *name = package->provides && package->provides[0] ? package->provides[0]
									     : package->name;
		if (strcmp(name, namesake) == 0) {
			*candidates = 1;
			return name;
		}
		if ((*candidates)++ == 0)
			first = name;
	}
	return first;
}

static gboolean lies_beside(const char *folder, const char *module)
{
	g_autofree char *file = g_strdup_printf("%s/%s.py", folder, module);
	g_autofree char *package = g_strdup_printf("%s/%s/__init__.py", folder, module);

	return g_file_test(file, G_FILE_TEST_EXISTS) || g_file_test(package, G_FILE_TEST_EXISTS);
}

static char *requirement_for(const Context *context, const Manifest *installed, const char *module,
			     const char *folder)
{
	guint candidates;
	const char *provider = find_provider(installed, module, &candidates);

	if (lies_beside(folder, module) || (!provider && !name_is_valid(module))) {
		context_report(
			context, PROGRESS_WARNING,
			"'%s' is a module of your own, and was not copied; a case must stand alone",
			module);
		return NULL;
	}

	char *name = provider ? g_strdup(provider) : name_normalise(module);

	if (candidates != 1)
		context_report(context, PROGRESS_WARNING,
			       "%s has '%s', so the requirement '%s' is a guess; check it before "
			       "you run the case",
			       provider ? "more than one package here" : "no package here", module,
			       name);
	return name;
}

GStrv case_requirements_infer(const Context *context, const char *const *modules,
			      const char *folder, GError **error)
{
	g_autofree char *python = capture_find_python(NULL, error);
	g_autoptr(Manifest) installed = python ? capture_python(context, python, error) : NULL;
	g_auto(GStrv) foreign = installed ? drop_standard_library(python, modules, error) : NULL;

	if (!foreign)
		return NULL;

	GPtrArray *names = g_ptr_array_new();

	for (size_t i = 0; foreign[i]; i++) {
		g_autofree char *name = requirement_for(context, installed, foreign[i], folder);

		if (name)
			texts_add_once(names, name);
	}
	return texts_to_sorted_strv(names);
}
