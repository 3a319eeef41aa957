/* The libraries that reports name, usually by their module. */
#pragma once

/* Normalised. NULL for any other word, since prose around a paste has colons too. The caller owns
 * it. */
char *report_name_to_distribution(const char *word);
