/* Writes words for a command that someone will paste into a shell. */
#pragma once

/* In quotes only if it needs them. The caller owns the result. */
char *shell_word_quote(const char *word);

/* Likewise each word, with spaces between them. */
char *shell_words_join(char *const *words);
