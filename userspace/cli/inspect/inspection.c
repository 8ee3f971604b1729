// SPDX-License-Identifier: GPL-2.0
/* What all inspecting commands have in common: their options, and bits of their output. */
#include <errno.h>
#include <string.h>
#include <unistd.h>

#include "inspection.h"

static int parse_patience(const struct command *command, const char *text, uint32_t *patience_ms)
{
	int error = parse_seconds(command, "--patience", text, patience_ms);

	if (!error && (!*patience_ms || *patience_ms > KJVM_PATIENCE_MAX_MS))
		return fail_usage(command, "--patience must be above 0 and at most %u seconds",
				  KJVM_PATIENCE_MAX_MS / 1000);
	return error;
}

int take_inspection_options(const struct command *command, char **words,
			    struct inspection *inspection)
{
	char **kept = words;

	*inspection = (struct inspection){ .out = stdout, .shows_progress = isatty(STDERR_FILENO) };
	while (*words) {
		const char *patience;
		int found = take_option(&words, "--patience", &patience);

		if (found < 0 ||
		    (found && parse_patience(command, patience, &inspection->patience_ms)))
			return -EINVAL;
		if (found)
			continue;
		if (!strcmp(*words, "--json"))
			inspection->wants_json = true;
		else
			*kept++ = *words;
		words++;
	}
	*kept = NULL;
	return 0;
}

struct json begin_json(const struct inspection *inspection)
{
	struct json json = { .out = inspection->out };

	json_object(&json, NULL);
	json_number(&json, "id", inspection->id);
	return json;
}

void print_module(FILE *out, const char *name, const char *version)
{
	print_text(out, name);
	if (*version)
		putc('@', out);
	print_text(out, version);
}
