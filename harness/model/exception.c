#include "model/exception.h"

#define MOST_FRAMES 500

static void frame_free(void *data)
{
	StackFrame *frame = data;

	g_free(frame->file);
	g_free(frame->function);
	g_free(frame->module);
	g_free(frame);
}

static void exception_free(void *data)
{
	Exception *exception = data;

	g_free(exception->type);
	g_free(exception->message);
	g_ptr_array_unref(exception->frames);
	g_free(exception);
}

GPtrArray *exception_chain_new(void)
{
	return g_ptr_array_new_with_free_func(exception_free);
}

Exception *exception_chain_add(GPtrArray *chain, const char *type, const char *message)
{
	Exception *exception = g_new0(Exception, 1);

	exception->type = g_strdup(type);
	exception->message = g_strdup(message ? message : "");
	exception->frames = g_ptr_array_new_with_free_func(frame_free);
	g_ptr_array_add(chain, exception);
	return exception;
}

static gboolean same_place(const void *a, const void *b)
{
	const StackFrame *first = a;
	const StackFrame *second = b;

	return first->line == second->line && g_strcmp0(first->file, second->file) == 0 &&
	       g_strcmp0(first->function, second->function) == 0;
}

void exception_add_frame(Exception *exception, const StackFrame *frame)
{
	if (exception->frames->len >= MOST_FRAMES ||
	    g_ptr_array_find_with_equal_func(exception->frames, frame, same_place, NULL))
		return;

	StackFrame *copy = g_new(StackFrame, 1);

	copy->file = g_strdup(frame->file);
	copy->line = frame->line;
	copy->function = g_strdup(frame->function);
	copy->module = g_strdup(frame->module);
	g_ptr_array_add(exception->frames, copy);
}

gboolean exception_is(const Exception *exception, const char *type)
{
	if (!exception || !exception->type)
		return FALSE;

	const char *dot = strrchr(exception->type, '.');

	return strcmp(dot ? dot + 1 : exception->type, type) == 0;
}
