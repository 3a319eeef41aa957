/* Our own commands, as people type them. */
#pragma once

/* "lastgood" and `argv`, quoted for a shell and without credentials. The caller owns it. */
char *command_line_quote(char **argv);
