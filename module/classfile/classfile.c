// SPDX-License-Identifier: GPL-2.0
/* Parsing the top level of a class file (JVMS 4.1), and freeing the result. */
#include <linux/kernel.h>
#include <linux/sched.h>
#include <linux/stdarg.h>

#include "classfile/parser.h"
#include "lib/java.h"

#define MAGIC		0xcafebabe
#define PREVIEW_MINOR	0xffff

/* Leaves room in a message for what went wrong. */
#define MAX_NAME_SHOWN	200U

#define CLASS_ACCESS	(ACC_PUBLIC | ACC_FINAL | ACC_SUPER | ACC_INTERFACE | ACC_ABSTRACT | \
			 ACC_SYNTHETIC | ACC_ANNOTATION | ACC_ENUM)

int kjvm_malformed(struct kjvm_parser *parser, const char *format, ...)
{
	char *text = parser->error->text;
	int used = 0;
	va_list args;

	if (parser->file && parser->file->name.length)
		used = scnprintf(text, KJVM_ERROR_SIZE, "%.*s: ",
				 (int)min(parser->file->name.length, MAX_NAME_SHOWN),
				 parser->file->name.bytes);
	va_start(args, format);
	vsnprintf(text + used, KJVM_ERROR_SIZE - used, format, args);
	va_end(args);
	return -KJVM_EFORMAT;
}

int kjvm_truncated(struct kjvm_parser *parser)
{
	if (parser->file && parser->end != parser->file->bytes + parser->file->size)
		return kjvm_malformed(parser, "an attribute is too short for its contents");
	return kjvm_malformed(parser, "truncated class file");
}

/*
 * Reads a count of items that take at least @min_size bytes each. A count that the rest of
 * the file cannot hold is refused here, before any memory is allocated for it.
 */
int kjvm_parse_count(struct kjvm_parser *parser, int min_size, u16 *count)
{
	const u8 *p = kjvm_parser_take(parser, 2);

	if (!p || kjvm_u16_at(p) * min_size > parser->end - parser->at)
		return kjvm_truncated(parser);
	*count = kjvm_u16_at(p);
	return 0;
}

static int check_version(struct kjvm_parser *parser, u16 major, u16 minor)
{
	if (KJVM_JAVA_OF(major) > parser->java)
		return kjvm_fail(parser->error, -KJVM_EVERSION,
				 "class file version %u.%u is for Java %d, and this is Java %d: compile with --release %d",
				 major, minor, KJVM_JAVA_OF(major), parser->java, parser->java);
	if (major >= 56 && minor == PREVIEW_MINOR)
		return kjvm_fail(parser->error, -KJVM_EVERSION,
				 "class file version %u.%u needs preview features: compile without --enable-preview",
				 major, minor);
	if (major < KJVM_MIN_CLASS_VERSION || (major >= 56 && minor))
		return kjvm_fail(parser->error, -KJVM_EVERSION,
				 "%u.%u is not a class file version", major, minor);
	return 0;
}

static int parse_header(struct kjvm_parser *parser)
{
	const u8 *bytes = parser->at;
	struct kjvm_classfile *file;
	u16 nr_constants;
	int err;

	if (!kjvm_parser_take(parser, 8))
		return kjvm_truncated(parser);
	if (kjvm_u32_at(bytes) != MAGIC)
		return kjvm_malformed(parser, "not a class file: it starts with 0x%08x",
				      kjvm_u32_at(bytes));
	err = check_version(parser, kjvm_u16_at(bytes + 6), kjvm_u16_at(bytes + 4));
	if (err)
		return err;
	if (!kjvm_parser_take(parser, 2))
		return kjvm_truncated(parser);

	nr_constants = kjvm_u16_at(bytes + 8);
	file = kjvm_alloc(parser->account, KJVM_USE_CLASS,
			  sizeof(*file) + nr_constants * sizeof(*file->constants));
	if (!file)
		return -ENOMEM;
	file->bytes = bytes;
	file->size = parser->end - bytes;
	file->minor = kjvm_u16_at(bytes + 4);
	file->major = kjvm_u16_at(bytes + 6);
	file->nr_constants = nr_constants;
	file->constants = (u32 *)(file + 1);
	parser->file = file;
	return 0;
}

/* Checks the access flags of a class, and clears those that are not in @known. */
int kjvm_check_class_flags(struct kjvm_parser *parser, u16 *access, u16 known)
{
	u16 major = parser->file->major, flags = *access & (CLASS_ACCESS | known);
	u16 forbidden;

	if (major >= 53 && (*access & ACC_MODULE))
		return kjvm_fail(parser->error, -KJVM_ENOTCLASS,
				 "not a class but a module descriptor: ACC_MODULE is set");
	if (major < 50 && (flags & ACC_INTERFACE))
		flags |= ACC_ABSTRACT;

	forbidden = flags & ACC_ABSTRACT ? ACC_FINAL : ACC_INTERFACE;
	if (major >= 49)
		forbidden |= flags & ACC_INTERFACE ? ACC_SUPER | ACC_ENUM : ACC_ANNOTATION;
	if (flags & forbidden)
		return kjvm_malformed(parser, "illegal class modifiers 0x%x", *access);
	*access = flags;
	return 0;
}

/* Checks a constant that names the class itself or a supertype. It may not be an array. */
static int expect_plain_class(struct kjvm_parser *parser, u16 index, const char *role,
			      struct kjvm_name *name)
{
	int err = kjvm_expect_constant(parser, index, CONSTANT_Class, role);

	if (err)
		return err;
	*name = kjvm_constant_class_name(parser->file, index);
	if (kjvm_name_starts(*name, "["))
		return kjvm_malformed(parser, "%s is an array", role);
	return 0;
}

static int parse_identity(struct kjvm_parser *parser)
{
	struct kjvm_classfile *file = parser->file;
	const u8 *p = kjvm_parser_take(parser, 6);
	int err;

	if (!p)
		return kjvm_truncated(parser);
	file->access = kjvm_u16_at(p);
	file->this_class = kjvm_u16_at(p + 2);
	file->super_class = kjvm_u16_at(p + 4);

	err = kjvm_check_class_flags(parser, &file->access, 0) ?:
	      kjvm_check_constants(parser) ?:
	      expect_plain_class(parser, file->this_class, "this class", &file->name);
	if (err)
		return err;
	if (kjvm_name_is(file->name, "java/lang/Object"))
		return file->super_class ? kjvm_malformed(parser, "it has a superclass") : 0;

	err = expect_plain_class(parser, file->super_class, "the superclass", &file->super_name);
	if (err)
		return err;
	if ((file->access & ACC_INTERFACE) && !kjvm_name_is(file->super_name, "java/lang/Object"))
		return kjvm_malformed(parser, "an interface's superclass must be java.lang.Object");
	return 0;
}

static int note_interface(struct kjvm_parser *parser, struct kjvm_name name)
{
	struct kjvm_entry *entry;

	if (kjvm_table_find(&parser->interfaces, name))
		return kjvm_malformed(parser, "duplicate interface %.*s", KJVM_NAME_ARG(name));
	entry = kjvm_arena_alloc(&parser->scratch, sizeof(*entry));
	if (!entry)
		return -ENOMEM;
	entry->name = name;
	return kjvm_table_add(&parser->interfaces, entry);
}

static int parse_interfaces(struct kjvm_parser *parser)
{
	struct kjvm_rows table = kjvm_parser_take_rows(parser, 2);

	if (!table.rows)
		return kjvm_truncated(parser);
	if (table.count && !parser->file->super_class)
		return kjvm_malformed(parser, "it cannot implement an interface");
	parser->file->interfaces = table.rows;
	parser->file->nr_interfaces = table.count;

	for (u32 i = 0; i < table.count; i++) {
		struct kjvm_name name;
		int err;

		err = expect_plain_class(parser, kjvm_row_class(table, i), "an interface", &name);
		if (!err && !parser->trusted && table.count > 1)
			err = note_interface(parser, name);
		if (err)
			return err;
		cond_resched();
	}
	return 0;
}

struct kjvm_name kjvm_classfile_interface(const struct kjvm_classfile *file, u32 i)
{
	return kjvm_constant_class_name(file, kjvm_u16_at(file->interfaces + 2 * i));
}

int kjvm_classfile_parse(struct kjvm_account *account, const u8 *bytes, size_t size,
			 unsigned int flags, struct kjvm_error *error,
			 const struct kjvm_classfile **result)
{
	struct kjvm_parser parser = {
		.account = account,
		.error = error,
		.at = bytes,
		.trusted = flags & KJVM_PARSE_TRUSTED,
		.java = flags >> KJVM_PARSE_JAVA_SHIFT ?: KJVM_OLDEST_JAVA,
	};
	int err;

	if (!size)
		return kjvm_malformed(&parser, "truncated class file: it is empty");
	if (size > KJVM_MAX_CLASS_SIZE)
		return kjvm_malformed(&parser, "the class file has %zu bytes; the limit is %d MiB",
				      size, KJVM_MAX_CLASS_SIZE >> 20);
	parser.end = bytes + size;
	kjvm_arena_init(&parser.scratch, account, KJVM_USE_SCRATCH);
	kjvm_table_init(&parser.interfaces, account, KJVM_USE_SCRATCH);
	kjvm_table_init(&parser.rows, account, KJVM_USE_SCRATCH);

	err = parse_header(&parser) ?:
	      kjvm_parse_constants(&parser) ?:
	      parse_identity(&parser) ?:
	      parse_interfaces(&parser) ?:
	      kjvm_parse_fields(&parser) ?:
	      kjvm_parse_methods(&parser) ?:
	      kjvm_parse_class_attributes(&parser);

	kjvm_table_free(&parser.rows);
	kjvm_table_free(&parser.interfaces);
	kjvm_arena_free(&parser.scratch);
	if (err)
		kjvm_classfile_free(parser.file);
	else
		*result = parser.file;
	return err;
}

void kjvm_classfile_free(const struct kjvm_classfile *file)
{
	if (!file)
		return;
	kjvm_free(file->components);
	kjvm_free(file->bootstraps);
	kjvm_free(file->methods);
	kjvm_free(file->fields);
	kjvm_free(file);
}
