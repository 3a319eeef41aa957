#include "workflow/command_line.h"

#include "base/redact.h"
#include "base/shell_word.h"

#include <glib.h>

char *command_line_quote(char **argv)
{
	GString *line = g_string_new("lastgood");

	for (; *argv; argv++) {
		g_autofree char *word = redact_urls(*argv);
		g_autofree char *quoted = shell_word_quote(word);

		g_string_append_printf(line, " %s", quoted);
	}
	return g_string_free(line, FALSE);
}
