#include "base/text_decode.h"

#include "base/error.h"

static const struct {
	const char *mark;
	size_t size;
	const char *encoding;
} byte_order_marks[] = {
	{ "\xff\xfe\0\0", 4, "UTF-32LE" },
	{ "\0\0\xfe\xff", 4, "UTF-32BE" },
	{ "\xff\xfe", 2, "UTF-16LE" },
	{ "\xfe\xff", 2, "UTF-16BE" },
};

static const char *detect_encoding(const char *bytes, size_t size)
{
	for (size_t i = 0; i < G_N_ELEMENTS(byte_order_marks); i++) {
		if (size >= byte_order_marks[i].size &&
		    memcmp(bytes, byte_order_marks[i].mark, byte_order_marks[i].size) == 0)
			return byte_order_marks[i].encoding;
	}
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
		g_set_error(error, LASTGOOD_ERROR, LASTGOOD_ERROR_INPUT,
			    "this is over %d MiB, too large for a text file", TEXT_LIMIT_MIB);
		return NULL;
	}

	gsize length = 0;
	g_autofree char *decoded = g_convert(bytes, (gssize)size, "UTF-8",
					     detect_encoding(bytes, size), NULL, &length, NULL);

	if (!decoded || strlen(decoded) != length) {
		g_set_error_literal(error, LASTGOOD_ERROR, LASTGOOD_ERROR_INPUT,
				    "this is binary data, not text");
		return NULL;
	}

	char *out = decoded;
	const char *in = decoded;
	gboolean line_start = TRUE;

	while (*in) {
		/* Files that were joined together have a mark at the start of each part. */
		if (line_start && strncmp(in, "\xef\xbb\xbf", 3) == 0) {
			in += 3;
			continue;
		}
		if (in[0] == '\r' && in[1] == '\n')
			in++;
		line_start = *in == '\r' || *in == '\n';
		*out++ = (char)(line_start ? '\n' : *in);
		in++;
	}
	*out = '\0';
	return g_steal_pointer(&decoded);
}
