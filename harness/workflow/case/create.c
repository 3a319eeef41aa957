#include "workflow/case/create.h"

#include "base/error.h"
#include "base/file.h"
#include "base/secrets.h"
#include "formats/notebook/notebook.h"
#include "formats/notebook/script_file.h"
#include "formats/records/case_file.h"
#include "formats/records/case_writer.h"
#include "formats/records/target_file.h"
#include "model/requirement.h"
#include "workflow/case/corpus.h"
#include "workflow/case/extras.h"
#include "workflow/case/inputs.h"
#include "workflow/case/requirements.h"

#include <errno.h>
#include <sys/stat.h>

static char *choose_name(const CaseDraft *draft, GError **error)
{
	g_autofree char *name =
		draft->name ? g_strdup(draft->name) : g_path_get_basename(draft->script);

	if (!draft->name && (g_str_has_suffix(name, ".py") || notebook_is_path(name)))
		*strrchr(name, '.') = '\0';
	if (!draft->name)
		g_strdelimit(name, "_ ", '-');
	if (g_regex_match_simple("^[A-Za-z0-9][A-Za-z0-9._-]*\\z", name, G_REGEX_RAW, 0))
		return g_steal_pointer(&name);
	error_refuse(error, "'%s' cannot name a case; give a name of letters, digits and dashes",
		     name);
	return NULL;
}

/* The first line of the docstring, or else the name. */
static char *infer_title(const char *script, const char *name)
{
	g_autoptr(GRegex) docstring =
		g_regex_new("\\A(?:\\s|#.*)*+r?(\"\"\"|''')\\s*+((?!\\1).+?)\\.?[ \\t]*(?:\\1|\\n)",
			    0, 0, NULL);
	g_autoptr(GMatchInfo) match = NULL;

	return g_regex_match(docstring, script, 0, &match) ? g_match_info_fetch(match, 2)
							   : g_strdup(name);
}

static gboolean same_package(const void *a, const void *b)
{
	g_autoptr(Requirement) first = requirement_parse(a, NULL);
	g_autoptr(Requirement) second = requirement_parse(b, NULL);

	return first && second && g_str_equal(first->name, second->name);
}

static void add_requirements(GPtrArray *requirements, char **more)
{
	for (; *more; more++) {
		if (!g_ptr_array_find_with_equal_func(requirements, *more, same_package, NULL))
			g_ptr_array_add(requirements, g_strdup(*more));
	}
}

/* What the scripts declare, and then what else they import. */
static GStrv infer_requirements(const Context *context, const CaseDraft *draft, GError **error)
{
	const char *const paths[] = { draft->script, draft->twin, NULL };
	g_autoptr(GPtrArray) requirements = g_ptr_array_new_with_free_func(g_free);
	g_autoptr(GStrvBuilder) builder = g_strv_builder_new();
	g_autofree char *folder = g_path_get_dirname(draft->script);

	for (size_t i = 0; paths[i]; i++) {
		g_autoptr(Case) lone = case_read(paths[i], error);

		if (!lone)
			return NULL;
		case_report_notes(context, lone);
		add_requirements(requirements, lone->requirements);

		g_auto(GStrv) names = case_inputs_names(lone);
		gboolean declares_all = lone->requirements[0] && !lone->requirements_on_top;

		for (char **name = names; *name && !declares_all; name++) {
			if (!g_ptr_array_find_with_equal_func(requirements, *name, same_package,
							      NULL))
				g_strv_builder_add(builder, *name);
		}
	}

	g_auto(GStrv) modules = g_strv_builder_end(builder);
	g_auto(GStrv) inferred =
		case_requirements_infer(context, (const char *const *)modules, folder, error);

	if (!inferred)
		return NULL;
	add_requirements(requirements, inferred);
	g_ptr_array_add(requirements, NULL);
	return (GStrv)g_ptr_array_free(g_steal_pointer(&requirements), FALSE);
}

/* A case.json names a target's folder as seen from the case's own. */
static char *refer_to_target(const char *name, GError **error)
{
	g_autoptr(Target) target = target_load(name, error);

	if (!target)
		return NULL;
	if (!strchr(name, '/') || g_path_is_absolute(name))
		return g_strdup(name);
	return g_build_filename("..", "..", g_str_has_prefix(name, "./") ? name + 2 : name, NULL);
}

static json_t *define(const Context *context, const CaseDraft *draft, const char *inferred_title,
		      GError **error)
{
	g_autofree char *target = refer_to_target(draft->target ? draft->target : "cpu", error);
	g_auto(GStrv) requirements = NULL;

	if (!target)
		return NULL;
	requirements =
		draft->command ? g_new0(char *, 1) : infer_requirements(context, draft, error);
	if (!requirements)
		return NULL;

	g_autoptr(Case) lone = draft->command ? NULL : case_read(draft->script, NULL);
	g_autofree char *python = lone ? case_choose_python(context, lone) : NULL;
	json_t *definition = json_pack("{s:i}", "schema", 1);

	json_object_set_new(
		definition, "title",
		json_text(draft->title && *draft->title ? draft->title : inferred_title));
	if (draft->command)
		json_object_set_new(definition, "command", json_from_strv(draft->command));
	if (draft->source && *draft->source)
		json_object_set_new(definition, "source", json_text(draft->source));
	json_object_set_new(definition, "requirements",
			    json_from_strv((const char *const *)requirements));
	if (python)
		json_object_set_new(definition, "python", json_text(python));
	json_object_set_new(definition, "target", json_text(target));
	return definition;
}

static gboolean claim_folder(const char *folder, GError **error)
{
	if (!file_make_folder(CORPUS_FOLDER, error))
		return FALSE;
	if (mkdir(folder, 0777) == 0)
		return TRUE;
	if (errno == EEXIST)
		return error_refuse(error, "%s exists already; choose another name", folder);
	return error_infrastructure(error, "cannot make %s: %s", folder, g_strerror(errno));
}

static gboolean write_into(const char *folder, const char *name, const char *text, GError **error)
{
	g_autofree char *path = g_build_filename(folder, name, NULL);

	return file_write(path, text, -1, error);
}

/* What to call it. A case.json is meant to be committed, so it must hold no secret. */
static char *describe_command(const char *const *command, GError **error)
{
	g_auto(GStrv) public = secrets_hide_words(command);
	g_autofree char *line = g_strjoinv(" ", public);

	for (size_t i = 0; command[i]; i++) {
		if (!*command[i] || !g_utf8_validate(command[i], -1, NULL)) {
			error_refuse(error, "an argument of the command is empty, or is not UTF-8");
			return NULL;
		}
	}
	if (g_strv_equal(command, (const char *const *)public))
		return g_steal_pointer(&line);
	error_refuse(error, "'%s' holds a secret; have the command read it from a variable", line);
	return NULL;
}

json_t *case_create(const Context *context, const CaseDraft *draft, GError **error)
{
	g_autofree char *line = draft->command ? describe_command(draft->command, error) : NULL;
	g_autofree char *script = draft->command ? NULL : script_read_source(draft->script, error);
	g_autofree char *name = script || line ? choose_name(draft, error) : NULL;
	g_autofree char *twin = name && draft->twin ? script_read_source(draft->twin, error) : NULL;

	if (!name || (draft->twin && !twin))
		return NULL;

	g_autofree char *folder = g_build_filename(CORPUS_FOLDER, name, NULL);
	g_autofree char *title = line ? g_strdup(line) : infer_title(script, name);
	g_autoptr(json_t) definition = define(context, draft, title, error);

	if (!definition || !claim_folder(folder, error))
		return NULL;

	g_autofree char *text = case_definition_to_text(definition);

	if ((script && !write_into(folder, "failing.py", script, error)) ||
	    (twin && !write_into(folder, "working.py", twin, error)) ||
	    !write_into(folder, "case.json", text, error)) {
		file_remove_tree(folder, NULL);
		return NULL;
	}
	return json_pack("{s:i, s:s, s:s, s:O, s:b, s:O*}", "schema", 1, "case", name, "folder",
			 folder, "requirements", json_object_get(definition, "requirements"),
			 "twin", twin != NULL, "command", json_object_get(definition, "command"));
}
