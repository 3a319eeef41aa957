/* Text as users save it. */
#pragma once

#include <glib.h>

#define TEXT_LIMIT_MIB 256

/*
 * UTF-8 with "\n" line ends, whatever byte order mark, UTF-16 or line ends the bytes had.
 * Fails with LASTGOOD_ERROR_INPUT on binary data. The caller owns the result.
 */
char *text_decode(const char *bytes, size_t size, GError **error) G_GNUC_WARN_UNUSED_RESULT;

/* Its name for g_convert(), which then keeps a byte order mark as a character. */
const char *text_encoding(const char *bytes, size_t size);
