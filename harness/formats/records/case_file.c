#include "formats/records/case_file.h"

#include "base/error.h"
#include "base/file.h"
#include "base/secrets.h"
#include "formats/fields.h"
#include "formats/notebook/script_file.h"
#include "formats/records/target_file.h"
#include "model/checksum.h"

static const char *const script_files[] = {
	[SCRIPT_FAILING] = "failing.py",
	[SCRIPT_TWIN] = "working.py",
};

static gboolean check_condition(const char *text, GError **error)
{
	g_auto(GStrv) alternatives = condition_alternatives(text);

	for (size_t i = 0; alternatives[i]; i++) {
		if (!fields_check_requirement(alternatives[i], error))
			return FALSE;
	}
	return TRUE;
}

static gboolean check_python(const char *text, GError **error)
{
	if (g_regex_match_simple("^3\\.\\d+(\\.\\d+)?\\z", text, 0, 0))
		return TRUE;
	return error_refuse(error, "'%s' is not a version of Python, such as 3.10 or 3.10.13",
			    text);
}

static const char *const failure_kinds[] = {
	"error", "wrong-result", "crash", "hang", "slowdown", "memory", "fallback", NULL,
};

static const Field known_failure_fields[] = {
	{ "when", FIELD_TEXTS, .check = check_condition },
	{ "kind", FIELD_TEXT, .choices = failure_kinds },
	{ "pattern", FIELD_TEXT, .check = pattern_check },
	{ "mentions", FIELD_TEXT, .check = pattern_check },
	{ 0 },
};

static const Field boundary_fields[] = {
	{ "passes", FIELD_TEXT, .required = TRUE },
	{ "fails", FIELD_TEXT, .required = TRUE },
	{ "change", .type = FIELD_TEXT },
	{ "runs", .type = FIELD_COUNT },
	{ "target", .type = FIELD_TEXT },
	{ "commit", .type = FIELD_TEXT },
	{ "subject", .type = FIELD_TEXT },
	{ "link", .type = FIELD_TEXT },
	{ 0 },
};

static const Field case_fields[] = {
	{ "schema", FIELD_SCHEMA, .required = TRUE },
	{ "title", FIELD_TEXT, .required = TRUE },
	{ "command", .type = FIELD_TEXTS },
	{ "source", .type = FIELD_TEXT },
	{ "tags", .type = FIELD_TEXTS },
	{ "requirements", FIELD_TEXTS, .check = fields_check_requirement },
	{ "python", FIELD_TEXT, .check = check_python },
	{ "target", .type = FIELD_TEXT },
	{ "devices", .type = FIELD_COUNT },
	{ "timeout", .type = FIELD_SECONDS },
	{ "pattern", FIELD_TEXT, .check = pattern_check },
	{ "workaround", .type = FIELD_TEXT },
	{ "known_failures", FIELD_OBJECTS, .members = known_failure_fields },
	{ "boundaries", FIELD_OBJECTS, .members = boundary_fields },
	{ 0 },
};

static gboolean hash_case(Case *subject, GError **error)
{
	g_autoptr(GChecksum) checksum = g_checksum_new(G_CHECKSUM_SHA256);
	char timeout[G_ASCII_DTOSTR_BUF_SIZE];

	for (size_t i = 0; i < G_N_ELEMENTS(subject->scripts); i++) {
		const char *path = subject->scripts[i];
		g_autofree char *source = path ? script_read_source(path, error) : NULL;

		if (path && !source)
			return FALSE;
		checksum_add_text(checksum, source);
	}
	checksum_add_text(checksum, subject->pattern);
	checksum_add_text(checksum, g_ascii_dtostr(timeout, sizeof(timeout), subject->timeout));
	for (size_t i = 0; subject->command && subject->command[i]; i++)
		checksum_add_text(checksum, subject->command[i]);
	if (subject->devices > 0)
		g_checksum_update(checksum, (const guchar *)&subject->devices, sizeof(int));
	g_free(subject->hash);
	subject->hash = g_strdup(g_checksum_get_string(checksum));
	return TRUE;
}

static void read_description(Case *subject, const json_t *root)
{
	g_strfreev(subject->tags);
	g_strfreev(subject->requirements);
	subject->title = g_strdup(json_get_text(root, "title"));
	subject->source = g_strdup(json_get_text(root, "source"));
	subject->tags = json_to_strv(json_object_get(root, "tags"));
	subject->requirements = json_to_strv(json_object_get(root, "requirements"));
	subject->python = g_strdup(json_get_text(root, "python"));
	subject->timeout = json_number_value(json_object_get(root, "timeout"));
	subject->devices = (int)MIN(json_integer_value(json_object_get(root, "devices")), G_MAXINT);
	subject->pattern = g_strdup(json_get_text(root, "pattern"));
	subject->workaround = g_strdup(json_get_text(root, "workaround"));
}

static void read_known_failures(Case *subject, const json_t *list)
{
	for (size_t i = 0; i < json_array_size(list); i++) {
		const json_t *item = json_array_get(list, i);
		const char *kind = json_get_text(item, "kind");
		KnownFailure *known = g_new0(KnownFailure, 1);

		known->when = json_to_strv(json_object_get(item, "when"));
		known->kind = g_strdup(kind ? kind : "error");
		known->pattern = g_strdup(json_get_text(item, "pattern"));
		known->mentions = g_strdup(json_get_text(item, "mentions"));
		g_ptr_array_add(subject->known_failures, known);
	}
}

static gboolean read_boundaries(Case *subject, const json_t *list, const char *folder,
				GError **error)
{
	for (size_t i = 0; i < json_array_size(list); i++) {
		const json_t *item = json_array_get(list, i);
		Boundary *boundary = g_new0(Boundary, 1);

		boundary->passes = g_canonicalize_filename(json_get_text(item, "passes"), folder);
		boundary->fails = g_canonicalize_filename(json_get_text(item, "fails"), folder);
		boundary->change = g_strdup(json_get_text(item, "change"));
		boundary->commit = g_strdup(json_get_text(item, "commit"));
		boundary->subject = g_strdup(json_get_text(item, "subject"));
		boundary->link = g_strdup(json_get_text(item, "link"));
		g_ptr_array_add(subject->boundaries, boundary);

		gboolean has_passes = g_file_test(boundary->passes, G_FILE_TEST_IS_REGULAR);

		if (!has_passes || !g_file_test(boundary->fails, G_FILE_TEST_IS_REGULAR))
			return error_refuse(error, "'boundaries[%zu].%s': there is no file %s", i,
					    has_passes ? "fails" : "passes",
					    has_passes ? boundary->fails : boundary->passes);
	}
	return TRUE;
}

static gboolean read_target(Case *subject, const char *name, const char *folder, GError **error)
{
	if (!name)
		return TRUE;
	g_free(subject->target);
	subject->target =
		strchr(name, '/') ? g_canonicalize_filename(name, folder) : g_strdup(name);

	g_autoptr(Target) target = target_load(subject->target, error);

	if (!target)
		g_prefix_error(error, "'target': ");
	return target != NULL;
}

static gboolean find_scripts(Case *subject, const char *folder, GError **error)
{
	for (size_t i = 0; i < G_N_ELEMENTS(script_files); i++) {
		g_autofree char *script = g_build_filename(folder, script_files[i], NULL);

		if (g_file_test(script, G_FILE_TEST_EXISTS))
			subject->scripts[i] = g_steal_pointer(&script);
	}
	if (subject->scripts[SCRIPT_FAILING])
		return TRUE;
	return error_refuse(error, "%s has no %s, the script that shows the failure", folder,
			    script_files[SCRIPT_FAILING]);
}

static gboolean read_command(Case *subject, const json_t *words, GError **error)
{
	g_autofree char *script =
		g_build_filename(subject->folder, script_files[SCRIPT_FAILING], NULL);

	if (json_array_size(words) == 0)
		return error_refuse(error,
				    "'command' is empty; list its words, such as [\"pytest\"]");
	if (g_file_test(script, G_FILE_TEST_EXISTS))
		return error_refuse(error, "it has both a 'command' and a %s; remove one of them",
				    script_files[SCRIPT_FAILING]);
	subject->command = json_to_strv(words);
	subject->directory = g_get_current_dir();
	return TRUE;
}

json_t *case_parse_definition(const char *text, const char *where, GError **error)
{
	return fields_parse(text, where, case_fields, error);
}

static Case *read_folder(const char *path, GError **error)
{
	g_autofree char *where = g_build_filename(path, "case.json", NULL);

	if (!g_file_test(where, G_FILE_TEST_EXISTS)) {
		error_refuse(error,
			     "%s is not a case: it has no case.json; add one, or name a script",
			     path);
		return NULL;
	}

	g_autofree char *text = file_read_text(where, error);
	g_autoptr(json_t) root = text ? case_parse_definition(text, where, error) : NULL;
	if (!root)
		return NULL;

	g_autofree char *folder = g_canonicalize_filename(path, NULL);
	g_autofree char *name = g_filename_display_basename(folder);
	g_autoptr(Case) subject = case_new(name);
	const json_t *command = json_object_get(root, "command");

	subject->folder = g_strdup(folder);
	read_description(subject, root);
	read_known_failures(subject, json_object_get(root, "known_failures"));
	if (!read_boundaries(subject, json_object_get(root, "boundaries"), folder, error) ||
	    !read_target(subject, json_get_text(root, "target"), folder, error) ||
	    (command && !read_command(subject, command, error))) {
		g_prefix_error(error, "%s: ", where);
		return NULL;
	}
	if ((!command && !find_scripts(subject, folder, error)) || !hash_case(subject, error))
		return NULL;
	return g_steal_pointer(&subject);
}

static Case *read_script(const char *path, GError **error)
{
	g_autofree char *name = g_filename_display_basename(path);
	g_autoptr(Case) subject = case_new(name);

	/* As Python source a JSON file is one literal, which passes or always fails. */
	if (g_str_has_suffix(path, ".json") || g_str_has_suffix(path, ".sh")) {
		error_refuse(error,
			     "%s is not a Python script; name one, a notebook, or a case's folder",
			     path);
		return NULL;
	}
	subject->scripts[SCRIPT_FAILING] = g_canonicalize_filename(path, NULL);
	subject->directory = g_get_current_dir();
	if (!script_read_requirements(subject, path, error))
		return NULL;
	return hash_case(subject, error) ? g_steal_pointer(&subject) : NULL;
}

Case *case_read(const char *path, GError **error)
{
	if (g_file_test(path, G_FILE_TEST_IS_DIR))
		return read_folder(path, error);

	g_autofree char *file = g_path_get_basename(path);
	g_autofree char *folder = g_path_get_dirname(path);

	return strcmp(file, "case.json") == 0 ? read_folder(folder, error)
					      : read_script(path, error);
}

Case *case_from_command(const char *const *argv)
{
	g_auto(GStrv) public = secrets_hide_words(argv);
	g_autofree char *line = g_strjoinv(" ", public);
	g_autofree char *name = g_utf8_make_valid(line, -1);
	Case *subject = case_new(name);

	subject->command = g_strdupv((char **)argv);
	subject->directory = g_get_current_dir();
	hash_case(subject, NULL);
	return subject;
}
