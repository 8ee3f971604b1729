// SPDX-License-Identifier: GPL-2.0
/*
 * Finding kernel functions by name. A module cannot iterate over the kernel's symbols, so this
 * builds an index by asking sprint_symbol() for the symbol at one address after another.
 */
#include <linux/glob.h>
#include <linux/jhash.h>
#include <linux/kallsyms.h>
#include <linux/module.h>

#include "hooks/trace/functions.h"
#include "uapi/kjvm_hooks.h"

#define FIRST_CAPACITY	SZ_64K

/* Any function of the kernel's image will do to start from. */
#define ORIGIN		((unsigned long)sprint_symbol)

struct entry {
	u32 hash;
	s32 offset;	/* from ORIGIN */
};

struct kjvm_function_index {
	u32 count, capacity;
	struct entry entries[];
};

struct symbol {
	unsigned long start, size;
	char name[KSYM_SYMBOL_LEN];
};

/*
 * The compiler may copy a function, as in "f.isra.0" and "f.constprop.0", and each call then enters
 * one of the copies. It may also split off "f.part.0", which the whole function calls, so a probe
 * on both would count a call twice. A part is therefore probed only if there is no whole function
 * of that name. "f.cold" is never called: the function jumps there.
 */
enum match { WHOLE, PART, NO_MATCH };

/* A pattern is matched against the name without its suffix, and never finds a part. */
static enum match match_pattern(const char *symbol, const char *pattern)
{
	size_t length = strcspn(symbol, ".");
	char plain[KJVM_HOOK_NAME_SIZE];

	if (length >= sizeof(plain) || str_has_prefix(symbol, "__pfx_") ||
	    strstr(symbol, ".cold") || strstr(symbol, ".part."))
		return NO_MATCH;
	memcpy(plain, symbol, length);
	plain[length] = '\0';
	return glob_match(pattern, plain) ? WHOLE : NO_MATCH;
}

static enum match match(const char *symbol, const char *name)
{
	size_t length = strlen(name);
	const char *suffix = symbol + length;

	if (kjvm_is_pattern(name))
		return match_pattern(symbol, name);
	if (!length || strncmp(symbol, name, length))
		return NO_MATCH;
	if (*suffix && (*suffix != '.' || strstr(suffix, ".cold")))
		return NO_MATCH;
	return strstr(suffix, ".part.") ? PART : WHOLE;
}

static u32 hash_without_suffix(const char *name)
{
	return jhash(name, strcspn(name, "."), 0);
}

/* Returns false beyond the kernel's code. */
static bool find_symbol_at(unsigned long address, struct symbol *symbol)
{
	unsigned long offset;
	char *numbers;

	sprint_symbol(symbol->name, address);
	numbers = strchr(symbol->name, '+');
	if (!numbers || sscanf(numbers, "+%lx/%lx", &offset, &symbol->size) != 2)
		return false;
	*numbers = '\0';
	symbol->start = address - offset;
	return offset < symbol->size && strcmp(symbol->name, "_etext");
}

static bool make_room(struct kjvm_sandbox *sandbox, struct kjvm_function_index **index,
		      u32 capacity)
{
	struct kjvm_function_index *new = kjvm_realloc(&sandbox->account, KJVM_USE_INTERNAL, *index,
						       struct_size(new, entries, capacity));

	if (!new)
		return false;
	new->capacity = capacity;
	*index = new;
	return true;
}

static bool add_symbols(struct kjvm_sandbox *sandbox, struct kjvm_function_index **index,
			unsigned long address, bool upwards)
{
	struct symbol symbol;

	while (find_symbol_at(address, &symbol)) {
		u32 count = (*index)->count;

		address = upwards ? symbol.start + symbol.size : symbol.start - 1;
		/* The padding in front of each function has a name too. */
		if (str_has_prefix(symbol.name, "__pfx_"))
			continue;
		if (kjvm_killed(sandbox) ||
		    (count == (*index)->capacity && !make_room(sandbox, index, 2 * count)))
			return false;
		(*index)->entries[(*index)->count++] =
			(struct entry){ hash_without_suffix(symbol.name), symbol.start - ORIGIN };
		cond_resched();
	}
	return true;
}

struct kjvm_function_index *kjvm_index_functions(struct kjvm_sandbox *sandbox)
{
	struct kjvm_function_index *index = NULL;

	if (make_room(sandbox, &index, FIRST_CAPACITY) &&
	    add_symbols(sandbox, &index, ORIGIN, true) &&
	    add_symbols(sandbox, &index, ORIGIN - 1, false))
		return index;
	kjvm_free(index);
	return NULL;
}

static int search_image(const struct kjvm_function_index *index,
			struct kjvm_function_search *search)
{
	u32 hash = hash_without_suffix(search->name);
	struct symbol symbol;
	bool is_pattern = kjvm_is_pattern(search->name), any = false;
	int err = 0;

	if (strchr(search->name, ':'))
		return 0;
	for (enum match wanted = WHOLE; wanted <= (is_pattern ? WHOLE : PART) && !any; wanted++) {
		for (u32 i = 0; i < index->count && !err; i++) {
			if (!is_pattern && index->entries[i].hash != hash)
				continue;
			if (find_symbol_at(ORIGIN + index->entries[i].offset, &symbol) &&
			    match(symbol.name, search->name) == wanted) {
				any = true;
				err = search->found(search, symbol.start);
			}
			cond_resched();
		}
	}
	return err;
}

/*
 * Returns @name without its "module:" prefix, or NULL if the prefix names another module. A pattern
 * without a prefix leaves out kjvm's own functions.
 */
static const char *name_within(const struct module *module, const char *name)
{
	const char *colon = strchr(name, ':');

	if (!colon)
		return module == THIS_MODULE && kjvm_is_pattern(name) ? NULL : name;
	return str_has_prefix(name, module->name) == colon - name ? colon + 1 : NULL;
}

int kjvm_find_functions_of(struct module *module, struct kjvm_function_search *search)
{
	int err = 0;
#ifdef CONFIG_KALLSYMS
	const struct mod_kallsyms *table = &module->core_kallsyms;
	const char *name = name_within(module, search->name);
	bool any = false;

	for (enum match wanted = WHOLE; name && wanted <= PART && !any; wanted++) {
		for (u32 i = 0; i < table->num_symtab && !err; i++) {
			const Elf_Sym *symbol = &table->symtab[i];

			if (ELF_ST_TYPE(symbol->st_info) == STT_FUNC &&
			    match(table->strtab + symbol->st_name, name) == wanted) {
				any = true;
				err = search->found(search, kallsyms_symbol_value(symbol));
			}
		}
	}
#endif
	return err;
}

/*
 * Returns the live module after @previous in /sys/module, or the first if @previous is NULL; NULL
 * at the end. The result has a reference, which keeps it in the list while the caller sleeps. The
 * reference to @previous is dropped.
 */
static struct module *next_module(struct module *previous)
{
	struct kset *all = THIS_MODULE->mkobj.kobj.kset;
	struct module *next = NULL;
	struct list_head *node;

	spin_lock(&all->list_lock);
	node = previous ? &previous->mkobj.kobj.entry : &all->list;
	while (!next && (node = node->next) != &all->list) {
		struct module *module = list_entry(node, struct module_kobject, kobj.entry)->mod;

		if (module && module->state == MODULE_STATE_LIVE && try_module_get(module))
			next = module;
	}
	spin_unlock(&all->list_lock);
	module_put(previous);
	return next;
}

int kjvm_find_functions(const struct kjvm_function_index *index,
			struct kjvm_function_search *search)
{
	int err = search_image(index, search);
	struct module *module = NULL;

	while (!err && (module = next_module(module))) {
		err = kjvm_find_functions_of(module, search);
		cond_resched();
	}
	module_put(module);
	return err;
}
