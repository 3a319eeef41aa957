#include "run/roots.h"

#include "base/secrets.h"
#include "model/signature.h"
#include "run/user_code.h"

enum {
	DEEPEST_WRAPPING = 8,
	MOST_ROOTS = 32,
	NEARBY_LINES = 60, /* on each side */
	STATEMENT_LINES = 4,
	STATEMENT_LIMIT = 200, /* bytes */
};

typedef struct {
	const Job *job;
	const Record *record;
	const Exception *last; /* the one that ended the run */
	const char *last_signature;
	GPtrArray *path; /* Exception, from that one down to the one that is being looked at */
	GPtrArray *roots;
	char *reason; /* of the first root */
} Descent;

char *roots_describe(const Exception *exception)
{
	g_autofree char *headline = signature_headline(exception->message);
	g_autofree char *start = g_strconcat(exception->type, ": ", NULL);

	/* TensorFlow wraps an error in another of its type, and the headline is the inner one. */
	if (g_str_has_prefix(headline, start))
		return g_steal_pointer(&headline);
	return g_strconcat(*headline ? start : exception->type, headline, NULL);
}

static char *sign(const Exception *exception)
{
	return signature_of_exception(exception->type, exception->message);
}

static gboolean is_users(const Job *job, const StackFrame *frame)
{
	if (strcmp(frame->file, "<string>") == 0 || strcmp(frame->file, "<stdin>") == 0)
		return g_strcmp0(frame->module, "__main__") == 0 &&
		       g_strcmp0(frame->function, "<module>") == 0;
	return user_code_includes(job, frame->file);
}

/* Each line once, and without its folder, so that neither a wrapper nor the machine matters. */
static void note_user_line(GString *lines, const StackFrame *frame)
{
	g_autofree char *name = g_path_get_basename(frame->file);
	g_autofree char *line = g_strdup_printf(" %s:%d ", name, frame->line);

	if (!strstr(lines->str, line))
		g_string_append(lines, line + 1);
}

static int count_open_brackets(const char *text)
{
	int open = 0;

	for (; *text; text++)
		open += (*text == '(') - (*text == ')');
	return open;
}

/* The statement that begins on the first of the lines, joined into one. */
static char *read_statement(char **lines)
{
	g_autoptr(GString) text = g_string_new(lines[0]);

	for (int i = 1; lines[i] && i < STATEMENT_LINES && count_open_brackets(text->str) > 0; i++)
		g_string_append_printf(text, " %s", lines[i]);

	g_autofree char *valid = g_utf8_make_valid(text->str, (gssize)text->len);
	g_autofree char *safe = secrets_hide(valid);

	return g_utf8_make_valid(safe, (gssize)MIN(strlen(safe), STATEMENT_LIMIT));
}

/* The lines of the frame's file, stripped; or NULL unless it has the frame's line. */
static GStrv read_lines(const Job *job, const StackFrame *frame)
{
	g_autofree char *path = g_canonicalize_filename(frame->file, job->place.directory);
	g_autofree char *source = NULL;

	if (!g_str_has_suffix(path, ".py") || !g_file_test(path, G_FILE_TEST_IS_REGULAR) ||
	    !g_file_get_contents(path, &source, NULL, NULL))
		return NULL;

	g_auto(GStrv) lines = g_strsplit(source, "\n", -1);

	if (frame->line < 1 || frame->line > (int)g_strv_length(lines))
		return NULL;
	for (char **line = lines; *line; line++)
		g_strstrip(*line);
	return g_steal_pointer(&lines);
}

static void name_user_line(const Job *job, const StackFrame *frame, Root *root)
{
	g_autofree char *name = user_code_name(job, frame->file);
	g_auto(GStrv) lines = read_lines(job, frame);

	root->user_place = g_strdup_printf("%s:%d", name, frame->line);
	root->user_statement = lines ? read_statement(lines + frame->line - 1) : NULL;
}

static void trace_user_code(const Descent *descent, Root *root)
{
	g_autoptr(GString) lines = g_string_new(" ");

	for (guint i = descent->path->len; i > 0; i--) {
		const Exception *exception = descent->path->pdata[i - 1];

		for (guint j = 0; j < exception->frames->len; j++) {
			const StackFrame *frame = exception->frames->pdata[j];
			gboolean is_own = is_users(descent->job, frame);

			if (is_own && !root->user_place)
				name_user_line(descent->job, frame, root);
			if (is_own)
				note_user_line(lines, frame);
			else if (lines->len == 1 && !root->importing &&
				 g_strcmp0(frame->function, "<module>") == 0 &&
				 g_strcmp0(frame->module, "__main__") != 0)
				root->importing = g_strdup(frame->module);
		}
	}
	if (lines->len > 1)
		root->user_lines = g_strstrip(g_strdup(lines->str));
}

static void read_source(const Job *job, const StackFrame *frame, Root *root)
{
	g_auto(GStrv) lines = read_lines(job, frame);

	if (!lines)
		return;

	int count = (int)g_strv_length(lines);
	GString *nearby = g_string_new(NULL);

	for (int i = MAX(frame->line - NEARBY_LINES, 0); i < MIN(frame->line + NEARBY_LINES, count);
	     i++) {
		if (!strstr(lines[i], "raise ") && !strstr(lines[i], "assert "))
			continue;

		g_autofree char *statement = read_statement(lines + i);

		g_string_append_printf(nearby, "%s\n", statement);
	}
	root->statement = read_statement(lines + frame->line - 1);
	root->nearby = g_string_free(nearby, FALSE);
}

/* An exception's stack ends at the frame that caught it. `raise ... from` needs no such check. */
static gboolean was_raised_in_handler(const Exception *exception, const Exception *context)
{
	if (context->is_cause)
		return TRUE;
	if (exception->frames->len == 0 || context->frames->len == 0)
		return FALSE;

	const StackFrame *raiser = exception->frames->pdata[0];
	const StackFrame *handler = context->frames->pdata[context->frames->len - 1];

	return strcmp(raiser->file, handler->file) == 0 &&
	       (!raiser->function || !handler->function ||
		strcmp(raiser->function, handler->function) == 0);
}

/* A group's members come in any order, so the root that is shown is the first by its text. */
static void put_in_order(Descent *descent, const Exception *exception)
{
	void **roots = descent->roots->pdata;
	Root *first = roots[0];
	Root *added = roots[descent->roots->len - 1];

	if (added != first && strcmp(added->signature, first->signature) >= 0)
		return;
	roots[0] = added;
	roots[descent->roots->len - 1] = first;
	g_free(descent->reason);
	descent->reason = roots_describe(exception);
}

/* `context` is the exception that was being handled at the time, or NULL. */
static Root *add_root(Descent *descent, const Exception *exception, const Exception *context)
{
	Root *root = root_list_add(descent->roots);

	trace_user_code(descent, root);
	if (exception->frames->len > 0) {
		const StackFrame *frame = exception->frames->pdata[0];

		if (frame->module)
			root->package = g_strndup(frame->module, strcspn(frame->module, "."));
		/* pytest does not name the innermost function. */
		root->function = frame->function && *frame->function
					 ? g_strdup(frame->function)
					 : g_path_get_basename(frame->file);
		read_source(descent->job, frame, root);
	}
	root->signature = exception == descent->last
				  ? g_strdup(descent->last_signature)
				  : signature_add_source(sign(exception), root->statement);
	if (context && was_raised_in_handler(exception, context))
		root->handled = sign(context);
	put_in_order(descent, exception);
	return root;
}

/* A Python child ends just before the parent that reports its failure. */
static const Failure *find_failed_child(const Record *record, const Failure *parent)
{
	guint position = record->failures->len;

	for (guint i = 0; i < record->failures->len; i++) {
		const Failure *failure = record->failures->pdata[i];

		if (failure == parent || g_ptr_array_find(failure->members, parent, NULL))
			position = i;
	}
	return position > 0 ? record->failures->pdata[position - 1] : NULL;
}

/* Of a child that is no Python, or that printed no traceback, the last line tells most. */
static char *sign_output(const char *output)
{
	g_autofree char *text = g_strdup(output);
	const char *newline = strrchr(g_strchomp(text), '\n');

	return signature_of_exception("output", newline ? newline : text);
}

static void descend(Descent *descent, const Failure *failure, guint depth);

/* `position` is that of the chain's innermost cause. */
static void look_within(Descent *descent, const Failure *failure, const GPtrArray *chain,
			guint position, guint depth)
{
	const Exception *exception = chain->pdata[position];
	const Exception *context = position + 1 < chain->len ? chain->pdata[position + 1] : NULL;
	const char *output = failure->child_output;
	g_autoptr(Failure) printed =
		output ? failure_from_log(output) : failure_from_message(exception->message);
	const Failure *inner = printed;

	if (!inner && exception_is(exception, "CalledProcessError"))
		inner = find_failed_child(descent->record, failure);
	if (depth < DEEPEST_WRAPPING && !context && failure->members->len > 0) {
		for (guint i = 0; i < failure->members->len && descent->roots->len < MOST_ROOTS;
		     i++)
			descend(descent, failure->members->pdata[i], depth + 1);
	} else if (depth < DEEPEST_WRAPPING && inner) {
		descend(descent, inner, depth + 1);
	} else if (output) {
		add_root(descent, exception, NULL)->handled = sign_output(output);
	} else {
		add_root(descent, exception, context);
	}
}

/* A cause that was never raised is no root, unless its message holds a worker's traceback. */
static gboolean is_wrapped(const Exception *exception)
{
	return exception->is_cause &&
	       (exception->frames->len > 0 || strstr(exception->message, TRACEBACK_HEADER));
}

/* JAX puts these between an exception and its real cause, only to show another stack. */
static gboolean is_stack_note(const Exception *exception)
{
	return exception_is(exception, "JaxStackTraceBeforeTransformation") ||
	       exception_is(exception, "UnfilteredStackTrace") ||
	       exception_is(exception, "SimplifiedTraceback");
}

static GPtrArray *list_real_exceptions(const GPtrArray *chain)
{
	GPtrArray *real = g_ptr_array_new();

	for (guint i = 0; i < chain->len; i++) {
		if (i == 0 || !is_stack_note(chain->pdata[i]))
			g_ptr_array_add(real, chain->pdata[i]);
	}
	return real;
}

static void descend(Descent *descent, const Failure *failure, guint depth)
{
	g_autoptr(GPtrArray) chain = list_real_exceptions(failure->chain);
	guint above = descent->path->len;
	guint position = 0;

	g_ptr_array_add(descent->path, failure->last);
	while (position + 1 < chain->len && is_wrapped(chain->pdata[position + 1]))
		g_ptr_array_add(descent->path, chain->pdata[++position]);
	look_within(descent, failure, chain, position, depth);
	g_ptr_array_set_size(descent->path, (int)above);
}

GPtrArray *roots_find(const Job *job, const Record *record, const Failure *failure,
		      const char *signature, char **reason)
{
	g_autoptr(GPtrArray) path = g_ptr_array_new();
	Descent descent = { job, record, failure->last, signature, path, root_list_new(), NULL };

	descend(&descent, failure, 0);
	*reason = descent.reason;
	return descent.roots;
}
