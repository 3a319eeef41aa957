#include "workflow/command_line.h"

#include "base/secrets.h"
#include "base/shell_word.h"

char *command_line_quote(char **argv)
{
	g_auto(GStrv) words = secrets_hide_words((const char *const *)argv);
	GString *line = g_string_new("lastgood");

	for (char **word = words; *word; word++) {
		g_autofree char *quoted = shell_word_quote(*word);

		g_string_append_printf(line, " %s", quoted);
	}
	return g_string_free(line, FALSE);
}
