#include "formats/python/scan.h"

/* Gives how many characters it took. */
static size_t scan_next(PythonScan *scan, const char *text)
{
	size_t quote_length = strlen(scan->quote);

	if (*text == '\\') {
		scan->continued = text[1] == '\0';
		return scan->continued ? 1 : 2;
	}
	if (quote_length > 0) {
		if (strncmp(text, scan->quote, quote_length) != 0)
			return 1;
		scan->quote[0] = '\0';
		return quote_length;
	}
	if (*text == '#')
		return strlen(text);
	if (*text == '"' || *text == '\'') {
		quote_length = text[1] == *text && text[2] == *text ? 3 : 1;
		*(char *)mempcpy(scan->quote, text, quote_length) = '\0';
		return quote_length;
	}
	if (strchr("([{", *text))
		scan->brackets++;
	else if (strchr(")]}", *text) && scan->brackets > 0)
		scan->brackets--;
	return 1;
}

void python_scan_line(PythonScan *scan, const char *line)
{
	scan->continued = FALSE;
	while (*line)
		line += scan_next(scan, line);
	/* Only a string in triple quotes outlasts its line by itself. */
	if (strlen(scan->quote) == 1 && !scan->continued)
		scan->quote[0] = '\0';
}

gboolean python_scan_is_between_statements(const PythonScan *scan)
{
	return scan->brackets == 0 && !scan->quote[0] && !scan->continued;
}
