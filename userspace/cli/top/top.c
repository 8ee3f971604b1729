// SPDX-License-Identifier: GPL-2.0
/* kjvm top: reading the VMs again and again, for a terminal or as plain text. */
#include <errno.h>
#include <langinfo.h>
#include <locale.h>
#include <stdlib.h>
#include <string.h>

#include "cli/base/interval.h"
#include "terminal.h"
#include "top.h"

#define BATCH_PAUSES 5

struct top {
	uint32_t only;			/* the one VM to show, or 0 for all */
	long interval_ms, count;	/* a count of 0 means for ever */
	bool batch;

	struct libkjvm *kjvm;
	struct readings now, before;
	long nr_readings;
	uint32_t chosen;
	struct canvas canvas;
};

static int parse_option(char ***words, struct top *top)
{
	const char *value;
	int found;

	found = take_option(words, "--delay", &value) ?: take_option(words, "-d", &value);
	if (found)
		return found < 0 ? found :
		       parse_interval(&top_command, value, 1000, &top->interval_ms);
	found = take_option(words, "--iterations", &value) ?: take_option(words, "-n", &value);
	if (found)
		return found < 0 ? found : parse_count(&top_command, value, "views", &top->count);

	value = *(*words)++;
	if (!strcmp(value, "--batch") || !strcmp(value, "-b"))
		top->batch = true;
	else if (*value == '-')
		return fail_usage(&top_command, "unknown option '%s'", value);
	else if (top->only)
		return fail_usage(&top_command, "unexpected '%s'", value);
	else
		return parse_vm_id(&top_command, value, &top->only);
	return 0;
}

static int read_again(struct top *top)
{
	int error;

	readings_free(&top->before);
	top->before = top->now;
	error = readings_take(top->kjvm, top->only, &top->now);
	if (error == -ESRCH && top->nr_readings)
		return fail(error, "VM %u has ended", top->only);
	top->nr_readings++;
	return error;
}

static struct change change_of(const struct top *top, const struct reading *vm)
{
	return (struct change){ vm, readings_find(&top->before, vm->id) };
}

static int print_view(struct top *top)
{
	struct canvas *canvas = &top->canvas;
	const struct readings *now = &top->now;
	int width, height, error;

	terminal_size(&width, &height);
	height = 4 + now->count;
	error = canvas_reset(canvas, width, height);
	if (error)
		return error;
	draw_banner(canvas, now, &top->before);
	canvas_show(canvas, draw_list(canvas, 2, height - 2, now, &top->before, 0) + 1, stdout);

	for (const struct reading *vm = now->vm; vm < now->vm + now->count; vm++) {
		height = details_height(canvas, vm, BATCH_PAUSES);
		error = canvas_reset(canvas, width, height + 1);
		if (error)
			return error;
		height = draw_details(canvas, 0, height, change_of(top, vm));
		canvas_show(canvas, height + 1, stdout);
	}
	return fflush(stdout) ? fail_errno("cannot write the output") : 0;
}

static int run_batch(struct top *top)
{
	int64_t last_ms = now_ms();
	int error;

	while (!(error = print_view(top)) && top->nr_readings != top->count) {
		await_turn(&last_ms, top->interval_ms);
		error = read_again(top);
		if (error)
			break;
	}
	return error;
}

/* Moves the choice by @step. If the chosen VM has gone, it passes to the next. */
static const struct reading *choose(struct top *top, int step)
{
	long at = 0, last = (long)top->now.count - 1;

	if (last < 0)
		return NULL;
	while (at < last && top->now.vm[at].id < top->chosen)
		at++;
	at = MAX(MIN(at + step, last), 0);
	top->chosen = top->now.vm[at].id;
	return &top->now.vm[at];
}

static void draw_keys(struct canvas *canvas, int y)
{
	const char *const keys[][2] = {
		{ canvas->has_unicode ? "↑↓" : "j k", "choose a VM" },
		{ "space", "refresh" },
		{ "q", "quit" },
	};
	int x = 1;

	canvas_fill(canvas, 0, y, canvas->width, PLAIN, ' ', ' ');
	for (size_t i = 0; i < COUNT_OF(keys); i++) {
		x = canvas_text(canvas, x, y, canvas->width, ACCENT, "%s", keys[i][0]);
		x = canvas_text(canvas, x, y, canvas->width, FAINT, " %s   ", keys[i][1]);
	}
}

static int show_view(struct top *top, const struct reading *chosen)
{
	struct canvas *canvas = &top->canvas;
	int width, height, y, error;

	terminal_size(&width, &height);
	error = canvas_reset(canvas, width, height);
	if (error)
		return error;
	draw_banner(canvas, &top->now, &top->before);
	y = draw_list(canvas, height > 24 ? 2 : 1, MAX(height / 4, 2), &top->now, &top->before,
		      top->chosen);
	if (chosen)
		draw_details(canvas, y + 1, height - y - 2, change_of(top, chosen));
	draw_keys(canvas, height - 1);
	canvas_show(canvas, height, stdout);
	return fflush(stdout) ? fail_errno("cannot write the output") : 0;
}

static int run_live(struct top *top)
{
	int64_t deadline_ms = now_ms() + top->interval_ms;
	enum event event = EVENT_REDRAW;
	struct terminal terminal;
	int error = terminal_open(&terminal);

	if (error)
		return error;
	top->canvas.look = *(getenv("NO_COLOR") ?: "") ? LOOK_MONOCHROME : LOOK_COLOUR;
	while (!error && event != EVENT_QUIT) {
		error = show_view(top, choose(top, (event == EVENT_DOWN) - (event == EVENT_UP)));
		event = error ? EVENT_QUIT : terminal_wait(&terminal, deadline_ms);
		if (event != EVENT_TIME)
			continue;
		if (top->nr_readings == top->count)
			break;
		deadline_ms = now_ms() + top->interval_ms;
		error = read_again(top);
	}
	terminal_close(&terminal);
	return error;
}

static int top_main(char **words)
{
	struct top top = { .interval_ms = 1000 };
	int error = 0;

	while (*words && !error)
		error = parse_option(&words, &top);
	setlocale(LC_CTYPE, "");
	top.canvas.has_unicode = !strcmp(nl_langinfo(CODESET), "UTF-8");

	error = error ?: libkjvm_open(&top.kjvm) ?: read_again(&top);
	if (!error)
		error = top.batch || !terminal_is_usable() ? run_batch(&top) : run_live(&top);
	canvas_free(&top.canvas);
	readings_free(&top.now);
	readings_free(&top.before);
	libkjvm_close(top.kjvm);
	return error;
}

const struct command top_command = {
	.name = "top",
	.summary = "watch the VMs' heaps, pauses and hooks live",
	.run = top_main,
	.help =
	"Usage: kjvm top [OPTIONS] [ID]\n"
	"\n"
	"Shows every running VM, or one, and for the chosen one its spaces, G1's regions,\n"
	"its hooks, each CPU's allocation and the latest pauses. Nothing is paused. The\n"
	"arrows, or j and k, choose a VM; space refreshes; q quits. NO_COLOR is obeyed.\n"
	"\n"
	"  -d, --delay TIME       between two views, such as 2s or 500ms; the default is 1s\n"
	"  -n, --iterations N     end after N views\n"
	"  -b, --batch            print plain text, with the details of every VM; this is\n"
	"                         the default without a terminal\n",
};
