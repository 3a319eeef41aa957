/* Writes XML. Markup can come only from a string literal, and every argument is escaped. */
#pragma once

#include <glib.h>

typedef struct Xml Xml;

/* Starts with the XML declaration. */
Xml *xml_new(void);
/* Frees the writer and gives its text, which the caller owns. */
char *xml_finish(Xml *xml);

/*
 * As printf() with only %s, %u and %f, which gives three decimals. NULL is the empty string. Put
 * attributes in double quotes. What XML 1.0 cannot hold becomes U+FFFD.
 */
#define xml_add(xml, ...) xml_add_literal(xml, "" __VA_ARGS__)
void xml_add_literal(Xml *xml, const char *markup, ...) G_GNUC_PRINTF(2, 3);
