#include "run/record.h"

#include "base/text_order.h"

typedef struct {
	Record *record;
	GHashTable *prefixes;
	GHashTable *prefix_of; /* by process id */
	GHashTable *loaded;
	GHashTable *failures; /* by process id, until that process ends */
	GHashTable *starts;   /* line numbers, by process id; a forked process has none */
	GHashTable *running;  /* the RecordedTest that has not ended, by process id */
	GHashTable *opened;
	GHashTable *ran;
	guint line;
	guint last_start; /* the lines between which the process that counts as the last lived */
	guint last_end;
} Reader;

static void read_frames(Failure *failure, Exception *exception, char **fields)
{
	for (; fields[0] && fields[1] && fields[2] && fields[3]; fields += 4) {
		const StackFrame frame = {
			.file = fields[0],
			.line = (int)g_ascii_strtoll(fields[1], NULL, 10),
			.function = fields[2],
			.module = fields[3],
		};

		failure_add_module(failure, frame.module);
		if (!g_str_has_prefix(frame.module, "_lastgood_"))
			exception_add_frame(exception, &frame);
	}
}

/* `fields` are the message and the frames. */
static void read_failure(Reader *reader, const char *process, const char *type, char **fields)
{
	Failure *failure = failure_new(type, fields[0]);

	read_frames(failure, failure->last, fields + 1);
	g_hash_table_insert(reader->failures, g_strdup(process), failure);
}

/* What a process's next event is about: its failure, or the latest member of that. */
static Failure *latest_part(Failure *failure)
{
	return failure->members->len > 0 ? failure->members->pdata[failure->members->len - 1]
					 : failure;
}

/* More about a failure. But for a child's output, `fields` are a type, a message and frames. */
static void read_detail(Failure *failure, const char *event, char **fields)
{
	Failure *part = latest_part(failure);

	if (strcmp(event, "child-output") == 0) {
		g_free(part->child_output);
		part->child_output = g_strdup(fields[0]);
	} else if (strcmp(event, "member") == 0 && fields[1]) {
		part = failure_new(fields[0], fields[1]);
		g_ptr_array_add(failure->members, part);
		read_frames(failure, part->last, fields + 2);
	} else if ((strcmp(event, "cause") == 0 || strcmp(event, "context") == 0) && fields[1]) {
		Exception *exception = exception_chain_add(part->chain, fields[0], fields[1]);

		exception->is_cause = strcmp(event, "cause") == 0;
		read_frames(failure, exception, fields + 2);
	}
}

static void installed_import_free(void *data)
{
	InstalledImport *import = data;

	g_free(import->prefix);
	g_free(import->module);
	g_free(import->importer);
	g_free(import->site);
	g_free(import->shadow);
	g_free(import);
}

static void read_installed_import(Record *record, char **fields)
{
	if (g_strv_length(fields) != 5)
		return;

	InstalledImport *import = g_new(InstalledImport, 1);

	import->prefix = g_strdup(fields[0]);
	import->module = g_strdup(fields[1]);
	import->importer = g_strdup(fields[2]);
	import->site = g_strdup(fields[3]);
	import->shadow = g_strdup(fields[4]);
	g_ptr_array_add(record->imports, import);
}

static void recorded_test_free(void *data)
{
	RecordedTest *test = data;

	g_free(test->id);
	failure_free(test->failure);
	g_free(test);
}

static void read_test_start(Reader *reader, const char *process, char **fields)
{
	RecordedTest *test = g_new0(RecordedTest, 1);

	test->id = g_strdup(fields[0]);
	test->state = TEST_NOT_RUN;
	test->started = g_ascii_strtod(fields[1], NULL);
	g_hash_table_insert(reader->running, g_strdup(process), test);
}

/* For a test that failed without an exception, or with one in another process. */
static void read_test_output(Reader *reader, const char *process, const char *output)
{
	Failure *failure = failure_from_log(output);

	g_hash_table_insert(reader->failures, g_strdup(process),
			    failure ? failure : failure_new("Failed", output));
}

/* The failure that its process recorded last is the test's. */
static void read_test_end(Reader *reader, const char *process, char **fields)
{
	g_autofree void *key = NULL;
	g_autoptr(Failure) failure = NULL;
	TestState state = test_state_from_name(fields[1]);

	g_hash_table_remove(reader->running, process);
	g_hash_table_steal_extended(reader->failures, process, &key, (void **)&failure);
	if (state == TEST_NOT_RUN || (state == TEST_FAILED && !failure))
		return;

	RecordedTest *test = g_new0(RecordedTest, 1);

	test->id = g_strdup(fields[0]);
	test->state = state;
	test->seconds = CLAMP(g_ascii_strtod(fields[2], NULL), 0, G_MAXINT);
	test->failure = state == TEST_FAILED ? g_steal_pointer(&failure) : NULL;
	g_ptr_array_add(reader->record->tests, test);
}

static gboolean keep_unfinished(void *process, void *test, void *tests)
{
	g_free(process);
	g_ptr_array_add(tests, test);
	return TRUE;
}

static RunnerStage read_stage(const char *name)
{
	if (strcmp(name, "done") == 0)
		return STAGE_DONE;
	return strcmp(name, "check") == 0 ? STAGE_CHECK : STAGE_SCRIPT;
}

/*
 * A child's failure that its parent outlived may have been expected, and explains nothing.
 * Nor does the end of a helper that outlived its parent, as multiprocessing's do.
 */
static void read_end(Reader *reader, const char *process)
{
	guint start = GPOINTER_TO_UINT(g_hash_table_lookup(reader->starts, process));
	g_autofree void *key = NULL;
	void *failure = NULL;

	if (start == 0 || (reader->last_start < start && start < reader->last_end &&
			   !g_hash_table_contains(reader->failures, process)))
		return;
	g_hash_table_steal_extended(reader->failures, process, &key, &failure);
	if (failure)
		g_ptr_array_add(reader->record->failures, failure);
	reader->record->failure = failure;
	g_free(reader->record->last_prefix);
	reader->record->last_prefix = g_strdup(g_hash_table_lookup(reader->prefix_of, process));
	reader->last_start = start;
	reader->last_end = reader->line;
}

static void read_event(Reader *reader, const char *event, const char *process, char **fields)
{
	if (strcmp(event, "end") == 0)
		read_end(reader, process);
	if (!fields[0])
		return;

	if (strcmp(event, "start") == 0) {
		g_hash_table_add(reader->prefixes, g_strdup(fields[0]));
		g_hash_table_insert(reader->prefix_of, g_strdup(process), g_strdup(fields[0]));
		g_hash_table_insert(reader->starts, g_strdup(process),
				    GUINT_TO_POINTER(reader->line));
	} else if (strcmp(event, "stage") == 0) {
		reader->record->stage = read_stage(fields[0]);
	} else if (strcmp(event, "exception") == 0 && fields[1]) {
		read_failure(reader, process, fields[0], fields + 1);
	} else if (strcmp(event, "installed") == 0) {
		read_installed_import(reader->record, fields);
	} else if (strcmp(event, "test-start") == 0 && fields[1]) {
		read_test_start(reader, process, fields);
	} else if (strcmp(event, "test-output") == 0) {
		read_test_output(reader, process, fields[0]);
	} else if (strcmp(event, "test-end") == 0 && fields[1] && fields[2]) {
		read_test_end(reader, process, fields);
	} else if (strcmp(event, "open") == 0) {
		g_hash_table_add(reader->opened, g_strdup(fields[0]));
	} else if (strcmp(event, "compiled") == 0) {
		reader->record->compiling += CLAMP(g_ascii_strtod(fields[0], NULL), 0, G_MAXINT);
	} else if (strcmp(event, "ran") == 0) {
		g_hash_table_add(reader->ran, g_strdup(fields[0]));
	} else if (strcmp(event, "import") == 0) {
		for (size_t i = 0; fields[i]; i++) {
			if (!module_is_machinery(fields[i]))
				g_hash_table_add(reader->loaded, g_strdup(fields[i]));
		}
	} else if (g_hash_table_contains(reader->failures, process)) {
		read_detail(g_hash_table_lookup(reader->failures, process), event, fields);
	}
}

/* In place. Not g_strcompress(), which prints a warning at a backslash that ends the text. */
static void unescape(char *text)
{
	char *out = text;

	for (const char *in = text; *in; in++) {
		if (*in != '\\' || !in[1]) {
			*out++ = *in;
			continue;
		}
		in++;
		*out++ = (char)(*in == 'n' ? '\n' : *in == 't' ? '\t' : *in);
	}
	*out = '\0';
}

static void read_line(Reader *reader, const char *start, const char *end)
{
	g_autofree char *line = g_utf8_make_valid(start, end - start);
	g_auto(GStrv) fields = g_strsplit(line, "\t", -1);

	reader->line++;
	if (g_strv_length(fields) < 2)
		return;
	for (size_t i = 2; fields[i]; i++)
		unescape(fields[i]);
	read_event(reader, fields[0], fields[1], fields + 2);
}

Record *record_parse(const char *text)
{
	g_autoptr(GHashTable) prefixes =
		g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
	g_autoptr(GHashTable) loaded = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
	g_autoptr(GHashTable) failures = g_hash_table_new_full(g_str_hash, g_str_equal, g_free,
							       (GDestroyNotify)failure_free);
	g_autoptr(GHashTable) starts = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
	g_autoptr(GHashTable) prefix_of =
		g_hash_table_new_full(g_str_hash, g_str_equal, g_free, g_free);
	g_autoptr(GHashTable) running =
		g_hash_table_new_full(g_str_hash, g_str_equal, g_free, recorded_test_free);
	g_autoptr(GHashTable) opened = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
	g_autoptr(GHashTable) ran = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
	Record *record = g_new0(Record, 1);
	Reader reader = { record, prefixes, prefix_of, loaded,    failures,
			  starts, running,  opened,    .ran = ran };

	record->tests = g_ptr_array_new_with_free_func(recorded_test_free);
	record->imports = g_ptr_array_new_with_free_func(installed_import_free);
	record->failures = g_ptr_array_new_with_free_func((GDestroyNotify)failure_free);
	for (const char *end; (end = strchr(text, '\n')); text = end + 1)
		read_line(&reader, text, end);
	g_hash_table_foreach_steal(running, keep_unfinished, record->tests);
	record->prefixes = text_sorted_keys(prefixes);
	record->processes = text_sorted_keys(starts);
	record->opened = text_sorted_keys(opened);
	record->ran = text_sorted_keys(ran);
	record->loaded = text_sorted_keys(loaded);
	return record;
}

void record_free(Record *record)
{
	if (!record)
		return;
	g_strfreev(record->prefixes);
	g_strfreev(record->processes);
	g_strfreev(record->loaded);
	g_strfreev(record->opened);
	g_strfreev(record->ran);
	g_ptr_array_unref(record->imports);
	g_ptr_array_unref(record->failures);
	g_ptr_array_unref(record->tests);
	g_free(record->last_prefix);
	g_free(record);
}
