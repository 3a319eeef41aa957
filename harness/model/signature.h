/* The short text that stands for a failure. */
#pragma once

#include <glib.h>

/*
 * A signature is text that people can read: "TypeError: cannot convert <object at 0x...>",
 * "signal SIGABRT", "timeout", "exit status 3". Tolerates small rewordings of a message.
 * Where both outcomes are at hand, same_failure() knows better.
 */
gboolean signature_matches(const char *a, const char *b);

/* Between the signature of a root and that of the exception which wrapped it. */
#define SIGNATURE_WRAPPER ", raised as "

/* The part before any wrapper. The caller owns it. */
char *signature_root(const char *signature);

/* What follows the type, from the colon on; NULL unless it is an exception's signature. */
const char *signature_message(const char *signature);
gboolean signature_same_type(const char *a, const char *b);

/* Matches what numpy's and torch's assertions say of any numbers that differ. */
#define SIGNATURE_COMPARISON \
	"Not equal to tolerance.*|(Arrays|Items|Scalars|Tensor-likes) are not.*"

#define SIGNATURE_TIMEOUT "timeout"
#define SIGNATURE_SIGNAL_PREFIX "signal "

/*
 * The type without its module, and the message's first line with all that differs from run to
 * run masked. The caller owns the result.
 */
char *signature_of_exception(const char *type, const char *message);

/*
 * Takes an exception's signature. If that says nothing, or only numbers, as from a bare assert, the
 * result also has the line of source that raised it, unless that is NULL.
 */
char *signature_add_source(char *signature, const char *source);

/* The line of a message that its signature is made from, as it is. The caller owns it. */
char *signature_headline(const char *message);
