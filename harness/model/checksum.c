#include "model/checksum.h"

#include <string.h>

void checksum_add_text(GChecksum *checksum, const char *text)
{
	text = text ? text : "";
	g_checksum_update(checksum, (const guchar *)text, (gssize)strlen(text) + 1);
}
