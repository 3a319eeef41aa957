#include "formats/outputs/junit_file.h"

#include "base/error.h"

/* Where unittest reports a module that it cannot import. */
#define IMPORT_FAILURES "unittest.loader._FailedTest"

typedef struct {
	GPtrArray *cases;
	char *suite;     /* the name of the latest; NULL until one has begun */
	JunitCase *open; /* or NULL */
	gboolean in_failure;
} Parse;

static void junit_case_free(void *data)
{
	JunitCase *test = data;

	g_free(test->id);
	g_free(test->type);
	g_free(test->message);
	if (test->details)
		g_string_free(test->details, TRUE);
	g_free(test);
}

static const char *find_attribute(const char **names, const char **values, const char *name,
				  const char *otherwise)
{
	for (size_t i = 0; names[i]; i++) {
		if (strcmp(names[i], name) == 0)
			return values[i];
	}
	return otherwise;
}

static void open_case(Parse *parse, const char **names, const char **values)
{
	const char *holder = find_attribute(names, values, "classname", parse->suite);
	const char *name = find_attribute(names, values, "name", "unnamed");
	double seconds = g_ascii_strtod(find_attribute(names, values, "time", "0"), NULL);
	JunitCase *test = g_new0(JunitCase, 1);

	test->id = *holder && strcmp(holder, IMPORT_FAILURES) != 0
			   ? g_strconcat(holder, "::", name, NULL)
			   : g_strdup(name);
	test->seconds = seconds > 0 ? MIN(seconds, G_MAXINT) : 0;
	/* As GoogleTest marks one that is disabled. */
	if (strcmp(find_attribute(names, values, "status", ""), "notrun") == 0)
		test->state = TEST_SKIPPED;
	g_ptr_array_add(parse->cases, test);
	parse->open = test;
}

static void start_element(G_GNUC_UNUSED GMarkupParseContext *context, const char *element,
			  const char **names, const char **values, void *data,
			  G_GNUC_UNUSED GError **error)
{
	Parse *parse = data;
	JunitCase *test = parse->open;

	if (g_str_has_prefix(element, "testsuite")) {
		g_free(parse->suite);
		parse->suite = g_strdup(find_attribute(names, values, "name", ""));
	} else if (parse->suite && strcmp(element, "testcase") == 0) {
		open_case(parse, names, values);
	} else if (!test || test->state == TEST_FAILED) {
		return;
	} else if (strcmp(element, "skipped") == 0) {
		test->state = TEST_SKIPPED;
	} else if (strcmp(element, "failure") == 0 || strcmp(element, "error") == 0) {
		test->state = TEST_FAILED;
		test->type = g_strdup(find_attribute(names, values, "type", element));
		test->message = g_strdup(find_attribute(names, values, "message", ""));
		test->details = g_string_new(NULL);
		parse->in_failure = TRUE;
	}
}

static void end_element(G_GNUC_UNUSED GMarkupParseContext *context, const char *element, void *data,
			G_GNUC_UNUSED GError **error)
{
	Parse *parse = data;

	parse->in_failure = FALSE;
	if (strcmp(element, "testcase") == 0)
		parse->open = NULL;
}

static void take_text(G_GNUC_UNUSED GMarkupParseContext *context, const char *text, gsize length,
		      void *data, G_GNUC_UNUSED GError **error)
{
	const Parse *parse = data;

	if (parse->in_failure && parse->open->details)
		g_string_append_len(parse->open->details, text, (gssize)length);
}

GPtrArray *junit_parse(const char *text, GError **error)
{
	static const GMarkupParser parser = {
		.start_element = start_element,
		.end_element = end_element,
		.text = take_text,
	};
	g_autoptr(GPtrArray) cases = g_ptr_array_new_with_free_func(junit_case_free);
	Parse parse = { .cases = cases };
	g_autoptr(GMarkupParseContext) context =
		g_markup_parse_context_new(&parser, G_MARKUP_TREAT_CDATA_AS_TEXT, &parse, NULL);
	g_autoptr(GError) cause = NULL;
	gboolean parsed = g_markup_parse_context_parse(context, text, -1, &cause) &&
			  g_markup_parse_context_end_parse(context, &cause);
	g_autofree char *suite = parse.suite;

	if (parsed && suite)
		return g_steal_pointer(&cases);
	error_refuse(error, "it is not JUnit XML: %s",
		     cause ? cause->message : "it has no <testsuite>");
	return NULL;
}
