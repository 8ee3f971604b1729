/* SPDX-License-Identifier: GPL-2.0 */
/*
 * A fast path for lambdas. For a plain, valid call site, kjvm itself generates the class that
 * LambdaMetafactory would, so that a program that uses lambdas need not start java.lang.invoke. All
 * other call sites are left to the real LambdaMetafactory.
 */
#ifndef KJVM_RUNTIME_INVOKE_LAMBDA_H
#define KJVM_RUNTIME_INVOKE_LAMBDA_H

#include "runtime/invoke/writer.h"
#include "runtime/thread.h"

#define KJVM_LAMBDA_FACTORY	"get$Lambda"
#define KJVM_LAMBDA_PARAMETERS	32
#define KJVM_LAMBDA_EXTRAS	6

/* A method descriptor with its classes loaded. */
struct kjvm_lambda_type {
	struct kjvm_name descriptor;
	struct kjvm_class *returns;
	u32 count;
	struct kjvm_class *parameters[KJVM_LAMBDA_PARAMETERS];
};

/**
 * struct kjvm_lambda - the arguments of the metafactory
 * @java: the release whose metafactory is imitated
 * @caller: the class with the call site
 * @name: of the interface's method
 * @factory: takes what is captured, and returns the interface
 * @dynamic: what the interface's method is to take and return
 * @kind: how @body is called
 * @owner: the class through which @body is named
 * @body: the implementation
 * @body_type: its type as a method handle: a receiver is its first parameter
 * @serializable: the call site has FLAG_SERIALIZABLE
 * @refuses_serialization: the site lacks that flag, but an interface extends Serializable
 * @nr_interfaces: how many of @interfaces
 * @nr_methods: how many of @methods
 * @interfaces: the functional interface, then the markers
 * @methods: the interface's method, then the bridges
 */
struct kjvm_lambda {
	u32 java;
	struct kjvm_class *caller;
	struct kjvm_name name;
	struct kjvm_lambda_type factory, dynamic;
	enum kjvm_reference_kind kind;
	struct kjvm_class *owner;
	const struct kjvm_method *body;
	struct kjvm_lambda_type body_type;
	bool serializable, refuses_serialization;
	u32 nr_interfaces, nr_methods;
	struct kjvm_class *interfaces[KJVM_LAMBDA_EXTRAS + 1];
	struct kjvm_lambda_type methods[KJVM_LAMBDA_EXTRAS];
};

/*
 * lambda.c. Defines a new class for the CONSTANT_InvokeDynamic @index, or gives
 * -KJVM_DECLINED. A GC point, and can be pending until it has defined it.
 */
struct kjvm_class *kjvm_define_lambda(struct kjvm_thread *thread, struct kjvm_class *caller,
				      u32 index);

/*
 * Returns the static method of a lambda's class that takes the captured values and returns a new
 * instance. If the lambda captures nothing, the call site keeps a single instance, and the method
 * just takes that and returns it.
 */
static inline struct kjvm_method *kjvm_lambda_factory(const struct kjvm_class *class)
{
	return &class->methods[0];
}

/* lambda_class.c. Writes the class file of a lambda that lambda.c has found valid. */
void kjvm_write_lambda(struct kjvm_writer *writer, const struct kjvm_lambda *lambda, u32 number);

/*
 * The first gives "java/lang/Integer" for KJVM_T_INT. The second is its inverse, and gives
 * KJVM_T_NONE for a class that is no wrapper.
 */
struct kjvm_name kjvm_wrapper_name(enum kjvm_type type);
enum kjvm_type kjvm_wrapped_type(const struct kjvm_class *class);

#endif
