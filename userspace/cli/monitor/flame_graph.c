// SPDX-License-Identifier: GPL-2.0
/*
 * A flame graph in SVG. Each box is a nested <svg>, which clips its label, and is placed in percent
 * of the window's width. The picture is complete without its script, which only zooms and searches.
 * A program's names appear only as escaped text, never in an attribute or in the script.
 */
#include <inttypes.h>
#include <stdlib.h>
#include <string.h>
#include <sys/param.h>

#include "cli/output/text.h"
#include "flame_graph.h"

#define ROW_HEIGHT	17
#define HEAD_HEIGHT	48

static const char style[] =
	"text { font: 12px sans-serif; fill: #000 }\n"
	"#title { font-size: 16px }\n"
	"#search, .box { cursor: pointer }\n"
	"#search { text-anchor: end; text-decoration: underline }\n"
	".box rect { stroke: #fff }\n"
	".box:hover rect { stroke: #000 }\n"
	".found rect { fill: #c9f }\n";

/* This avoids the characters that XML would need escaped, since HTML would not unescape them. */
static const char script[] =
	"const hint = document.getElementById('hint');\n"
	"const boxes = Array.from(document.querySelectorAll('.box'), node => ({\n"
	"  node, from: +node.dataset.from, to: +node.dataset.to,\n"
	"  name: node.querySelector('text').textContent }));\n"
	"function zoom(view) {\n"
	"  const scale = 100 / (view.to - view.from);\n"
	"  for (const box of boxes) {\n"
	"    const from = Math.max(box.from, view.from), to = Math.min(box.to, view.to);\n"
	"    box.node.setAttribute('x', (from - view.from) * scale + '%');\n"
	"    box.node.setAttribute('width', Math.max(to - from, 0) * scale + '%');\n"
	"  }\n"
	"}\n"
	"function search(text) {\n"
	"  let found = 0, end = 0, all = 0;\n"
	"  for (const box of boxes.toSorted((a, b) => a.from - b.from)) {\n"
	"    all = Math.max(all, box.to);\n"
	"    if (box.node.classList.toggle('found', text ? box.name.includes(text) : false)) {\n"
	"      found += Math.max(box.to - Math.max(box.from, end), 0);\n"
	"      end = Math.max(end, box.to);\n"
	"    }\n"
	"  }\n"
	"  hint.textContent =\n"
	"    text ? `${text}: in ${(100 * found / all).toFixed(2)}% of the samples` : '';\n"
	"}\n"
	"for (const box of boxes)\n"
	"  box.node.onclick = () => zoom(box);\n"
	"document.getElementById('search').onclick = () => search(prompt('Find in names'));\n";

/* A box whose right edge is not known yet, since the next stack may share its frame. */
struct box {
	const char *name;
	uint64_t from;
};

struct graph {
	FILE *out;
	uint64_t total, drawn;	/* samples */
	size_t rows;
	struct box *open;	/* the bottom one first */
	size_t nr_open;
	bool failed;
};

/* Writes only ASCII, so that the file needs no declaration of its encoding. */
static void write_text(struct graph *graph, const char *name)
{
	char *shown = printable(name);

	graph->failed |= !shown;
	for (const char *at = shown ?: "", *end = at + strlen(at); at < end;) {
		uint32_t character = text_next(&at, end);

		/* XML does not allow these two, even as references. */
		if (character == 0xfffe || character == 0xffff)
			fprintf(graph->out, "\\u%04x", character);
		else if (character > '~' || strchr("<>&", character))
			fprintf(graph->out, "&#%u;", character);
		else
			putc(character, graph->out);
	}
	free(shown);
}

/* A name has the same colour wherever it appears. Hues go from red to yellow. */
static unsigned int hue_of(const char *name)
{
	unsigned int hash = 0;

	while (*name)
		hash = 31 * hash + (unsigned char)*name++;
	return hash % 53;
}

static void close_box(struct graph *graph)
{
	const struct box *box = &graph->open[--graph->nr_open];
	uint64_t samples = graph->drawn - box->from;
	double percent = 100.0 * samples / graph->total;

	fprintf(graph->out, "<svg class='box' data-from='%" PRIu64 "' data-to='%" PRIu64 "'",
		box->from, graph->drawn);
	fprintf(graph->out, " x='%.4f%%' width='%.4f%%' y='%zu' height='%d'><title>",
		100.0 * box->from / graph->total, percent,
		HEAD_HEIGHT + (graph->rows - 1 - graph->nr_open) * ROW_HEIGHT, ROW_HEIGHT);
	write_text(graph, box->name);
	fprintf(graph->out, " (%" PRIu64 " samples, %.2f%%)</title>", samples, percent);
	fprintf(graph->out, "<rect width='100%%' height='100%%' fill='hsl(%u,90%%,68%%)'/>",
		hue_of(box->name));
	fputs("<text x='4' y='13'>", graph->out);
	write_text(graph, box->name);
	fputs("</text></svg>\n", graph->out);
}

/* Widens the open box in @row if it has that name. Otherwise starts a new box there. */
static void enter(struct graph *graph, size_t row, const char *name)
{
	if (row < graph->nr_open && !strcmp(graph->open[row].name, name))
		return;
	while (graph->nr_open > row)
		close_box(graph);
	graph->open[graph->nr_open++] = (struct box){ name, graph->drawn };
}

static void draw_stack(const struct stack *stack, void *context)
{
	struct graph *graph = context;
	size_t row = 0;

	enter(graph, row++, "all");
	if (stack->thread)
		enter(graph, row++, stack->thread);
	for (char **frame = stack->frames.item; *frame; frame++)
		enter(graph, row++, *frame);
	while (graph->nr_open > row)
		close_box(graph);
	graph->drawn += stack->count;
}

static void count_rows(const struct stack *stack, void *context)
{
	struct graph *graph = context;

	graph->rows = MAX(graph->rows, 1 + !!stack->thread + stack->frames.count);
}

static void write_head(struct graph *graph, const char *title)
{
	fprintf(graph->out, "<svg xmlns='http://www.w3.org/2000/svg' width='100%%' height='%zu'>\n",
		HEAD_HEIGHT + graph->rows * ROW_HEIGHT);
	fprintf(graph->out, "<style>\n%s</style>\n", style);
	fputs("<rect width='100%' height='100%' fill='#fff'/>\n<text id='title' x='4' y='20'>",
	      graph->out);
	write_text(graph, title);
	fprintf(graph->out, "</text>\n<text id='hint' x='4' y='38'>%s</text>\n",
		graph->total ? "Click a box to zoom in, and the bottom box to zoom out." :
			       "There are no samples.");
	fputs("<text id='search' x='99%' y='20'>Search</text>\n", graph->out);
}

int write_flame_graph(FILE *out, const char *title, const struct stacks *stacks)
{
	struct graph graph = { .out = out, .total = stacks->count, .rows = 1 };

	stacks_visit(stacks, count_rows, &graph);
	graph.open = calloc(graph.rows, sizeof(*graph.open));
	if (!graph.open)
		return fail_no_memory();
	write_head(&graph, title);
	stacks_visit(stacks, draw_stack, &graph);
	while (graph.nr_open)
		close_box(&graph);
	fprintf(out, "<script>\n%s</script>\n</svg>\n", script);
	free(graph.open);
	return graph.failed ? fail_no_memory() : 0;
}
