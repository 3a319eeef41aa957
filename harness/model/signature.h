/* What makes two failures the same failure. */
#pragma once

#include <glib.h>

/*
 * A signature is text that people can read: "TypeError: cannot convert <object at 0x...>",
 * "signal SIGABRT", "timeout", "exit status 3". Tolerates small rewordings of a message.
 */
gboolean signature_matches(const char *a, const char *b);

#define SIGNATURE_TIMEOUT "timeout"
#define SIGNATURE_SIGNAL_PREFIX "signal "

/*
 * The type without its module, and the message's first line with all that differs from run to
 * run masked. The caller owns the result.
 */
char *signature_of_exception(const char *type, const char *message);

/* The line of a message that its signature is made from, as it is. The caller owns it. */
char *signature_headline(const char *message);
