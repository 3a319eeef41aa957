#include "base/shell_word.h"

#include <glib.h>

char *shell_word_quote(const char *word)
{
	static const char plain[] = G_CSET_a_2_z G_CSET_A_2_Z G_CSET_DIGITS "-_./:=@,+";

	return *word && word[strspn(word, plain)] == '\0' ? g_strdup(word) : g_shell_quote(word);
}
