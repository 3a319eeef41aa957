#include "workflow/command_line.h"

#include "base/secrets.h"
#include "base/shell_word.h"

char *command_line_quote(char **argv)
{
	g_auto(GStrv) words = secrets_hide_words((const char *const *)argv);
	g_autofree char *line = shell_words_join(words);

	return g_strconcat("lastgood", *line ? " " : "", line, NULL);
}
