// SPDX-License-Identifier: GPL-2.0
/*
 * Most modules go into the class library whole. Of java.desktop it takes only java.beans, and a
 * few classes of other modules make way for kjvm's own, which are under userspace/java/.
 * KernelModules.java there changes the descriptors of these modules to match.
 */
#include <string.h>

#include "common/buffer.h"
#include "selection.h"

/* Classes, and packages with their subpackages, which end in a slash. Lists end with NULL. */
static const char *const beans[] = {
	"module-info",
	"java/beans/",
	"com/sun/beans/",
	/* These are in the signatures of java.beans, or it tests objects for them. */
	"java/applet/Applet",
	"java/awt/Component",
	"java/awt/Container",
	"java/awt/Graphics",
	"java/awt/Image",
	"java/awt/MenuContainer",
	"java/awt/Panel",
	"java/awt/Rectangle",
	"java/awt/Shape",
	"java/awt/geom/Rectangle2D",
	"java/awt/geom/RectangularShape",
	"java/awt/image/ImageObserver",
	"javax/accessibility/Accessible",
	"javax/swing/SwingContainer",
	/* These tell a program that there is no display. */
	"java/awt/GraphicsEnvironment",
	"java/awt/HeadlessException",
	"sun/awt/PlatformGraphicsInfo",
	NULL
};

static const char *const replaced[] = {
	"com/sun/management/internal/HotSpotDiagnostic",
	"com/sun/management/internal/OperatingSystemImpl",
	"sun/misc/Unsafe",
	"sun/reflect/ReflectionFactory",
	NULL
};

/* A class stands for its nested classes too. */
static bool matches(const char *entry, const char *folder, const char *base)
{
	const char *rest = entry;

	if (has_suffix(entry, "/")) {
		size_t length = strlen(entry) - 1;

		return !strncmp(folder, entry, length) &&
		       (!folder[length] || folder[length] == '/');
	}
	if (*folder) {
		rest = after_prefix(entry, folder);
		if (!rest || *rest++ != '/')
			return false;
	}
	rest = after_prefix(base, rest);
	return rest && (!*rest || *rest == '$');
}

static bool is_listed(const char *const *list, const char *folder, const char *base)
{
	while (*list && !matches(*list, folder, base))
		list++;
	return *list;
}

bool selection_keeps(const char *module, const char *folder, const char *base)
{
	if (!strcmp(module, "java.desktop"))
		return is_listed(beans, folder, base);
	if (!strcmp(module, "jdk.unsupported") || !strcmp(module, "jdk.management"))
		return !is_listed(replaced, folder, base);
	return true;
}
