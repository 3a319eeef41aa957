/* Finds credentials in text that is about to be stored, shown or handed on. */
#pragma once

#include <glib.h>

#define SECRET_MASK "***"
/* Matches what stands for a secret in the value of a variable. */
#define SECRET_STAND_IN "\\*{3}[0-9a-f]{6}"

/*
 * Knows passwords in URLs, private keys, the tokens of well-known services, what follows an option
 * such as --token, and the value of each variable of `envp` that is named like a secret. It also
 * knows, wherever it recurs, each that is in `words`: a command, or NAME=VALUE. Either may be NULL.
 */
GRegex *secrets_new(const char *const *envp, const char *const *words);

/* Likewise with the variables of this process. */
GRegex *secrets_here(const char *const *words);

/* A copy with SECRET_MASK for each, and with redact_urls() applied. The caller owns it. */
char *secrets_mask(const GRegex *secrets, const char *text);

/* Likewise with secrets_here(), for a single text. NULL stays NULL. */
char *secrets_hide(const char *text);

/* Likewise for the words of a command, in which an option tells what the next word is. */
GStrv secrets_hide_words(const char *const *words);

/* The number of the first line that holds one, or 0. The bytes need not be text. */
guint secrets_find(const GRegex *secrets, const char *bytes, size_t size);
