#include "base/text_decode.h"

#include "base/error.h"
#include "base/text_find.h"

/* Windows PowerShell redirects into UTF-16. */
const char *text_encoding(const char *bytes, size_t size)
{
	if (size >= 4 && (!memcmp(bytes, "\xff\xfe\0\0", 4) || !memcmp(bytes, "\0\0\xfe\xff", 4)))
		return bytes[0] ? "UTF-32LE" : "UTF-32BE";
	if (size >= 2 && (!memcmp(bytes, "\xff\xfe", 2) || !memcmp(bytes, "\xfe\xff", 2)))
		return bytes[0] == '\xff' ? "UTF-16LE" : "UTF-16BE";
	if (size >= 4 && bytes[0] && !bytes[1] && bytes[2] && !bytes[3])
		return "UTF-16LE";
	if (size >= 4 && !bytes[0] && bytes[1] && !bytes[2] && bytes[3])
		return "UTF-16BE";
	return g_utf8_validate_len(bytes, size, NULL) ? "UTF-8" : "ISO-8859-1";
}

char *text_decode(const char *bytes, size_t size, GError **error)
{
	if (size == 0)
		return g_strdup("");
	if (size > (size_t)TEXT_LIMIT_MIB << 20) {
		error_refuse(error, "this is over %d MiB, too large for a text file",
			     TEXT_LIMIT_MIB);
		return NULL;
	}

	gsize length = 0;
	g_autofree char *decoded = g_convert(bytes, (gssize)size, "UTF-8",
					     text_encoding(bytes, size), NULL, &length, NULL);

	if (!decoded || strlen(decoded) != length) {
		error_refuse(error, "this is binary data, not text");
		return NULL;
	}

	g_autofree char *lines = text_replace("\r\n?", decoded, "\n");

	/* Files that were joined together have a byte order mark at the start of each part. */
	return text_replace("(?<![^\n])(?:\xef\xbb\xbf)++", lines, "");
}
