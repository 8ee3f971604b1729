// SPDX-License-Identifier: GPL-2.0
/* kjvm top: reading the VMs at intervals, and showing them on a terminal or as plain text. */
#include <errno.h>
#include <locale.h>

#include "cli/base/interval.h"
#include "screen.h"
#include "top.h"

#define BATCH_PAUSES 5

struct top {
	uint32_t only;			/* the one VM to show, or 0 for all */
	long interval_ms, count;	/* a count of 0 means for ever */
	bool batch, as_json;

	struct libkjvm *kjvm;
	struct readings now, before;
	long nr_readings;
	uint32_t chosen;
};

static const struct option options[] = {
	{ "delay", required_argument, NULL, 'd' },
	{ "iterations", required_argument, NULL, 'n' },
	{ "batch", no_argument, NULL, 'b' },
	{ "json", no_argument, NULL, FIRST_LONG_ONLY_OPTION },
	{}
};

static int set_option(int option, const char *argument, void *context)
{
	struct top *top = context;

	if (option == 'd')
		return parse_interval(&top_command, argument, 1000, &top->interval_ms);
	if (option == 'n')
		return parse_count(&top_command, argument, "views", &top->count);
	top->as_json |= option != 'b';
	top->batch = true;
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

static int print_text_view(struct top *top)
{
	const struct readings *now = &top->now;
	int height = 4 + now->count;
	WINDOW *page = page_new(height);

	if (!page)
		return fail_no_memory();
	draw_banner(page, now, &top->before);
	page_print(page, draw_list(page, 2, height - 2, now, &top->before, 0) + 1);

	for (const struct reading *vm = now->vm; vm < now->vm + now->count; vm++) {
		height = details_height(page, vm, BATCH_PAUSES);
		delwin(page);
		page = page_new(height + 1);
		if (!page)
			return fail_no_memory();
		page_print(page, draw_details(page, 0, height, change_of(top, vm)) + 1);
	}
	delwin(page);
	return 0;
}

static int print_view(struct top *top)
{
	int error = 0;

	if (top->as_json)
		write_json_view(stdout, &top->now, &top->before);
	else
		error = print_text_view(top);
	return error ?: fflush(stdout) ? fail_errno("cannot write the output") : 0;
}

static int run_batch(struct top *top)
{
	int64_t last_ms = now_ms();
	int error = top->as_json ? 0 : pages_open();

	while (!error && !(error = print_view(top)) && top->nr_readings != top->count) {
		await_turn(&last_ms, top->interval_ms);
		error = read_again(top);
	}
	return error;
}

/* Selects the VM @step rows from the selected one. If that one has ended, the next stands in. */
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

static void draw_keys(WINDOW *window, int y)
{
	const char *const keys[][2] = {
		{ draw_has_unicode() ? "↑↓" : "j k", "choose a VM" },
		{ "space", "refresh" },
		{ "q", "quit" },
	};
	int x = 1;

	draw_fill(window, 0, y, getmaxx(window), PLAIN, ' ', ' ');
	for (size_t i = 0; i < COUNT_OF(keys); i++) {
		x = draw_text(window, x, y, getmaxx(window), ACCENT, "%s", keys[i][0]);
		x = draw_text(window, x, y, getmaxx(window), FAINT, " %s   ", keys[i][1]);
	}
}

static void show_view(struct top *top, const struct reading *chosen)
{
	int y;

	erase();
	draw_banner(stdscr, &top->now, &top->before);
	y = draw_list(stdscr, LINES > 24 ? 2 : 1, MAX(LINES / 4, 2), &top->now, &top->before,
		      top->chosen);
	if (chosen)
		draw_details(stdscr, y + 1, LINES - y - 2, change_of(top, chosen));
	draw_keys(stdscr, LINES - 1);
	refresh();
}

static int run_live(struct top *top)
{
	int64_t deadline_ms = now_ms() + top->interval_ms;
	int error = screen_open(), key = 0;

	if (error)
		return error;
	while (!error && key != 'q' && key != 'Q' && key != KEY_EXIT) {
		int step = (key == KEY_DOWN || key == 'j') - (key == KEY_UP || key == 'k');

		show_view(top, choose(top, step));
		key = screen_read_key(deadline_ms);
		if (key != ERR && key != ' ')
			continue;
		if (top->nr_readings == top->count)
			break;
		deadline_ms = now_ms() + top->interval_ms;
		error = read_again(top);
	}
	screen_close();
	return error;
}

static int top_main(char **words)
{
	struct top top = { .interval_ms = 1000 };
	int error;

	setlocale(LC_CTYPE, "");
	error = parse_options(&top_command, words, set_option, &top) ?:
		parse_optional_vm(&top_command, words, &top.only) ?: libkjvm_open(&top.kjvm) ?:
		read_again(&top);
	if (!error)
		error = top.batch || !screen_is_available() ? run_batch(&top) : run_live(&top);
	readings_free(&top.now);
	readings_free(&top.before);
	libkjvm_close(top.kjvm);
	return error;
}

const struct command top_command = {
	.name = "top",
	.summary = "watch the VMs' heaps, pauses and hooks live",
	.options = options,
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
	"                         the default without a terminal\n"
	"      --json             print each view as one line with a JSON object\n",
};
